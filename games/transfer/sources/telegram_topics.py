"""Sorts a Telegram group's messages into its topics.

An export does not name a message's topic. The message replies to the notice that opened the topic,
or to another message in it.
"""

from collections.abc import Callable, Collection
from typing import Any

from games.transfer.sources.messages import Thread
from games.transfer.sources.spool import Spool
from games.transfer.sources.telegram import answered_by

EarlierThreads = Callable[[Collection[str]], dict[str, Thread]]
"""For keys of messages or topics, the threads in which earlier imports brought them."""

# An export that starts late lacks a topic's notice. It shows as a message to which the same people
# reply again and again, whereas each answers an ordinary one once.
REPEATS_IN_A_TOPIC = 3


class Topics:
    def __init__(self, spool: Spool) -> None:
        self.spool, self.db = spool, spool.db
        self.titles: dict[str, dict[int, str]] = {}
        self.db.executescript(
            "DROP TABLE IF EXISTS link;"
            "CREATE TABLE link (chat TEXT, id INT, parent INT, root INT, PRIMARY KEY (chat, id));"
        )

    def note(self, chat: str, item: dict[str, Any]) -> None:
        """Takes every item of a chat, as a chain of replies may lead through a sticker."""
        row, titles = (chat, int(item["id"]), answered_by(item)), self.titles.setdefault(chat, {})
        self.db.execute("INSERT OR IGNORE INTO link VALUES (?, ?, ?, NULL)", row)
        if item.get("action") == "topic_created":
            titles[row[1]] = str(item["title"])

    def sort_out(self, may_have_topics: Collection[str], earlier: EarlierThreads) -> None:
        for chat in (each for each in self.spool.threads() if each["key"] in self.titles):
            key = chat["key"]
            self._find_roots(key)
            for root, thread in self._topics(chat, key in may_have_topics, earlier).items():
                self.spool.name_thread(thread)
                self.db.execute(
                    "UPDATE post SET thread = ?1, answers = nullif(answers, ?2) "
                    "WHERE thread = ?3 AND position IN "
                    "(SELECT id FROM link WHERE chat = ?3 AND root = ?4)",
                    (thread.key, root if thread.key == f"{key}:{root}" else None, key, root),
                )

    def _find_roots(self, chat: str) -> None:
        """A reply has a higher id than what it answers, so one pass in order is enough."""
        replies = "SELECT id, parent FROM link WHERE chat = ? AND parent NOT NULL ORDER BY id"
        self.db.executemany(
            "UPDATE link SET root = coalesce("
            "(SELECT root FROM link WHERE chat = ?1 AND id = ?3), ?3) WHERE chat = ?1 AND id = ?2",
            ((chat, *pair) for pair in self.db.execute(replies, (chat,))),
        )
        self.db.execute("CREATE INDEX IF NOT EXISTS by_root ON link (chat, root)")

    def _topics(
        self, chat: dict[str, Any], may_have_topics: bool, earlier: EarlierThreads
    ) -> dict[int, Thread]:
        key, titles = chat["key"], dict(self.titles[chat["key"]])
        older = self.db.execute(
            "SELECT root, count(speaker) - count(DISTINCT speaker) FROM link LEFT JOIN post "
            "ON thread = chat AND position = link.id AND parent = root WHERE chat = ?1 "
            "AND root < (SELECT min(id) FROM link WHERE chat = ?1 AND id > 0) GROUP BY root",
            (key,),
        ).fetchall()
        known = earlier([f"{key}:{root}" for root, _repeats in older]) if older else {}
        found = {
            root: known[each] for root, _repeats in older if (each := f"{key}:{root}") in known
        }
        for root, repeats in older:
            if may_have_topics and repeats >= REPEATS_IN_A_TOPIC:
                titles[root] = f"{chat['title']} · {root}"
        is_secret, site = chat["is_secret"], chat["site"]
        named = {n: Thread(f"{key}:{n}", title, is_secret, site) for n, title in titles.items()}
        return named | found
