"""An exhibit is what a GM shows on the shared screen, such as a map, a clue or the case board."""

from dataclasses import dataclass, replace

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from games import kinds
from games.access.viewer import Viewer
from games.access.visibility import visible_clues
from games.markup.prose import stored_page, stored_prose
from games.markup.rendered import for_a_screen
from games.models import Exhibit
from games.queries.clues import current_investigation
from games.world.presentation.maps import MapPage, map_page

MOST_CLUES = 60


@dataclass(frozen=True)
class ExhibitView:
    key: str
    kind: str
    title: str
    texts: tuple[SafeString, ...] = ()
    map: MapPage | None = None


def exhibit_view(viewer: Viewer, exhibit: Exhibit, table_url: str) -> ExhibitView:
    campaign = viewer.campaign

    def shown(*texts: str) -> tuple[SafeString, ...]:
        return tuple(mark_safe(for_a_screen(html, table_url)) for html in texts)

    if exhibit.map:
        page = map_page(viewer, exhibit.map)
        page = replace(page, picture_url=f"{table_url}pictures/{exhibit.map.picture_id}/")
        return ExhibitView(exhibit.key, "map", page.title, map=page)
    if thing := exhibit.thing:
        kind = kinds.kind_of(thing)
        render = stored_page if kind.is_page else stored_prose
        texts = (render(getattr(thing, name), campaign.pk) for name in kind.texts)
        title = str(thing if kind.has_name else kind.label)
        return ExhibitView(exhibit.key, kind.name, title, shown(*texts))
    arc = current_investigation(campaign)
    latest = visible_clues(viewer).filter(scene__investigation=arc).order_by("-found")[:MOST_CLUES]
    clues = [stored_prose(clue.text, campaign.pk) for clue in reversed(latest)]
    return ExhibitView(exhibit.key, "board", f"{_('Case board')} · {arc}", shown(*clues))
