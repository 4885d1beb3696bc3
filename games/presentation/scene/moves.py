from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES, has_prep, sees_character
from games.actions.drafts import card_id
from games.actions.scene.posts import may_post
from games.models import Clue, Draft, Scene
from games.presentation.contents import FollowButton
from games.presentation.people import Person
from games.presentation.scene import situation
from games.presentation.scene.cards import Card, ClueLine, all_cards, edition_of, filled
from games.presentation.scene.regions import InParts
from games.presentation.scene.typed import SavedDraft, TypedForm
from games.queries.clues import closed_spots, out_of_reach
from games.queries.memo import cached_rows
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.frame.conflict import Start
from games.rules.frame.narration import Narrate
from games.rules.frame.open_phase import Declare, Lock
from games.rules.frame.posting import TakeTurn, answerers
from games.rules.ruleset import RuleSet
from games.rules.state import GM, Conflict, Play


@dataclass(frozen=True)
class SceneFacts:
    pk: int
    goal: str
    spots: list[str]


@dataclass(frozen=True)
class CardLink:
    id: str
    label: str
    whose: str = ""
    awaited: bool = False


@dataclass(frozen=True)
class OwnTurn:
    """The reader's turn to post, which the dock offers in the place of a card."""

    hero: str
    may_pass: bool
    action: str
    hidden: dict[str, Any]
    version: str


@dataclass(frozen=True, kw_only=True)
class DrawnCard:
    """A card with all that its template may use, so that it is drawn again only if that changes."""

    card: Card
    in_person: bool
    rules: RuleSet
    rules_url: str
    campaign_id: int
    scene: SceneFacts
    conflict: Conflict | None
    characters: dict[int, Person]
    npcs: tuple[int, ...]
    name_cards: bool


@dataclass(frozen=True, kw_only=True)
class Moves:
    cards: tuple[DrawnCard, ...]
    queue: tuple[CardLink, ...]
    chances: tuple[CardLink, ...]
    offered: tuple[CardLink, ...]
    more: tuple[CardLink, ...]
    asking: tuple[str, ...]
    unreachable: tuple[ClueLine, ...]
    unopened: tuple[str, ...]
    mine: tuple[int, ...]
    has_remote: bool
    campaign_id: int
    scene: SceneFacts
    name_cards: bool
    turn: OwnTurn | None
    # For a GM in an open scene with no heroes: "gathering" if they will come, and else "empty".
    lacks_heroes: str
    may_be_over: bool  # For a GM, once a conflict has ended and no other has begun.
    why_no_start: str  # Why the reader is offered no conflict or round, if they would expect one.


@dataclass(frozen=True, kw_only=True)
class Dock:
    scene: SceneFacts
    next: CardLink | None
    also_awaited: int
    chances: tuple[CardLink, ...]
    may_post: bool
    has_prep: bool
    has_remote: bool
    warns: bool
    turn: OwnTurn | None
    # For someone who can only read: the campaign, and which button to follow it they get.
    campaign_id: int
    follow: FollowButton
    is_story: bool
    begins_next: bool  # For a GM whose scene is over, which offers them a new one.


def _links(cards: Iterable[Card], named: bool) -> tuple[CardLink, ...]:
    return tuple(
        CardLink(c.id, c.title, c.character.name if named and c.character else c.about, c.awaited)
        for c in cards
    )


def _with_typing(
    card: Card, snapshot: SceneSnapshot, drafts: Mapping[str, SavedDraft], refused: TypedForm | None
) -> Card:
    draft = drafts.get(card.id, SavedDraft())
    if refused and refused.form == card.id:
        card = filled(card, snapshot, refused.values, whole=True)
        return replace(card, error=refused.error, draft=replace(draft, key=""))
    if not draft.has_text:
        return filled(card, snapshot, {})
    if edition_of(draft.values.get("moment", "")) == card.edition and "version" in draft.values:
        # Restore the draft with the version stamp of the form that it was typed in, so that
        # submitting it detects whether the game has changed since.
        card = filled(card, snapshot, draft.values, whole=True)
        return replace(card, draft=draft, version=draft.values["version"])
    words = {name: text for name, text in draft.values.items() if name in Draft.WORDS and text}
    return replace(filled(card, snapshot, words), draft=draft)


def _alternatives(cards: Sequence[Card]) -> dict[str, Card]:
    by_move = {(c.name, c.option.seat, c.option.moment): c for c in cards if c.option}
    return {
        card.id: main
        for (_kind, seat, moment), card in by_move.items()
        if (main := by_move.get((card.beside, seat, moment)))
    }


