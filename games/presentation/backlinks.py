from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from games import kinds
from games.access.viewer import Viewer
from games.access.visibility import visible_references
from games.models import Reference, Scene, WorldText
from games.presentation.links import Link, link_to
from games.presentation.people import speaker_name
from games.queries.links import links_to
from games.queries.texts import referring_to

MOST_BACKLINKS = 20


@dataclass(frozen=True)
class Source:
    link: Link
    caption: str


def source_of(text: WorldText) -> Source:
    kind, owner = kinds.KINDS[text.kind], text.owner
    name = str(owner) if kind.has_name else Truncator(" ".join(text.shown.split())).chars(50)
    return Source(Link(name, kind.address(owner)), str(kind.label))


def source_named(owner: Any) -> Source:
    is_thread = isinstance(owner, Scene) and owner.is_talk
    return Source(link_to(owner), str(_("Table talk") if is_thread else kinds.kind_of(owner).label))


def backlinks(viewer: Viewer, owner: Any) -> tuple[Source, ...]:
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
