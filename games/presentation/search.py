"""A page of search results. A hit carries its excerpt and nothing else of the entry's text."""

import re
from dataclasses import dataclass
from datetime import datetime

from django.utils.safestring import SafeString, mark_safe

from games import kinds
from games.access.viewer import Viewer
from games.access.visibility import is_open_to_members
from games.models import Scene, WorldText
from games.presentation.backlinks import Source, source_named, source_of
from games.presentation.filters import Filters, Selection, filters
from games.presentation.links import Link
from games.queries.paging import Pager, page_of
from games.queries.search import Hit, Wanted, marked, search, search_scenes, search_world, wanted_by
from games.queries.texts import with_owners

MOST_CHARACTERS = 500
TEXTS_SHOWN = 8
# Matches a line break straight after a word, as at the end of a heading, list item or table cell.
_LINE_ENDS = re.compile(r"(?<=\w)\n+")


@dataclass(frozen=True)
class Result:
    kind: str
    link: Link
    speaker: str
    created: datetime
    excerpt: SafeString
    is_note: bool
    public: bool


@dataclass(frozen=True)
class WorldResult:
    kind: str
    source: Source
    excerpt: SafeString
    secret: bool


@dataclass(frozen=True)
class SearchPage:
    words: str
    filters: Filters
    texts: tuple[WorldResult, ...]
    texts_pager: Pager
    results: tuple[Result, ...]
    before: int | None


def search_page(viewer: Viewer, words: str, selection: Selection, page: object) -> SearchPage:
    wanted = wanted_by(words[:MOST_CHARACTERS])
    hits, more = search(viewer, wanted, selection.scene, selection.character, selection.before)
    only_story = selection.scene or selection.character or selection.before
    texts, pager = _in_the_world(viewer, [] if only_story else wanted, page)
    return SearchPage(
        words=words,
        filters=filters(viewer, selection),
        texts=texts,
        texts_pager=pager,
        results=tuple(map(_result, hits)),
        before=hits[-1].position if more else None,
    )


def _in_the_world(
    viewer: Viewer, wanted: Wanted, page: object
) -> tuple[tuple[WorldResult, ...], Pager]:
    found: list[Scene | int] = [*search_scenes(viewer, wanted), *search_world(viewer, wanted)]
    shown, pager = page_of(found, page, TEXTS_SHOWN)
    ids = [each for each in shown if isinstance(each, int)]
    texts = with_owners(WorldText.objects.all()).in_bulk(ids)
    of_scenes = (
        WorldResult("scene", source_named(scene), SafeString(), not is_open_to_members(scene))
        for scene in shown
        if isinstance(scene, Scene)
    )
    of_texts = (
        WorldResult(
            t.kind,
            source_of(t),
            mark_safe(marked(_LINE_ENDS.sub(" · ", t.shown), wanted)),
            _is_secret(t),
        )
        for t in filter(None, map(texts.get, ids))
    )
    return (*of_scenes, *of_texts), pager


def _is_secret(text: WorldText) -> bool:
    return text.is_secret_part or kinds.KINDS[text.kind].is_secret(text.owner)


def _result(hit: Hit) -> Result:
    entry = hit.entry
    return Result(
        kind=entry.kind,
        link=Link(str(entry.scene), entry.get_absolute_url()),
        speaker=str(entry.character or entry.author or ""),
        created=entry.created,
        excerpt=mark_safe(hit.excerpt),  # The search has already HTML-escaped its excerpt.
        is_note=hit.is_note,
        public=entry.public,
    )
