from collections import Counter
from fractions import Fraction

from games.rules import odds
from games.rules.notation.formula import MOST_REPEATS, OPERATIONS, Formula, Handful, Number
from games.rules.odds import Ways

MOST_STEPS = 30_000  # The budget of computation for the odds of all the rolls in one post.


class TooCostly(Exception):
    pass


class Reckoner:
    """Computes formulas' odds within a shared budget of steps, and gives None beyond it."""

    def __init__(self) -> None:
        self.steps_left = MOST_STEPS

    def spread(self, formula: Formula) -> odds.Spread | None:
        try:
            return odds.spread_of(self._ways(formula))
        except TooCostly:
            return None

    def _spend(self, steps: int) -> None:
        if steps > self.steps_left:
            raise TooCostly
        self.steps_left -= steps

    def _joined(self, left: Ways, right: Ways, sign: str = "+") -> Ways:
        self._spend(len(left) * len(right))
        return odds.joined(left, right, OPERATIONS[sign])

    def _ways(self, formula: Formula) -> Ways:
        if isinstance(formula, Number):
            return {formula.value: 1}
        if isinstance(formula, Handful):
            return self._of_handful(formula)
        return self._joined(self._ways(formula.left), self._ways(formula.right), formula.sign)

    def _of_handful(self, handful: Handful) -> Ways:
        self._spend(len(handful.values))
        die = _after_rerolls(handful)
        if handful.explode and not handful.compound:
            if handful.select:
                # Give up on the odds: keeping or dropping among exploding dice is too costly.
                raise TooCostly
            die = self._exploding(handful, die, scored=True)
        else:
            die = self._exploding(handful, die, scored=False) if handful.explode else die
            if handful.select:
                kept = handful.kept_of(handful.count)
                self._spend(len(die) ** 2 * kept * handful.count**2 // 4)
                return odds.keeping(die, handful.count, kept, handful.keeps_highest, handful.score)
            die = odds.mapped(die, handful.score)
        total = die
        for _more in range(handful.count - 1):
            total = self._joined(total, die)
        return total

    def _exploding(self, handful: Handful, die: Ways, scored: bool) -> Ways:
        """The distribution of one exploding die's total, built from the last explosion back."""
        assert handful.explode is not None
        worth = handful.score if scored else int
        chain = odds.mapped(die, worth)
        for _repeat in range(MOST_REPEATS):
            longer: Counter[int] = Counter()
            stopped = {0: sum(chain.values())}
            for value, ways in die.items():
                rest = chain if value in handful.explode else stopped
                longer.update(self._joined({worth(value): ways}, rest))
            chain = longer
        return chain


def _after_rerolls(handful: Handful) -> Ways:
    values = handful.values
    again = {value for value in values if handful.reroll and value in handful.reroll}
    if not again:
        return dict.fromkeys(values, 1)
    repeats, share = 1 if handful.once else MOST_REPEATS, Fraction(len(again), len(values))
    # A face that triggers a reroll is kept only if it comes up on the last allowed reroll.
    stays = {True: share**repeats, False: sum(share**n for n in range(repeats + 1))}
    return {value: int(stays[value in again] * len(values) ** repeats) for value in values}
