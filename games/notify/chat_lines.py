"""Building a group chat's message at sending time, from only what every member may see."""

from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import is_open_to_members, scene_entries
from games.markup.rendered import plain
from games.models import Campaign, Notice, Scene, Wait
from games.presentation.scene.situation import awaited
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.rules.names import without_controls
from games.templatetags.wording import event_line

NEWS_FOR = timedelta(days=1)
MOST_EVENTS = 3


def compose_for_chat(campaign: Campaign, notices: Sequence[Notice]) -> tuple[str, str] | None:
    """The text and link for one scene's notices, or None if all are outdated or secret."""
    scene = notices[0].scene
    if scene is None:
        text = _("This chat will hear when a scene opens, a step ends, or someone is awaited.")
        return _lines(campaign.title, text), settings.SITE_URL + campaign.get_absolute_url()
    if not is_open_to_members(scene):
        return None
    lines = [*_events(campaign, scene, notices), *_waiting(campaign, scene, notices)]
    text = _lines(f"{campaign.title} · {scene}", *lines)
    return (text, settings.SITE_URL + scene.get_absolute_url()) if lines else None


def _lines(*lines: str) -> str:
    """Strips control characters, so that user input cannot fake a line of the message."""
    return "\n".join(map(without_controls, lines))


def _events(campaign: Campaign, scene: Scene, notices: Sequence[Notice]) -> list[str]:
    """Describes events for a group chat, reading them as a stranger so that no secret leaks."""
    told = scene_entries(Viewer(campaign), scene).filter(pk__in=[n.entry_id for n in notices])
    fresh = list(told.filter(struck=False, created__gt=timezone.now() - NEWS_FOR).order_by("seq"))
    characters = roster(campaign).characters
    return [plain(event_line(entry, campaign.rules, characters)) for entry in fresh[-MOST_EVENTS:]]


def _waiting(campaign: Campaign, scene: Scene, notices: Sequence[Notice]) -> list[str]:
    """A group chat's line listing whom a scene awaits. Omitted if none of the waits is new."""
    first_new = min((notice.wait_id for notice in notices if notice.wait_id), default=None)
    waits = list(Wait.objects.filter(scene=scene, shown=True).order_by("kind", "pk"))
    if first_new is None or all(wait.pk < first_new for wait in waits):
        return []
    lines = awaited(campaign, scene_snapshot(campaign, scene), waits)
    moves = (
        f"{', '.join(line.name or _('The GM') for line in same)} ({move.lower()})"
        for move, same in groupby(lines, lambda line: line.move)
    )
    return [f"{_('Waiting for')}: {'; '.join(moves)}"]
