"""A scene as the rules see it, put together from its stored state and the sheets."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from games import models
from games.models import Campaign, Character, Presence, Scene
from games.queries.memo import settled
from games.queries.roster import Roster, roster
from games.rules import codec, engine
from games.rules.moves import Option
from games.rules.state import Hero, Play, Skill, Stage, Talent, Wound


@dataclass(frozen=True)
class Standing:
    play: Play
    roster: Roster
    cast: list[Character]
    asking: list[Character]  # To come in or, if they are in the cast, to leave.
    is_open: bool

    @cached_property
    def options(self) -> list[Option]:
        return engine.options(self.play) if self.is_open else []

    @cached_property
    def knowledge(self) -> dict[int, list[str]]:
        fields: dict[int, list[str]] = defaultdict(list)
        rows = models.Knowledge.objects.filter(character__in=list(self.play.heroes))
        for character, name in rows.values_list("character", "name"):
            fields[character].append(name)
        return dict(fields)

    @property
    def player_ids(self) -> set[int]:
        return {character.player_id for character in self.cast if character.player_id}


def standing(campaign: Campaign, scene: Scene) -> Standing:
    def load() -> Standing:
        # A reader holds no lock, so a move may land between its queries. Then it reads again.
        while True:
            found = _load(campaign, scene)
            clocks = Campaign.objects.filter(pk=campaign.pk).values_list("state_clock", flat=True)
            if campaign.unsettled or clocks.get() == campaign.state_clock:
                return found
            campaign.refresh_from_db()
            scene.refresh_from_db()

    return settled(campaign, ("standing", scene.pk), load)


def _load(campaign: Campaign, scene: Scene) -> Standing:
    people = roster(campaign)
    rows = Presence.objects.filter(scene=scene).values_list("character", "inside", "asking")
    known = [
        (people.characters[pk], inside, asks)
        for pk, inside, asks in rows
        if pk in people.characters
    ]
    cast = [character for character, inside, _ in known if inside]
    away = {
        user for user, member in people.members.items() if member.away and not campaign.in_person
    }
    stage = Stage(
        campaign.ruleset,
        scene.pk,
        _heroes(scene, [c for c in cast if not c.is_npc], away),
        campaign.chosen_settings,
        scene.rolls,
        bool(scene.goal),
        campaign.auto_lock,
        campaign.carry_terms,
        campaign.in_person,
    )
    asking = [character for character, _, asks in known if asks]
    return Standing(codec.load(stage, scene.play), people, cast, asking, scene.is_open)


def _heroes(scene: Scene, characters: list[Character], away: set[int]) -> dict[int, Hero]:
    ids = [character.pk for character in characters]
    skills = list(models.Skill.objects.filter(character__in=ids))
    talents = list(models.Talent.objects.filter(character__in=ids))
    wounds = list(models.Wound.objects.filter(character__in=ids))
    return {
        c.pk: Hero(
            c.pk,
            tuple(Skill(s.name, s.rating, s.dice) for s in skills if s.character_id == c.pk),
            tuple(
                Talent(t.pk, t.name, t.text, t.cost, t.dice)
                for t in talents
                if t.character_id == c.pk
            ),
            tuple(
                Wound(w.scene_id, w.step, w.passing, w.pk) for w in wounds if w.character_id == c.pk
            ),
            c.wind,
            c.effort,
            c.max_effort,
            c.out_in_id,
            retired=not c.in_play,
            away=c.player_id in away or c.player_id is None,
            busy=c.conflict_in_id not in (None, scene.pk),
        )
        for c in characters
    }
