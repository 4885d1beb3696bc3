"""Finds the posts of an import that its campaign has already.

A chat's message has an id that never changes. A forum post's origin is only its number and its
author's name, and a table row's is its content, so those can match falsely, or fail to.
"""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, timedelta
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any

from django.utils import timezone

from games.models import Entry, Import
from games.transfer.importing.earlier import posts_in, remembered, with_origins
from games.transfer.sources.dates import Calendar, read_date
from games.transfer.sources.forums import released_key
from games.transfer.sources.messages import MASKED, origin_of
from games.transfer.sources.ours import own_origin
from games.transfer.sources.questions import is_newest_first
from games.transfer.sources.spool import Row, Spool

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
    if not job.campaign:
        return
    spool.mark_known(_origins(job))
    doubtful = [t for t in spool.threads() if t["key"].startswith(("forum", "table:"))]
    if doubtful:
        look = _SecondLook(job, spool)
        for thread in doubtful:
            (look.at_a_topic if thread["key"].startswith("forum") else look.at_a_table)(thread)
    spool.part_from_known()


class _SecondLook:
    def __init__(self, job: Import, spool: Spool) -> None:
        self.job, self.spool = job, spool
        self.scenes = {origin: scene for scene, origin in _origins(job)}
        self.homes = remembered(job, "threads")
        self.titles = dict(job.campaign.scenes.values_list("pk", "title")) if job.campaign else {}
        names = set(map(_forum_name, remembered(job, "speakers")))
        self.former_names = names - set(map(_forum_name, spool.speaker_keys())) - {""}

    def _known_elsewhere(self, thread: dict[str, Any]) -> list[Row]:
        """The posts that matched in a scene which no earlier import made of this thread."""
        home, title = self.homes.get(thread["key"]), thread["title"]
        known = (row for row in self.spool.rows(thread["key"]) if row.known_in)
        return [r for r in known if r.known_in != home and self.titles.get(r.known_in) != title]

    def _set_apart(self, thread: dict[str, Any], row: Row) -> None:
        origin = origin_of(f"{thread['key']}:{row.origin}")
        self.spool.identify(row, origin, self.scenes.get(origin, 0))

    def _confirm(self, candidates: dict[Row, set[int]]) -> list[Row]:
        """Takes each post for a candidate with its time or its text, and returns the others."""
        entries, others = defaultdict(list), []
        for entry in with_origins(self.job, set().union(*candidates.values())):
            entries[entry.origin].append(entry)
        for row, origins in candidates.items():
            body, alike = self.spool.body_of(row), (e for o in origins for e in entries[o])
            if same := next((e for e in alike if e.body == body or _is_same_time(e, row)), None):
                self.spool.identify(row, same.origin or 0, same.scene_id)
            else:
                others.append(row)
        return others

    def at_a_topic(self, thread: dict[str, Any]) -> None:
        for row in self._confirm({row: {row.origin} for row in self._known_elsewhere(thread)}):
            self._set_apart(thread, row)
        renamed = {}
        for row in (row for row in self.spool.rows(thread["key"]) if not row.known_in):
            origins = (origin_of(released_key(row.position, name)) for name in self.former_names)
            if found := set(filter(self.scenes.__contains__, origins)):
                renamed[row] = found
        self._confirm(renamed)

    def at_a_table(self, thread: dict[str, Any]) -> None:
        rows, strays = self.spool.rows(thread["key"]), self._known_elsewhere(thread)
        # Two tables with no dates may well share one row, such as “***”.
        if len(strays) == 1 < len(rows) and not strays[0].date:
            self._set_apart(thread, strays[0])
        calendar = Calendar(False, UTC, timezone.localdate())
        rows = self.spool.rows(thread["key"])
        if scene := max(row.known_in for row in rows):
            backwards = is_newest_first(self.spool, thread["key"], calendar)
            self._find_edited(rows[::-1] if backwards else rows, scene)

    def _find_edited(self, rows: list[Row], scene: int) -> None:
        """An edited row stands where an old post did that no row matches, and is like it."""
        posts = posts_in(self.job).filter(scene=scene).exclude(origin=None).order_by("seq", "pk")
        old = list(dict.fromkeys(origin or 0 for origin in posts.values_list("origin", flat=True)))
        origins = {row: row.origin for row in rows}
        rowless = set(old) - set(origins.values())
        for way, old_way in ((rows, old), (rows[::-1], old[::-1])):
            following = dict(pairwise(old_way))
            for before, row in pairwise(way):
                origin = following.get(origins[before], 0)
                if origins[row] in self.scenes or origin not in rowless:
                    continue
                if _is_edit_of(posts.filter(origin=origin)[0], row, self.spool.body_of(row)):
                    origins[row] = origin
                    rowless.remove(origin)
                    self.spool.identify(row, origin, scene)


def _forum_name(speaker_key: str) -> str:
    return speaker_key.partition("forum:")[2].partition(MASKED)[0]


def _is_same_time(entry: Entry, row: Row) -> bool:
    read = read_date(row.date)
    readings = filter(None, (read.day_first, read.month_first) if read else ())
    gaps = (each.replace(tzinfo=None) - entry.created.replace(tzinfo=None) for each in readings)
    return any(abs(gap) <= _ZONES_APART and not gap % _ZONE_STEP for gap in gaps)


def _is_edit_of(entry: Entry, row: Row, body: str) -> bool:
    # A claimed post no longer has its former author's name.
    if entry.former_author not in (row.name, "") or (row.date and not _is_same_time(entry, row)):
        return False
    texts = (entry.body[:COMPARED], body[:COMPARED])
    return SequenceMatcher(None, *texts, autojunk=False).ratio() >= ALIKE
