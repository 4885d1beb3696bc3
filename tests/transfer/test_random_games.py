"""A random game, written as each format would have it, comes in as it was played."""

import csv
import io
import random
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from html import escape

import pytest
from bs4 import BeautifulSoup

from games.models import Entry
from tests.importing import bring, confirm
from tests.transfer.sources.boards import BOARDS, Said
from tests.transfer.sources.files import START, as_json, zipped

WORDS = "tide lantern соль ёлка *star* _low_ [b] [[gate]] a|b <i> & 2d ~x~ №5 🐉".split()  # noqa: SIM905


@dataclass(frozen=True)
class Voice:
    name: str
    user: int
    is_proxy: bool = False  # Played through a bot, a signature or a mask.


@dataclass(frozen=True)
class Line:
    number: int
    thread: int
    voice: Voice
    sent: datetime
    words: str
    answers: "Line | None" = None


VOICES = (
    *(Voice("Sam", 41), Voice("Sam", 42), Voice("Ася", 43)),
    *(Voice("Mira", 77, True), Voice("Otto", 77, True)),
)
TITLES = {1: "Tavern", 2: "Loft", 3: "Tavern"}


def random_game(rng, voices):
    lines, sent = [], START.replace(day=13)
    for number in range(100, 400, 10):
        thread, sent = rng.choice(list(TITLES)), sent + timedelta(minutes=rng.randint(6, 900))
        words = " ".join(rng.choices(WORDS, k=rng.choice((2, 9, 9, 1700))))
        earlier = [line for line in lines if line.thread == thread]
        answers = rng.choice(earlier) if earlier and rng.random() < 0.3 else None
        lines.append(Line(number, thread, rng.choice(voices), sent, f"w{number} {words}", answers))
    return lines


def messages(game, limit, escaped=str):
    """Cuts each post at spaces, as a chat makes its author do."""
    for line in game:
        pieces = [""]
        for word in map(escaped, line.words.split()):
            if len(pieces[-1]) + len(word) >= limit:
                pieces.append("")
            pieces[-1] += f"{word} "
        for n, piece in enumerate(pieces):
            sent, answers = line.sent + timedelta(seconds=n), None if n else line.answers
            yield replace(line, number=line.number + n, sent=sent, words=piece, answers=answers)


def for_discord(word):
    return "".join(f"\\{char}" if char in "*_~|" else char for char in word)


def as_discord(game, rng):
    def message(line):
        voice, answered = line.voice, line.answers
        handle = voice.name if voice.is_proxy else f"user{voice.user}"
        author = {"id": str(voice.user), "name": handle, "nickname": voice.name}
        item = {
            "id": str(line.number),
            "timestamp": line.sent.isoformat(),
            "content": line.words,
            "author": author | {"isBot": voice.is_proxy, "discriminator": "0000"},
        }
        if answered and voice.is_proxy:
            link = f"**[Reply to:](https://discord.com/channels/1/2/{answered.number})** …"
            item["embeds"] = [{"description": link, "author": {"name": f"{answered.voice.name} ↩️"}}]
        elif answered:
            item |= {"type": "Reply", "reference": {"messageId": str(answered.number)}}
        return item

    files = {}
    for thread, title in TITLES.items():
        items = [message(m) for m in messages(game, 2000, for_discord) if m.thread == thread]
        items, cut = items[:: rng.choice((1, -1))], rng.randrange(len(items) + 1)
        head = {"guild": {"id": "1", "name": "Salt"}, "channel": {"id": thread, "name": title}}
        for part, some in enumerate((items[:cut], items[cut:])):
            files[f"{thread} [part {part}].json"] = as_json(head | {"messages": some})
    return files


