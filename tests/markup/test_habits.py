"""What people bring from forums, chats and phones."""

import pytest

from games.markup.foreign_tags import refuse_dice_tags
from games.markup.prose import quoted, render
from games.markup.rendered import linked_names, picture_keys, plain, without_spoilers
from games.rules.refusal import Refusal

KEY = "0123456789abcdef-800x600"
MAP = "https://example.org/map"


def html(typed, names=()):
    return render(typed, names, 7).html.replace(' rel="nofollow noopener noreferrer"', "")


def link(address, label=None):
    return f'<a href="{address}">{label or address}</a>'


@pytest.mark.parametrize(
    "address",
    [
        "https://example.org/wiki/Mage_(class)",
        "https://example.org/_old_/map",
        "https://пример.рф/а",
    ],
)
@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("{}", "{}"),
        ("(see {})", "(see {})"),
        ("«{}», then", "«{}», then"),
        ("**{}**.", "<strong>{}</strong>."),
        ("_{}_", "<em>{}</em>"),
        ("[b]{}[/b]", "<strong>{}</strong>"),
        ("[url]{}[/url]", "{}"),
        ("[img]{}[/img]", "{}"),
        ("||{}||", '<bdi class="spoiler" tabindex="0">{}</bdi>'),
    ],
)
def test_an_address_is_one_whole_link(address, typed, shown):
    assert html(typed.format(address)) == f"<p>{shown.format(link(address))}</p>"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("www.example.org/map", link("http://www.example.org/map", "www.example.org/map")),
        (f"[the *map*]({MAP})", link(MAP, "the <em>map</em>")),
        (f"![the map]({MAP})", link(MAP, "the map")),
        ("[url=https://example.org/?f[]=1]list[/url]", link("https://example.org/?f[]=1", "list")),
        ("[url=example.org/map]it[/url]", link(MAP, "it")),
        (f"[url={MAP}][img]https://a.org/b.png[/img][/url]", link(MAP, "https://a.org/b.png")),
        ("[color=red]a[/color]", '<span class="inked c-rust">a</span>'),
        *(
            (
                f"[color={left}red{right}][url={left}{MAP}{right}]a[/url][/color]",
                link(MAP, '<span class="inked c-rust">a</span>'),
            )
            for left, right in ("“”", "„“", "«»", "‘’", "””")
        ),
        (f'[url="{MAP}" target=_blank]a[/url]', link(MAP, "a")),
        ("[color=#00f]a[/color]", '<span class="inked c-sea">a</span>'),
        ("[color=white]a[/color] [color=#000000]b[/color]", "a b"),
        ("[size=150]a[/size]", '<span class="large">a</span>'),
        ("[size=1]a[/size][size=100]b[/size]", '<span class="small">a</span>b'),
        ("[font=Georgia]a[/font]", "a"),
        ("[indent]Утро.", "\u2003\u2003Утро."),
        (
            "||the [b]butler[/b]||",
            '<bdi class="spoiler" tabindex="0">the <strong>butler</strong></bdi>',
        ),
        ("[ooc]back on Monday[/ooc]", '<span class="remark">back on Monday</span>'),
        ("**Стой **, сказал он", "<strong>Стой</strong> , сказал он"),
        ("**Имя: **Анна", "<strong>Имя:</strong> Анна"),
        ("*a thought *", "<em>a thought</em>"),
        ("*...и всё*", "<em>...и всё</em>"),
        ("**Глава 18**.", "<strong>Глава 18</strong>."),
    ],
)
def test_within_a_line(typed, shown):
    assert html(typed) == f"<p>{shown}</p>"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("[list]\n[*]rope\n[*]lamp\n[/list]", "<ul><li><p>rope</p></li><li><p>lamp</p></li></ul>"),
        ("[list=1][*]rope[/*][/list]", "<ol><li><p>rope</p></li></ol>"),
        (
            "[table][tr][td]HP[/td] [td]8[/td][/tr][/table]",
            '<table tabindex="0"><tbody>'
            "<tr><td><p>HP</p></td><td><p>8</p></td></tr></tbody></table>",
        ),
        *(
            (f"[{tag}][*]a[/{tag[:4].split()[0]}]", f"<ol {shown}><li><p>a</p></li></ol>")
            for tag, shown in {
                "list=a": 'type="a"',
                "list=“I”": 'type="I"',
                "list=1 start=2": 'start="2"',
                "list=5": 'start="5"',
                "list type=upper-alpha": 'type="A"',
                'ol type="i" start="3"': 'type="i" start="3"',
            }.items()
        ),
        (
            "[quote=Капитан «Зари»]a[/quote]",
            "<blockquote><cite>Капитан «Зари»</cite><p>a</p></blockquote>",
        ),
        ("[spoiler=“Loot”]a[/spoiler]", "<details><summary>Loot</summary><p>a</p></details>"),
        ("[center]a[/center]", '<div class="to-center"><p>a</p></div>'),
        ("[align=center]a[/align]", '<div class="to-center"><p>a</p></div>'),
        ("[indent]a[/indent]", '<div class="to-indent"><p>a</p></div>'),
        ("a\n[hr]\nb", "<p>a</p><hr><p>b</p>"),
        ("[code][b]*a*[/b][/code]", "<pre>[b]*a*[/b]</pre>"),
        ("> Who goes there?\nMe.", "<blockquote><p>Who goes there?</p></blockquote><p>Me.</p>"),
    ],
)
def test_blocks(typed, shown):
    assert html(typed) == shown


