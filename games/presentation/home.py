"""The front page: the demo's tables, and the campaigns that anyone may read."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.translation import gettext

from games.models import Campaign
from games.presentation.links import Link, link_to
from games.presentation.overview import Pitch, pitch
from games.queries.listing import listed_campaigns


@dataclass(frozen=True)
class PublicCampaign:
    link: Link
    ruleset: str


@dataclass(frozen=True)
class DemoPlayer:
    username: str
    hero: str


@dataclass(frozen=True)
class DemoTable:
    pitch: Pitch
    players: tuple[DemoPlayer, ...]
    gm: str
    screen_url: str


def public_campaigns() -> tuple[PublicCampaign, ...]:
    return tuple(PublicCampaign(link_to(c), gettext(c.rules.name)) for c in listed_campaigns())


def demo_table(gm: str, players: Sequence[str], screen_url: str) -> DemoTable:
    campaign = Campaign.objects.filter(memberships__user__username=gm).earliest("pk")
    # Newest first, so that each player's first character is the one that stays.
    heroes = dict(campaign.characters.order_by("-pk").values_list("player__username", "name"))
    seats = tuple(DemoPlayer(player, heroes.get(player, player)) for player in players)
    return DemoTable(pitch(campaign), seats, gm, screen_url)
