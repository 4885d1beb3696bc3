"""A scratch SQLite database of parsed posts, which keeps a large import out of memory.

It also keeps the books: every message, attachment and embed that it is given is either stored or
counted in its report.
"""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from games.markup.prose import tidy
from games.transfer.sources.messages import (
    KEPT,
    Message,
    Quote,
    Skipped,
    Speaker,
    Text,
    Thread,
    one_line,
    origin_of,
)
from games.transfer.sources.report import Report, note

# Post bodies are kept out of the `post` table, so that counting and sorting posts stays fast.
_TABLES = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS thread (key TEXT PRIMARY KEY, title TEXT, is_secret INT, site TEXT);
    CREATE TABLE IF NOT EXISTS speaker (key TEXT PRIMARY KEY, role TEXT, account TEXT, handle TEXT);
    CREATE INDEX IF NOT EXISTS by_account ON speaker (account);
    CREATE TABLE IF NOT EXISTS post (
        id INTEGER PRIMARY KEY, key INT UNIQUE, origin INT, thread TEXT, position INT,
        speaker TEXT, name TEXT, date TEXT, edited TEXT, is_roll INT, may_be_roll INT,
        is_full INT, answers INT, follows INT, known_in INT DEFAULT 0);
    CREATE INDEX IF NOT EXISTS by_origin ON post (origin);
    CREATE INDEX IF NOT EXISTS in_order ON post (thread, position);
    CREATE TABLE IF NOT EXISTS text (
        id INTEGER PRIMARY KEY, body TEXT, hidden TEXT, pictures TEXT, quote TEXT);
    CREATE TABLE IF NOT EXISTS record (scene INT, json TEXT);
    CREATE INDEX IF NOT EXISTS by_scene ON record (scene);
