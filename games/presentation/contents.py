"""A campaign as something to read: its scenes in the story's order, and following it."""

from dataclasses import dataclass
from typing import Literal

from games.access.viewer import Viewer
from games.models import Role
from games.presentation.links import Link
from games.queries import inbox
from games.queries.paging import Pager, page_of
from games.queries.scene_list import story_scenes

PAGE_SIZE = 100
FollowButton = Literal["", "sign_in", "follow", "unfollow"]


def follow_button(viewer: Viewer) -> FollowButton:
    """GMs and spectators get none, as they follow every scene already."""
    if viewer.user is None:
        return "sign_in"
    if viewer.is_gm or (viewer.member and viewer.member.role == Role.SPECTATOR):
        return ""
    return "unfollow" if viewer.campaign.followers.filter(user=viewer.user).exists() else "follow"


def start_url(viewer: Viewer) -> str:
    first = story_scenes(viewer).only("pk").first()
    return f"{first.get_absolute_url()}?from=1" if first else ""


@dataclass(frozen=True)
class Chapter:
    pk: int
    number: int
    link: Link
    place: str
    private: bool
    is_open: bool
    unread: int


@dataclass(frozen=True)
class Contents:
    chapters: tuple[Chapter, ...]
    pager: Pager
    start_url: str
    follow: FollowButton


def contents_of(viewer: Viewer, page: object) -> Contents:
    shown = ("title", "status", "private", "place", "location__name")
    listed = story_scenes(viewer).select_related("location").only(*shown)
    scenes, pager = page_of(listed, page, PAGE_SIZE)
    unread = inbox.unread_for(viewer, [scene.pk for scene in scenes])
    chapters = (
        Chapter(
            pk=scene.pk,
            number=number,
            # A scene that is partly read opens where its reader stopped.
            link=Link(
                scene.title, scene.get_absolute_url() + ("" if unread.get(scene.pk) else "?from=1")
            ),
            place=scene.setting,
            private=scene.private,
            is_open=scene.is_open,
            unread=unread.get(scene.pk, 0),
        )
        for number, scene in enumerate(scenes, (pager.number - 1) * PAGE_SIZE + 1)
    )
    return Contents(tuple(chapters), pager, start_url(viewer), follow_button(viewer))
