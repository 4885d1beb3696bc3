"""One push of a room: which frame each of its pages gets, and which pages may no longer listen."""

import logging
import time
from collections.abc import Awaitable, Callable, Collection, Mapping
from dataclasses import dataclass, field

from django.db import DatabaseError

from games.access.viewer import Viewer
from games.models import User
from games.presentation.scene.update import Position
from games.queries.roster import known_viewer
from games.sockets.audience import SignIn, audience, still_valid
from games.sockets.frames import CHANGED, Feed, OwnFrames

logger = logging.getLogger(__name__)
# A shared frame goes to no sign-in that was last checked longer ago. An own frame always checks.
SESSION_CHECK_SECONDS = 600


@dataclass(eq=False)
class Page:
    """An open page, as its room knows it. Its times are by `time.monotonic`."""

    sign_in: SignIn | None
    language: str
    tell: Callable[[str], Awaitable[None]]
    shut_out: Callable[[int], Awaitable[None]]
    sign_in_checked_at: float = field(default_factory=time.monotonic)
    # What it holds. Until it has said so, it gets the shared frames, and a word for anything else.
    position: Position | None = None
    up_to_date_at: float = 0
    tick: int = 0  # The campaign's, when the page was last brought up to date.

    @property
    def user(self) -> User | None:
        return self.sign_in.user if self.sign_in else None


@dataclass(frozen=True)
class Push:
    refused: set[Page]
    own: dict[Page, tuple[str, Position]] = field(default_factory=dict)
    shared: list[tuple[Page, str]] = field(default_factory=list)
    put_off: set[Page] = field(default_factory=set)  # Their own frames must be made again.
    tick: int = 0


def prepare(
    scene_id: int,
    feed: Feed,
    positions: Mapping[Page, Position | None],
    for_all: bool,
    behind: Collection[Page],
) -> Push:
    """Players, and pages that are `behind`, get frames of their own. The rest share the feed's."""
    before = audience(scene_id)
    if (scene := before.scene) is None:
        return Push(set(positions))
    admitted = {page: at for page, at in positions.items() if before.admits(page.user)}
    personal = {
        page: at
        for page, at in admitted.items()
        if at and (page in behind or (for_all and before.plays(page.user)))
    }
    watching = [page for page in admitted if for_all and page not in personal]
    frames = OwnFrames(scene, {page.user.pk for page in personal if page.user})
    own = {}
    for page, at in personal.items():
        if at.was_drawn_for_another(viewer := known_viewer(scene.campaign, page.user)):
            del admitted[page]
        else:
            own[page] = _own_frame(frames, viewer, page.language, at)
    shared = feed.next_frames(scene, {page.language for page in watching}) if for_all else {}

    # Access is checked last, or a reader who has just lost it could be sent what was written since.
    after = before if before.is_current() else audience(scene_id)
    refused = {page for page in positions if not (page in admitted and after.admits(page.user))}
    due = time.monotonic() - SESSION_CHECK_SECONDS
    refused |= _signed_out([*own, *(page for page in watching if page.sign_in_checked_at <= due)])
    own = {page: frame for page, frame in own.items() if page not in refused}
    return Push(
        refused,
        # Someone who is still admitted may have lost a role, and its secrets with it.
        own=own if after is before else {},
        put_off=set() if after is before else set(own),
        shared=[(page, shared[page.language]) for page in watching if page not in refused],
        tick=scene.campaign.last_tick,
    )


def _own_frame(
    frames: OwnFrames, viewer: Viewer, language: str, at: Position
) -> tuple[str, Position]:
    try:
        return frames.make(viewer, language, at)
    except DatabaseError:
        raise
    except Exception:
        # A fault in one reader's cards must not stop the others' frames.
        logger.exception("The frame of user %s cannot be made.", viewer.user_id)
        return CHANGED, at


def _signed_out(pages: list[Page]) -> set[Page]:
    now, valid = time.monotonic(), still_valid([page.sign_in for page in pages if page.sign_in])
    for page in pages:
        page.sign_in_checked_at = now
    return {page for page in pages if page.sign_in and page.sign_in not in valid}
