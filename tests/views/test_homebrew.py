"""Homebrew over HTTP: its editor, its sheets and its checks. It starts as Two dice."""

import json
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from games.actions import campaigns
from games.models import Advance, Campaign, Character, Roll
from tests.cast import fresh, left, set_track
from tests.pages import Page
from tests.rules.homebrew import preset_file, with_stress

NERVE, STRESS = "stat1", "track7"


@pytest.fixture
def table(table_of):
    return table_of("homebrew")


def edit(table, part, **values):
    """Gives the page that asks to confirm, if there is one, after confirming."""
    url = f"{table.home}rules/{part}/"
    return confirm(table, url, table.master.attempt(url, "rulebook", **values))


def confirm(table, url, answer, **values):
    page = Page(answer.text)
    if "effects" in page.by_id:
        answer = table.master.send(page.form("rulebook"), url, **values)
    assert answer.status_code == 302, Page(answer.text).text
    return page.text


def upload(table, content):
    file = SimpleUploadedFile("rules.json", content)
    return table.master.attempt(f"{table.home}rules/load/", "rulebook", file=file)


def load(table, data):
    return confirm(table, f"{table.home}rules/load/", upload(table, json.dumps(data).encode()))


def saved(table):
    return table.master.get(f"{table.home}rules.json").json()


def sheet(table):
    return table.bo.page(table.anna.get_absolute_url()).text


def roll(table, dice, *faces):
    table.master.submit(table.opened("call"), "call", heroes=table.anna.pk)
    dice.queue(faces)
    table.ann.submit(table.url, "roll")


def test_a_new_campaign_asks_for_its_dice_and_speaks_its_own_language(table):
    chosen = {"ruleset": "homebrew", "preset": "highest_die", "language": "ru"}
    home = table.outsider.submit("/c/new/", title="Mine", **chosen)
    text = table.outsider.page(f"{home}rules/").text
    assert ("Скрытность 0 to 4" in text, "Выдержка" in text) == (True, False)


def test_a_character_is_made_with_its_stats_which_only_a_gm_changes_once_approved(table):
    table.ann.submit(f"{table.home}characters/new/", "sheet", name="Vi", stat1=-1, stat2=3)
    vi = Character.objects.get(name="Vi")
    url = f"{vi.get_absolute_url()}edit/"
    assert "Nerve -1 Force 3" in table.master.page("/admin/").text
    stale = table.ann.page(url).form("sheet")
    table.master.submit(vi.get_absolute_url(), "decide", agree=1)
    assert "Ask them for this: Nerve 3" in table.ann.send(stale, url, stat1=3).text
    table.master.submit(url, "sheet", stat1=2)
    assert "Nerve -1 → 2" in table.ann.page(vi.get_absolute_url()).text


def test_a_stat_out_of_its_range_is_refused(table):
    answer = table.ann.attempt(f"{table.home}characters/new/", "sheet", name="Vi", stat1=4)
    assert answer.status_code == 422


def test_tapping_a_stat_proposes_its_roll_with_the_odds(table):
    set_track(table.anna, "stat3", 2)
    table.run_action(None, campaigns.configure, {})
    source = table.ann.page(table.anna.get_absolute_url()).source
    link = unescape(re.search(r'href="([^"]+)#now">Wits', source)[1])
    assert "2d6+2 A miss 6 or less 16.7% At a cost 7 to 9 41.7%" in table.ann.page(link).text
    table.ann.submit(link, "propose", text="Pick the lock")
    assert "Anna proposes: Take a risk · Wits · 2d6+2" in table.bo.page(table.url).text
    assert "open=propose" not in table.bo.page(table.anna.get_absolute_url()).source


def test_a_roll_changes_its_track_on_the_record_and_a_rewind_gives_it_back(table, dice):
    load(table, with_stress("two_dice"))
    roll(table, dice, 1, 2)
    text = table.master.page(table.url).text
    assert "= 3 · A miss It does not work" in text
    assert "Anna: Stress 0 → 2." in text
    assert "Stress 0 → 2" in sheet(table)
    table.command("rewind", table.main, reason="Oops")
    assert left(table.anna, STRESS) == 0


def test_a_track_can_return_with_a_new_chapter(table):
    tracks = [{"name": "Stress", "refills": "chapter"}, {"name": "Debt"}]
    load(table, preset_file("two_dice") | {"tracks": tracks})
    table.ann.submit(table.anna.get_absolute_url(), "tracks", track7=4, track8=4)
    table.master.submit(f"{table.home}investigations/new/", title="Two")
    assert (left(table.anna, "track7"), left(table.anna, "track8")) == (0, 4)


def test_nothing_is_saved_until_the_gm_has_seen_what_it_affects(table):
    before, url = saved(table), f"{table.home}rules/sheet/"
    answer = table.master.attempt(url, "rulebook", **{"stats-0-name": "Cool"})
    assert "“Nerve” becomes “Cool”, and keeps its values." in Page(answer.text).text
    assert saved(table) == before
    # What is changed after that is shown again.
    again = table.master.send(Page(answer.text).form("rulebook"), url, **{"stats-1-name": "Hard"})
    assert "“Force” becomes “Hard”" in confirm(table, url, again)
    assert "Cool 0 Hard 0" in sheet(table)


