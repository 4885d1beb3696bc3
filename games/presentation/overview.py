from dataclasses import dataclass
from typing import Literal

from django.urls import reverse

from games import hooks
from games.access.viewer import Viewer
from games.models import Character, Membership
from games.presentation.contents import FollowButton, follow_button, start_url
from games.presentation.first_steps import FirstSteps, first_steps, waiting_sheets
from games.presentation.links import Link
from games.presentation.notices import Notices, notices
from games.presentation.pitch import Pitch, pitch
from games.presentation.scene_list import SceneList, list_scenes
from games.queries.clues import current_investigation

# The next step that a campaign's page suggests to a newcomer.
Prompt = Literal["ask_to_join", "await_answer", "make_character", "await_approval"]


@dataclass(frozen=True)
class Overview:
    paused: bool
    notices: Notices | None
    pitch: Pitch
    arc: str
    prompt: Prompt | None
    unfinished_sheet: Link | None
    first_steps: FirstSteps | None
    waiting_sheets: tuple[Link, ...]
    panels: tuple[tuple[str, object], ...]  # Each feature's template, with what it shows.
    scenes: SceneList
    start_url: str
    follow: FollowButton


def campaign_overview(viewer: Viewer) -> Overview:
    campaign = viewer.campaign
    characters = list(campaign.characters.filter(player=viewer.user_id or 0))
    steps = first_steps(viewer) if viewer.is_gm else None
    panels = [] if steps else [(p.template, p.present(viewer)) for p in hooks.campaign_panels]
    return Overview(
        paused=campaign.paused,
        notices=notices(viewer),
        pitch=pitch(campaign),
        arc=current_investigation(campaign).title if campaign.has_arcs else "",
        prompt=_prompt(viewer, characters),
        unfinished_sheet=_unfinished_sheet(characters),
        first_steps=steps,
        waiting_sheets=waiting_sheets(viewer) if viewer.is_gm else (),
        panels=tuple((template, shown) for template, shown in panels if shown),
        scenes=list_scenes(viewer),
        start_url=start_url(viewer),
        follow="" if viewer.member else follow_button(viewer),
    )


def _prompt(viewer: Viewer, own: list[Character]) -> Prompt | None:
    if not viewer.member:
        earlier = viewer.campaign.memberships.filter(user=viewer.user_id).first()
        if earlier and earlier.status == Membership.Status.BANNED:
            return None
        if earlier and earlier.status == Membership.Status.ASKING:
            return "await_answer"
        return "ask_to_join"
    if viewer.is_gm:
        return None
    mine = [character.status for character in own]
    if viewer.may_play and not mine:
        return "make_character"
    if set(mine) == {Character.Status.SUBMITTED}:
        return "await_approval"
    return None


def _unfinished_sheet(own: list[Character]) -> Link | None:
    drafts = [character for character in own if character.status == Character.Status.DRAFT]
    return (
        Link(drafts[-1].name, reverse("edit_character", args=[drafts[-1].pk])) if drafts else None
    )
