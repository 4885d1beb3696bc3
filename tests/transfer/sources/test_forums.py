from datetime import date
from zoneinfo import ZoneInfo

import pytest

from games.transfer.sources.dates import Calendar
from tests.transfer.sources.files import as_json, phpbb, punbb, zipped

DATE = "17 Jul 2011 17:51"


def test_pages_in_any_order_with_the_first_post_on_each(read):
    first, second = (5, "Ann", DATE, "One"), (40, "Bo", "Sun Mar 06, 2016 5:45 pm", "Two")
    found = read({"b.html": phpbb(first, second), "a.html": phpbb(first, (9, "Cy", DATE, "Then"))})
    assert found.lines == [("Ann", "One"), ("Cy", "Then"), ("Bo", "Two")]
    assert found.times == ["2011-07-17 15:51", "2011-07-17 15:51", "2016-03-06 15:45"]
    assert [thread["title"] for thread in found.reader.spool.threads()] == ["The cellar"]


def test_an_old_boards_summer_time(read):
    page = phpbb((1, "Ann", DATE, "x"), zone="All times are UTC - 5 hours [ <abbr>DST</abbr> ]")
    assert read(page).times == ["2011-07-17 21:51"]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        (
            '<span style="font-weight: bold">a</span><br>\n<em>b</em>',
            "<strong>a</strong><br><em>b</em>",
        ),
        (
            "<blockquote><div><cite>Bo wrote:</cite>Hi</div></blockquote>",
            "<cite>Bo</cite><p>Hi</p>",
        ),
        ("2 * 3 * 4, *not bold* [b]", "2 * 3 * 4, *not bold* [b]"),
        ("_x_ __y__ a_b \\_z_ ¯\\_(ツ)_/¯", "<p>_x_ __y__ a_b \\_z_ ¯\\_(ツ)_/¯</p>"),
        ('<iframe src="//v.example/2"></iframe>', 'href="https://v.example/2"'),
        ('<video><source src="https://v.example/2.mp4"></video>', "▶ v.example</a>"),
        ('<img class="smilies" src="s.gif" alt=":)">', "<p>:)</p>"),
        ("<ul><li>a</li><li>b</li></ul>", "<ul><li>"),
        (
            '<div class="codebox"><p>Select all</p><code>a<br>  *b*</code></div>',
            "<pre>a\n  *b*</pre>",
        ),
        ('<a href="javascript:x()" onclick="x()">go</a><script>x()</script>', "<p>go</p>"),
        (
            '<img src="https://far.invalid/a.png" onerror="x()">',
            '<a href="https://far.invalid/a.png"',
        ),
    ],
)
def test_markup(read, theirs, ours):
    html = read(phpbb((1, "Ann", DATE, theirs))).html
    assert ours in html
    assert not any(left in html for left in ("x()", "<img", "signature"))


def test_a_russian_board(read):
    quote = (
        '<div class="quote-box"><cite>#p3,Ася написал(а):</cite>'
        "<blockquote><p>Иди</p></blockquote></div>"
    )
    spoiler = (
        '<div class="quote-box spoiler-box"><div onclick="x">Письмо</div>'
        '<blockquote style="display:none"><p>Жду</p></blockquote></div>'
    )
    found = read(
        punbb(
            (3, "Ася", "2024-05-01 10:00:00", '<p><em class="bbuline">Да</em></p>'),
            (4, "Лев", "Вчера 23:15:00", quote + spoiler),
            (5, "Лев", "когда-то", "<p>Всё</p>"),
        )
    )
    assert found.lines[:2] == [
        ("Ася", "[u]Да[/u]"),
        ("Лев", "[quote=Ася]Иди[/quote]\n\n[spoiler=Письмо]Жду[/spoiler]"),
    ]
    assert ([post.date for post in found.posts][1:], found.skipped) == (
        ["Вчера 23:15:00", ""],
        {"no_date": 1},
    )


@pytest.mark.parametrize(
    "secret",
    [
        '<div class="quote-box hide-box"><cite>Скрыто:</cite><blockquote>яд</blockquote></div>',
        '<div class="spoiler-box"><div onclick>A</div><div><p class="hide-box">яд</p></div></div>',
        '<span style="display: none">яд</span>',
        "<p>[usershow=Ася]яд[/usershow]</p>",
        "<b>" * 70 + "яд" + "</b>" * 70,
    ],
)
def test_what_was_hidden_is_set_apart(read, secret):
    [post] = read(punbb((1, "Лев", DATE, f"<p>Пью.</p>{secret}"))).posts
    assert (post.text.body, post.text.hidden) == ("Пью.", "яд")


def test_a_page_saved_with_its_pictures(read):
    page = phpbb((1, "Ann", DATE, '<img src="topic_files/a.jpg" alt="A door">'))
    found = read(
        zipped({"topic.html": page, "topic_files/a.jpg": b"", "topic_files/ad.html": b"<p>"})
    )
    assert (list(found.posts[0].text.pictures.values()), found.skipped) == (
        ["topic_files/a.jpg"],
        {},
    )


