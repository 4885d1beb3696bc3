"""Queueing notices, in the same transaction as their cause."""

from collections.abc import Iterable

from django.conf import settings

from games.actions.change import Change
from games.models import Entry, News, Notice, User, Wait

_PREFERENCE = {"mention": "notify_mentions", "post": "notify_posts"}


def are_on() -> bool:
    return settings.EMAIL_ON or bool(settings.TELEGRAM_TOKEN)


def wants(user: User, kind: str, channel: str) -> bool:
    wanted = getattr(user, _PREFERENCE.get(kind, "notify_moves")) or (
        kind == "mention" and user.notify_posts
    )
    if channel == Notice.EMAIL:
        return bool(wanted and settings.EMAIL_ON and user.notify_by_email and user.email)
    return bool(wanted and settings.TELEGRAM_TOKEN and user.telegram_chat)


def about_waits(change: Change, kind: str, waits: Iterable[Wait]) -> None:
    """One notice a person: it leads to the page where all their moves are."""
    most_urgent = {wait.user_id: wait.pk for wait in sorted(waits, key=lambda wait: -wait.urgency)}
    _queue(
        change, [Notice(user_id=user, kind=kind, wait_id=pk) for user, pk in most_urgent.items()]
    )


def about_post(change: Change, kind: str, entry: Entry, users: Iterable[int]) -> None:
    _queue(change, [Notice(user_id=user, kind=kind, entry=entry) for user in users])


def about_news(change: Change, news: Iterable[News]) -> None:
    _queue(
        change,
        [
            Notice(
                user_id=row.user_id, kind="mention" if row.kind == "mention" else "news", news=row
            )
            for row in news
        ],
    )


def _queue(change: Change, notices: list[Notice]) -> None:
    notices = [notice for notice in notices if notice.user_id != change.viewer.user_id]
    if not notices or not are_on():
        return
    users = User.objects.in_bulk([notice.user_id for notice in notices])
    Notice.objects.bulk_create(
        Notice(
            user_id=n.user_id,
            kind=n.kind,
            wait_id=n.wait_id,
            entry=n.entry,
            news=n.news,
            channel=channel,
            next_try=change.now,
        )
        for n in notices
        for channel in (Notice.EMAIL, Notice.TELEGRAM)
        if wants(users[n.user_id], n.kind, channel)
    )
