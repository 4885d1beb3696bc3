import json
import re

import pytest

from games.transfer.sources.messages import Message, Speaker, Text
from games.transfer.sources.speakers import names_a_gm
from games.transfer.sources.spool import Spool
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
        ("*She walks.\n\nIt rains.*", "<p><em>She walks.</em></p><p><em>It rains.</em></p>"),
        ("__two\nlines__", "<u>two<br>lines</u>"),
        ('**"Stop!"**he cried', '<strong>"Stop!"</strong>he cried'),
        ("***both*** *a **b** c*", "<strong>both</strong></em> <em>a <strong>b</strong> c</em>"),
        ("snake\\_case \\*a\\* \\_b\\_ a_b_c", "<p>snake_case *a* _b_ a_b_c</p>"),
        ("[[ooc: brb]] [b]x[/b]", "<p>[[ooc: brb]] [b]x[/b]</p>"),
        ("2 * 3 * 4 ¯\\_(ツ)_/¯", "<p>2 * 3 * 4 ¯\\_(ツ)_/¯</p>"),
        ("[a map](<https://a.example/_b_>)", 'href="https://a.example/_b_"'),
        ("*see https://a.example/_b_c*", 'href="https://a.example/_b_c"'),
        ("(see https://a.example/b_(c))", 'href="https://a.example/b_(c)"'),
        ("~~no~~ <:wave:12> <t:1709316000:R>", "<s>no</s> :wave: 2024-03-01 18:00 UTC"),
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
    assert found.skipped == {"empty": 1, "no_picture": 1, "notice": 1}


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


def test_a_reply_knows_what_it_answered_even_through_a_proxy(read):
    def proxied(number, words):
        description = f"**[Reply to:](https://discord.com/channels/1/2/{number})** {words}"
        return [{"description": description, "author": {"name": "Mira ↩️"}}]

    otto = PROXY | {"name": "Otto"}
    found = read(
        discord(
            said(1, "Mira", "I *surrender*."),
            said(2, "Tom", "Good.", type="Reply", reference={"messageId": "1001"}),
            said(3, "", "Never.", author=otto, embeds=proxied(1001, "I *surr…")),
            said(4, "", "Nor then.", author=otto, embeds=proxied(7, "Long ago")),
            said(5, "Tom", "Eh?", type="Reply", reference={"messageId": "7"}),
        )
    )
    whole = ("Mira", "I [i]surrender[/i].")
    assert found.quotes == [None, whole, whole, ("Mira", "Long ago"), None]
    assert (found.lines[2], found.skipped) == (("Otto", "Never."), {"reply": 1})


def test_all_that_a_bot_shows_and_who_asked_for_it(read):
    bot, command = {"isBot": True}, {"name": "roll", "user": said(0, "Bob", "")["author"]}
    embed = {
        "author": {"name": "Guard"},
        "description": "Halt!",
        "footer": {"text": "4/7 HP"},
        "image": {"url": "g.json_Files/guard.gif"},
        "images": [{"url": "g.json_Files/guard.gif"}],
    }
    messages = (
        said(1, "Dicer", "**16**", author=bot, type="20", interaction=command),
        said(2, "Dicer", "", author=bot, embeds=[embed]),
        said(3, "Ann", "", forwardedMessage={"content": "At dusk.", "stickers": [{"name": "Hi"}]}),
    )
    found = read({"g.json": discord(*messages), "g.json_Files/guard.gif": b""})
    assert (found.quotes[0], [post.is_roll for post in found.posts]) == (
        ("Bob", "/roll"),
        [1, 0, 0],
    )
    assert [text for _name, text in found.lines[1:]] == [
        "[b]Guard[/b]\nHalt!\n[size=small]4/7 HP[/size]\n\n![guard.gif](/pictures/new-0/)",
        "[quote]At dusk.[/quote]",
    ]
    assert found.skipped == {"attachment": 1}


@pytest.mark.parametrize("covered", [False, True])
def test_a_linked_picture_is_shown_and_a_preview_is_reported(read, covered):
    embeds = [{"thumbnail": {"url": "g.json_Files/m.png"}}, {"title": "A site"}]
    link = "||https://a.example/m.png||" if covered else "https://a.example/m.png"
    found = read(
        {"g.json": discord(said(1, "Ann", link, embeds=embeds)), "g.json_Files/m.png": b""}
    )
    shown = "![](/pictures/new-0/)"
    assert found.lines[0][1].endswith(f"[spoiler]{shown}[/spoiler]" if covered else shown)
    assert found.skipped == {"preview": 1}


def test_a_part_that_its_reader_passes_over_is_still_counted():
    spool = Spool(":memory:")
    spool.add(Message("1", "a", 1, Speaker("a", "Ann"), "", Text("Hi"), listed=2), "Ann")
    assert spool.report == {"unread": {"count": 2, "places": ["Ann"]}}


ATTACHED = {
    "notes.txt": b'["not JSON',
    "loot.csv": b"speaker,text\nOrc,Gold",
    "a.json": discord(said(9, "Orc", "Gold"), channel="other"),
    "b.json": b'{"cut": ',
}


