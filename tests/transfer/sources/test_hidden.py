"""What only some could read at the source, or only after a click, arrives the same way."""

import pytest
from bs4 import BeautifulSoup

from tests.importing import claim, imported
from tests.transfer.sources.files import as_json, chat, discord, phpbb, said, sent, zipped

DATE = "Fri Mar 01, 2024 6:00 pm"


def channel(kind, name, *messages):
    return as_json({"channel": {"id": name, "type": kind, "name": name}, "messages": messages})


def in_the_open(html):
    page = BeautifulSoup(html, "html.parser")
    for spoiler in page.select("details, .spoiler"):
        spoiler.extract()
    return str(page)


@pytest.mark.parametrize(
    ("content", "is_secret"),
    [
        *(
            (channel(kind, "aside", said(1, "Mira", "Hi")), True)
            for kind in ("GuildPrivateThread", "DirectTextChat", "DirectGroupTextChat", 12)
        ),
        (channel("GuildPublicThread", "aside", said(1, "Mira", "Hi")), False),
        (as_json(chat(sent(1, "Ася", "Да")) | {"type": "personal_chat"}), True),
        (as_json(chat(sent(1, "Ася", "Да")) | {"type": "saved_messages"}), True),
        (as_json(chat(sent(1, "Ася", "Да"))), False),
    ],
    ids=lambda value: "" if isinstance(value, bytes) else None,
)
def test_private_threads_and_direct_messages_are_known_by_their_type(read, content, is_secret):
    assert [bool(t["is_secret"]) for t in read(content).reader.spool.threads()] == [is_secret]


def test_a_private_thread_becomes_a_scene_for_those_who_spoke_in_it(wind):
    aside = (said(1, "Mira", "I poison the well."), said(2, "Mira", "Now."), said(3, "Imp", "Ha"))
    files = {
        "a.json": channel("GuildPrivateThread", "betrayal", *aside),
        "b.json": channel("GuildTextChat", "harbour", said(4, "Tom", "I drink.")),
    }
    job = imported(wind.master, zipped(files), **{"speaker-1-as": "npc"})
    claim(wind.ann, job, "Mira")
    claim(wind.bo, job, "Tom")
    url = job.campaign.scenes.get(title="betrayal").get_absolute_url()
    assert [person.get(url).status_code for person in (wind.ann, wind.bo)] == [200, 404]
    seen = "".join(wind.bo.page(job.campaign.get_absolute_url() + p).text for p in ("", "cast/"))
    assert ("harbour" in seen, "betrayal" in seen, "Imp" in seen) == (True, False, False)


@pytest.mark.parametrize(
    ("classes", "notice", "is_hidden"),
    [
        ("deleted", "", True),
        ("", '<form class="mcp_approve"><p class="post-notice unapproved">Wait</p></form>', True),
        ("", '<p class="post-notice information">Not approved yet</p>', True),
        (
            "",
            '<p class="rules"><a href="./mcp.php?i=queue&mode=approve_details">Wait</a></p>',
            True,
        ),
        ("reported", '<p class="post-notice reported">Reported</p>', False),
    ],
)
def test_posts_that_only_a_moderator_sees_are_for_the_gms(read, classes, notice, is_hidden):
    page = phpbb((1, "Mira", DATE, "Too rude")).decode().replace("bg1", f"bg1 {classes}")
    page = page.replace('<div class="content">', f'{notice}<div class="content">')
    (post,) = read(page.encode()).posts
    assert (post.text.body, post.text.hidden) == (
        ("", "Too rude") if is_hidden else ("Too rude", "")
    )


@pytest.mark.parametrize(
    "spoiler",
    [
        "||secret\n\nsecret||",
        "||secret\n> secret\nsecret||",
        "||secret ```\nsecret\n``` secret||",
        "||secret `a||b`\n\nsecret||",
        "||secret\n\n# secret||",
        "||secret [/spoiler]\n\nsecret||",
        "||secret|| ||secret\n\nsecret||",
        "`||` ||secret\n\nsecret||",
    ],
)
def test_a_discord_spoiler_covers_all_that_it_did_there(read, spoiler):
    html = read(discord(said(1, "Mira", f"Before {spoiler}\n\nAfter"))).html
    shown = in_the_open(html)
    assert html.count("secret") == spoiler.count("secret")
    assert ("Before" in shown, "secret" in shown, "After" in shown) == (True, False, True)


@pytest.mark.parametrize(
    ("before", "words"), [("", "secret\\"), ("a\\", "secret"), ("|", "|secret")]
)
def test_no_neighbouring_mark_opens_a_telegram_spoiler(read, before, words):
    html = read(as_json(chat(sent(1, "Ася", [before, {"type": "spoiler", "text": words}])))).html
    assert ("secret" in html, "secret" in in_the_open(html)) == (True, False)


def test_a_telegram_picture_under_a_spoiler_stays_under_one(read):
    message = sent(1, "Ася", "Look", photo="a.jpg", media_spoiler=True)
    (post,) = read({"result.json": as_json(chat(message)), "a.jpg": b""}).posts
    assert post.text.body == "[spoiler]![](/pictures/new-0/)[/spoiler]\n\nLook"
