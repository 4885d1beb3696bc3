from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils.translation import gettext as _

from games.models import Entry, Membership, News, Scene
from games.models.routes import path_to
from games.presentation.excerpts import Excerpt, last_lines
from games.presentation.links import Link
from games.presentation.people import voice_name
from games.presentation.scene.turns import my_turn, others_turn, the_gm
from games.queries import inbox as awaiting
from games.queries.following import Joined
from games.queries.inbox import Reader
from games.rules.frame.posting import TakeTurn
from games.templatetags.news import news_line
from games.templatetags.openphase import unmarked
from games.templatetags.wording import wait_label

# Moves past the first few are folded, so that the list of games stays in reach on a phone.
MOVES_AT_A_GLANCE, MOST_MOVES = 5, 30


@dataclass(frozen=True)
class AwaitedMove:
    url: str
    title: str
    turn: str
    task: str  # What to do, unless it is simply to write.
    where: tuple[str, ...]
    due: datetime | None
    excerpt: Excerpt | None = None


@dataclass(frozen=True)
class Unread:
    url: str
    count: int


@dataclass(frozen=True, kw_only=True)
class Game:
    link: Link
    moves: int
    turn: str
    since: datetime | None
    unread: Unread | None
    talk: Unread | None
    elsewhere: Unread | None  # What is unread in open scenes that the reader does not follow.


@dataclass(frozen=True)
class NewsItem:
    pk: int  # 0 for a mention, which is cleared by reading its post.
    url: str
    line: str
    reason: str
    source: tuple[str, ...]
    created: datetime


@dataclass(frozen=True)
class ClosedCampaign:
    title: str
    status: str
    verdict: str


@dataclass(frozen=True)
class Inbox:
    moves: tuple[AwaitedMove, ...]
    folded_moves: tuple[AwaitedMove, ...]
    more_moves: int
    games: tuple[Game, ...]
    news: tuple[NewsItem, ...]
    closed: tuple[ClosedCampaign, ...]
    asking: bool

    @property
    def clearable(self) -> list[int]:
        return [item.pk for item in self.news if item.pk]


def inbox_of(user_id: int) -> Inbox:
    memberships = awaiting.memberships(user_id)
    active = [member for member in memberships if member.status == Membership.Status.ACTIVE]
    closed = [member for member in memberships if _is_worth_telling(member)]
    followed = awaiting.followed_campaigns(user_id)
    joined = tuple(Joined(member.campaign_id, member.role) for member in active)
    reader = Reader(user_id, joined, tuple(followed))
    waits = awaiting.waits(user_id)
    passages = awaiting.passages(reader, waits[:MOST_MOVES])
    moves = [awaited_move(wait, passages.get(wait.pk)) for wait in waits[:MOST_MOVES]]
    news = [*map(_mention, awaiting.mentions(reader)), *map(_news_item, awaiting.news(user_id))]
    return Inbox(
        moves=tuple(moves[:MOVES_AT_A_GLANCE]),
        folded_moves=tuple(moves[MOVES_AT_A_GLANCE:]),
        more_moves=len(waits[MOST_MOVES:]),
        games=_games(reader, active, followed, waits),
        news=tuple(sorted(news, key=lambda item: item.created, reverse=True)),
        closed=tuple(map(_closed_campaign, closed)),
        asking=any(member.status == Membership.Status.ASKING for member in closed),
    )


def _is_worth_telling(member: Membership) -> bool:
    is_out = member.status != Membership.Status.ACTIVE
    return member.status == Membership.Status.ASKING or (is_out and bool(member.verdict))


def _known(*parts: str | None) -> tuple[str, ...]:
    return tuple(part for part in parts if part)


def _news_item(news: News) -> NewsItem:
    source = _known(str(news.actor or ""), news.campaign.title, news.values.get("scene"))
    url, reason = news.get_absolute_url(), news.reason and unmarked(news.reason)
    return NewsItem(news.pk, url, news_line(news), reason, source, news.created)


# The builders below take `Any`, as their model instances carry query annotations.


def _mention(entry: Any) -> NewsItem:
    line = _("%(name)s mentions you") if entry.public else _("%(name)s whispers to you")
    line %= {"name": entry.username or _("A former player")}
    scene = entry.scene_title or _("Table talk")
    return NewsItem(0, entry.get_absolute_url(), line, "", (scene,), entry.created)


def awaited_move(wait: Any, passage: Entry | None = None) -> AwaitedMove:
    is_writing = wait.kind in (TakeTurn.kind, "reply")
    task = _known(wait_label(wait.ruleset, wait.kind), wait.about)
    return AwaitedMove(
        url=wait.url,
        title=wait.scene_title or wait.campaign_title,
        turn=my_turn(wait.kind),
        task="" if is_writing and passage else " · ".join(task),
        where=_known(wait.scene_title and wait.campaign_title, wait.subject),
        due=wait.due,
        excerpt=_excerpt(passage) if passage else None,
    )


def _excerpt(passage: Any) -> Excerpt:
    return last_lines(
        passage, speaker=passage.character_name or voice_name(passage, passage.signed)
    )


def _games(
    reader: Reader, active: list[Any], followed: dict[int, str], waits: list[Any]
) -> tuple[Game, ...]:
    """One row for each game: first those that await the reader, then those with posts to read."""
    owed, awaited = Counter(wait.campaign_id for wait in waits), awaiting.awaited_others(reader)
    unfinished = defaultdict(list)
    for scene in awaiting.unfinished_scenes(reader):
        unfinished[scene.campaign_id].append(scene)
    members = {member.campaign_id: member for member in active}

    def game(pk: int, title: str) -> Game:
        scenes, turn, since = unfinished[pk], *_turn(members.get(pk), owed[pk], awaited.get(pk, []))
        in_story = [scene for scene in scenes if not scene.is_talk]
        return Game(
            link=Link(title, path_to("campaign", pk)),
            moves=owed[pk],
            turn=turn,
            since=since,
            unread=_unread([scene for scene in in_story if scene.followed]),
            talk=_unread([scene for scene in scenes if scene.is_talk]),
            elsewhere=_unread([scene for scene in in_story if not scene.followed]),
        )

    titles = followed | {pk: member.campaign_title for pk, member in members.items()}
    games = (game(pk, title) for pk, title in titles.items())
    return tuple(sorted(games, key=lambda g: (not g.moves, not g.unread, g.link.label.casefold())))


def _turn(member: Any, owed: int, awaited: list[Any]) -> tuple[str, datetime | None]:
    """Whose turn it is in a game, in words, and since when if it is someone else's."""
    if member and member.paused:
        return _("paused"), None
    if owed:
        return _("your turn"), None
    if member and member.away:
        return _("you are away"), None
    if not awaited:
        return _("nobody is awaited"), None
    names = (w.subject or (w.username if w.kind == "reply" else the_gm()) for w in awaited)
    return others_turn(list(dict.fromkeys(names))), min(wait.since for wait in awaited)


def _unread(scenes: list[Any]) -> Unread | None:
    if not scenes:
        return None
    first: Scene = scenes[0]
    return Unread(first.get_absolute_url(), sum(scene.unread for scene in scenes))


def _closed_campaign(member: Any) -> ClosedCampaign:
    return ClosedCampaign(member.campaign_title, member.get_status_display(), member.verdict)
