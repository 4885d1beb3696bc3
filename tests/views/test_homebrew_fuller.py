"""Homebrew's groups, roles, NPCs, shared sheet and counters over HTTP."""

import json
import re

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import translation

from games.actions import campaigns
from games.actions.scene import closing
from games.clocks import actions as clocks
from games.models import Campaign, Character, Roll
from games.rules.homebrew.presets import PRESETS
from games.table.actions import screens
from tests.cast import fresh, left
from tests.pages import Page
from tests.promises.world import body_of
from tests.rules.homebrew import FULLER, preset_file
from tests.views.homebrew import bring_in, edit_sheet, tap, tries
from tests.views.test_homebrew import confirm, edit, load, saved, sheet


@pytest.mark.parametrize("language", ["en", "ru"])
@pytest.mark.parametrize("preset", FULLER)
def test_a_starting_point_is_playable_as_it_stands(table_of, preset, language):
    gm = table_of("homebrew").outsider
    home = gm.submit("/c/new/", title="Mine", ruleset="homebrew", preset=preset, language=language)
    campaign = Campaign.objects.latest("pk")
    assert campaign.rule_settings["asking"] == "choices"
    gm.submit(f"{home}characters/new/", "sheet", name="Vi")
    before = gm.get(f"{home}rules.json").json()
    assert bool(re.search("[а-я]", json.dumps(before, ensure_ascii=False))) == (language == "ru")
    links = re.findall(rf'href="({home}rules/(?:sheet|\w+-\d+)/)"', gm.page(f"{home}rules/").source)
    for url in links:
        gm.submit(url, "rulebook")
    assert (len(links) > 2, gm.get(f"{home}rules.json").json()) == (True, before)
    assert gm.page(campaign.rules_url).text.count("%") > 20


def test_every_starting_point_can_take_the_place_of_every_other(table_of):
    table = table_of("homebrew")
    with translation.override("en"):
        for preset in (*PRESETS, *reversed(PRESETS)):
            edit(table, "presets", preset=preset.key)
            assert saved(table) == preset_file(preset.key)


def test_a_role_gives_its_starting_values_and_one_pick(playing):
    table = playing("playbooks")
    fox, away, pockets = (table.parts[n].key for n in ("The Fox", "Slip away", "Deep pockets"))
    url = f"{table.home}characters/new/"
    greedy = table.ann.attempt(url, "sheet", name="Vi", role=fox, picks=[away, pockets])
    assert "Pick 1 at most" in greedy.text
    table.ann.submit(
        url, "sheet", name="Vi", role=fox, picks=[away], **{table.parts["Force"].key: 0}
    )
    text = table.master.page(Character.objects.get(name="Vi").get_absolute_url()).text
    assert "Nerve 1 Force 0 Wits 1 Charm 2" in text
    assert ("Spin a tale" in text, "Slip away" in text, "Deep pockets" in text) == (
        True,
        True,
        False,
    )


def test_a_hero_in_play_fills_gaps_once_and_then_needs_an_advance(playing):
    table = playing("playbooks")
    fox, away, pockets = (table.parts[n].key for n in ("The Fox", "Slip away", "Deep pockets"))
    url = f"{table.anna.get_absolute_url()}edit/"
    stale = table.ann.page(url).form("sheet")
    edit_sheet(table, table.anna, table.ann, role=fox, picks=[away])
    assert 'name="role"' not in table.ann.page(url).source
    assert table.ann.send(stale, url, role=table.parts["The Seer"].key).status_code == 422
    asking = {"what": f"gain:pick:{pockets}", "scenes": table.main.pk}
    table.ann.submit(f"{table.anna.get_absolute_url()}advances/new/", **asking)
    table.master.submit(table.anna.get_absolute_url(), "advance", agree=1)
    assert fresh(table.anna).picks == sorted([away, pockets])
    assert "Slip away" not in table.bo.page(table.opened("propose", table.boris)).text


def test_a_role_that_is_removed_and_added_again_loses_nothing(playing):
    table = playing("playbooks")
    edit_sheet(
        table, table.anna, role=table.parts["The Fox"].key, picks=table.parts["Slip away"].key
    )
    url, rules = f"{table.home}rules/role-{table.parts['The Fox'].id}/", saved(table)
    effects = confirm(table, url, table.master.attempt(url, delete=1), delete=1)
    assert "Anna loses “Slip away”" in effects
    edit_sheet(table, table.anna, table.ann, appearance="Tall")
    assert "Anna gains “Slip away”" in load(table, rules)
    assert "Spin a tale" in sheet(table)


