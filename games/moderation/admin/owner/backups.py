from contextlib import suppress

from django.conf import settings
from django.http import FileResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from games.models import LogRecord
from games.models.moderation import LogAction
from games.moderation.actions import backups
from games.moderation.forms import BackupForm
from games.views.respond import Request, posted

LONGEST_WAIT = 50  # Many proxies give up on an answer after a minute.
_CHUNK_BYTES = 2**18


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: Request) -> HttpResponseBase:
    form = BackupForm(posted(request), kept := backups.kept())
    if form.is_valid():
        named = (each for each in kept if each.path.name == form.cleaned_data["which"])
        if backup := next(named, None) or backups.make_now(LONGEST_WAIT):
            with suppress(FileNotFoundError):
                return _download(request, backup)
        if not backups.is_asked_for():
            form.add_error(None, _("No backup was made."))
    context = {
        "title": _("Backups"),
        "form": form,
        "nights": settings.NIGHTLY_BACKUPS,
        "hour": backups.NIGHTLY_HOUR,
        "is_being_made": backups.is_asked_for(),
        "failure": backups.failure(),
    }
    return render(request, "moderation/backups.html", context, status=422 if form.errors else 200)


def _download(request: Request, backup: backups.Backup) -> FileResponse:
    response = FileResponse(
        backup.path.open("rb"), as_attachment=True, content_type="application/zip"
    )
    response.block_size = _CHUNK_BYTES
    LogRecord.objects.create(actor=request.user, deed=LogAction.BACKUP, subject=backup.path.name)
    return response
