"""S6: from the application to the sheet."""

import pytest

from games.actions import campaigns
from games.models import Advance, Scene, Stake
from tests.cast import Table, fresh, left, set_track, wound, wounds
from tests.pages import Page

REPUTATION = 2


def rows(*stakes):
    """The fields of a form's stakes. Each is who, what, and perhaps a name and an amount."""
    names = ("character", "what", "name", "amount")
    return {
        f"stakes-{number}-{name}": getattr(value, "pk", value)
        for number, stake in enumerate(stakes)
        for name, value in zip(names, stake, strict=False)
    }


def stake(table, *stakes):
    table.master.submit(f"{table.url}edit/", **rows(*stakes))


def close(table, **fields):
    ticked = list(table.main.stakes.values_list("pk", flat=True))
    return table.master.submit(f"{table.url}close/", **{"came_true": ticked, **fields})


def sheet(person, character):
    return person.page(character.get_absolute_url())


def rating(character, name="Sword"):
    return character.skills.get(name=name).rating


def play_out(table, dice, faces):
    table.start(need=1)
    dice.queue(*faces)
    table.declare(at_lock=True, repeat="stop")


def test_an_application_names_its_stakes_and_risk_and_the_gm_amends_them(wind):
    hopes = rows((wind.anna, "gain:item", "a ring"), (wind.anna, "loss:track:wind", "", 2))
    url = wind.ann.submit(
        f"{wind.home}scenes/new/", title="Ball", place="Hall", risk_kind=REPUTATION, **hopes
    )
    said = "Anna hopes to gain: a ring (an item) stands to lose: Wind points −2"
    assert said in wind.bo.page(url).text
    assert "Risk Reputation" in wind.bo.page(url).text
    assert "+ a ring (an item)" in wind.master.page("/admin/").text
    wind.master.submit(f"{url}edit/", **{"stakes-0-name": "a glove", "stakes-1-what": ""})
    assert list(Stake.objects.values_list("name", flat=True)) == ["a glove"]
    assert "Taken off · Anna: Wind points −2 Added · Anna: + a glove" in wind.ann.page(url).text
    assert "Your application is amended" in wind.ann.page("/inbox/").text


@pytest.mark.parametrize(
    ("what", "name", "message"),
    [
        ("loss:item", "a crown", "has no “a crown” to lose"),
        ("gain:knowledge", "FORENSICS", "has “FORENSICS” already"),
        ("gain:knowledge", "Ships, boats", "with no commas"),
        ("gain:talent", "", "Give it a name"),
    ],
)
def test_a_stake_that_could_change_nothing_is_refused_with_the_form_kept(wind, what, name, message):
    refused = wind.master.attempt(f"{wind.url}edit/", goal="Mine", **rows((wind.anna, what, name)))
    page = Page(refused.text)
    assert (refused.status_code, message in page.text) == (422, True)
    assert page.form().fields["goal"] == ["Mine"]


def test_a_stale_form_leaves_the_stakes(wind):
    stale = wind.master.page(f"{wind.url}edit/").form()
    stake(wind, (wind.anna, "gain:value", "pride"))
    assert wind.master.send(stale, f"{wind.url}edit/", title="Renamed").status_code == 302
    assert Stake.objects.get().name == "pride"


@pytest.mark.parametrize(
    ("faces", "ticked", "result"),
    [([[1, 1, 1]] * 2, "pride", "won"), ([[9] * 3] * 2, "Sword", "lost")],
)
def test_closing_shows_how_it_ended_and_ticks_the_stakes_to_match(
    wind, dice, faces, ticked, result
):
    stake(wind, (wind.anna, "gain:value", "pride"), (wind.anna, "loss:skill", "Sword"))
    play_out(wind, dice, faces)
    page = wind.master.page(f"{wind.url}close/")
    assert f"The guard {result} Anna, Boris" in page.text
    assert page.form().fields["came_true"] == [str(Stake.objects.get(name=ticked).pk)]


def test_a_rewound_end_is_no_end(wind, dice):
    stake(wind, (wind.anna, "gain:value", "pride"))
    play_out(wind, dice, [[1, 1, 1]] * 2)
    wind.move(wind.main, None, "rewind", reason="Again")
    assert "came_true" not in wind.master.page(f"{wind.url}close/").form().fields
    assert "The guard" not in sheet(wind.ann, wind.anna).text