def test_derived_numbers_follow_the_stats_through_a_renaming(playing):
    table = playing("adventure")
    stamina = table.parts["Stamina"]
    table.ann.submit(f"{table.home}characters/new/", "sheet", name="Vi", **{stamina.key: 15})
    url = Character.objects.get(name="Vi").get_absolute_url()
    edit(table, f"group-{table.parts['Scores'].id}", **{"stats-2-name": "Grit"})
    text = table.ann.page(url).text
    assert ("Hit points 12/12" in text, "Stamina bonus 2" in text) == (True, True)
    assert "(Grit - 10) / 2" in json.dumps(saved(table))
    halved = edit(table, f"group-{table.parts['Modifiers'].id}", **{"stats-2-formula": "Grit / 15"})
    assert "Vi: “Hit points” will count as 11, and not 12." in halved


def test_what_a_formula_uses_cannot_be_removed_nor_made_a_circle(playing):
    table = playing("adventure")
    url = f"{table.home}rules/group-{table.parts['Scores'].id}/"
    assert "It uses “Force”" in table.master.attempt(url, delete=1).text
    circle = table.master.attempt(url, **{"stats-1-formula": "Defence"})
    assert "Defence → Agility bonus → Agility → Defence" in circle.text


def test_a_stat_that_is_named_in_another_group_moves_there_with_its_values(playing):
    table = playing("two_dice")
    edit_sheet(table, table.anna, stat1=2)
    effects = edit(table, "new-group", name="Heart", **{"stats-0-name": "nerve", "stats-0-low": -1})
    assert ("moves to another group" in effects, "Heart nerve 2" in sheet(table)) == (True, True)


def test_an_option_keeps_its_text_when_its_outcome_is_renamed(playing):
    table = playing("heist")
    edit(table, f"check-{table.parts['Take a risk'].id}", **{"outcomes-0-name": "Ouch"})
    assert saved(table)["checks"][0]["choices"][0]["options"][0]["texts"][0]["outcome"] == "Ouch"


def test_a_wide_range_is_a_number_field(playing):
    table = playing("percentile")
    source = table.ann.page(f"{table.home}characters/new/").source
    assert (source.count('type="number"'), "<select" in source) == (48, False)


def test_a_tap_changes_a_track_and_several_make_one_line(playing):
    table = playing("heist")
    stress = table.parts["Stress"]
    stale = table.ann.page(table.url).form("track")
    tap(table.ann, table.url, stress, 2)
    tap(table.ann, table.anna.get_absolute_url(), stress, 3)
    assert "Anna: Stress 0 → 3." in table.bo.page(table.url).text
    assert table.ann.send(stale, **{stress.key: 1}).status_code != 302
    assert table.bo.send(stale, **{stress.key: 5}).status_code != 302
    assert left(table.anna, stress.key) == 3


def test_a_freeform_counter_is_tapped_too(table_of):
    table = table_of("freeform")
    coins = [{"id": 1, "name": "Coins", "start": 5, "most": None}]
    table.run_action(None, campaigns.configure, {"rule_counters": coins})
    table.ann.submit(table.url, "track", counter1=4)
    assert "Anna: Coins 5 → 4." in table.bo.page(table.url).text


def test_the_party_keeps_the_shared_tracks_and_the_gm_its_stats(playing):
    table = playing("heist")
    url, coin, standing = (
        f"{table.home}shared/",
        table.parts["Coin"],
        table.parts["Reputation in town"],
    )
    tap(table.bo, url, coin, 5)
    assert "The crew: Coin 2 → 5." in table.ann.page(table.url).text
    form = table.master.page(url).form("track")
    for person, key in ((table.ann, standing.key), (table.watcher, coin.key)):
        assert person.send(form, **{key: 3}).status_code in (403, 404)
    tap(table.master, url, standing, 3)
    assert "Reputation in town 3 Coin 5/8" in table.watcher.page(url).text


