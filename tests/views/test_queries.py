"""Query counts are pinned, and stay the same as posts, players and campaigns multiply."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from games.actions import campaigns
from games.demo.troupe import Troupe
from games.moderation.actions import moderation
from games.moderation.admin import site
from games.moderation.admin.story import PostAdmin
from games.queries import memo
from games.table.actions import screens
from tests.cast import Person

# With nothing cached, then with everything.
PINNED = {
    "inbox": (13, 13),
    "scene": (26, 9),
    "update": (25, 8),
    "table": (16, 7),
    "admin": (14, 14),
    "admin character": (7, 7),
    "admin clue": (7, 7),
    "admin membership": (7, 7),
    "admin campaign": (6, 6),
    "admin logrecord": (7, 7),
    "admin roll": (7, 7),
    "admin scene": (7, 7),
    "admin entry": (8, 8),  # A list of several pages asks for its ids first.
    "admin report": (7, 7),
}


def grow(table, number):
    person = Person(f"extra{number}")
    table.join(person.user)
    hero = table.add_hero(person, f"Extra {number}")
    table.master.submit(
        f"{table.url}edit/", cast=list(table.campaign.characters.values_list("pk", flat=True))
    )
    table.move(table.main, None, "enlist", hero=hero.pk)
    for _ in range(20):
        table.post(table.main, hero, "Hello, @ann")
    table.run_action(person.user, moderation.report_post, table.last(), "Dull")
    table.master.submit(table.url, "post", roll="d6", roll_label="x")
    table.master.submit(f"{table.home}clues/new/", text="x", found_by="Law")
    other = Troupe(person.user, title=f"Other {number}", ruleset="enigma", language="en")
    other.run_action(None, campaigns.configure, {"public": True})
    other.join(table.ann.user)
    other.post(
        other.scene([], title="Elsewhere", place="x"),
        None,
        "Hi",
        awaits=frozenset({table.ann.user.pk}),
    )


def counts(table):
    def count(person, url):
        with CaptureQueriesContext(connection) as queries:
            assert person.get(url).status_code == 200
        return len(queries)

    def cold_and_warm(person, url):
        person.get(url)
        memo.states.items.clear()
        memo.digests.items.clear()
        memo.entries_html.items.clear()
        return count(person, url), count(person, url)

    table.bo.press(f"{table.url}read/", all="1")
    pages = {
        "inbox": (table.ann, "/inbox/"),
        "scene": (table.bo, f"{table.url}?newest"),
        "update": (table.bo, f"{table.url}update/?since=0"),
        "table": (Person(), table.campaign.screens.get().get_absolute_url()),
        "admin": (table.master, "/admin/"),
    }
    lists = [model._meta.model_name for model in site._registry if model._meta.model_name != "user"]
    pages |= {f"admin {name}": (table.master, f"/admin/games/{name}/") for name in lists}
    return {name: cold_and_warm(*page) for name, page in pages.items()}


def test_query_counts(wind):
    wind.run_action(None, screens.create_screen)
    wind.start()
    for _ in range(PostAdmin.list_per_page):
        wind.post(wind.main, None, "Onward")
    grow(wind, 0)
    assert counts(wind) == PINNED
    for number in range(1, 5):
        grow(wind, number)
    assert counts(wind) == PINNED
