"""The regions beside a scene's timeline: those that all its readers share, and each one's own."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from games import hooks
from games.access.viewer import Viewer
from games.access.visibility import has_prep, reader_tag
from games.actions.scene.posts import may_post
from games.models import Campaign, Scene
from games.presentation.notices import notices
from games.presentation.scene import controls, situation, steps
from games.presentation.scene.composer import composer
from games.presentation.scene.moves import dock, moves
from games.presentation.scene.reading import Reading
from games.presentation.scene.regions import Region, cached_region, region
from games.presentation.scene.typed import SavedDraft, TypedForm, drafts
from games.queries.snapshot import scene_snapshot

Regions = dict[str, Region]


def panel_ids() -> list[str]:
    """The regions that an update carries inside the side panel, in the page's order."""
    of_features = (each.id for each in hooks.panel_regions)
    return [
        "notices",
        "moves",
        "situation",
        "awaited",
        "reminders",
        *of_features,
        "seats",
        "backstage",
    ]


def _by_id(*regions: Region) -> Regions:
    return {each.id: each for each in regions}


def shared_regions(campaign: Campaign, scene: Scene) -> Regions:
    snapshot, stranger = scene_snapshot(campaign, scene), Viewer(campaign)
    # A declaration can be changed and changed back, which leaves entries but the same play.
    latest = hash((snapshot.revision, scene.last_public))

    def cached(name: str, view: Callable[[], object], revision: int = 0) -> Region:
        return cached_region(name, campaign, scene.pk, view, revision)

    return _by_id(
        cached("title", lambda: situation.title(campaign, scene, snapshot), snapshot.revision),
        *(cached(r.id, partial(r.present, stranger, scene)) for r in hooks.story_regions),
        cached("live", lambda: steps.live(campaign, scene, snapshot), latest),
        cached("heading", lambda: situation.heading(campaign, scene)),
        cached(
            "situation", lambda: situation.situation(campaign, scene, snapshot), snapshot.revision
        ),
        cached("seats", lambda: situation.cast(campaign, snapshot), snapshot.revision),
        region("awaited", situation.waiting(campaign, scene, snapshot)),
    )


def own_regions(viewer: Viewer, scene: Scene) -> Regions:
    """As they are with no card opened and nothing typed."""
    campaign, member = viewer.campaign, viewer.member
    snapshot = scene_snapshot(campaign, scene)
    takes_part = viewer.user_id in (*snapshot.roster.participants, scene.applicant_id)
    reader = None
    if member and (takes_part or scene.is_talk or member.muted or member.away):
        reader = (member.pk, member.role, member.muted, member.away)
    # Those who only watch, and may be a thousand, share what a stranger would get.
    subject = viewer if reader else Viewer(campaign)

    def cached(name: str, view: Callable[[], object], revision: int = 0) -> Region:
        return cached_region(name, campaign, (scene.pk, reader), view, revision)

    usual = cache(lambda: moves(subject, scene, snapshot))
    return _by_id(
        cached("notices", lambda: notices(subject, return_to=f"{scene.get_absolute_url()}#now")),
        cached("writing", lambda: composer(subject, scene, snapshot)),
        cached("moves", usual, snapshot.revision),
        cached(
            "next",
            lambda: dock(usual(), may_post(subject, scene), has_prep(subject, scene)),
            snapshot.revision,
        ),
        cached(
            "backstage", lambda: controls.backstage(subject, scene, snapshot), snapshot.revision
        ),
        *(cached(r.id, partial(r.present, subject, scene)) for r in hooks.panel_regions),
        region("reminders", controls.reminders(viewer, scene, snapshot)),
    )


def moves_as_left(
    viewer: Viewer,
    scene: Scene,
    usual: Region,
    opened: Sequence[str],
    saved: Mapping[str, SavedDraft],
    refused: TypedForm | None = None,
) -> Region:
    """With cards opened and typed in. It keeps the usual digest, as a socket knows no other."""
    if not (opened or refused or saved.keys() - {"post"}):
        return usual
    snapshot = scene_snapshot(viewer.campaign, scene)
    view = moves(viewer, scene, snapshot, opened, drafts=saved, refused=refused)
    return replace(usual, html=region(usual.id, view).html)


def for_story_alone(regions: Regions) -> Regions:
    """Empties the mechanics at the story's end. Their digests stay, as pushes carry no others."""
    emptied = ["live", *(each.id for each in hooks.story_regions)]
    return regions | {name: replace(regions[name], html=lambda: "") for name in emptied}


@dataclass(frozen=True, kw_only=True)
class ScenePage:
    pk: int
    title: str
    campaign_id: int
    is_talk: bool
    story: bool
    may_post: bool
    is_insider: bool
    plays: bool
    cursor: int
    reader: str
    reading: Reading
    sheet: str  # Which of the dock's is open at first, if any.
    regions: Regions
    following: str
    has_stranded_draft: bool  # The scene is over, so no form here shows the reader's unsent words.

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
    reading: Reading,
    story: bool,
    opened: Sequence[str],
    typed: TypedForm | None,
) -> ScenePage:
    # Taken first, as loading the scene's state may read its row again.
    newest = max([scene.last_public, *(header.changed for header in reading.window.headers)])
    cursor = min(newest, viewer.campaign.last_tick)
    regions = shared_regions(viewer.campaign, scene) | own_regions(viewer, scene)
    saved = drafts(viewer, scene)
    post, card = (typed, None) if typed and typed.form == "post" else (None, typed)
    regions["moves"] = moves_as_left(viewer, scene, regions["moves"], opened, saved, refused=card)
    if post or "post" in saved:
        draft = saved.get("post", SavedDraft())
        if post and post.error:
            draft = replace(draft, key="")  # Its sender has been told if that key was spent.
        view = composer(viewer, scene, scene_snapshot(viewer.campaign, scene), post, draft)
        regions["writing"] = replace(regions["writing"], html=region("writing", view).html)
    return ScenePage(
        pk=scene.pk,
        title=str(scene),
        campaign_id=scene.campaign_id,
        is_talk=scene.is_talk,
        story=story,
        may_post=bool(regions["writing"].html()),
        is_insider=viewer.is_insider,
        plays=viewer.may_play,
        cursor=cursor,
        reader=reader_tag(viewer),
        reading=reading,
        sheet="pen" if post else "move" if card or opened else "",
        regions=for_story_alone(regions) if story else regions,
        following=controls.following(viewer, scene),
        has_stranded_draft=scene.is_over and any(draft.has_text for draft in saved.values()),
    )
