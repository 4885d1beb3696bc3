import logging
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from typing import IO, Any

from django import forms
from django.conf import settings
from django.core.files.base import ContentFile
from django.template.defaultfilters import floatformat
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _

from games.forms import redraw

logger = logging.getLogger(__name__)
REDRAW_SECONDS = 60
_one_at_a_time = threading.Lock()  # A large picture takes a few hundred megabytes to decode.


def _too_heavy() -> str:
    megabytes = floatformat(settings.UPLOAD_BYTES / 2**20, -1)
    return _("A picture may be %(size)s MB at most.") % {"size": megabytes}


class PictureInput(forms.FileInput):
    """Turns down a file that is too large as soon as it is chosen."""

    def render(self, *args: Any, **options: Any) -> SafeString:
        # The forms' own renderer does not look in the site's templates.
        context = {
            "input": super().render(*args, **options),
            "most_bytes": settings.UPLOAD_BYTES,
            "refusal": _too_heavy(),
        }
        return render_to_string("parts/picture_input.html", context)


class PictureField(forms.FileField):
    """Gives a fresh WebP: upright, resized, in sRGB and with no metadata."""

    widget = PictureInput(attrs={"accept": "image/jpeg,image/png,image/webp,image/heic,.heic"})

    def __init__(self, *, longest_side: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.longest_side = longest_side

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        if upload is None:
            return None
        if upload.size > settings.UPLOAD_BYTES:
            raise forms.ValidationError(_too_heavy())
        with _one_at_a_time, tempfile.TemporaryFile() as file:
            shutil.copyfileobj(upload, file)
            file.seek(0)
            return ContentFile(_redrawn(file, self.longest_side), f"{secrets.token_hex(16)}.webp")


def _redrawn(file: IO[bytes], longest_side: int) -> bytes:
    # -P keeps the modules beside the program from shadowing any that it imports.
    command = [sys.executable, "-P", redraw.__file__, str(longest_side)]
    try:
        child = subprocess.run(command, stdin=file, capture_output=True, timeout=REDRAW_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        failure = str(error)
    else:
        match child.returncode:
            case redraw.Exit.DONE:
                return child.stdout
            case redraw.Exit.TOO_MANY_PIXELS:
                raise forms.ValidationError(_("A picture may have 60 megapixels at most."))
            case redraw.Exit.DAMAGED:
                raise forms.ValidationError(
                    _("That is not a JPEG, PNG, WebP or HEIC picture, or it is damaged.")
                )
        failure = f"exit status {child.returncode} {child.stderr.decode(errors='replace')}"
    logger.warning("A picture was not redrawn, most likely for lack of memory: %s", failure)
    raise forms.ValidationError(
        _("The server could not cope with this picture. Try a smaller one.")
    )


def upload_from(cleaned: dict[str, Any], name: str) -> Any:
    return cleaned.get(name) or (False if cleaned.get("remove_picture") else None)
