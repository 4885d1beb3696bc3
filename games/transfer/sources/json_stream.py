"""Streams large JSON: lists of posts are yielded item by item, and the rest stays in memory."""

import re
from collections.abc import Collection, Iterator
from decimal import Decimal
from typing import IO, Any

import ijson

from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.limits import LARGEST_PIECE, MOST_DEPTH, MOST_VALUES

Path = tuple[str, ...]
_CHUNK = 2**16
# Telegram writes control characters as \xNN, which is not valid JSON.
_HEX_ESCAPE = re.compile(r"(\\\\)|\\x([0-9a-fA-F]{2})")


class _Feed:
    def __init__(self, text: IO[str]) -> None:
        self.text, self.since_value = text, 0

    def read(self, size: int) -> bytes:
        text = self.text.read(size)
        if "\\" in text[-3:]:
            text += self.text.readline(_CHUNK)
        self.since_value += len(text)
        if self.since_value > LARGEST_PIECE:
            raise _too_much()
        if "\\x" in text:
            text = _HEX_ESCAPE.sub(lambda found: found[1] or f"\\u00{found[2]}", text)
        return text.encode()


def _too_much() -> Refusal:
    return Refusal("too_large", _("One part of it is larger than any real export has."))


def _put(parent: list[Any] | dict[str, Any], key: str, value: Any) -> None:
    if isinstance(parent, list):
        parent.append(value)
    else:
        parent[key] = value


class JsonStream:
    def __init__(self, text: IO[str], streamed: Collection[Path], unwanted: Collection[str]):
        self._feed, self._streamed, self._unwanted = _Feed(text), streamed, unwanted
        self._top: list[Any] = []

    @property
    def head(self) -> Any:
        return self._top[0] if self._top else None

    def items(self) -> Iterator[tuple[Path, Any]]:
        try:
            yield from self._build(ijson.basic_parse(self._feed, _CHUNK))
        except ijson.JSONError as error:
            near = " ".join(str(error).split("\n")[1:2]).strip()
            if "premature" in str(error) or not near:
                raise Refusal("damaged", _("It is cut short. Export it again.")) from None
            message = _("It is not valid JSON near this: %(near)s")
            raise Refusal("damaged", message, near=near[:80]) from None

    def _build(self, events: Iterator[tuple[str, Any]]) -> Iterator[tuple[Path, Any]]:
        open_values: list[tuple[Any, Path]] = [(self._top, ())]
        key, held, held_before_item = "", 0, 0
        for event, value in events:
            self._feed.since_value = 0
            parent, path = open_values[-1]
            if event == "map_key":
                key = value.replace("\0", "")
            elif event in ("end_map", "end_array"):
                open_values.pop()
                outer, outer_path = open_values[-1]
                if outer_path in self._streamed and isinstance(outer, list):
                    held = held_before_item
                    yield outer_path, outer.pop()
            else:
                if event == "string":
                    value = value.replace("\0", "")
                elif isinstance(value, Decimal):
                    # ijson could make floats itself, but would then refuse integers past 64 bits.
                    value = float(value)
                elif event in ("start_map", "start_array"):
                    value = {} if event == "start_map" else []
                if isinstance(parent, list):
                    held_before_item = held if path in self._streamed else held_before_item
                else:
                    path = (*path, key)
                if not (path and path[0] in self._unwanted):
                    _put(parent, key, value)
                    held += 1 + (len(value) // 200 if event == "string" else 0)
                if isinstance(value, dict | list):
                    open_values.append((value, path))
                if len(open_values) > MOST_DEPTH:
                    message = _("It is nested more than %(most)s deep.")
                    raise Refusal("too_large", message, most=MOST_DEPTH)
                if held > MOST_VALUES:
                    raise _too_much()
