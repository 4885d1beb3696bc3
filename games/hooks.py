"""Extension points that let the core call feature packages without importing them.

A feature registers itself in its own `hooks.py`, which is imported when the app starts.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.dispatch import Signal

from games.access.viewer import Viewer
from games.models import Scene, User


@dataclass(frozen=True)
class SceneRegion:
    """A region that a feature package adds to a scene's page, cached and updated live."""

    id: str
    template: str
    # Builds a region's template context as a frozen dataclass, or None to leave the region empty.
    present: Callable[[Viewer, Scene], object]


# Regions below a scene's posts. All readers share them, so they are rendered as for a stranger.
story_regions: list[SceneRegion] = []
# Regions in a scene's side panel, which are rendered separately for each reader.
panel_regions: list[SceneRegion] = []


@dataclass(frozen=True)
class CampaignPanel:
    """A panel that a feature package adds to a campaign's page. Its template gets `panel`."""

    template: str
    present: Callable[[Viewer], object]  # Returns None for a viewer who gets no panel.


campaign_panels: list[CampaignPanel] = []


@dataclass(frozen=True)
class InboxPanel:
    """A panel that a feature package adds to the top of the inbox. Its template gets `panel`."""

    template: str
    present: Callable[[User], object]


inbox_panels: list[InboxPanel] = []

# Each gives the labels and addresses of what a GM can add to a scene, for its "Add…" menu.
scene_additions: list[Callable[[Viewer, Scene], list[tuple[str, str]]]] = []

# Signal sent, with `change` and `row`, when an action edits content or is about to delete it.
edited = Signal()
