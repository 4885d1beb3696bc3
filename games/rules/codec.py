"""Frozen dataclasses to JSON-ready data and back. This is a stored format."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from games.rules.registry import RULESETS
from games.rules.state import Play, Stage

VERSION = 1


def dump(play: Play) -> dict[str, Any]:
    stored = {f.name: _plain(getattr(play, f.name)) for f in fields(play) if f.name != "stage"}
    return {"version": VERSION, **stored}


def load(stage: Stage, stored: Mapping[str, Any]) -> Play:
    """A field that the stored data lacks takes its default, so adding one needs no migration."""
    if stored.get("version", VERSION) > VERSION:
        raise ValueError(f"Scene state of version {stored['version']} needs a newer Openphase.")
    own = _reader(RULESETS[stage.ruleset].own_type)(stored.get("own", {}))
    readers = _field_readers(Play)
    rest = {k: readers[k](v) for k, v in stored.items() if k not in ("version", "own")}
    return Play(stage, own, **rest)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {name: _plain(item) for name, item in vars(value).items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value


@cache
def _field_readers(cls: type) -> dict[str, Callable[[Any], Any]]:
    return {name: _reader(hint) for name, hint in get_type_hints(cls).items()}


def _reader(hint: Any) -> Callable[[Any], Any]:
    if isinstance(hint, type) and is_dataclass(hint):
        readers = _field_readers(hint)
        return lambda data: hint(**{name: readers[name](item) for name, item in data.items()})
    if get_origin(hint) is tuple:
        read_item = _reader(get_args(hint)[0])
        return lambda data: tuple(map(read_item, data))
    if get_origin(hint) is UnionType:
        read_some = _reader(next(arg for arg in get_args(hint) if arg is not NoneType))
        return lambda data: None if data is None else read_some(data)
    return lambda data: data
