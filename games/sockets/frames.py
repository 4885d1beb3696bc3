import json
from dataclasses import dataclass, field

from django.conf import settings
from django.http import Http404
from django.template.loader import render_to_string
from django.utils import translation

from games.access import fetch
from games.access.viewer import Viewer, viewer_for
from games.access.visibility import sees_scene
from games.models import Campaign, Scene, User
from games.presentation.scene.page import own_regions, shared_regions
from games.presentation.scene.regions import count_digest
from games.presentation.scene.timeline import timeline_html
from games.queries import inbox, timeline
from games.queries.roster import roster, scene_readers

CHANGED = "changed"
"""This message tells a page to fetch its updates over HTTP."""


@dataclass(frozen=True)
class Audience:
    scene: Scene | None
    members: frozenset[int] = frozenset()
    anyone: bool = False
    participants: frozenset[int] = frozenset()
    as_of: tuple[int, int] = (0, 0)

    def is_current(self) -> bool:
        query = "SELECT id FROM games_campaign WHERE id = %s AND state_tick = %s"
        return bool(Campaign.objects.raw(query, self.as_of))

    def admits(self, user: User | None) -> bool:
        return self.anyone or (user is not None and user.pk in self.members)


def audience(scene_id: int) -> Audience:
    try:
        scene = fetch.with_campaign(Scene, scene_id)
    except Http404:
        return Audience(None)
    return Audience(
        scene,
        scene_readers(scene.campaign, scene),
        sees_scene(Viewer(scene.campaign), scene),
        frozenset(roster(scene.campaign).participants),
        (scene.campaign_id, scene.campaign.state_tick),
    )


@dataclass
class Feed:
    """The stream of a scene's pushed messages. Each holds the changes since the previous one."""

    cursor: int
    digests: dict[str, list[str]] = field(default_factory=dict)

    def next_frames(self, scene: Scene, languages: set[str]) -> dict[str, str]:
        """A scene's next WebSocket message in each language, with only what anyone may see."""
        stranger, follows = Viewer(scene.campaign), self.cursor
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
            frame = {"follows": follows, "cursor": self.cursor, "shared": shared, "html": html}
            text = json.dumps(frame, ensure_ascii=False)
            frames[language] = text if len(text.encode()) <= settings.PUSH_BYTES else CHANGED
        return frames


def own_digests(scene: Scene, user: User, language: str) -> str:
    """Hashes of a user's private regions of a scene's page, which fetches any that changed."""
    campaign = scene.campaign
    member = roster(campaign).participants.get(user.pk)
    viewer = Viewer(campaign, user, member, member.is_gm) if member else viewer_for(campaign, user)
    with translation.override(language):
        digests = [region.digest for region in own_regions(viewer, scene).values()]
    return json.dumps({"own": [*digests, count_digest(inbox.count(user.pk))]})
