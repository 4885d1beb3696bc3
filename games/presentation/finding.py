"""The public list of games with free seats, which shows their pitch and none of their story."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from django.conf import settings
from django.utils.translation import gettext as _

from games.models import Campaign
from games.presentation.filters import Choice
from games.presentation.pitch import Pitch, pitch, rules_summary
from games.queries.listing import PACES, recruiting_campaigns
from games.queries.paging import Pager, page_of
from games.rules.registry import RULESETS

PAGE_SIZE = 20


@dataclass(frozen=True)
class Game:
    pk: int
    pitch: Pitch
    free_seats: int
    rules_key: str
    rules_summary: str


@dataclass(frozen=True)
class Games:
    games: tuple[Game, ...]
    pager: Pager
    filters: dict[str, tuple[Choice, ...]]
    filtered: bool


def game(campaign: Campaign) -> Game:
    """A game's public listing. It shows the pitch, as the full description is not public."""
    offered = replace(pitch(campaign), description=campaign.pitch)
    summary = rules_summary(campaign)
    return Game(campaign.pk, offered, campaign.free_seats, campaign.ruleset, summary)


def games(query: Mapping[str, object]) -> Games:
    paces = (_("a move a day, or faster"), _("a move every few days"), _("a week or more"))
    choices = {
        "ruleset": {key: _(rules.name) for key, rules in RULESETS.items()},
        "language": dict(settings.LANGUAGES),
        "pace": dict(zip(PACES, paces, strict=True)),
    }
    chosen = {
        name: str(query[name]) for name, offered in choices.items() if query.get(name) in offered
    }
    shown, pager = page_of(recruiting_campaigns(**chosen), query.get("page"), PAGE_SIZE)
    filters = {
        name: tuple(Choice(key, label, key == chosen.get(name)) for key, label in offered.items())
        for name, offered in choices.items()
    }
    return Games(tuple(map(game, shown)), pager, filters, bool(chosen))
