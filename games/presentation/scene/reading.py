from dataclasses import dataclass

from games.access.viewer import Viewer
from games.models import Entry, Scene
from games.presentation.scene.recap import MANY_POSTS, Recap, recap
from games.queries import timeline
from games.queries.inbox import MOST_UNREAD
from games.queries.timeline import Window


@dataclass(frozen=True)
class Reading:
    window: Window
    # The creation tick of the last entry that the reader has read, or None for a guest.
    read: int | None = None
    first_unread: int | None = None
    unread_posts: tuple[int, ...] = ()
    unread_earlier: int = 0
    recap: Recap | None = None
    is_new: bool = False  # The reader has not been here before, so the page opens at its top.

    def ends_with_word_of(self, viewer: Viewer) -> bool:
        """Whether the scene's latest post or move is the reader's own, and is on this page."""
        headers = self.window.headers
        return bool(headers) and not self.window.has_later and viewer.owns(headers[-1].author_id)

    @property
    def at_a_glance(self) -> bool:
        elsewhere = self.unread_earlier or self.window.has_later
        return not (elsewhere or self.recap) and len(self.unread_posts) < MANY_POSTS


def reading(viewer: Viewer, scene: Scene, story: bool, window: Window | None = None) -> Reading:
    """Picks the page of a scene to show: the one requested, or that of the first unread entry."""
    if not (window or viewer.user):
        return Reading(timeline.beginning(viewer, scene, story), is_new=True)
    asked, window = window is not None, window or timeline.ending(viewer, scene, None, story)
    if not (viewer.user and window.headers):
        return Reading(window)
    read = timeline.read_up_to(viewer, scene) or 0
    first = None
    if read < window.headers[-1].seq:
        first = timeline.first_by_others(viewer, scene, read)
    if first is None:
        return Reading(window, read)
    missed = None if asked else recap(viewer, scene, read)
    if missed:
        window = timeline.starting(viewer, scene, first, story)
    elif not asked:
        window = timeline.holding(viewer, scene, first, story)
    earlier = 0
    if first < (window.first or 0):
        unread = timeline.unread_posts(viewer, scene, read).filter(seq__lt=window.first)
        earlier = unread[:MOST_UNREAD].count()
    posts = tuple(
        header.seq
        for header in window.headers
        if header.seq > read
        and header.kind == Entry.Kind.POST
        and header.author_id != viewer.user_id
    )
    return Reading(window, read, first, posts, earlier, missed, is_new=not (read or asked))
