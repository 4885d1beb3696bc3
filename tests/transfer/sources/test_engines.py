"""Every forum engine gives the same post."""

import pytest

from games.markup.rendered import plain, without_spoilers
from games.rules.refusal import Refusal
from tests.transfer.sources.boards import BOARDS, FORUM, Said
from tests.transfer.sources.files import START

every_board = pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)


def boards_with(part):
    having = {name: board for name, board in BOARDS.items() if any(getattr(board, part))}
    return pytest.mark.parametrize("board", having.values(), ids=having)


def page(board, html, **more):
    return board.topic(7, "The cellar", Said(31, "Ann", 5, START.replace(day=13), html), **more)


@every_board
def test_who_wrote_what_where_and_when(read, board):
    found = read(page(board, "I <b>knock</b>, _twice_."))
    [thread] = found.reader.spool.threads()
    title = "[IC] The cellar" if ">IC<" in board.page else "The cellar"
    assert (thread["key"], thread["title"], thread["site"]) == ("forum:7", title, FORUM)
    assert [(post.name, post.text.hidden) for post in found.posts] == [("Ann", "")]
    assert found.html == "<p>I <strong>knock</strong>, _twice_.</p>"
    assert found.times == ["2024-03-13 18:00"]


@every_board
def test_quotes_and_spoilers_within_each_other(read, board):
    inner = board.quote.format(name="Cy", html="Who?")
    letter = board.spoiler.format(title="P.S.", html="Burn it.")
    html = board.quote.format(name="Bo Lind", html=f"{inner}Me.")
    html += board.spoiler.format(title="A letter", html=f"Come.{letter}")
    assert read(page(board, f"{html}Well.")).html == (
        "<blockquote><cite>Bo Lind</cite><blockquote><cite>Cy</cite><p>Who?</p></blockquote>"
        "<p>Me.</p></blockquote><details><summary>A letter</summary><p>Come.</p>"
        "<details><summary>P.S.</summary><p>Burn it.</p></details></details><p>Well.</p>"
    )


@every_board
@pytest.mark.parametrize("within", ["{html}", "quote", "spoiler"])
def test_hidden_text_is_set_apart_wherever_it_is(read, board, within):
    secret = board.hidden.format(html="Poison.")
    html = getattr(board, within, within).format(name="Bo", title="More", html=f"Wine.{secret}")
    [post] = read(page(board, html)).posts
    assert ("Wine." in post.text.body, "Poison" in post.text.body) == (True, False)
    assert "Poison." in post.text.hidden


@boards_with("attached")
def test_an_attachment_is_shown_or_reported_and_its_size_is_not_in_the_story(read, board):
    files = {"t.html": page(board, "See.", attached=board.attached), "t_files/map.jpg": b""}
    found = read(files | {"t_files/clip.gif": b""})
    [post] = found.posts
    assert list(post.text.pictures.values()) == ["t_files/map.jpg"]
    assert found.reader.spool.report["attachment"]["places"][0].endswith("rules.pdf")
    assert ("JUNK" in post.text.body, "rules" in post.text.body) == (False, False)


@boards_with("withheld")
def test_a_post_that_awaits_a_moderator_is_for_the_gms(read, board):
    [post] = read(page(board, "Rude.").decode().replace(*board.withheld).encode()).posts
    assert (post.text.body, post.text.hidden) == ("", "Rude.")


@every_board
def test_two_topics_of_one_title_stay_two(read, board):
    topics = {f"{n}.html": board.topic(n, "Inn", Said(n, "Ann", 5, START, "Hi")) for n in (56, 90)}
    assert [thread["count"] for thread in read(topics).reader.spool.threads()] == [1, 1]


