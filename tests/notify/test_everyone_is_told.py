"""Every action and move that one person takes about another tells that other.

A new action or move fails here until it has a case, or is listed as being about nobody else.
"""

import inspect
import pkgutil
from datetime import timedelta
from functools import partial
from importlib import import_module

import pytest
from django.utils import timezone

import games
from games.actions import (
    advances,
    awards,
    campaigns,
    characters,
    chats,
    claims,
    clues,
    conditions,
    deadlines,
    members,
    pictures,
    rulebook,
    tracks,
)
from games.actions.change import Change
from games.actions.scene import casting, closing, free_rolls, moves, post_edits, scenes
from games.actions.scene.post_texts import Text
from games.models import (
    Advance,
    Character,
    Claim,
    Clue,
    Membership,
    Mention,
    News,
    Report,
    Role,
    Scene,
    Stake,
    Wait,
)
from games.moderation.actions import moderation, owners
from games.rules import engine
from games.rules.registry import RULESETS
from games.rules.wind.sheet import OUT, WOUND
from games.world.actions import handouts, notes, pages
from tests import props
from tests.cast import Person, Table, set_track, wound
from tests.rules.homebrew import preset_file
from tests.views.homebrew import Parts, bring_in, tries
from tests.views.test_homebrew import edit, load

CASES = {}


def case(name, ruleset="wind"):
    """A case sets the stage, yields, and then acts about Ann. Its words must be in her inbox."""

    def register(play):
        CASES[f"{name}:{play.__name__}"] = (name, ruleset, play)
        return play

    return register


def newest(model):
    return model.objects.latest("pk")


def ann(t):
    return t.member(t.ann)


def simple(name, words, act, prepare=lambda t: None, ruleset="wind"):
    def play(t):
        prepare(t)
        yield words
        act(t)

    CASES[f"{name}:{len(CASES)}"] = (name, ruleset, play)


def action(function, words, arguments, prepare=lambda t: None, ruleset="wind"):
    """The GM runs an action."""
    name = f"{function.__module__.rpartition('.')[2]}.{function.__name__}"
    simple(name, words, lambda t: t.run_action(None, function, *arguments(t)), prepare, ruleset)


def move(kind, words, prepare, fields=lambda t: {}, by=lambda t: None, ruleset="wind"):
    """The GM makes a move, unless it is `by` a hero."""
    simple(kind, words, lambda t: t.move(t.main, by(t), kind, **fields(t)), prepare, ruleset)


def steps(*setups):
    return lambda t: [setup(t) for setup in setups]


def posted(t):
    t.post(t.main, t.anna, "Hello")


def reported(t):
    t.post(t.main, t.boris, "Rude")
    t.run_action(t.ann.user, moderation.report_post, t.last(), "Rude")


def asking_to_join(t):
    t.run_action(None, campaigns.configure, {"public": True})
    t.run_action(t.ann.user, members.leave)
    t.run_action(t.ann.user, members.ask_to_join, "")


def asking_to_leave(t):
    t.run_action(t.ann.user, casting.ask_to_move, t.main, t.anna)


def paced(t):
    t.run_action(None, campaigns.configure, {"pace_hours": 24})
    t.start()


def hurt(t):
    wound(t.anna)
    t.anna.conditions.create(kind="out_in", scene=t.main)
    if t.campaign.ruleset == "enigma":
        set_track(t.anna, "effort", 0)


def won(t):
    t.start(heroes=[t.anna])
    t.declare(t.anna, at_lock=True)


def called(t):
    t.move(t.main, None, "call", heroes=(t.anna.pk,), skill="Sword", helpers=(t.boris.pk,))


def proposed(t):
    t.move(t.main, t.anna, "propose", skill="Sword")


def challenged(t):
    t.move(t.main, t.anna, "start", about="x", rivals=(t.boris.pk,))


def found(t):
    t.prepare("Red thread")
    t.examine()


def without_anna(t):
    t.start(heroes=[t.boris])


def silent(t):
    t.start(heroes=[t.anna])
    t.declare(t.anna)
    t.run_action(t.ann.user, members.set_away, timezone.now() + timedelta(days=1))


def cast(t, **changes):
    return scenes.SceneEdit({}, **{"entering": frozenset(), **changes})


