import re
from dataclasses import dataclass, replace
from typing import Any

from django.urls import reverse

from games.access.viewer import Viewer
from games.actions import dice, news, waits
from games.actions.change import Change, keeps_state
from games.actions.drafts import card_id, discard_draft
from games.actions.scene import play, posts
from games.actions.scene.move_facts import move_facts, play_facts
from games.actions.scene.post_readers import tell_of_intention
from games.actions.scene.post_texts import Text, bring_out
from games.models import Scene, Wait
from games.models.moderation import LogAction
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.frame.conflict import CallOff, Start
from games.rules.frame.narration import Narrate
from games.rules.frame.open_phase import Declare, GiveOrders, SetTerms
from games.rules.frame.posting import TakeTurn
from games.rules.frame.ruleset import current_terms
from games.rules.moves import BY_GM, Move, Option
from games.rules.refusal import Refusal
from games.rules.state import GM
from games.rules.translatable import _

_SPEECH = ("text", "about", "goal", "intention")
_BARE_DICE = re.compile(r"(?:[\d\s+*/()!<>=%;-]|[dдк][\df%]|(?<=\d)(?:[kd][hl]?|ro?|f))*", re.I)


@dataclass(frozen=True)
class Extras:
    body: str = ""
    scene_goal: str = ""


def holds_seat(viewer: Viewer, snapshot: SceneSnapshot, seat: int) -> bool:
    if seat == GM:
        return viewer.is_gm
    return seat in snapshot.play.heroes and viewer.owns(snapshot.roster.characters[seat].player_id)


def _may_stand_in(viewer: Viewer, move: type[Move]) -> bool:
    return viewer.is_gm and viewer.campaign.in_person and not move.players_own


def may_make(viewer: Viewer, snapshot: SceneSnapshot, option: Option) -> bool:
    move = engine.move_types(viewer.campaign.ruleset)[option.kind]
    standing_in = option.seat != GM and _may_stand_in(viewer, move)
    return standing_in or holds_seat(viewer, snapshot, option.seat)


def _require_as_shown(change: Change, snapshot: SceneSnapshot, move: Move) -> None:
    """Refuses a move if what its form showed has changed since the page was loaded.

    A move sent for a past step or phase passes here, as the rules engine refuses it later.
    """
    option = engine.find_option(snapshot.play, move.seat, move.kind, move.target_id)
    if option and move.moment in ("", option.moment):
        change.version.require_unchanged(move_facts(snapshot, option), vars(move))


def _has_words(move: Move) -> bool:
    """Whether a move must be refused from a muted player because it carries free text.

    A declaration's goal and intention do not count, as the caller replaces them with "…".
    """
    if isinstance(move, Declare):
        return not _BARE_DICE.fullmatch(getattr(move, "roll", ""))
    return any(getattr(move, name, "") for name in _SPEECH)


@keeps_state
def make_move(change: Change, scene: Scene, move: Move, extras: Extras = Extras()) -> str:
    change.require_sight(scene)
    if not scene.is_open:
        raise Refusal("scene_not_open", _("Moves are made only in a scene that is under way."))
    if extras.scene_goal and change.viewer.is_gm and not scene.goal:
        change.mark_state_changed()
        scene.goal = extras.scene_goal
        scene.save(update_fields=["goal"])
    snapshot = scene_snapshot(change.campaign, scene)
    if not holds_seat(change.viewer, snapshot, move.seat):
        change.require(_may_stand_in(change.viewer, type(move)))
        move = replace(move, by=BY_GM)
    _require_as_shown(change, snapshot, move)
    if isinstance(move, Narrate):
        aloud = change.campaign.in_person and not extras.body
        move = replace(move, aloud=aloud, not_next=posts.not_awaited(change.viewer, snapshot))
    elif isinstance(move, TakeTurn):
        move = replace(move, not_next=posts.not_awaited(change.viewer, snapshot))
    elif isinstance(move, Start):
        move = _with_npcs(change, scene, snapshot, move)
        # An NPC who has just come out of hiding has a sheet in the scene from now on.
        snapshot = scene_snapshot(change.campaign, scene)
    if change.viewer.member and change.viewer.member.muted:
        # A muted player can still move, so that nobody waits for them, but cannot publish text.
        if _has_words(move):
            change.require_voice()
        move = replace(move, goal="…", intention="…") if isinstance(move, Declare) else move
    state, events = engine.apply(snapshot.play, move, dice.roll)
    if isinstance(move, Narrate) and not move.aloud:
        posts.add_narration(change, scene, snapshot, move.seat, extras.body)
    play.commit(change, scene, snapshot, state, events)
    if isinstance(move, Declare):
        before = snapshot.play.part_of(move.seat).intention
        tell_of_intention(change, scene, before, move.intention)
    elif isinstance(move, TakeTurn):
        replies = Wait.objects.filter(scope=waits.replies_scope(scene), shown=True)
        waits.drop(change, replies.filter(user=change.viewer.user_id))
    news.overtake_by_play(change, scene)
    # A change of standing orders refreshes only its author's and the GMs' pages, to stay secret.
    private = move.kind == GiveOrders.kind and not events
    only = {change.viewer.user_id or 0, *snapshot.roster.gm_ids} if private else None
    change.update_pages(scene, only)
    discard_draft(change, scene, card_id(move.kind, move.seat, move.target_id))
    if move.rewinds or isinstance(move, CallOff):
        change.reason = getattr(move, "reason", change.reason)
        change.log(LogAction.REWIND if move.rewinds else LogAction.CALL_OFF, scene)
    return f"{scene.get_absolute_url()}#now"


