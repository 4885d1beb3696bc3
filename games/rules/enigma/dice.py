from dataclasses import dataclass
from fractions import Fraction

from games.rules import odds
from games.rules.dice import Pool, PoolPart
from games.rules.enigma.state import Check, free_effort, step_id_of
from games.rules.state import Boost, Hero, Play

SIDES = 6
OUTCOMES = ("trouble", "success", "brilliant")


def level(hero: Hero, skill_name: str) -> int:
    skill = hero.skill(skill_name)
    return skill.rating if skill else 0


def threshold(skill_level: int, untrained: bool) -> int:
    return SIDES if untrained and not skill_level else SIDES + 1 - skill_level


def base_dice(skill_level: int, untrained: bool) -> int:
    return 1 if untrained and not skill_level else 2


def outcome(successes: int, difficulty: int) -> str:
    return OUTCOMES[(successes >= difficulty) + (successes > difficulty)]


def spread(dice: int, needed_face: int) -> odds.Spread:
    return odds.successes(dice, SIDES, SIDES + 1 - needed_face)


def chances(successes: odds.Spread, difficulty: int) -> dict[str, Fraction]:
    found = dict.fromkeys(OUTCOMES, Fraction(0))
    for count, chance in successes.items():
        found[outcome(count, difficulty)] += chance
    return found


@dataclass(frozen=True)
class Attempt:
    """The dice that a check would roll, and the face each needs, if this much effort is spent."""

    effort: int
    pool: Pool
    threshold: int
    difficulty: int
    boosts: tuple[Boost, ...] = ()

    @classmethod
    def of(cls, play: Play, check: Check, effort: int = 0) -> "Attempt":
        skill_level = level(play.heroes[check.hero], check.skill)
        needed_face = threshold(skill_level, check.untrained)
        # If no die face can succeed, omit talents' bonus dice so the hero does not pay for them.
        boosts = (
            play.boosts_for(step_id_of(play, check), *check.team) if needed_face <= SIDES else ()
        )
        pool = Pool.of(
            PoolPart("dice", base_dice(skill_level, check.untrained)),
            PoolPart("gear", check.gear),
            PoolPart("helper", len(check.helpers)),
            *(PoolPart("talent", boost.dice, boost.name) for boost in boosts),
            PoolPart("effort", effort),
        )
        return cls(effort, pool, needed_face, check.difficulty, boosts)

    @property
    def any_success(self) -> Fraction:
        return 1 - self.chances["trouble"]

    @property
    def hopeless(self) -> bool:
        """Whether a success needs a higher face than the die has, so extra dice are useless."""
        return self.threshold > SIDES

    @property
    def impossible(self) -> bool:
        return self.hopeless or self.pool.size < self.difficulty

    @property
    def successes(self) -> odds.Spread:
        return spread(self.pool.size, self.threshold)

    @property
    def chances(self) -> dict[str, Fraction]:
        return chances(self.successes, self.difficulty)

    def beats(self, theirs: odds.Spread, side: int) -> Fraction:
        """The chance of winning a duel's step against `theirs`. The challenged side wins ties."""
        margin = 1 if side == 0 else 0
        wins = (p * odds.at_least(self.successes, count + margin) for count, p in theirs.items())
        return sum(wins, Fraction(0))


def attempts(play: Play, check: Check) -> list[Attempt]:
    most = 0 if Attempt.of(play, check).hopeless else free_effort(play, check.hero)
    return [Attempt.of(play, check, effort) for effort in range(most + 1)]
