"""The kinds of content that a campaign holds, such as scenes, pages and clues.

Search, [[links]], books, erasing a deleted account's name and undoing an import all go by this
one list. The core declares its kinds in `core_kinds.py`, and a feature in its own `kinds.py`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db.models import CASCADE, Model, QuerySet

from games.models import Campaign

if TYPE_CHECKING:
    from games.access.viewer import Viewer


@dataclass(frozen=True, kw_only=True)
class Kind:
    name: str  # Also the name of its column in `WorldText`, which a kind with `texts` needs.
    model: Any
    label: object
    visible: Callable[["Viewer"], QuerySet[Any]]  # The kind's filter, from `access/visibility.py`.
    to_campaign: str = "campaign"  # The lookup from a row to its campaign.
    parts: tuple[Any, ...] = ()  # Models that are no kind, and whose rows belong to one of these.

    title: str = ""  # The field by which a [[link]] names a row.
    texts: tuple[str, ...] = ()  # The fields that are searched, and may hold links and pictures.
    secret_text: str = ""  # One more such field, which only the GMs and a sheet's player read.
    is_page: bool = False  # Whether the texts may have headings, lists and tables.
    html: Callable[[Any], str] | None = None  # Renders a row whose `texts` are not just markup.

    # Whether players are not to know of a row. If so, the name that it has is a secret too.
    is_secret: Callable[[Any], bool] = lambda row: False
    gms_see_all: bool = False  # Lets a GM's search skip the `visible` filter.
    # Who may open a row's form. The row is None in the form for a new one.
    may_edit: Callable[["Viewer", Any], object] = lambda viewer, row: viewer.is_gm
    address: Callable[[Any], str] = lambda row: row.get_absolute_url()
    has_name: bool = True  # Otherwise lists show the first words of a row's text.
    prefetch: str = ""  # The relation that `address` or a row's name follows.
    order: str = "pk"  # The field that sorts rows from the oldest.

    @property
    def plural(self) -> str:
        """The key of its list in an exported file, and in an import's record."""
        return f"{self.name}s"

    @property
    def keeps_html(self) -> bool:
        """Whether a row is read on a page of its own, from the HTML stored in its `WorldText`."""
        return self.is_page and bool(self.title)

    def rows(self, campaign: Campaign) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.filter(**{self.to_campaign: campaign.pk})
        return rows

    def dependents(self) -> list[tuple[Any, str]]:
        """The parts and kinds that are deleted with a row, each with its foreign key to the row."""
        return [
            (model, field.name)
            for model in (*self.parts, *(kind.model for kind in KINDS.values()))
            for field in model._meta.fields
            if field.related_model is self.model and field.remote_field.on_delete is CASCADE
        ]


KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})


def kind_of(row: Model) -> Kind:
    return next(kind for kind in KINDS.values() if isinstance(row, kind.model))


def searched() -> list[Kind]:
    return [kind for kind in KINDS.values() if kind.texts]


def linkable() -> list[Kind]:
    """The kinds that a [[link]] can lead to, besides scenes, whose titles are not indexed."""
    return [kind for kind in searched() if kind.title]
