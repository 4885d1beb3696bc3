from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from games.models import Campaign
from games.presentation.links import Link, link_to
from games.presentation.people import Person, person
from games.presentation.pitch import Cover, Pitch, cover, pitch
from games.queries.listing import listed_campaigns


@dataclass(frozen=True)
class PublicCampaign:
    link: Link
    ruleset: str
    cover: Cover


@dataclass(frozen=True)
class DemoPlayer:
    username: str
    hero: Person | None


@dataclass(frozen=True)
class DemoTable:
    pitch: Pitch
    players: tuple[DemoPlayer, ...]
    gm: str
    screen_url: str


@dataclass(frozen=True)
class DemoShelf:
    language: str
    tables: tuple[DemoTable, ...]


def public_campaigns() -> tuple[PublicCampaign, ...]:
    return tuple(
        PublicCampaign(link_to(campaign), gettext(campaign.rules.name), cover(campaign))
        for campaign in listed_campaigns()
    )


def demo_shelf(language: str, tables: Iterable[Mapping[str, Any]]) -> DemoShelf:
    return DemoShelf(language, tuple(map(_demo_table, tables)))


def _demo_table(table: Mapping[str, Any]) -> DemoTable:
    campaign = Campaign.objects.filter(memberships__user__username=table["gm"]).earliest("pk")
    # Newest first, so that the dict below ends up with each player's oldest hero.
    played = campaign.characters.exclude(player=None).select_related("player").order_by("-pk")
    heroes = {str(hero.player): person(hero, portrait=False) for hero in played}
    seats = tuple(DemoPlayer(player, heroes.get(player)) for player in table["players"])
    return DemoTable(pitch(campaign), seats, table["gm"], table["table"])
