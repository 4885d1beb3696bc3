from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from games.models import Campaign, Episode, Scene, Stake
from games.presentation.links import Link
from games.presentation.people import Person, person
from games.queries.memo import cached_rows
from games.queries.outcomes import Outcome
from games.queries.roster import roster
from games.templatetags import wording
from games.templatetags.changes import Wording


@dataclass(frozen=True)
class AtStake:
    character: str
    gains: tuple[str, ...]
    losses: tuple[str, ...]


@dataclass(frozen=True)
class Takings:
    character: Person
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Ending:
    link: Link
    results: tuple[tuple[Episode.Kind, str], ...]


def at_stake(campaign: Campaign, scene: Scene) -> tuple[AtStake, ...]:
    rows = () if scene.is_over else cached_rows(campaign, scene, Stake)
    stakes = [stake for stake in rows if not stake.settled]
    characters, sheet = roster(campaign).characters, campaign.sheet

    def worded(hero: int, loss: bool) -> tuple[str, ...]:
        own = (stake for stake in stakes if (stake.character_id, stake.loss) == (hero, loss))
        return tuple(stake.worded(sheet, signed=False) for stake in own)

    return tuple(
        AtStake(characters[hero].name, worded(hero, loss=False), worded(hero, loss=True))
        for hero in dict.fromkeys(stake.character_id for stake in stakes)
        if hero in characters
    )


def amendments(campaign: Campaign, event: Mapping[str, Any]) -> Iterator[str]:
    characters = roster(campaign).characters
    for key, label in (("was", _("Taken off")), ("now", _("Added"))):
        for hero, kind, name, amount, _text, loss in event.get(key, ()):
            stake = Stake(kind=kind, name=name, amount=amount, loss=loss)
            yield f"{label} · {characters.get(hero, '—')}: {stake.worded(campaign.sheet)}"


def takings(campaign: Campaign, changes: Sequence[Sequence[Any]]) -> tuple[Takings, ...]:
    """Each hero's gains and losses. Each item of `changes` is (hero id, field, before, after)."""
    if not changes:
        return ()
    characters, words = roster(campaign).characters, Wording(campaign)
    lines: dict[int, list[str]] = {}
    for hero, *change in changes:
        lines.setdefault(hero, []).extend(map(str, words.differences(*change)))
    return tuple(
        Takings(person(characters[hero], portrait=False), tuple(own))
        for hero, own in lines.items()
        if own and hero in characters
    )


def ending(campaign: Campaign, conflict: Outcome) -> Ending:
    characters = roster(campaign).characters
    befell = {
        kind: [hero for hero, result in conflict.results.items() if result == kind]
        for kind in Episode.Kind
    }
    return Ending(
        Link(conflict.about, conflict.url),
        tuple((kind, wording.names(who, characters)) for kind, who in befell.items() if who),
    )
