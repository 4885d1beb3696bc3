import logging

from django.db.models import Sum
from django.db.models.fields.files import FieldFile

from games.models import Campaign

logger = logging.getLogger(__name__)


def read_picture(picture: FieldFile) -> bytes | None:
    """The picture's bytes: empty if there is no such file, and None if the storage failed."""
    if not picture:
        return b""
    try:
        with picture.storage.open(picture.name or "") as file:
            return bytes(file.read())
    except FileNotFoundError:
        return b""
    # Catch everything, as storage backends such as S3 raise errors that are not OSErrors.
    except Exception as error:
        logger.warning("The storage did not give the picture %s: %r", picture.name, error)
        return None


def storage_used(campaign: Campaign) -> int:
    pictures = campaign.pictures.aggregate(size=Sum("size", default=0))["size"]
    return int(pictures) + campaign.imported_bytes
