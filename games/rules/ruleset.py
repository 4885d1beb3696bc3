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
"""The state that a move's form depends on, by field name: a label and the current value."""

_OPTIONAL_TEMPLATES = (
    "status",
    "outlook",
    "shared_odds",
    "preset_odds",
    "terms_fields",
    "further_terms",
    "declare_fields",
    "orders_fields",
    "orders_summary",
    "plan_odds",
)


@dataclass(frozen=True)
class OddsInput:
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
    """A named preset, such as "Careful", that fills in the fields of standing orders."""

    key: str
    label: str
    note: str
    values: Values
    chosen: bool
    odds: object = None

    @classmethod
    def among(
        cls, shown: Mapping[str, Any], key: str, label: str, note: str, values: Values
    ) -> "OrdersPreset":

        def same(name: str, value: object) -> bool:
            if isinstance(value, bool):
                return bool(shown.get(name)) == value
            return str(shown.get(name, "")) == str(value)

        return cls(key, label, note, values, all(same(*field) for field in values.items()))


@dataclass(frozen=True)
class SheetTap:
    option: Option
    label: str
    # The stat or feature on a character's sheet that links to this move. If none, a button does.
    key: str = ""


@dataclass(frozen=True)
class NoState:
    pass


class RuleSet:
    """The base of all rule sets. `key`, `name` and `summary` are required. Text is untranslated."""

    key: str
    name: str
    summary: str
    credits = ""
    # The paragraphs of the rules reference page, for a rule set with no template for that page.
    reference: tuple[Rule, ...] = ()
    arc_name = _("Chapter")
    next_arc = _("Begin a new chapter")
    next_arc_note = ""  # Help text that tells the GM the side effects of beginning a new chapter.
    closing_note = ""  # Help text that tells the GM the side effects of closing a scene.

    sheet = SheetSpec()
    settings: tuple[Setting, ...] = ()
    # The rule set's own move classes. Each replaces any shared move of the same `kind`.
    moves: tuple[type[Move], ...] = ()
    odds_inputs: tuple[OddsInput, ...] = ()
    has_conflicts = False
    has_rounds = False
    has_clues = False  # Whether a new campaign starts with clues and knowledge turned on.
    step_name, step_title = _("Step"), _("Step %(number)s")
    rulebook: Rulebook | None = None

    # The types that a scene stores for this rule set: frozen dataclasses. New fields need defaults.
    state_type: type = NoState
    terms_type: type[Terms] = Terms
    orders_type: type[Orders] = Orders
    cost_type: type[Cost] = Cost

    lines: Mapping[str, str] = {}
    # The kinds of event in which a hero is harmed. Summaries, such as recaps, always show them.
    harms: frozenset[str] = frozenset()
    # The kinds of event that say what else came of a roll. A folded step block still shows them.
    consequences: frozenset[str] = frozenset()
    momentous_rolls: frozenset[str] = frozenset()
    # Inbox messages, by kind, for when a hero is cured or a sheet's counter is set or refilled.
    news: Mapping[str, str] = {}
    # Display text for the values in an event's data, as {data key: {value: text}}.
    words: Mapping[str, Mapping[str, str]] = {}
    # The words for each reason that adds dice to a pool.
    reasons: Mapping[str, tuple[str, str]] = {}

    hero_keys: frozenset[str] = frozenset()
    """The rule set's own keys that hold hero ids in state and events. An import renumbers them."""

    amount_keys: frozenset[str] = frozenset()
    """The rule set's own keys for numbers that become dice counts. An import limits their size."""

    export_blanks: Mapping[str, Any] = {}
    """Blank values of this rule set's keys, which export format 1 puts on every character."""

    @cached_property
    def templates(self) -> dict[str, list[str]]:
        """The templates to try, in order, for each part of a page that a rule set may fill."""
        return {name: [*self._own(name), "rulesets/nothing.html"] for name in _OPTIONAL_TEMPLATES}

    def _own(self, template: str) -> list[str]:
        of_rounds = [f"rounds/{template}.html"] if self.has_rounds else []
        return [f"rulesets/{self.key}/{template}.html", *of_rounds]

    def move_templates(self, kind: str) -> list[str]:
        return [*self._own(kind), f"moves/{kind}.html", "moves/plain.html"]

    @property
    def plan_templates(self) -> list[str]:
        """The templates to try for the part of a move's form that updates as fields change."""
        usual = "rounds/free_roll.html" if self.has_rounds else "moves/plan_odds.html"
        return [f"rulesets/{self.key}/plan.html", usual]

    def with_defaults(self, chosen: Settings, translate: Translate = str) -> dict[str, Any]:
        settings = {s.name: chosen.get(s.name, s.default) for s in self.settings}
        if self.rulebook:
            settings[RULEBOOK] = chosen.get(RULEBOOK) or self.rulebook.starter(translate)
        return settings

    def vet_settings(self, settings: Settings) -> None:
        """Refuse a combination of campaign settings that makes no sense."""

    def sheet_for(self, settings: Settings) -> SheetSpec:
        return self.sheet

    def risks(self, settings: Settings, also: int = 0) -> dict[int, str]:
        """What a scene or conflict can endanger, such as reputation, as {id: untranslated name}.
        The one whose id is `also` is listed even if the GM has since removed it.
        """
        return {}

    def points(self, skill: Skill, settings: Settings) -> int:
        return skill.rating

    def converted(self, skill: Skill, old: Settings, new: Settings) -> Skill:
        """Convert a skill so that its odds under the `new` settings match those under `old`."""
        return skill

    def after_conversion(self, kept: Settings) -> Settings:
        return kept

    def reference_details(self, settings: Settings) -> object:
        return None

    def exported(self, hero: Hero, texts: Mapping[str, str]) -> dict[str, Any]:
        return {
            "tracks": {key: {"value": t.value, "size": t.size} for key, t in hero.tracks.items()},
            "conditions": [
                {"kind": c.spec.key, "scene": c.scene, "step": c.step, "passing": c.passing}
                for c in hero.conditions
            ],
            "texts": dict(texts),
        }

    def imported(self, character: Mapping[str, Any]) -> Mapping[str, Any]:
        return character

    def vet_moved(self, play: Play) -> None:
        """Raise ValueError if an imported scene's state is one that play could not have reached."""

    def options(self, play: Play) -> Iterator[Option]:
        return iter(())

    def automatic(self, play: Play) -> Iterator[Move]:
        """Yield the moves to make without asking: standing orders, and moves for absent players."""
        return iter(())

    def pending(self, play: Play) -> bool:
        """Whether a roll is owed, which keeps the scene from closing."""
        return False

    def rolls_under_way(self, play: Play) -> int:
        """Count the pending checks, which an edit to the rules will not affect.
        Overrides must not read `play.heroes`, which the caller leaves empty.
        """
        return 0

    def depart(self, turn: Turn, hero: int) -> None:
        """A hook that is called when a hero leaves a scene."""

    def talents_paid_with(self, play: Play) -> TrackSpec | None:
        talents = self.sheet_for(play.context.settings).talents
        return talents.paid_with if talents else None

    def rolls_ahead(self, play: Play, hero: int) -> list[RollAhead]:
        return []

    def drop_order(self, turn: Turn, hero: int, step_id: int) -> None:
        """Cancel a hero's automatic roll, because a talent meant to boost it fell through."""

    def announce_payment(self, turn: Turn, hero: int, cost: int, step_id: int) -> None:
        turn.emit("talent_paid", hero, step_id, cost=cost)

    def status(self, play: Play) -> object:
        """Template data for the rule set's summary of a scene. It must hold no secrets."""
        return None

    def shared_odds(self, play: Play) -> object:
        """Template data for a chance that is the same for several allies, and so on no card."""
        return None

    def open_checks(self, play: Play) -> list[OpenCheck]:
        """The checks that are waiting to be rolled outside a conflict."""
        return []

    def sheet_taps(self, play: Play, hero: int) -> list[SheetTap]:
        return []

    def stopped(self, play: Play) -> tuple[int, ...]:
        return ()

    def is_hopeless(self, play: Play, option: Option) -> bool:
        """Whether a roll, or the stop beside it, is in a step that its side can no longer win."""
        return False

    def skill_to_roll(self, play: Play, option: Option) -> str:
        return ""

    def inputs(self, play: Play, option: Option) -> tuple[Input, ...]:
        return ()

    def starting_values(self, play: Play, option: Option) -> Values:
        return {}

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        """The data for a move's template, such as the odds for the `values` chosen so far."""
        return None

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        """A move's one-tap buttons on the GM's phone remote, or None for the default ones."""
        return None

    def concerns(self, play: Play, option: Option) -> int:
        """The id of the hero that a GM's move targets, or 0 if it targets none."""
        return next((c.hero for c in self.open_checks(play) if c.id == option.target_id), 0)

    def shown(self, play: Play, option: Option) -> Shown:
        """The facts that a move's form showed. The move is refused if they have since changed."""
        return {}

    def charts(self, inputs: Mapping[str, int], settings: Settings) -> list[Chart]:
        return []
