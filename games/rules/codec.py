"""Frozen dataclasses to JSON-ready data and back. This is a stored format."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from games.rules.registry import RULESETS
from games.rules.state import Cost, Orders, Play, SceneContext, Terms

VERSION = 2
Reader = Callable[[Any], Any]


def dump(play: Play) -> dict[str, Any]:
    stored = {f.name: _plain(getattr(play, f.name)) for f in fields(play) if f.name != "context"}
    return {"version": VERSION, **stored}


def load(context: SceneContext, stored: Mapping[str, Any]) -> Play:
    """A field that the stored data lacks takes its default, so adding one needs no migration."""
    if (version := stored.get("version", VERSION)) != VERSION:
        raise ValueError(f"This Openphase reads scene state of version {VERSION}, not {version}.")
    readers = _play_readers(context.ruleset)
    values = {"ruleset_state": {}, **stored}
    return Play(
        context, **{name: readers[name](values[name]) for name in values.keys() - {"version"}}
    )


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {name: _plain(item) for name, item in vars(value).items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value


@cache
def _play_readers(ruleset: str) -> dict[str, Reader]:
    rules = RULESETS[ruleset]
    subtypes = {Terms: rules.terms_type, Orders: rules.orders_type, Cost: rules.cost_type}
    hints = get_type_hints(Play) | {"ruleset_state": rules.state_type}
    return {name: _reader(hint, subtypes) for name, hint in hints.items() if name != "context"}


def _reader(hint: Any, subtypes: Mapping[type, type]) -> Reader:
    if isinstance(hint, type) and is_dataclass(hint):
        cls = subtypes.get(hint, hint)
        readers = {name: _reader(item, subtypes) for name, item in get_type_hints(cls).items()}
        return lambda data: cls(**{name: readers[name](item) for name, item in data.items()})
    if get_origin(hint) is tuple:
        read_item = _reader(get_args(hint)[0], subtypes)
        return lambda data: tuple(map(read_item, data))
    if get_origin(hint) is UnionType:
        read_some = _reader(next(arg for arg in get_args(hint) if arg is not NoneType), subtypes)
        return lambda data: None if data is None else read_some(data)
    return lambda data: data
