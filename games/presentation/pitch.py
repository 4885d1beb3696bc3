"""A campaign as it is shown to someone who has not joined it."""

from dataclasses import dataclass

from django.utils.translation import gettext, ngettext

from games.access.visibility import is_known_to_all
from games.models import Campaign, Invite, Role
from games.presentation.people import Person, person
from games.queries.roster import roster

# How many skies and landscapes covers.css can combine into a campaign's cover picture. Consecutive
# campaigns differ in both.
SKIES, LANDS = 7, 3
MOST_HEROES_SHOWN = 8


@dataclass(frozen=True)
class Cover:
    sky: int
    land: int


@dataclass(frozen=True)
class Pitch:
    title: str
    description: str
    language: str
    ruleset: str
    pace: str
    cover: Cover


@dataclass(frozen=True)
class Invitation:
    pitch: Pitch
    role: str
    makes_character: bool
    claims: str
    rules_summary: str
    rules_key: str
    gms: tuple[str, ...]
    heroes: tuple[Person, ...]
    more_heroes: int


def cover(campaign_id: int) -> Cover:
    return Cover((campaign_id - 1) % SKIES, (campaign_id - 1) % LANDS)


def pace(hours: int | None) -> str:
    if not hours:
        return gettext("no deadlines")
    days, rest = divmod(hours, 24)
    if hours == 24:
        return gettext("a move a day")
    if rest:
        said = ngettext("a move every %(count)s hour", "a move every %(count)s hours", hours)
        return said % {"count": hours}
    said = ngettext("a move every %(count)s day", "a move every %(count)s days", days)
    return said % {"count": days}


def pitch(campaign: Campaign) -> Pitch:
    return Pitch(
        campaign.title,
        campaign.description,
        campaign.language,
        gettext(campaign.rules.name),
        pace(campaign.pace_hours),
        cover(campaign.pk),
    )


def invitation(invite: Invite) -> Invitation:
    """An invited person is not a member yet, so they see names but no portraits or sheets."""
    campaign, people = invite.campaign, roster(invite.campaign)
    heroes = [
        person(character, portrait=False)
        for character in people.characters.values()
        if is_known_to_all(character) and character.in_play and not character.is_npc
    ]
    return Invitation(
        pitch(campaign),
        role=invite.get_role_display(),
        makes_character=invite.role == Role.PLAYER and not invite.character,
        claims=str(invite.character or ""),
        rules_summary=gettext(campaign.rules.summary),
        rules_key=campaign.ruleset,
        gms=tuple(name for user, name in people.usernames.items() if user in people.gm_ids),
        heroes=tuple(heroes[:MOST_HEROES_SHOWN]),
        more_heroes=max(0, len(heroes) - MOST_HEROES_SHOWN),
    )
