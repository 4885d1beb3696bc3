"""A check as its GM defined it. Rules and scenes both store these: new fields need defaults."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from games.rules.dice import COUNT, HIGHEST, SUM

# What a check's stat may be, besides the id of a stat, a track or a group.
NO_STAT, ANY_STAT, ANY_DERIVED = 0, -1, -2
FUDGE = "dF"
TONES = ("failure", "mixed", "success", "brilliant")
BY_GM, BY_PLAYER = "gm", "player"
ROLLER, TARGET, NOBODY = "roller", "target", "nobody"
TRACK, CLOCK, BONUS = "track", "clock", "bonus"


@dataclass(frozen=True)
class Effect:
    kind: str = TRACK
    by: str = "1"  # A formula.
    on: str = (
        ROLLER  # Whose track or bonus it is. A shared track is the party's, whatever this says.
    )
    track: int = 0
    clock: str = (
        ""  # What the clock stands for. Each roll says which of the scene's clocks that is.
    )
    stat: int = 0  # The stat whose next roll gets a bonus; 0 for the next roll of any.
    reads_target: bool = False  # Whether its formula uses the target's numbers.


@dataclass(frozen=True)
class Outcome:
    """A band of results from `low` to `high`, unless it has a `share`, `totals` or a `face`."""

    name: str
    low: int | None = None
    high: int | None = None
    tone: str = "success"
    narrator: str = BY_GM
    text: str = ""
    share: str = ""  # The roll is within this fraction of the stat, as in "1/5".
    totals: tuple[int, ...] = ()  # The dice come to one of these, before anything is added.
    face: int | None = None  # At least `times` of the dice that count show this.
    times: int = 1
    effects: tuple[Effect, ...] = ()
    pick: int = 0  # How many of the lines of `among` its roller chooses.
    among: str = ""

    @staticmethod
    def upgraded(data: dict[str, Any]) -> dict[str, Any]:
        """An outcome was once stored, and written in files, with one `track` and its `change`."""
        rest = {name: value for name, value in data.items() if name not in ("track", "change")}
        old = [{"track": data["track"], "by": str(data.get("change"))}] if data.get("track") else []
        return {"effects": old, **rest}

    @property
    def is_band(self) -> bool:
        return not (self.share or self.totals or self.face is not None)

    @property
    def fraction(self) -> Fraction:
        return Fraction(self.share or 1)

    @property
    def is_bad(self) -> bool:
        return self.tone in TONES[:2]

    @property
    def lines(self) -> list[str]:
        return [line.strip() for line in self.among.splitlines() if line.strip()]


@dataclass(frozen=True)
class Rewording:
    outcome: str
    text: str


@dataclass(frozen=True)
class Aid:
    """What an option, or an ally's help, adds to a roll, and what it does to a track in return."""

    name: str = ""
    dice: int = 0
    number: int = 0
    track: int = 0
    change: int = 0
    texts: tuple[Rewording, ...] = ()


@dataclass(frozen=True)
class Choice:
    """A lone option is taken or left. Of several, one always holds, and the first is the usual."""

    name: str
    by: str = BY_PLAYER
    options: tuple[Aid, ...] = ()

    @property
    def usual(self) -> int:
        return 0 if len(self.options) > 1 else -1


@dataclass(frozen=True)
class Check:
    id: int
    name: str
    outcomes: tuple[Outcome, ...]  # Sorted from the worst to the best.
    text: str = ""
    reading: str = SUM
    dice: int = 2
    die: str = "d6"
    stat: int = ANY_STAT
    hit: int = 5  # The lowest face that is a hit, in a check that counts hits.
    # If true and only the highest die counts, two top faces score one more: two sixes give 7.
    critical: bool = False
    difficulty: int | None = None
    advantage: bool = False
    modifier: bool = False
    second: int = NO_STAT  # A second stat, which is added to the first.
    explodes: bool = False
    cancels: int = 0  # The highest face that cancels a hit.
    against: int = 0  # The id of the target's stat that is the difficulty.
    opposed: str = ""  # If set, the target rolls too, and this says who takes a tie.
    choices: tuple[Choice, ...] = ()
    help: tuple[Aid, ...] = ()  # What one ally's help does. Empty if nobody can help.
    offers: bool = False  # Whether the GM may offer a bonus for a price.
    role: int = 0
    optional: bool = False

    @property
    def key(self) -> str:
        return f"check{self.id}"

    @property
    def sides(self) -> int:
        return 3 if self.die == FUDGE else int(self.die[1:])

    @property
    def shift(self) -> int:
        """What turns the face of a die, counted from 1, into its value."""
        return -2 if self.die == FUDGE else 0

    @property
    def is_pool(self) -> bool:
        """Whether the stat, advantage and modifier add dice, rather than adding to the result."""
        return self.reading in (HIGHEST, COUNT)

    @property
    def has_difficulty(self) -> bool:
        return self.difficulty is not None or bool(self.against)

    @property
    def effects(self) -> list[Effect]:
        return [effect for outcome in self.outcomes for effect in outcome.effects]

    @property
    def aids(self) -> list[Aid]:
        return [*self.help, *(option for choice in self.choices for option in choice.options)]

    @property
    def has_target(self) -> bool:
        aimed = (effect.on == TARGET or effect.reads_target for effect in self.effects)
        return bool(self.against or self.opposed or any(aimed))

    @property
    def clocks(self) -> list[str]:
        return list(dict.fromkeys(e.clock for e in self.effects if e.kind == CLOCK))

    @property
    def bands(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.is_band]

    def aid(self, name: str, amount: int) -> Aid:
        """A bonus in this check's own coin: dice in a pool, and otherwise a number."""
        return Aid(name, dice=amount) if self.is_pool else Aid(name, number=amount)
