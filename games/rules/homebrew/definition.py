"""The rules that a GM wrote for a campaign. The database stores them: new fields need defaults."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import blake2b
from typing import TypeVar

from games.rules.frozen import FrozenDict
from games.rules.homebrew.checks import ANY_DERIVED, ANY_STAT, Check
from games.rules.plain import reader
from games.rules.rulebook import RULEBOOK, Book
from games.rules.state import Hero, Settings

NEVER, EACH_SCENE, EACH_CHAPTER = "never", "scene", "chapter"
SHARED = -1  # The `group` of the stats and tracks that are on the shared sheet.


@dataclass(frozen=True)
class Entry:
    """A named part of the rules. Removal only flags it, so what sheets store for it survives."""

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
    usual: int | None = None
    formula: str = ""
    group: int = 0


@dataclass(frozen=True)
class Track(Entry):
    size: int = 1
    starts: str = "empty"
    refills: str = NEVER
    size_formula: str = ""
    start_formula: str = ""
    group: int = 0


@dataclass(frozen=True)
class Field(Entry):
    pass


@dataclass(frozen=True)
class Group(Entry):
    pass


@dataclass(frozen=True)
class Start:
    stat: int
    value: int


@dataclass(frozen=True)
class Role(Entry):
    text: str = ""
    picks: int = 0
    starts: tuple[Start, ...] = ()


@dataclass(frozen=True)
class Talent(Entry):
    text: str = ""
    optional: bool = False
    role: int = 0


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
    serial: int = 0  # The last id given to any part of the rules. No id is ever reused.
    preset: str = ""  # The key of the ready-made rules in use; cleared once the GM edits them.
    groups: tuple[Group, ...] = ()
    roles: tuple[Role, ...] = ()
    talents: tuple[Talent, ...] = ()
    shared: str = ""  # The shared sheet's name.
    initiative: str = ""  # A formula. The higher that it comes out, the sooner one acts in a round.
    # Removed checks. One that is added again gets its id back, and so do the heroes who picked it.
    former_checks: tuple[Entry, ...] = ()

    @property
    def entries(self) -> tuple[Entry, ...]:
        """What has a name that formulas and checks can use, or that stands beside those."""
        return (*self.stats, *self.tracks, *self.fields, *self.groups)

    @cached_property
    def by_id(self) -> dict[int, Entry]:
        return {entry.id: entry for entry in (*self.entries, *self.roles, *self.talents)}

    @cached_property
    def fingerprint(self) -> str:
        """Differs once any check has changed."""
        return blake2b(ascii(self.checks).encode(), digest_size=8).hexdigest()

    def name_of(self, entry_id: int) -> str:
        return self.by_id[entry_id].name if entry_id in self.by_id else ""

    def check(self, check_id: int) -> Check | None:
        return next((check for check in self.checks if check.id == check_id), None)

    def number(self, entry_id: int) -> Stat | Track | None:
        entry = self.by_id.get(entry_id)
        return entry if isinstance(entry, Stat | Track) and not entry.removed else None

    def offered(self, selector: int) -> list[Stat | Track]:
        """The numbers among which a check's `stat` or `second` lets its roller choose."""
        if selector in (ANY_STAT, ANY_DERIVED):
            own = (stat for stat in in_use(self.stats) if stat.group != SHARED)
            return [stat for stat in own if bool(stat.formula) == (selector == ANY_DERIVED)]
        if number := self.number(selector):
            return [number]
        members = [stat for stat in in_use(self.stats) if selector and stat.group == selector]
        return [stat for stat in members if not stat.formula] or list(members)

    def checks_of(self, hero: Hero | None) -> list[Check]:
        """The checks that a character can roll; for None, those that anyone might."""
        if hero is None:
            return list(self.checks)
        roles = (0, *(role.id for role in in_use(self.roles) if role.key == hero.role))
        return [c for c in self.checks if (c.key in hero.picks if c.optional else c.role in roles)]

    @cached_property
    def _rolled_by(self) -> dict[int, list[int]]:
        return {check.id: [n.id for n in self.offered(check.stat)] for check in self.checks}

    def first_checks(self, hero: Hero | None) -> dict[int, Check]:
        """For each stat or track that a character can roll, the first of their checks that does."""
        found: dict[int, Check] = {}
        for check in self.checks_of(hero):
            found = dict.fromkeys(self._rolled_by[check.id], check) | found
        return {n.id: found[n.id] for n in (*self.stats, *self.tracks) if n.id in found}


_read = reader(Definition, {})


@lru_cache(maxsize=64)
def _parsed(text: str) -> Definition:
    return _read(json.loads(text))


def from_book(book: Book) -> Definition:
    if not isinstance(book, FrozenDict):
        return _parsed(json.dumps(book))
    # A scene reads its rules many times in each move. Its copy cannot change, so it keeps them.
    if "definition" not in vars(book):
        vars(book)["definition"] = _parsed(json.dumps(book))
    return vars(book)["definition"]


def definition_in(settings: Settings) -> Definition:
    return from_book(settings.get(RULEBOOK, {}))
