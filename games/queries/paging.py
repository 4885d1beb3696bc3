from collections.abc import Collection, Sequence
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
    """An invalid or out-of-range page number gives the first or last page."""
    page = Paginator(rows, size).get_page(number)  # type: ignore[arg-type]
    return list(page), Pager(page.number, page.paginator.num_pages)


def named(rows: QuerySet[Row], field: str, words: str) -> QuerySet[Row]:
    if not words.strip():
        return rows
    # Match names in Python: SQLite cannot ignore Cyrillic case, and no database equates ё with е.
    wanted = fold(words.strip())
    matches = (pk for pk, name in rows.values_list("pk", field) if wanted in fold(name))
    return rows.filter(pk__in=list(islice(matches, MOST_MATCHES)))


def shortlist(
    rows: QuerySet[Row], field: str, words: str = "", keep: Collection[int] = ()
) -> tuple[list[Row], bool]:
    first = list(named(rows, field, words)[: SHORTLIST + 1])
    more, first = len(first) > SHORTLIST, first[:SHORTLIST]
    missing = set(keep) - {0, *(row.pk for row in first)}
    kept = list(rows.filter(pk__in=missing)) if missing else []
    return [*kept, *first], more or bool(words)
