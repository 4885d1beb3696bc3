from collections import defaultdict
from typing import NamedTuple

from games.access.viewer import Viewer
from games.access.visibility import visible_pages
from games.markup.prose import stored_page
from games.markup.rendered import placed
from games.models import Handout, Page, WorldText


class Branch(NamedTuple):
    page: Page
    parent: int | None
    depth: int


def page_tree(viewer: Viewer) -> list[Branch]:
    """The visible pages in reading order. The children of a secret page move up into its place."""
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


def kept_html(owner: Page | Handout, gm_part: bool = False) -> str:
    rows = WorldText.objects.filter(is_secret_part=gm_part, **{str(owner._meta.model_name): owner})
    html, anchor = rows.values_list("html", flat=True).first(), "gm-" if gm_part else "part-"
    if html is None:
        source = owner.gm_part if gm_part and isinstance(owner, Page) else owner.body
        return stored_page(source, owner.campaign_id, anchor)
    return placed(html, owner.campaign_id, anchor)
