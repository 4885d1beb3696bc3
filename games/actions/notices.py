"""Queueing notices (email, push and the like) in the transaction of the action that causes them."""

from collections.abc import Iterable

from games.actions.change import Change
from games.models import Entry, News, Notice, User, Wait
from games.notice_channels.registry import channels_on

_CHOSEN_APART = ("mention", "reacted")  # The kinds of news that have a setting of their own.


def wants(user: User, kind: str) -> bool:
    if kind == "test":
        return True
    if kind == "post":
        return user.notify_posts
    if kind == "mention":
        return user.notify_mentions or user.notify_posts
    return user.notify_reactions if kind == "reacted" else user.notify_moves


def about_waits(change: Change, kind: str, waits: Iterable[Wait]) -> None:
    if kind == "move" and change.campaign.in_person:
        waits = [wait for wait in waits if not _is_said_at_the_table(wait)]
    most_urgent = {wait.user_id: wait.pk for wait in sorted(waits, key=lambda wait: -wait.urgency)}
    notices = [Notice(user_id=user, kind=kind, wait_id=pk) for user, pk in most_urgent.items()]
    _queue(change, notices)


def _is_said_at_the_table(wait: Wait) -> bool:
    """In-person play needs no notices about an open scene, except for a requested reply."""
    return bool(wait.scene and wait.scene.is_open) and wait.kind != "reply"


def about_post(change: Change, kind: str, entry: Entry, users: Iterable[int]) -> None:
    _queue(change, [Notice(user_id=user, kind=kind, entry=entry) for user in users])


def about_news(change: Change, news: Iterable[News]) -> None:
    notices = [
        Notice(
            user_id=row.user_id, kind=row.kind if row.kind in _CHOSEN_APART else "news", news=row
        )
        for row in news
    ]
    _queue(change, notices)


def _queue(change: Change, notices: list[Notice]) -> None:
    notices = [notice for notice in notices if notice.user_id != change.viewer.user_id]
    channels = channels_on()
    if not notices or not channels:
        return
    users = User.objects.in_bulk([notice.user_id for notice in notices])
    wanted = [notice for notice in notices if wants(users[notice.user_id], notice.kind)]
    reached: dict[int, list[tuple[str, int | None]]] = {pk: [] for pk in users}
    for channel in channels:
        for user_id, device in channel.recipients(users.values()):
            reached[user_id].append((channel.key, device))
    Notice.objects.bulk_create(
        Notice(
            user_id=notice.user_id,
            kind=notice.kind,
            wait_id=notice.wait_id,
            entry=notice.entry,
            news=notice.news,
            channel=key,
            device=device,
            next_try=change.now,
        )
        for notice in wanted
        for key, device in reached[notice.user_id or 0]
    )
