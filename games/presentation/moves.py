"""One reader's moves: the cards that are open, and links to those that are folded."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from games.access.viewer import Viewer
from games.access.visibility import sees_character
from games.models import Clue, Scene
from games.presentation import situation
from games.presentation.cards import Card, ClueLine, all_cards, filled
from games.presentation.people import Person
from games.presentation.typed import TypedForm, Values
from games.queries.clues import closed_spots, out_of_reach
from games.queries.memo import cached_state
from games.queries.snapshot import SceneSnapshot
from games.rules.ruleset import RuleSet
from games.rules.state import Conflict

_DRAFTED_IN_CARDS = ("body", "goal", "intention", "text", "about", "reason", "scene_goal", "skill")


@dataclass(frozen=True)
class SceneFacts:
    pk: int
    goal: str
    spots: list[str]


@dataclass(frozen=True)
class CardLink:
    id: str
    label: str


@dataclass(frozen=True)
class Moves:
    cards: tuple[Card, ...]
    offered: tuple[CardLink, ...]
    more: tuple[CardLink, ...]
    asking: tuple[str, ...]  # Names of the reader's characters whose request is with the GM.
    unreachable: tuple[ClueLine, ...]
    unopened: tuple[str, ...]
    # The rest is what the template of a card may draw on.
    in_person: bool
    rules: RuleSet
    rules_url: str
    scene: SceneFacts
    conflict: Conflict | None
    characters: dict[int, Person]
    npcs: tuple[int, ...]
    name_cards: bool


def _prepared_clues(viewer: Viewer, scene: Scene) -> list[Clue]:
    if not (viewer.is_gm and scene.is_open):
        return []
    return cached_state(viewer.campaign, ("clues", scene.pk), lambda: list(scene.clues.all()))


def _link(card: Card, named: bool) -> CardLink:
    whose = f" · {card.character.name}" if named and card.character else ""
    return CardLink(card.id, card.label + whose)


def _with_typing(
    card: Card, now: SceneSnapshot, drafts: Mapping[str, Values], refused: TypedForm | None
) -> Card:
    if refused and refused.form == card.id:
        return replace(filled(card, now, refused.values, whole=True), error=refused.error)
    draft = drafts.get(card.id, {})
    return filled(card, now, {k: v for k, v in draft.items() if k in _DRAFTED_IN_CARDS and v})


def moves(
    viewer: Viewer,
    scene: Scene,
    now: SceneSnapshot,
    opened: Collection[str] = (),
    drafts: Mapping[str, Values] | None = None,
    refused: TypedForm | None = None,
) -> Moves:
    clues = _prepared_clues(viewer, scene)
    cards = all_cards(viewer, scene, now, clues)
    wanted = {*opened, refused.form if refused else ""}
    usual = [card.id for card in cards if card.awaited or card.prominent]
    shown = [
        _with_typing(card, now, drafts or {}, refused)
        for card in sorted(cards, key=lambda card: card.id not in wanted)
        if card.id in usual or card.id in wanted
    ]
    for place, card in enumerate(shown):
        leads = card.awaited and card.id == usual[0]
        shown[place] = replace(
            card,
            primary=place == 0 and (card.awaited or card.id in wanted),
            opened=card.id in wanted and not (leads and place == 0),
        )
    folded = [card for card in cards if card.id not in usual and card.id not in wanted]
    named = len({card.character for card in cards}) > 1
    npcs = [c for c in now.cast if c.is_npc and sees_character(viewer, c)]
    # With no card open, the region need not change with every move of the conflict.
    conflict = situation.public_conflict(now) if shown else None
    return Moves(
        cards=tuple(shown),
        offered=tuple(_link(card, named) for card in folded if card.offered),
        more=tuple(_link(card, named) for card in folded if not card.offered),
        asking=tuple(c.name for c in now.asking if viewer.owns(c.player_id)),
        unreachable=tuple(ClueLine(clue.pk, clue.text) for clue in out_of_reach(clues, now)),
        unopened=tuple(closed_spots((c for c in clues if c.is_key and not c.found), scene)),
        in_person=viewer.campaign.in_person,
        rules=viewer.campaign.rules,
        rules_url=viewer.campaign.rules_url,
        scene=SceneFacts(scene.pk, scene.goal, scene.spots),
        conflict=conflict,
        characters=situation.named_in_play(now, also=npcs),
        npcs=tuple(npc.pk for npc in npcs),
        name_cards=named,
    )
