import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
from dataclasses import replace
from typing import IO, Any

from django import forms
from django.conf import settings
from django.template.defaultfilters import floatformat
from django.template.loader import render_to_string
from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.actions.pictures import Redrawn
from games.forms import redraw
from games.forms.fields import LineField

logger = logging.getLogger(__name__)
ACCEPTED = "image/jpeg,image/png,image/webp,image/heic,.heic"
REDRAW_SECONDS = 60
PAGE_SIDE, WHOLE_SIDE = 1600, 6000  # The longest sides of stored pictures, in pixels.
# Pictures are decoded one at a time, as a large one takes a few hundred megabytes.
_one_at_a_time = threading.Lock()


def _too_heavy() -> str:
    megabytes = floatformat(settings.UPLOAD_BYTES / 2**20, -1)
    return _("A picture may be %(size)s MB at most.") % {"size": megabytes}


def piece_bytes() -> int:
    """A file that is larger than any picture is sent in pieces of this size."""
    return int(min(8 * 2**20, settings.UPLOAD_BYTES))


def picture_limit() -> dict[str, Any]:
    return {"accept": ACCEPTED, "most_bytes": settings.UPLOAD_BYTES, "refusal": _too_heavy()}


class PictureInput(forms.FileInput):
    def render(self, *args: Any, **options: Any) -> SafeString:
        # Django's form renderer ignores the site's template folder, so render this one directly.
        context = {"input": super().render(*args, **options), **picture_limit()}
        return render_to_string("parts/picture_input.html", context)


class PictureField(forms.FileField):
    """Re-encodes an upload as WebP. With `zoomable`, a larger copy is kept too, for maps."""

    widget = PictureInput(attrs={"accept": ACCEPTED})

    def __init__(
        self,
        *,
        longest_side: int = PAGE_SIDE,
        zoomable: bool = False,
        takes_gif: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(**{"required": False, **options})
        self.longest_side, self.zoomable = longest_side, zoomable
        # An upload that is a GIF is refused, as whoever sends one expects it to move.
        self.formats = (*redraw.FORMATS, "GIF") if takes_gif else redraw.FORMATS

    def to_python(self, data: Any) -> Any:
        upload = super().to_python(data)
        if upload is None:
            return None
        if upload.size > settings.UPLOAD_BYTES:
            raise forms.ValidationError(_too_heavy())
        with _one_at_a_time, tempfile.TemporaryFile() as file:
            shutil.copyfileobj(upload, file)
            shown = _redrawn(file, self.longest_side, self.formats)
            if not self.zoomable or max(shown.width, shown.height) < self.longest_side:
                return shown
            whole = _redrawn(file, WHOLE_SIDE, self.formats)
            is_larger = whole.width * whole.height > shown.width * shown.height
            return replace(shown, whole=whole.content) if is_larger else shown


def _redrawn(file: IO[bytes], longest_side: int, formats: tuple[str, ...]) -> Redrawn:
    # A child process moves the file's offset without Python's buffer knowing, so use lseek.
    file.flush()
    os.lseek(file.fileno(), 0, os.SEEK_SET)
    # Python's -P flag stops files beside the script from shadowing the modules that it imports.
    command = [sys.executable, "-P", redraw.__file__, str(longest_side), *formats]
    try:
        child = subprocess.run(command, stdin=file, capture_output=True, timeout=REDRAW_SECONDS)
    except (OSError, subprocess.TimeoutExpired) as error:
        failure = str(error)
    else:
        match child.returncode:
            case redraw.Exit.DONE:
                width, height = child.stderr.split()[-2:]
                return Redrawn(child.stdout, int(width), int(height))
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


class UploadForm(forms.Form):
    upload = PictureField(label=gettext_lazy("Picture"), zoomable=True, required=True)
    description = LineField(label=gettext_lazy("Description"), max_length=300, required=False)