def test_a_roll_fills_a_clock_and_the_crews_track_and_a_rewind_empties_them(playing, dice):
    table = playing("heist")
    table.run_action(None, clocks.start_clock, table.main, {"name": "The watch", "size": 6}, False)
    tries(table, "Take a risk")
    dice.queue([2, 3])
    table.master.submit(table.url, "agree")
    text = table.bo.page(table.url).text
    assert ("“The watch” ticks on: 2 of 6." in text, "The crew: Heat 0 → 1." in text) == (
        True,
        True,
    )
    table.command("rewind", table.main, reason="Oops")
    assert table.campaign.progress_clocks.get().filled == 0
    assert fresh(table.campaign).shared_tracks[table.parts["Heat"].key] == {"value": 0}


def test_a_secret_clock_is_filled_in_secret(playing, dice):
    table = playing("heist")
    doom = {"name": "Doommarker", "size": 6, "secret": True}
    table.run_action(None, clocks.start_clock, table.main, doom, False)
    tries(table, "Take a risk")
    dice.queue([2, 3])
    table.master.submit(table.url, "agree", clocks=table.campaign.progress_clocks.get().number)
    assert table.campaign.progress_clocks.get().filled == 2
    assert "Doommarker" not in table.ann.page(table.url).source


def test_a_pool_is_put_into_words(playing):
    table = playing("heist")
    tries(table, "Take a risk", text="Down the chimney")
    text = table.master.page(table.url).text
    assert ("the lower of two counts" in text, bool(re.search(r"\dd6k", text))) == (True, False)


def fights_a_wolf(table, dice, wolf, defence, health, force):
    """Whatever the wolf's numbers, the same things happen. Gives all that others were sent."""
    parts, seen = table.parts, []
    own = {f"own_{parts['Defence'].key}": defence, f"own_{parts['Hit points'].key}": health}
    edit_sheet(table, wolf, **own, **{parts["Force"].key: force})
    screen = f"/table/{table.campaign.screens.get().token}/"
    attack = table.opened("propose", table.anna, parts["Attack"].id)
    odds = f"{table.url}odds/?kind=propose&seat={table.anna.pk}&check={parts['Attack'].id}"
    pages = [table.url, wolf.get_absolute_url(), f"{table.home}dice/", "/inbox/", attack, odds]
    pages += [screen, f"{table.url}book.html", f"{table.home}search/?q=Wolf", table.home]

    def look():
        seen.extend(body_of(table.ann.get(url)) for url in pages)

    look()
    table.master.submit(
        table.opened("call"),
        "call",
        heroes=table.anna.pk,
        check=parts["Attack"].id,
        shown_check=parts["Attack"].id,
    )
    look()
    dice.queue([19], [7])
    table.ann.submit(table.url, "roll")
    tap(table.master, wolf.get_absolute_url(), parts["Hit points"], 1)
    dice.queue([2])
    bite = {"check": parts["Attack"].id, "shown_check": parts["Attack"].id, "target": table.anna.pk}
    table.master.submit(table.opened("npc_check", 0, wolf.pk), "npc_check", **bite)
    look()
    table.master.submit(table.opened("waive"), "waive")
    table.run_action(None, closing.close_scene, table.main)
    look()
    return seen


def without_chance(text):
    """A page without its one-time keys, times and ticks, and the ids that a rollback uses up."""
    text = re.sub(r"news[/-]\d+|'Content-Length': '\d+'", "", text)
    text = re.sub(r'name="(csrfmiddlewaretoken|key)" value="[^"]*"|/table/[\w-]+', "", text)
    return re.sub(
        r"\d{13,}|\d{4}-\d\d-\d\d[T ][\d:.+]+|\d\d?:\d\d|data-digest=\S+|nonce=\S+", "", text
    )


def test_a_secret_npcs_numbers_make_no_difference_to_what_a_player_is_sent(playing, dice):
    table, pages = playing("adventure"), []
    wolf = bring_in(table)
    table.run_action(None, screens.create_screen)
    for numbers in ((13, 77, 10), (18, 5, 16)):
        with transaction.atomic():
            seen = fights_a_wolf(table, dice, wolf, *numbers)
            pages.append(list(map(without_chance, seen)))
            assert f"Hit points {numbers[1]} →" in table.master.page(table.url).text
            transaction.set_rollback(True)
    assert "Wolf: Hit points −7." in Page(pages[0][-10]).text
    assert "only the GM knows" in pages[0][5]
    assert pages[0] == pages[1]