def _told_elsewhere(cards: Sequence[Card], typed: Iterable[str]) -> dict[str, Card]:
    """Finds narration cards made redundant by a declaration card that has a narration box."""
    declarations = {c.character: c for c in cards if c.narration and c.name == Declare.kind}
    return {
        card.id: declarations[card.character]
        for card in cards
        if card.name == Narrate.kind and card.character in declarations and card.id not in typed
    }


def _beside_narration(card: Card, current: Card | None) -> Card:
    carried = current and current.narration and current.character == card.character
    return replace(card, awaited=False) if carried and card.name == Narrate.kind else card


def _chances(cards: Iterable[Card], ruleset: str) -> list[Card]:
    moves, found = engine.move_types(ruleset), {}
    for card in (card for card in reversed(list(cards)) if card.fleeting):
        is_shared = card.option and not moves[card.name].players_own
        found[card.name if is_shared else card.id] = card
    return list(reversed(found.values()))


def _current_and_queue(
    shown: list[Card], wanted: list[Card], leads_to: Mapping[str, Card], typed: list[str]
) -> tuple[Card | None, list[Card]]:
    turns = [card for card in shown if card.id not in leads_to]
    # If the reader has a draft in a narration card, show that card first.
    turns.sort(key=lambda card: not (card.name == Narrate.kind and card.id in typed))
    current = leads_to.get(wanted[0].id, wanted[0]) if wanted else next(iter(turns), None)
    return current, [_beside_narration(card, current) for card in turns if card is not current]


def _placed(
    shown: Iterable[Card], current: Card | None, wanted: Sequence[Card], main: Mapping[str, Card]
) -> list[Card]:
    places: dict[str, list[Card]] = {"current": [], "beside": [], "later": []}
    for card in shown:
        beside = card.id in main and main[card.id] is current
        place = "current" if card is current else "beside" if beside else "later"
        asked_for = card in wanted or (card is current and bool(wanted))
        places[place].append(replace(card, place=place, opened=asked_for))
    return [card for cards in places.values() for card in cards]


def _offered(folded: Sequence[Card], current: Card | None) -> list[Card]:
    whose = next((c.character for c in [current, *folded] if c and c.character), None)
    return [card for card in folded if card.offered and card.character in (None, whose)]


def moves(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    opened: Sequence[str] = (),
    drafts: Mapping[str, SavedDraft] | None = None,
    refused: TypedForm | None = None,
) -> Moves:
    """Orders a reader's cards, starting with one that failed validation or that they opened."""
    drafts, ruleset = drafts or {}, viewer.campaign.ruleset
    sent = [refused.form] if refused else []
    asked, typed = [*sent, *opened], [*sent, *(form for form in drafts if drafts[form].has_text)]
    clues = cached_rows(viewer.campaign, scene, Clue) if viewer.is_gm and scene.is_open else ()
    cards = all_cards(viewer, scene, snapshot, clues, asked)

    turn = next((card for card in cards if card.name == TakeTurn.kind and card.awaited), None)
    cards = [card for card in cards if card.name != TakeTurn.kind]
    wanted = [card for pk in asked for card in cards if card.id == pk]
    shown = [card for card in cards if card.awaited or card.prominent or card in wanted]
    alternatives = _alternatives(cards)
    leads_to = alternatives | _told_elsewhere(cards, typed)
    # A lock that nobody awaits would skip players, so it is offered but never leads.
    early = [c for c in shown if c.name == Lock.kind and not c.awaited and c not in wanted]
    leading = [card for card in shown if card not in early]
    current, queue = _current_and_queue(leading, wanted, leads_to, typed)
    placed = _placed(shown, current, wanted, alternatives)

    folded = [card for card in cards if card not in shown]
    chances, offered = _chances(folded, ruleset), [*_offered(folded, current), *early]
    more = [card for card in folded if card not in (*offered, *chances)]
    named = len({card.character for card in cards}) > 1
    npcs = [c for c in snapshot.cast if c.is_npc and sees_character(viewer, c)]
    facts = SceneFacts(scene.pk, scene.goal, scene.spots)
    drawn = partial(
        DrawnCard,
        in_person=viewer.campaign.in_person,
        rules=viewer.campaign.rules,
        rules_url=viewer.campaign.rules_url,
        campaign_id=scene.campaign_id,
        scene=facts,
        conflict=situation.public_conflict(snapshot),
        characters=situation.named_in_play(snapshot, also=npcs),
        npcs=tuple(npc.pk for npc in npcs),
        name_cards=named,
    )
    return Moves(
        cards=tuple(drawn(card=_with_typing(card, snapshot, drafts, refused)) for card in placed),
        queue=_links(queue, named),
        chances=_links(chances, named),
        offered=_links(offered, named),
        more=tuple(sorted(_links(more, named), key=lambda link: link.whose)),
        asking=tuple(c.name for c in snapshot.asking if viewer.owns(c.player_id)),
        unreachable=tuple(ClueLine(clue.pk, clue.text) for clue in out_of_reach(clues, snapshot)),
        unopened=tuple(closed_spots((c for c in clues if c.is_key and not c.found), scene)),
        mine=tuple(c.pk for c in snapshot.cast if viewer.owns(c.player_id)),
        has_remote=viewer.is_gm and viewer.campaign.in_person and scene.is_open,
        campaign_id=scene.campaign_id,
        scene=facts,
        name_cards=named,
        turn=_own_turn(filled(turn, snapshot, {}), snapshot) if turn else None,
        lacks_heroes=_lacks_heroes(scene, snapshot) if viewer.is_gm else "",
        may_be_over=viewer.is_gm and scene.is_open and _is_after_conflict(snapshot.play),
        why_no_start=_why_no_start(viewer, scene, snapshot, cards),
    )


