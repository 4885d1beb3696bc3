"""A page of search results. A hit carries its excerpt and nothing else of the entry's text."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.presentation.filters import Filters, Selection, filters
from games.presentation.links import Link
from games.queries.search import Hit, search

MOST_CHARACTERS = 500


@dataclass(frozen=True)
class Result:
    kind: str
    link: Link  # Names the scene, and leads to the entry.
    speaker: str
    created: datetime
    excerpt: SafeString
    is_note: bool
    public: bool


@dataclass(frozen=True)
class SearchPage:
    words: str
    filters: Filters
    results: tuple[Result, ...]
    before: int | None  # Where the next page starts, if there is one.


def search_page(viewer: Viewer, words: str, selection: Selection) -> SearchPage:
    hits, more = search(
        viewer, words[:MOST_CHARACTERS], selection.scene, selection.character, selection.before
    )
    return SearchPage(
        words=words,
        filters=filters(viewer, selection),
        results=tuple(map(_result, hits)),
        before=hits[-1].position if more else None,
    )


def _result(hit: Hit) -> Result:
    entry = hit.entry
    address = reverse("entry", args=[entry.scene_id, entry.seq])
    return Result(
        kind=entry.kind,
        link=Link(str(entry.scene), f"{address}#e{entry.seq}"),
        speaker=str(entry.character or entry.author or ""),
        created=entry.created,
        excerpt=mark_safe(hit.excerpt),  # It comes escaped, with the words marked.
        is_note=hit.is_note,
        public=entry.public,
    )