def ring(t, model=Stake):
    return model(character=t.anna, kind="item", name="a ring")


def annas(t):
    return frozenset({t.anna.pk})


for approve, words in ((True, "Vi is approved"), (False, "Vi is returned")):
    action(
        characters.decide_sheet,
        words,
        lambda t, a=approve: (newest(Character), a),
        Table.send_sheet,
    )
for approve, words in ((True, "join is approved"), (False, "join is declined")):
    action(members.decide_request, words, lambda t, a=approve: (ann(t), a), asking_to_join)
for final, words in ((True, "is rejected"), (False, "is returned")):
    action(scenes.refuse_application, words, lambda t, f=final: (newest(Scene), f), Table.apply)
for agree, words in ((True, "Anna leaves the scene"), (False, "Anna is refused")):
    action(casting.answer_move, words, lambda t, a=agree: (t.main, t.anna, a), asking_to_leave)
for uphold, words in ((True, "reported has been hidden"), (False, "reported stays")):
    action(moderation.decide_report, words, lambda t, u=uphold: (newest(Report), u), reported)
for muted, words in ((True, "has muted you"), (False, "write again")):
    action(members.mute, words, lambda t, m=muted: (ann(t), m))
for ban, words in ((True, "been banned"), (False, "You are removed")):
    action(members.remove, words, lambda t, b=ban: (ann(t), b))
for role in Role:
    action(members.set_role, "You are now", lambda t, r=role: (ann(t), r.value))
for text, words in (("Only dust", "Only dust"), ("", "finds nothing more")):
    action(
        clues.answer_inquiry,
        words,
        lambda t, x=text: (t.main, t.main.inquiries.get(), x, False, []),
        Table.examine,
    )

action(
    members.lift_ban,
    "ban is lifted",
    lambda t: (ann(t),),
    lambda t: t.run_action(None, members.remove, ann(t), True),
)
action(
    characters.save_sheet,
    "Anna is changed: gear",
    lambda t: (t.anna, characters.SheetEdit({"gear": "Rope"})),
)
action(
    characters.delete_character, "Vi is deleted", lambda t: (newest(Character),), Table.send_sheet
)
action(conditions.cure, "a wound heals", lambda t: (t.anna, WOUND), hurt)
action(conditions.cure, "back in action", lambda t: (t.anna, OUT), hurt)
action(conditions.correct, "wind points 5 → 2", lambda t: (t.anna, 2))
action(conditions.correct, "effort 3 → 1", lambda t: (t.anna, 1), ruleset="enigma")
action(conditions.hand_over, "Anna is handed to another", lambda t: (t.anna, t.bo.user))
action(conditions.hand_over, "Boris is now yours", lambda t: (t.boris, t.ann.user))
action(
    claims.undo_claim,
    "claim to Anna is undone",
    lambda t: (t.anna,),
    lambda t: Claim.objects.create(character=t.anna, player=t.ann.user),
)
action(
    claims.undo_claim,
    "whispers of Anna are now yours",
    lambda t: (t.anna,),
    lambda t: Claim.objects.create(character=t.anna, player=t.bo.user),
)
action(campaigns.configure, "are converted", lambda t: ({"rule_direction": "over"},))
action(campaigns.start_investigation, "full effort again", lambda t: ("Next",), hurt, "enigma")
action(
    scenes.create_scene,
    "with your character begins",
    lambda t: (scenes.SceneEdit({"title": "x"}, annas(t)),),
)
action(scenes.open_scene, "application is approved", lambda t: (newest(Scene),), Table.apply)
action(
    scenes.edit_scene,
    "application is amended",
    lambda t: (newest(Scene), scenes.SceneEdit({"risk": "Death"}, frozenset())),
    Table.apply,
)
action(scenes.edit_scene, "Anna leaves the scene", lambda t: (t.main, cast(t, leaving=annas(t))))
action(
    scenes.edit_scene,
    "Anna enters",
    lambda t: (newest(Scene), cast(t, entering=annas(t))),
    lambda t: t.add_scene("Other", []),
)
action(
    scenes.edit_scene,
    "no longer private",
    lambda t: (newest(Scene), scenes.SceneEdit({"private": False}, frozenset())),
    lambda t: t.add_scene("Cellar", [t.anna], private=True),
)
action(closing.close_scene, "The scene ends", lambda t: (t.main,))
action(
    closing.reopen_scene,
    "reopens",
    lambda t: (t.main,),
    lambda t: t.run_action(None, closing.close_scene, t.main),
)
action(
    closing.close_scene,
    "The scene ends. Anna: + a ring",
    lambda t: (t.main, False, False, False, [newest(Stake).pk]),
    lambda t: t.run_action(None, scenes.edit_scene, t.main, cast(t, stakes=[ring(t)])),
)
action(scenes.edit_scene, "at stake has changed", lambda t: (t.main, cast(t, stakes=[ring(t)])))
action(
    scenes.claim,
    "has taken up your application",
    lambda t: (newest(Scene), True),
    Table.apply,
)
action(
    scenes.edit_scene,
    "now yours to run",
    lambda t: (t.main, scenes.SceneEdit({"gm": t.ann.user}, frozenset())),
    lambda t: t.run_action(None, members.set_role, ann(t), Role.CO_GM),
)
action(
    conditions.cure_by_key,
    "clears a mark",
    lambda t: (t.anna, "mark2"),
    lambda t: t.anna.conditions.create(kind="mark2"),
)
simple(
    "awards.grant",
    "grants something. Anna: + a ring",
    lambda t: t.run_action(None, awards.grant, t.anna, ring(t), reason="Why"),
)
for approve, words in ((True, "advance is approved"), (False, "advance is declined")):
    action(
        advances.decide_advance,
        words,
        lambda t, a=approve: (newest(Advance), a),
        lambda t: t.run_action(
            t.ann.user, advances.ask_for_advance, t.anna, ring(t, Advance), [t.main.pk]
        ),
    )
