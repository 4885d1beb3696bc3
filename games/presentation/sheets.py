"""A character's sheet as one reader may see it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import characters, facts
from games.actions.versions import version_of
from games.models import Character
from games.models.characters import COLOURS
from games.queries.heroes import hero_of
from games.rules.sheet import SheetSpec
from games.rules.state import Hero, Skill, Talent
from games.rules.tracks import ConditionSpec, Track

CHANGES_SHOWN = 200
LONG_CHANGE = 120


@dataclass(frozen=True)
class Harm:
    scene: str  # Empty if the reader may not know of it.
    passing: bool


@dataclass(frozen=True)
class Harms:
    spec: ConditionSpec
    taken: tuple[Harm, ...]


@dataclass(frozen=True)
class Passage:
    label: str
    text: str


@dataclass(frozen=True)
class Recorded:
    """A line of the record of changes."""

    label: str
    before: str
    after: str
    created: datetime
    author: str
    scene: str
    reason: str

    @property
    def long(self) -> bool:
        return len(self.before + self.after) > LONG_CHANGE


@dataclass(frozen=True)
class PrivatePart:
    """For the character's player and the GMs."""

    secret: str
    verdict: str
    may_delete: bool
    may_moderate: bool
    decision_version: str  # Set for a GM whose approval the sheet awaits.


@dataclass(frozen=True)
class SheetPage:
    id: int
    url: str
    name: str
    colour: str
    monogram: str
    portrait_url: str
    caption: str
    awaits_gm: bool
    spec: SheetSpec
    tracks: tuple[Track, ...]
    harms: tuple[Harms, ...]
    skills: tuple[Skill, ...]
    knowledge: tuple[str, ...]
    talents: tuple[Talent, ...]
    passages: tuple[Passage, ...]
    changes: tuple[Recorded, ...]
    private: PrivatePart | None


@dataclass(frozen=True)
class EditingPage:
    """What stands around the sheet's form."""

    name: str
    is_new: bool
    accepted: bool
    returned_because: str
    asks_reason: bool
    goes_to_gm: bool
    limits: tuple[tuple[str, int], ...]
    most_points: int | None
    suggested_skills: tuple[str, ...]


def editing_page(viewer: Viewer, stored: Character | None) -> EditingPage:
    campaign, character = viewer.campaign, stored or Character()
    limits = campaign.chosen_limits
    return EditingPage(
        name=character.name,
        is_new=stored is None,
        accepted=character.accepted,
        returned_because=character.verdict if character.status == Character.Status.RETURNED else "",
        asks_reason=viewer.is_gm and character.accepted and not character.is_npc,
        goes_to_gm=not (character.accepted or viewer.is_gm),
        limits=tuple((limit.label, limits[limit.name]) for limit in campaign.sheet.limits),
        most_points=limits.get("points"),
        suggested_skills=tuple(campaign.skill_list),
    )


def sheet_page(viewer: Viewer, character: Character) -> SheetPage:
    spec, labels = viewer.campaign.sheet, facts.sheet_labels(viewer.campaign)
    hero = hero_of(
        character, spec, character.conditions.all(), character.skills.all(), character.talents.all()
    )
    privy = viewer.shares_secrets_of(character.player_id)
    scenes = {scene.pk: str(scene) for scene in visible_scenes(viewer).only("title", "status")}
    prose = ["appearance", "biography", "gear", *(text.key for text in spec.texts)]
    passages = (Passage(labels[name], character.sheet_value(spec, name)) for name in prose)
    return SheetPage(
        id=character.pk,
        url=character.get_absolute_url(),
        name=character.name,
        colour=character.colour,
        monogram=character.monogram,
        portrait_url=character.portrait_url,
        caption=_caption(character),
        awaits_gm=character.status == Character.Status.SUBMITTED and not viewer.is_gm,
        spec=spec,
        tracks=() if character.is_npc else tuple(hero.tracks.values()),
        harms=() if character.is_npc else tuple(_harms(hero, spec, scenes)),
        skills=hero.skills,
        knowledge=tuple(character.knowledge.values_list("name", flat=True)),
        talents=hero.talents,
        passages=tuple(passage for passage in passages if passage.text),
        changes=tuple(_record(character, privy, spec, labels, scenes)),
        private=_private_part(viewer, character) if privy else None,
    )


def _caption(character: Character) -> str:
    if not character.is_npc:
        return f"{character.player or _('no player')} · {character.get_status_display()}"
    return f"{_('NPC')} · {_('Hidden until they appear')}" if character.hidden else _("NPC")


def _harms(hero: Hero, sheet: SheetSpec, scenes: Mapping[int, str]) -> Iterator[Harms]:
    for spec in sheet.conditions:
        taken = tuple(Harm(scenes.get(c.scene or 0, ""), c.passing) for c in hero.having(spec))
        if taken or not spec.disabling:
            yield Harms(spec, taken)


def _private_part(viewer: Viewer, character: Character) -> PrivatePart:
    decides = viewer.is_gm and character.status == Character.Status.SUBMITTED
    return PrivatePart(
        character.secret,
        character.verdict,
        may_delete=characters.is_unused(character),
        may_moderate=viewer.is_gm and not character.is_npc,
        decision_version=version_of(facts.of_sheet(character)) if decides else "",
    )


def _record(
    character: Character,
    privy: bool,
    sheet: SheetSpec,
    labels: Mapping[str, str],
    scenes: Mapping[int, str],
) -> Iterator[Recorded]:
    # An NPC's past, such as what it was called while hidden, is the GM's own.
    if character.is_npc and not privy:
        return
    yes_no = {"True": _("yes"), "False": _("no")}
    choices: dict[str, dict[Any, Any]] = {
        "status": dict(Character.Status.choices),
        "colour": dict(COLOURS),
        "hidden": yes_no,
        **{spec.key: yes_no for spec in sheet.conditions if spec.disabling},
    }
    # What the GM has taken off the sheets is off their records too.
    shown = [name for name in labels if privy or name != "secret"]
    rows = character.changes.filter(field__in=shown).select_related("author").order_by("-pk")
    for row in rows[:CHANGES_SHOWN]:
        words = choices.get(row.field, {})
        yield Recorded(
            labels[row.field],
            str(words.get(row.before, row.before)),
            str(words.get(row.after, row.after)),
            row.created,
            row.author.username if row.author else "",
            scenes.get(row.scene_id or 0, ""),
            row.reason if privy else "",
        )
