import re
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.markup.merging import merge
from games.markup.prose import ALLOWED_TAGS, render, render_page
from games.rules.refusal import Refusal

TAGS = "b i u s quote spoiler url list * table tr td th center indent ooc code color=red size=9"
# No letter or digit of these is among the words' own, so the two can be told apart afterwards.
MARKUP = [
    *(f"[{tag}]" for tag in TAGS.split()),
    *(f"[/{tag.partition('=')[0]}]" for tag in TAGS.split()),
    *"** * *** ~~ _ || | [[ ]] [ ] ( ) ![ ]( \\ ` ``` <a> & @bo [hr] \ufffc ... : .".split(),  # noqa: SIM905
    *("\n", "\n\n", " ", "    ", "\n> ", "\n- ", "\n# ", "\n===\n", "\n|-|-|\n", "\n|-|\n", ". "),
    '[url=https://a.b/"x]',
    "[url=javascript:x]",
    "[quote=<b>]",
    " https://a.org/b_(c) ",
    "![](/pictures/" + "a" * 16 + "-9x9/)",
]
WORDS = ["слово", "Ёж", "я", "2", "18", "0"]
OWN = re.compile("[а-яёЁ0128]")
BOTH = pytest.mark.parametrize("renderer", [render, render_page])


def tree_of(renderer, typed):
    try:
        html = renderer(typed, campaign_id=7).html
    except Refusal:
        return None
    html = re.sub(r"<(br|hr|img [^>]*)>", r"<\1/>", html).replace("&nbsp;", " ")
    return ElementTree.fromstring(f"<p>{html}</p>")


def shown(element):
    """Its text, with what it shows of its attributes: an item's number, a description."""
    yield element.get("value", "") + element.get("alt", "") + (element.text or "")
    for child in element:
        yield from shown(child)
        yield child.tail or ""


@BOTH
@settings(max_examples=500)
@given(st.lists(st.sampled_from(MARKUP) | st.sampled_from(WORDS), max_size=40).map("".join))
def test_no_letter_or_digit_outside_markup_is_lost_or_moved(renderer, typed):
    # The name before the bar of a [[name|label]] is markup, and so is a link's address.
    if re.search(r"\[\[[^\[\]]*\||\]\([^)]*[/.]", typed.replace(MARKUP[-1], "")):
        return
    if (tree := tree_of(renderer, typed)) is not None:
        assert OWN.findall("".join(shown(tree))) == OWN.findall(typed)


@BOTH
@settings(max_examples=400)
@given(
    st.lists(
        st.sampled_from(MARKUP) | st.text(st.characters(max_codepoint=0xFFFD), max_size=3),
        max_size=30,
    ).map("".join)
)
def test_any_text_gives_well_formed_html_with_allowed_tags_only(renderer, typed):
    tree = tree_of(renderer, typed)
    for element in () if tree is None else tree.iter():
        assert element.tag in ALLOWED_TAGS
        assert not any(name.startswith(("on", "style")) for name in element.attrib)
        assert element.get("href", "/").startswith(("http", "/"))
        assert element.get("src", "/pictures/").startswith("/pictures/")


def edited(side):
    """The lines a to f, each kept, dropped, rewritten or added to."""
    choices = [[[line], [], [side + line], [line, f"{side}+{line}"]] for line in "abcdef"]
    return st.tuples(*map(st.sampled_from, choices)).map(lambda parts: sum(parts, []))  # noqa: RUF017


@given(edited("their"), edited("my"))
def test_merging_loses_no_line_that_either_wrote_or_both_kept(theirs, mine):
    merged = merge("\n".join("abcdef"), "\n".join(theirs), "\n".join(mine)).text.split("\n")
    written = {line for line in theirs + mine if len(line) > 1}
    assert written | (set(theirs) & set(mine)) <= set(merged)