action(moderation.hide_post, "yours is hidden", lambda t: (t.last(),), posted)
action(
    moderation.restore_post,
    "yours is restored",
    lambda t: (t.last(),),
    steps(posted, lambda t: t.run_action(None, moderation.hide_post, t.last())),
)
action(
    clues.save_clue,
    "is corrected",
    lambda t: (Clue.objects.get(), {"scene": t.main, "text": "Blue"}),
    found,
)
action(
    deadlines.extend,
    "deadline is moved",
    lambda t: (t.main, timezone.now() + timedelta(days=9)),
    paced,
)
action(moves.call_off, "called off", lambda t: (t.main,), Table.start)
simple(
    "moves.rewind_latest",
    "rewinds the step",
    lambda t: t.run_action(None, moves.rewind_latest, t.main, reason="Again"),
    won,
)
simple("posts.add_post", "bo mentions you", lambda t: t.post(t.main, t.boris, "@ann"))

move(
    "start",
    "Conflict: Boris, Anna",
    steps(),
    lambda t: {"about": "x", "heroes": (t.anna.pk,)},
    lambda t: t.boris,
)
move(
    "start",
    "Accept or decline",
    steps(),
    lambda t: {"about": "x", "rivals": (t.anna.pk,)},
    lambda t: t.boris,
)
move("consent", "Boris declines", challenged, by=lambda t: t.boris)
move("terms", "Declare", steps(Table.start, lambda t: t.declare(t.anna)), lambda t: {"need": 9})
move(
    "answer",
    "Four metres",
    steps(Table.start, lambda t: t.ask(t.anna)),
    lambda t: {"text": "Four metres"},
)
move(
    "lock",
    "Silent, and so stopped: Anna",
    steps(Table.start, lambda t: t.declare(t.boris)),
    lambda t: {"without_silent": True},
)
move("enlist", "Anna joins the conflict", without_anna, lambda t: {"hero": t.anna.pk})
move("dismiss", "Anna leaves the conflict", Table.start, lambda t: {"hero": t.anna.pk})
move("call_off", "called off", Table.start)
move("forfeit", "has them stop", silent)
move("waive", "waives", won)
move("rewind", "rewinds the step", won, lambda t: {"reason": "Again"})
for agree, words in ((True, "Anna joins"), (False, "Anna is refused")):
    move(
        "petition",
        words,
        steps(without_anna, lambda t: t.move(t.main, t.anna, "ask_to_join")),
        lambda t, a=agree: {"agree": a},
    )
