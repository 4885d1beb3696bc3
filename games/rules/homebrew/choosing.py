import re
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any

from games.rules.homebrew.blanks import DIFFICULTIES
from games.rules.homebrew.definition import Check, Definition
from games.rules.homebrew.dice import Attempt, modifiers
from games.rules.homebrew.state import as_it_stands, definition_of
from games.rules.refusal import Refusal
from games.rules.state import Play
from games.rules.translatable import _
from games.rules.turn import require_between


@dataclass(frozen=True)
class Choosing:
    check: int = 0  # The chosen check's id; 0 means the first check that can use the chosen stat.
    stat: int = 0
    difficulty: int | None = None
    advantage: int = 0
    modifier: int = 0
    # The check selected when the form was rendered, to detect that the user picked another.
    shown_check: int | None = None

    @classmethod
    def typed(cls, values: Mapping[str, Any]) -> "Choosing":
        """Parse a form that is still being filled in. Values that are not integers are ignored."""
        texts = {field.name: str(values.get(field.name, "")) for field in fields(cls)}
        return cls(**{n: int(t) for n, t in texts.items() if re.fullmatch(r"-?[0-9]{1,6}", t)})

    @property
    def _is_for_another(self) -> bool:
        return self.shown_check not in (None, self.check)

    @property
    def wants_check(self) -> bool:
        return bool(self.check or (self.stat and not self._is_for_another))

    def chosen_check(self, definition: Definition, begun: Attempt | None = None) -> Check:
        if begun and begun.check.id == self.check:
            return begun.check
        found = definition.check(self.check) if self.check else definition.check_for(self.stat)
        if found is None:
            raise Refusal("no_check", _("Choose one of the checks that the rules now have."))
        return found

    def attempt(self, play: Play, hero: int, begun: Attempt | None = None) -> Attempt:
        """Build a roll from the form. A check already begun ignores the GM's later rule edits."""
        definition = definition_of(play)
        check = self.chosen_check(definition, begun)
        named = {stat.id: stat.name for stat in definition.stats_for(check)}
        if begun and begun.check is check and begun.stat:
            named.setdefault(begun.stat, begun.stat_name)
        if named and self.stat not in (0, *named) and not self._is_for_another:
            raise Refusal("no_stat", _("Choose one of the stats offered."))
        stat = self.stat if self.stat in named else next(iter(named), 0)
        rating = begun.rating if begun and begun.stat == stat else 0
        attempt = Attempt(check, stat, named.get(stat, ""), rating, *self._terms(check))
        return as_it_stands(play, hero, attempt)

    def _terms(self, check: Check) -> tuple[int, int, int]:
        if self._is_for_another:
            return check.difficulty or 0, 0, 0
        given = check.difficulty is not None and self.difficulty is not None
        difficulty = (self.difficulty if given else check.difficulty) or 0
        message = _("The difficulty is %(low)s to %(high)s.")
        require_between(difficulty, DIFFICULTIES[0], DIFFICULTIES[-1], message)
        edges = range(-1, 2) if check.advantage else range(1)
        if self.advantage not in edges or self.modifier not in modifiers(check):
            raise Refusal("bad_terms", _("That check does not take such an advantage or modifier."))
        return difficulty, self.advantage, self.modifier
