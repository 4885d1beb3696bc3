from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import may_edit_page, visible_pins, visible_versions
from games.markup import merging, rendered
from games.models import Page, PageVersion
from games.presentation.backlinks import Source, backlinks, source_named
from games.presentation.links import Link, link_to
from games.queries.links import leads, names_leading_nowhere, row_of
from games.queries.paging import Pager, page_of
from games.world.queries import kept_html, page_tree, pages_at

HEADINGS = range(3, 501)  # A page with this many headings gets a table of contents.
PAGES_SHOWN, VERSIONS_A_PAGE = 60, 10


@dataclass(frozen=True)
class WikiPage:
    pk: int
    title: str
    html: SafeString
    gm_part: SafeString
    secret: bool
    may_edit: bool
    contents: tuple[rendered.Heading, ...]
    above: tuple[Link, ...]
    below: tuple[Link, ...]
    below_pager: Pager
    maps: tuple[Link, ...]
    backlinks: tuple[Source, ...]


def with_dead_links_marked(viewer: Viewer, html: str) -> SafeString:
    """Marks the [[links]] that lead nowhere for this reader. A link to a secret counts as one."""
    return mark_safe(
        rendered.mark_dead(html, names_leading_nowhere(viewer, rendered.linked_names(html)))
    )


def maps_showing(viewer: Viewer, **target: object) -> tuple[Link, ...]:
    pins = visible_pins(viewer).filter(**target).select_related("map").order_by("map")
    return tuple(dict.fromkeys(link_to(pin.map) for pin in pins))


def wiki_page(viewer: Viewer, page: Page, number: object) -> WikiPage:
    html = kept_html(page)
    gm_part = kept_html(page, gm_part=True) if viewer.is_gm and page.gm_part else ""
    headings = rendered.headings(html)
    tree = {branch.pk: branch for branch in page_tree(viewer)}
    above, parent = [], tree[page.pk].parent if page.pk in tree else None
    while parent:
        above.append(tree[parent])
        parent = tree[parent].parent
    children = [branch for branch in tree.values() if branch.parent == page.pk]
    below, below_pager = page_of(children, number, PAGES_SHOWN)
    return WikiPage(
        page.pk,
        page.title,
        with_dead_links_marked(viewer, html),
        with_dead_links_marked(viewer, gm_part),
        page.secret,
        may_edit_page(viewer, page),
        contents=tuple(headings) if len(headings) in HEADINGS else (),
        above=tuple(link_to(row) for row, _branch in pages_at(viewer, above[::-1])),
        below=tuple(link_to(row) for row, _branch in pages_at(viewer, below)),
        below_pager=below_pager,
        maps=maps_showing(viewer, page=page),
        backlinks=backlinks(viewer, page),
    )


@dataclass(frozen=True)
class Destinations:
    choices: tuple[Source, ...]
    sure: bool
    # Shown to a GM when a [[link]] takes players to a different target than it takes the GM.
    for_players: Source | None


def destinations(viewer: Viewer, name: str) -> Destinations:
    mine = leads(viewer, [name])[name]
    theirs = None
    if viewer.is_gm:
        # To see where a [[link]] takes players, resolve it for a viewer who is shown no secrets.
        theirs = leads(Viewer(viewer.campaign, is_table=True, is_overlay=True), [name])[name].only
    astray = theirs if theirs != mine.only else None
    rows = {thing: row_of(thing) for thing in (*mine.things, astray) if thing}
    choices = {thing: source_named(row) for thing, row in rows.items() if row}
    sure = bool(choices and mine.only and not astray)
    return Destinations(tuple(choices.values()), sure, choices.get(astray) if astray else None)


@dataclass(frozen=True)
class Difference:
    part: str
    removed: str
    added: str


@dataclass(frozen=True)
class Version:
    pk: UUID
    author: str
    saved: datetime | None
    is_current: bool
    audience: str  # Shown to a GM: who may read the wiki page, if this version changed that.
    differences: tuple[Difference, ...]


@dataclass(frozen=True)
class History:
    page_id: int
    page: Link
    versions: tuple[Version, ...]
    may_hide: bool
    pager: Pager


def page_history(viewer: Viewer, page: Page, number: object) -> History:
    versions = visible_versions(viewer, page).select_related("author")
    rows, pager = page_of(versions, number, VERSIONS_A_PAGE)
    start = pager.number * VERSIONS_A_PAGE
    earlier = [*rows[1:], versions[start : start + 1].first() or PageVersion()]
    parts = {"body": ""}
    if viewer.is_gm:
        parts = {"title": _("Title"), "body": _("Text"), "gm_part": _("The GM's part")}
    shown = (
        Version(
            row.pk,
            str(row.author or ""),
            None if row.is_original else row.saved,
            is_current=pager.number == 1 and row is rows[0],
            audience=row.get_audience_display()
            if viewer.is_gm and row.audience != before.audience
            else "",
            differences=_differences(before, row, parts),
        )
        for row, before in zip(rows, earlier, strict=False)
    )
    may_hide = viewer.is_gm and versions.filter(for_players=True).exclude(body=page.body).exists()
    return History(page.pk, link_to(page), tuple(shown), may_hide, pager)


def _differences(
    before: PageVersion, after: PageVersion, parts: dict[str, str]
) -> tuple[Difference, ...]:
    found = []
    for name, label in parts.items():
        old, new = (getattr(version, name).split("\n") for version in (before, after))
        for start, end, lines in merging.edits(old, new):
            removed, added = ("\n".join(each).strip() for each in (old[start:end], lines))
            if removed or added:
                found.append(Difference(label, removed, added))
    return tuple(found)
