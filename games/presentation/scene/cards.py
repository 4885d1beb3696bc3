"""Builds cards: the forms on a scene's page for each open move, and for requests to the GM."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.actions.clues import search_facts
from games.actions.drafts import card_id
from games.actions.scene.casting import asking_facts, presence_facts
from games.actions.scene.move_facts import move_facts
from games.actions.scene.moves import holds_seat, may_make
from games.actions.scene.scenes import scene_facts
from games.actions.versions import version_of
from games.actions.waits import MOST_TIMED_DEBTS
from games.models import Clue, Inquiry, Scene
from games.models.routes import path_to
from games.presentation.people import Person, person
from games.presentation.scene.controls import claim_on_offer
from games.presentation.scene.typed import SavedDraft, Values
from games.queries.clues import closed_spots, seekers, unknown_to, within_reach
from games.queries.memo import cached_rows
from games.queries.snapshot import SceneSnapshot
from games.rules import engine
from games.rules.frame.conflict import Stop
from games.rules.frame.details import owed_by
from games.rules.frame.narration import Narrate, PassNarration
from games.rules.frame.open_phase import Declare, Lock, SetTerms
from games.rules.move_forms import concerns, move_form
from games.rules.moves import Input, Option
from games.rules.state import Debt


@dataclass(frozen=True)
class ClueLine:
    pk: UUID
    text: str


@dataclass(frozen=True)
class Search:
    who: str
    field: str
    spot: str
    text: str
    promised: bool
    held: tuple[ClueLine, ...]
    others: tuple[ClueLine, ...]


@dataclass(frozen=True, kw_only=True)
class Card:
    name: str
    id: str  # The card's id, which is also the name under which its draft is saved.
    label: str
    action: str
    templates: list[str]
    character: Person | None = None
    option: Option | None = None
    about: str = ""
    rule: str = ""
    urgency: int = 5
    awaited: bool = False
    prominent: bool = False
    offered: bool = False
    fleeting: bool = False
    # A card's position: "current" (shown now), "beside" (an alternative to that one) or "later".
    place: str = "later"
    beside: str = ""  # The kind of move that this one is an alternative to.
    opened: bool = False
    narration: tuple[Debt, ...] = ()
    more_narration: int = 0  # How many later debts are not listed.
    draft: SavedDraft = SavedDraft()
    hidden: dict[str, Any] = field(default_factory=dict)
    values: Values = field(default_factory=dict)
    details: Any = None
    inputs: tuple[Input, ...] = ()
    error: str = ""
    version: str = ""

    @property
    def edition(self) -> str:
        """A suffix for the card's HTML id. It changes as play moves on, to discard stale input."""
        return edition_of(self.option.moment) if self.option else ""

    @property
    def title(self) -> str:
        if self.narration and self.name == Declare.kind:
            return _("Narrate and declare")
        if self.narration and self.name == SetTerms.kind:
            return _("Narrate and set the terms")
        return self.label


def edition_of(moment: str) -> str:
    return "-".join(moment.split(".")[:2])


def _is_awaited(snapshot: SceneSnapshot, seat: int, kind: str) -> bool:
    return any(o.awaited and (o.seat, o.kind) == (seat, kind) for o in snapshot.options)


def move_card(scene: Scene, snapshot: SceneSnapshot, option: Option) -> Card:
    key, kind = snapshot.play.context.ruleset, option.kind
    move, character = engine.move_types(key)[kind], snapshot.roster.characters.get(option.seat)
    rules, label, awaited = engine.rules_of(snapshot.play), _(move.label), option.awaited
    if hopeless := rules.is_hopeless(snapshot.play, option):
        # Stopping is then the move to make, and the roll only an alternative to it.
        awaited = kind == Stop.kind and _is_awaited(snapshot, option.seat, Stop.beside)
        label = label if kind == Stop.kind else _("Roll anyway")
    elif skill := rules.skill_to_roll(snapshot.play, option):
        label = _("Roll %(skill)s") % {"skill": skill}
    elif kind == Lock.kind and not awaited:
        label = _("Go on without waiting")
    elif kind == Declare.kind and snapshot.play.part_of(option.seat).declared:
        label = _("Confirm your declaration") if option.awaited else _("Your declaration")
    about = "" if character else snapshot.roster.characters.get(concerns(snapshot.play, option), "")
    return Card(
        name=kind,
        id=card_id(kind, option.seat, option.target_id),
        label=label,
        action=path_to("move", scene.pk, kind),
        templates=rules.move_templates(kind),
        character=person(character, portrait=False) if character else None,
        option=option,
        about=str(about),
        rule=move.rule,
        urgency=move.urgency + (hopeless and kind != Stop.kind),
        awaited=awaited,
        beside="" if hopeless else move.beside,
        prominent=move.prominent,
        offered=move.offered,
        fleeting=move.fleeting,
        hidden={"seat": option.seat, "target_id": option.target_id, "moment": option.moment},
    )


