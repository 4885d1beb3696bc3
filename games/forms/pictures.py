import io
import secrets
import threading
from typing import Any

from django import forms
from django.conf import settings
from django.core.files.base import ContentFile, File
from django.utils.translation import gettext as _

MOST_PIXELS = 60_000_000
_one_at_a_time = threading.Lock()  # A large picture takes a few hundred megabytes to decode.


class PictureField(forms.FileField):
    """Gives a fresh WebP: upright, resized and with no metadata."""

    widget = forms.FileInput(attrs={"accept": "image/jpeg,image/png,image/webp,image/heic,.heic"})

    def __init__(self, *, longest_side: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.longest_side = longest_side

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        if upload is None:
            return None
        if upload.size > settings.UPLOAD_BYTES:
            raise forms.ValidationError(
                _("A picture may be %(size)s MB at most.")
                % {"size": settings.UPLOAD_BYTES // 2**20}
            )
        with _one_at_a_time:
            return ContentFile(_redraw(upload, self.longest_side), f"{secrets.token_hex(16)}.webp")


def _redraw(upload: File[bytes], longest_side: int) -> bytes:
    # Loaded on first use: most processes never need the memory that these take.
    import pillow_heif
    from PIL import Image, ImageOps

    pillow_heif.register_heif_opener()
    too_large = forms.ValidationError(_("A picture may have 60 megapixels at most."))
    try:
        with Image.open(upload, formats=("JPEG", "PNG", "WEBP", "HEIF")) as source:
            if source.width * source.height > MOST_PIXELS:
                raise too_large
            source.thumbnail((longest_side, longest_side))
            picture = ImageOps.exif_transpose(source).convert(
                "RGBA" if source.has_transparency_data else "RGB"
            )
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise forms.ValidationError(
            _("That is not a JPEG, PNG, WebP or HEIC picture, or it is damaged.")
        ) from None
    picture.info.clear()
    output = io.BytesIO()
    picture.save(output, "WEBP", quality=82)
    return output.getvalue()


def upload_from(cleaned: dict[str, Any], name: str) -> Any:
    return cleaned.get(name) or (False if cleaned.get("remove_picture") else None)