"""


class Post(NamedTuple):
    origin: int
    speaker: str
    name: str
    date: str
    edited: str
    is_roll: bool
    text: Text
    quote: Quote | None
    joined: list[int]  # The import ids of the later messages that were merged into this post.


class Row(NamedTuple):
    """What tells whether a stored message is in a campaign already."""

    id: int
    origin: int
    known_in: int  # The scene that has it, or 0.
    position: int
    name: str
    date: str


def place_of(name: str, date: str) -> str:
    """How the report names a message."""
    return one_line(f"{name} · {date}" if date else name, 200)


class Spool:
    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path)
        self.db.executescript(_TABLES)
        self.report: Report = {}
        self.messages = 0
        self._speakers: dict[Speaker, str] = {}

    def close(self) -> None:
        self.db.commit()
        self.db.close()

    def clear(self) -> None:
        for table in ("thread", "speaker", "post", "text", "record"):
            self.db.execute(f"DELETE FROM {table}")
        self.report, self.messages, self._speakers = {}, 0, {}

    def name_thread(self, thread: Thread) -> None:
        names = (one_line(thread.key, 200), one_line(thread.title, 120) or "—")
        row = (*names, thread.is_secret, one_line(thread.site, 120))
        self.db.execute("INSERT OR IGNORE INTO thread VALUES (?, ?, ?, ?)", row)

    def skip(self, skipped: Skipped) -> None:
        self.messages += 1
        note(self.report, skipped.reason, one_line(skipped.where, 200))

    def add(self, message: Message, where: str) -> None:
        self.messages += 1
        text = message.text
        if not (tidy(text.body) or tidy(text.hidden)):
            note(self.report, "empty", where)
        elif not self._store(message):
            note(self.report, "twice", where)
            return
        for part in text.parts:
            if part.outcome != KEPT:
                note(self.report, part.outcome, place_of(where, one_line(part.name, 120)))
        note(self.report, "unread", where, max(0, message.listed - len(text.parts)))
        for reason in text.notes:
            note(self.report, reason, where)

    def _store(self, message: Message) -> bool:
        speaker, text, key = message.speaker, message.text, origin_of(message.key)
        added = self.db.execute(
            "INSERT OR IGNORE INTO post VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, NULL, 0)",
            (
                *(key, key if message.origin is None else message.origin),
                *(one_line(message.thread, 200), message.position),
                *(self.key_of(speaker), one_line(speaker.name, 80)),
                *(message.date, str(message.edited), message.is_roll, message.may_be_roll),
                *(message.is_full, message.answers),
            ),
        )
        if added.rowcount:
            more = (json.dumps(text.pictures), message.quote and json.dumps(message.quote))
            row = (added.lastrowid, tidy(text.body), tidy(text.hidden), *more)
            self.db.execute("INSERT INTO text VALUES (?, ?, ?, ?, ?)", row)
        return bool(added.rowcount)

    def key_of(self, speaker: Speaker) -> str:
        """An account is one speaker under all its names, and two accounts are never one."""
        if speaker not in self._speakers:
            key, account = one_line(speaker.key, 200), one_line(speaker.account, 200)
            query = "SELECT key FROM speaker WHERE account = ?1 AND ?1 != ''"
            if same := self.db.execute(query, (account,)).fetchone():
                key = same[0]
            elif account and self._has_other_account(key):
                return self.key_of(replace(speaker, key=f"{account} {key}"))
            row = (key, speaker.role, account, one_line(speaker.handle, 80))
            self.db.execute("INSERT OR IGNORE INTO speaker VALUES (?, ?, ?, ?)", row)
            self._speakers[speaker] = key
        return self._speakers[speaker]

    def _has_other_account(self, key: str) -> bool:
        query = "SELECT 1 FROM speaker WHERE key = ? AND account != ''"
        return bool(self.db.execute(query, (key,)).fetchone())

    def mark_known(self, imported: Iterable[tuple[int, int]]) -> None:
        """Takes (scene, origin) for the posts that the campaign has already."""
        self.db.executemany("UPDATE post SET known_in = ? WHERE origin = ?", imported)

    def identify(self, row: Row, origin: int, scene: int) -> None:
        query = "UPDATE post SET origin = ?, known_in = ? WHERE id = ?"
        self.db.execute(query, (origin, scene, row.id))

    def part_from_known(self) -> None:
        """The rest of a cut post whose start is in the campaign becomes a post of its own."""
        self.db.execute(
            "UPDATE post SET follows = NULL WHERE follows IN (SELECT id FROM post WHERE known_in)"
        )

    def a_known_post(self) -> list[tuple[str, int]]:
        """For each speaker with posts in the campaign already, the origin of one of them."""
        query = "SELECT speaker, origin FROM post WHERE known_in GROUP BY speaker"
        return self.db.execute(query).fetchall()

    def rows(self, thread: str) -> list[Row]:
        query = f"SELECT {', '.join(Row._fields)} FROM post WHERE thread = ? {_order(False)}"
        return list(map(Row._make, self.db.execute(query, (thread,))))

    def body_of(self, row: Row) -> str:
        return str(self.db.execute("SELECT body FROM text WHERE id = ?", (row.id,)).fetchone()[0])

    def speaker_keys(self) -> list[str]:
        return [key for (key,) in self.db.execute("SELECT key FROM speaker")]

    def count(self, condition: str) -> int:
        query = f"SELECT count(*) FROM post WHERE {condition}"
        return int(self.db.execute(query).fetchone()[0])

    def _dicts(self, query: str) -> list[dict[str, Any]]:
        rows = self.db.execute(query)
        return [dict(zip((c[0] for c in rows.description), row, strict=True)) for row in rows]

    def threads(self) -> list[dict[str, Any]]:
        """The parsed threads in order, each with the latest scene that already has its posts."""
        return self._dicts(
            "SELECT thread.key, title, is_secret, site, max(known_in) AS home, "
            "sum(known_in = 0 AND follows IS NULL) AS count FROM thread "
            "JOIN post ON post.thread = thread.key GROUP BY thread.key ORDER BY thread.rowid"
        )

    def speakers(self) -> list[dict[str, Any]]:
        """Those with new posts, under the name of their latest, and with the most posts first."""
        return self._dicts(
            "SELECT speaker.key, name, role, account, handle, count(*) AS count, "
            "max(position) AS latest FROM post JOIN speaker ON speaker.key = post.speaker "
            "WHERE known_in = 0 AND follows IS NULL "
            "GROUP BY speaker.key ORDER BY count(*) DESC, speaker.key"
        )

    def sizes(self) -> list[dict[str, Any]]:
        """For each speaker in each thread: how many new posts they have, and their bytes."""
        return self._dicts(
            "SELECT thread, speaker, count(*) AS count, "
            "sum(length(CAST(body AS BLOB)) + length(CAST(hidden AS BLOB))) AS bytes "
            "FROM post JOIN text USING (id) WHERE known_in = 0 GROUP BY thread, speaker"
        )

    def dates(self, thread: str) -> Iterator[str]:
        query = "SELECT date FROM post WHERE thread = ? AND date != '' ORDER BY position, id"
        return (date for (date,) in self.db.execute(query, (thread,)))

    def first_new_date(self, thread: str, backwards: bool) -> str:
        query = "SELECT date FROM post WHERE thread = ? AND date != '' AND known_in = 0 "
        row = self.db.execute(query + _order(backwards), (thread,)).fetchone()
        return row[0] if row else ""

    def new_posts(self, thread: str, backwards: bool = False) -> Iterator[Post]:
        rows = self.db.execute(
            "SELECT follows, answers, quote, body, hidden, pictures, "
            "origin, speaker, name, date, edited, is_roll "
            "FROM post JOIN text USING (id) WHERE thread = ? AND known_in = 0 " + _order(backwards),
            (thread,),
        )
        held: Post | None = None
        for follows, answers, quote, body, hidden, pictures, *about in rows:
            text = Text(body, hidden, json.loads(pictures))
            if held and follows:
                held.text.extend(text)
                held.joined.append(about[0])
                continue
            if held:
                yield held
            answered = self._answered(thread, answers) or (quote and Quote(*json.loads(quote)))
            held = Post._make((*about, text, answered, []))
        if held:
            yield held

    def _answered(self, thread: str, position: int | None) -> Quote | None:
        """Looks only in the reply's own thread, as another may have other readers."""
        query = (
            "SELECT speaker, name, body FROM post JOIN text USING (id) "
            "WHERE thread = ? AND position = ?"
        )
        row = position is not None and self.db.execute(query, (thread, position)).fetchone()
        return Quote(*row) if row else None

    # An Openphase export is held as raw JSON until it is imported: each entry under its scene's
    # index, and the rest of the file under -1.

    def keep(self, scene: int, record: object) -> None:
        text = json.dumps(record, ensure_ascii=False)
        self.db.execute("INSERT INTO record VALUES (?, ?)", (scene, text))

    def records(self, scene: int) -> Iterator[Any]:
        rows = self.db.execute("SELECT json FROM record WHERE scene = ? ORDER BY rowid", (scene,))
        return (json.loads(text) for (text,) in rows)

    def record_bytes(self, of_entries: bool) -> int:
        query = "SELECT total(length(CAST(json AS BLOB))) FROM record WHERE (scene >= 0) = ?"
        return int(self.db.execute(query, (of_entries,)).fetchone()[0])

    @property
    def head(self) -> Any:
        return next(self.records(-1))


def _order(backwards: bool) -> str:
    return "ORDER BY position DESC, id DESC" if backwards else "ORDER BY position, id"