def filled(card: Card, snapshot: SceneSnapshot, typed: Values, whole: bool = False) -> Card:
    """Fill a card with the user's input. If `whole`, omitted checkboxes count as unticked."""
    if card.option:
        form = move_form(snapshot.play, card.option, typed, whole)
        version = version_of(move_facts(snapshot, card.option))
        card = replace(
            card, values=form.values, details=form.details, inputs=form.inputs, version=version
        )
    return replace(card, values=typed if whole else card.values | typed)


def all_cards(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    clues: Sequence[Clue],
    asked: Collection[str] = (),
) -> list[Card]:
    """The viewer's cards, most urgent first. Unlisted moves get one only if named in `asked`."""
    cards = [
        move_card(scene, snapshot, o)
        for o in snapshot.options
        if (not o.unlisted or card_id(o.kind, o.seat, o.target_id) in asked)
        and may_make(viewer, snapshot, o)
    ]
    if viewer.member and viewer.member.muted and not viewer.campaign.in_person:
        cards = _without_narration(cards)
    else:
        cards = [_with_narration(card, snapshot) for card in cards]
    if scene.is_open:
        cards += _player_cards(viewer, scene, snapshot)
    if viewer.is_gm:
        cards += _gm_cards(viewer, scene, snapshot, clues)
    # Moves that a GM can make on players' behalf go in a menu, as they would need too many buttons.
    others = {pk for pk in snapshot.play.heroes if not holds_seat(viewer, snapshot, pk)}
    return sorted((_not_offered(card, others) for card in cards), key=_priority)


def _not_offered(card: Card, to: set[int]) -> Card:
    theirs = (card.offered or card.fleeting) and card.character and card.character.pk in to
    return replace(card, offered=False, fleeting=False) if theirs else card


def _with_narration(card: Card, snapshot: SceneSnapshot) -> Card:
    assert card.option is not None
    move, seat = engine.move_types(snapshot.play.context.ruleset)[card.name], card.option.seat
    undeclared = card.name == Declare.kind and not snapshot.play.part_of(seat).declared
    tells = card.name == Narrate.kind or (move.takes_narration and (card.awaited or undeclared))
    if tells and (owed := owed_by(snapshot.play, seat)):
        due = _is_awaited(snapshot, seat, Narrate.kind)
        listed = owed[:MOST_TIMED_DEBTS]
        more = len(owed) - len(listed)
        return replace(card, narration=listed, more_narration=more, awaited=card.awaited or due)
    return card


def _without_narration(cards: list[Card]) -> list[Card]:
    """A muted player cannot narrate, so they are asked to pass the narration on instead."""
    return [
        replace(card, awaited=True) if card.name == PassNarration.kind else card
        for card in cards
        if card.name != Narrate.kind
    ]


def _priority(card: Card) -> tuple[int, ...]:
    return not card.awaited, not (card.awaited or card.prominent), card.urgency


def _request_card(name: str, key: object, label: str, action: str, **options: Any) -> Card:
    return Card(
        name=name,
        id=f"{name}-{key}",
        label=label,
        action=action,
        templates=[f"requests/{name}.html", "moves/plain.html"],
        **options,
    )


