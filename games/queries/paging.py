"""Parts of lists that can be of any length: a page, a search by name, a picker's few."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar

from django.core.paginator import Paginator
from django.db.models import Model, QuerySet

from games.rules.names import fold

Row = TypeVar("Row", bound=Model)
Item = TypeVar("Item")
SHORTLIST = 20
MOST_MATCHES = 500


@dataclass(frozen=True)
class Pager:
    number: int
    pages: int


def page_of(
    rows: QuerySet[Any] | Sequence[Item], number: object, size: int
) -> tuple[list[Any], Pager]:
    """A number that makes no sense gives the nearest page."""
    page = Paginator(rows, size).get_page(number)  # type: ignore[arg-type]
    return list(page), Pager(page.number, page.paginator.num_pages)


def _matches(rows: QuerySet[Row], field: str, words: str) -> Iterator[Any]:
    # No database folds Cyrillic or ё for us.
    wanted = fold(words.strip())
    return (pk for pk, name in rows.values_list("pk", field) if wanted in fold(name))


def named(rows: QuerySet[Row], field: str, words: str) -> QuerySet[Row]:
    """Those whose `field` holds these words, or all if there are none."""
    if not words.strip():
        return rows
    return rows.filter(pk__in=list(islice(_matches(rows, field, words), MOST_MATCHES)))


def shortlist(
    rows: QuerySet[Row], field: str, words: str = "", keep: Collection[int] = ()
) -> tuple[list[Row], bool]:
    """The first few that match, with those to `keep`; and whether it takes a search to see all."""
    first = list(named(rows, field, words)[: SHORTLIST + 1])
    more, first = len(first) > SHORTLIST, first[:SHORTLIST]
    missing = set(keep) - {0, *(row.pk for row in first)}
    kept = list(rows.filter(pk__in=missing)) if missing else []
    return [*kept, *first], more or bool(words)
