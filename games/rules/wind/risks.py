"""What a conflict can endanger, such as health, and the names of its three levels of harm."""

from dataclasses import dataclass

from games.rules.refusal import Refusal
from games.rules.settings import Column, Row, Rows
from games.rules.state import FIRST_RISK, Conflict, Hero, Settings
from games.rules.tracks import WORD, ConditionSpec, Cure
from games.rules.translatable import _
from games.rules.wind.sheet import OUT, WOUND

HEALTH = FIRST_RISK
_KEYS = ("name", "first", "second", "third")
# Translate these names of harms into Russian as nouns, which suit a character of any gender.
_STARTER = (
    (_("Health"), _("puzzled"), _("wounded"), _("out of action")),
    (_("Reputation"), _("embarrassed"), _("discredited"), _("disgraced")),
    (_("Mind"), _("uneasy"), _("shaken"), _("broken")),
    (_("Fortune"), _("pressed"), _("at a loss"), _("ruined")),
)
RISK_NAMES = {name: name for name, *_harms in _STARTER}
HARM_WORDS = {harm: harm for _name, *harms in _STARTER for harm in harms}

RISKS = Rows(
    "risks",
    _("Risks"),
    _("What is at risk"),
    columns=(
        Column("first", _("First harm")),
        Column("second", _("Second harm")),
        Column("third", _("Third harm")),
    ),
    note=_(
        "Each harm follows a name, as in “Marta is embarrassed”. The second is a mark, which costs "
        "a die only where the same thing is at risk. The first row is for wounds, and stays."
    ),
    starter=tuple(
        {"id": number, **dict(zip(_KEYS, words, strict=True))}
        for number, words in enumerate(_STARTER, HEALTH)
    ),
)
_MENDING = Cure("clear_mark", _("Clear a mark"), _("%(name)s has no such mark."), "mark_cleared")


@dataclass(frozen=True)
class Risk:
    id: int
    name: str
    first: str
    second: str
    third: str

    @classmethod
    def of_row(cls, row: Row) -> "Risk":
        return cls(row["id"], *(RISKS.label_of(row, key) for key in _KEYS))

    @property
    def harms(self) -> tuple[str, ...]:
        return self.first, self.second, self.third

    @property
    def is_health(self) -> bool:
        return self.id == HEALTH

    @property
    def is_original(self) -> bool:
        return self.is_health and self.harms == _STARTER[0][1:]

    @property
    def mark(self) -> ConditionSpec:
        if self.is_health:
            return WOUND
        return ConditionSpec(
            f"mark{self.id}",
            self.second,
            _MENDING,
            WORD,
            part_of=self.name,
            effect=_("Each costs a die where this is at risk."),
            passing_note=WOUND.passing_note,
        )

    @property
    def fall(self) -> ConditionSpec:
        if self.is_health:
            return OUT
        return ConditionSpec(
            f"fall{self.id}",
            self.third,
            _MENDING,
            WORD,
            barring=True,
            part_of=self.name,
            effect=_("Out of that scene's conflicts."),
        )


def _rows(settings: Settings) -> list[Row]:
    """Settings saved by an older release lack the list of risks, so they get the default list."""
    return list(settings.get(RISKS.name, RISKS.starter))


def every_risk(settings: Settings) -> list[Risk]:
    return list(map(Risk.of_row, _rows(settings)))


def listed_risks(settings: Settings, also: int = 0) -> list[Risk]:
    return [Risk.of_row(r) for r in _rows(settings) if not r.get("removed") or r["id"] == also]


def risk_of(conflict: Conflict) -> Risk:
    rows = list(_rows(conflict.settings))
    return Risk.of_row(next((row for row in rows if row["id"] == conflict.risk), rows[0]))


def marks(hero: Hero, conflict: Conflict) -> int:
    """The dice a hero loses to earlier harm of the kind that this conflict threatens, such as
    to reputation. Wounds are left out, because callers add them in every conflict.
    """
    if not hero.conditions:
        return 0
    risk = risk_of(conflict)
    return 0 if risk.is_health else len(hero.having(risk.mark))


def vet_risks(settings: Settings) -> None:
    risks = listed_risks(settings)
    if not any(risk.is_health for risk in risks):
        raise Refusal("no_health", _("The first risk can be renamed, but not removed."))
    if lacking := next((risk for risk in risks if not all(risk.harms)), None):
        raise Refusal("no_harm", _("Name all three harms of “%(name)s”."), name=lacking.name)
