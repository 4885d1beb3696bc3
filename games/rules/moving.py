"""Renumbers and validates scene state and settings imported from another site.

Imported data is untrusted. A failed check raises ValueError, or whatever error reading it causes.
"""

from collections.abc import Mapping
from dataclasses import is_dataclass
from types import UnionType
from typing import Any, get_args, get_origin, get_type_hints

from games.rules import codec, engine
from games.rules.frame.posting import WAYS, own_way
from games.rules.plain import plain
from games.rules.rulebook import RULEBOOK
from games.rules.ruleset import RuleSet
from games.rules.settings import Choice, Row, Rows
from games.rules.state import GM, Owed, Play, Posting, Settings, Turns

_HERO_KEYS = {
    *("hero", "heroes", "rivals", "allies", "npcs"),
    *("starter", "seats", "left_out", "current", "queue"),
}
# JSON keys whose value is a list of rows, each of which starts with a hero's id.
_LISTS_BY_HERO = {"changes", "was", "now"}
# JSON keys of numbers that affect dice counts. Imports cap them, as every page view computes odds.
_AMOUNTS = {"dice", "gear", "needs", "cost", "stake", "successes", "tally"}
LARGEST_AMOUNT, LONGEST_LIST = 100, 2000


def renumbered(rules: RuleSet, data: Any, heroes: Mapping[int, int], key: str = "") -> Any:
    """Replace hero ids in a scene's stored state or an event's data. Unknown heroes become 0."""
    if isinstance(data, dict):
        return {name: renumbered(rules, value, heroes, name) for name, value in data.items()}
    if isinstance(data, list) and key in _LISTS_BY_HERO:
        return [[heroes.get(hero, GM), *rest] for hero, *rest in data]
    if isinstance(data, list):
        return [renumbered(rules, item, heroes, key) for item in data]
    is_hero = type(data) is int and (key in _HERO_KEYS or key in rules.hero_keys)
    return heroes.get(data, GM) if is_hero else data


def exported_turns(play: Play) -> dict[str, Any]:
    """A scene's turns as an export has them. A seat is a hero's id, or 0 for the GM."""
    order, turns = play.posting, play.turns
    awaited = [order.current] if order else [o.hero for o in turns.owed] or [GM] if turns else []
    return {
        "way": own_way(play),
        "order": list(order.seats) if order else [],
        "left_out": list(order.left_out) if order else [],
        "next": awaited,
    }


def stored_turns(exported: Mapping[str, Any], serial: int) -> dict[str, Any]:
    """The stored state of a scene that has only these exported turns, with ids above `serial`."""
    seats, first = exported["next"], serial + 1
    state = {"way": exported["way"], "serial": first + len(seats)}
    if seats:
        owed = [Owed(seat, matter) for matter, seat in enumerate(seats, first + 1) if seat != GM]
        state["turns"] = plain(Turns(first, () if exported["order"] else tuple(owed)))
    if seats and exported["order"]:
        order, left_out = tuple(exported["order"]), tuple(exported["left_out"])
        state["posting"] = plain(Posting(order, left_out, seats[0], first + 1))
    return state


def vet_play(play: Play) -> None:
    rules = engine.rules_of(play)
    for name, hint in codec.stored_types(play.context.ruleset).items():
        value = getattr(play, name)
        require(_is_as_declared(value, hint), name)
        _vet_amounts(plain(value), _AMOUNTS | rules.amount_keys, name)
    for conflict in filter(None, (play.conflict, play.undo.conflict if play.undo else None)):
        _vet_choices(rules, conflict.settings)
    require(play.way in ("", *WAYS), "way")
    rules.vet_moved(play)
    engine.options(play)


def _is_as_declared(value: Any, hint: Any) -> bool:
    kind = get_origin(hint) or hint
    if kind is UnionType:
        return any(_is_as_declared(value, option) for option in get_args(hint))
    if not isinstance(value, kind):
        return False
    if kind is tuple:
        return all(_is_as_declared(item, get_args(hint)[0]) for item in value)
    hints = get_type_hints(type(value)) if is_dataclass(value) else {}
    return all(_is_as_declared(getattr(value, name), item) for name, item in hints.items())


def _vet_amounts(data: Any, amounts: set[str], key: str = "") -> None:
    if isinstance(data, dict):
        for name, value in data.items():
            _vet_amounts(value, amounts, name)
    elif isinstance(data, list):
        require(len(data) <= LONGEST_LIST, key)
        for item in data:
            _vet_amounts(item, amounts, key)
    elif key in amounts and data is not None:
        require(type(data) is int and abs(data) <= LARGEST_AMOUNT, key)


def vet_settings(rules: RuleSet, settings: Settings) -> None:
    _vet_choices(rules, settings)
    for setting in rules.settings:
        if isinstance(setting, Rows):
            rows = settings[setting.name]
            require(len(setting.in_use(rows)) <= setting.most, setting.name)
            require(all(_is_row_of(setting, row) for row in rows), setting.name)
    if rules.rulebook:
        rules.rulebook.from_file({}, rules.rulebook.as_file(settings[RULEBOOK]))
    rules.vet_settings(settings)


def _vet_choices(rules: RuleSet, settings: Settings) -> None:
    for setting in rules.settings:
        if isinstance(setting, Choice) and setting.name in settings:
            require(settings[setting.name] in dict(setting.choices), setting.name)


def _is_row_of(setting: Rows, row: Row) -> bool:
    def fits(value: Any, values: range | None) -> bool:
        return value is None or (
            type(value) is int and value in values if values else type(value) is str
        )

    named = type(row["id"]) is int and type(row["name"]) is str
    return named and all(fits(row[column.name], column.values) for column in setting.columns)


def require(holds: object, what: str = "") -> None:
    if not holds:
        raise ValueError(what)
