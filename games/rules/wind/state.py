from dataclasses import dataclass

from games.rules.state import Play

PHASES = ("initial", "repeat", "second_repeat")
INITIAL, REPEAT, SECOND_REPEAT = range(3)
HARMS = ("puzzled", "wounded", "out")


@dataclass(frozen=True)
class Fighter:
    """A hero within one locked step."""

    hero: int
    side: int
    stopped: bool = False
    rolled: str = ""  # The skill rolled in this phase.
    successes: int = 0
    failed: tuple[str, ...] = ()  # A skill for each die that failure has cost it (W4).

    @property
    def deciding(self) -> bool:
        return not self.stopped and not self.rolled


@dataclass(frozen=True)
class Round:
    fighters: tuple[Fighter, ...]
    phase: int = INITIAL

    def fighter(self, hero: int) -> Fighter | None:
        return next((fighter for fighter in self.fighters if fighter.hero == hero), None)

    def standing(self, side: int) -> list[Fighter]:
        return [f for f in self.fighters if f.side == side and not f.stopped]

    def total(self, side: int) -> int:
        return sum(fighter.successes for fighter in self.fighters if fighter.side == side)


@dataclass(frozen=True)
class Fall:
    """Going out of action in a step with this stake."""

    hero: int
    step: int
    stake: int
    about: str = ""  # The conflict's.


@dataclass(frozen=True)
class WindState:
    round: Round | None = None
    owed: tuple[Fall, ...] = ()  # Wind rolls yet to be made.
    mortal: tuple[Fall, ...] = ()  # Failed wind rolls: their players may choose death.


def wind_state(play: Play) -> WindState:
    state: WindState = play.ruleset_state
    return state


def current_round(play: Play) -> Round:
    running = wind_state(play).round
    assert running is not None
    return running
