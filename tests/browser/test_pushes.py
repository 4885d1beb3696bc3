"""What the scripts make of answers and pushed frames."""

from playwright.sync_api import expect

from tests.browser.helpers import connected, open_pen, press, shows, write
from tests.server import eventually

# An open page rewords “1 minute ago” only once a minute, so the exact times are compared.
SHOWN = """() => {
  for (const time of document.querySelectorAll("time.ago[title]")) time.textContent = time.title;
  return {
    text: ["#title", "#heading", "#entries", "#live", "#now"]
      .map((part) => document.querySelector(part).innerText),
    fields: [...document.querySelectorAll("#now form")].map((form) =>
      [...new FormData(form)].filter(([name]) => !/^(key|csrfmiddlewaretoken|next)$/.test(name))),
  };
}"""
# The “New” line shows where a visit began, so two visits rightly differ in it.
FORGET_ARRIVAL = "document.querySelector('#unread')?.remove()"


def test_a_page_that_has_followed_along_looks_like_a_fresh_one(demo, browse):
    marta = browse(demo, "marta", locale="ru", timezone_id="Asia/Tokyo")
    osip, gm = browse(demo, "osip"), browse(demo, "ferryman")
    for page in (marta, osip, gm):
        page.reload()  # By now the server knows the device's time zone.
        connected(page)
    open_pen(osip, "more")
    osip.fill("[name=gm_note]", "I cannot swim")
    write(osip, "Mind the ice")
    rolls = gm.locator("[data-kind=roll]").count()
    demo.script([7, 8, 9], [9, 9, 9])
    press(osip, "Roll")
    shows(marta, "Brother Osip · Athletics")
    marta.click("form[name=roll] button.main")
    shows(gm, "I cannot swim")
    for page in (marta, osip, gm):
        expect(page.locator("[data-kind=roll]")).to_have_count(rolls + 2)
        fresh = page.context.new_page()
        fresh.goto(f"{demo.demo['wind']['scene']}?newest")

        for each in (page, fresh):
            each.evaluate(FORGET_ARRIVAL)

        def agree(page=page, fresh=fresh):
            return page.evaluate(SHOWN) == fresh.evaluate(SHOWN)

        eventually(agree)


def test_a_post_reaches_a_page_with_no_request_and_its_sender_with_one(demo, browse):
    marta, osip = browse(demo, "marta"), browse(demo, "osip")
    asked = {marta: [], osip: []}
    for page, urls in asked.items():
        page.goto("about:blank")  # Or the page before might be the one that is heard.
        page.goto(demo.demo["wind"]["scene"])
        connected(page)
        page.on("request", lambda request, urls=urls: urls.append(request.url.split("/")[5]))
    write(osip, "Mind the ice")
    shows(marta, "Mind the ice")
    assert "update" not in asked[marta] + asked[osip]
    assert asked[osip].count("post") == 1


def test_a_socket_that_has_gone_silent_is_replaced_after_its_heartbeat(demo, browse):
    marta, osip, sockets = browse(demo, "marta"), browse(demo, "osip"), []
    marta.clock.install()
    # The first socket leads nowhere, as after a change of network that nobody announced.
    marta.route_web_socket("**/ws/**", lambda s: sockets.append(sockets and s.connect_to_server()))
    marta.reload()
    connected(marta)
    write(osip, "Mind the ice")
    shows(osip, "Mind the ice")
    expect(marta.get_by_text("Mind the ice")).to_have_count(0)
    marta.clock.run_for(17_000)
    shows(marta, "Mind the ice")
    eventually(lambda: marta.wait_for_timeout(50) or len(sockets) == 2)
    write(osip, "It is thin")
    shows(marta, "It is thin")
    expect(marta.locator("#offline")).to_be_hidden()