def test_closing_changes_the_sheets_shows_a_card_and_tells_the_players(wind):
    anna, boris = wind.anna, wind.boris
    stake(
        wind,
        (anna, "gain:skill", "sword"),
        (anna, "gain:skill", "Rowing", 3),
        (anna, "gain:talent", "Keen ear"),
        (boris, "loss:knowledge", "history"),
        (boris, "gain:item", "a key"),
        (boris, "gain:track:wind", "", 7),
    )
    close(wind, summary="They got in.")
    assert (rating(anna), rating(anna, "Rowing"), left(boris, "wind")) == (7, 3, 9)
    story = wind.watcher.page(wind.url).text
    assert "They got in. The scene ends. What they take away" in story
    assert "Anna Sword 6 → 7 + Rowing 3 + Keen ear" in story
    assert "Boris − History + a key Wind points 5 → 9" in wind.watcher.page(wind.url).text
    assert "The scene ends. Anna: Sword 6 → 7" in wind.ann.page("/inbox/").text
    assert "Items a key" in sheet(wind.ann, boris).text
    assert "Anna: Sword 6 → 7" not in wind.ann.page(wind.home).text
    wind.ann.page(wind.url)
    assert "Anna: Sword 6 → 7" in wind.ann.page(wind.home).text


def test_reopening_and_closing_again_grants_nothing_twice(wind):
    stake(wind, (wind.anna, "gain:skill", "Sword"), (wind.anna, "gain:item", "a coin"))
    first, _second = wind.main.stakes.all()
    close(wind, came_true=[first.pk])
    wind.master.press(f"{wind.url}decide/", verdict="reopen")
    assert "Already on the sheets: Anna: Sword +1" in wind.master.page(f"{wind.url}close/").text
    close(wind)
    assert (rating(wind.anna), wind.anna.possessions.count()) == (7, 1)
    assert wind.ann.page(wind.url).text.count("Sword 6 → 7") == 1


def test_a_closing_page_that_has_not_seen_a_new_stake_closes_nothing(wind):
    stale = wind.master.page(f"{wind.url}close/").form()
    stake(wind, (wind.anna, "gain:value", "pride"))
    assert "pride" in Page(wind.master.send(stale, f"{wind.url}close/").text).text
    assert fresh(wind.main).is_open


def test_the_admins_closing_settles_stakes_too(wind):
    stake(wind, (wind.anna, "gain:skill", "Sword"))
    wind.command("close", wind.main, came_true=[Stake.objects.get().pk])
    assert rating(wind.anna) == 7


def test_a_gain_stops_at_the_range_and_not_at_a_new_characters_limit(wind):
    stake(wind, (wind.anna, "gain:skill", "Sword", 50), (wind.boris, "loss:skill", "Sword", 50))
    close(wind)
    assert rating(wind.anna) == 9
    assert not wind.boris.skills.filter(name="Sword").exists()


def test_a_gain_is_for_the_better_when_dice_count_the_other_way(wind):
    wind.run_action(None, campaigns.configure, {"rule_direction": "over"})
    stake(wind, (wind.anna, "gain:skill", "Sword"))
    close(wind)
    assert "Sword 4 → 3" in sheet(wind.ann, wind.anna).text


def test_losing_the_last_wind_retires(wind):
    set_track(wind.anna, "wind", 1)
    stake(wind, (wind.anna, "loss:track:wind"))
    close(wind)
    assert fresh(wind.anna).status == "retired"


def test_each_rule_set_offers_what_its_sheets_hold(table_of):
    enigma = table_of("enigma")
    stake(enigma, (enigma.anna, "gain:skill", "Sword"), (enigma.anna, "loss:track:effort"))
    close(enigma)
    assert (rating(enigma.anna), left(enigma.anna, "effort")) == (3, 2)


def test_freeform_has_no_skills_to_gain_and_no_risk_to_choose(db):
    free = Table("freeform")
    source = free.master.page(f"{free.url}edit/").source
    assert [word in source for word in ("gain:item", "gain:skill", 'name="risk_kind')] == [1, 0, 0]
    stake(free, (free.anna, "gain:value", "a friend"))
    close(free)
    assert "Values a friend" in sheet(free.bo, free.anna).text