for agree, words in ((True, "takes effect"), (False, "does not apply")):
    move(
        "confirm_talent",
        words,
        lambda t: t.move(t.main, t.anna, "use_talent", talent=t.anna.talents.get().pk),
        lambda t, a=agree: {"agree": a},
    )
move(
    "call", "Roll", steps(), lambda t: {"heroes": (t.anna.pk,), "skill": "Sword"}, ruleset="enigma"
)
move(
    "propose",
    "request for help",
    steps(),
    lambda t: {"skill": "Sword", "helpers": (t.anna.pk,)},
    lambda t: t.boris,
    "enigma",
)
move("agree", "the check is agreed", proposed, lambda t: {"skill": "Sword"}, ruleset="enigma")
move("help", "Boris does not help", called, by=lambda t: t.boris, ruleset="enigma")
move("cancel_check", "cancels the check", called, ruleset="enigma")
move(
    "rewind_check",
    "rewinds the check",
    steps(called, lambda t: t.move(t.main, t.anna, "roll")),
    lambda t: {"reason": "Again"},
    ruleset="enigma",
)


def in_order(t):
    t.move(t.main, None, "set_turns", seats=(t.anna.pk, t.boris.pk))


def boris_first(t):
    t.move(t.main, None, "set_turns", seats=(t.boris.pk, t.anna.pk))


simple("set_turns", "Write the next post", in_order, ruleset="freeform")
move("turn", "Write the next post", boris_first, by=lambda t: t.boris, ruleset="freeform")
move("skip_turn", "skips the turn", in_order, ruleset="freeform")
action(free_rolls.name_rolls, "is changed: named rolls", lambda t: (t.anna, {"Axe": "d8"}))


def confirmed(t, function, arguments):
    with pytest.raises(rulebook.Unconfirmed) as unseen:
        t.run_action(None, function, *arguments(""))
    t.run_action(None, function, *arguments(unseen.value.digest))


for function, arguments in (
    (rulebook.edit_rules, lambda seen: ("presets", {"preset": "d20", "confirmed": seen})),
    (rulebook.load_rules, lambda seen: (preset_file("d20"), seen)),
):
    act = partial(confirmed, function=function, arguments=arguments)
    simple(f"rulebook.{function.__name__}", "changed the campaign's rules", act, ruleset="homebrew")


@case("post_edits.edit_post")
def a_mention_is_added(t):
    t.post(t.main, t.boris, "Look")
    t.ann.page(t.url)
    yield "mentioned in an edited post"
    t.run_action(
        t.bo.user, post_edits.edit_post, t.last(), Text.render(t.viewer().campaign, "@ann")
    )


@case("post_edits.edit_post")
def a_whisper_is_opened(t):
    t.post(t.main, t.boris, "Psst", to_gms=True)
    yield "A whisper is now open to you"
    t.bo.submit(f"{t.at(t.last())}edit/", "edit", mode="")


@case("reactions.react")
def a_post_is_applauded(t):
    posted(t)
    yield "bo liked your post"
    t.react(t.main, "fire", t.bo.user)


@case("deadlines.enforce")
def a_deadline_is_missed(t):
    paced(t)
    yield "You missed a deadline"
    Wait.objects.filter(user=t.ann.user).update(due=timezone.now(), alarm=timezone.now())
    t.run_action(None, deadlines.enforce)


@case("deadlines.remind")
def the_gm_nudges(t):
    t.start()
    yield "A nudge from the GM"
    t.run_action(None, deadlines.remind, t.main)


@case("handouts.give_handout")
def a_handout_is_given(t):
    yield "You are given a handout: “Letter”"
    props.give(t, props.handout(t, "Letter"))


@case("handouts.save_handout")
def a_handout_is_corrected(t):
    props.give(t, props.handout(t, "Letter"), t.anna)
    yield "“Letter” is corrected"
    t.run_action(None, handouts.save_handout, t.campaign.handouts.get(), {"body": "Other"})


@case("clues.give_clue")
def a_clue_is_given(t):
    clue = t.prepare("A boot")
    yield "Anna finds a clue"
    t.run_action(None, clues.give_clue, clue, [t.anna.pk])


