"""A scratch SQLite database of parsed posts, which keeps a large import out of memory."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from games.markup.prose import tidy
from games.transfer.sources.messages import Message, Text, Thread, one_line, origin_of

# Post bodies are kept out of the `post` table, so that counting and sorting posts stays fast.
_TABLES = """
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS thread (key TEXT PRIMARY KEY, title TEXT, is_secret INT);
    CREATE TABLE IF NOT EXISTS post (
        id INTEGER PRIMARY KEY, key INT UNIQUE, origin INT, follows INT, thread TEXT, position INT,
        speaker TEXT, name TEXT, role TEXT, date TEXT, edited TEXT, is_roll INT,
        known_in INT DEFAULT 0);
    CREATE INDEX IF NOT EXISTS by_origin ON post (origin);
    CREATE INDEX IF NOT EXISTS in_order ON post (thread, position);
    CREATE TABLE IF NOT EXISTS text (id INTEGER PRIMARY KEY, body TEXT, hidden TEXT, pictures TEXT);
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
    joined: list[int]  # The import ids of the later messages that were merged into this post.


class Spool:
    def __init__(self, path: Path) -> None:
        self.db = sqlite3.connect(path)
        self.db.executescript(_TABLES)

    def close(self) -> None:
        self.db.commit()
        self.db.close()

    def name_thread(self, thread: Thread) -> None:
        row = (one_line(thread.key, 200), one_line(thread.title, 120) or "—", thread.is_secret)
        self.db.execute("INSERT OR IGNORE INTO thread VALUES (?, ?, ?)", row)

    def add(self, message: Message) -> bool:
        """Stores a parsed message, and returns False if it is a duplicate."""
        speaker, text, key = message.speaker, message.text, origin_of(message.key)
        added = self.db.execute(
            "INSERT OR IGNORE INTO post VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0)",
            (
                *(key, key if message.origin is None else message.origin),
                origin_of(message.follows) if message.follows else None,
                *(one_line(message.thread, 200), message.position),
                *(one_line(speaker.key, 200), one_line(speaker.name, 80), speaker.role),
                *(message.date, str(message.edited), message.is_roll),
            ),
        )
        if added.rowcount:
            row = (added.lastrowid, tidy(text.body), tidy(text.hidden), json.dumps(text.pictures))
            self.db.execute("INSERT INTO text VALUES (?, ?, ?, ?)", row)
        return bool(added.rowcount)

    def mark_known(self, imported: Iterable[tuple[int, int | None]]) -> int:
        self.db.execute("UPDATE post SET known_in = 0")
        self.db.executemany("UPDATE post SET known_in = ? WHERE origin = ?", imported)
        self.db.execute(
            "UPDATE post SET follows = NULL WHERE follows IN (SELECT key FROM post WHERE known_in)"
        )
        return int(self.db.execute("SELECT count(*) FROM post WHERE known_in").fetchone()[0])

    def _dicts(self, query: str) -> list[dict[str, Any]]:
        rows = self.db.execute(query)
        return [dict(zip((c[0] for c in rows.description), row, strict=True)) for row in rows]

    def threads(self) -> list[dict[str, Any]]:
        """The parsed threads in order, each with the latest scene that already has its posts."""
        return self._dicts(
            "SELECT thread.key, title, is_secret, max(known_in) AS home, "
            "sum(known_in = 0 AND follows IS NULL) AS count FROM thread "
            "JOIN post ON post.thread = thread.key GROUP BY thread.key ORDER BY thread.rowid"
        )

    def speakers(self) -> list[dict[str, Any]]:
        return self._dicts(
            "SELECT speaker AS key, name, role, count(*) AS count, max(id) AS latest FROM post "
            "WHERE known_in = 0 AND follows IS NULL "
            "GROUP BY speaker ORDER BY count(*) DESC, speaker"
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

    def new_posts(self, thread: str, backwards: bool = False) -> Iterator[Post]:
        rows = self.db.execute(
            "SELECT origin, follows, speaker, name, date, edited, is_roll, body, hidden, pictures "
            "FROM post JOIN text USING (id) WHERE thread = ? AND known_in = 0 "
            + ("ORDER BY position DESC, id DESC" if backwards else "ORDER BY position, id"),
            (thread,),
        )
        held: Post | None = None
        for origin, follows, speaker, name, date, edited, is_roll, body, hidden, pictures in rows:
            if held and follows == [held.origin, *held.joined][-1]:
                held.text.body += f"\n\n{body}"
                held.joined.append(origin)
                continue
            if held:
                yield held
            text = Text(body, hidden, json.loads(pictures))
            held = Post(
                origin=origin,
                speaker=speaker,
                name=name,
                date=date,
                edited=edited,
                is_roll=bool(is_roll),
                text=text,
                joined=[],
            )
        if held:
            yield held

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
