"""Drafts and read marks. They are one person's own, so they take no campaign lock."""

from contextlib import suppress

from django.db import OperationalError, transaction

from games.access.viewer import Viewer
from games.models import Draft, ReadMark, Receipt, Scene


def card_id(kind: str, seat: object, ref: object) -> str:
    """The name of a move's form, and so of its draft."""
    return f"{kind}-{seat}-{ref}"


def save_draft(
    viewer: Viewer, scene: Scene, form: str, key: str, fields: dict[str, list[str]]
) -> bool:
    """False if that form has been sent, so that a late save cannot bring its draft back."""
    with transaction.atomic():
        # Sending a post updates this row, so the two cannot pass each other.
        Scene.objects.select_for_update(no_key=True).filter(pk=scene.pk).values_list("pk").get()
        if Receipt.objects.filter(user=viewer.user_id, key=key).exists():
            return False
        Draft.objects.bulk_create(
            [Draft(user=viewer.user, scene=scene, form=form, fields=fields)],
            update_conflicts=True,
            update_fields=["fields"],
            unique_fields=["user", "scene", "form"],
        )
    return True


def discard_draft(viewer: Viewer, scene: Scene, form: str) -> None:
    Draft.objects.filter(user=viewer.user_id, scene=scene, form=form).delete()


def try_to_mark_read(viewer: Viewer, scene: Scene, seq: int) -> None:
    """A full disk must not stop people from reading."""
    with suppress(OperationalError):
        if not ReadMark.objects.filter(user=viewer.user_id, scene=scene, seq__lt=seq).update(
            seq=seq
        ):
            ReadMark.objects.bulk_create(
                [ReadMark(user=viewer.user, scene=scene, seq=seq)], ignore_conflicts=True
            )
