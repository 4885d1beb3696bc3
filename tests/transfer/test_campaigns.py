"""Our own export and archive."""

import copy
import json
import random
import re

import pytest
from django.utils import translation

from games.actions import clues
from games.demo import ferry, night_train, salt_tax, station
from games.models import Campaign, Entry, Notice, Roll, User, Wait
from tests.cast import Person
from tests.importing import bring, claim, confirm, downloaded, exported, finish, imported, unzipped
from tests.promises.world import World
from tests.transfer.sources.files import as_json, zipped

OWN_IDS = ("characters", "scenes", "places", "investigations", "pages", "maps", "clues", "handouts")
REFERENCES = {
    "characters": """character cast finders holders shared_by heroes rivals seats
        order left_out next""",
    "scenes": "scene out_in",
    "places": "location",
    "investigations": "investigation",
    "pages": "parent page",
    "clues": "clue tells",
    "handouts": "handout",
}
OF_ACCOUNTS = {"members", "player", "gm", "readers"}


def comparable(export):
    """With places in lists for ids, and without what belongs to one site."""
    places = {kind: {row["id"]: n for n, row in enumerate(export[kind])} for kind in OWN_IDS}
    kinds = {key: kind for kind, keys in REFERENCES.items() for key in keys.split()}

    def walk(value, key="", within=""):
        if isinstance(value, dict):
            left_out = (
                OF_ACCOUNTS
                | {"id"}
                | {"roll": {"number", "imported"}, "notes": {"author"}}.get(key, set())
            )
            return {k: walk(v, k, key) for k, v in value.items() if k not in left_out}
        if isinstance(value, list) and within == "data" and key in ("changes", "was", "now"):
            return [[places["characters"][hero], *rest] for hero, *rest in value]
        if isinstance(value, list):
            return [walk(item, key, within) for item in value]
        if kind := "places" if (key, within) == ("place", "pins") else kinds.get(key):
            return value and places[kind][value]
        if isinstance(value, str) and value.endswith(".000Z"):  # Django writes no zero fraction.
            return value.replace(".000Z", "Z")
        return re.sub(r"[0-9a-f]{16}-(\d+x\d+)", r"\1", value) if isinstance(value, str) else value

    return walk(export)


@pytest.fixture
def mover(db):
    return Person("mover")


def played(story, heroes):
    gm, *players = (Person(f"old{n}") for n in range(1 + heroes))
    with translation.override("en"):
        return gm, story.play(gm.user, [player.user for player in players]).campaign


STORIES = pytest.mark.parametrize(
    ("story", "heroes"), [(ferry, 3), (station, 2), (night_train, 2), (salt_tax, 2)], ids=range(4)
)


@STORIES
@pytest.mark.parametrize("file", ["export.json", "export.zip"])
def test_export_import_and_export_again_gives_the_same_campaign(mover, story, heroes, file):
    gm, campaign = played(story, heroes)
    Notice.objects.all().delete()
    job = imported(mover, downloaded(gm, campaign.get_absolute_url() + file))
    assert comparable(exported(mover, job.campaign)) == comparable(exported(gm, campaign))
    assert list(job.campaign.memberships.values_list("user", flat=True)) == [mover.user.pk]
    assert not Notice.objects.exists()
    home = job.campaign.get_absolute_url()
    for url in (home, f"{home}world/", *(s.get_absolute_url() for s in job.campaign.scenes.all())):
        for picture in re.findall(r'<img[^>]+src="(/[^"]+)"', mover.page(url).source):
            assert file == "export.json" or mover.get(picture).status_code == 200


def test_a_conflict_goes_on_after_the_move_and_its_old_rolls_are_not_ours(wind, dice):
    wind.start(need=2)
    wind.declare()
    dice.queue([1, 7, 8])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip"))
    home, scene = job.campaign.get_absolute_url(), job.campaign.scenes.get(status="open")
    claim(wind.watcher, job, "Anna")
    claim(wind.ann, job, "Boris")
    assert "Roll" in wind.ann.page("/inbox/").text
    dice.queue([2, 7, 8])
    wind.ann.submit(scene.get_absolute_url(), "roll")
    text = wind.outsider.page(scene.get_absolute_url()).text
    assert ("The conflict is won." in text, text.count("imported")) == (True, 1)
    assert wind.outsider.page(f"{home}dice/").count("roll") == 1
    assert list(job.campaign.rolls.order_by("pk").values_list("number", flat=True)) == [None, 1]


def test_a_search_that_awaits_the_gm_moves_too(wind):
    wind.run_action(wind.ann.user, clues.examine, wind.main, wind.anna, "Forensics", "", "Blood?")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.zip"))
    assert job.campaign.scenes.get(status="open").inquiries.get().text == "Blood?"
    assert Wait.objects.filter(user=wind.outsider.user, kind="inquiry").count() == 1


def test_the_json_alone_says_that_it_has_no_conflict_and_a_new_one_can_start(wind):
    wind.start()
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.json"))
    assert job.report["conflict"]["places"] == ["The gate"]
    url = job.campaign.scenes.get(status="open").get_absolute_url()
    assert wind.outsider.page(f"{url}?open=start-0-0").has_form("start")