def test_the_answer_of_the_api(read):
    post = {
        "id": "4",
        "username": "Лев",
        "posted": "1714557600",
        "message": "<p><strong>Да</strong></p>",
    }
    found = read(as_json({"response": [post]}))
    assert (found.lines, found.times) == ([("Лев", "[b]Да[/b]")], ["2024-05-01 10:00"])


def test_a_spoilers_first_paragraph_is_no_title_and_a_secret_is_none_either(read):
    plain = '<div class="spoiler"><p>One</p><p>Two</p></div>'
    secret = '<div class="spoiler"><div class="hide-box">яд</div><p>Open</p></div>'
    texts = [
        post.text for post in read(punbb((1, "Лев", DATE, plain), (2, "Лев", DATE, secret))).posts
    ]
    assert [(text.body, text.hidden) for text in texts] == [
        ("[spoiler]One\n\nTwo[/spoiler]", ""),
        ("[spoiler]Open[/spoiler]", "яд"),
    ]


def test_what_phpbb_attaches_is_shown_or_reported(read):
    box = (
        b'<dl class="attachbox"><dd><dl class="thumbnail"><dt><img src="t_files/a.jpg"></dt></dl>'
        b'<dl class="file"><dt><a class="postlink">rules.pdf</a></dt></dl></dd></dl>'
    )
    page = phpbb((1, "Ann", DATE, "See")).replace(b'<div class="sig', box + b'<div class="sig')
    found = read({"t.html": page, "t_files/a.jpg": b"", "t_files/frame.html": b"<p>"})
    assert list(found.posts[0].text.pictures.values()) == ["t_files/a.jpg"]
    assert found.skipped == {"attachment": 1}


@pytest.mark.parametrize(
    ("title", "gms_zone", "hour"),
    [
        ("Europe/Berlin", "Asia/Tokyo", 20),
        ("America/Los Angeles", "Asia/Tokyo", 5),
        ("Европа/Берлин", "Europe/Berlin", 20),
        ("Европа/Берлин", "Asia/Tokyo", 19),
    ],
)
def test_a_winter_post_on_a_page_that_was_saved_in_summer(read, title, gms_zone, hour):
    footer = f'All times are <span title="{title}">UTC+02:00</span>'
    [post] = read(phpbb((1, "Ann", "Mon Jan 13, 2020 9:00 pm", "Snow"), zone=footer)).posts
    assert Calendar(False, ZoneInfo(gms_zone), date(2020, 7, 1)).moment(post.date).hour == hour


def test_a_mask_is_the_speaker_but_not_a_quoted_one(read):
    mask = "<p>[nick]Страж[/nick][status]у ворот[/status][icon]https://a.example/a_.png[/icon]</p>"
    quoted = f'<div class="quote-box"><blockquote>Стой{mask}</blockquote></div>'
    found = read(punbb((1, "Лев", DATE, f"<p>Стой</p>{mask}"), (2, "Ася", DATE, f"{quoted}Иду")))
    assert found.lines[0] == ("Страж", "Стой")
    assert (found.lines[1][0], "nick" in found.html) == ("Ася", False)


def test_a_forums_own_dice_are_read_and_only_a_bare_roll_is_marked(read):
    roll = "[dice=3872-9680-2:6:1:Удар]"
    posts = read(punbb((1, "Лев", DATE, roll), (2, "Лев", DATE, f"Бью. {roll}"))).posts
    assert [(post.text.body, post.is_roll) for post in posts] == [
        ("🎲 2d6+1: 2, 5 = 8 (Удар)", True),
        ("Бью. 🎲 2d6+1: 2, 5 = 8 (Удар)", False),
    ]


def test_an_inline_attachment_keeps_its_place_and_its_comment(read):
    box = (
        '<div class="inline-attachment"><dl class="file"><dt class="attach-image"><img src="a.jpg">'
        "</dt><dd><em>North</em></dd><dd>a.jpg (20 KiB) Viewed 12 times</dd></dl></div>"
    )
    found = read({"t.html": phpbb((1, "Ann", DATE, f"See{box}Go")), "a.jpg": b""})
    assert found.lines == [("Ann", "See\n\n![](/pictures/new-0/)\n[i]North[/i]\n\nGo")]


@pytest.mark.parametrize(
    ("theirs", "shown"),
    [
        ("<b>Да [hide]я</b>д[/hide] нет", "<p><strong>Да </strong> нет</p>"),
        ("Да [hide]я<b>д[/hide] нет</b>", "<p>Да <strong> нет</strong></p>"),
    ],
)
def test_emphasis_that_runs_into_a_secret_leaves_no_stray_tag(read, theirs, shown):
    found = read(punbb((1, "Лев", DATE, theirs)))
    assert (found.html, found.posts[0].text.hidden) == (shown, "яд")