def _player_cards(viewer: Viewer, scene: Scene, snapshot: SceneSnapshot) -> Iterator[Card]:
    standing_in = viewer.is_gm and viewer.campaign.in_person
    for character in snapshot.roster.characters.values():
        mine = viewer.owns(character.player_id)
        if not character.in_play or not (mine or standing_in):
            continue
        about: dict[str, Any] = {
            "character": person(character, portrait=False),
            "hidden": {"character": character.pk},
        }
        if fields := snapshot.company.knowledge.get(character.pk):
            within_reach_here = character.pk in seekers(viewer.campaign, scene, snapshot)
            yield _request_card(
                "examine",
                character.pk,
                _("Look for clues"),
                path_to("examine", scene.pk),
                rule="C2",
                urgency=4,
                offered=not within_reach_here,
                fleeting=within_reach_here,
                details=fields,
                **about,
            )
        if mine and character not in snapshot.asking:
            label = _("Join the scene") if scene.open_to_join else _("Ask to join the scene")
            label = _("Ask to leave the scene") if character in snapshot.cast else label
            absent = not any(viewer.owns(other.player_id) for other in snapshot.cast)
            yield _request_card(
                "move_cast",
                character.pk,
                label,
                path_to("ask_to_move", scene.pk),
                urgency=9,
                prominent=absent,
                version=version_of(presence_facts(character, character in snapshot.cast)),
                **about,
            )


def _gm_cards(
    viewer: Viewer, scene: Scene, snapshot: SceneSnapshot, clues: Sequence[Clue]
) -> Iterator[Card]:
    if scene.is_application:
        yield _request_card(
            "decide",
            0,
            _("Decide on an application"),
            path_to("decide_scene", scene.pk),
            rule="S4",
            awaited=scene.status == Scene.Status.APPLIED
            and viewer.user_id in snapshot.roster.gms_of(scene),
            details=claim_on_offer(viewer, scene),
            prominent=True,
            version=version_of(scene_facts(scene)),
        )
    if scene.status == Scene.Status.DRAFT:
        yield _request_card(
            "open_scene",
            0,
            _("Open the scene"),
            path_to("decide_scene", scene.pk),
            prominent=True,
            hidden={"verdict": "open"},
            details={
                "has_heroes": bool(snapshot.play.heroes),
                "gathering": scene.takes_newcomers,
            },
            version=version_of(scene_facts(scene)),
        )
    if not scene.is_open:
        return
    for character in snapshot.asking:
        yield _request_card(
            "cast",
            character.pk,
            _("Decide who is in the scene"),
            path_to("answer_move", scene.pk),
            awaited=True,
            about=character.name,
            hidden={"character": character.pk},
            details={"who": character.name, "leaving": character in snapshot.cast},
            version=version_of(asking_facts(character, character in snapshot.cast)),
        )
    for inquiry in cached_rows(viewer.campaign, scene, Inquiry):
        who = snapshot.roster.characters[inquiry.character_id].name
        unknown = unknown_to(inquiry.character_id, scene)
        held = within_reach(unknown, scene, inquiry.spot, inquiry.field)
        yield _request_card(
            "inquiry",
            inquiry.pk,
            _("Answer a search"),
            path_to("answer_inquiry", scene.pk, inquiry.pk),
            rule="C2",
            urgency=2,
            awaited=True,
            about=who,
            details=Search(
                who=who,
                field=inquiry.field,
                spot=inquiry.spot,
                text=inquiry.text,
                promised=inquiry.promised,
                held=tuple(ClueLine(clue.pk, clue.text) for clue in held),
                others=tuple(ClueLine(clue.pk, clue.text) for clue in unknown if clue not in held),
            ),
            values={"give": [clue.pk for clue in held]},
            version=version_of(search_facts(unknown)),
        )
    if not viewer.campaign.has_clues:
        return
    spots = closed_spots(clues, scene)
    yield _request_card(
        "spot",
        0,
        _("Open a spot to examine"),
        path_to("open_spot", scene.pk),
        urgency=8,
        offered=bool(spots),
        details=spots,
    )
    if scene.spots:
        label = _("Rename or close a spot")
        yield _request_card("change_spot", 0, label, path_to("change_spot", scene.pk), urgency=8)
