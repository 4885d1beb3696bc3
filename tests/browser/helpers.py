import shutil
from contextlib import closing, contextmanager

from playwright.sync_api import expect, sync_playwright

# The headless shell draws the same pages for half the work, as it has no browser window to draw.
NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, NAMES)), None)
WHOLE_CHROMIUM = next(filter(None, map(shutil.which, NAMES[1:])), None)
FLAGS = ["--disable-background-networking", "--disable-gpu"]
BODY = "#composer [name=body]"
PHONE = {"width": 390, "height": 844}


@contextmanager
def running_chromium():
    options = {"executable_path": CHROMIUM, "args": FLAGS}
    with sync_playwright() as playwright, closing(playwright.chromium.launch(**options)) as browser:
        yield browser


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def unfold(within, summary="More options"):
    within.get_by_text(summary, exact=True).filter(visible=True).click()


def shows(page, text, where="main"):
    expect(page.locator(where)).to_contain_text(text)


def address_of(page):
    """`page.url` lags behind an address that a script has just set, such as a new draft's."""
    return page.evaluate("location.href")


def connected(page):
    expect(page.locator("html")).to_have_attribute("data-live", "on", timeout=30_000)


def _open_sheet(page, sheet, link):
    """On a phone. A wide screen has no bar, and shows its panel always."""
    page.wait_for_load_state()
    if page.viewport_size["width"] > 900 or page.get_attribute("#dock", "data-sheet") == sheet:
        return
    if page.locator(".grip").is_visible():
        page.click(".grip")
    page.click(link)


def open_move(page):
    _open_sheet(page, "move", "#next-move")


def open_more(page):
    _open_sheet(page, "more", ".to-more")


def open_pen(page, part=None):
    _open_sheet(page, "pen", "#next [data-shows=pen]")
    if page.get_attribute("#dock", "data-sheet") != "pen":
        page.focus(BODY)
    if part == "whisper":
        page.select_option("#audience select", "whisper")
    elif part:
        page.check(f"#shows-{part} input")


def type_post(page, text):
    open_pen(page)
    page.fill(BODY, text)


def write(page, text):
    type_post(page, text)
    press(page, "Send")
    expect(page.locator(BODY)).to_have_value("")


def quote(post):
    post.get_by_role("link", name="What to do with this post").click()
    post.get_by_role("link", name="Quote").click()


def worker_in_charge(page):
    """The service worker takes only the pages that are opened after this."""
    page.wait_for_load_state()
    page.evaluate("async () => { await navigator.serviceWorker.ready; }")
