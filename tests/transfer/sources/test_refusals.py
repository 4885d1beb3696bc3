import random
import zipfile
from contextlib import suppress

import pytest

from games.models.labels import said as worded
from games.rules.refusal import Refusal
from games.transfer.sources import bundle, json_stream, reading
from tests.transfer.sources.files import CHAT, as_json, chat, discord, phpbb, said, sent, zipped

GAME = discord(*CHAT)
CASES = {
    "cut short": GAME[:-40],
    "not valid JSON near this": GAME.replace(b'"Default",', b'"Default"'),
    "at: messages › 2": discord(CHAT[0], {"id": 1}),
    "wrong kind": discord(said(1, "Ann", "Hi", timestamp="0001-01-01T00:00:00+00:00")),
    "more than 40 deep": b"[" * 100_000,
    "no export, saved page or table": b'{"a": 1}',
    "needs a row of headings": b"\x89PNG\r\n\x1a\n\xff\xfe" * 50,
    "export JSON, and not HTML": b'<html><div class="chatlog">Hi',
    "XenForo 2. From anywhere else, bring the posts as a CSV": b"<html><p>Hi",
    "is empty": b"",
    "not in UTF-8": as_json(chat(sent(1, "Ася", "Да" * 50_000))).replace(b'"\n', b'\xff"\n'),
    "is damaged, or was cut short": zipped({"a.json": GAME})[:-30],
    "rare compression": zipped({"a.json": GAME}, compression=zipfile.ZIP_BZIP2),
    "Save a spreadsheet as CSV": zipped({"[Content_Types].xml": b""}),
    "In row 3, “soon” is not a date": b"speaker,date,text\nAnn,2024-01-01,a\nAnn,soon,b",
    "Row 2 has more cells": b"speaker,date,text\nAnn,2024-01-01,a, b",
    "In row 2 a quotation mark": b'speaker,date,text\nAnn,2024-01-01,"a\nBo,2024-01-01,b',
    "version 1, and this one has 2": b'{"format": "openphase-campaign", "version": 2}',
    "100000 tags at most": b"<p>" * 100_001,
    "tags at most. Save": as_json({"response": [{"message": "<p>" * 100_001}]}),
    "500 times its size": zipped({"a.csv": b"speaker,text\nAnn," + b"&" * 3 * 2**20}),
    "10 MB at most": b"<p>" * 4_000_000,
}


@pytest.mark.parametrize("words", CASES)
def test_a_refusal_names_its_cause(read, words):
    with pytest.raises(Refusal) as caught:
        read(CASES[words])
    assert words in worded(caught.value.phrase)


@pytest.mark.parametrize(
    ("module", "limit", "content"),
    [
        (bundle, "MOST_UNPACKED", zipped({"a.json": b" " * 100})),
        (bundle, "MOST_FILES", zipped(dict.fromkeys("abcd", b""))),
        (bundle, "LARGEST_PIECE", zipped({"a.json": GAME})),
        (json_stream, "LARGEST_PIECE", GAME),
        (json_stream, "MOST_VALUES", GAME),
        (reading, "MOST_POSTS", GAME),
    ],
    ids=range(6),
)
def test_each_limit_holds(read, monkeypatch, module, limit, content):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(Refusal, match="too_large"):
        read(content)


def test_posts_do_not_count_as_values_that_are_held(read, monkeypatch):
    monkeypatch.setattr(json_stream, "MOST_VALUES", 40)
    assert len(read(discord(*(said(n, "Ann", "Hi") for n in range(50)))).posts) == 50


@pytest.mark.parametrize(
    "content",
    [
        GAME,
        zipped({"a.json": GAME}),
        as_json(
            chat(sent(1, "Ася", ["a", {"type": "text_link", "text": "b", "href": "http://c.d"}]))
        ),
        phpbb(
            (
                1,
                "Ann",
                "17 Jul 2011 17:51",
                "<blockquote><cite>A</cite><a href=x>b</a></blockquote>",
            )
        ),
        b'speaker,date,text\nAnn,01/02/2024 5:00,"a, b"\n',
    ],
    ids=range(5),
)
def test_a_file_with_bytes_changed_is_read_or_refused(read, content):
    rng, were_read = random.Random(1), 0
    for _ in range(150):
        damaged = bytearray(content)
        damaged[rng.randrange(len(damaged))] = rng.choice(b'"9[{<,\0\xff-')
        with suppress(Refusal):
            were_read += bool(read(bytes(damaged)).posts)
    assert 0 < were_read < 150
