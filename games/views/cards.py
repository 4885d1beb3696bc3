"""The forms of the Now panel. The engine's open moves become cards, and so do other requests."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.actions import facts
from games.actions.moves import holds_seat, may_stand_in
from games.actions.personal import card_id
from games.actions.versions import version_of
from games.models import Character, Clue, Scene
from games.queries.clues import closed_spots, unknown_to, within_reach
from games.queries.snapshot import SceneSnapshot
from games.rules import engine
from games.rules.frame.details import frame_details, starting_values
from games.rules.moves import Option
from games.rules.state import GM
from games.templatetags.remembered import path


@dataclass
class Card:
    name: str  # The form's name.
    id: str  # Also the name of its draft.
    label: str
    action: str
    templates: list[str]
    character: Character | None = None
    option: Option | None = None
    rule: str = ""
    urgency: int = 5
    awaited: bool = False
    prominent: bool = False
    offered: bool = False
    primary: bool = False
    hidden: dict[str, Any] = field(default_factory=dict)
    values: dict[str, Any] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    error: str = ""
    version: str = ""

    @property
    def edition(self) -> str:
        """A form that means something new is a new element, so no old choice carries over."""
        return "-".join(self.option.moment.split(".")[:2]) if self.option else ""


def move_card(scene: Scene, now: SceneSnapshot, option: Option) -> Card:
    key, kind = now.play.context.ruleset, option.kind
    move = engine.move_types(key)[kind]
    return Card(
        kind,
        card_id(kind, option.seat, option.target_id),
        _(move.label),
        path("move", scene.pk, kind),
        [f"rulesets/{key}/{kind}.html", f"moves/{kind}.html", "moves/plain.html"],
        now.roster.characters.get(option.seat),
        option,
        move.rule,
        move.urgency,
        option.awaited,
        move.prominent,
        move.offered,
        hidden={"seat": option.seat, "ref": option.target_id, "at": option.moment},
    )


def fill(card: Card, now: SceneSnapshot, typed: dict[str, Any], whole: bool = False) -> None:
    """Give a card its values and figures. What a `whole` form lacks was unticked."""
    if card.option:
        rules = engine.rules_of(now.play)
        card.values = starting_values(now.play, rules, card.option)
        card.details = frame_details(now.play, rules, card.option)
        card.version = version_of(facts.of_move(now, card.option))
        card.details |= rules.details(now.play, card.option, card.values | typed)
        card.values |= card.details.get("starting", {})
    card.values = typed if whole else card.values | typed


def all_cards(viewer: Viewer, scene: Scene, now: SceneSnapshot, clues: list[Clue]) -> list[Card]:
    moves = engine.move_types(viewer.campaign.ruleset)
    cards = [
        move_card(scene, now, option)
        for option in now.options
        if holds_seat(viewer, now, option.seat)
        or (option.seat != GM and may_stand_in(viewer, moves[option.kind]))
    ]
    if viewer.member and viewer.member.muted and not viewer.campaign.in_person:
        cards = _without_narration(cards)
    if scene.is_open:
        cards += _player_cards(viewer, scene, now)
    if viewer.is_gm:
        cards += _gm_cards(scene, now, clues)
    for card in cards:
        # A GM who stands in for every player would have a wall of buttons.
        card.offered &= card.character is None or viewer.owns(card.character.player_id)
    return sorted(cards, key=_place)


def _without_narration(cards: list[Card]) -> list[Card]:
    """Someone who cannot write settles what they owe by passing it on."""
    for card in cards:
        card.awaited |= card.name == "pass_narration"
    return [card for card in cards if card.name != "narrate"]


def _place(card: Card) -> tuple[int, ...]:
    """What is awaited comes first, and so does a roll that is not, with its Stop after it."""
    due = card.awaited or card.name in ("roll", "stop")
    return not due, not (due or card.prominent), card.urgency, card.name == "stop"


def _request_card(name: str, key: object, label: str, action: str, **options: Any) -> Card:
    return Card(
        name,
        f"{name}-{key}",
        label,
        action,
        [f"requests/{name}.html", "moves/plain.html"],
        **options,
    )


def _player_cards(viewer: Viewer, scene: Scene, now: SceneSnapshot) -> Iterator[Card]:
    standing_in = viewer.is_gm and viewer.campaign.in_person
    for character in now.roster.characters.values():
        mine = viewer.owns(character.player_id)
        if not character.in_play or not (mine or standing_in):
            continue
        about: dict[str, Any] = {"character": character, "hidden": {"character": character.pk}}
        if fields := now.knowledge.get(character.pk):
            yield _request_card(
                "examine",
                character.pk,
                _("Look for clues"),
                path("examine", scene.pk),
                rule="C2",
                urgency=4,
                offered=True,
                details={"fields": fields},
                **about,
            )
        if mine and character not in now.asking:
            label = (
                _("Ask to leave the scene") if character in now.cast else _("Ask to join the scene")
            )
            absent = not any(viewer.owns(other.player_id) for other in now.cast)
            yield _request_card(
                "move_cast",
                character.pk,
                label,
                path("ask_to_move", scene.pk),
                urgency=9,
                prominent=absent,
                **about,
            )


def _gm_cards(scene: Scene, now: SceneSnapshot, clues: list[Clue]) -> Iterator[Card]:
    if scene.is_application:
        yield _request_card(
            "decide",
            0,
            _("Decide on an application"),
            path("decide_scene", scene.pk),
            rule="S4",
            awaited=scene.status == Scene.Status.APPLIED,
            prominent=True,
            version=version_of(facts.of_scene(scene)),
        )
    if not scene.is_open:
        return
    for character in now.asking:
        yield _request_card(
            "cast",
            character.pk,
            _("Decide who is in the scene"),
            path("answer_move", scene.pk),
            awaited=True,
            hidden={"character": character.pk},
            details={"who": character, "leaving": character in now.cast},
            version=version_of(facts.of_asking(character, character in now.cast)),
        )
    for inquiry in scene.inquiries.all():
        unknown = unknown_to(inquiry.character_id, scene)
        held = within_reach(unknown, scene, inquiry.spot, inquiry.field)
        others = [clue for clue in unknown if clue not in held]
        yield _request_card(
            "inquiry",
            inquiry.pk,
            _("Answer a search"),
            path("answer_inquiry", scene.pk, inquiry.pk),
            rule="C2",
            urgency=2,
            awaited=True,
            details={"inquiry": inquiry, "held": held, "others": others},
            values={"give": [clue.pk for clue in held]},
            version=version_of(facts.of_search(unknown)),
        )
    spots = closed_spots(clues, scene)
    yield _request_card(
        "spot",
        0,
        _("Open a spot to examine"),
        path("open_spot", scene.pk),
        urgency=8,
        offered=bool(spots),
        details={"spots": spots},
    )
    if scene.spots:
        label = _("Rename or close a spot")
        yield _request_card("change_spot", 0, label, path("change_spot", scene.pk), urgency=8)
