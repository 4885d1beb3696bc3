from typing import Any

from django import forms
from django.utils.translation import gettext as _

from games.forms.fields import LineField, wording
from games.models import Campaign, Character
from games.queries.heroes import hero_for_formulas
from games.rules.names import find_name
from games.rules.notation.names import (
    LONGEST_FORMULA,
    LONGEST_NAME,
    MOST_NAMED_ROLLS,
    vet_named_roll,
)
from games.rules.refusal import Refusal

EMPTY_ROWS = 3


class NamedRollsForm(forms.Form):
    def __init__(self, data: Any, campaign: Campaign, character: Character) -> None:
        super().__init__(data)
        self.hero = hero_for_formulas(campaign, character)
        stored = [*character.formulas.items(), *[("", "")] * MOST_NAMED_ROLLS]
        offered = len(character.named_rolls) + EMPTY_ROWS
        self.rows = [
            row for row in range(MOST_NAMED_ROLLS) if row < offered or f"name{row}" in (data or ())
        ]
        for row in self.rows:
            name, formula = stored[row]
            self.fields[f"name{row}"] = LineField(
                label=_("Title"), max_length=LONGEST_NAME, required=False, initial=name
            )
            self.fields[f"formula{row}"] = LineField(
                label=_("Dice"),
                max_length=LONGEST_FORMULA,
                required=False,
                initial=formula,
                widget=forms.TextInput({"placeholder": "1d20+5", "autocapitalize": "off"}),
            )

    def lines(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"name{row}"], self[f"formula{row}"]) for row in self.rows]

    def _typed(self, row: int) -> tuple[str, str]:
        return self.cleaned_data[f"name{row}"], self.cleaned_data[f"formula{row}"]

    def clean(self) -> None:
        taken: list[str] = []
        for row in () if self.errors else self.rows:
            name, formula = self._typed(row)
            if formula and not name:
                self.add_error(f"name{row}", _("Give it a name."))
            elif name and find_name(name, taken):
                self.add_error(f"name{row}", _("“%(name)s” is in the list twice.") % {"name": name})
            elif name:
                taken.append(name)
                try:
                    vet_named_roll(self.hero, name, formula)
                except Refusal as refusal:
                    self.add_error(f"formula{row}", wording(refusal))

    def formulas(self) -> dict[str, str]:
        return {name: formula for name, formula in map(self._typed, self.rows) if name}
