"""Pictures are stored before the campaign is locked, as a remote storage may be slow."""

import logging

from django.conf import settings
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db.models.fields.files import FieldFile
from django.dispatch import Signal
from django.utils import timezone

from games.access.viewer import Viewer
from games.rules.refusal import Refusal
from games.rules.translatable import _

logger = logging.getLogger(__name__)
picture_stored = Signal()  # Gives `name`. Its form may yet be refused, and the file never used.

Picture = str | None
"""The stored name of a new picture, "" to remove the old one, or None to keep it."""


def store_picture(viewer: Viewer, upload: ContentFile | bool | None, folder: str) -> Picture:
    if not isinstance(upload, ContentFile):
        return "" if upload is False else None
    key = f"pictures:{viewer.user_id}:{timezone.now():%Y%m%d}"
    if not cache.add(key, 1, 24 * 3600) and cache.incr(key) > settings.PICTURES_PER_DAY:
        raise Refusal(
            "too_many_pictures",
            _("One account may save %(most)s pictures a day. Send this without the picture."),
            most=settings.PICTURES_PER_DAY,
        )
    try:
        name = default_storage.save(f"{folder}/{upload.name}", upload)
    except Exception as error:  # Each storage has errors of its own.
        logger.error("A picture could not be stored: %r", error)
        raise Refusal(
            "storage_failed",
            _("The picture could not be stored. Try again later, or send this without it."),
        ) from None
    picture_stored.send(sender=None, name=name)
    return name


def replace_picture(field: FieldFile, picture: Picture) -> None:
    """The old file is swept away later, since a backup under way may still need it."""
    if picture is not None:
        field.name = picture
