"""What an open scene page lacks. An answer over HTTP and a reader's own frame both hold this."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace

from django.template.loader import render_to_string
from django.utils.datastructures import MultiValueDict
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.access.visibility import reader_tag
from games.forms import sent
from games.models import Scene
from games.presentation.inbox import AwaitedMove
from games.presentation.scene.page import (
    Regions,
    for_story_alone,
    moves_as_left,
    own_regions,
    panel_ids,
)
from games.presentation.scene.regions import Region, count_digest, digest_of
from games.presentation.scene.timeline import timeline_html
from games.presentation.scene.typed import SavedDraft
from games.queries import timeline


@dataclass(frozen=True)
class Position:
    """What an open scene page already shows, as it says in every request and heartbeat."""

    since: int
    reader: str  # Identifies the user and role that the open page was rendered for.
    first: int | None
    after: int | None
    story: bool
    held: frozenset[str]  # Hashes of the regions that the open page already shows.
    opened: tuple[str, ...]  # The ids of the cards open on the page, the visible one first.
    wants_cards: bool
    # A hash of the opened cards as they were last pushed, which only the server knows.
    cards: str = field(default="", compare=False)

    @classmethod
    def of(cls, query: MultiValueDict[str, str], since: int = 0) -> "Position":
        cursor = sent.optional_number(query.get("since"))
        return cls(
            since=since if cursor is None else cursor,
            reader=query.get("reader", ""),
            first=sent.optional_number(query.get("first")),
            after=sent.optional_number(query.get("after")),
            story="story" in query,
            held=frozenset(query.getlist("held")),
            opened=tuple(c for c in query.getlist("open") if c not in query.getlist("close")),
            wants_cards="open" in query or "close" in query,
        )

    def was_drawn_for_another(self, viewer: Viewer) -> bool:
        """A reader's role decides what they may see, so such a page must reload."""
        return bool(self.reader) and self.reader != reader_tag(viewer)


def _joined(regions: Iterable[Region]) -> SafeString:
    return mark_safe("".join(region.element for region in regions))


@dataclass(frozen=True)
class Update:
    viewer: Viewer
    scene: Scene
    leads_to: Position
    changes: list[timeline.EntryHeader]
    stale: Regions
    waiting: Counter[int | None]  # The lines of the reader's inbox, by scene.

    @property
    def is_incomplete(self) -> bool:
        return len(self.changes) >= timeline.MOST_CHANGES

    def html(self, next_move: AwaitedMove | None = None) -> str:
        """Its times are in UTC, and its forms still need their keys."""
        panel, stale, count = panel_ids(), self.stale, self.waiting.total()
        in_order = sorted(self.changes, key=lambda header: header.seq)
        context = {
            "entries": timeline_html(self.viewer, self.scene, in_order, self.leads_to.story),
            "next_move": next_move,
            "cursor": self.leads_to.since,
            "incomplete": self.is_incomplete,
            "count": count,
            "count_elsewhere": count - self.waiting[self.scene.pk],
            "in_panel": _joined(stale[name] for name in panel if name in stale),
            "elsewhere": _joined(region for name, region in stale.items() if name not in panel),
        }
        return render_to_string("scene/update.html", context)


def update_for(
    viewer: Viewer,
    scene: Scene,
    page: Position,
    *,
    shared: Regions,
    waiting: Counter[int | None],
    drafts: Callable[[], Mapping[str, SavedDraft]],
) -> Update | None:
    """None if the page lacks nothing. The caller reads the rest, as a room does so once for all."""
    # The cursor is read before the entries, so it may repeat an entry but never skip one.
    cursor, last_tick = max(page.since, scene.last_public), viewer.campaign.last_tick
    changes = timeline.changes(viewer, scene, page.since, page.story, page.first, page.after)
    if changes:
        incomplete = len(changes) >= timeline.MOST_CHANGES
        cursor = changes[-1].changed if incomplete else max(cursor, changes[-1].changed)
        cursor = max(page.since, min(cursor, last_tick))
    regions = shared | own_regions(viewer, scene)
    if page.story:
        regions = for_story_alone(regions)
    stale = {name: region for name, region in regions.items() if region.digest not in page.held}
    cards = page.cards
    if page.wants_cards or "moves" in stale:
        as_left = moves_as_left(viewer, scene, regions["moves"], page.opened, drafts())
        cards = digest_of(as_left.html(), 6) if page.wants_cards else ""
        if "moves" in stale or cards != page.cards:
            stale["moves"] = as_left
    held = {region.digest for region in regions.values()}
    if viewer.user_id:
        held.add(count_digest(waiting.total()))
    if held <= page.held and not (changes or stale):
        return None
    leads_to = replace(page, since=cursor, held=frozenset(held), cards=cards)
    return Update(viewer, scene, leads_to, changes, stale, waiting)