@keeps_state
def narrate_and_move(change: Change, scene: Scene, move: Move, extras: Extras) -> str:
    """Sends an owed narration and the next move in one transaction."""
    change.require_sight(scene)
    snapshot = scene_snapshot(change.campaign, scene)
    only_narrates = _declares_nothing(snapshot, move) and not change.campaign.in_person
    form = card_id(move.kind, move.seat, move.target_id)
    if not only_narrates:
        _require_as_shown(change, snapshot, move)
    change.version.skip_further_checks()
    if move.is_narrated:
        make_move(change, scene, move)
    if engine.find_option(scene_snapshot(change.campaign, scene).play, move.seat, Narrate.kind, 0):
        url = make_move(change, scene, Narrate(move.seat), Extras(extras.body))
    else:
        # Someone else has written the owed narration meanwhile, so post this one as ordinary text.
        post = posts.NewPost(Text.render(change.campaign, extras.body), move.seat)
        url = posts.add_post(change, scene, post, typed_in=form)
    if only_narrates or move.is_narrated:
        discard_draft(change, scene, form)
        return url
    return make_move(change, scene, move, replace(extras, body=""))


def _declares_nothing(snapshot: SceneSnapshot, move: Move) -> bool:
    if not isinstance(move, Declare) or move.intention:
        return False
    part = snapshot.play.conflict.part(move.seat) if snapshot.play.conflict else None
    return move.goal in ("", part and part.goal)


def start_with_terms(
    change: Change, scene: Scene, start: Start, terms: SetTerms, extras: Extras
) -> str:
    """Starts a conflict and sets its first terms. A need of 0 stands for the suggested one.

    A scene that has no goal yet takes what the conflict is about, unless the GM typed another.
    """
    url = make_move(
        change, scene, start, replace(extras, scene_goal=extras.scene_goal or start.about)
    )
    change.version.skip_further_checks()
    state = scene_snapshot(change.campaign, scene).play
    if state.conflict:
        needs = current_terms(state, engine.rules_of(state)).needs
        terms = replace(terms, need=terms.need or needs[0], rival_need=terms.need or needs[-1])
        make_move(change, scene, terms)
    return url


@keeps_state
def tap(change: Change, scene: Scene, move: Move, extras: Extras) -> str:
    """Makes a GM's move in face-to-face play. A new step clears owed narration as spoken aloud."""
    change.require_gm()
    if not change.campaign.in_person:
        raise Refusal("not_in_person", _("The remote is for in-person play, which is now off."))
    begins_round = isinstance(move, Start) and change.campaign.rules.has_rounds
    if isinstance(move, SetTerms | Declare) or begins_round:
        _require_as_shown(change, scene_snapshot(change.campaign, scene), move)
        _tell_aloud(change, scene)
    make_move(change, scene, move, extras)
    if isinstance(move, Narrate):
        _tell_aloud(change, scene)
    return reverse("remote", args=[scene.pk])


def _tell_aloud(change: Change, scene: Scene) -> None:
    change.version.skip_further_checks()
    while debts := scene_snapshot(change.campaign, scene).play.debts:
        make_move(change, scene, Narrate(debts[0].seats[0]))


def call_off(change: Change, scene: Scene) -> str:
    change.version.require_unchanged(play_facts(change.campaign, scene))
    change.version.skip_further_checks()
    return make_move(change, scene, CallOff(GM))


def rewind_latest(change: Change, scene: Scene) -> str:
    change.version.require_unchanged(play_facts(change.campaign, scene))
    types: dict[str, Any] = engine.move_types(change.campaign.ruleset)
    offered = [o for o in scene_snapshot(change.campaign, scene).options if types[o.kind].rewinds]
    if not offered:
        raise Refusal("not_open", _("There is nothing to rewind in this scene."))
    latest = max(offered, key=lambda option: option.target_id or int(option.moment))
    change.version.skip_further_checks()
    return make_move(change, scene, types[latest.kind](GM, latest.target_id, reason=change.reason))


def _with_npcs(change: Change, scene: Scene, snapshot: SceneSnapshot, start: Start) -> Start:
    chosen = (c for c in snapshot.cast if c.is_npc and c.pk in start.npcs)
    npcs = [npc for npc in chosen if change.viewer.is_gm or not npc.hidden]
    for npc in npcs:
        bring_out(change, scene, npc)
    return replace(start, npcs=tuple(npc.pk for npc in npcs))
