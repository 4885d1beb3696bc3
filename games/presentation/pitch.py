"""A campaign as it is shown to someone who has not joined it."""

from dataclasses import dataclass, replace

from django.urls import reverse
from django.utils.translation import gettext

from games.access.visibility import is_known_to_all
from games.models import Campaign, Invite, Role
from games.models.labels import pace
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
    picture_url: str = ""  # The GM's own picture, which takes the place of the landscape.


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


def landscape(campaign_id: int) -> Cover:
    return Cover((campaign_id - 1) % SKIES, (campaign_id - 1) % LANDS)


def cover(campaign: Campaign, invite: Invite | None = None) -> Cover:
    if not campaign.cover_id:
        return landscape(campaign.pk)
    url = reverse("cover", args=[campaign.pk, campaign.cover_id])
    return replace(
        landscape(campaign.pk), picture_url=f"{url}?invite={invite.token}" if invite else url
    )


def pitch(campaign: Campaign, invite: Invite | None = None) -> Pitch:
    return Pitch(
        campaign.title,
        campaign.description,
        campaign.language,
        gettext(campaign.rules.name),
        pace(campaign.pace_hours),
        cover(campaign, invite),
    )


def rules_summary(campaign: Campaign) -> str:
    """The summary of a rule set that the GM edits is addressed to GMs, so players get another."""
    if campaign.rules.rulebook:
        return gettext("The GM's own stats and checks, which the site rolls.")
    return gettext(campaign.rules.summary)


def invitation(invite: Invite) -> Invitation:
    """An invited person is not a member yet, so they see names but no portraits or sheets."""
    campaign, people = invite.campaign, roster(invite.campaign)
    heroes = [
        person(character, portrait=False)
        for character in people.characters.values()
        if is_known_to_all(character) and character.in_play and not character.is_npc
    ]
    return Invitation(
        pitch(campaign, invite),
        role=invite.get_role_display(),
        makes_character=invite.role == Role.PLAYER and not invite.character,
        claims=str(invite.character or ""),
        rules_summary=rules_summary(campaign),
        rules_key=campaign.ruleset,
        gms=tuple(name for user, name in people.usernames.items() if user in people.gm_ids),
        heroes=tuple(heroes[:MOST_HEROES_SHOWN]),
        more_heroes=max(0, len(heroes) - MOST_HEROES_SHOWN),
    )
