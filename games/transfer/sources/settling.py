"""What can be told only once all the files are read, as their messages come in any order."""

from datetime import timedelta

from games.transfer.sources.dates import read_date, rough_moment
from games.transfer.sources.messages import HERO, NAME_ONLY
from games.transfer.sources.report import note
from games.transfer.sources.spool import Spool, place_of

SOON = timedelta(minutes=5)
MOST_JOINED = 25
BOTS_SHARE = 0.75  # A speaker is a dice bot if this much of what they send looks like its answers.


def find_dice_bots(spool: Spool) -> None:
    query = "SELECT speaker FROM post GROUP BY speaker HAVING avg(may_be_roll) >= ?"
    bots = spool.db.execute(query, (BOTS_SHARE,)).fetchall()
    spool.db.executemany(
        "UPDATE speaker SET role = ? WHERE key = ? AND role = ?",
        ((NAME_ONLY, key, HERO) for (key,) in bots),
    )
    spool.db.execute(
        "UPDATE post SET is_roll = 1 "
        "WHERE may_be_roll AND speaker IN (SELECT key FROM speaker WHERE role = ?)",
        (NAME_ONLY,),
    )


def join_split_posts(spool: Spool) -> None:
    """A nearly full message takes its speaker's next one, if that follows at once."""
    full = spool.db.execute(
        "SELECT id, thread, position, speaker, date FROM post "
        "WHERE is_full AND NOT is_roll ORDER BY thread, position"
    )
    last_joined = length = 0
    for start, thread, position, speaker, date in full.fetchall():
        length = length + 1 if start == last_joined else 1
        following = spool.db.execute(
            "SELECT id, date, speaker = ? AND answers IS NULL AND NOT is_roll AND quote IS NULL "
            "FROM post JOIN text USING (id) WHERE thread = ? AND position > ? "
            "ORDER BY position LIMIT 1",
            (speaker, thread, position),
        ).fetchone()
        if following and following[2] and length < MOST_JOINED and _is_soon(date, following[1]):
            last_joined = following[0]
            spool.db.execute("UPDATE post SET follows = ? WHERE id = ?", (start, last_joined))


def _is_soon(before: str, after: str) -> bool:
    one, other = read_date(before), read_date(after)
    return bool(one and other and rough_moment(other) - rough_moment(one) <= SOON)


def report_changes(spool: Spool) -> None:
    """Counts the posts that the campaign has already, the joined ones and the unquoted replies."""
    note(spool.report, "known", count=spool.count("known_in"))
    note(spool.report, "joined", count=spool.count("follows AND NOT known_in"))
    for name, date in spool.db.execute(
        "SELECT name, date FROM post AS reply JOIN text USING (id) "
        "WHERE answers IS NOT NULL AND quote IS NULL AND NOT known_in AND NOT EXISTS "
        "(SELECT 1 FROM post WHERE thread = reply.thread AND position = reply.answers)"
    ):
        read = read_date(date)
        note(spool.report, "reply", place_of(name, read.label if read else ""))
