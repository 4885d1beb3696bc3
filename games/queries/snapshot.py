import json
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Model, QuerySet
from django.utils.functional import cached_property

from games import models
from games.access.viewer import Viewer
from games.access.visibility import visible_clocks
from games.models import Campaign, Character, Presence, Scene
from games.queries.heroes import hero_of, party_of
from games.queries.memo import cached_state
from games.queries.prepared import prepared, prepared_values
from games.queries.roster import Roster, roster
from games.rules import codec, engine
from games.rules.frozen import FrozenDict, frozen
from games.rules.moves import Option
from games.rules.state import Clock, Hero, Play, SceneContext


@prepared_values
def _state_tick(campaign: int) -> QuerySet[Campaign, Any]:
    return Campaign.objects.filter(pk=campaign).values_list("state_tick")


def state_is_still_at(campaign: int, tick: int) -> bool:
    return _state_tick(campaign) == [(tick,)]


@prepared_values
def _presences(scene: int) -> QuerySet[Presence, Any]:
    return Presence.objects.filter(scene=scene).values_list("character", "inside", "asking")


@prepared
def _on_sheets(model: type[Model], heroes: tuple[int, ...]) -> QuerySet[Any]:
    return model._default_manager.filter(character__in=heroes)


@dataclass(frozen=True)
class Company:
    """A scene's characters and their sheets, cached separately as most moves do not change them."""

    context: SceneContext
    roster: Roster
    cast: tuple[Character, ...]
    asking: tuple[Character, ...]

    @cached_property
    def knowledge(self) -> Mapping[int, tuple[str, ...]]:
        fields: dict[int, list[str]] = defaultdict(list)
        for row in _on_sheets(models.Knowledge, tuple(self.context.heroes)):
            fields[row.character_id].append(row.name)
        return FrozenDict({hero: tuple(names) for hero, names in fields.items()})


@dataclass(frozen=True)
class SceneSnapshot:
    play: Play
    company: Company
    is_open: bool
    revision: int  # A hash of the scene's stored working state, used to invalidate caches.

    @property
    def roster(self) -> Roster:
        return self.company.roster

    @property
    def cast(self) -> tuple[Character, ...]:
        return self.company.cast

    @property
    def asking(self) -> tuple[Character, ...]:
        return self.company.asking

    @cached_property
    def options(self) -> tuple[Option, ...]:
        return tuple(engine.options(self.play)) if self.is_open else ()


def scene_snapshot(campaign: Campaign, scene: Scene) -> SceneSnapshot:
    company = cached_state(campaign, ("company", scene.pk), lambda: _company(campaign, scene))
    revision = _revision(scene)

    def load() -> SceneSnapshot:
        play = codec.load(company.context, scene.play)
        return SceneSnapshot(play, company, scene.is_open, revision)

    return cached_state(campaign, ("snapshot", scene.pk), load, revision)


def _revision(scene: Scene) -> int:
    """Remembered on the row, whose state is replaced as a whole and never changed in place."""
    hashed, revision = vars(scene).get("_revision", (None, 0))
    if hashed is not scene.play:
        revision = hash(json.dumps(scene.play, sort_keys=True))
        vars(scene)["_revision"] = scene.play, revision
    return revision


def _company(campaign: Campaign, scene: Scene) -> Company:
    # These queries run without a lock, so repeat them if the campaign changed meanwhile.
    while True:
        found = _read_company(campaign, scene)
        if campaign.state_changing or state_is_still_at(campaign.pk, campaign.state_tick):
            return found
        campaign.refresh_from_db()
        scene.refresh_from_db()


def _read_company(campaign: Campaign, scene: Scene) -> Company:
    people = roster(campaign)
    known = [
        (people.characters[pk], inside, asks)
        for pk, inside, asks in _presences(scene.pk)
        if pk in people.characters
    ]
    cast = [character for character, inside, _ in known if inside]
    asking = [character for character, _, asks in known if asks]
    context = SceneContext(
        ruleset=campaign.ruleset,
        scene=scene.pk,
        heroes=frozen(_heroes(campaign, scene, people, cast, asking)),
        settings=frozen(campaign.chosen_settings),
        rolls=scene.rolls,
        has_goal=bool(scene.goal) or not campaign.rules.has_conflicts,
        auto_lock=campaign.auto_lock,
        carry_terms=campaign.carry_terms,
        in_person=campaign.in_person,
        skill_list=tuple(campaign.skill_list),
        risk=scene.risk_kind,
        turns=campaign.turns,
        others=frozen(_others(campaign, cast)),
        clocks=_clocks(campaign, scene) if campaign.sheet.moves_clocks else (),
    )
    return Company(context, people, tuple(cast), tuple(asking))


def _others(campaign: Campaign, cast: list[Character]) -> dict[int, Hero]:
    sheet = campaign.sheet
    npcs = (c for c in cast if c.is_npc and sheet.for_npcs and not c.hidden)
    others = (party_of(campaign), *(hero_of(npc, sheet, ()) for npc in npcs))
    return {each.id: each for each in others if each}


def _clocks(campaign: Campaign, scene: Scene) -> tuple[Clock, ...]:
    rows = visible_clocks(Viewer(campaign, is_gm=True), scene)
    return tuple(Clock(c.number, c.name, c.size, c.filled, c.secret) for c in rows)


def _heroes(
    campaign: Campaign, scene: Scene, people: Roster, cast: list[Character], asking: list[Character]
) -> dict[int, Hero]:
    sheet, characters = campaign.sheet, [c for c in cast if not c.is_npc]
    away = {user for user, member in people.participants.items() if member.away}
    muted = {user for user, member in people.participants.items() if member.muted}
    conditions, skills, talents = (
        _on_sheets(model, tuple(c.pk for c in characters))
        for model in (models.Condition, models.Skill, models.Talent)
    )
    return {
        c.pk: replace(
            hero_of(c, sheet, conditions, skills, talents),
            away=c.player_id in away and not campaign.in_person,
            unclaimed=c.player_id is None,
            busy=c.conflict_in_id not in (None, scene.pk),
            leaving=c in asking,
            player=c.player_id or 0,
            muted=c.player_id in muted,
        )
        for c in characters
    }
