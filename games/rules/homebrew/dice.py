"""One try at a check: its terms, its dice, and what they come to."""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor

from games.rules.dice import (
    CANCELLER,
    COUNT,
    HIGHEST,
    HIT,
    LOWEST,
    MISS,
    UNDER,
    Dice,
    Pool,
    PoolPart,
    Throw,
    mark_kept,
)
from games.rules.homebrew.checks import TONES, Aid, Check, Choice, Outcome
from games.rules.homebrew.reading import Fall, Handful, falls
from games.rules.notation.formula import MOST_REPEATS

MOST_POOL = 30
LONGEST_TITLE = 120


def modifiers(check: Check) -> range:
    most = 5 if check.is_pool else max(5, check.sides // 2)
    return range(-most, most + 1) if check.modifier else range(1)


@dataclass(frozen=True)
class ClockChosen:
    """A clock that a check moves. An archive gives clocks new ids, so the name is kept too."""

    id: int = 0
    name: str = ""


@dataclass(frozen=True)
class Offer:
    text: str
    amount: int
    taken: bool = False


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
    second: int = 0
    second_name: str = ""
    second_rating: int = 0
    chosen: tuple[int, ...] = ()  # For each of the check's choices, its option's place, or -1.
    target: int = 0
    clocks: tuple[ClockChosen, ...] = ()  # One for each of the check's `clocks`.
    offer: Offer | None = None
    # These two are worked out from the sheets for each use. See `standing.as_it_stands`.
    extras: tuple[Aid, ...] = ()  # An ally's help, and the bonuses left by earlier rolls.
    veiled: bool = False  # The difficulty is a secret NPC's stat.

    @property
    def title(self) -> str:
        stats = " + ".join(filter(None, (self.stat_name, self.second_name)))
        return " · ".join(dict.fromkeys(filter(None, (self.check.name, stats))))[:LONGEST_TITLE]

    @property
    def places(self) -> list[tuple[Choice, int]]:
        return list(zip(self.check.choices, self.chosen, strict=False))

    @property
    def options(self) -> list[Aid]:
        return [choice.options[place] for choice, place in self.places if place >= 0]

    @property
    def choices_made(self) -> list[str]:
        return [
            f"{choice.name}: {choice.options[place].name}" if choice.usual == 0 else choice.name
            for choice, place in self.places
            if place >= 0
        ]

    @property
    def described(self) -> str:
        return " · ".join(filter(None, (self.title, self.formula, *self.choices_made)))

    @property
    def terms(self) -> dict[str, int]:
        return {
            "check": self.check.id,
            "stat": self.stat,
            "second": self.second,
            "difficulty": 0 if self.check.against else self.difficulty,
            "advantage": self.advantage,
            "modifier": self.modifier,
            "target": self.target,
        }

    def is_like(self, other: "Attempt") -> bool:
        mine, theirs = ((a.terms, a.chosen, a.offer) for a in (self, other))
        return mine == theirs

    @cached_property
    def aids(self) -> list[Aid]:
        taken = [self.check.aid("", self.offer.amount)] if self.offer and self.offer.taken else []
        return [*self.options, *taken, *self.extras]

    @cached_property
    def _parts(self) -> list[PoolPart]:
        edge = "advantage" if self.advantage > 0 else "disadvantage"
        parts = [PoolPart("stat" if aid.name else "offer", aid.dice, aid.name) for aid in self.aids]
        if not self.check.is_pool:
            return [PoolPart("dice", self.check.dice), *parts, PoolPart(edge, abs(self.advantage))]
        return [
            PoolPart("dice", self.check.dice),
            PoolPart("stat", self.rating, self.stat_name),
            PoolPart("stat", self.second_rating, self.second_name),
            PoolPart(edge, self.advantage),
            PoolPart("modifier", self.modifier),
            *parts,
        ]

    @property
    def _dropped(self) -> int:
        return 0 if self.check.is_pool else abs(self.advantage)

    @property
    def _wanted_dice(self) -> int:
        return sum(part.count for part in self._parts) - self._dropped

    @property
    def takes_lower(self) -> bool:
        return self.check.reading == HIGHEST and self._wanted_dice < 1

    @property
    def pool(self) -> Pool:
        if self._wanted_dice < 1:
            return Pool.of(PoolPart("empty_pool", 2 if self.takes_lower else 1 + self._dropped))
        if self._wanted_dice > MOST_POOL:
            return Pool.plain(MOST_POOL + self._dropped)
        return Pool.of(*sorted(self._parts, key=lambda part: part.count < 0))

    @cached_property
    def bonus(self) -> int:
        """The number that is added to the result or, in a roll under a stat, that is the stat."""
        own = 0 if self.check.is_pool else self.rating + self.second_rating + self.modifier
        return own + sum(aid.number for aid in self.aids)

    @property
    def added(self) -> int:
        return 0 if self.check.reading == UNDER else self.bonus

    @property
    def against(self) -> int | None:
        if self.check.reading == UNDER:
            return self.bonus - self.difficulty
        return self.difficulty if self.check.has_difficulty else None

    def margin(self, result: int) -> int:
        """How far a roll beats its target number (0 if it has none). This selects the band."""
        return (result - (self.against or 0)) * (-1 if self.check.reading == UNDER else 1)

    @property
    def _may_be_critical(self) -> bool:
        return self.check.reading == HIGHEST and self.check.critical and not self.takes_lower

    @cached_property
    def handful(self) -> Handful:
        check, size = self.check, self.pool.size
        kept, highest = size - self._dropped, (self.advantage >= 0) != (check.reading == UNDER)
        if check.reading == HIGHEST:
            kept, highest = 1, not self.takes_lower
        watched = [(o.face, o.times) for o in check.outcomes if o.face is not None]
        watched += [(check.sides, 2)] * self._may_be_critical
        counted = (check.hit, check.cancels) if check.reading == COUNT else (0, 0)
        return Handful(
            *(check.reading, check.sides, size, kept, highest, check.shift),
            *(*counted, check.explodes, tuple(watched)),
        )

    @property
    def formula(self) -> str:
        """A plain sum in dice notation. Other rolls are put into words where they are shown."""
        if self.check.is_pool or self.advantage:
            return ""
        text = f"{self.pool.size}{self.check.die}" + (f"{self.added:+}" if self.added else "")
        if self.against is None or self.veiled:
            return text
        return f"{text} {'≤' if self.check.reading == UNDER else 'vs'} {self.against}"

    def within(self, outcome: Outcome) -> int:
        """The highest roll that is within an outcome's share of the stat."""
        return floor((self.against or 0) * outcome.fraction)

    def judged(self, fall: Fall) -> tuple[Outcome, int]:
        """A roll's outcome and its margin. Named faces and totals come before shares of the stat,
        and those before bands. Of several named ones, a bad one wins, or else the best.
        """
        check, critical = self.check, self._may_be_critical and fall.tally[-1] > 1
        margin = self.margin(fall.score + self.added + critical)
        with_faces = (outcome for outcome in check.outcomes if outcome.face is not None)
        shown = [o for o, count in zip(with_faces, fall.tally, strict=False) if count >= o.times]
        if named := [o for o in check.outcomes if o in shown or fall.score in o.totals]:
            return (named[0] if named[0].is_bad else named[-1]), margin
        if shares := [o for o in check.outcomes if o.share and fall.score <= self.within(o)]:
            return min(shares, key=lambda outcome: outcome.fraction), margin
        bands = check.bands
        # A result beyond all the bands gets the first or the last.
        return next((o for o in bands if o.high is None or margin <= o.high), bands[-1]), margin

    def standing(self, outcome: Outcome, margin: int) -> tuple[int, ...]:
        """What two opposed rolls are compared by: the outcome, and then the result."""
        return TONES.index(outcome.tone), self.check.outcomes.index(outcome), margin

    def _chains(self, dice: Dice) -> list[list[int]]:
        sides = self.check.sides
        chains = [[face] for face in dice(self.pool.size, sides)]
        for chain in chains if self.check.explodes else ():
            while chain[-1] == sides and len(chain) <= MOST_REPEATS:
                chain += dice(1, sides)
        return chains

    def roll(self, dice: Dice) -> tuple[Throw, Outcome, int]:
        check, handful, chains = self.check, self.handful, self._chains(dice)
        values, faces = list(map(sum, chains)), [face for chain in chains for face in chain]
        fall = handful.fall(values)
        critical = self._may_be_critical and fall.tally[-1] > 1
        kept = values.count(check.sides) if critical else handful.kept
        of_dice = zip(chains, mark_kept(values, kept, handful.highest), strict=True)
        marks = [self._mark(face, mark) for chain, mark in of_dice for face in chain]
        goes_on = [n < len(chain) for chain in chains for n, _face in enumerate(chain, 1)]
        throw = Throw(
            LOWEST if self.takes_lower else check.reading,
            check.sides,
            tuple(faces),
            tuple(marks),
            fall.score + self.added,
            hitting=(check.hit, check.sides) if check.reading == COUNT else (),
            modifier=self.added,
            shift=check.shift,
            against=None if self.veiled else self.against,
            exploded=tuple(place for place, more in enumerate(goes_on) if more),
        )
        return throw, *self.judged(fall)

    def _mark(self, face: int, mark: str) -> str:
        counts = self.check.reading == COUNT
        return {1: HIT, 0: MISS, -1: CANCELLER}[self.handful.worth(face)] if counts else mark

    @property
    def ways(self) -> Counter[tuple[Outcome, int]]:
        """The ways to roll each outcome with each margin. Empty if that takes too long to say."""
        found: Counter[tuple[Outcome, int]] = Counter()
        for fall, ways in falls(self.handful).ways.items():
            found[self.judged(fall)] += ways
        return found

    @property
    def chances(self) -> list[Fraction]:
        """The chance of each outcome, or none at all if that takes too long to say."""
        ways = self.ways
        by_outcome = dict.fromkeys(self.check.outcomes if ways else (), 0)
        for (outcome, _margin), count in ways.items():
            by_outcome[outcome] += count
        total = ways.total()
        return [Fraction(count, total) for count in by_outcome.values()]

    def text_of(self, outcome: Outcome) -> str:
        """What an outcome means. The texts of the options taken stand in for its own."""
        texts = (each for option in self.options for each in option.texts)
        return " ".join(t.text for t in texts if t.outcome == outcome.name) or outcome.text
