"""Wording a group chat's line at the moment that it is sent, from what every member may see."""

from datetime import timedelta
from itertools import groupby
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from games.access.visibility import is_open_to_members
from games.markup.rendered import plain
from games.models import Campaign, Entry, Notice, Scene, Wait
from games.presentation.situation import awaited
from games.queries.roster import roster
from games.queries.snapshot import scene_snapshot
from games.templatetags.wording import event_line

NEWS_FOR = timedelta(days=1)


class Line(NamedTuple):
    text: str
    link: str


def compose_line(notice: Notice, campaign: Campaign) -> Line | None:
    """None if it is no longer news, or no longer for everyone."""
    if notice.kind == "test":
        text = _("This chat will hear when a scene opens, a step ends, or someone is awaited.")
        return Line(f"{campaign.title}\n{text}", settings.SITE_URL + campaign.get_absolute_url())
    scene = notice.scene
    if scene is None or not is_open_to_members(scene):
        return None
    if notice.entry:
        text, url = _about_event(campaign, notice.entry), notice.entry.get_absolute_url()
    else:
        text, url = _about_waits(campaign, scene, notice), f"{scene.get_absolute_url()}#now"
    return Line(f"{campaign.title} · {scene}\n{text}", settings.SITE_URL + url) if text else None


def _about_event(campaign: Campaign, entry: Entry) -> str:
    if entry.struck or entry.created < timezone.now() - NEWS_FOR:
        return ""
    return plain(event_line(entry, campaign.rules, roster(campaign).characters))


def _about_waits(campaign: Campaign, scene: Scene, notice: Notice) -> str:
    """It names all who are awaited now, so of several such lines only the last is needed."""
    alike = Notice.objects.filter(chat=notice.chat_id, scene=scene, kind=notice.kind)
    waits = list(Wait.objects.filter(scene=scene, shown=True).order_by("kind", "pk"))
    still_new = any(wait.pk >= (notice.wait_id or 0) for wait in waits)
    if alike.filter(pk__gt=notice.pk).exists() or not still_new:
        return ""
    lines = awaited(campaign, scene_snapshot(campaign, scene), waits)
    moves = (
        f"{', '.join(line.name or _('The GM') for line in same)} ({move.lower()})"
        for move, same in groupby(lines, lambda line: line.move)
    )
    return f"{_('Waiting for')}: {'; '.join(moves)}"
