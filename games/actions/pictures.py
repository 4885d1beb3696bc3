from django.core.files.base import ContentFile
from django.db.models.fields.files import FieldFile

Upload = ContentFile | bool | None
"""A new picture, False to remove the old one, or None to keep it."""


def replace_picture(field: FieldFile, upload: Upload) -> None:
    """The old file stays, since a backup under way may still need it."""
    if isinstance(upload, ContentFile):
        field.save(upload.name or "", upload, save=False)
    elif upload is False:
        field.name = ""
