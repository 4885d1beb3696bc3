import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

# The headless shell draws the same pages for half the work, as it has no browser window to draw.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)


@contextmanager
def running_chromium():
    flags = ["--disable-background-networking", "--disable-gpu"]
    options = {"executable_path": CHROMIUM, "args": flags}
    with sync_playwright() as playwright, closing(playwright.chromium.launch(**options)) as browser:
        yield browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def shows(page, text, where="main"):
    expect(page.locator(where)).to_contain_text(text)


def connected(page):
    expect(page.locator("html")).to_have_attribute("data-live", "on", timeout=30_000)


def write(page, text):
    page.fill("#composer [name=body]", text)
    press(page, "Send")
    expect(page.locator("#composer [name=body]")).to_have_value("")


def quote(post):
    post.get_by_role("link", name="What to do with this post").click()
    post.get_by_role("link", name="Quote").click()
