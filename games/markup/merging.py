from collections import Counter
from difflib import Match, SequenceMatcher
from itertools import accumulate
from typing import NamedTuple

MOST_LINES = 1500  # Diffing is slow, so a change spanning more lines is treated as one edit.
MOST_COMPARISONS = 300_000  # Past this many line comparisons, a diff treats the rest as one edit.


class Edit(NamedTuple):
    start: int
    end: int
    lines: list[str]


class Merged(NamedTuple):
    text: str
    # For each passage that two users both rewrote, the wording of the one who saved first.
    clashes: list[str]


class _BoundedMatcher(SequenceMatcher[str]):
    """Stops after MOST_COMPARISONS, because shuffled lines take cubic time to match."""

    def __init__(self, old: list[str], new: list[str]) -> None:
        # The diff treats blank lines as junk, or they would match across unrelated paragraphs.
        super().__init__(lambda line: not line.strip(), old, new)
        counts = Counter(line for line in new if line.strip())
        # Estimate the diff's comparisons. In a long text difflib skips any line that makes up
        # over 1% of it, so such lines add none.
        most = len(new) // 100 + 1 if len(new) >= 200 else len(new)
        costs = (1 + (counts[line] if counts[line] <= most else 0) for line in old)
        self.costs_before, self.left = [0, *accumulate(costs)], MOST_COMPARISONS

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        self.left -= self.costs_before[-1 if ahi is None else ahi] - self.costs_before[alo]
        return super().find_longest_match(alo, ahi, blo, bhi) if self.left > 0 else Match(0, 0, 0)


def common_ends(old: list[str], new: list[str]) -> tuple[int, int]:
    """How many items two lists share at their start and, of the rest, at their end."""
    shortest = min(len(old), len(new))
    head = next((n for n in range(shortest) if old[n] != new[n]), shortest)
    rest = shortest - head
    return head, next((n for n in range(rest) if old[-1 - n] != new[-1 - n]), rest)


def edits(old: list[str], new: list[str]) -> list[Edit]:
    head, tail = common_ends(old, new)
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > MOST_LINES:
        return [Edit(head, head + len(old), new)]
    steps = _BoundedMatcher(old, new).get_opcodes()
    return [Edit(head + a, head + b, new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def merge(base: str, theirs: str, mine: str) -> Merged:
    old, *new = (text.split("\n") if text else [] for text in (base, theirs, mine))
    sides = [edits(old, side) for side in new]
    lines: list[str] = []
    clashes, done = [], 0
    for start, end, group in _overlapping(sides):
        their_lines, my_lines = (_applied(old, start, end, side) for side in group)
        lines += old[done:start]
        if not group[1] or their_lines == my_lines:
            lines += their_lines
        elif not group[0]:
            lines += my_lines
        else:
            lines += their_lines + my_lines
            if start < end:  # Two editors' insertions at the same place do not clash.
                clashes.append("\n".join(their_lines).strip())
        done = end
    return Merged("\n".join(lines + old[done:]), clashes)


def _overlapping(sides: list[list[Edit]]) -> list[tuple[int, int, list[list[Edit]]]]:
    """Groups two editors' overlapping edits, as (start line, end line, each editor's edits)."""
    groups: list[tuple[int, int, list[list[Edit]]]] = []
    for edit, side in sorted((each, n) for n in (0, 1) for each in sides[n]):
        start, end, group = edit.start, edit.end, list[list[Edit]]([[], []])
        if groups and (start < groups[-1][1] or (start, end) == groups[-1][:2]):
            start, earlier_end, group = groups.pop()
            end = max(end, earlier_end)
        group[side].append(edit)
        groups.append((start, end, group))
    return groups


def _applied(old: list[str], start: int, end: int, changes: list[Edit]) -> list[str]:
    lines: list[str] = []
    for change in changes:
        lines += old[start : change.start] + change.lines
        start = change.end
    return lines + old[start:end]
