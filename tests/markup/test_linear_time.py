"""The work of rendering and merging, counted in lines of Python that are run."""

import random
import sys
from contextlib import suppress
from itertools import combinations_with_replacement

import pytest

from games.markup import merging
from games.markup.prose import render, render_page, stored_page
from games.markup.rendered import plain
from games.rules.refusal import Refusal
from tests.caches import clear_caches

LINES = [
    "> # a\n",
    "> a\n",
    "> ```\n",
    ">\n",
    "- a\n",
    "  1. a\n",
    "b\n",
    "\n",
    "===\n",
    "|a|\n|-|\n",
]
MARKS = [
    *LINES,
    *("> ", "- ", "# ", "*", "**a", "a* ", "_", "~~", "`", "||", "\\", "[", "](", "[[a]]", "!["),
    *("[b]", "[/b]", "[quote]", "[/quote]", "[spoiler]", "[list][*]", "[/list]", "[code]"),
    *("[url=a.bc]", "www.a.bc ", "@a ", ">!"),
]
SHORT = 6  # Repeats.
BOTH = pytest.mark.parametrize("renderer", [render, render_page])


def work(function, *arguments):
    lines = 0

    def count(frame, event, argument):
        nonlocal lines
        lines += 1
        return count

    clear_caches()
    tracer = sys.gettrace()
    sys.settrace(count)
    try:
        with suppress(Refusal):
            function(*arguments)
    finally:
        sys.settrace(tracer)
    return lines


def outgrows_its_length(renderer, unit):
    def grows(repeats):
        short, long = (work(renderer, unit * count) for count in (repeats, 4 * repeats))
        return long > 4.4 * short

    # Nesting costs more as it deepens, until it is refused. So a suspect is tried again, longer.
    return grows(SHORT) and grows(SHORT * 16)


def slow_units(renderer, units):
    return [unit for unit in map("".join, units) if outgrows_its_length(renderer, unit)]


def sample(seed, count, length):
    rng = random.Random(seed)
    return [rng.choices(MARKS + LINES, k=length) for _ in range(count)]


@BOTH
def test_repeated_marks_render_in_linear_time(renderer):
    known = [("> # a\n", "b\n"), ("> ```\n", "b\n"), ("> |a|\n> |-|\n", "b\n")]
    assert slow_units(renderer, known + sample(1, 25, 2) + sample(2, 25, 3)) == []


@pytest.mark.slow
@BOTH
def test_every_pair_of_marks_and_many_triples_render_in_linear_time(renderer):
    pairs = combinations_with_replacement(MARKS, 2)
    assert slow_units(renderer, [*pairs, *sample(3, 300, 3)]) == []


STYLES = "b", "i", "u", "s", "sub", "sup", "ooc"
# Every style would be opened again in every paragraph.
INTRICATE = "".join([*(f"[{s}]" for s in STYLES), "a\n\n" * 7000, *(f"[/{s}]" for s in STYLES)])


@BOTH
def test_a_text_that_would_multiply_is_refused(renderer):
    with pytest.raises(Refusal, match="too_intricate"):
        renderer(INTRICATE)


def test_such_a_text_still_opens_if_it_was_stored():
    assert plain(stored_page(INTRICATE)) == INTRICATE


def test_the_largest_table_is_within_the_bound():
    row = "| **12** " * 10 + "|\n"
    assert render_page(row + "|-" * 10 + "|\n" + row * 498).html.count("<strong>") == 4990


def test_a_text_is_rendered_once_for_every_place():
    text = "# Mill\n\nSee [[the *road*]].\n\n" * 50

    def everywhere():
        return [render_page(text), render_page(text, 7, "gm-"), stored_page(text, 8)]

    assert work(everywhere) < 1.2 * work(render_page, text)
    nowhere, in_seven, in_eight = everywhere()
    assert "<a" not in nowhere.html
    assert 'id="gm-50"' in in_seven.html
    assert (in_seven.html.count("/c/7/"), in_eight.count("/c/8/")) == (50, 50)


def test_merging_shuffled_lines_is_bounded_and_loses_nothing(monkeypatch):
    monkeypatch.setattr(merging, "MOST_COMPARISONS", 10_000)
    old = [str(n // 4) for n in range(400)]
    new = [line for n in range(400) for line in (str(n % 100), f"new {n}")][:400]
    assert work(merging.edits, old, new) < 100_000
    assert merging.merge(*map("\n".join, (old, old, new))).text.split("\n") == new
