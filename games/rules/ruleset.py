"""The one interface through which the engine, and the rest of the app, reach a rule set."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from games.rules.moves import Input, Move, Option, Shortcut
from games.rules.rulebook import RULEBOOK, Rulebook, Translate
from games.rules.settings import Setting
from games.rules.sheet import SheetSpec
from games.rules.state import Cost, Hero, OpenCheck, Orders, Play, RollAhead, Settings, Skill, Terms
from games.rules.tracks import TrackSpec
from games.rules.translatable import _
from games.rules.turn import Turn

Values = dict[str, Any]
"""A form's values, by the names of its fields."""
Shown = dict[str, tuple[str, object]]
"""What a move's form rests on, by the name of its field: a label, and its present value."""

_OPTIONAL_TEMPLATES = (
    "status",
    "outlook",
    "preset_odds",
    "terms_fields",
    "declare_fields",
    "orders_fields",
    "orders_summary",
    "plan_odds",
)


@dataclass(frozen=True)
class OddsInput:
    """A number that the odds page lets its reader choose."""

    name: str
    label: str
    values: range
    default: int


@dataclass(frozen=True)
class Chart:
    title: str
    bars: tuple[tuple[str | int, Fraction], ...]


@dataclass(frozen=True)
class Rule:
    """A paragraph of the rules reference. A move's `rule` links to its anchor."""

    anchor: str
    heading: str
    text: str


@dataclass(frozen=True)
class OrdersPreset:
    """A plain choice that fills in the fields of standing orders."""

    key: str
    label: str
    note: str
    values: Values
    chosen: bool
    odds: object = None  # For its `plan_odds` template.

    @classmethod
    def among(
        cls, shown: Mapping[str, Any], key: str, label: str, note: str, values: Values
    ) -> "OrdersPreset":
        """`shown` are the form's values, as computed or as typed."""

        def same(name: str, value: object) -> bool:
            if isinstance(value, bool):
                return bool(shown.get(name)) == value
            return str(shown.get(name, "")) == str(value)

        return cls(key, label, note, values, all(same(*field) for field in values.items()))


@dataclass(frozen=True)
class SheetTap:
    option: Option
    label: str  # As it is shown.
    stat: str = ""  # The key of the stat to tap. With none, it has a button of its own.


@dataclass(frozen=True)
class NoState:
    pass


