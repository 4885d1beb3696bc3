"""Pictures are stored before the campaign is locked, as a remote storage may be slow."""

import logging
import re
import secrets
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage, default_storage
from django.db.models import Exists, OuterRef, Q, QuerySet, Sum, TextField
from django.db.models.fields.files import FieldFile
from django.db.models.functions import Cast
from django.dispatch import Signal
from django.template.defaultfilters import floatformat
from django.urls import reverse
from django.utils import timezone

from games.access.viewer import Viewer
from games.actions import news
from games.actions.change import Change
from games.actions.scene import timeline
from games.markup.rendered import without_picture
from games.models import Character, Draft, Entry, Picture, Reference, Scene
from games.queries.disk import require_disk_room
from games.queries.pictures import storage_used
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _

logger = logging.getLogger(__name__)
# Reports each stored picture file, so that clean-up can later delete it if it is unused.
picture_stored = Signal()

NewFile = str | None
"""The stored name of a new picture, "" to remove the old one, or None to keep it."""

_RENDERED = ("html", "ooc_html", "gm_note_html")
UNSENT_SHARE = 0.1
IN_TEXTS = "pictures"


@dataclass(frozen=True)
class Redrawn:
    """An upload re-encoded as WebP. `whole` is a full-size copy, if `content` was scaled down."""

    content: bytes
    width: int
    height: int
    whole: bytes = b""

    @property
    def size(self) -> int:
        return len(self.content) + len(self.whole)


def store_picture(viewer: Viewer, upload: Redrawn | bool | None, folder: str) -> NewFile:
    if isinstance(upload, Redrawn):
        return add_picture(viewer, upload, folder).file.name
    return "" if upload is False else None


def add_picture(viewer: Viewer, upload: Redrawn, folder: str = IN_TEXTS) -> Picture:
    _require_room(viewer, upload.size)
    return keep_picture(upload, folder, campaign=viewer.campaign, uploader=viewer.user)


def keep_picture(upload: Redrawn, folder: str, **fields: object) -> Picture:
    if isinstance(default_storage, FileSystemStorage):
        require_disk_room(Path(default_storage.location), upload.size)
    names: list[str] = []
    try:
        for content in (upload.content, *filter(None, [upload.whole])):
            names.append(_stored(content, folder))
        return Picture.objects.create(
            key=f"{secrets.token_hex(8)}-{upload.width}x{upload.height}",
            file=names[0],
            whole=names[1] if upload.whole else "",
            size=upload.size,
            **fields,
        )
    except Exception:
        delete_files(names)
        raise


def delete_files(names: Iterable[str]) -> None:
    """Deletes files at once, without the usual delay that protects a running backup."""
    for name in filter(None, names):
        with suppress(Exception):
            default_storage.delete(name)


def _require_room(viewer: Viewer, size: int) -> None:
    if storage_used(viewer.campaign) + size > settings.CAMPAIGN_STORAGE_BYTES:
        raise Refusal(
            "storage_full",
            _(
                "This campaign's %(most)s MB are used up. A GM can delete some pictures under "
                "Settings → Pictures, or the site's owner can give it more room."
            ),
            most=floatformat(settings.CAMPAIGN_STORAGE_BYTES / 2**20, -1),
        )
    _require_few_unsent(viewer)
    key = f"pictures:{viewer.user_id}:{timezone.now():%Y%m%d}"
    if not cache.add(key, 1, 24 * 3600) and cache.incr(key) > settings.PICTURES_PER_DAY:
        raise Refusal(
            "too_many_pictures",
            _("One account may save %(most)s pictures a day. Send this without the picture."),
            most=settings.PICTURES_PER_DAY,
        )


def _require_few_unsent(viewer: Viewer) -> None:
    """Limits a user's uploaded but unposted pictures: they use storage, yet no GM can see them."""
    mine = _unsent().filter(campaign=viewer.campaign, uploader=viewer.user)

    def too_many() -> bool:
        taken = mine.aggregate(size=Sum("size", default=0))["size"]
        return bool(taken >= settings.CAMPAIGN_STORAGE_BYTES * UNSENT_SHARE)

    if not too_many():
        return
    mine.filter(~_in_a_draft(), created__lt=timezone.now() - timedelta(hours=1)).delete()
    if too_many():
        raise Refusal(
            "too_many_unsent",
            _(
                "You have added many pictures and sent none of them. Send them, or take them out "
                "of your drafts and try again in an hour."
            ),
        )


