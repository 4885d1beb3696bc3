"""The regions beside a scene's timeline: those that all its readers share, and each one's own."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from django.utils import translation

from games.access.viewer import Viewer
from games.models import Campaign, Scene
from games.presentation import controls, situation
from games.presentation.composer import composer
from games.presentation.moves import moves
from games.presentation.notices import notices
from games.presentation.regions import Region, region
from games.presentation.typed import TypedForm, Values, drafts
from games.queries.memo import cached_state
from games.queries.snapshot import scene_snapshot
from games.queries.timeline import Window

Regions = dict[str, Region]
PANEL = ("notices", "situation", "moves", "awaited", "reminders", "seats", "backstage")


def _by_id(*regions: Region) -> Regions:
    return {each.id: each for each in regions}


def shared_regions(campaign: Campaign, scene: Scene) -> Regions:
    now = scene_snapshot(campaign, scene)

    def of_play() -> Regions:
        return _by_id(
            region("heading", situation.heading(campaign, scene)),
            region("situation", situation.situation(campaign, scene, now)),
            region("seats", situation.cast(campaign, now)),
        )

    key = ("shared regions", scene.pk, now.revision, translation.get_language())
    waiting = region("awaited", situation.waiting(campaign, scene, now))
    return cached_state(campaign, key, of_play) | _by_id(waiting)


def own_regions(viewer: Viewer, scene: Scene) -> Regions:
    """As they are with no card opened and nothing typed."""
    campaign, member = viewer.campaign, viewer.member
    now = scene_snapshot(campaign, scene)
    takes_part = viewer.user_id in (*now.roster.participants, scene.applicant_id)
    reader = None
    if member and (takes_part or scene.is_talk or member.muted or member.away):
        reader = (member.pk, member.role, member.muted, member.away)
    # Those who only watch, and may be a thousand, share what a stranger would get.
    subject = viewer if reader else Viewer(campaign)

    def of_company() -> Regions:
        return _by_id(
            region("notices", notices(subject, return_to=f"{scene.get_absolute_url()}#now")),
            region("writing", composer(subject, scene, now)),
        )

    def of_play() -> Regions:
        return _by_id(
            region("moves", moves(subject, scene, now)),
            region("backstage", controls.backstage(subject, scene, now)),
        )

    key = ("own regions", scene.pk, reader, translation.get_language())
    return (
        cached_state(campaign, key, of_company)
        | cached_state(campaign, (*key, now.revision), of_play)
        | _by_id(region("reminders", controls.reminders(viewer, scene, now)))
    )


def moves_as_left(
    viewer: Viewer,
    scene: Scene,
    usual: Region,
    opened: Collection[str],
    saved: Mapping[str, Values],
    refused: TypedForm | None = None,
) -> Region:
    """With cards opened and typed in. It keeps the usual digest, as a socket knows no other."""
    if not (opened or refused or saved.keys() - {"post"}):
        return usual
    now = scene_snapshot(viewer.campaign, scene)
    view = moves(viewer, scene, now, opened, saved, refused)
    return replace(usual, html=region(usual.id, view).html)


@dataclass(frozen=True)
class ScenePage:
    pk: int
    title: str
    is_talk: bool
    story: bool
    may_post: bool
    is_insider: bool
    plays: bool
    cursor: int
    first: int | None
    after: int | None
    first_unread: int | None
    regions: Regions

    @property
    def layout(self) -> str:
        """The classes of the page. A guest has no menus, and a watcher's page takes its time."""
        states = {
            "story": self.story,
            "talk": self.is_talk,
            "guest": not self.is_insider,
            "watching": not self.plays,
        }
        return " ".join(["scene", *filter(states.get, states)])


def scene_page(
    viewer: Viewer,
    scene: Scene,
    window: Window,
    story: bool,
    first_unread: int | None,
    opened: Collection[str],
    typed: TypedForm | None,
) -> ScenePage:
    # Taken first, as loading the scene's state may read its row again.
    cursor = max([scene.last_public, *(header.changed for header in window.headers)])
    regions = shared_regions(viewer.campaign, scene) | own_regions(viewer, scene)
    saved = drafts(viewer, scene)
    post = TypedForm("post", saved["post"]) if "post" in saved else None
    if typed and typed.form == "post":
        post, typed = typed, None
    regions["moves"] = moves_as_left(viewer, scene, regions["moves"], opened, saved, typed)
    if post:
        view = composer(viewer, scene, scene_snapshot(viewer.campaign, scene), post)
        regions["writing"] = replace(regions["writing"], html=region("writing", view).html)
    return ScenePage(
        scene.pk,
        str(scene),
        scene.is_talk,
        story,
        bool(regions["writing"].html),
        viewer.is_insider,
        viewer.may_play,
        cursor,
        window.first,
        window.after,
        first_unread,
        regions,
    )
