"""Frozen dataclasses to JSON-ready data and back.

A field that the data lacks takes its default. A class that earlier releases stored in another shape
converts that data in a static method, `upgraded`.
"""

from collections.abc import Callable, Mapping
from dataclasses import is_dataclass
from types import NoneType, UnionType
from typing import Any, get_args, get_origin, get_type_hints

from games.rules.frozen import frozen

Reader = Callable[[Any], Any]


def plain(value: Any) -> Any:
    if isinstance(value, str | int | NoneType):
        return value
    if is_dataclass(value):
        return {name: plain(getattr(value, name)) for name in value.__dataclass_fields__}
    if isinstance(value, tuple):
        return [plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else value


def reader(hint: Any, subtypes: Mapping[type, type]) -> Reader:
    if isinstance(hint, type) and is_dataclass(hint):
        cls = subtypes.get(hint, hint)
        readers = {name: reader(item, subtypes) for name, item in get_type_hints(cls).items()}
        upgraded = getattr(cls, "upgraded", lambda data: data)
        return lambda data: cls(**{name: readers[name](v) for name, v in upgraded(data).items()})
    if get_origin(hint) is tuple:
        read_item = reader(get_args(hint)[0], subtypes)
        return lambda data: tuple(map(read_item, data))
    if get_origin(hint) is UnionType:
        read_some = reader(next(arg for arg in get_args(hint) if arg is not NoneType), subtypes)
        return lambda data: None if data is None else read_some(data)
    return frozen
