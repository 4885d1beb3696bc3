import pytest

from games.markup.merging import merge
from games.markup.prose import render, render_page
from games.markup.rendered import headings, linked_names, plain, without_spoilers
from games.rules.refusal import Refusal


def html(typed):
    return render_page(typed, 7).html.replace("<p>", "").replace("</p>", "")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("- rope\n  - long\n- lamp", "<ul><li>rope<ul><li>long</li></ul></li><li>lamp</li></ul>"),
        ("1887. Winter", '<ol><li value="1887">Winter</li></ol>'),
        ("one\ntwo\n\n---", "one<br>two<hr>"),
        ("> Who?\nMe.\n> Oh.", "<blockquote>Who?</blockquote>Me.<blockquote>Oh.</blockquote>"),
        ("    An indent", "An indent"),
        ("[Ann]: hello", "[Ann]: hello"),
        ("`*a*` \\# <b>", "<code>*a*</code> # &lt;b&gt;"),
        ("`[[a|b]]`", "<code>[[a|b]]</code>"),
        ("```\n# a\n```", "<pre># a</pre>"),
        (
            "[spoiler=Loot]\n- rope\n[/spoiler]\n\nafter",
            "<details><summary>Loot</summary><ul><li>rope</li></ul></details>after",
        ),
        (
            "| A | B |\n|---|--:|\n| 1 | 2 | 3 |",
            '<table tabindex="0"><tbody><tr><th>A</th><th class="to-right">B</th></tr>'
            '<tr><td>1</td><td class="to-right">2 | 3</td></tr></tbody></table>',
        ),
    ],
)
def test_a_page_has_structure(typed, shown):
    assert html(typed) == shown


def test_headings_start_below_the_title_and_skip_no_level():
    found = headings(render_page("### One *a*\n\n###### Two\n\n# Three").html)
    assert found == [(2, "part-1", "One a"), (3, "part-2", "Two"), (2, "part-3", "Three")]


def test_a_labelled_link_fits_in_a_cell():
    shown = html("| A |\n|---|\n| [[Mill|the mill]] |")
    assert linked_names(shown) == {"Mill"}
    assert plain(shown) == "Athe mill"


@pytest.mark.parametrize("mark", ["> ", "- "])
def test_deep_nesting_is_refused_and_not_cut_short(mark):
    with pytest.raises(Refusal, match="too_deep"):
        render_page(mark * 100 + "word")


@pytest.mark.parametrize(
    ("theirs", "mine", "merged", "clashes"),
    [
        ("A b c", "a b C", "A b C", []),
        ("A b c", "a B c", "A B c", []),
        ("a b c d", "a b c e", "a b c d e", []),
        ("a c", "a b c d", "a c d", []),
        ("a B c", "a B c d", "a B c d", []),
        ("a X c", "a Y c", "a X Y c", ["X"]),
        ("a c", "a Y c", "a Y c", [""]),
    ],
)
def test_two_edits_are_joined(theirs, mine, merged, clashes):
    base, theirs, mine, merged = (t.replace(" ", "\n") for t in ("a b c", theirs, mine, merged))
    assert merge(base, theirs, mine) == (merged, clashes)


@pytest.mark.parametrize(
    "typed",
    [
        "> [spoiler]a\nsecret[/spoiler]",
        "- [spoiler]a\n- secret[/spoiler]",
        "[spoiler]Title\n---\nsecret\n[/spoiler]",
        "[quote][spoiler]a[/quote]secret[/spoiler]",
        "[list][*][sblock=Loot]a[*]secret[/sblock][/list]",
        "| A | B |\n|---|---|\n| ||secret|| | z |",
        ">!secret!< too",
    ],
)
@pytest.mark.parametrize("renderer", [render, render_page])
def test_a_spoiler_lasts_until_its_own_end(renderer, typed):
    shown = renderer(f"{typed}\n\nafter").html
    assert "secret" in plain(shown)
    assert "secret" not in without_spoilers(shown)
    assert "after" in without_spoilers(shown)


def test_a_short_text_cannot_make_a_huge_table():
    with pytest.raises(Refusal, match="too_many_cells"):
        render_page("|a" * 250 + "|\n" + "|-" * 250 + "|\n" + "x\n" * 250)
