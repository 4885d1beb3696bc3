"""Which of a GM's games is about to die, and why.

Lateness is time that has passed over time that was allowed: at 1, a scene has stalled.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone

from games.models import Campaign, Membership, Scene, Wait
from games.models.campaigns import time_of
from games.queries import game_health as queries
from games.queries.paging import Pager, page_of
from games.templatetags.wording import wait_label

USUAL_PACE = timedelta(days=3)  # For a campaign that has none.
SILENT_PACES = 2  # With nobody awaited, a scene stalls after this many.
QUIET_AFTER = timedelta(weeks=1)  # Or after that many paces, if they are longer.
GAMES_A_PAGE, SCENES_AT_A_GLANCE, SCENES_A_PAGE = 8, 3, 20
NAMES_AT_A_GLANCE, MOST_NAMES = 5, 60


@dataclass(frozen=True)
class Awaited:
    name: str  # Empty for the reader.
    move: str
    since: datetime
    due: datetime | None
    lateness: float

    @property
    def state(self) -> str:
        return _state(self.lateness)


@dataclass(frozen=True)
class SceneHealth:
    pk: int
    title: str
    private: bool
    awaited: list[Awaited]
    more_awaited: int
    active: datetime
    deserted: bool
    may_nudge: bool
    lateness: float

    @property
    def state(self) -> str:
        return _state(self.lateness)


@dataclass(frozen=True)
class Named:
    name: str
    time: datetime | None
    url: str = ""


@dataclass(frozen=True)
class Names:
    shown: Sequence[Named] = ()
    more: int = 0


@dataclass(frozen=True)
class GameHealth:
    pk: int
    title: str
    pace_hours: int | None
    lateness: float  # Of its worst scene, or -1 if it rests or has none.
    rests: bool  # It is paused, or played in person.
    scenes: list[SceneHealth]
    more_scenes: int = 0
    away: Names = Names()
    suspended: Names = Names()
    quiet: Names = Names()
    without_scene: Names = Names()
    weeks: Sequence[int] = ()

    @property
    def state(self) -> str:
        return _state(self.lateness) if self.lateness >= 0 else "resting"

    @property
    def best_week(self) -> int:
        return max([1, *self.weeks])


def _state(lateness: float) -> str:
    return "stalled" if lateness >= 1 else "slowing" if lateness >= 0.5 else "moving"


def _pace(campaign: Campaign) -> timedelta:
    return timedelta(hours=campaign.pace_hours) if campaign.pace_hours else USUAL_PACE


def _awaited(campaign: Campaign, waits: list[Wait], reader: int, now: datetime) -> list[Awaited]:
    lines: dict[tuple[int, str], Awaited] = {}
    for wait in waits:
        allowed = max(wait.due - wait.since, timedelta(minutes=1)) if wait.due else _pace(campaign)
        who = f"{wait.subject} ({wait.user})" if wait.shown and wait.subject else str(wait.user)
        move, lateness = wait_label(campaign.ruleset, wait.kind), (now - wait.since) / allowed
        line = Awaited("" if wait.user_id == reader else who, move, wait.since, wait.due, lateness)
        lines.setdefault((wait.user_id, wait.kind), line)
    return sorted(lines.values(), key=lambda line: -line.lateness)


def _scene_health(
    campaign: Campaign, scene: Scene, waits: list[Wait], reader: int, now: datetime
) -> SceneHealth:
    awaited, deserted = _awaited(campaign, waits, reader, now), vars(scene)["deserted"]
    active = time_of(max(scene.last_public, scene.last_post))
    # A missed deadline ends its wait, so silence counts in full once all the players are away.
    silence = (now - active) / (_pace(campaign) * (1 if deserted else SILENT_PACES))
    lateness = [line.lateness for line in awaited] + ([silence] if deserted or not awaited else [])
    return SceneHealth(
        scene.pk,
        str(scene),
        scene.private,
        awaited[:NAMES_AT_A_GLANCE],
        len(awaited[NAMES_AT_A_GLANCE:]),
        active,
        deserted,
        any(line.name for line in awaited),
        max(lateness),
    )


def _games(reader: int, campaigns: dict[int, Campaign], now: datetime) -> list[GameHealth]:
    """With all their scenes, and nothing else yet. The worst come first."""
    waits, scenes = queries.waits_by_scene(campaigns), defaultdict(list)
    for scene in queries.open_scenes(reader, campaigns):
        campaign = campaigns[scene.campaign_id]
        scenes[campaign.pk].append(_scene_health(campaign, scene, waits[scene.pk], reader, now))
    games = []
    for pk, campaign in campaigns.items():
        worst_first = sorted(scenes[pk], key=lambda scene: (-scene.lateness, scene.pk))
        rests = campaign.paused or campaign.in_person
        lateness = max(0, worst_first[0].lateness) if worst_first and not rests else -1
        games.append(
            GameHealth(pk, campaign.title, campaign.pace_hours, lateness, rests, worst_first)
        )
    return sorted(games, key=lambda game: -game.lateness)


def _with_people(
    games: list[GameHealth], campaigns: dict[int, Campaign], reader: int, now: datetime, most: int
) -> list[GameHealth]:
    ids = [game.pk for game in games]
    long_ago = {pk: now - max(QUIET_AFTER, SILENT_PACES * _pace(campaigns[pk])) for pk in ids}
    lists: dict[int, dict[str, list[Named]]] = {pk: defaultdict(list) for pk in ids}
    for member in queries.players(ids).exclude(user=reader):
        if found := _absence(member, long_ago[member.campaign_id]):
            lists[member.campaign_id][found[0]].append(Named(str(member), found[1]))
    for hero, since in sorted(queries.heroes_without_a_scene(ids), key=lambda row: row[1] or now):
        if since and since < long_ago[hero.campaign_id]:
            url = reverse("character", args=[hero.pk])
            lists[hero.campaign_id]["without_scene"].append(Named(hero.name, since, url))

    def filled(game: GameHealth) -> GameHealth:
        listed = lists[game.pk].items()
        names: dict[str, Any] = {key: Names(rows[:most], len(rows[most:])) for key, rows in listed}
        return replace(game, weeks=queries.posts_by_week(campaigns[game.pk], now), **names)

    return list(map(filled, games))


def _absence(member: Membership, long_ago: datetime) -> tuple[str, datetime | None] | None:
    if not member.user.is_active:
        return "suspended", None
    if member.away:
        return "away", member.away_until
    return ("quiet", member.last_acted) if member.last_acted < long_ago else None


def my_games(reader: int, page: object) -> tuple[list[GameHealth], Pager]:
    campaigns, now = queries.campaigns_run_by(reader).in_bulk(), timezone.now()
    games, pager = page_of(_games(reader, campaigns, now), page, GAMES_A_PAGE)
    few = SCENES_AT_A_GLANCE
    brief = [replace(g, scenes=g.scenes[:few], more_scenes=len(g.scenes[few:])) for g in games]
    return _with_people(brief, campaigns, reader, now, NAMES_AT_A_GLANCE), pager


def one_game(reader: int, campaign: Campaign, page: object) -> tuple[GameHealth, Pager]:
    campaigns, now = {campaign.pk: campaign}, timezone.now()
    [game] = _with_people(_games(reader, campaigns, now), campaigns, reader, now, MOST_NAMES)
    scenes, pager = page_of(game.scenes, page, SCENES_A_PAGE)
    return replace(game, scenes=scenes), pager
