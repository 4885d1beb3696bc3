"""The tree of pages, where a [[link]] leads, and what leads here."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from django.db.models import QuerySet, Sum

from games.access.viewer import Viewer
from games.access.visibility import visible_pages, visible_references, visible_scenes, visible_texts
from games.markup.words import link_key
from games.models import Campaign, Entry, Page, PageVersion, Reference, Scene, WorldText
from games.rules.names import same_name


class Branch(NamedTuple):
    page: Page
    parent: int | None  # The nearest page above it that the reader may see.
    depth: int


def page_tree(viewer: Viewer) -> list[Branch]:
    """In reading order. The pages under a secret one take its place."""
    rows = viewer.campaign.pages.defer("body", "gm_part").order_by("-position", "-pk")
    visible = set(visible_pages(viewer).values_list("pk", flat=True))
    under: dict[int | None, list[Page]] = defaultdict(list)
    for page in rows:
        under[page.parent_id].append(page)
    tree, waiting = [], [Branch(page, None, 0) for page in under[None]]
    while waiting:
        page, parent, depth = branch = waiting.pop()
        if page.pk in visible:
            tree.append(branch)
            parent, depth = page.pk, depth + 1
        waiting += [Branch(child, parent, depth) for child in under[page.pk]]
    return tree


def with_owners(texts: QuerySet[WorldText]) -> QuerySet[WorldText]:
    plain_owners = ("page", "character", "place", "map", "pin", "handout", "world")
    return texts.defer("terms").prefetch_related(
        *plain_owners, "clue__scene", "prep__scene", "note__investigation"
    )


def _renamed(viewer: Viewer, keys: Collection[str]) -> QuerySet[PageVersion]:
    return PageVersion.objects.filter(link_key__in=keys, page__in=visible_pages(viewer))


def _scenes_called(viewer: Viewer, titles: Collection[str]) -> QuerySet[Scene]:
    return visible_scenes(viewer).filter(title__in=titles)


def destination(viewer: Viewer, name: str) -> str:
    """The address of what has that name, or had it. What is secret has no name."""
    if not (key := link_key(name)):
        return ""
    texts = with_owners(visible_texts(viewer).filter(link_key=key)).order_by("pk")
    found = [text.owner for text in texts]
    found.sort(key=lambda owner: not same_name(str(owner), name))
    found = found or list(_scenes_called(viewer, [name]).order_by("-pk")[:1])
    former = None if found else _renamed(viewer, [key]).select_related("page").first()
    return (
        found[0].get_absolute_url() if found else former.page.get_absolute_url() if former else ""
    )


def names_leading_nowhere(viewer: Viewer, names: Collection[str]) -> set[str]:
    keys = {name: link_key(name) for name in names}
    if not keys:
        return set()
    wanted = set(keys.values())
    known = {
        *visible_texts(viewer).filter(link_key__in=wanted).values_list("link_key", flat=True),
        *_renamed(viewer, wanted).values_list("link_key", flat=True),
    }
    unknown = {name for name, key in keys.items() if key not in known}
    return unknown - set(_scenes_called(viewer, unknown).values_list("title", flat=True))


def referring_to(
    viewer: Viewer, kind: str, keys: list[str], most: int
) -> tuple[list[WorldText], list[Entry]]:
    """The texts, and the latest entries, that link to these names or show these pictures."""
    # Most things have none, and this is far cheaper to ask than who may see them.
    if not Reference.objects.filter(campaign=viewer.campaign, kind=kind, target__in=keys).exists():
        return [], []
    found = visible_references(viewer, kind, keys)
    texts = with_owners(WorldText.objects.filter(pk__in=found.values("text")))
    posts = Entry.objects.filter(pk__in=found.values("entry"))
    latest = posts.select_related("scene", "character", "author").order_by("-seq")
    return list(texts.order_by("pk")[:most]), list(latest[:most])


def storage_used(campaign: Campaign) -> int:
    return int(campaign.pictures.aggregate(size=Sum("size", default=0))["size"])
