"""The part of a character's form in which a role is chosen, and things are picked from its list."""

import json
from dataclasses import dataclass
from typing import Any

from django import forms

from games.access.viewer import Viewer
from games.actions.characters import may_edit_traits
from games.actions.roles import has_choice_left
from games.models import Character
from games.rules.sheet import Feature, RoleSpec


@dataclass(frozen=True)
class RoleOffered:
    role: RoleSpec
    chosen: bool
    starts: str  # As JSON, for the script that fills the stats in.
    given: list[Feature]
    optional: list[tuple[Feature, bool]]


class RoleForm(forms.Form):
    role = forms.ChoiceField(required=False)
    picks = forms.MultipleChoiceField(required=False)

    def __init__(self, data: Any, viewer: Viewer, character: Character | None) -> None:
        self.sheet, self.character = viewer.campaign.sheet, character or Character()
        self.may_have_none = self.character.is_npc
        # A hero in play who was given no role yet is asked, and not put in the first one.
        usual = "" if self.character.accepted else self.sheet.roles[0].key
        role = self.character.role if self.sheet.role(self.character.role) else usual
        super().__init__(data, initial={"role": role, "picks": self.character.picks})
        for name, rows in (("role", self.sheet.roles), ("picks", self.sheet.pickable)):
            self.fields[name].choices = [(row.key, row.label) for row in rows]  # type: ignore[attr-defined]

    @classmethod
    def of(cls, data: Any, viewer: Viewer, character: Character | None) -> "RoleForm | None":
        """It is read even if the sheet has been approved meanwhile, to say why it is refused."""
        is_sent = "with_role" in (data or ())
        is_open = may_edit_traits(viewer, character) or bool(
            character and has_choice_left(character)
        )
        if viewer.campaign.sheet.roles and (is_sent or is_open):
            return cls(data if is_sent else None, viewer, character)
        return None

    def offered(self) -> list[RoleOffered]:
        picks = self["picks"].value() or ()
        is_in_play = self.character.accepted and not (
            self.character.is_npc or self.character.unfilled
        )
        return [
            RoleOffered(
                role,
                role.key == self["role"].value(),
                json.dumps({} if is_in_play else dict(role.starts)),
                [feature for feature in role.features if not feature.optional],
                [(feature, feature.key in picks) for feature in role.optional],
            )
            for role in self.sheet.roles
        ]

    def _role(self) -> RoleSpec | None:
        return self.sheet.role(self.cleaned_data["role"]) if self.is_bound else None

    def starts(self) -> dict[str, int]:
        return dict(role.starts) if (role := self._role()) else {}

    def chosen(self) -> dict[str, str]:
        """The role and the picks. Ticks left under another role count only if they were granted."""
        if not self.is_bound:
            return {}
        role, held = self._role(), set(self.character.picks)
        listed = {feature.key for feature in role.optional} if role else set()
        picks = set(self.cleaned_data["picks"]) & (
            listed | held if self.character.accepted else listed
        )
        # What the rules no longer have stays stored, in case it returns.
        picks |= held - {feature.key for feature in self.sheet.pickable}
        is_gone = not (role or self.sheet.role(self.character.role))
        kept = {} if is_gone else {"role": role.key if role else ""}
        return kept | {"picks": " ".join(sorted(picks))}
