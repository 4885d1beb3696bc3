"""A campaign's own page, its pinned pages, and what an invitation shows of it."""

from dataclasses import dataclass
from itertools import groupby
from typing import Literal

from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.models import Campaign, Character, Invite, Membership, Page, Scene
from games.presentation.links import Link, link_to
from games.presentation.notices import Notices, notices
from games.presentation.people import Person, person
from games.queries import inbox
from games.queries.clues import current_investigation
from games.queries.roster import roster

# What a newcomer, or the GM of an empty table, is prompted to do next.
Prompt = Literal["ask_to_join", "await_answer", "invite_players", "make_character"]

_USUAL_STATUSES = (Scene.Status.OPEN, Scene.Status.CLOSED, Scene.Status.TALK)


@dataclass(frozen=True)
class Pitch:
    title: str
    description: str
    ruleset: str


@dataclass(frozen=True)
class SceneRow:
    link: Link
    place: str
    private: bool
    status: str  # Empty if it goes without saying.
    unread: int


@dataclass(frozen=True)
class PastArc:
    title: str
    scenes: tuple[SceneRow, ...]


@dataclass(frozen=True)
class CharacterRow:
    person: Person
    player: str
    status: str  # Empty while they are in play.
    hidden: bool


@dataclass(frozen=True)
class Overview:
    paused: bool
    notices: Notices | None
    campaign_id: int
    pitch: Pitch
    arc: str
    pace_hours: int | None
    prompt: Prompt | None
    scenes: tuple[SceneRow, ...]
    talk: SceneRow | None
    past: tuple[PastArc, ...]
    heroes: tuple[CharacterRow, ...]
    npcs: tuple[CharacterRow, ...]
    pages: tuple[Link, ...]
    next_arc: str  # The rule set's words for starting one.
    is_member: bool
    may_play: bool
    is_gm: bool


@dataclass(frozen=True)
class PinnedPage:
    pk: int
    title: str
    body: str
    may_edit: bool


@dataclass(frozen=True)
class Invitation:
    pitch: Pitch
    role: str


def pitch(campaign: Campaign) -> Pitch:
    return Pitch(campaign.title, campaign.description, gettext(campaign.rules.name))


def campaign_overview(viewer: Viewer) -> Overview:
    campaign = viewer.campaign
    characters = roster(campaign).seen_by(viewer)
    scenes = _scene_rows(viewer)
    pages = campaign.pages.only("title", "campaign").order_by("pk")
    return Overview(
        paused=viewer.campaign.paused,
        notices=notices(viewer),
        campaign_id=campaign.pk,
        pitch=pitch(campaign),
        arc=current_investigation(campaign).title,
        pace_hours=campaign.pace_hours,
        prompt=_prompt(viewer, characters),
        scenes=_current(scenes),
        talk=next((row for scene, row in scenes.items() if scene.is_talk), None),
        past=_past(scenes),
        heroes=tuple(_character_row(campaign, c) for c in characters if not c.is_npc),
        npcs=tuple(_character_row(campaign, c) for c in characters if c.is_npc),
        pages=tuple(Link(page.title, page.get_absolute_url()) for page in pages),
        next_arc=gettext(campaign.rules.next_arc),
        is_member=viewer.member is not None,
        may_play=viewer.may_play,
        is_gm=viewer.is_gm,
    )


def pinned_page(viewer: Viewer, page: Page) -> PinnedPage:
    return PinnedPage(page.pk, page.title, page.body, may_edit=viewer.is_gm)


def invitation(invite: Invite) -> Invitation:
    return Invitation(pitch(invite.campaign), invite.get_role_display())


def _prompt(viewer: Viewer, characters: list[Character]) -> Prompt | None:
    if not viewer.member:
        earlier = viewer.campaign.memberships.filter(user=viewer.user_id).first()
        if earlier and earlier.status == Membership.Status.BANNED:
            return None
        if earlier and earlier.status == Membership.Status.ASKING:
            return "await_answer"
        return "ask_to_join"
    if viewer.is_gm:
        return "invite_players" if len(roster(viewer.campaign).usernames) == 1 else None
    if viewer.may_play and not any(viewer.owns(c.player_id) for c in characters):
        return "make_character"
    return None


def _scene_rows(viewer: Viewer) -> dict[Scene, SceneRow]:
    """The most recently active first."""
    member = viewer.member
    unfinished = inbox.unfinished_scenes(member.user_id, [member]) if member else []
    unread = {scene.pk: scene.unread for scene in unfinished}
    scenes = visible_scenes(viewer).select_related("investigation").defer("play")
    return {
        scene: SceneRow(
            link=link_to(scene),
            place=scene.place,
            private=scene.private,
            status="" if scene.status in _USUAL_STATUSES else scene.get_status_display(),
            unread=unread.get(scene.pk, 0),
        )
        for scene in scenes.order_by("-last_public", "-pk")
    }


def _current(rows: dict[Scene, SceneRow]) -> tuple[SceneRow, ...]:
    """Open scenes come before drafts and applications."""
    scenes = [scene for scene in rows if not scene.is_talk and not scene.is_over]
    return tuple(rows[scene] for scene in sorted(scenes, key=lambda scene: not scene.is_open))


def _past(rows: dict[Scene, SceneRow]) -> tuple[PastArc, ...]:
    scenes = [scene for scene in rows if scene.is_over]
    scenes.sort(key=lambda scene: (scene.investigation_id or 0, scene.pk), reverse=True)
    return tuple(
        PastArc(str(arc or ""), tuple(rows[scene] for scene in group))
        for arc, group in groupby(scenes, key=lambda scene: scene.investigation)
    )


def _character_row(campaign: Campaign, character: Character) -> CharacterRow:
    return CharacterRow(
        person=person(character),
        player=roster(campaign).username(character.player_id),
        status="" if character.in_play else character.get_status_display(),
        hidden=character.hidden,
    )
