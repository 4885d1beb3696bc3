"""The checklist on a new campaign's page, which leads its GM to the first post."""

from dataclasses import dataclass

from games.access.viewer import Viewer
from games.access.visibility import STORY_STATUSES
from games.models import Character, Role, Scene
from games.presentation.links import Link, link_to
from games.queries.roster import roster

MOST_NAMED = 12


@dataclass(frozen=True)
class FirstSteps:
    invite_url: str
    players: tuple[str, ...]
    has_opened: bool
    prepared: Link | None  # The first of the draft scenes.
    without_sheet: tuple[str, ...]
    has_hero: bool


def first_steps(viewer: Viewer) -> FirstSteps | None:
    """None once the game has begun, with a scene and a hero."""
    campaign, people = viewer.campaign, roster(viewer.campaign)
    sheets = [c for c in people.characters.values() if c.status != Character.Status.DRAFT]
    has_hero = any(sheet.accepted and not sheet.is_npc for sheet in sheets)
    scenes = campaign.scenes.only("campaign", "title")
    has_opened = scenes.filter(status__in=STORY_STATUSES).exists()
    if has_opened and has_hero:
        return None
    prepared = scenes.filter(status=Scene.Status.DRAFT).order_by("position", "pk").first()
    invite = campaign.invites.filter(role=Role.PLAYER, character=None).last()
    players = {
        pk: str(member) for pk, member in people.members.items() if member.role == Role.PLAYER
    }
    sent = {sheet.player_id for sheet in sheets}
    return FirstSteps(
        invite_url=invite.get_absolute_url() if invite else "",
        players=tuple(players.values())[:MOST_NAMED],
        has_opened=has_opened,
        prepared=link_to(prepared) if prepared else None,
        without_sheet=tuple(name for pk, name in players.items() if pk not in sent)[:MOST_NAMED],
        has_hero=has_hero,
    )


def waiting_sheets(viewer: Viewer) -> tuple[Link, ...]:
    sheets = roster(viewer.campaign).characters.values()
    sent = [sheet for sheet in sheets if sheet.status == Character.Status.SUBMITTED]
    return tuple(map(link_to, sent[:MOST_NAMED]))
