"""Writes to one user's own data, such as read marks. None takes the campaign's lock."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

from django.db import OperationalError, connection, transaction
from django.db.models import F, Q, QuerySet

from games.access.viewer import Viewer
from games.live import publish
from games.models import Campaign, Follower, Mention, News, ReadMark, Scene, Subscription, User
from games.queries.prepared import prepared
from games.queries.timeline import read_marks, unread_posts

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


@dataclass(frozen=True)
class Stretch:
    """The entries from `first` to `last`, which a signed-in reader has had on screen."""

    viewer: Viewer
    last: int
    first: int = 0
    story_only: bool = False


@prepared
def _news_of_entries(scene: int, users: tuple[int, ...]) -> QuerySet[News]:
    unread = News.objects.filter(user__in=users, read=False, entry__scene=scene)
    return unread.only("user").annotate(seq=F("entry__seq"))


def try_to_mark_read(scene: Scene, *stretches: Stretch) -> None:
    """Moves read marks on, but never past an unread post. Many cost little more than one."""
    users = tuple(sorted({each.viewer.user_id or 0 for each in stretches}))
    with _if_possible():
        stored = dict(read_marks(scene.pk, users))
        marks, seen = dict(stored), []
        for each in stretches:
            user = each.viewer.user_id or 0
            seqs = _counted_as_read(scene, each, marks.get(user, 0))
            if seqs.start:
                on_screen = Q(entry__scene=scene, entry__seq__range=(seqs.start, seqs.stop - 1))
                Mention.objects.filter(on_screen, user=user).update(seen=True)
            else:
                marks[user] = max(marks.get(user, 0), seqs.stop - 1)
            seen.append((user, seqs))
        _store_marks(scene, marks, stored)
        if told := [
            item
            for item in _news_of_entries(scene.pk, users)
            if any(user == item.user_id and vars(item)["seq"] in seqs for user, seqs in seen)
        ]:
            News.objects.filter(pk__in=[item.pk for item in told]).update(read=True)
            _recount_inboxes(*{item.user_id for item in told})


def _counted_as_read(scene: Scene, stretch: Stretch, read: int) -> range:
    """It starts at 0 if no unread post lies before the stretch."""
    viewer, first, last = stretch.viewer, stretch.first, stretch.last
    if stretch.story_only:
        asides = unread_posts(viewer, scene, read).filter(html="", seq__lte=last).order_by("seq")
        last = next((seq - 1 for seq in asides.values_list("seq", flat=True)[:1]), last)
    skips = first > read and unread_posts(viewer, scene, read).filter(seq__lt=first).exists()
    return range(first if skips else 0, last + 1)


def _store_marks(scene: Scene, marks: Mapping[int, int], stored: Mapping[int, int]) -> None:
    new = [ReadMark(user_id=u, scene=scene, seq=marks[u]) for u in marks.keys() - stored.keys()]
    ReadMark.objects.bulk_create(new, ignore_conflicts=True)
    moved = {user: seq for user, seq in marks.items() if seq != stored.get(user)}
    for seq in set(moved.values()):
        users = [user for user in moved if moved[user] == seq]
        ReadMark.objects.filter(scene=scene, user__in=users, seq__lt=seq).update(seq=seq)


def _recount_inboxes(*users: int) -> None:
    transaction.on_commit(lambda: publish.send([publish.inbox_changed(user) for user in users]))


def mark_news_read(user: int, news: QuerySet[News]) -> None:
    if news.filter(user=user, read=False).update(read=True):
        _recount_inboxes(user)


def try_to_mark_news_read(user: User, news: News) -> None:
    with _if_possible():
        mark_news_read(user.pk, News.objects.filter(pk=news.pk))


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
    _recount_inboxes(user.pk)


def subscribe(user: User, scene: Scene, muted: bool | None) -> None:
    """Follows or mutes a scene. None restores the default: users follow the scenes they are in."""
    if muted is None:
        Subscription.objects.filter(user=user, scene=scene).delete()
    else:
        Subscription.objects.update_or_create(user=user, scene=scene, defaults={"muted": muted})
    transaction.on_commit(lambda: publish.send([publish.unread_changed(user.pk)]))