def test_an_npcs_numbers_are_shown_once_the_gm_confirms(playing, dice):
    table = playing("adventure")
    wolf = bring_in(table, **{f"own_{table.parts['Hit points'].key}": 20})
    answer = table.master.attempt(f"{wolf.get_absolute_url()}edit/", "sheet", numbers_shown="on")
    assert Page(answer.text).has_form("confirm")
    edit_sheet(table, wolf, numbers_shown="on")
    dice.queue([15], [4])
    tries(table, "Attack")
    assert "Wolf: Hit points 20 → 16. (1d8: 4)" in table.bo.page(table.url).text
    assert Roll.objects.get().against == 10


def test_a_hidden_npc_is_no_target_until_a_round_brings_it_out(playing):
    table = playing("adventure")
    ghost = bring_in(table, "Ghostmarker", hidden=True)
    url = table.opened("propose", table.anna, table.parts["Attack"].id)
    assert "Ghostmarker" not in table.ann.attempt(url, "propose", target=ghost.pk).text
    table.master.submit(table.opened("start"), "start", about="Boo", npcs=ghost.pk)
    assert table.master.page(table.opened("npc_turn", 0, ghost.pk)).has_form("npc_turn")


def test_the_remote_plays_a_heist_by_taps(playing, dice):
    table = playing("heist")
    table.run_action(None, campaigns.configure, {"in_person": True})
    url = reverse("remote", args=[table.main.pk])
    table.master.submit(url, "propose", stat=table.parts["Sneak"].id)
    table.master.submit(url, "help", agree=1)
    dice.queue([6])
    table.master.submit(url, "agree")
    assert (Roll.objects.get().outcome, left(table.boris, table.parts["Stress"].key)) == (
        "Full success",
        1,
    )


def test_no_value_in_any_field_crashes_the_fuller_forms(playing):
    table = playing("heist")
    tries(table, "Take a risk")
    parts = ("shared", f"group-{table.parts['Body'].id}", "new-role")
    pages = [(f"{table.home}rules/{part}/", "rulebook") for part in parts]
    for url, name in [*pages, (table.url, "agree")]:
        form = table.master.page(url).form(name)
        for field in [f for f in form.fields if not re.match(r"\w+-[1-9]", f)]:
            for junk in (None, "-7", "\0%s{}"):
                assert table.master.send(form, url, **{field: junk}).status_code < 500


def test_a_stale_declaration_does_not_take_an_offer_that_has_changed(playing):
    table = playing("heist")
    table.master.submit(table.opened("start"), "start", about="Go")
    check = table.parts["Take a risk"].id
    table.ann.submit(table.url, "declare", intention="Climb", check=check)
    card = table.opened("agree", 0, fresh(table.main).play["ruleset_state"]["pending"][0]["id"])
    table.master.submit(card, "agree", offer="A torn sleeve")
    stale = table.ann.page(table.url).form("declare")
    table.master.submit(card, "agree", offer="Your sister hangs")
    answer = table.ann.send(stale, takes_offer="on")
    assert (answer.status_code, "Your sister hangs" in answer.text) == (422, True)


def test_a_pick_that_is_lost_in_play_is_not_simply_ticked_again(playing):
    table = playing("playbooks")
    away, url = table.parts["Slip away"].key, table.anna.get_absolute_url()
    edit_sheet(table, table.anna, role=table.parts["The Fox"].key, picks=away)
    table.master.submit(f"{url}grant/", what=f"loss:pick:{away}", reason="A bad leg")
    again = {"with_role": 1, "role": table.parts["The Fox"].key, "picks": away}
    assert table.ann.attempt(f"{url}edit/", "sheet", **again).status_code == 422


def test_numbers_that_nobody_has_set_follow_new_usual_values_and_the_rest_stay(playing):
    table = playing("heist")
    plain, strong = bring_in(table, "Clerk"), bring_in(table, "Ox", **{table.parts["Brawl"].key: 3})
    edit(table, "shared", **{"tracks-0-start_formula": "4"})
    edit(table, f"group-{table.parts['Body'].id}", **{"stats-0-usual": 1})
    assert "Coin 4/8" in table.bo.page(f"{table.home}shared/").text
    for npc, numbers in ((plain, "Sneak 1 Brawl 0"), (strong, "Sneak 0 Brawl 3")):
        assert numbers in table.master.page(npc.get_absolute_url()).text
    tap(table.bo, table.url, table.parts["Heat"], 1)
    edit(table, "shared", **{"tracks-0-start_formula": "6"})
    assert "Coin 4/8 Heat 1/9" in table.bo.page(f"{table.home}shared/").text
