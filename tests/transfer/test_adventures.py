import json

import pytest
from django.urls import reverse

from games.actions import rulebook
from games.models import Campaign, Clue
from games.transfer.importing.jobs import SAMPLES
from tests import adventures, props
from tests.importing import downloaded, finish, imported, unzipped
from tests.promises.world import World
from tests.transfer.test_campaigns import comparable


def saved(table, *scenes, **fields):
    fields["scenes"] = [scene.pk for scene in scenes]
    return b"".join(table.master.attempt(f"{table.home}adventure/", **fields))


def other_campaign(person, ruleset="enigma"):
    person.submit("/c/new/", title="Second", ruleset=ruleset, language="en")
    return Campaign.objects.latest("pk")


def test_an_adventure_has_the_prep_and_none_of_the_play(db):
    world = World().plant()
    text = unzipped(saved(world, world.main, whole_world="on"))["adventure.json"].decode()
    for prepared in (
        "prep",
        "unfound",
        "unshared",
        "npc",
        "gmpage",
        "gmpart",
        "ungiven",
        "given",
        "map",
        "pin",
    ):
        assert f"{prepared}marker" in text
    for played in ("whisper", "note", "sheet", "private", "secretroll", "partynote", "draftscene"):
        assert f"{played}marker" not in text
    assert "Anna" not in text


def test_opening_posts_are_kept_after_play_and_no_later_post_is(wind):
    draft = wind.add_scene("Loft", [wind.anna], as_draft=True)
    wind.post(draft, None, "A lamp.")
    wind.master.submit(draft.get_absolute_url(), "open_scene")
    wind.post(draft, None, "Anna climbs in.")
    at_once = wind.add_scene("Roof", [wind.anna], opening="Ice.")
    wind.post(at_once, None, "Anna slips.")
    form = wind.master.page(f"{wind.home}adventure/")
    assert form.source.count("checked") == 3
    data = json.loads(unzipped(saved(wind, at_once, draft))["adventure.json"])
    assert [[post["body"] for post in scene["posts"]] for scene in data["scenes"]] == [
        ["A lamp."],
        ["Ice."],
    ]


def test_a_places_description_comes_as_a_secret_page(wind):
    place = wind.campaign.places.create(name="Mill", description="It has a cellar.")
    scene = wind.add_scene("Dusk", [wind.anna], location=place)
    page = imported(wind.outsider, saved(wind, scene)).campaign.pages.get()
    assert (page.title, page.body, page.audience) == ("Mill", "It has a cellar.", "gms")


@pytest.fixture
def with_own_rules(table_of):
    table = table_of("homebrew")
    rules = json.loads(
        downloaded(table.master, reverse("download_rules", args=[table.campaign.pk]))
    )
    rules["stats"][0]["name"] = "Gall"
    with pytest.raises(rulebook.Unconfirmed) as asked:
        table.run_action(None, rulebook.load_rules, rules, "")
    table.run_action(None, rulebook.load_rules, rules, asked.value.digest)
    return table


def stats_of(campaign):
    return [stat.label for stat in Campaign.objects.get(pk=campaign.pk).sheet.stats]


def test_a_homebrew_adventure_brings_its_rules_to_a_new_or_a_blank_campaign(with_own_rules):
    gm, content = with_own_rules.master, saved(with_own_rules, with_own_rules.main)
    blank = other_campaign(gm, "homebrew")
    assert "Gall" not in stats_of(blank)
    job = imported(gm, content, blank.get_absolute_url())
    assert "now plays by the adventure's rules" in gm.page(job.get_absolute_url()).text
    assert stats_of(imported(gm, content).campaign)[0] == stats_of(blank)[0] == "Gall"


def test_a_campaign_with_heroes_keeps_its_rules_and_is_told(with_own_rules):
    gm, content = with_own_rules.master, saved(with_own_rules, with_own_rules.main)
    running = other_campaign(gm, "homebrew")
    running.characters.create(name="Vi", status="approved")
    job = imported(gm, content, running.get_absolute_url())
    assert ("Gall" in stats_of(running), list(job.report)) == (False, ["own_rules"])


def test_a_homebrew_adventure_from_before_rules_were_saved_says_so(with_own_rules):
    data = json.loads(unzipped(saved(with_own_rules, with_own_rules.main))["adventure.json"])
    del data["rules"], data["heroes"]
    assert list(imported(with_own_rules.master, json.dumps(data).encode()).report) == ["no_rules"]


def test_it_takes_what_its_links_lead_to(wind):
    for title, body in (
        ("Gate", "See [[the keeper]]."),
        ("The keeper", "Old."),
        ("Elsewhere", "Far."),
    ):
        wind.master.submit(f"{wind.home}pages/new/", title=title, body=body)
    wind.master.submit(f"{wind.url}prep/", text="Read [[Gate]].")
    data = json.loads(unzipped(saved(wind, wind.main))["adventure.json"])
    assert [page["title"] for page in data["pages"]] == ["Gate", "The keeper"]


