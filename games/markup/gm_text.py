"""Rebuilds a page's text without the players' edits, line by line from its history."""

import re
from collections import defaultdict
from collections.abc import Iterable

from games.markup import merging

Phrase = tuple[str, ...]


def as_gms_wrote_it(versions: Iterable[tuple[str, bool]]) -> str:
    """`versions` is a page's history, oldest first, as (text, whether a player saved it) pairs."""
    kept: list[str] = []
    before: list[str] = []
    of_gms, of_players = {""}, set[str]()
    for text, by_player in versions:
        lines = text.split("\n")
        new = set(lines) - of_gms - of_players
        if by_player:
            of_players |= new
        else:
            # If a GM rewords a line that a player wrote, still count the player as its author.
            # A rewording is recognised by a three-word phrase that both lines share.
            reworded = _phrases((set(before) - set(lines)) & of_players) - _phrases(kept)
            of_players |= {line for line in new if reworded & _phrases([line])}
            of_players |= new & _corrections(before, lines, of_players)
            of_gms |= new - of_players
            kept = _with_restored([n for n in lines if n not in of_players], kept, set(before))
        before = lines
    return re.sub(r"\n{3,}", "\n\n", "\n".join(kept)).strip("\n")


def _corrections(before: list[str], after: list[str], of_players: set[str]) -> set[str]:
    """The lines of a GM's edit that merely correct the spelling of a player's lines."""
    found = set()
    for edit in merging.edits(before, after):
        theirs = _triples(" ".join(n for n in before[edit.start : edit.end] if n in of_players))
        found |= {n for n in edit.lines if len(_triples(n) & theirs) * 2 > len(_triples(n))}
    return found


def _triples(text: str) -> set[str]:
    return {text[at : at + 3].casefold() for at in range(len(text) - 2)}


def _phrases(lines: Iterable[str]) -> set[Phrase]:
    worded = (re.findall(r"\w+", line.casefold()) for line in lines)
    return {run for words in worded for run in zip(words, words[1:], words[2:], strict=False)}


def _with_restored(lines: list[str], earlier: list[str], seen_by_gm: set[str]) -> list[str]:
    """Adds back to a page's text the lines that a GM wrote and a player, not a GM, deleted."""
    present, anchor = set(lines) - {""}, None
    following: dict[str | None, list[str]] = defaultdict(list)
    for line in earlier:
        if line in present:
            anchor = line
        elif line and line not in seen_by_gm:
            following[anchor] += ["", line, ""]
    restored = following.pop(None, [])
    for line in lines:
        restored += [line, *following.pop(line, ())]
    return restored
