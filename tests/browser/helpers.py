from playwright.sync_api import expect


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
