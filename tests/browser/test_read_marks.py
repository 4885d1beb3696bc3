"""With 120 posts unread, only those that were on screen count as read."""

import pytest
from playwright.sync_api import expect

from tests.browser.helpers import PHONE, connected, follow, open_pen, press, shows, write
from tests.server import eventually

SAVING_MS = 800  # The socket does not answer a mark.


class Behind:
    def __init__(self, server):
        self.server, self.url = server, server.demo["long_scenes"]["120"]
        self.scene = self.url.split("/")[2]
        self.marta = "(SELECT id FROM games_user WHERE username = 'marta')"
        osip = self.marta.replace("marta", "osip")
        server.sql(f"UPDATE games_entry SET author_id = {osip} WHERE scene_id = {self.scene}")
        server.sql(f"DELETE FROM games_readmark WHERE scene_id = {self.scene}")
        query = f"SELECT seq FROM games_entry WHERE scene_id = {self.scene} ORDER BY seq"
        self.posts = [seq for (seq,) in server.sql(query)]

    @property
    def read(self):
        where = f"scene_id = {self.scene} AND user_id = {self.marta}"
        [(mark,)] = self.server.sql(f"SELECT max(seq) FROM games_readmark WHERE {where}")
        return sum(seq <= (mark or 0) for seq in self.posts)

    def post(self, page, number):
        return page.locator(f"#e{self.posts[number - 1]}")

    def scroll_through(self, page, numbers):
        for number in numbers:
            self.post(page, number).evaluate("""async (post) => {
              post.scrollIntoView({ block: "end" });
              await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
            }""")


@pytest.fixture
def behind(launch):
    return Behind(launch("demo", "--long-scene", "120"))


@pytest.fixture
def marks():
    """The read marks that the phone has sent down its socket."""
    return []


@pytest.fixture
def phone(behind, browse, marks):
    def note(text):
        marks.extend([text] if text.startswith("read?") else [])

    page = browse(behind.server, "marta", **PHONE)
    page.on("websocket", lambda socket: socket.on("framesent", note))
    page.goto(behind.url)
    connected(page)
    return page


def test_a_scene_never_visited_opens_at_its_beginning(behind, phone):
    expect(phone.locator("#recap")).to_be_in_viewport()
    shows(phone, "120 posts", "#recap")
    expect(behind.post(phone, 1)).to_be_in_viewport()


def test_a_reload_marks_only_what_was_scrolled_through(behind, phone):
    behind.scroll_through(phone, range(1, 6))
    eventually(lambda: phone.wait_for_timeout(50) or behind.read == 5)
    for _ in range(2):
        phone.reload()
        connected(phone)
    assert behind.read == 5
    expect(behind.post(phone, 6)).to_be_in_viewport()


def test_what_was_read_offline_is_marked_later_and_the_laptop_opens_there(behind, phone, browse):
    phone.context.set_offline(True)
    with phone.expect_event("requestfailed", lambda request: request.url.endswith("/read/")):
        behind.scroll_through(phone, range(1, 4))
    phone.context.set_offline(False)
    eventually(lambda: phone.wait_for_timeout(50) or behind.read == 3)
    laptop = browse(behind.server, "marta")
    laptop.goto(behind.url)
    expect(laptop.locator("#entries article").first).to_have_id(f"e{behind.posts[3]}")


def test_replying_from_the_first_page_leaves_the_rest_unread(behind, phone, marks):
    write(phone, "A late thought")
    expect(phone.get_by_text("A late thought")).to_be_in_viewport()
    [(own,)] = behind.server.sql("SELECT max(seq) FROM games_entry")
    eventually(lambda: phone.wait_for_timeout(50) or f"seq={own}" in "".join(marks))
    phone.wait_for_timeout(SAVING_MS)
    assert behind.read <= 1
    follow(phone, "Unread posts above")
    shows(phone, "posts · about", "#recap")


def test_opening_a_mention_far_ahead_settles_only_that_mention(behind, browse):
    entry = f"(SELECT id FROM games_entry WHERE seq = {behind.posts[99]})"
    mention = f"({behind.marta}, {entry}, false)"
    behind.server.sql(f"INSERT INTO games_mention (user_id, entry_id, seen) VALUES {mention}")
    phone = browse(behind.server, "marta", **PHONE)
    phone.goto("/inbox/")
    phone.click("#news summary")
    phone.locator(f"a[href*='{behind.posts[99]}']").click()
    expect(behind.post(phone, 100)).to_be_in_viewport()
    behind.scroll_through(phone, [100])
    unseen = "SELECT id FROM games_mention WHERE NOT seen AND entry_id = " + entry
    eventually(lambda: phone.wait_for_timeout(50) or not behind.server.sql(unseen))
    assert behind.read == 0


def test_leaping_to_the_end_of_a_page_reads_nothing_between(behind, phone, marks):
    behind.scroll_through(phone, [50])
    eventually(lambda: phone.wait_for_timeout(50) or f"seq={behind.posts[49]}" in "".join(marks))
    phone.wait_for_timeout(SAVING_MS)
    expect(phone.get_by_role("link", name="Unread posts above")).to_be_visible()
    assert behind.read <= 1


def test_reading_on_shows_each_post_once(behind, phone):
    shown = []
    for last in (50, 100, 120):
        expect(behind.post(phone, last)).to_be_attached()
        shown += phone.locator("#entries article").evaluate_all("(all) => all.map((a) => a.id)")
        if last < 120:
            phone.locator(".pager").get_by_role("link", name="Read on").click()
    assert shown == [f"e{seq}" for seq in behind.posts]


def test_skipping_to_now_is_the_readers_own_choice_to_mark_it_all(behind, phone):
    press(phone, "Skip to now")
    expect(behind.post(phone, 120)).to_be_in_viewport()
    assert behind.read == 120


def test_without_javascript_send_lands_on_the_post_and_marking_is_by_hand(behind, browse):
    plain = browse(behind.server, "marta", java_script_enabled=False, **PHONE)
    plain.goto(behind.url)
    press(plain, "Mark this page as read")
    expect(behind.post(plain, 51)).to_be_attached()
    open_pen(plain)
    write(plain, "A late thought")
    expect(plain.get_by_text("A late thought")).to_be_in_viewport()
    assert behind.read == 50