@case("pages.save_page")
def a_player_edits_a_page(t):
    page = props.page(t, "Log", audience="open")
    t.run_action(None, members.set_role, ann(t), Role.CO_GM)
    yield "has edited the page “Log”"
    t.run_action(t.bo.user, pages.save_page, page, {"body": "Day one"})


@case("notes.save_note")
def a_note_is_rewritten(t):
    note = props.note(t, t.ann.user, "The cook", shared=True)
    yield "is edited. This is how it stood. The cook"
    t.run_action(t.bo.user, notes.save_note, note, {"text": "The maid"})


@case("notes.delete_note")
def a_note_is_deleted(t):
    note = props.note(t, t.ann.user, "The cook", shared=True)
    yield "is deleted. This is how it stood. The cook"
    t.run_action(None, notes.delete_note, note)


@case("pictures.delete_picture")
def a_picture_is_deleted(t):
    t.post(t.main, t.anna, props.shown(props.picture(t, t.ann.user)))
    yield "A picture of yours is deleted"
    t.run_action(None, pictures.delete_picture, t.campaign.pictures.get())


for function, extra, words in (
    (moderation.oversee, (), "opened the campaign's secrets"),
    (moderation.set_listed, (False,), "taken off the site's front page"),
    (moderation.set_listed, (True,), "front page again"),
):
    simple(
        f"moderation.{function.__name__}",
        words,
        lambda t, f=function, e=extra: t.run_action(
            Person("owner", is_superuser=True).user, f, t.campaign, *e, reason="Why"
        ),
        lambda t: Membership.objects.filter(user=t.ann.user).update(role=Role.CO_GM),
    )


@case("owners.hand_over")
def the_owner_finds_another_gm(t):
    owner = Person("owner", is_superuser=True).user
    owners.set_suspended(owner, t.gm, "Spam", True)
    yield "handed the campaign to a new GM"
    t.run_action(owner, owners.hand_over, t.campaign, t.member(t.bo).pk)


@case("chats.forget_dead_chat")
def a_chat_is_gone(t):
    t.run_action(None, members.set_role, ann(t), Role.CO_GM)
    chat = t.campaign.chats.create(service="discord", address="1/a")
    yield "the chat is disconnected"
    t.run_action(None, chats.forget_dead_chat, chat)


@case("hand_narration")
def handed_the_win(t):
    t.start(need=1)
    t.declare()
    t.move(t.main, t.boris, "roll", skill="Sword")
    yield "Narrate"
    t.move(t.main, t.boris, "hand_narration", hero=t.anna.pk)


def starting_from(t, preset):
    edit(t, "presets", preset=preset)
    t.parts = Parts(t.campaign)


@case("tracks.set_tracks", "homebrew")
def a_track_is_tapped(t):
    starting_from(t, "heist")
    yield "Stress"
    t.run_action(None, tracks.set_tracks, t.anna, {t.parts["Stress"].key: 2})


@case("help", "homebrew")
def an_ally_helps(t):
    starting_from(t, "heist")
    tries(t, "Take a risk")
    yield "Boris helps"
    t.move(t.main, t.boris, "help")


@case("oppose", "homebrew")
def a_rival_refuses(t):
    starting_from(t, "percentile")
    tries(t, "Contest", target=t.boris.pk)
    yield "declines the challenge"
    t.move(t.main, t.boris, "oppose", agree=False)


@case("npc_check", "homebrew")
def an_npc_challenges(t):
    starting_from(t, "percentile")
    bring_in(t)
    yield "Answer an opposed check"
    t.move(t.main, None, "npc_check", check=t.parts["Contest"].id, target=t.anna.pk)


@case("pick", "homebrew")
def the_gm_chooses_for_a_hero(t):
    rules = preset_file("two_dice")
    rules["checks"][0]["outcomes"][0] |= {"pick": 1, "among": "Run\nHide"}
    load(t, rules)
    t.move(t.main, None, "call", heroes=(t.anna.pk,), stat=1)
    t.move(t.main, t.anna, "roll")
    yield "chooses: Hide"
    t.move(t.main, None, "pick", lines=(1,))


