from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts
from games.actions.scene.posts import may_post
from games.models import Entry


@dataclass(frozen=True)
class MenuItem:
    label: str
    url: str
    quotes: bool = False


@dataclass(frozen=True)
class PostMenu:
    post_url: str
    items: tuple[MenuItem, ...]


def post_menu(viewer: Viewer, entry: Entry) -> PostMenu:
    def url(route: str) -> str:
        return reverse(route, args=[entry.scene_id, entry.seq])

    items = []
    if not entry.hidden and may_post(viewer, entry.scene):
        items.append(MenuItem(_("Quote"), f"{url('quote')}#composer", quotes=True))
    if not entry.hidden and viewer.owns(entry.author_id):
        items.append(MenuItem(_("Edit"), url("edit_post")))
    if not sees_private_parts(viewer, entry):
        items.append(MenuItem(_("Report"), url("report_post")))
    else:
        if entry.data.get("revised"):
            items.append(MenuItem(_("Versions"), url("post_history")))
        if not entry.hidden:
            items.append(MenuItem(_("Remove"), url("hide_post")))
        elif viewer.is_gm or "verdict" not in entry.data:
            items.append(MenuItem(_("Restore"), url("hide_post")))
    items.append(MenuItem(_("Link"), entry.get_absolute_url()))
    return PostMenu(entry.get_absolute_url(), tuple(items))


@dataclass(frozen=True)
class Source:
    body: str
    ooc: str
    gm_note: str
    written: datetime


def source(entry: Entry) -> Source:
    return Source(entry.body, entry.ooc, entry.gm_note, entry.edited or entry.created)


def earlier_versions(entry: Entry) -> tuple[Source, ...]:
    revisions = entry.revisions.order_by("-pk")
    return tuple(Source(old.body, old.ooc, old.gm_note, old.written) for old in revisions)
