"""The rules that a GM wrote for a campaign. The database stores them: new fields need defaults."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from games.rules.dice import COUNT, HIGHEST, SUM
from games.rules.plain import reader
from games.rules.rulebook import RULEBOOK, Book
from games.rules.sheet import SheetSpec, TextSpec
from games.rules.state import Settings
from games.rules.tracks import TrackSpec
from games.rules.translatable import Verbatim

NO_STAT, ANY_STAT = 0, -1
FUDGE = "dF"
NEVER, EACH_SCENE, EACH_CHAPTER = "never", "scene", "chapter"


@dataclass(frozen=True)
class Entry:
    """A stat, track or text field on every sheet. Removal only flags it, so its values survive."""

    id: int
    name: str
    removed: bool = False

    @property
    def key(self) -> str:
        return f"{type(self).__name__.lower()}{self.id}"


@dataclass(frozen=True)
class Stat(Entry):
    low: int = 0
    high: int = 0

    @property
    def spec(self) -> TrackSpec:
        values, start = range(self.low, self.high + 1), max(self.low, min(0, self.high))
        return TrackSpec(self.key, Verbatim(self.name), values, start, is_stat=True)


@dataclass(frozen=True)
class Track(Entry):
    size: int = 1
    starts: str = "empty"
    refills: str = NEVER

    @property
    def spec(self) -> TrackSpec:
        return TrackSpec(
            self.key,
            Verbatim(self.name),
            range(self.size + 1),
            start=self.size if self.starts == "full" else 0,
            shows_size=True,
            refills=self.refills == EACH_CHAPTER,
            counts_up=self.starts != "full",
            players_set=True,
        )


@dataclass(frozen=True)
class Field(Entry):
    pass


@dataclass(frozen=True)
class Outcome:
    name: str
    low: int | None = None
    high: int | None = None
    tone: str = "success"
    narrator: str = "gm"
    text: str = ""
    track: int = 0
    change: int = 0


@dataclass(frozen=True)
class Check:
    id: int
    name: str
    outcomes: tuple[Outcome, ...]  # A check's outcomes, sorted from lowest result to highest.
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

    @property
    def sides(self) -> int:
        return 3 if self.die == FUDGE else int(self.die[1:])

    @property
    def is_pool(self) -> bool:
        """Whether the stat, advantage and modifier add dice, rather than adding to the result."""
        return self.reading in (HIGHEST, COUNT)

    def takes(self, stat: int) -> bool:
        return self.stat in (ANY_STAT, stat)

    def outcome_of(self, result: int) -> Outcome:
        """The outcome for a result. One beyond all the ranges gets the first or last outcome."""
        within = (o for o in self.outcomes if o.high is None or result <= o.high)
        return next(within, self.outcomes[-1])


Row = TypeVar("Row", bound=Entry)


def in_use(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if not row.removed]


@dataclass(frozen=True)
class Definition:
    about: str = ""
    advice: str = ""
    stats: tuple[Stat, ...] = ()
    tracks: tuple[Track, ...] = ()
    fields: tuple[Field, ...] = ()
    checks: tuple[Check, ...] = ()
    serial: int = 0  # The last id given to a stat, track, field or check. No id is ever reused.
    preset: str = ""  # The key of the ready-made rules in use; cleared once the GM edits them.

    @property
    def entries(self) -> tuple[Entry, ...]:
        return (*self.stats, *self.tracks, *self.fields)

    @property
    def sheet(self) -> SheetSpec:
        lists: tuple[tuple[Stat | Track, ...], ...] = (self.stats, self.tracks)
        return SheetSpec(
            tracks=tuple(row.spec for rows in lists for row in in_use(rows)),
            texts=tuple(TextSpec(field.key, Verbatim(field.name)) for field in in_use(self.fields)),
            stats_hint=Verbatim(self.advice),
            former=tuple(row.spec for rows in lists for row in rows if row.removed),
        )

    def check(self, check_id: int) -> Check | None:
        return next((check for check in self.checks if check.id == check_id), None)

    def track(self, track_id: int) -> Track | None:
        return next((track for track in in_use(self.tracks) if track.id == track_id), None)

    def stats_for(self, check: Check) -> list[Stat]:
        return [stat for stat in in_use(self.stats) if check.takes(stat.id)]

    def rollable_stats(self) -> list[Stat]:
        return [stat for stat in in_use(self.stats) if self.check_for(stat.id)]

    def check_for(self, stat: int) -> Check | None:
        return next((check for check in self.checks if stat and check.takes(stat)), None)


_read = reader(Definition, {})


@lru_cache(maxsize=64)
def _parsed(text: str) -> Definition:
    return _read(json.loads(text))


def from_book(book: Book) -> Definition:
    return _parsed(json.dumps(book))


def definition_in(settings: Settings) -> Definition:
    return from_book(settings.get(RULEBOOK, {}))
