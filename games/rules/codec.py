"""Frozen dataclasses to JSON-ready data and back. This is a stored format."""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from games.rules.registry import RULESETS
from games.rules.state import Play, SceneContext

VERSION = 1
_STORED_AS = {"ruleset_state": "own", "step_id": "mark"}
_FIELD_OF = {key: name for name, key in _STORED_AS.items()}


def dump(play: Play) -> dict[str, Any]:
    names = [field.name for field in fields(play) if field.name != "context"]
    stored = {_STORED_AS.get(name, name): _plain(getattr(play, name)) for name in names}
    return {"version": VERSION, **stored}


def load(context: SceneContext, stored: Mapping[str, Any]) -> Play:
    """A field that the stored data lacks takes its default, so adding one needs no migration."""
    if stored.get("version", VERSION) > VERSION:
        raise ValueError(f"Scene state of version {stored['version']} needs a newer Openphase.")
    ruleset_state = _reader(RULESETS[context.ruleset].state_type)(stored.get("own", {}))
    readers = _field_readers(Play)
    rest = {k: readers[k](v) for k, v in stored.items() if k not in ("version", "own")}
    return Play(context, ruleset_state, **rest)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {_STORED_AS.get(name, name): _plain(item) for name, item in vars(value).items()}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value


@cache
def _field_readers(cls: type) -> dict[str, Callable[[Any], Any]]:
    return {_STORED_AS.get(name, name): _reader(hint) for name, hint in get_type_hints(cls).items()}


def _reader(hint: Any) -> Callable[[Any], Any]:
    if isinstance(hint, type) and is_dataclass(hint):
        readers = _field_readers(hint)
        return lambda data: hint(
            **{_FIELD_OF.get(key, key): readers[key](item) for key, item in data.items()}
        )
    if get_origin(hint) is tuple:
        read_item = _reader(get_args(hint)[0])
        return lambda data: tuple(map(read_item, data))
    if get_origin(hint) is UnionType:
        read_some = _reader(next(arg for arg in get_args(hint) if arg is not NoneType))
        return lambda data: None if data is None else read_some(data)
    return lambda data: data