def as_telegram(game, _rng):
    def message(line):
        voice = line.voice
        sender = {"from": voice.name, "from_id": f"user{voice.user}"}
        signed = {"from": "Salt", "from_id": "channel5", "author": voice.name}
        return (signed if voice.is_proxy else sender) | {
            "id": line.number,
            "type": "message",
            "date_unixtime": str(int(line.sent.timestamp())),
            "text": line.words,
            "reply_to_message_id": line.answers.number if line.answers else line.thread,
        }

    opened = {"type": "service", "action": "topic_created", "date": "2024-03-01T10:00:00"}
    items = [opened | {"id": thread, "title": title} for thread, title in TITLES.items()]
    items += map(message, messages(game, 4096))
    group = {"name": "Salt", "type": "private_supergroup", "id": 5, "messages": items}
    return {"result.json": as_json(group)}


def as_discords_table(game, rng):
    files = {}
    for thread, title in TITLES.items():
        rows = [
            (m.voice.user, m.voice.name, m.sent.isoformat(), m.words, "", "")
            for m in messages(game, 2000, for_discord)
            if m.thread == thread
        ]
        heading = ("AuthorID", "Author", "Date", "Content", "Attachments", "Reactions")
        csv.writer(file := io.StringIO()).writerows([heading, *rows[:: rng.choice((1, -1))]])
        files[f"Salt - Play - {title} [{thread}].csv"] = file.getvalue().encode()
    return files


def as_forum(board):
    def post(line):
        html, voice, answered = escape(line.words), line.voice, line.answers
        if answered:
            html = board.quote.format(name=answered.voice.name, html=f"w{answered.number}") + html
        if voice.is_proxy:
            return Said(
                line.number, "Лис", 77, line.sent, f"{html}<p>[nick]{voice.name}[/nick]</p>"
            )
        return Said(line.number, voice.name, voice.user, line.sent, html)

    def pages(game, rng):
        files = {}
        for thread, title in TITLES.items():
            posts = [post(line) for line in game if line.thread == thread]
            for start in range(0, len(posts), 4):
                page = board.topic(thread, title, *posts[start : start + 4])
                files[f"{rng.random()}.html"] = page
        return files

    return pages


TABLE = "Discord's table"  # It does not say what a reply answers.
NO_NAMESAKES, ACCOUNTS = VOICES[1:], VOICES[1:3]
# Each with the voices that it can tell apart.
FORMATS = {
    "Discord": (as_discord, VOICES),
    "Telegram": (as_telegram, VOICES),
    TABLE: (as_discords_table, NO_NAMESAKES),
    **{name: (as_forum(board), ACCOUNTS) for name, board in BOARDS.items()},
    "mybb": (as_forum(BOARDS["mybb"]), NO_NAMESAKES),
}


def as_read(entry):
    """A post's own words, and the first word of what it quotes."""
    html = BeautifulSoup(entry.html.replace("</p>", " </p>"), "html.parser")
    quote = html.blockquote and html.blockquote.extract().p.text.split()[0]
    return html.text.split(), quote


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize("source", FORMATS)
def test_speakers_threads_order_and_words(wind, source, seed):
    (written, voices), rng = FORMATS[source], random.Random(f"{source}{seed}")
    game = random_game(rng, voices)
    job = confirm(wind.outsider, bring(wind.outsider, zipped(written(game, rng))))

    threads = list(dict.fromkeys(line.thread for line in game))
    scenes = job.campaign.scenes.exclude(title="").order_by("story_place")
    assert [s.title.removeprefix("[IC] ") for s in scenes] == [TITLES[thread] for thread in threads]
    played = sorted(game, key=lambda line: threads.index(line.thread))
    entries = Entry.objects.filter(scene__in=scenes).order_by("scene__story_place", "seq")
    assert [as_read(entry) for entry in entries] == [
        (
            line.words.split(),
            f"w{line.answers.number}" if line.answers and source != TABLE else None,
        )
        for line in played
    ]
    pairs = list(zip(played, entries, strict=True))
    assert all((e.created, e.scene) == (n.sent, scenes[threads.index(n.thread)]) for n, e in pairs)
    cast = {(line.voice, entry.character) for line, entry in pairs}
    assert len(cast) == len(dict(cast)) == len({character for _voice, character in cast})
    assert all(character.name.startswith(voice.name) for voice, character in cast)