@pytest.mark.parametrize("folder", ["g.json_Files/", "media/", ""])
@pytest.mark.parametrize("name", ATTACHED)
def test_an_attachment_is_never_a_source(read, name, folder):
    message = said(1, "Ann", "Here", attachments=[{"url": f"{folder or 'lost/'}{name}"}])
    found = read({"g.json": discord(message), folder + name: ATTACHED[name]})
    assert (found.lines, found.skipped) == ([("Ann", "Here")], {"attachment": 1})


def test_nor_is_one_in_a_chat_that_was_not_chosen(read):
    mum = chat(sent(1, "Mum", "", file="chats/2/files/a.csv"), name="Mum", number=8)
    account = as_json({"id": 2**64, "chats": {"list": [chat(sent(1, "Ася", "Game")), mum]}})
    files = {"result.json": account, "chats/2/files/a.csv": ATTACHED["loot.csv"]}
    found = read(zipped(files), chosen_chats=["telegram:7"])
    assert (found.lines, found.skipped) == ([("Ася", "Game")], {})


def test_a_signature_is_the_speaker(read):
    posts = (sent(n, "Table", "Hi", author=name) for n, name in enumerate(("Captain", "Cook")))
    assert read(as_json(chat(*posts))).roles == {"Captain": "hero", "Cook": "hero"}


def test_a_dice_bot_is_known_by_what_it_sends(read):
    found = read(
        as_json(
            chat(
                sent(1, "Ann", "/roll@Fates 2d6"),
                sent(2, "Fates", "Ann gets 7"),
                sent(3, "Ann", "I hit for 1d8 = 5, and run."),
                sent(4, "Fates", "🎲 1d20: 4"),
                sent(5, "Bo", "I have 2d6 for that."),
                sent(6, "Bo", "/roll 1d20"),
                sent(7, "Marina", "You fall 3 metres."),
                sent(8, "Bo", "/me throws the 🎲"),
            )
        )
    )
    assert found.roles == {"Ann": "hero", "Fates": "name", "Bo": "hero", "Marina": "hero"}
    assert [post.is_roll for post in found.posts] == [1, 1, 0, 1, 0, 1, 0, 0]


def test_topics_are_followed_through_replies_and_stickers(read):
    def opens(number, title):
        return sent(number, "GM", "", type="service", action="topic_created", title=title)

    messages = (
        *(opens(1, "Tavern"), opens(2, "OOC"), sent(3, "Ann", "", file="a", reply_to_message_id=1)),
        sent(4, "Bo", "Late", reply_to_message_id=2),
        sent(5, "Bo", "I nod", reply_to_message_id=3),
        sent(6, "Bo", "All"),
        sent(7, "Ann", "Far", reply_to_message_id=2, reply_to_peer_id="channel9"),
    )
    found = read(as_json(chat(*messages)))
    assert found.threads == {"Маяк": ["All", "Far"], "Tavern": ["I nod"], "OOC": ["Late"]}
    assert found.quotes == [None] * 4


def test_a_topic_that_began_before_the_export(read):
    messages = [sent(n, "Ann", str(n), reply_to_message_id=2) for n in range(10, 15)]
    answers = (sent(15 + n, "B" * n, "All", reply_to_message_id=3) for n in range(1, 6))
    group = chat(*messages, *answers)
    found = read(as_json(group | {"type": "private_supergroup"}))
    assert found.threads == {"Маяк": ["All"] * 5, "Маяк · 2": ["10", "11", "12", "13", "14"]}


def test_each_part_of_a_cut_post_keeps_its_picture(read):
    parts = [said(n, "Ann", "word " * 300, n, attachments=[{"url": f"{n}.png"}]) for n in (1, 2)]
    [post] = read({"g.json": discord(*reversed(parts)), "1.png": b"", "2.png": b""}).posts
    assert [post.text.pictures[a] for a in re.findall(r"/pictures/.+?/", post.text.body)] == [
        "1.png",
        "2.png",
    ]


def test_discords_own_table(read):
    rows = (
        "AuthorID,Author,Date,Content,Attachments,Reactions",
        '1,ann,2025-03-01T10:00:00.1230000+03:00,"__Here__","https://a.example/m.png,b.png",x (1)',
        "2,bo,2025-03-01T10:01:00.0000000+03:00,Pinned a message.,,",
    )
    found = read({"Salt - Play - ferry [12].csv": "\n".join(rows).encode(), "b.png": b""})
    link = "[url=https://a.example/m.png]m.png[/url]"
    assert found.threads == {"ferry": [f"[u]Here[/u]\n\n{link}\n\n![b.png](/pictures/new-0/)"]}
    assert found.skipped == {"no_picture": 1, "notice": 1, "column": 1}


@pytest.mark.parametrize(
    ("name", "is_gm"),
    [
        *((name, True) for name in ("Marta (GM)", "[DM] Jo", "GM Jo", "Ася | мастер", "Narrator")),
        *((name, False) for name in ("Мастер Йода", "Dmitri", "Sigmund", "Narrator's cat")),
    ],
)
def test_a_name_that_says_gm(name, is_gm):
    assert names_a_gm(name) == is_gm


@pytest.mark.parametrize("content", [discord(CHAT[2]), as_json(chat(sent(1, "Tom", "I follow.")))])
def test_a_file_whose_messages_an_editor_has_put_first(read, content):
    reordered = dict(reversed(json.loads(content).items()))
    assert read(as_json(reordered)).threads == read(content).threads != {}
