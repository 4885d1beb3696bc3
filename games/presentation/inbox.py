from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.urls import reverse
from django.utils.safestring import SafeString

from games.models import Membership, Mention, News
from games.presentation.links import Link, link_to
from games.presentation.pitch import Cover, cover
from games.presentation.scene.turns import my_turn
from games.queries import inbox as awaiting
from games.templatetags.news import news_line
from games.templatetags.openphase import unmarked
from games.templatetags.wording import wait_label

MOST_MOVES, MOST_ELSEWHERE = 30, 5


@dataclass(frozen=True)
class AwaitedMove:
    link: Link
    title: str
    turn: str
    subject: str
    where: tuple[str, ...]
    due: datetime | None


@dataclass(frozen=True)
class NewsItem:
    pk: int
    line: SafeString
    reason: str
    source: tuple[str, ...]
    created: datetime


@dataclass(frozen=True)
class MentionRow:
    link: Link
    author: str
    created: datetime


@dataclass(frozen=True)
class UnreadScene:
    link: Link
    campaign: str
    unread: int


@dataclass(frozen=True)
class JoinedCampaign:
    link: Link
    cover: Cover
    role: str
    away: bool


@dataclass(frozen=True)
class ClosedCampaign:
    title: str
    status: str
    verdict: str


@dataclass(frozen=True)
class Inbox:
    moves: tuple[AwaitedMove, ...]
    more_moves: int
    news: tuple[NewsItem, ...]
    mentions: tuple[MentionRow, ...]
    unread: tuple[UnreadScene, ...]
    elsewhere: tuple[UnreadScene, ...]
    campaigns: tuple[JoinedCampaign, ...]
    closed: tuple[ClosedCampaign, ...]
    asking: bool


def inbox_of(user_id: int) -> Inbox:
    memberships = awaiting.memberships(user_id)
    active = [member for member in memberships if member.status == Membership.Status.ACTIVE]
    closed = [member for member in memberships if _is_worth_telling(member)]
    scenes = awaiting.unfinished_scenes(user_id, active)
    followed = [scene for scene in scenes if scene.followed]
    elsewhere = [scene for scene in scenes if not scene.followed][:MOST_ELSEWHERE]
    unread = awaiting.unread_counts(user_id, active, [s.pk for s in (*followed, *elsewhere)])
    waits = awaiting.waits(user_id)

    def lines(scenes: list[Any]) -> tuple[UnreadScene, ...]:
        return tuple(UnreadScene(link_to(s), s.campaign_title, unread.get(s.pk, 0)) for s in scenes)

    return Inbox(
        moves=tuple(map(_move, waits[:MOST_MOVES])),
        more_moves=len(waits[MOST_MOVES:]),
        news=tuple(map(_news_item, awaiting.news(user_id))),
        mentions=tuple(map(_mention, awaiting.mentions(user_id, active))),
        unread=lines(followed),
        elsewhere=lines(elsewhere),
        campaigns=tuple(map(_joined_campaign, active)),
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
    return NewsItem(news.pk, news_line(news), unmarked(news.reason), source, news.created)


def _mention(mention: Mention) -> MentionRow:
    entry = mention.entry
    link = Link(str(entry.scene), entry.get_absolute_url())
    return MentionRow(link, str(entry.author or ""), entry.created)


# The inbox's row builders take `Any`, as their model instances carry query annotations.


def _move(wait: Any) -> AwaitedMove:
    return AwaitedMove(
        link=Link(wait_label(wait.ruleset, wait.kind), wait.url),
        title=wait.scene_title or wait.campaign_title,
        turn=my_turn(wait.kind),
        subject=wait.subject,
        where=_known(wait.scene_title and wait.campaign_title, wait.about),
        due=wait.due,
    )


def _joined_campaign(member: Any) -> JoinedCampaign:
    link = Link(member.campaign_title, reverse("campaign", args=[member.campaign_id]))
    return JoinedCampaign(link, cover(member.campaign_id), member.get_role_display(), member.away)


def _closed_campaign(member: Any) -> ClosedCampaign:
    return ClosedCampaign(member.campaign_title, member.get_status_display(), member.verdict)
