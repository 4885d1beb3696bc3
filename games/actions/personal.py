"""Drafts, read marks and the like. They are one person's own, so they take no campaign lock."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.db import OperationalError, connection, transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from games.access.viewer import Viewer
from games.live import publish
from games.models import Draft, News, ReadMark, Receipt, Scene, User
from games.rules.refusal import Refusal
from games.rules.translatable import _

PATIENCE_MS = 500
LEAST_DRAFT_SIZE = 1024  # So that the allowance bounds the number of drafts too.


@contextmanager
def _impatiently() -> Iterator[None]:
    """A write that a person did not ask for gives up soon if SQLite's one write lock is held."""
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
    """Neither a held lock nor a full disk may stop people from reading."""
    with suppress(OperationalError), _impatiently():
        yield


def card_id(kind: str, seat: object, target_id: object) -> str:
    """The name of a move's form, and so of its draft."""
    return f"{kind}-{seat}-{target_id}"


def save_draft(
    viewer: Viewer, scene: Scene, form: str, key: str, fields: dict[str, list[str]]
) -> bool:
    """False if that form has been sent, so that a late save cannot bring its draft back."""
    size = max(len(json.dumps(fields)), LEAST_DRAFT_SIZE)
    with _impatiently(), transaction.atomic():
        # Sending a post updates this row, so the two cannot pass each other.
        Scene.objects.select_for_update(no_key=True).filter(pk=scene.pk).values_list("pk").get()
        if Receipt.objects.filter(user=viewer.user_id, key=key).exists():
            return False
        others = Draft.objects.filter(user=viewer.user_id).exclude(scene=scene, form=form)
        if (
            size + others.aggregate(size=Sum("size", default=0))["size"]
            > settings.DRAFT_BYTES_PER_USER
        ):
            raise Refusal(
                "drafts_full",
                _("Your drafts fill their room on the server, so this one stays on this device."),
            )
        draft = Draft(
            user=viewer.user, scene=scene, form=form, fields=fields, size=size, saved=timezone.now()
        )
        Draft.objects.bulk_create(
            [draft],
            update_conflicts=True,
            update_fields=["fields", "size", "saved"],
            unique_fields=["user", "scene", "form"],
        )
    return True


def discard_draft(viewer: Viewer, scene: Scene, form: str) -> None:
    Draft.objects.filter(user=viewer.user_id, scene=scene, form=form).delete()


def try_to_mark_read(viewer: Viewer, scene: Scene, seq: int) -> None:
    assert viewer.user is not None
    with _if_possible():
        earlier = ReadMark.objects.filter(user=viewer.user, scene=scene, seq__lt=seq)
        if not earlier.update(seq=seq):
            ReadMark.objects.bulk_create(
                [ReadMark(user=viewer.user, scene=scene, seq=seq)], ignore_conflicts=True
            )
        mark_news_read(viewer.user, News.objects.filter(entry__scene=scene, entry__seq__lte=seq))


def mark_news_read(user: User, news: QuerySet[News]) -> None:
    if news.filter(user=user, read=False).update(read=True):
        transaction.on_commit(lambda: publish.send([publish.inbox_changed(user.pk)]))


def try_to_mark_news_read(user: User, news: News) -> None:
    with _if_possible():
        mark_news_read(user, News.objects.filter(pk=news.pk))


def note_device(user: User, language: str, zone: str) -> None:
    """Notices go out when no device is at hand, so they follow the one that was used last."""
    seen = {
        "device_language": user.device_language if user.language else language,
        "device_zone": user.device_zone if user.time_zone or not zone else zone,
    }
    if seen != {name: getattr(user, name) for name in seen}:
        with _if_possible():
            User.objects.filter(pk=user.pk).update(**seen)
