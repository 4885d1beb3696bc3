import pytest

from games.markup.prose import render
from games.markup.rendered import plain
from games.rules.refusal import Refusal

BOLD = "<p><strong>- Кто там?</strong></p>"
LINK = '<a href="https://example.org/a_b_c" rel="nofollow noopener noreferrer">'


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("- Стой!\n- Стою.", "<p>- Стой!<br>- Стою.</p>"),
        ("[b]- Кто там?[/b]", BOLD),
        ("[B]- Кто там?[/B]", BOLD),
        ("**- Кто там?**", BOLD),
        ("[u]*a [s]b[/s]*[/u]", "<p><u><em>a <s>b</s></em></u></p>"),
        (
            "[quote=Имя]да[/quote]\nнет",
            "<blockquote><cite>Имя</cite><p>да</p></blockquote><p>нет</p>",
        ),
        (
            "[i][spoiler=Заголовок][quote]x[/quote][/spoiler][/i]",
            "<details><summary>Заголовок</summary><blockquote><p><em>x</em></p></blockquote></details>",
        ),
        ("[url=https://example.org/a_b_c]тут[/url]", f"<p>{LINK}тут</a></p>"),
        ("see https://example.org/a_b_c.", f"<p>see {LINK}https://example.org/a_b_c</a>.</p>"),
        ("[b]one\n\ntwo[/b]", "<p><strong>one</strong></p><p><strong>two</strong></p>"),
        ("[b]a[i]b[/b]c[/i]", "<p><strong>a<em>b</em></strong><em>c</em></p>"),
        ("<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"),
        ('[quote="><i>]x[/quote]', "<blockquote><cite>&gt;&lt;i&gt;</cite><p>x</p></blockquote>"),
        ("a\r\nb\xa0c 🎲\r\n\r\n    indented", "<p>a<br>b&nbsp;c 🎲</p><p>    indented</p>"),
    ],
)
def test_what_people_type(typed, html):
    assert render(typed).html == html


@pytest.mark.parametrize(
    "typed",
    [
        "ну ты даёшь))))",
        "2 * 3 * 4",
        "2*3*4",
        "[смеётся]",
        "[b]unclosed",
        "stray[/i]",
        "# not a heading",
        "1. not a list",
        "* * *",
        "^_^ and ^_^",
        "¯\\_(ツ)/¯",
        "[url=javascript:alert(1)]x[/url]",
        "`x` --- [a](b)",
    ],
)
def test_prose_stays_prose(typed):
    assert render(typed).html == f"<p>{typed}</p>"


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("я" * 50_001, "too_long"),
        ("[quote]" * 21 + "x" + "[/quote]" * 21, "too_deep"),
    ],
    ids=["long", "deep"],
)
def test_refusals(typed, code):
    with pytest.raises(Refusal, match=code):
        render(typed)


def test_the_limits_themselves_are_allowed():
    assert plain(render("я" * 50_000).html) == "я" * 50_000
    assert render("[quote]" * 20 + "x" + "[/quote]" * 20).html.count("<blockquote>") == 20


@pytest.mark.parametrize("piece", ["[", "[b]", "*a ", "[url=", "_a ", "[quote=x]"])
def test_thousands_of_unclosed_marks_are_text(piece):
    assert plain(render(piece * 5000).html) == (piece * 5000).strip()


def test_a_mention_counts_in_any_case_but_not_in_a_quote():
    assert render("@АЛЁНА, a@bo.org [quote]@bo[/quote] @nobody", {"алена", "bo"}).mentions == {
        "алена"
    }
