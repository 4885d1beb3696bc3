"""A scene's public state. No function here takes a viewer, so all readers share the results."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games.access.visibility import is_known_to_all
from games.models import Campaign, Character, Scene, Wait
from games.presentation.people import Person, person
from games.presentation.scene.stakes import AtStake, at_stake
from games.queries.memo import cached_until_change
from games.queries.prepared import prepared
from games.queries.roster import roster
from games.queries.snapshot import SceneSnapshot
from games.rules.frame import posting
from games.rules.ruleset import RuleSet
from games.rules.state import Conflict, Hero, Part
from games.rules.tracks import Track
from games.templatetags.wording import wait_label


@dataclass(frozen=True, kw_only=True)
class Heading:
    picture_url: str
    picture_size: tuple[int, int] | None
    setting: str
    private: bool
    facts: list[tuple[str, str]]
    stakes: tuple[AtStake, ...]
    open_to_join: bool


def heading(campaign: Campaign, scene: Scene) -> Heading:
    has_scale = scene.is_application or scene.scale != Scene.Scale.SMALL
    setting = list(filter(None, (scene.setting, scene.get_scale_display() if has_scale else "")))
    if not scene.is_open:
        setting.append(scene.get_status_display())
    asks_for_rolls = scene.is_application and campaign.rules.has_conflicts
    facts = {
        _("Its GM"): roster(campaign).username(scene.gm_id) if scene.gm_id else "",
        _("Goal"): scene.goal,
        _("Risk"): scene.worded_risk(),
        _("Likely conflicts"): scene.likely_conflicts,
        _("Number of rolls"): str(scene.rolls) if asks_for_rolls else "",
    }
    picture = campaign.pictures.filter(file=scene.picture.name).first() if scene.picture else None
    return Heading(
        picture_url=scene.picture_url,
        picture_size=picture.dimensions if picture else None,
        setting="" if scene.is_talk else " · ".join(setting),
        private=scene.private,
        facts=[(label, value) for label, value in facts.items() if value],
        stakes=at_stake(campaign, scene),
        open_to_join=scene.is_open and scene.open_to_join,
    )


@dataclass(frozen=True)
class Title:
    title: str
    subtitle: str
    tally: tuple[int, ...]


def title(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> Title:
    if (conflict := snapshot.play.conflict) and not conflict.round:
        tally = conflict.tally if any(conflict.tally) else ()
        return Title(str(scene), conflict.about or scene.goal, tally)
    return Title(str(scene), scene.goal or campaign.title, ())


def public_conflict(snapshot: SceneSnapshot) -> Conflict | None:
    """The current conflict in outline, without what each hero has declared or ordered.

    Orders are secret, and the rest would have every ally's cards drawn again at each declaration.
    """
    if (conflict := snapshot.play.conflict) is None:
        return None
    sides = tuple(Part(part.hero, part.side) for part in conflict.parts)
    return replace(conflict, parts=sides, questions=(), petitions=())


def named_in_play(snapshot: SceneSnapshot, also: Iterable[Character] = ()) -> dict[int, Person]:
    play, characters = snapshot.play, snapshot.roster.characters
    named = [*play.heroes, *play.npcs, *(debt.hero for debt in play.debts), *(c.pk for c in also)]
    if play.conflict:
        named += [*play.conflict.npcs, *(part.hero for part in play.conflict.parts)]
    return {pk: person(characters[pk], portrait=False) for pk in named if pk in characters}


@dataclass(frozen=True, kw_only=True)
class Situation:
    rules: RuleSet
    rules_url: str
    characters: dict[int, Person]
    conflict: Conflict | None
    status: Any
    risk: str
    stakes: tuple[AtStake, ...]
    gm: str
    order: tuple[int, ...]
    turn: int | None


def situation(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> Situation:
    risk = snapshot.play.conflict.risk if snapshot.play.conflict else scene.risk_kind
    return Situation(
        rules=campaign.rules,
        rules_url=campaign.rules_url,
        characters=named_in_play(snapshot),
        conflict=public_conflict(snapshot),
        status=campaign.rules.status(snapshot.play),
        risk=scene.worded_risk(risk) if scene.is_open else "",
        stakes=at_stake(campaign, scene),
        gm=snapshot.roster.username(scene.gm_id) if scene.gm_id else "",
        order=posting.order(snapshot.play),
        turn=posting.whose_turn(snapshot.play),
    )


@dataclass(frozen=True)
class Odds:
    rules: RuleSet
    characters: dict[int, Person]
    odds: Any


def shared_odds(campaign: Campaign, snapshot: SceneSnapshot) -> Odds | None:
    odds = campaign.rules.shared_odds(snapshot.play)
    return Odds(campaign.rules, named_in_play(snapshot), odds) if odds else None


@dataclass(frozen=True, kw_only=True)
class Seat:
    character: Person
    hero: Hero | None
    gauges: tuple[Track, ...]  # An NPC's counters, once the GM has shown them.
    awaited: bool
    skill: str  # The skill that the hero has declared for this step.
    ready: bool
    stopped: bool


@dataclass(frozen=True)
class Cast:
    rules: RuleSet
    seats: tuple[Seat, ...]


def cast(campaign: Campaign, snapshot: SceneSnapshot, table_token: str = "") -> Cast:
    conflict = snapshot.play.conflict
    awaited = {option.seat for option in snapshot.options if option.awaited}
    stopped = campaign.rules.stopped(snapshot.play)

    def seat(character: Character) -> Seat:
        part = conflict.part(character.pk) if conflict else None
        hero, npc = (
            snapshot.play.heroes.get(character.pk),
            snapshot.play.context.others.get(character.pk),
        )
        return Seat(
            character=person(character, table_token=table_token),
            # A seat shows no stats, and a sheet can have a hundred.
            hero=hero and replace(hero, tracks={track.spec.key: track for track in hero.gauges}),
            gauges=tuple(npc.gauges) if npc and not npc.secret else (),
            awaited=character.pk in awaited,
            skill=part.skill if part and part.declared else "",
            ready=bool(conflict and part and part.ready and not conflict.locked),
            stopped=character.pk in stopped,
        )

    seats = tuple(seat(character) for character in snapshot.cast if is_known_to_all(character))
    return Cast(campaign.rules, seats)


@dataclass(frozen=True)
class Awaited:
    name: str  # The name of the hero or user who is awaited, or empty for the GM.
    move: str
    since: datetime
    due: datetime | None


@dataclass(frozen=True)
class Waiting:
    waiting: tuple[Awaited, ...]
    reminder: str


@prepared
def _waits_in(scene: int) -> QuerySet[Wait]:
    return Wait.objects.filter(scene=scene).order_by("since", "pk")


def scene_waits(campaign: Campaign, scene: Scene) -> tuple[Wait, ...]:
    def load() -> tuple[Wait, ...]:
        return tuple(wait.freeze() for wait in _waits_in(scene.pk))

    return cached_until_change(campaign, ("waits", scene.pk), load)


def awaited(
    campaign: Campaign, snapshot: SceneSnapshot, waits: Iterable[Wait]
) -> tuple[Awaited, ...]:
    """List what a scene waits for, once per person and kind of move. All GMs count as one."""
    lines: dict[tuple[str, str], Awaited] = {}
    gms = snapshot.roster.gm_ids
    for wait in waits:
        as_player = wait.kind == "reply" or (wait.shown and wait.subject)
        for_gm = wait.user_id in gms and not as_player
        name = "" if for_gm else wait.subject or snapshot.roster.username(wait.user_id)
        move = wait_label(campaign.ruleset, wait.kind)
        lines.setdefault((name, wait.kind), Awaited(name, move, wait.since, wait.due))
    return tuple(lines.values())


def waiting(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> Waiting:
    lines = awaited(campaign, snapshot, (w for w in scene_waits(campaign, scene) if w.shown))
    players = " ".join(f"{line.name} ({line.move})" for line in lines if line.name)
    return Waiting(lines, f"{_('Waiting for')}: {players}")
