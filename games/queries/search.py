"""Full-text search. Python does the stemming, so SQLite and PostgreSQL give the same results."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.db import connection
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from games.access.viewer import Viewer
from games.access.visibility import (
    campaign_entries,
    sees_private_parts,
    sees_text,
    visible_scenes,
    visible_texts,
)
from games.markup.morphology import wanted_stems
from games.markup.prose import stored_prose
from games.markup.rendered import plain, without_spoilers
from games.markup.words import excerpt, link_key, stems
from games.models import Entry, Scene, SearchText

PAGE_SIZE = 20
MOST_WORDS = 12
# With fewer matches than this, a search sorts them in Python instead of in PostgreSQL.
COMMON_FROM = 500

# A parsed search query: a text matches if it has at least one term from each set.
Wanted = list[frozenset[str]]
# A search match: (its index row's id, its entry's id, whether the match is in a GM note).
Candidate = tuple[int, int, bool]

_SQLITE = """
    FROM games_search JOIN games_searchtext AS text ON text.id = games_search.rowid
    WHERE games_search MATCH %s"""
_POSTGRESQL = "FROM games_searchtext AS text WHERE "
_HOLDS_ONE = "string_to_array(terms, ' ') && %s::text[]"


@dataclass(frozen=True)
class Hit:
    entry: Entry
    excerpt: str
    is_note: bool
    position: int


def tells_a_clue(entry: Entry) -> bool:
    return str(entry.data.get("event")).startswith("clue_")


def searchable_text(entry: Entry) -> str:
    if entry.kind == Entry.Kind.POST:
        return plain(f"{entry.html} {entry.ooc_html}")
    if entry.kind == Entry.Kind.ROLL:
        return entry.roll.label
    if tells_a_clue(entry):
        return plain(stored_prose(entry.data["text"]))
    return " ".join(filter(None, (entry.data.get(key) for key in ("goal", "note", "text"))))


def _shown_text(entry: Entry, is_note: bool) -> str:
    """The text for a search excerpt. Spoilers are searchable, but excerpts leave them out."""
    if tells_a_clue(entry) or entry.is_told_in_a_move:
        said = plain(without_spoilers(stored_prose(entry.data["text"])))
        return " · ".join(filter(None, (entry.data.get("goal"), said)))
    if entry.kind != Entry.Kind.POST:
        return searchable_text(entry)
    html = entry.gm_note_html if is_note else f"{entry.html} {entry.ooc_html}"
    return plain(without_spoilers(html))


def wanted_by(words: str) -> Wanted:
    return wanted_stems(words, MOST_WORDS)


def marked(text: str, wanted: Wanted) -> str:
    return excerpt(text, {term for terms in wanted for term in terms})


def search_world(viewer: Viewer, wanted: Wanted) -> list[int]:
    """Searches the campaign's texts other than the story. Matches in a name go first."""
    if not wanted:
        return []
    found = visible_texts(viewer).filter(pk__in=_texts_holding(wanted, viewer.campaign.pk))
    names = {pk: set(key.split()) for pk, key in found.values_list("pk", "link_key")}
    keys = [set(map(link_key, terms)) for terms in wanted]
    return sorted(names, key=lambda pk: (not all(each & names[pk] for each in keys), pk))


def search_scenes(viewer: Viewer, wanted: Wanted) -> list[Scene]:
    scenes = visible_scenes(viewer).only("title", "status", "private").order_by("-pk")
    titled = ((scene, stems(str(scene))) for scene in (scenes if wanted else ()))
    return [scene for scene, held in titled if not any(terms.isdisjoint(held) for terms in wanted)]


def search(
    viewer: Viewer, wanted: Wanted, scene: int | None, character: int | None, before: int | None
) -> tuple[list[Hit], bool]:
    scopes = {"g": viewer.campaign.pk, "s": scene, "c": character}
    terms = wanted + [frozenset([SearchText.scope(kind, pk)]) for kind, pk in scopes.items() if pk]
    hits: list[Hit] = []
    for batch in _candidates(terms, before) if len(terms) > 1 else ():
        visible = campaign_entries(viewer).select_related("scene", "character", "author")
        entries = visible.in_bulk([entry_id for _, entry_id, _ in batch])
        for position, entry_id, is_note in batch:
            entry = entries.get(entry_id)
            if entry and (sees_private_parts if is_note else sees_text)(viewer, entry):
                if len(hits) == PAGE_SIZE:
                    return hits, True
                text = _shown_text(entry, is_note)
                hits.append(Hit(entry, marked(text, wanted), bool(is_note), position))
    return hits, False


def _fts_query(terms: Wanted) -> str:
    groups = (" OR ".join(f'"{term}"' for term in sorted(group)) for group in terms)
    return " AND ".join(f"({group})" for group in groups)


def _index(terms: Wanted) -> tuple[str, str, list[Any]]:
    """The full-text query for this database: (SQL clauses, column to order by, SQL parameters)."""
    if connection.vendor == "sqlite":
        return _SQLITE, "games_search.rowid", [_fts_query(terms)]
    conditions = " AND ".join([_HOLDS_ONE] * len(terms))
    return _POSTGRESQL + conditions, "text.id", [sorted(group) for group in terms]


def _texts_holding(wanted: Wanted, campaign_id: int) -> RawSQL:
    if connection.vendor == "sqlite":
        query = _fts_query([*wanted, frozenset([SearchText.scope("g", campaign_id)])])
        return RawSQL("SELECT rowid FROM games_worldsearch(%s)", [query])
    conditions = " AND games_stems(terms) && %s::text[]" * len(wanted)
    return RawSQL(
        f"SELECT id FROM games_worldtext WHERE campaign_id = %s{conditions}",
        [campaign_id, *map(sorted, wanted)],
    )


def matching(entries: QuerySet[Entry], words: str) -> QuerySet[Entry]:
    """Filters entries by words. For GMs only, as GM notes and hidden posts match too."""
    if not (terms := wanted_by(words)):
        return entries.none()
    source, _, arguments = _index(terms)
    return entries.filter(pk__in=RawSQL(f"SELECT text.entry_id {source}", arguments))


def _candidates(terms: Wanted, before: int | None) -> Iterator[list[Candidate]]:
    position, size = before or 2**62, PAGE_SIZE + 1
    while True:
        yield (batch := _latest(terms, position, size))
        if len(batch) < size:
            return
        position, size = batch[-1][0], min(size * 3, 500)


def _latest(terms: Wanted, before: int, most: int) -> list[Candidate]:
    source, order, arguments = _index(terms)
    rows = f"SELECT text.id, text.entry_id, text.is_note {source} AND {order} < %s"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            # A GIN index is unordered, so for ORDER BY with LIMIT PostgreSQL may scan the table
            # backwards. That is slow for a rare word, so fetch all its matches and sort them here.
            cursor.execute(
                f"WITH found AS MATERIALIZED ({rows}) SELECT * FROM found LIMIT %s",
                [*arguments, before, COMMON_FROM],
            )
            if len(found := cursor.fetchall()) < COMMON_FROM:
                return sorted(found, reverse=True)[:most]
        cursor.execute(f"{rows} ORDER BY {order} DESC LIMIT %s", [*arguments, before, most])
        return cursor.fetchall()
