"""Naming a world's text, and listing what links to a thing."""

from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.access.viewer import Viewer
from games.access.visibility import visible_references
from games.models import Reference, Scene, WorldText
from games.presentation.links import Link, link_to
from games.presentation.people import speaker_name
from games.queries.links import Linkable, links_to
from games.queries.texts import referring_to

MOST_BACKLINKS = 20  # Of texts, and as many of posts.
_KINDS = {
    "page": _("Page"),
    "character": _("Character"),
    "place": _("Place"),
    "scene": _("Scene"),
    "map": _("Map"),
    "pin": _("On the map"),
    "world": _("The world"),
    "handout": _("Handout"),
    "clue": _("Clue"),
    "prep": _("Prep"),
    "note": pgettext_lazy("on the case board", "Note"),
}


@dataclass(frozen=True)
class Source:
    link: Link
    caption: str


def source_of(text: WorldText) -> Source:
    owner, caption = text.owner, str(_KINDS[text.kind])
    if text.kind == "world":
        return Source(Link(owner.title, reverse("world", args=[owner.pk])), caption)
    if text.kind not in ("clue", "note"):
        return Source(link_to(owner), caption)
    opening = Truncator(" ".join(text.shown.split())).chars(50)
    if text.kind == "note":
        return Source(Link(opening, owner.get_absolute_url()), caption)
    address = owner.board_url if owner.found else reverse("edit_clue", args=[owner.pk])
    return Source(Link(opening, address), caption)


def source_named(owner: Linkable) -> Source:
    is_thread = isinstance(owner, Scene) and owner.is_talk
    return Source(
        link_to(owner), str(_("Table talk") if is_thread else _KINDS[str(owner._meta.model_name)])
    )


def backlinks(viewer: Viewer, owner: Linkable) -> tuple[Source, ...]:
    links = links_to(viewer, owner)
    found = () if links is None else _sources(links)
    return tuple(source for source in found if source.link.url != owner.get_absolute_url())


def places_showing(viewer: Viewer, picture_key: str) -> tuple[Source, ...]:
    return _sources(visible_references(viewer, Reference.Kind.PICTURE, [picture_key]))


def _sources(references: QuerySet[Reference]) -> tuple[Source, ...]:
    texts, posts = referring_to(references, MOST_BACKLINKS)
    of_posts = (
        Source(Link(str(post.scene), post.get_absolute_url()), speaker_name(post, post.character))
        for post in posts
    )
    return tuple(dict.fromkeys([*map(source_of, texts), *of_posts]))