def test_a_link_takes_along_only_what_it_names(wind):
    for title in ("Король", "Королева"):
        props.page(wind, title)
    props.handout(wind, "Лев")
    wind.master.submit(f"{wind.url}prep/", text="[[Королеву]] и [[Льва]]")
    data = json.loads(unzipped(saved(wind, wind.main))["adventure.json"])
    assert [each["title"] for each in (*data["pages"], *data["handouts"])] == ["Королева", "Лев"]


def test_a_page_is_not_skipped_for_one_with_a_name_like_its_own(wind):
    props.page(wind, "Королева")
    content, campaign = saved(wind, wind.main, whole_world="on"), other_campaign(wind.master)
    wind.master.submit(f"{campaign.get_absolute_url()}pages/new/", title="Король", body="Жив")
    imported(wind.master, content, campaign.get_absolute_url())
    assert {page.title for page in campaign.pages.all()} == {"Король", "Королева"}


def test_the_new_players_see_nothing_of_it(db):
    world = World().plant()
    world.campaign.characters.filter(status="ready").delete()  # Those are there to be seen.
    content, campaign = saved(world, world.main, whole_world="on"), other_campaign(world.outsider)
    campaign.memberships.create(user=world.bo.user)
    home = campaign.get_absolute_url()
    paths = ("", "world/", "cast/", "board/", "?q=planted")
    before = [world.bo.page(home + path).text for path in paths]
    imported(world.outsider, content, home)
    assert [world.bo.page(home + path).text for path in paths] == before
    assert b"marker" not in downloaded(world.bo, f"{home}export.html?secrets")
    assert (
        "prepmarker"
        in world.outsider.page(campaign.scenes.get(status="draft").get_absolute_url()).text
    )
    picture = campaign.maps.first().picture.get_absolute_url()
    assert [person.get(picture).status_code for person in (world.outsider, world.bo)] == [200, 404]


def test_a_direct_copy_says_which_key_clues_the_party_cannot_find(enigma):
    enigma.prepare("Ash", is_key="on")
    enigma.examine(field="Forensics")
    enigma.prepare("A rune", field="The occult", is_key="on")
    url = enigma.master.submit(
        f"{enigma.home}adventure/", scenes=enigma.main.pk, into=other_campaign(enigma.master).pk
    )
    second = finish(url).campaign
    assert not Clue.objects.filter(scene__campaign=second).exclude(found=None).exists()
    hero = second.characters.create(name="Vi", status="approved")
    hero.knowledge.create(name="forensics")
    text = enigma.master.page(url).text
    assert ("A rune The gate · The occult" in text, "Ash" in text) == (True, False)


def test_only_into_a_campaign_that_one_runs(wind):
    theirs = other_campaign(wind.outsider)
    answer = wind.master.attempt(f"{wind.home}adventure/", scenes=wind.main.pk, into=theirs.pk)
    assert answer.status_code == 422


@pytest.mark.parametrize("ruleset", ["enigma", "wind", "freeform", "homebrew"])
def test_the_sample_mystery_can_be_run_at_once(table_of, ruleset):
    table = table_of(ruleset)
    job = finish(table.master.submit(f"{table.home}import/", "sample", sample=1))
    loft = table.campaign.scenes.get(title="The Loft")
    assert (job.fault, len(job.made["scenes"]), loft.status) == ("", 3, "draft")
    assert list(job.report) == ([] if ruleset == "enigma" else ["other_rules"])
    table.master.submit(f"{loft.get_absolute_url()}edit/", cast=[table.anna.pk])
    table.master.submit(loft.get_absolute_url(), "open_scene")
    table.ann.submit(
        f"{loft.get_absolute_url()}?open=examine-{table.anna.pk}", "examine", field="Forensics"
    )
    text = table.ann.page(loft.get_absolute_url()).text
    assert ("The hatch gives." in text, "letters from the orphanage" in text) == (True, True)


def test_the_sample_can_start_a_campaign(wind):
    job = finish(wind.outsider.submit("/import/", "sample", sample=1))
    assert (job.campaign.title, job.campaign.ruleset) == ("The Six O'Clock Report", "enigma")


@pytest.mark.parametrize("language", ["en", "ru"])
def test_the_sample_is_the_demos_mystery(demo, language):
    """If not, run `python -m tests.adventures`."""

    def words(text):
        data = json.loads(text)
        data |= {
            "places": [],
            "investigations": [],
            "clues": [c | {"id": 0} for c in data["clues"]],
        }
        data["characters"] += data.pop("heroes")
        for each in data["characters"]:
            each["portrait"] = bool(each["portrait"])
        return comparable(data)

    shipped = (SAMPLES / language / "adventure.json").read_bytes()
    assert words(shipped) == words(adventures.exported(demo, language).read("adventure.json"))