class RuleSet:
    """Only `key`, `name` and `summary` have no default. Wording is English, ready for gettext."""

    key: str
    name: str
    summary: str
    credits = ""
    reference: tuple[Rule, ...] = ()  # Or a template `reference.html`, or one for each language.
    arc_name = _("Chapter")  # What a run of scenes is called.
    next_arc = _("Begin a new chapter")
    next_arc_note = ""  # What else that does.
    closing_note = ""  # What else closing a scene does.

    sheet = SheetSpec()
    settings: tuple[Setting, ...] = ()
    moves: tuple[type[Move], ...] = ()  # One of the same kind as the frame's takes its place.
    odds_inputs: tuple[OddsInput, ...] = ()  # With none, it has no page of odds.
    has_conflicts = False  # See ConflictRuleSet.
    has_rounds = False  # See RoundRuleSet.
    step_name, step_title = _("Step"), _("Step %(number)s")
    rulebook: Rulebook | None = None  # If the GM writes its rules.

    # What a scene stores for it: frozen dataclasses, whose new fields need defaults.
    state_type: type = NoState
    terms_type: type[Terms] = Terms
    orders_type: type[Orders] = Orders
    cost_type: type[Cost] = Cost

    lines: Mapping[str, str] = {}  # The wording of its events.
    # The events that a folded card, a recap and the table tell.
    harms: frozenset[str] = frozenset()
    momentous_rolls: frozenset[str] = frozenset()  # The occasions that the table stops for.
    news: Mapping[str, str] = {}  # Of its news: cures, `<track>_set` and `<track>_refilled`.
    words: Mapping[str, Mapping[str, str]] = {}  # Of values in events, by their key.
    reasons: Mapping[str, tuple[str, str]] = {}  # Of a pool's parts.

    hero_keys: frozenset[str] = frozenset()
    """Where its own state and events hold heroes' ids, beside the keys in `rules/moving.py`."""

    amount_keys: frozenset[str] = frozenset()
    """The same for numbers that become dice, which a file may not make huge."""

    export_blanks: Mapping[str, Any] = {}
    """Keys that version 1 of the export gives to the characters of every rule set."""

    @cached_property
    def templates(self) -> dict[str, list[str]]:
        """For each part of a page that it may fill, the templates to try."""
        return {name: [*self._own(name), "rulesets/nothing.html"] for name in _OPTIONAL_TEMPLATES}

    def _own(self, template: str) -> list[str]:
        of_rounds = [f"rounds/{template}.html"] if self.has_rounds else []
        return [f"rulesets/{self.key}/{template}.html", *of_rounds]

    def move_templates(self, kind: str) -> list[str]:
        return [*self._own(kind), f"moves/{kind}.html", "moves/plain.html"]

    @property
    def plan_templates(self) -> list[str]:
        """For the part of a move's form that follows what has been chosen in it."""
        usual = "rounds/free_roll.html" if self.has_rounds else "moves/plan_odds.html"
        return [f"rulesets/{self.key}/plan.html", usual]

    # Settings and sheets

    def with_defaults(self, chosen: Settings, translate: Translate = str) -> dict[str, Any]:
        settings = {s.name: chosen.get(s.name, s.default) for s in self.settings}
        if self.rulebook:
            settings[RULEBOOK] = chosen.get(RULEBOOK) or self.rulebook.starter(translate)
        return settings

    def vet_settings(self, settings: Settings) -> None:
        """Refuse settings that make no sense together."""

    def sheet_for(self, settings: Settings) -> SheetSpec:
        """The sheet in a campaign with these settings."""
        return self.sheet

    def risks(self, settings: Settings, also: int = 0) -> dict[int, str]:
        """What a scene or a conflict can put at risk, by id. Each name is one of `words["risk"]`.

        `also` is listed even if the GM has since removed it.
        """
        return {}

    def points(self, skill: Skill, settings: Settings) -> int:
        """How much of a new character's budget the skill takes."""
        return skill.rating

    def converted(self, skill: Skill, old: Settings, new: Settings) -> Skill:
        """The skill that has the same chances under new settings."""
        return skill

    def after_conversion(self, kept: Settings) -> Settings:
        """The settings of a conflict under way, once the sheets have been converted under it."""
        return kept

    def reference_details(self, settings: Settings) -> object:
        """What its `reference` template shows of a campaign's settings."""
        return None

    def exported(self, hero: Hero, texts: Mapping[str, str]) -> dict[str, Any]:
        """Its part of a character in the JSON export."""
        return {
            "tracks": {key: {"value": t.value, "size": t.size} for key, t in hero.tracks.items()},
            "conditions": [
                {"kind": c.spec.key, "scene": c.scene, "step": c.step, "passing": c.passing}
                for c in hero.conditions
            ],
            "texts": dict(texts),
        }

    def imported(self, character: Mapping[str, Any]) -> Mapping[str, Any]:
        """From its own `exported` to the usual `tracks`, `conditions` and `texts`."""
        return character

    # Play

    def vet_moved(self, play: Play) -> None:
        """Raises ValueError for a state from a file that no game here could have reached."""

    def options(self, play: Play) -> Iterator[Option]:
        """Which of its moves are open, and to whom."""
        return iter(())

    def automatic(self, play: Play) -> Iterator[Move]:
        """Moves that nobody needs to be asked about: orders, and those of the absent."""
        return iter(())

    def pending(self, play: Play) -> bool:
        """Whether a roll is owed, which keeps the scene from closing."""
        return False

    def rolls_under_way(self, play: Play) -> int:
        """How many rest on the `rulebook` as it stood when they began. `play` has no heroes."""
        return 0

    def depart(self, turn: Turn, hero: int) -> None:
        """The scene has ended for this hero."""

    def posted(self, turn: Turn, seat: int) -> None:
        """This seat has added to the story."""

    # Talents

    def talents_paid_with(self, play: Play) -> TrackSpec | None:
        talents = self.sheet_for(play.context.settings).talents
        return talents.paid_with if talents else None

    def rolls_ahead(self, play: Play, hero: int) -> list[RollAhead]:
        return []

    def drop_order(self, turn: Turn, hero: int, step_id: int) -> None:
        """A hero's talent will not join this roll, so whoever makes it is asked first."""

    def announce_payment(self, turn: Turn, hero: int, cost: int, step_id: int) -> None:
        turn.emit("talent_paid", hero, step_id, cost=cost)

    # Pages

    def status(self, play: Play) -> object:
        """What all are shown by its `status` template, and on a live card by `outlook`."""
        return None

    def open_checks(self, play: Play) -> list[OpenCheck]:
        """Each has a card that fills in live. Its events are put there by `turn.show_under`."""
        return []

    def sheet_taps(self, play: Play, hero: int) -> list[SheetTap]:
        """The moves that begin with a tap on the hero's sheet."""
        return []

    def stopped(self, play: Play) -> tuple[int, ...]:
        """The heroes who will roll no more in this step."""
        return ()

    def skill_to_roll(self, play: Play, option: Option) -> str:
        """If the move is a roll of one skill, which then names its button."""
        return ""

    def inputs(self, play: Play, option: Option) -> tuple[Input, ...]:
        """The fields of a move that has no template."""
        return ()

    def starting_values(self, play: Play, option: Option) -> Values:
        return {}

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        """What the template of a move shows, such as odds for the `values` chosen so far."""
        return None

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        """How the GM's remote makes this move. With none, the frame's way or else a link."""
        return None

    def concerns(self, play: Play, option: Option) -> int:
        """The hero that one of the GM's moves is about, whose name tells it from its like."""
        return next((c.hero for c in self.open_checks(play) if c.id == option.target_id), 0)

    def shown(self, play: Play, option: Option) -> Shown:
        """What must not have changed between showing a move's form and making the move."""
        return {}

    def charts(self, inputs: Mapping[str, int], settings: Settings) -> list[Chart]:
        return []
