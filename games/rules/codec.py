"""Converts a scene's `Play` to JSON-ready data and back. The database stores this format."""

from collections.abc import Mapping
from functools import cache
from typing import Any, get_type_hints

from games.rules.plain import Reader, plain, reader
from games.rules.registry import RULESETS
from games.rules.state import Cost, Orders, Play, SceneContext, Terms

VERSION = 2


def dump(play: Play) -> dict[str, Any]:
    stored = {name: plain(value) for name, value in vars(play).items() if name != "context"}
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


def stored_types(ruleset: str) -> dict[str, Any]:
    hints = get_type_hints(Play) | {"ruleset_state": RULESETS[ruleset].state_type}
    return {name: hint for name, hint in hints.items() if name != "context"}


@cache
def _play_readers(ruleset: str) -> dict[str, Reader]:
    rules = RULESETS[ruleset]
    subtypes = {Terms: rules.terms_type, Orders: rules.orders_type, Cost: rules.cost_type}
    return {name: reader(hint, subtypes) for name, hint in stored_types(ruleset).items()}
