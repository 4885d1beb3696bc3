from dataclasses import dataclass

from django.forms import BoundField
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop

from games.access.viewer import Viewer
from games.actions.traits import LIMITS_ON, measure
from games.forms.characters import SheetEditor
from games.forms.fields import ProseField
from games.forms.sheet_parts import Part, sheet_parts, sheet_steps
from games.models import Campaign, Character
from games.queries.roster import roster

# Labels for the sheet editor's running counters, one for each limit on a new character's totals.
_COUNTED = {
    "skills": gettext_noop("Chosen"),
    "points": gettext_noop("Points spent"),
    "knowledge": gettext_noop("Chosen"),
    "talents": gettext_noop("Chosen"),
}


@dataclass(frozen=True)
class Count:
    limit: str
    label: str
    taken: int
    most: int

    @property
    def over(self) -> bool:
        return self.taken > self.most


@dataclass(frozen=True)
class Section:
    part: Part
    fields: tuple[BoundField, ...]
    counts: tuple[Count, ...]
    caps: tuple[tuple[str, int], ...]

    @property
    def written(self) -> list[BoundField]:
        return [each for each in self.fields if isinstance(each.field, ProseField) and each.value()]


@dataclass(frozen=True)
class Progress:
    steps: tuple[Part, ...]
    current: Part
    number: int
    previous: Part | None
    following: Part | None


@dataclass(frozen=True)
class EditingPage:
    identity: str  # The key under which the browser stores unsent text.
    name: str
    portrait_url: str
    returned_because: str
    asks_reason: bool
    goes_to_gm: bool
    offers_sample: bool
    suggested_skills: tuple[str, ...]
    sections: tuple[Section, ...]
    progress: Progress | None


def step_url(character_id: int, step: str) -> str:
    return f"{reverse('edit_character', args=[character_id])}?step={step}"


def editing_page(
    viewer: Viewer, stored: Character | None, editor: SheetEditor, step: Part | None
) -> EditingPage:
    campaign, character = viewer.campaign, stored or Character()
    taken = {} if character.accepted else measure(campaign, editor.typed_traits())
    parts = [part for part in sheet_parts(campaign.sheet) if part.fields or editor.shows_traits]
    if character.is_npc or not editor.shows_traits:
        parts = [part for part in parts if part.key != "stats"]
    return EditingPage(
        identity=str(stored.pk) if stored else _next_identity(viewer),
        name=character.name,
        portrait_url=character.portrait_url,
        returned_because=character.verdict if character.status == Character.Status.RETURNED else "",
        asks_reason=viewer.is_gm and character.accepted and not character.is_npc,
        goes_to_gm=not (character.accepted or viewer.is_gm),
        offers_sample=bool(campaign.sheet.sample) and character.status == Character.Status.DRAFT,
        suggested_skills=tuple(campaign.skill_list),
        sections=tuple(_section(campaign, editor, part, taken) for part in parts),
        progress=_progress(sheet_steps(campaign.sheet), step) if step else None,
    )


def _next_identity(viewer: Viewer) -> str:
    """The browser storage key for a new character's draft. It changes once one is created."""
    characters = roster(viewer.campaign).characters.values()
    latest = max((each.pk for each in characters if viewer.owns(each.player_id)), default=0)
    return f"{viewer.campaign.pk}-after-{latest}"


def _section(campaign: Campaign, editor: SheetEditor, part: Part, taken: dict[str, int]) -> Section:
    most = campaign.chosen_limits
    names = LIMITS_ON.get(part.key, ()) if taken else ()
    limits = [limit for limit in campaign.sheet.limits if limit.name in names]
    return Section(
        part,
        fields=tuple(editor.main[name] for name in part.fields if name in editor.main.fields),
        counts=tuple(
            Count(limit.name, gettext(_COUNTED[limit.name]), taken[limit.name], most[limit.name])
            for limit in limits
            if limit.name in _COUNTED
        ),
        caps=tuple(
            (gettext(limit.label), most[limit.name])
            for limit in limits
            if limit.name not in _COUNTED
        ),
    )


def _progress(steps: list[Part], current: Part) -> Progress:
    place = steps.index(current)
    return Progress(
        tuple(steps),
        current,
        number=place + 1,
        previous=steps[place - 1] if place else None,
        following=steps[place + 1] if place + 1 < len(steps) else None,
    )
