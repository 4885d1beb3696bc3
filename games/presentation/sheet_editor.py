from dataclasses import dataclass

from django.forms import BoundField
from django.utils.translation import gettext, gettext_noop

from games.access.viewer import Viewer
from games.actions.traits import LIMITS_ON, measure
from games.forms.characters import SheetEditor
from games.forms.sheet_parts import Part, sheet_parts
from games.models import Campaign, Character
from games.presentation.cast import ReadyHero, ready_made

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
    folds: bool
    is_open: bool


@dataclass(frozen=True)
class EditingPage:
    name: str
    portrait_url: str
    returned_because: str
    asks_reason: bool
    is_new: bool
    may_be_ready_made: bool
    ready_made: tuple[ReadyHero, ...]
    goes_to_gm: bool
    offers_sample: bool
    suggested_skills: tuple[str, ...]
    sections: tuple[Section, ...]


def editing_page(viewer: Viewer, stored: Character | None, editor: SheetEditor) -> EditingPage:
    campaign, character = viewer.campaign, stored or Character()
    taken = {} if character.accepted else measure(campaign, editor.typed_traits())
    parts = [part for part in sheet_parts(campaign) if _is_shown(part, editor)]
    return EditingPage(
        name=character.name,
        portrait_url=character.portrait_url,
        returned_because=character.verdict if character.status == Character.Status.RETURNED else "",
        asks_reason=viewer.is_gm and character.accepted and not character.is_npc,
        is_new=not (character.accepted or character.is_ready_made),
        may_be_ready_made=viewer.is_gm and not stored,
        ready_made=() if stored or viewer.is_gm else ready_made(viewer),
        goes_to_gm=not (character.accepted or viewer.is_gm or campaign.open_sheets),
        offers_sample=bool(campaign.sheet.sample) and character.status == Character.Status.DRAFT,
        suggested_skills=tuple(campaign.skill_list),
        sections=tuple(_section(campaign, editor, part, taken) for part in parts),
    )


def _is_shown(part: Part, editor: SheetEditor) -> bool:
    if part.key == "role":
        return editor.role is not None
    if part.has_numbers and not editor.shows_traits:
        return False
    if part.fields or part.has_numbers:
        return any(name in editor.main.fields for name in part.fields)
    return editor.shows_traits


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
        folds=part.is_long or (part.optional and bool(taken)),
        is_open=editor.has_errors_in(part) or bool(taken.get(part.key)),
        caps=tuple(
            (gettext(limit.label), most[limit.name])
            for limit in limits
            if limit.name not in _COUNTED
        ),
    )