@every_board
def test_a_page_whose_saver_left_out_the_optional_end_tags(read, board):
    posts = [Said(n, name, n, START, f"<p>One<p>{name}") for n, name in ((5, "Ann"), (6, "Bo"))]
    html = board.topic(7, "Inn", *posts)
    for tag in (b"</li>", b"</td>", b"</tr>", b"</dd>", b"</dt>", b"</body>"):
        html = html.replace(tag, b"")
    assert read(html).lines == [("Ann", "One\n\nAnn"), ("Bo", "One\n\nBo")]


def test_topics_of_one_number_on_two_forums_and_their_namesakes_stay_apart(read):
    one, other = (
        BOARDS["phpBB"].topic(7, title, Said(1, "Ann", 5, START, title)) for title in ("Inn", "Sea")
    )
    spool = read({"a.html": one, "b.html": other.replace(FORUM.encode(), b"Dunes")}).reader.spool
    assert [(thread["title"], thread["count"]) for thread in spool.threads()] == [
        ("Inn", 1),
        ("Sea", 1),
    ]
    assert [speaker["name"] for speaker in spool.speakers()] == ["Ann", "Ann"]


def test_an_author_who_was_renamed_between_two_savings_is_one_speaker(read):
    old, new = Said(1, "Ann", 5, START, "One"), Said(2, "Anna", 5, START, "Two")
    again = Said(1, "Anna", 5, START, "One")
    board = BOARDS["XenForo 2"]
    found = read(
        {"a.html": board.topic(7, "Inn", old), "b.html": board.topic(7, "Inn", again, new)}
    )
    assert [(s["name"], s["count"]) for s in found.reader.spool.speakers()] == [("Anna", 2)]


def test_a_conversation_is_private(read):
    html = page(BOARDS["XenForo 2"], "Psst").replace(b"--post", b"--conversationMessage")
    assert [thread["is_secret"] for thread in read(html).reader.spool.threads()] == [True]


def test_pages_of_an_unknown_engine_are_refused_with_the_known_ones(read):
    with pytest.raises(Refusal) as caught:
        read(dict.fromkeys(("1.html", "2.html"), b'<html><div class="post">Hi</div>'))
    fault = caught.value.params["fault"]
    assert ("XenForo 2" in fault.params["engines"], "CSV" in fault.message) == (True, True)


COVERED = '<span class="bbCodeInlineSpoiler">Boris</span>'


@pytest.mark.parametrize(
    "html",
    [
        '<div class="spoiler">It is <b>Boris</b>.<br>Hush.</div>',
        '<blockquote class="ipsStyle_spoiler"><b>Boris</b> did it<br>truly</blockquote>',
        '<div class="spoiler"><div>Boris</div><div>did it</div></div>',
        f'<a href="https://a.example/attachments/1">A map of {COVERED}</a>',
        f'<div class="bbCodeBlock--code"><pre><code>It is {COVERED}</code></pre></div>',
        '<span style="color: transparent">Boris</span>',
    ],
)
def test_what_took_a_click_to_see_still_does(read, html):
    shown = read(page(BOARDS["XenForo 2"], html)).html
    assert ("Boris" in shown, "Boris" in plain(without_spoilers(shown))) == (True, False)


def test_a_spoiler_that_was_saved_without_its_text_is_reported(read):
    board = BOARDS["XenForo 2"]
    found = read(page(board, board.spoiler.format(title="A letter", html="")))
    assert (found.lines[0][1], found.skipped) == (
        "[spoiler=A letter]…[/spoiler]",
        {"no_spoiler": 1},
    )


@pytest.mark.parametrize(
    ("engine", "html"),
    [
        ("phpBB", '<div class="notice"><b>Wanted</b> for murder</div>'),
        (
            "vBulletin 3",
            '<div class="smallfont">Quote:</div><table><tr><td><div><b>Wanted</b> for murder</div>'
            "<div>By order</div></td></tr></table>",
        ),
    ],
)
def test_an_authors_text_is_not_taken_for_the_forums_own(read, engine, html):
    assert "<strong>Wanted</strong> for murder" in read(page(BOARDS[engine], html)).html
