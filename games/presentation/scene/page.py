from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

from django.utils.translation import get_language

from games import hooks
from games.access.viewer import Viewer
from games.access.visibility import reader_tag
from games.actions.scene.posts import may_post
from games.models import Campaign, Scene
from games.presentation import counters
from games.presentation.contents import follow_button
from games.presentation.notices import notices
from games.presentation.scene import controls, situation, steps
from games.presentation.scene.composer import composer, occasion
from games.presentation.scene.moves import dock, in_parts, moves
from games.presentation.scene.onward import Sequel, Talk, sequel, table_talk
from games.presentation.scene.reactions import palette
from games.presentation.scene.reading import Reading
from games.presentation.scene.regions import Region, cached_region, region
from games.presentation.scene.turns import whose_turn
from games.presentation.scene.typed import SavedDraft, TypedForm, drafts
from games.queries.snapshot import scene_snapshot

Regions = dict[str, Region]


def panel_ids() -> list[str]:
    plugged = (each.id for each in hooks.panel_regions)
    of_scene = ("notices", "odds", "moves", "awaited", "reminders", "situation", "counters")
    return [*of_scene, *plugged, "seats", "backstage", "direction"]


def _by_id(*regions: Region) -> Regions:
    return {each.id: each for each in regions}


def shared_regions(campaign: Campaign, scene: Scene) -> Regions:
    snapshot, stranger = scene_snapshot(campaign, scene), Viewer(campaign)
    # Key the cache on the newest entry too: a move and its undoing add entries but no new state.
    latest = hash((snapshot.revision, scene.last_public))

    def cached(name: str, view: Callable[[], object], revision: int = 0) -> Region:
        return cached_region(name, campaign, scene.pk, view, revision)

    revision = snapshot.revision
    return _by_id(
        cached("title", lambda: situation.title(campaign, scene, snapshot), revision),
        *(cached(r.id, partial(r.present, stranger, scene)) for r in hooks.story_regions),
        cached("live", lambda: steps.live(campaign, scene, snapshot), latest),
        cached("heading", lambda: situation.heading(campaign, scene)),
        cached("situation", lambda: situation.situation(campaign, scene, snapshot), revision),
        cached("odds", lambda: situation.shared_odds(campaign, snapshot), revision),
        cached("seats", lambda: situation.cast(campaign, snapshot), revision),
        cached("turn", lambda: whose_turn(campaign, scene, snapshot), campaign.last_tick),
        cached("awaited", lambda: situation.waiting(campaign, scene, snapshot), campaign.last_tick),
    )


def own_regions(viewer: Viewer, scene: Scene) -> Regions:
    campaign, member = viewer.campaign, viewer.member
    snapshot = scene_snapshot(campaign, scene)
    takes_part = viewer.user_id in (*snapshot.roster.participants, scene.applicant_id)
    reader = None
    if member and (takes_part or scene.is_talk or member.muted or member.away):
        reader = (member.pk, member.role, member.muted, member.away)
    # Spectators can be many, so they all share the HTML that is cached for a stranger.
    subject = viewer if reader else Viewer(campaign)

    def cached(name: str, view: Callable[[], object], revision: int = 0) -> Region:
        return cached_region(name, campaign, (scene.pk, reader), view, revision)

    usual, revision = cache(lambda: moves(subject, scene, snapshot)), snapshot.revision
    follow = "" if may_post(viewer, scene) else follow_button(viewer)

    def bar() -> object:
        return dock(subject, scene, usual(), follow)

    return _by_id(
        cached("notices", lambda: notices(subject, return_to=f"{scene.get_absolute_url()}#now")),
        cached(
            "writing", lambda: composer(subject, scene, snapshot), hash(occasion(subject, snapshot))
        ),
        cached("moves", lambda: in_parts(usual()), revision),
        cached_region("next", campaign, (scene.pk, reader, follow), bar, revision),
        cached("counters", lambda: counters.in_scene(subject, scene, snapshot)),
        cached("backstage", lambda: controls.backstage(subject, scene, snapshot), revision),
        cached("direction", lambda: controls.direction(subject, scene)),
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
    """Fill the cards region with the reader's drafts. It keeps the hash of its unfilled form, so
    that live updates see no change and do not wipe the drafts.
    """
    if not (opened or refused or saved.keys() - {"post"}):
        return usual
    snapshot = scene_snapshot(viewer.campaign, scene)
    view = moves(viewer, scene, snapshot, opened, drafts=saved, refused=refused)
    return replace(usual, html=region(usual.id, in_parts(view)).html)


def for_story_alone(regions: Regions) -> Regions:
    """Blank the regions that show game mechanics, for a reader who wants only the story.

    Each keeps its content hash, so that live updates do not send it again.
    """
    emptied = ["live", *(each.id for each in hooks.story_regions)]
    return regions | {name: replace(regions[name], html=lambda: "") for name in emptied}


@dataclass(frozen=True, kw_only=True)
class ScenePage:
    pk: int
    title: str
    campaign_id: int
    is_talk: bool
    is_over: bool
    story: bool
    may_post: bool
    is_insider: bool
    plays: bool
    cursor: int
    reader: str
    reading: Reading
    sheet: str  # The dock panel open on load: "pen" (the composer), "move" (the cards) or none.
    regions: Regions
    following: str
    has_stranded_draft: bool
    talk: Talk | None
    sequel: Sequel | None
    palette: str
    latest_post: int  # The seq of the page's last post, or 0.

    @property
    def layout(self) -> str:
        """The scene page's CSS classes: "guest" hides menus, and "watching" slows live updates."""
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
    # Compute the cursor first: rendering may reload the scene, and a cursor taken after that
    # could skip changes that the page does not show.
    newest = max([scene.last_public, *(header.changed for header in reading.window.headers)])
    cursor = min(newest, viewer.campaign.last_tick)
    regions = shared_regions(viewer.campaign, scene) | own_regions(viewer, scene)
    saved = drafts(viewer, scene)
    post, card = (typed, None) if typed and typed.form == "post" else (None, typed)
    regions["moves"] = moves_as_left(viewer, scene, regions["moves"], opened, saved, refused=card)
    if post or "post" in saved:
        draft = saved.get("post", SavedDraft())
        if post and post.error:
            # A rejected post may have used up its draft's idempotency key, so issue a new one.
            draft = replace(draft, key="")
        view = composer(viewer, scene, scene_snapshot(viewer.campaign, scene), post, draft)
        regions["writing"] = replace(regions["writing"], html=region("writing", view).html)
    return ScenePage(
        pk=scene.pk,
        title=str(scene),
        campaign_id=scene.campaign_id,
        is_talk=scene.is_talk,
        is_over=scene.is_over,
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
        talk=None if scene.is_talk else table_talk(viewer),
        sequel=None if reading.window.has_later else sequel(viewer, scene),
        palette=palette(get_language()),
        latest_post=next((h.seq for h in reversed(reading.window.headers) if h.kind == "post"), 0),
    )
