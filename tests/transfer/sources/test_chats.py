import json

import pytest

from tests.transfer.sources.files import CHAT, as_json, chat, discord, said, sent, zipped

PROXY = {"id": "hook", "isBot": True, "discriminator": "0000", "nickname": "Tupperbox"}


def test_parts_of_an_export_come_in_order_and_once(read):
    found = read({"2.json": discord(*CHAT[1:]), "1.json": discord(*CHAT[:2])})
    assert [name for name, _text in found.lines] == ["Keeper", "Mira", "Tom", "Mira"]
    assert (found.times[0], found.skipped) == ("2024-03-01 18:10", {"twice": 1})


@pytest.mark.parametrize(
    ("content", "html"),
    [
        ("__under__ **bold** _it_", "<u>under</u> <strong>bold</strong> <em>it</em>"),
        ("> so you say\nno", "<blockquote><p>so you say</p></blockquote>"),
        (">>> all\n\nof it", "<p>of it"),
        ("he is ||the heir||", ">the heir</bdi>"),
        ("```py\n**x**```", "<pre>**x**</pre>"),
        ("`2*3*4`", "2*3*4"),
        ("<script>alert(1)</script>", "&lt;script&gt;"),
    ],
)
def test_discords_markdown(read, content, html):
    assert html in read(discord(said(1, "Mira", content))).html


def test_characters_played_through_one_bot_are_told_apart(read):
    found = read(
        discord(*(said(n, "", "Hi", author=PROXY | {"name": name}) for n, name in enumerate("AB")))
    )
    assert [(s["name"], s["role"]) for s in found.reader.spool.speakers()] == [
        ("A", "hero"),
        ("B", "hero"),
    ]


def test_a_dice_bots_embed_is_a_roll_and_a_notice_is_nothing(read):
    embed = {"title": "Mira rolls", "fields": [{"name": "Result", "value": "1d20 (7)"}]}
    roll = said(1, "Dicer", "", author={"isBot": True}, embeds=[embed], type="20")
    found = read(discord(roll, said(2, "Tom", "Joined the server.", type="GuildMemberJoin")))
    [post] = found.posts
    assert (post.is_roll, post.text.body) == (True, "[b]Mira rolls[/b]\nResult: 1d20 (7)")
    assert found.skipped == {"notice": 1}


def test_a_long_post_that_was_cut_is_one_again(read):
    long = "word " * 350
    pieces = (said(1, "Mira", long, 0), said(2, "Mira", "The end.", 1), said(3, "Mira", "PS", 2))
    assert [text[-8:] for _name, text in read(discord(*pieces)).lines] == ["The end.", "PS"]


def test_a_picture_is_taken_from_the_zip_and_otherwise_stays_a_link(read):
    attached = [
        {"url": "game.json_Files\\my%20map.png", "fileName": "map.png"},
        {"url": "https://cdn.invalid/far.png", "fileName": "far.png"},
    ]
    files = {
        "game.json": discord(said(1, "Mira", "", attachments=attached)),
        "game.json_Files/my map.png": b"",
    }
    found = read(zipped(files))
    assert list(found.posts[0].text.pictures.values()) == ["game.json_Files/my map.png"]
    assert ('href="https://cdn.invalid/far.png"' in found.html, found.skipped) == (
        True,
        {"no_picture": 1},
    )


def test_telegrams_entities_are_markup_and_its_plain_text_is_not(read):
    kinds = ("bold", "italic", "spoiler", "blockquote")
    text = ["*sighs* [b]", {"type": "link", "text": "http://a.example/"}]
    text += [{"type": kind, "text": kind} for kind in reversed(kinds)]
    html = read(as_json(chat(sent(1, "Ася", text)))).html
    for part in (
        "*sighs* [b]",
        'href="http://a.example/"',
        "<strong>bold",
        "<em>italic",
        "spoiler</bdi>",
    ):
        assert part in html


def test_old_and_odd_telegram_files(read):
    old = sent(1, None, "a\x07b", from_id=5, date_unixtime=None)
    blocks = [
        {"type": "paragraph", "text": ["One ", {"type": "bold", "text": "two"}]},
        {"text": "Three"},
    ]
    rich = sent(2, "Ася", "", rich_message={"blocks": blocks})
    absent = sent(3, "Ася", "", photo="(File not included. Change data exporting settings.)")
    found = read(
        as_json(chat(old, rich, absent, sent(4, "Ася", "", type="service"))).replace(
            b"\\u0007", b"\\x07"
        )
    )
    assert found.lines == [("Deleted Account", "ab"), ("Ася", "One [b]two[/b]\n\nThree")]
    assert found.times == ["2024-03-01 21:01", "2024-03-01 18:02"]
    assert found.skipped == {"no_picture": 1, "notice": 1}


def test_of_a_whole_account_only_the_chosen_chat_is_read(read):
    chats = [chat(sent(1, "Ася", "Game")), chat(sent(1, "Mum", "Private"), name="Mum", number=8)]
    account = as_json({"contacts": {"list": [{"phone": "1"}]}, "chats": {"list": chats}})
    unasked = read(account)
    assert (unasked.lines, [c["title"] for c in unasked.reader.chats.values()]) == (
        [],
        ["Маяк", "Mum"],
    )
    assert read(account, chosen_chats=["telegram:7"]).lines == [("Ася", "Game")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_has_saved_again(read, encoding):
    text = json.dumps(chat(sent(1, "Ася", "Да")), sort_keys=True, ensure_ascii=False, indent=2)
    found = read(text.replace("\n", "\r\n").encode(encoding))
    assert (found.lines, found.reader.spool.threads()[0]["title"]) == ([("Ася", "Да")], "Маяк")
