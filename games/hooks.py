"""The two points at which the core calls a feature that it does not import.

A feature joins them from its own `hooks.py`, which is imported when the app starts.
"""

from collections.abc import Callable
from dataclasses import dataclass

from django.dispatch import Signal

from games.access.viewer import Viewer
from games.models import Scene


@dataclass(frozen=True)
class SceneRegion:
    """A part of the scene's page that a feature draws. It is cached and kept live like the rest."""

    id: str  # The id of the region's HTML element.
    template: str
    # Returns a frozen dataclass, whose fields the template gets, or None to leave it empty.
    present: Callable[[Viewer, Scene], object]


# These stand at the story's end. All readers share them, so a stranger is their viewer.
story_regions: list[SceneRegion] = []
# These stand in the side panel, and each reader gets their own.
panel_regions: list[SceneRegion] = []

# Sent with `change` and `row` inside an action that edits a row, or is about to delete one.
edited = Signal()
