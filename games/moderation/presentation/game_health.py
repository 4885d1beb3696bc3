"""Shows a GM which of their games are stalling, and why.

Lateness is the time that has passed divided by the time allowed: at 1, a scene has stalled.
A pace is the time that a campaign allows for one move.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.urls import reverse
from django.utils import timezone

from games.access.viewer import Viewer
from games.models import Campaign, Scene, Wait
from games.models.campaigns import time_of
from games.moderation import queries
from games.presentation.links import Link
from games.queries.paging import Pager, page_of
from games.templatetags.wording import wait_label

USUAL_PACE = timedelta(days=3)  # The time per move assumed for a campaign that sets no deadlines.
SILENT_PACES = 2  # A scene that awaits nobody stalls after this multiple of the time for a move.
# The shortest time without acting after which a player is listed as quiet.
QUIET_AFTER = timedelta(weeks=1)
OVER_AFTER = timedelta(weeks=queries.WEEKS)
SLOWING = 0.5
GAMES_A_PAGE, SCENES_AT_A_GLANCE, SCENES_A_PAGE = 8, 3, 20
NAMES_AT_A_GLANCE, MOST_NAMES = 5, 60


class Rated:
    lateness: float | None

    @property
    def state(self) -> str:
        if self.lateness is None:
            return "resting"
        if self.lateness >= 1:
            return "stalled"
        return "slowing" if self.lateness >= SLOWING else "moving"


@dataclass(frozen=True)
class Awaited(Rated):
    name: str
    move: str
    since: datetime
    due: datetime | None
    lateness: float


@dataclass(frozen=True)
class Silence(Rated):
    since: datetime
    lateness: float
    deserted: bool = False


@dataclass(frozen=True)
class SceneHealth(Rated):
    pk: int
    title: str
    private: bool
    awaited: list[Awaited]
    more_awaited: int
    silence: Silence | None
    may_nudge: bool
    lateness: float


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
class GameHealth(Rated):
    pk: int
    title: str
    pace_hours: int | None
    lateness: float | None
    rests: bool
    scenes: list[SceneHealth]
    requests: list[Awaited]
    # How long the game has been idle. Set only if the GM viewing it runs no open scene.
    silence: Silence | None
    more_scenes: int = 0
    away: Names = Names()
    suspended: Names = Names()
    quiet: Names = Names()
    without_scene: Names = Names()
    weeks: Sequence[int] = ()

    @property
    def best_week(self) -> int:
        return max([1, *self.weeks])


def _pace(campaign: Campaign) -> timedelta:
    return timedelta(hours=campaign.pace_hours) if campaign.pace_hours else USUAL_PACE


def _idle(campaign: Campaign, since: datetime, now: datetime) -> float:
    """Idle time as a multiple of the time allowed per move. Ending a pause restarts the count."""
    return (now - max(since, campaign.resumed or since)) / _pace(campaign)


def _awaited(campaign: Campaign, waits: list[Wait], reader: int, now: datetime) -> list[Awaited]:
    lines: dict[tuple[int, str], Awaited] = {}
    for wait in waits:
        paces_left = (wait.due - now) / _pace(campaign) if wait.due else None
        lateness = _idle(campaign, wait.since, now) if paces_left is None else 1 - paces_left
        who = f"{wait.subject} ({wait.user})" if wait.shown and wait.subject else str(wait.user)
        name, move = "" if wait.user_id == reader else who, wait_label(campaign.ruleset, wait.kind)
        line = Awaited(name, move, wait.since, wait.due, max(0, lateness))
        lines.setdefault((wait.user_id, wait.kind), line)
    return sorted(lines.values(), key=lambda line: -line.lateness)


def _scene_health(
    campaign: Campaign, scene: Scene, waits: list[Wait], reader: int, now: datetime
) -> SceneHealth:
    awaited, deserted = _awaited(campaign, waits, reader, now), vars(scene)["deserted"]
    active = time_of(max(scene.last_public, scene.last_post))
    # A scene whose players are all away waits for nobody, so rate it by how long it has been idle.
    silent = deserted or not any(wait.shown for wait in waits)
    silence = _idle(campaign, active, now) / (1 if deserted else SILENT_PACES)
    return SceneHealth(
        pk=scene.pk,
        title=str(scene),
        private=scene.private,
        awaited=awaited[:NAMES_AT_A_GLANCE],
        more_awaited=len(awaited[NAMES_AT_A_GLANCE:]),
        silence=Silence(active, silence, deserted) if silent else None,
        may_nudge=deserted or any(line.name for line in awaited),
        lateness=max([0, silence if silent else 0, *(line.lateness for line in awaited)]),
    )


def _game_health(
    campaign: Campaign, scenes: list[SceneHealth], requests: list[Awaited], now: datetime
) -> GameHealth:
    parts: list[SceneHealth | Awaited | Silence] = [*scenes, *requests]
    tick = vars(campaign)["last_public"]
    active, silence = time_of(tick) if tick else campaign.created, None
    # A game with no open scene is never rated as stalled. After long idleness it counts as over.
    if not scenes and now - active < OVER_AFTER:
        lateness = min(SLOWING, _idle(campaign, active, now) / SILENT_PACES)
        parts.append(silence := Silence(active, max(0, lateness)))
    scenes.sort(key=lambda s: (s.lateness < SLOWING and not s.awaited, -s.lateness, s.pk))
    return GameHealth(
        pk=campaign.pk,
        title=campaign.title,
        pace_hours=campaign.pace_hours,
        lateness=max(part.lateness for part in parts) if parts and not campaign.rests else None,
        rests=campaign.rests,
        scenes=scenes,
        requests=requests[:SCENES_AT_A_GLANCE],
        silence=silence,
    )


def _games(reader: int, campaigns: dict[int, Campaign], now: datetime) -> list[GameHealth]:
    waits, scenes = queries.waits_by_scene(campaigns), defaultdict(list)
    for scene in queries.open_scenes(reader, campaigns):
        campaign, its_waits = campaigns[scene.campaign_id], waits[scene.campaign_id, scene.pk]
        scenes[campaign.pk].append(_scene_health(campaign, scene, its_waits, reader, now))
    games = []
    for pk, campaign in campaigns.items():
        mine = [wait for wait in waits[pk, 0] if wait.user_id == reader]
        games.append(_game_health(campaign, scenes[pk], _awaited(campaign, mine, reader, now), now))
    return sorted(games, key=lambda game: 1 if game.lateness is None else -game.lateness)


def _with_people(
    games: list[GameHealth], campaigns: dict[int, Campaign], reader: int, now: datetime, most: int
) -> list[GameHealth]:
    ids = [game.pk for game in games]
    lists: dict[int, dict[str, list[Named]]] = {pk: defaultdict(list) for pk in ids}

    def is_long_ago(campaign: Campaign, moment: datetime) -> bool:
        paces = max(QUIET_AFTER / _pace(campaign), SILENT_PACES)
        return not campaign.rests and _idle(campaign, moment, now) > paces

    for member in queries.players(ids).exclude(user=reader):
        named, name = lists[member.campaign_id], str(member)
        if not member.user.is_active:
            named["suspended"].append(Named(name, None))
        elif member.away:
            named["away"].append(Named(name, member.away_until))
        elif is_long_ago(campaigns[member.campaign_id], member.last_acted):
            named["quiet"].append(Named(name, member.last_acted))
    for hero, since in sorted(queries.heroes_without_a_scene(ids), key=lambda row: row[1] or now):
        if since and is_long_ago(campaigns[hero.campaign_id], since):
            named = lists[hero.campaign_id]
            named["without_scene"].append(Named(hero.name, since, hero.get_absolute_url()))

    def filled(game: GameHealth) -> GameHealth:
        listed = lists[game.pk].items()
        names: dict[str, Any] = {key: Names(rows[:most], len(rows[most:])) for key, rows in listed}
        return replace(game, weeks=queries.posts_by_week(campaigns[game.pk], now), **names)

    return list(map(filled, games))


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


@dataclass(frozen=True)
class Glance:
    campaign_id: int
    state: str
    has_requests: bool
    # The scene that is furthest behind, if any is, and the wait that holds it up, if one does.
    scene: Link | None
    awaited: Awaited | None


def at_a_glance(viewer: Viewer) -> Glance | None:
    """A game's state for its GM, on the campaign's own page."""
    if not (viewer.is_gm and viewer.user):
        return None
    campaigns = queries.campaigns_run_by(viewer.user.pk).in_bulk([viewer.campaign.pk])
    for game in _games(viewer.user.pk, campaigns, timezone.now()):
        worst = next((s for s in game.scenes if s.state != "moving" and not game.rests), None)
        link = Link(worst.title, reverse("scene", args=[worst.pk])) if worst else None
        awaited = next(iter(worst.awaited), None) if worst else None
        return Glance(game.pk, game.state, bool(game.requests), link, awaited)
    return None
