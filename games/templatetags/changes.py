import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.text import capfirst
from django.utils.translation import gettext as _

from games.models import Campaign, Character, Possession
from games.models.characters import COLOURS
from games.queries.sheet_labels import sheet_labels

LONG_CHANGE = 120

# Patterns that split a sheet's list of skills, knowledge or talents into (name, details) pairs.
_ROWS = {
    "skills": re.compile(r"(?:^|(?<=, ))(.{1,200}?) (-?\d+(?: ×\d+)?)(?:, |$)"),
    "knowledge": re.compile(r"(.+?)()(?:, |$)"),
    "talents": re.compile(
        r"^([^\n]{1,200}?) (\(−\d+, \+\d+\): .*?)(?=\n[^\n]{1,200} \(−\d+, \+\d+\): |\Z)",
        re.M | re.S,
    ),
}


@dataclass(frozen=True)
class Difference:
    name: str
    before: str
    after: str
    part: str = ""
    sign: str = ""

    @property
    def long(self) -> bool:
        return len(self.before + self.after) > LONG_CHANGE

    def __str__(self) -> str:
        if self.sign:
            return f"{self.sign}\N{NO-BREAK SPACE}{self.name} {self.before or self.after}".strip()
        name = self.name if self.after.lstrip("-")[:1].isdigit() else f"{self.name}:"
        return f"{name} {self.before or '—'} → {self.after or '—'}"


class Wording:
    def __init__(self, campaign: Campaign) -> None:
        self.labels = sheet_labels(campaign)
        yes_no = {"True": _("yes"), "False": _("no")}
        self._choices: dict[str, dict[str, Any]] = {
            "status": dict(Character.Status.choices),
            "colour": dict(COLOURS),
            "hidden": yes_no,
            "numbers_shown": yes_no,
            "role": self.labels,
            **{spec.key: yes_no for spec in campaign.sheet.conditions if spec.disabling},
        }

    def differences(self, field: str, before: str, after: str) -> list[Difference]:
        """Describes one edit to a sheet, unless the GM has since removed that field."""
        if field not in self.labels:
            return []
        label = self.labels[field]
        if field in Possession.Kind.values:
            return [Difference(before or after, "", "", label, "+" if after else "−")]
        if field == "picks":
            old, new = set(before.split()), set(after.split())
            changed = (key for key in sorted(old ^ new) if key in self.labels)
            return [
                Difference(self.labels[k], "", "", label, "−" if k in old else "+") for k in changed
            ]
        if field in _ROWS:
            return list(_of_rows(field, label, before, after))
        words = self._choices.get(field, {})
        said = (str(words.get(value, value)) for value in (before, after))
        return [Difference(capfirst(label), *said)]

    def in_a_line(self, changes: Iterable[Sequence[str]]) -> str:
        return ", ".join(str(each) for change in changes for each in self.differences(*change))


def _of_rows(field: str, label: str, before: str, after: str) -> Iterator[Difference]:
    old, new = (dict(_ROWS[field].findall(text)) for text in (before, after))
    for name in dict.fromkeys([*old, *new]):
        was, current = old.get(name), new.get(name)
        if was is None or current is None:
            rating = (was or current or "").partition(" ×")[0] if field == "skills" else ""
            yield Difference(name, "", rating, label, "+" if was is None else "−")
        elif was != current:
            (rating, _x, dice), (new_rating, _x, new_dice) = (
                text.partition(" ×") for text in (was, current)
            )
            same_dice = field == "skills" and dice == new_dice
            yield Difference(name, *((rating, new_rating) if same_dice else (was, current)), label)
