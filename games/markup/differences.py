"""Comparing and joining two versions of a text whose common ancestor is unknown.

Both take linear time, as a writer's every save may ask for a comparison.
"""

import re
from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from games.markup.merging import common_ends

CONTEXT = 5
_SENTENCE_END = re.compile(r"(?<=[.!?…])(?=\s)|(?<=\S)(?=[ \t]*\n)")
_WORD_END = re.compile(r"(?<=\w)(?=\W)|(?<=[^\w\s])(?=[\w\s])")


class Run(NamedTuple):
    """Sentences, with their leading white space, where two compared texts match or differ."""

    mine: list[str]
    theirs: list[str]
    same: bool


class Difference(NamedTuple):
    before: str
    mine: str
    theirs: str
    after: str


def _runs(mine: list[str], theirs: list[str]) -> Iterator[Run]:
    ours, others = ([piece.strip() for piece in side] for side in (mine, theirs))
    i = j = 0
    while i < len(mine) or j < len(theirs):
        same = ours[i : i + 1] == others[j : j + 1]
        to_i, to_j = (i + 1, j + 1) if same else _next_match(ours, others, i, j)
        yield Run(mine[i:to_i], theirs[j:to_j], same)
        i, j = to_i, to_j


def _next_match(mine: list[str], theirs: list[str], i: int, j: int) -> tuple[int, int]:
    """The next pair of indexes at which two lists hold the same item, or else their lengths."""
    my_places: dict[str, int] = {}
    their_places: dict[str, int] = {}
    for a, b in zip(count(i), count(j)):
        in_mine, in_theirs = a < len(mine), b < len(theirs)
        if not (in_mine or in_theirs):
            break
        if in_mine and in_theirs and mine[a] == theirs[b]:
            return a, b
        if in_mine:
            if mine[a] in their_places:
                return a, their_places[mine[a]]
            my_places.setdefault(mine[a], a)
        if in_theirs:
            if theirs[b] in my_places:
                return my_places[theirs[b]], b
            their_places.setdefault(theirs[b], b)
    return len(mine), len(theirs)


def _sentence_runs(mine: str, theirs: str) -> list[Run]:
    def sentences(text: str) -> list[str]:
        return _SENTENCE_END.split(f"\n\n{text.strip()}") if text.strip() else []

    runs = []
    for run in _runs(sentences(mine), sentences(theirs)):
        pairs = [Run([a], [b], run.same) for a, b in zip(run.mine, run.theirs, strict=False)]
        in_step = len(run.mine) == len(run.theirs) > 1 and all(map(_is_rewording, pairs))
        runs += pairs if in_step else [run]
    return runs


def _is_rewording(run: Run) -> bool:
    mine, theirs = ({word.strip() for word in _words(side)} for side in (run.mine, run.theirs))
    return 2 * len(mine & theirs) > max(len(mine), len(theirs))


def _words(sentences: list[str]) -> list[str]:
    return _WORD_END.split("".join(sentences)) if sentences else []


def _holds(longer: list[str], shorter: list[str]) -> bool:
    """Whether one text is just the other with more appended, or with a few words inserted."""
    more, fewer = ([word.strip() for word in _words(side)] for side in (longer, shorter))
    remaining = iter(more)
    is_within = len(more) <= 2 * len(fewer) and all(word in remaining for word in fewer)
    return is_within or more[: len(fewer)] == fewer


def join(mine: str, theirs: str) -> str:
    """Merges two texts. Shared sentences appear once; where wordings differ, both are kept."""
    runs, pieces, after_theirs = _sentence_runs(mine, theirs), [], False
    for run, following in zip(runs, [*runs[1:], None], strict=False):
        if run.same:
            pieces += run.theirs if after_theirs else run.mine
        elif _holds(run.mine, run.theirs):
            pieces += run.mine
        elif _holds(run.theirs, run.mine):
            pieces += run.theirs
        else:
            other = "".join(run.theirs)
            # Both wordings of a sentence are kept. If the paragraph goes on after them,
            # join them with a space, so that no line break splits the paragraph.
            inside = following and following.mine[0].startswith(" ")
            one_line = "\n" not in "".join(run.mine).strip() + other.strip()
            pieces += [*run.mine, f" {other.lstrip()}" if inside and one_line else other]
        after_theirs = not (run.same or run.mine)
    return "".join(pieces).strip()


def differences(mine: str, theirs: str) -> Iterator[Difference]:
    for run in _sentence_runs(mine, theirs):
        if run.same:
            continue
        ours, others = (_words(["".join(side).strip()]) for side in (run.mine, run.theirs))
        head, tail = common_ends(ours, others)
        before, after = ours[:head], ours[len(ours) - tail :]
        yield Difference(
            ("…" if head > CONTEXT else "") + "".join(before[-CONTEXT:]).strip(),
            "".join(ours[head : len(ours) - tail]).strip(),
            "".join(others[head : len(others) - tail]).strip(),
            "".join(after[:CONTEXT]).strip() + ("…" if tail > CONTEXT else ""),
        )