def test_no_change_of_the_rules_loses_a_sheets_data(table):
    fields = {"fields": [{"name": "Trade"}]}
    load(table, preset_file("two_dice") | fields)
    table.master.submit(f"{table.anna.get_absolute_url()}edit/", "sheet", stat1=3, field7="Smith")
    assert "Anna: “Nerve” will count as 1, and not 3." in edit(
        table, "sheet", **{"stats-0-high": 1}
    )
    table.master.configure(table.home, title="Renamed")
    assert "Nerve 1" in sheet(table)
    assert "“Trade” leaves the sheets" in edit(table, "presets", preset="highest_die")
    assert "Smith" not in sheet(table)
    assert "“Nerve” returns to the sheets" in load(table, preset_file("two_dice") | fields)
    assert ("Nerve 3 Force" in sheet(table), "Trade Smith" in sheet(table)) == (True, True)


def test_no_change_of_the_rules_rewrites_a_roll_that_is_made_or_begun(table, dice):
    roll(table, dice, 4, 4)
    table.master.submit(table.opened("call"), "call", heroes=table.anna.pk)
    effects = edit(table, "presets", preset="d20")
    assert "keep the rules that they began with: 1 in all" in effects
    dice.queue([6, 6])
    table.ann.submit(table.url, "roll")
    text = table.bo.page(table.url).text
    assert ("= 8 · At a cost" in text, "= 12 · Full success" in text) == (True, True)


def test_a_proposal_whose_odds_were_of_older_rules_is_not_rolled(table):
    table.run_action(None, campaigns.configure, {"rule_asking": False})
    stale = table.ann.page(table.opened("propose", table.anna)).form("propose")
    edit(table, "check-6", dice=3)
    assert table.ann.send(stale).status_code == 422
    assert not Roll.objects.exists()


def test_the_editor_shows_odds_or_a_gap_before_saving_and_refuses_the_gap(table):
    url = f"{table.home}rules/check-6/"
    form, gap = table.master.page(url).form("rulebook"), {"outcomes-1-low": 8}
    assert "-1 16.2% 33.8% 50%" in Page(table.master.send(form, f"{url}preview/", dice=3).text).text
    assert "covers exactly 7" in table.master.send(form, f"{url}preview/", **gap).text
    answer = table.master.send(form, url, text="My own words", **gap)
    assert (answer.status_code, "My own words" in answer.text) == (422, True)
    assert saved(table) == preset_file("two_dice")


def test_rows_are_added_and_removed_with_no_script(table):
    url = f"{table.home}rules/sheet/"
    form = table.master.page(url).form("rulebook")
    for button in ("add-tracks", "add-tracks", "remove-stats-0"):
        form = Page(table.master.send(form, url, edit=button).text).form("rulebook")
    confirm(table, url, table.master.send(form, url, **{"tracks-0-name": "Stress"}))
    assert "Stress 0/6 Force 0 Wits 0 Charm 0 Instinct 0" in sheet(table)


def test_what_a_check_uses_cannot_be_removed(table):
    load(table, with_stress("two_dice"))
    gone = dict.fromkeys(f"tracks-0-{key}" for key in ["id", "name", "size", "starts", "refills"])
    answer = table.master.attempt(f"{table.home}rules/sheet/", "rulebook", **gone)
    assert "In “Take a risk”: It uses “Stress”." in answer.text


def test_a_check_is_added_and_removed(table):
    edit(table, "new-check", name="Lie <b>", stat="Charm")
    rules = table.ann.page(table.campaign.rules_url)
    assert "Lie <b> Roll 2d6. Add the stat. Its stat is Charm." in rules.text
    url = f"{table.home}rules/check-6/"
    assert "is removed" in confirm(table, url, table.master.attempt(url, delete=1), delete=1)
    assert [check["name"] for check in saved(table)["checks"]] == ["Lie <b>"]


def test_two_gms_who_edit_one_check_are_told(table):
    url = f"{table.home}rules/check-6/"
    stale = table.master.page(url).form("rulebook")
    edit(table, "check-6", dice=3)
    answer = table.master.send(stale, url, name="Dare")
    assert (answer.status_code, "has changed since" in answer.text) == (422, True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_rules_move_to_another_campaign_as_a_file(table, encoding):
    load(table, with_stress("fudge") | {"about": "Про контрабандистов"})
    file = table.master.get(f"{table.home}rules.json").text.replace("\n", "\r\n").encode(encoding)
    table.master.submit("/c/new/", title="Other", ruleset="homebrew", language="en")
    expected, table.home = saved(table), Campaign.objects.latest("pk").get_absolute_url()
    assert upload(table, file).status_code == 302
    assert saved(table) == expected


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b'{"format":\n}', "line 2, column 1"),
        (b"\x89PNG\r\n\x1a\n" + bytes(50), "not in UTF-8"),
        (b"[" * 100_000, "not a file of rules"),
        (b" " * 1_100_000, "1 MB at most"),
    ],
    ids=["damaged", "encoding", "deep", "large"],
)
def test_a_bad_file_is_refused_and_changes_nothing(table, content, words):
    answer = upload(table, content)
    assert (answer.status_code, words in answer.text) == (422, True)
    assert saved(table) == preset_file("two_dice")


