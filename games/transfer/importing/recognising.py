"""Finds the posts of an import that its campaign has already."""

from collections.abc import Iterator
from datetime import timedelta
from difflib import SequenceMatcher
from itertools import pairwise

from games.models import Entry, Import
from games.transfer.importing.earlier import posts_in, remembered, with_origins
from games.transfer.sources.dates import read_date
from games.transfer.sources.forums import released_key
from games.transfer.sources.messages import MASKED, origin_of
from games.transfer.sources.ours import own_origin
from games.transfer.sources.spool import Spool

# Two readings of one date differ by a zone's offset at most, which is whole quarters of an hour.
_ZONES_APART, _ZONE_STEP = timedelta(hours=26), timedelta(minutes=15)
ALIKE, COMPARED = 0.75, 1000  # Two texts are one if this much of their first characters is shared.


def _origins(job: Import) -> Iterator[tuple[int, int]]:
    """Yields (scene id, import id) for each post in a campaign."""
    rows = posts_in(job).values_list("scene", "seq", "origin", "data__joined")
    for scene, seq, origin, joined in rows.iterator():
        yield scene, own_origin(seq) if origin is None else origin
        yield from ((scene, int(each, 16)) for each in joined or ())


def mark_known(job: Import, spool: Spool) -> None:
    if job.campaign:
        spool.mark_known(_origins(job))
        spool.mark_known(_under_former_names(job, spool))
        for thread in spool.threads():
            if thread["key"].startswith("table:") and thread["home"] and thread["count"]:
                spool.mark_known(_edited_rows(job, spool, thread["key"], thread["home"]))


def _forum_name(speaker_key: str) -> str:
    return speaker_key.partition("forum:")[2].partition(MASKED)[0]


def _under_former_names(job: Import, spool: Spool) -> list[tuple[int, int]]:
    """A forum post's origin has its author's name, so a new name hides that it is here already.

    Each post of a new name is tried under the names that are gone. It is the same post if its time
    or its text is the same too, as another forum may have a post of that number and name.
    """
    before = set(map(_forum_name, remembered(job, "speakers")))
    present = {key: _forum_name(key) for key in spool.speaker_keys()}
    gone = before - set(present.values()) - {""}
    newcomers = (key for key, name in present.items() if name and name not in before)
    if not gone:
        return []
    found, origins = [], {origin for _scene, origin in _origins(job)}
    for row, number, date, body in (post for key in newcomers for post in spool.new_posts_of(key)):
        for origin in origins & {origin_of(released_key(number, name)) for name in gone}:
            entry = next(with_origins(job, [origin]), None)
            if entry and (entry.body == body or _is_same_time(entry, date)):
                spool.set_origin(row, origin)
                found.append((entry.scene_id, origin))
    return found


def _is_same_time(entry: Entry, date: str) -> bool:
    read = read_date(date)
    readings = filter(None, (read.day_first, read.month_first) if read else ())
    gaps = (each.replace(tzinfo=None) - entry.created.replace(tzinfo=None) for each in readings)
    return any(abs(gap) <= _ZONES_APART and not gap % _ZONE_STEP for gap in gaps)


def _edited_rows(job: Import, spool: Spool, thread: str, scene: int) -> list[tuple[int, int]]:
    """A table's row has no id, so an edit hides that it is here already.

    It is known by its neighbour: next to that stands a post that is like it, and in no row.
    """
    rows, found = spool.origins_in(thread), []
    posts = posts_in(job).filter(scene=scene).exclude(origin=None).order_by("seq", "pk")
    old = list(dict.fromkeys(origin or 0 for origin in posts.values_list("origin", flat=True)))
    places, rowless = {origin: n for n, origin in enumerate(old)}, set(old) - set(rows.values())
    for before, row in (*pairwise(rows), *pairwise(reversed(rows))):
        if rows[row] in places or (place := places.get(rows[before])) is None:
            continue
        beside = (origin for origin in old[max(0, place - 1) : place + 2] if origin in rowless)
        text = spool.body_of(row)
        if same := next((o for o in beside if _is_alike(posts.filter(origin=o)[0].body, text)), 0):
            rows[row] = same
            rowless.remove(same)
            spool.set_origin(row, same)
            found.append((scene, same))
    return found


def _is_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one[:COMPARED], other[:COMPARED], autojunk=False).ratio() >= ALIKE
