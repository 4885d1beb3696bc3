import json
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cache

from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from games.access.viewer import Viewer
from games.models import Scene
from games.presentation.scene.page import shared_regions
from games.presentation.scene.regions import with_keys
from games.presentation.scene.timeline import timeline_html
from games.presentation.scene.typed import drafts_by_user
from games.presentation.scene.update import Position, update_for
from games.queries import inbox, timeline

CHANGED = "changed"
"""This message tells a page to fetch its updates over HTTP."""


@dataclass
class Feed:
    """The frames that a scene's spectators share. Each holds the changes since the previous one."""

    cursor: int
    digests: dict[str, list[str]] = field(default_factory=dict)

    def next_frames(self, scene: Scene, languages: set[str]) -> dict[str, str]:
        """A scene's next WebSocket message in each language, with only what anyone may see."""
        stranger, follows = Viewer(scene.campaign), self.cursor
        if not languages:
            self.cursor, self.digests = max(follows, scene.last_public), {}
            return {}
        changes = timeline.changes(stranger, scene, follows)
        if len(changes) >= timeline.MOST_CHANGES:
            self.cursor = max(changes[-1].changed, scene.last_public)
            return dict.fromkeys(languages, CHANGED)
        # Hold back entries that changed after the scene was loaded until the next push, or
        # they would be newer than the rest of the page sent with them.
        changes = [header for header in changes if header.changed <= scene.campaign.last_tick]
        self.cursor = changes[-1].changed if changes else follows
        changes.sort(key=lambda header: header.seq)
        self.digests = {language: self.digests.get(language, []) for language in languages}
        frames = {}
        for language in languages:
            with translation.override(language):
                regions = shared_regions(scene.campaign, scene).values()
                changed = [r.element for r in regions if r.digest not in self.digests[language]]
                context = {"entries": timeline_html(stranger, scene, changes), "regions": changed}
                html = render_to_string("scene/pushed.html", context)
            shared = self.digests[language] = [region.digest for region in regions]
            frame = {"follows": follows, "cursor": self.cursor, "digests": shared, "html": html}
            frames[language] = _fitted(frame)
        return frames


def _fitted(frame: dict[str, object]) -> str:
    text = json.dumps(frame, ensure_ascii=False)
    return text if len(text.encode()) <= settings.PUSH_BYTES else CHANGED


class OwnFrames:
    """Makes the frames that are for one reader each, reading once what several of them need."""

    def __init__(self, scene: Scene, users: Collection[int]) -> None:
        self._scene = scene
        self._waiting = inbox.counts_by_scene(users) if users else {}
        self._drafts = cache(lambda: drafts_by_user(scene, users))
        self._shared = cache(lambda language: shared_regions(scene.campaign, scene))

    def make(self, viewer: Viewer, language: str, page: Position) -> tuple[str, Position]:
        """The frame, or "" if the page lacks nothing, and what the page will then hold."""
        user = viewer.user_id or 0
        with translation.override(language):
            update = update_for(
                viewer,
                self._scene,
                page,
                shared=self._shared(language),
                waiting=self._waiting.get(user, Counter()),
                drafts=lambda: self._drafts()[user] if viewer.is_insider else {},
            )
            if update is None:
                return "", page
            then = update.leads_to
            if update.is_incomplete:
                return CHANGED, then
            # The page takes the CSRF token from its cookie.
            html = with_keys(update.html(), lambda: "")
        frame = {"follows": page.since, "cursor": then.since, "digests": sorted(then.held)}
        return _fitted({**frame, "open": page.opened, "html": html}), then