def test_a_private_scenes_gains_show_on_the_sheet_without_its_name(wind):
    wind.main = wind.add_scene("Cellar", [wind.anna], private=True)
    wind.url = wind.main.get_absolute_url()
    stake(wind, (wind.anna, "gain:item", "a skull"))
    close(wind)
    theirs, hers = (sheet(person, wind.anna).source for person in (wind.bo, wind.ann))
    assert ("a skull" in theirs, "Cellar" in theirs, wind.url in theirs) == (True, False, False)
    assert "Cellar" in hers


def test_a_sheet_tells_its_scenes_conflicts_harm_and_gains_in_order(wind, dice):
    wind.master.submit(
        f"{wind.url}edit/", risk_kind=REPUTATION, **rows((wind.anna, "gain:skill", "Talk"))
    )
    wind.start(heroes=[wind.anna])
    dice.queue([9] * 3, [9] * 2)
    wind.declare(wind.anna, at_lock=True, repeat="roll", second_repeat="stop")
    close(wind, waive="on")
    page = sheet(wind.bo, wind.anna)
    road = page.text.partition("The road so far")[2]
    told = ["The gate", "Discredited 0 → 1", "The guard lost", "Talk 5 → 6"]
    assert sorted(told, key=road.index) == told
    assert page.source.partition('id="road"')[2].count(f'href="{wind.url}e/') == 4


def test_an_edit_is_stated_exactly(wind):
    url = f"{wind.anna.get_absolute_url()}edit/"
    changed = {"skills-0-rating": 7, "skills-1-dice": 4, "known": [], "other": "Art, Law"}
    wind.master.submit(url, "sheet", **changed)
    text = sheet(wind.ann, wind.anna).text
    for line in ("Sword 6 → 7", "Talk 5 ×3 → 5 ×4", "− Forensics", "+ Art", "+ Law"):
        assert line in text


def test_the_gm_grants_and_takes_back_with_a_reason(wind):
    url = f"{wind.anna.get_absolute_url()}grant/"
    assert wind.master.attempt(url, what="gain:item", name="a horse").status_code == 422
    wind.master.submit(url, what="gain:item", name="a horse", text="Grey", reason="A gift")
    assert "Items a horse Grey" in sheet(wind.bo, wind.anna).text
    assert "grants something. Anna: + a horse. A gift" in wind.ann.page("/inbox/").text
    wind.master.submit(url, what="loss:item", name="A Horse", reason="Stolen")
    assert not wind.anna.possessions.exists()
    assert "Stolen" in sheet(wind.ann, wind.anna).text
    assert "Stolen" not in sheet(wind.bo, wind.anna).text


def test_two_gms_pages_do_not_grant_one_point_twice(wind):
    url, point = f"{wind.anna.get_absolute_url()}grant/", {"what": "gain:skill", "name": "Sword"}
    stale = wind.master.page(url).form()
    wind.master.submit(url, reason="Earned", **point)
    assert wind.master.send(stale, url, reason="Earned", **point).status_code == 422
    assert rating(wind.anna) == 7


@pytest.fixture
def asked(wind):
    url = f"{wind.anna.get_absolute_url()}advances/new/"
    wind.ann.submit(url, what="gain:skill", name="Sword", scenes=[wind.main.pk], message="I fenced")
    return wind


@pytest.mark.parametrize(
    ("command", "now", "news"), [("approve", 7, "6 → 7"), ("reject", 6, "declined")]
)
def test_the_gm_decides_an_advance_from_the_queue(asked, command, now, news):
    assert "Decide on an advance Anna" in asked.master.page("/inbox/").text
    queue = asked.master.page("/admin/")
    assert "Sword +1 The gate I fenced" in queue.text
    form = next(form for form in queue.forms if form.fields.get("section") == ["advances"])
    asked.master.send(form, command=command)
    assert (rating(asked.anna), Advance.objects.count()) == (now, 0)
    assert news in asked.ann.page("/inbox/").text
    assert "Decide on an advance" not in asked.master.page("/inbox/").text


def test_an_advance_that_was_withdrawn_cannot_be_approved(asked):
    stale = sheet(asked.master, asked.anna).form("advance")
    asked.ann.submit(asked.anna.get_absolute_url(), "advance", withdraw="1")
    assert "dealt with that already" in asked.master.send(stale, agree="1").text
    assert rating(asked.anna) == 6


def test_an_advance_points_to_a_scene_that_its_character_was_in(wind):
    other = wind.add_scene("Elsewhere", [wind.boris])
    url = f"{wind.anna.get_absolute_url()}advances/new/"
    assert wind.ann.attempt(url, what="gain:skill", name="x", scenes=[other.pk]).status_code == 422


