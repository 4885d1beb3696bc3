from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache

from games.rules import odds
from games.rules.dice import (
    COUNT,
    HIGHEST,
    KEPT,
    LOWEST,
    UNDER,
    Dice,
    Pool,
    PoolPart,
    Throw,
    count_hits,
    mark_kept,
)
from games.rules.homebrew.definition import FUDGE, Check, Outcome

MOST_POOL = 30


def modifiers(check: Check) -> range:
    most = 5 if check.is_pool else max(5, check.sides // 2)
    return range(-most, most + 1) if check.modifier else range(1)


@dataclass(frozen=True)
class Attempt:
    # A copy of the check's rules, so that the GM's later edits do not affect this roll.
    check: Check
    stat: int = 0
    stat_name: str = ""
    rating: int = 0
    difficulty: int = 0
    advantage: int = 0  # 1 for advantage, -1 for disadvantage, 0 for neither.
    modifier: int = 0

    @property
    def title(self) -> str:
        return " · ".join(dict.fromkeys(filter(None, (self.check.name, self.stat_name))))

    @property
    def described(self) -> str:
        return f"{self.title} · {self.formula}"

    @property
    def terms(self) -> dict[str, int]:
        return {
            "check": self.check.id,
            "stat": self.stat,
            "difficulty": self.difficulty,
            "advantage": self.advantage,
            "modifier": self.modifier,
        }

    @property
    def _wanted_dice(self) -> int:
        return self.check.dice + self.rating + self.advantage + self.modifier

    @property
    def takes_lower(self) -> bool:
        return self.check.reading == HIGHEST and self._wanted_dice < 1

    @property
    def pool(self) -> Pool:
        check = self.check
        edge = "advantage" if self.advantage > 0 else "disadvantage"
        if not check.is_pool:
            return Pool.of(PoolPart("dice", check.dice), PoolPart(edge, abs(self.advantage)))
        if self._wanted_dice < 1:
            return Pool.of(PoolPart("empty_pool", 2 if self.takes_lower else 1))
        if self._wanted_dice > MOST_POOL:
            return Pool.plain(MOST_POOL)
        parts = (
            PoolPart("dice", check.dice),
            PoolPart("stat", self.rating, self.stat_name),
            PoolPart(edge, self.advantage),
            PoolPart("modifier", self.modifier),
        )
        return Pool.of(*sorted(parts, key=lambda part: part.count < 0))

    @property
    def _added(self) -> int:
        return 0 if self.check.is_pool or self.check.reading == UNDER else self.bonus

    @property
    def bonus(self) -> int:
        return self.rating + self.modifier

    @property
    def against(self) -> int | None:
        if self.check.reading == UNDER:
            return self.bonus - self.difficulty
        return None if self.check.difficulty is None else self.difficulty

    def margin(self, result: int) -> int:
        """How far a roll beats its target number (0 if it has none). This selects the outcome."""
        return (result - (self.against or 0)) * (-1 if self.check.reading == UNDER else 1)

    @property
    def _kept(self) -> tuple[int, bool]:
        """How many of the rolled dice count, and whether those are the highest or the lowest."""
        if self.check.reading == HIGHEST:
            return 1, not self.takes_lower
        return self.check.dice, (self.advantage >= 0) != (self.check.reading == UNDER)

    @property
    def _shift(self) -> int:
        return -2 if self.check.die == FUDGE else 0

    @property
    def formula(self) -> str:
        (kept, highest), size = self._kept, self.pool.size
        text = f"{size}{self.check.die}"
        if self.check.reading == COUNT:
            text += f">={self.check.hit}"
        elif kept < size:
            text += f"{'kh' if highest else 'kl'}{kept}"
        text += f"{self._added:+}" if self._added else ""
        if self.against is None:
            return text
        return f"{text} {'≤' if self.check.reading == UNDER else 'vs'} {self.against}"

    def roll(self, dice: Dice) -> tuple[Throw, Outcome]:
        check, sides = self.check, self.check.sides
        faces = tuple(dice(self.pool.size, sides))
        if check.reading == COUNT:
            counted = count_hits(sides, faces, range(check.hit, sides + 1))
            throw = replace(counted, against=self.against)
            return throw, check.outcome_of(self.margin(throw.result))
        critical = self._may_be_critical and faces.count(sides) > 1
        kept, highest = self._kept
        marks = mark_kept(faces, faces.count(sides) if critical else kept, highest)
        values = [f + self._shift for f, mark in zip(faces, marks, strict=True) if mark == KEPT]
        throw = Throw(
            LOWEST if self.takes_lower else check.reading,
            sides,
            faces,
            marks,
            sum(values[:kept]) + self._added,
            modifier=self._added,
            shift=self._shift,
            against=self.against,
        )
        return throw, check.outcome_of(self.margin(throw.result + critical))

    @property
    def _may_be_critical(self) -> bool:
        return self.check.reading == HIGHEST and self.check.critical and not self.takes_lower

    @property
    def spread(self) -> odds.Spread:
        """The chance of each result of the roll. A critical scores the die's top face plus 1."""
        size, sides = self.pool.size, self.check.sides
        if self.check.reading == COUNT:
            return odds.successes(size, sides, sides - self.check.hit + 1)
        if self.check.reading == HIGHEST and not self.takes_lower:
            return _highest(size, sides, self._may_be_critical)
        kept, highest = self._kept
        more = kept * self._shift + self._added
        return {total + more: p for total, p in _best_of(size, sides, kept, highest).items()}

    @property
    def chances(self) -> list[Fraction]:
        chances = dict.fromkeys(self.check.outcomes, Fraction(0))
        for result, chance in self.spread.items():
            chances[self.check.outcome_of(self.margin(result))] += chance
        return list(chances.values())


@lru_cache(maxsize=256)
def _best_of(size: int, sides: int, kept: int, highest: bool) -> odds.Spread:
    return odds.spread_of(odds.keeping(dict.fromkeys(range(1, sides + 1), 1), size, kept, highest))


@lru_cache(maxsize=256)
def _highest(size: int, sides: int, critical: bool) -> odds.Spread:
    ways = {face: face**size - (face - 1) ** size for face in range(1, sides + 1)}
    if critical and size > 1:
        just_one = size * (sides - 1) ** (size - 1)
        ways |= {sides: just_one, sides + 1: ways[sides] - just_one}
    return odds.spread_of(ways)