# One's own affairs, requests that go to the GMs' queue, and things that are nobody's.
ABOUT_NOBODY_ELSE = """
    pages.delete_page pages.move_page pages.hide_history handouts.delete_handout notes.save_prep
    maps.save_map maps.delete_map maps.save_pin maps.delete_pin
    screens.arrange_evening screens.create_screen screens.revoke_screen screens.pair_screen
    screens.put_on_table screens.clear_table chats.connect_chat chats.greet_chat
    chats.disconnect_chat characters.create_character characters.create_npc
    ready_heroes.create ready_heroes.pick
    clues.delete_clue clues.examine clues.share_clue members.create_invite members.revoke_invite
    members.accept_invite members.ask_to_join members.leave members.set_away moderation.report_post
    post_edits.withdraw_post scenes.withdraw_application casting.ask_to_move spots.open_spot
    spots.close_spot spots.rename_spot scenes.move_draft
    scenes.move_in_story
    places.save_place places.delete_place threads.start_thread threads.rename_thread
    advances.ask_for_advance advances.withdraw_advance claims.offer_again
    shift ask_to_join ask_to_leave concede fight_on orders declare ask narrate pass_narration
    tracks.set_shared npc_turn use_talent roll stop wind_roll die end_help join_round sit_out
    clocks.start_clock clocks.tick_clock clocks.edit_clock clocks.remove_clock"""
# These take a Change, but only other actions call them. The moves have cases of their own.
PARTS_OF_ACTIONS = """
    members.give_role characters.record characters.set_track characters.set_track_in_play
    claims.claim claims.pass_past claims.right_a_swap claims.give_new_posts
    characters.arrive
    awards.apply_award awards.apply_at_once stakes.set_stakes stakes.settle_stakes
    scenes.set_status chats.about_entry chats.about_waits moves.tap
    tracks.set_by_hand tracks.save_and_show tracks.tap_in_scene deadlines.follow_pace
    moves.make_move moves.start_with_terms moves.narrate_and_move drafts.discard_draft
    posts.add_narration post_texts.bring_out characters.add_npc
    post_readers.tell_of_intention post_readers.tell_of_post post_readers.tell_mentioned
    post_readers.readers_of
    casting.enter casting.send_out casting.leave casting.cast_changed
    casting.gather casting.gather_waiting
    characters.settle_sheet features.turn_on_clues pictures.change_cover
    drafts.keep_unsent_sheets refitting.refit_sheets
    free_rolls.roll_freely editing.check_merged editing.save_edits"""
PLUMBING = ("forgetting", "indexing", "news", "notices", "play", "presence", "timeline", "waits")


def every_action():
    for module in pkgutil.walk_packages(games.__path__, "games."):
        if "actions" not in module.name.split("."):
            continue
        source = import_module(module.name)
        subject = module.name.removesuffix(".actions").rpartition(".")[2]
        for name, function in inspect.getmembers(source, inspect.isfunction):
            ours = function.__module__ == source.__name__ and not name.startswith("_")
            if (
                ours
                and subject not in PLUMBING
                and function.__annotations__.get("change") is Change
            ):
                yield f"{subject}.{name}"


def test_every_action_and_move_is_accounted_for():
    every_move = {kind for ruleset in RULESETS for kind in engine.move_types(ruleset)}
    with_cases = {name for name, _ruleset, _play in CASES.values()}
    excused = {*ABOUT_NOBODY_ELSE.split(), *PARTS_OF_ACTIONS.split()}
    assert with_cases | excused == {*every_action(), *every_move}
    assert with_cases & excused == set()


@pytest.mark.parametrize("key", CASES)
def test_the_other_is_told(table_of, monkeypatch, published, key):
    _name, ruleset, play = CASES[key]
    monkeypatch.setattr("games.actions.dice.roll", lambda count, sides: [1] * count)
    table = table_of(ruleset)
    story = play(table)
    words = next(story)
    News.objects.all().delete()
    Mention.objects.all().delete()
    published.clear()
    assert words.lower() not in table.ann.page("/inbox/").text.lower()
    next(story, None)
    assert words.lower() in table.ann.page("/inbox/").text.lower()
    assert f"user.{table.ann.user.pk}" in dict(published)
    assert table.ann.get("/inbox/", headers={"Accept-Language": "ru"}).status_code == 200