def in_parts(view: Moves) -> InParts:
    # The frame needs the turn only when there is no card to show instead.
    frame = replace(view, cards=(), turn=None if view.cards else view.turn)
    return InParts(frame, "scene/card.html", view.cards)


def _is_after_conflict(play: Play) -> bool:
    return bool(play.undo and not (play.conflict or play.undo.conflict.round))


def _lacks_heroes(scene: Scene, snapshot: SceneSnapshot) -> str:
    if snapshot.play.heroes or not scene.is_open:
        return ""
    return "gathering" if scene.takes_newcomers else "empty"


def _why_no_start(viewer: Viewer, scene: Scene, snapshot: SceneSnapshot, cards: list[Card]) -> str:
    rules, play = viewer.campaign.rules, snapshot.play
    plays_here = rules.has_conflicts and any(viewer.owns(c.player_id) for c in snapshot.cast)
    would_expect = plays_here or (viewer.is_gm and (rules.has_conflicts or rules.has_rounds))
    if not (would_expect and scene.is_open) or play.conflict:
        return ""
    if any(card.name == Start.kind for card in cards):
        return ""
    label = _(engine.move_types(rules.key)[Start.kind].label)
    if not play.heroes:
        return _("“%(move)s” needs a hero in the scene.") % {"move": label}
    return _("“%(move)s” needs a hero who can act, and is in no other conflict.") % {"move": label}


def _own_turn(card: Card, snapshot: SceneSnapshot) -> OwnTurn:
    hero = card.character.name if card.character else ""
    may_pass = bool(hero or answerers(snapshot.play))
    return OwnTurn(hero, may_pass, card.action, card.hidden, card.version)


def has_form(viewer: Viewer, scene: Scene, form: str) -> bool:
    if form == "post":
        return may_post(viewer, scene)
    cards = moves(viewer, scene, scene_snapshot(viewer.campaign, scene), [form]).cards
    return any(drawn.card.id == form for drawn in cards)


def dock(viewer: Viewer, scene: Scene, usual: Moves, follow: FollowButton) -> Dock:
    current = (drawn.card for drawn in usual.cards if drawn.card.place == "current")
    first = [card for card in current if card.awaited or not usual.turn]
    # On their turn a GM may as well start a conflict as write.
    starts = (link for link in usual.offered if link.id == card_id(Start.kind, GM, 0))
    return Dock(
        scene=usual.scene,
        next=next(iter(_links(first, usual.name_cards)), None),
        also_awaited=sum(link.awaited for link in usual.queue),
        chances=(*usual.chances, *(starts if usual.turn else ())),
        may_post=may_post(viewer, scene),
        has_prep=has_prep(viewer, scene),
        has_remote=usual.has_remote,
        warns=bool(usual.unreachable or usual.unopened or usual.lacks_heroes == "empty"),
        turn=usual.turn,
        campaign_id=scene.campaign_id,
        follow=follow,
        is_story=scene.status in STORY_STATUSES,
        begins_next=viewer.is_gm and scene.is_over,
    )
