from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.text import Truncator

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions.versions import version_of
from games.models import Exhibit, Scene, Screen
from games.queries.paging import shortlist
from games.table.actions.screens import table_facts
from games.table.presentation.exhibits import ExhibitView, exhibit_view
from games.table.presentation.table import scene_on_table
from games.table.queries import current_exhibit, things
from games.templatetags.openphase import unmarked


@dataclass(frozen=True)
class ExhibitChoice:
    key: str
    title: str
    secret: bool
    version: str


@dataclass(frozen=True)
class ExhibitPreview:
    shown: ExhibitView
    secret: bool
    screens: int


@dataclass(frozen=True)
class ScreensPage:
    screens: list[Screen]
    scenes: list[Scene]
    exhibit: ExhibitChoice | None
    exhibits: dict[str, list[ExhibitChoice]]
    remote_scene_id: int | None
    searchable: bool


def pinnable_scenes(viewer: Viewer) -> QuerySet[Scene]:
    played = (Scene.Status.OPEN, Scene.Status.CLOSED)
    return visible_scenes(viewer).filter(status__in=played).order_by("-pk")


def exhibit_choice(exhibit: Exhibit) -> ExhibitChoice:
    title = Truncator(unmarked(exhibit.clue.text)).chars(60) if exhibit.clue else str(exhibit)
    return ExhibitChoice(exhibit.key, title, exhibit.secret, version_of(table_facts(exhibit)))


def _exhibit_choices(viewer: Viewer, words: str) -> tuple[dict[str, list[ExhibitChoice]], bool]:
    choices, more = {}, False
    for kind, rows in things(viewer.campaign).items():
        listed, has_more = shortlist(rows, "text" if kind == "clue" else "title", words)
        choices[str(Exhibit.KINDS[kind])] = [
            exhibit_choice(Exhibit(**{kind: row})) for row in listed
        ]
        more = more or has_more
    return choices, more


def exhibit_preview(viewer: Viewer, exhibit: Exhibit) -> ExhibitPreview:
    """Previews an item as the shared screen would show it, but with ordinary picture URLs."""
    shown = exhibit_view(Viewer(viewer.campaign, is_table=True), exhibit, "/")
    return ExhibitPreview(shown, exhibit.secret, viewer.campaign.screens.count())


def screens_page(viewer: Viewer, words: str) -> ScreensPage:
    campaign = viewer.campaign
    pinnable = pinnable_scenes(viewer).only("title", "private")
    scenes, more = shortlist(pinnable, "title", words, [campaign.pinned_scene_id or 0])
    exhibits, more_exhibits = _exhibit_choices(viewer, words)
    exhibit, followed = current_exhibit(campaign), scene_on_table(Viewer(campaign, is_table=True))
    return ScreensPage(
        screens=list(campaign.screens.order_by("pk")),
        scenes=scenes,
        exhibit=exhibit_choice(exhibit) if exhibit else None,
        exhibits=exhibits,
        remote_scene_id=followed.pk if followed and followed.is_open else None,
        searchable=more or more_exhibits,
    )