@pytest.mark.parametrize(
    "opening",
    [
        '="Ann" post_id=12 time=1500000000',
        "=Ann post_id=12 time=1500000000",
        ' author="Ann"',
        " author=Ann link=topic=1.msg2 date=3",
        '="Ann, post: 12, member: 3"',
        "=Ann;12",
        '="Ann post_id=12 time=1500000000 user_id=3"',
        '="Ann, post:12, topic:3, full:true"',
        '="Ann;c-12"',
        '="#p12,Ann"',
        "='Ann' pid='12' dateline='1500000000'",
        " name='Ann' timestamp='1500000000'",
        "=“Ann” post_id=12",
        "=«Ann»",
        " author=“Ann”",
    ],
)
def test_a_quote_from_any_forum_cites_its_author(opening):
    assert html(f"[quote{opening}]a[/quote]") == "<blockquote><cite>Ann</cite><p>a</p></blockquote>"


@pytest.mark.parametrize(
    "typed",
    [
        "f*ck … sh*t",
        "f**k and s**t",
        "(*) or (*)",
        "¯\\_(ツ)_/¯ ¯\\_(ツ)_/¯",
        "Графиня ***. Писано 7 мая 18**.",
        "Графиня ***.\n7 мая 18**.",
        "1887. Зима",
        "    - Стой!",
        ">_< и >:(",
        "[*] no list, [td]no table[/td]",
        "[смеётся](тихо)",
        "a || b",
        "конец.начало, file.py",
        "www. and http://",
    ],
)
def test_no_character_is_lost(typed):
    shown = render(typed).html
    assert plain(shown) == typed.strip()
    assert shown.replace("<br>", "").count("<") == 2


@pytest.mark.parametrize("typed", ["[dice=3872-9680-2:6]", "[dice]2d6[/dice]", "[roll 1d20+2]"])
def test_a_dice_tag_is_refused(typed):
    with pytest.raises(Refusal, match="dice_tag"):
        refuse_dice_tags(f"I jump {typed}")


def test_a_word_in_brackets_is_no_dice_tag():
    assert refuse_dice_tags("[roll] of the drums, [dice clatter]") is None


@pytest.mark.parametrize("post", ["a [quote] b", "a [/quote] b", "[quote=Bo]a", "a \\", "a [b]b"])
def test_a_quote_of_stray_tags_is_whole(post):
    shown = html(quoted(post, "Ann") + "\n\nreply[/b]")
    assert shown == f"<blockquote><cite>Ann</cite><p>{post}</p></blockquote><p>reply[/b]</p>"


@pytest.mark.parametrize(("typed", "name"), [("@_wolf_", "_wolf_"), ("@Ле\u0308ша!", "леша")])
def test_odd_names_are_mentions(typed, name):
    assert render(typed, {name}).mentions == {name}


def test_a_picture_has_its_size_and_description():
    shown = html(f'![A "seal" <b>](/pictures/{KEY}/)')
    assert 'alt="A &quot;seal&quot; ‹b›" width="800" height="600" loading="lazy"' in shown
    assert picture_keys(shown) == {KEY}
    assert plain(shown) == '🖼 A "seal" ‹b›'


def test_typed_html_names_no_picture():
    assert picture_keys(html(f'<img src="/pictures/{KEY}/">')) == set()


def test_a_wiki_link_says_only_what_was_typed():
    shown = html("[[The Mill|мельницу]]")
    assert shown == '<p><a class="wiki" href="/c/7/named/?name=The%20Mill">мельницу</a></p>'
    assert linked_names(shown) == {"The Mill"}


def test_an_excerpt_keeps_both_kinds_of_spoiler_folded():
    shown = html("It was ||the *butler*||. [spoiler=Why]debts[/spoiler]")
    assert plain(without_spoilers(shown)) == "It was […].\nWhy […]"
