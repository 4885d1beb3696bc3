from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from games.access.viewer import Viewer
from games.access.visibility import visible_pages
from games.markup.prose import stored_page
from games.markup.rendered import placed
from games.models import Handout, Page, WorldText


class Branch(NamedTuple):
    pk: int
    parent: int | None
    depth: int


def page_tree(viewer: Viewer) -> list[Branch]:
    """The visible pages in reading order. The children of a secret page move up into its place."""
    rows = viewer.campaign.pages.order_by("-position", "-pk").values_list("pk", "parent")
    visible = set(visible_pages(viewer).values_list("pk", flat=True))
    under: dict[int | None, list[int]] = defaultdict(list)
    for pk, parent in rows:
        under[parent].append(pk)
    tree: list[Branch] = []
    waiting = [Branch(pk, None, 0) for pk in under[None]]
    while waiting:
        pk, parent, depth = branch = waiting.pop()
        if pk in visible:
            tree.append(branch)
            parent, depth = pk, depth + 1
        if pk in under:
            waiting += [Branch(child, parent, depth) for child in under[pk]]
    return tree


def pages_at(viewer: Viewer, branches: Sequence[Branch]) -> list[tuple[Page, Branch]]:
    """The pages of these branches, without their texts."""
    pages = visible_pages(viewer).only("title", "audience").in_bulk([b.pk for b in branches])
    return [(pages[branch.pk], branch) for branch in branches if branch.pk in pages]


def kept_html(owner: Page | Handout, gm_part: bool = False) -> str:
    rows = WorldText.objects.filter(is_secret_part=gm_part, **{str(owner._meta.model_name): owner})
    html, anchor = rows.values_list("html", flat=True).first(), "gm-" if gm_part else "part-"
    if html is None:
        source = owner.gm_part if gm_part and isinstance(owner, Page) else owner.body
        return stored_page(source, owner.campaign_id, anchor)
    return placed(html, owner.campaign_id, anchor)
