from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts
from games.actions.scene.post_edits import audience_of
from games.actions.scene.posts import may_post
from games.models import Entry
from games.presentation.scene.reactions import Applause, applause_for, on_offer


@dataclass(frozen=True)
class MenuItem:
    label: str
    url: str
    # If true, a script carries the item out in the composer, without leaving the page.
    in_composer: bool = False


@dataclass(frozen=True)
class PostMenu:
    post_url: str
    items: tuple[MenuItem, ...]
    react_url: str
    reactions: tuple[Applause, ...]


def post_menu(viewer: Viewer, entry: Entry) -> PostMenu:
    def url(route: str) -> str:
        return reverse(route, args=[entry.scene_id, entry.seq])

    items = []
    if not entry.hidden and may_post(viewer, entry.scene):
        items.append(MenuItem(_("Remark"), url("remark"), in_composer=True))
        items.append(MenuItem(_("Quote"), f"{url('quote')}#composer", in_composer=True))
    if entry.kind == Entry.Kind.POST:
        items += (MenuItem(label, url(route)) for label, route in _of_a_post(viewer, entry))
    items.append(MenuItem(_("Link"), entry.get_absolute_url()))
    given = applause_for([entry.pk]).get(entry.pk, ())
    reactions = on_offer(given) if entry.takes_reactions else ()
    return PostMenu(entry.get_absolute_url(), tuple(items), url("react"), reactions)


def _of_a_post(viewer: Viewer, entry: Entry) -> Iterator[tuple[str, str]]:
    if not entry.hidden and viewer.owns(entry.author_id):
        yield _("Edit"), "edit_post"
    if not sees_private_parts(viewer, entry):
        yield _("Report"), "report_post"
        return
    if entry.data.get("revised"):
        yield _("Versions"), "post_history"
    if not entry.hidden:
        yield _("Remove"), "hide_post"
    elif viewer.is_gm or "verdict" not in entry.data:
        yield _("Restore"), "hide_post"


def values_of(entry: Entry) -> dict[str, Any]:
    """The values with which the form that edits a post starts."""
    readers = audience_of(entry)
    return {
        **{name: getattr(entry, name) for name in ("body", "ooc", "gm_note")},
        "character": entry.character_id or 0,
        "mode": "" if readers is None else "whisper" if readers else "gm",
        "whisper_to": sorted(readers or ()),
    }


def came_with_a_roll(post: Entry) -> bool:
    following = post.scene.entries.filter(seq__gt=post.seq).order_by("seq")
    return following.values_list("kind", "created").first() == (Entry.Kind.ROLL, post.created)


@dataclass(frozen=True)
class Source:
    body: str
    ooc: str
    gm_note: str
    written: datetime


def earlier_versions(entry: Entry) -> tuple[Source, ...]:
    revisions = entry.revisions.order_by("-pk")
    return tuple(Source(old.body, old.ooc, old.gm_note, old.written) for old in revisions)