def test_healing_and_handing_over_are_done_from_the_sheet(wind):
    wound(wind.anna)
    wind.anna.conditions.create(kind="mark2")
    url = wind.anna.get_absolute_url()
    wind.master.submit(url, "cure", condition="wounds")
    assert not wounds(wind.anna)
    wind.command("clear_mark", wind.anna, condition="mark2")
    assert not wind.anna.conditions.exists()
    wind.master.submit(f"{url}hand-over/", player=wind.bo.user.pk)
    assert fresh(wind.anna).player == wind.bo.user


def test_a_conflict_speaks_in_the_words_of_its_risk(wind, dice):
    wind.ann.submit(wind.opened("start", wind.anna), "start", about="The toast", risk=REPUTATION)
    wind.move(wind.main, None, "terms")
    wind.declare(wind.anna)
    assert "Fail: embarrassed then discredited then disgraced" in wind.ann.page(wind.url).text
    wind.fall(dice, wind.anna)
    english = wind.ann.page(wind.url).text
    russian = Page(wind.bo.get(wind.url, headers={"Accept-Language": "ru"}).text).text
    assert "at risk: Reputation" in english
    assert "Anna is discredited." in english
    assert "wound" not in english
    assert "Anna: дурная слава." in russian


def test_the_gms_own_risk_is_offered_and_is_in_the_reference(wind):
    words = {"name": "Faith", "first": "in doubt", "second": "lapsed", "third": "damned"}
    fields = {f"list_risks-new1-{key}": word for key, word in words.items()}
    wind.master.configure(wind.home, **fields, **{"list_risks-4-name": ""})
    reference = wind.ann.page(wind.campaign.rules_url).text
    assert "Faith: in doubt → lapsed → damned" in reference
    assert "Fortune" not in reference
    wind.ann.submit(f"{wind.home}scenes/new/", title="Vigil", place="Crypt", risk_kind=5)
    assert Scene.objects.get(title="Vigil").worded_risk() == "Faith"


def test_saving_the_settings_in_russian_leaves_the_risks_in_each_readers_language(wind):
    russian, url = {"Accept-Language": "ru"}, f"{wind.home}settings/risks/"
    form = Page(wind.master.get(url, headers=russian).text).form()
    assert form.fields["list_risks-2-name"] == ["Репутация"]
    wind.master.post(url, {**form.fields, "list_risks-3-first": "не в себе"}, headers=russian)
    reference = wind.ann.page(wind.campaign.rules_url).text
    assert "Reputation: embarrassed" in reference
    assert "Mind: не в себе → shaken" in reference


def test_a_gain_of_wind_does_not_bring_back_a_hero_who_has_died(wind, dice):
    set_track(wind.anna, "wind", 1)
    stake(wind, (wind.anna, "gain:track:wind"))
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    dice.queue([10])
    for kind in ("wind_roll", "die"):
        wind.move(wind.main, wind.anna, kind)
    close(wind, waive="on")
    assert fresh(wind.anna).status == "retired"


def test_a_form_from_before_the_closing_cannot_stake_the_same_thing_again(wind):
    stake(wind, (wind.anna, "gain:skill", "Sword"))
    url, more = f"{wind.url}edit/", {"stakes-1-what": "gain:item", "stakes-1-name": "a hat"}
    stale = wind.master.page(url).form()
    close(wind)
    wind.master.press(f"{wind.url}decide/", verdict="reopen")
    again = Page(wind.master.send(stale, url, **more).text).form()
    assert "gone on the sheet already" in wind.master.send(again, url).text
    assert wind.main.stakes.count() == 1


def test_the_card_tells_only_what_the_scene_did(wind, dice):
    stake(wind, (wind.anna, "gain:track:wind"))
    wind.start(heroes=[wind.anna])
    wind.declare(wind.anna)
    wind.fall(dice, wind.anna)
    dice.queue([10])
    wind.move(wind.main, wind.anna, "wind_roll")
    url = wind.anna.get_absolute_url()
    wind.master.submit(url, "cure", condition="wounds")
    wind.master.submit(f"{url}grant/", what="gain:track:wind", amount=3, reason="A gift")
    close(wind, waive="on")
    card = wind.bo.page(wind.url).text.partition("What they take away")[2]
    assert "Anna Wind points 5 → 4 Wind points 7 → 8 " in card
    assert "Wounds" not in card