@pytest.mark.parametrize("path", ["rules/", "rules/sheet/", "rules/load/", "rules.json"])
def test_only_a_gm_reaches_the_editor(table, path):
    assert table.master.get(table.home + path).status_code == 200
    assert table.ann.get(table.home + path).status_code == 404
    assert table.ann.press(f"{table.home}rules/presets/", preset="d20").status_code == 404


def test_no_value_in_any_field_crashes_the_editor_or_a_checks_form(table):
    pages = [f"{table.home}rules/{part}/" for part in ("presets", "sheet", "check-6")]
    for url, name in [*((page, "rulebook") for page in pages), (table.opened("call"), "call")]:
        form = table.master.page(url).form(name)
        for field in [f for f in form.fields if not re.match(r"\w+-[1-9]", f)]:
            for junk in (None, "9" * 30, "-7", "\0%s{}"):
                assert table.master.send(form, url, **{field: junk}).status_code < 500
    assert fresh(table.campaign).sheet.stats


def test_the_gm_is_warned_of_a_lost_text_and_of_a_track_that_will_be_reset(table):
    ours = preset_file("two_dice") | {"tracks": [{"name": "Debt"}]}
    load(table, ours | {"about": "My own lore"})
    assert "“Debt” will return to 0 after each scene." in edit(
        table, "sheet", **{"tracks-0-refills": "scene"}
    )
    edit(table, "presets", preset="two_dice")
    assert saved(table)["about"] == "My own lore"
    assert "The text “About the game” is replaced." in load(table, ours)


def test_a_stat_that_has_left_the_sheets_is_still_named_where_it_was_asked_for(table):
    Advance.objects.create(character=table.anna, kind="track", name=NERVE)
    edit(table, "presets", preset="highest_die")
    page = table.master.page(table.anna.get_absolute_url())
    assert "Nerve (no longer on the sheets) +1" in page.text


@pytest.mark.parametrize(("name", "total"), [("Nerve", 6), ("Cool", 3)])
def test_a_declared_free_roll_follows_the_sheet_while_it_can(table, dice, name, total):
    table.master.submit(f"{table.url}?open=start-0-0", "start", about="Go")
    table.ann.submit(table.url, "declare", intention="I dare.", roll="d6+nerve")
    table.master.submit(f"{table.anna.get_absolute_url()}edit/", "sheet", stat1=3)
    edit(table, "sheet", **{"stats-0-name": name})
    dice.queue([3])
    table.bo.submit(table.url, "declare", intention="I wait.")
    assert Roll.objects.get().result == total


@pytest.mark.parametrize(
    ("typed", "names", "followed"),
    [
        ("d20 + nerve", ["Cool head"], "d20 + Cool head"),
        ("d6+Nerve*2-Force", ["Force", "Nerve"], "d6+Force*2-Nerve"),
        ("2к6+Nerve", ["Выдержка"], "2к6+Выдержка"),
        ("d20+Nerve", ["d6"], "d20+Nerve"),
    ],
)
def test_a_named_roll_follows_renamed_stats(table, typed, names, followed):
    table.ann.submit(f"{table.anna.get_absolute_url()}rolls/", name0="Dare", formula0=typed)
    edit(table, "sheet", **{f"stats-{row}-name": name for row, name in enumerate(names)})
    assert fresh(table.anna).formulas == {"Dare": followed}


def test_the_gm_is_warned_of_a_named_roll_whose_stat_is_removed(table):
    table.ann.submit(f"{table.anna.get_absolute_url()}rolls/", name0="Dare", formula0="d20+Nerve")
    rules = saved(table)
    effects = load(table, rules | {"stats": rules["stats"][1:]})
    assert "Anna: the roll “Dare” uses “Nerve”, and will need mending." in effects


def test_a_stat_that_returns_with_a_narrower_range_promises_no_old_values(table):
    rules = saved(table)
    nerve, *others = rules["stats"]
    load(table, rules | {"stats": [nerve | {"high": 4}, *others]})
    set_track(table.anna, NERVE, 4)
    load(table, rules | {"stats": others})
    effects = load(table, rules)
    assert "Anna: “Nerve” will count as 3, and not 4." in effects
    assert "the values that it had" not in effects
    load(table, rules | {"stats": [nerve | {"high": 4}, *others]})
    assert "Nerve 4" in sheet(table).replace("+", "")
