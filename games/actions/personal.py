"""Writes to one user's own data, such as read marks. None takes the campaign's lock."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet

from games.access.viewer import Viewer
from games.live import publish
from games.models import Campaign, Follower, Mention, News, ReadMark, Scene, Subscription, User
from games.queries.timeline import unread_posts

PATIENCE_MS = 500


@contextmanager
def impatiently() -> Iterator[None]:
    """Shortens SQLite's busy timeout, for background writes that the user did not ask for."""
    if connection.vendor != "sqlite":
        yield
        return
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {PATIENCE_MS}")
        try:
            yield
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual}")


@contextmanager
def _if_possible() -> Iterator[None]:
    with suppress(OperationalError), impatiently():
        yield


def try_to_mark_read(
    viewer: Viewer, scene: Scene, last: int, first: int = 0, story_only: bool = False
) -> None:
    """Marks entries `first` to `last` as read. The read mark never skips an unread post."""
    assert viewer.user is not None
    if story_only:
        asides = unread_posts(viewer, scene).filter(html="", seq__lte=last).order_by("seq")
        last = next((seq - 1 for seq in asides.values_list("seq", flat=True)[:1]), last)
    with _if_possible():
        if first and unread_posts(viewer, scene).filter(seq__lt=first).exists():
            on_screen = {"entry__scene": scene, "entry__seq__range": (first, last)}
            Mention.objects.filter(user=viewer.user, **on_screen).update(seen=True)
            mark_news_read(viewer.user, News.objects.filter(**on_screen))
            return
        earlier = ReadMark.objects.filter(user=viewer.user, scene=scene, seq__lt=last)
        if not earlier.update(seq=last):
            ReadMark.objects.bulk_create(
                [ReadMark(user=viewer.user, scene=scene, seq=last)], ignore_conflicts=True
            )
        mark_news_read(viewer.user, News.objects.filter(entry__scene=scene, entry__seq__lte=last))


def mark_news_read(user: User, news: QuerySet[News]) -> None:
    if news.filter(user=user, read=False).update(read=True):
        transaction.on_commit(lambda: publish.send([publish.inbox_changed(user.pk)]))


def try_to_mark_news_read(user: User, news: News) -> None:
    with _if_possible():
        mark_news_read(user, News.objects.filter(pk=news.pk))


def note_device(user: User, language: str, zone: str) -> None:
    """Stores the browser's language and time zone, so that notices can use them later."""
    seen = {
        "device_language": user.device_language if user.language else language,
        "device_zone": user.device_zone if user.time_zone or not zone else zone,
    }
    if seen != {name: getattr(user, name) for name in seen}:
        with _if_possible():
            User.objects.filter(pk=user.pk).update(**seen)


def follow_campaign(user: User, campaign: Campaign, follows: bool) -> None:
    if follows:
        Follower.objects.get_or_create(user=user, campaign=campaign)
    else:
        Follower.objects.filter(user=user, campaign=campaign).delete()
    transaction.on_commit(lambda: publish.send([publish.unread_changed(user.pk)]))


def subscribe(user: User, scene: Scene, muted: bool | None) -> None:
    """Follows or mutes a scene. None restores the default: users follow the scenes they are in."""
    if muted is None:
        Subscription.objects.filter(user=user, scene=scene).delete()
    else:
        Subscription.objects.update_or_create(user=user, scene=scene, defaults={"muted": muted})
    transaction.on_commit(lambda: publish.send([publish.unread_changed(user.pk)]))
