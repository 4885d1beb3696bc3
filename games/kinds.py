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
    # To make a kind searchable, give the search index model a foreign key with the kind's name.
    name: str
    model: Any
    label: object
    visible: Callable[["Viewer"], QuerySet[Any]]
    to_campaign: str = "campaign"
    # Child models whose rows count as part of this content, such as a wiki page's versions.
    parts: tuple[Any, ...] = ()

    title: str = ""  # The model field whose value a [[wiki link]] uses to refer to a row.
    texts: tuple[str, ...] = ()  # The model's text fields to index for search, links and pictures.
    # Names a kind's searchable field that only the GMs and the character's player may read.
    secret_text: str = ""
    is_page: bool = False
    html: Callable[[Any], str] | None = None

    # Tells whether an item is hidden from players, who must then not learn its name either.
    is_secret: Callable[[Any], bool] = lambda row: False
    gms_see_all: bool = False  # If GMs see all items of a kind, searches skip its access filter.
    may_edit: Callable[["Viewer", Any], object] = lambda viewer, row: viewer.is_gm
    address: Callable[[Any], str] = lambda row: row.get_absolute_url()
    # False for content with no title, such as notes, which lists show by its first words.
    has_name: bool = True
    prefetch: str = ""  # A relation to prefetch, as an item's URL or name is built from it.
    order: str = "pk"

    @property
    def plural(self) -> str:
        return f"{self.name}s"

    @property
    def keeps_html(self) -> bool:
        return self.is_page and bool(self.title)

    def rows(self, campaign: Campaign) -> QuerySet[Any]:
        rows: QuerySet[Any] = self.model.objects.filter(**{self.to_campaign: campaign.pk})
        return rows

    def dependents(self) -> list[tuple[Any, str]]:
        return [
            (model, field.name)
            for model in (*self.parts, *(kind.model for kind in KINDS.values()))
            for field in model._meta.fields
            if field.related_model is self.model and field.remote_field.on_delete is CASCADE
        ]


KINDS: dict[str, Kind] = {}


def register(*kinds: Kind) -> None:
    KINDS.update({kind.name: kind for kind in kinds})


def by_model() -> dict[type[Model], Kind]:
    return {kind.model: kind for kind in KINDS.values()}


def kind_of(row: Model) -> Kind:
    return by_model()[type(row)]


def searched() -> list[Kind]:
    return [kind for kind in KINDS.values() if kind.texts]


def linkable() -> list[Kind]:
    """The kinds of content that a [[link]] finds by indexed title. Scenes are found separately."""
    return [kind for kind in searched() if kind.title]
