import pytest
from playwright.sync_api import expect

from tests.browser.helpers import CHROMIUM, running_chromium

expect.set_options(timeout=15_000)


@pytest.fixture(scope="package")
def chromium():
    """Only for this package: sync Playwright keeps a loop running that other tests mind."""
    if CHROMIUM is None:
        pytest.skip("there is no Chromium on PATH")
    with running_chromium() as browser:
        yield browser


@pytest.fixture
def browse(chromium):
    """Opens a new person's browser. A script error or a CSP violation fails the test."""
    contexts, faults = [], []

    def open_browser(server, play_as=None, width=1280, height=900, **options):
        context = chromium.new_context(
            base_url=server.url, viewport={"width": width, "height": height}, **options
        )
        contexts.append(context)
        page = context.new_page()
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on(
            "console",
            lambda line: "Content Security Policy" in line.text and faults.append(line.text),
        )
        if play_as:
            page.goto("/")
            page.click(f"button[value={play_as}]")
            page.wait_for_load_state()
        return page

    yield open_browser
    for context in contexts:
        context.close()
    assert faults == []