def test_each_secret_goes_back_to_whoever_claims_its_readers_character(db, mover):
    world = World(public=True).plant()
    job = imported(mover, downloaded(world.master, f"{world.home}export.zip"))
    assert not job.campaign.public
    anna, boris, url = (
        Person("new_ann"),
        Person("new_bo"),
        f"{job.campaign.get_absolute_url()}export.html?secrets",
    )
    claim(anna, job, "Anna")
    claim(boris, job, "Boris")

    def secrets(person, address):
        return set(re.findall(r"([a-z]+)marker", downloaded(person, address).decode()))

    for new, old in ((anna, world.ann), (boris, world.bo), (mover, world.master)):
        assert secrets(new, url) == secrets(old, f"{world.home}export.html?secrets")


def test_an_export_brings_its_new_posts_into_a_campaign_that_exists(wind):
    wind.post(wind.main, wind.anna, "First")
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}export.json"))
    wind.post(wind.main, wind.anna, "Second", gm_note="Psst")
    imported(
        wind.outsider,
        downloaded(wind.master, f"{wind.home}export.json"),
        job.campaign.get_absolute_url(),
    )
    posts = Entry.objects.filter(
        scene=job.campaign.scenes.get(status="open"), kind="post"
    ).order_by("seq")
    assert list(posts.values_list("body", "public")) == [
        ("First", True),
        ("Second", True),
        ("Psst", False),
    ]
    assert job.campaign.characters.count() == 2


def paths(value, path=()):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 12)):
            yield (*path, key)
            yield from paths(value[key], (*path, key))


def changed(data, path, value):
    data = holder = copy.deepcopy(data)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return as_json(data)


@pytest.fixture
def archived(wind, dice):
    wind.start(need=2)
    wind.declare()
    dice.queue([1, 7, 8])
    wind.move(wind.main, wind.anna, "roll", skill="Sword")
    return json.loads(unzipped(downloaded(wind.master, f"{wind.home}export.zip"))["campaign.json"])


def attempt(person, content):
    job = bring(person, content)
    return job if job.fault else finish(person.submit(job.get_absolute_url(), "confirm"))


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        (("campaign", "ruleset"), "chess", "at: campaign."),
        (("campaign", "rule_settings", "direction"), "sideways", "at: campaign."),
        (("characters", 1, "colour"), '"><b>', "at: characters › 2."),
        (("characters", 0, "skills", 0, "dice"), 999, "A skill has 1 to 10 dice."),
        (("scenes", 1, "entries", 0, "data", "event"), "nothing", "scenes › 2 › entries › 1."),
        (("scenes", 1, "play", "conflict", "terms", "needs"), [10**9], "at: scenes › 2."),
        (("scenes", 1, "play", "conflict", "terms", "stake"), None, "at: scenes › 2."),
        (("scenes", 1, "play", "conflict", "about"), [], "at: scenes › 2."),
        (("scenes", 1, "play", "undo", "conflict", "step"), "x", "at: scenes › 2."),
        (("scenes", 1, "play", "conflict", "parts", 1, "hero"), -1, "at: scenes › 2."),
        (("scenes", 1, "entries", 0, "data"), {"event": "took_away", "changes": None}, "› 1."),
    ],
)
def test_a_forged_archive_is_refused_and_leaves_nothing(wind, archived, path, value, words):
    assert words in attempt(wind.outsider, changed(archived, path, value)).fault
    assert (Campaign.objects.count(), Roll.objects.count(), User.objects.count()) == (1, 1, 5)


@pytest.mark.slow
def test_no_wrong_value_crashes_an_import_or_its_pages(wind, archived, caplog):
    rng, states = random.Random(2), set()
    # Sorted, since each database keeps a JSON object's keys in an order of its own.
    for path in rng.sample(sorted(paths(archived), key=str), 40):
        job = attempt(
            wind.outsider, changed(archived, path, rng.choice([None, "x", -1, [], {}, 2**40]))
        )
        states.add(job.state)
        for scene in job.campaign.scenes.all() if job.campaign else ():
            assert wind.outsider.get(scene.get_absolute_url()).status_code == 200, path
    assert (states, caplog.records) == ({"done", "failed"}, [])


def test_a_campaign_must_come_alone(wind, archived):
    both = zipped({"a.json": as_json(archived), "b.csv": b"speaker,text\nAnn,Hi"})
    assert "with no other files" in bring(wind.outsider, both).fault
    assert (
        confirm(wind.outsider, bring(wind.outsider, as_json(archived)), title="Mine").campaign.title
        == "Mine"
    )


@pytest.mark.parametrize("file", ["export.json", "export.zip"])
def test_turns_reactions_and_remarks_move_with_a_campaign(wind, file):
    wind.post(wind.main, None, "What do you do?")
    wind.react(wind.main, "fire", wind.ann.user, wind.bo.user)
    wind.post(wind.main, wind.boris, "I knock.")
    wind.post(
        wind.main, wind.anna, "", ooc="Ominous", answers=wind.last(body__startswith="What").seq
    )
    job = imported(wind.outsider, downloaded(wind.master, f"{wind.home}{file}"))
    claim(wind.watcher, job, "Anna")
    scene = job.campaign.scenes.get(status="open")
    assert list(Wait.objects.filter(scene=scene, kind="turn").values_list("user", "subject")) == [
        (wind.watcher.user.pk, "Anna")
    ]
    page = wind.watcher.page(scene.get_absolute_url())
    assert "Brilliant, 2: ann, bo" in page.source
    assert page.text.index("Ominous") < page.text.index("I knock.")