def _stored(content: bytes, folder: str) -> str:
    name = f"{folder}/{secrets.token_hex(16)}.webp"
    try:
        name = default_storage.save(name, ContentFile(content))
    except Exception as error:
        delete_files([name])
        logger.error("A picture could not be stored: %r", error)
        raise Refusal(
            "storage_failed",
            _("The picture could not be stored. Try again later, or send this without it."),
        ) from None
    picture_stored.send(sender=None, name=name)
    return name


def replace_picture(field: FieldFile, picture: NewFile) -> None:
    """Replaces a picture but leaves the old file for later clean-up, as a backup may be running."""
    if picture is not None:
        old = field.name or ""
        # A ready-made hero shares its portrait with the copy that a player took.
        if not old or Character.objects.filter(portrait=old).count() < 2:
            Picture.objects.filter(file=old).delete()
        field.name = picture


def change_cover(change: Change, picture: Picture | None) -> None:
    """Keeps a campaign's new cover, and deletes the old one unless a text or a map shows it too."""
    campaign = change.campaign
    shown = Reference.objects.filter(campaign=campaign, kind=Reference.Kind.PICTURE)
    old = campaign.pictures.filter(pk=campaign.cover_id, maps=None)
    old.exclude(pk__in=shown.values("target")).delete()
    if picture:
        picture.sent = True
        picture.save(update_fields=["sent"])


def delete_picture(change: Change, picture: Picture) -> str:
    """Deletes a picture, leaving its alt text in the posts that showed it."""
    change.require(change.viewer.is_gm and picture.sent)
    if shown := picture.maps.first():
        message = _("This is the map “%(title)s”. Delete the map, or give it another picture.")
        raise Refusal("is_a_map", message, title=shown.title)
    if picture.uploader_id in roster(change.campaign).usernames:
        home = change.campaign.get_absolute_url()
        news.tell(change, [picture.uploader_id], "picture_deleted", home)
    _take_out_of_entries(change, picture)
    change.update_table()
    picture.delete()
    return reverse("pictures", args=[change.campaign.pk])


def _take_out_of_entries(change: Change, picture: Picture) -> None:
    """Removes the picture from the entries that show it, so that open pages drop it too."""
    showing = Reference.objects.filter(
        campaign=change.campaign, kind=Reference.Kind.PICTURE, target=picture.key
    )
    markup = re.compile(rf"!\[([^\[\]]*)\]\([^()\s]*/pictures/{picture.key}/[^()\s]*\)")
    for entry in Entry.objects.filter(pk__in=showing.values("entry")).select_related("scene"):
        rendered = {name: without_picture(getattr(entry, name), picture.key) for name in _RENDERED}
        # Events store markup and not HTML, so remove the picture from their markup too.
        data = {k: markup.sub(r"\1", v) if isinstance(v, str) else v for k, v in entry.data.items()}
        same_html = (entry.html, entry.ooc_html) == (rendered["html"], rendered["ooc_html"])
        only_in_note = same_html and entry.data == data
        only = {entry.author_id or 0} if only_in_note else None
        timeline.touch(change, entry, only=only, data=data, **rendered)


def _unsent() -> QuerySet[Picture]:
    """Pictures that were never in a submitted text, and are neither a portrait nor a banner."""
    portraits, banners = Character.objects.values("portrait"), Scene.objects.values("picture")
    return Picture.objects.filter(sent=False).exclude(Q(file__in=portraits) | Q(file__in=banners))


def _in_a_draft() -> Exists:
    drafts = Draft.objects.alias(typed=Cast("fields", TextField()))
    return Exists(drafts.filter(user=OuterRef("uploader"), typed__contains=OuterRef("key")))


def forget_unsent(now: datetime) -> None:
    since = now - timedelta(days=settings.UNUSED_FILE_DAYS)
    _unsent().filter(~_in_a_draft(), created__lt=since).delete()
