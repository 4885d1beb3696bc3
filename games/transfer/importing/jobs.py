import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from games.actions.campaigns import require_room_to_found
from games.actions.change import already_decided
from games.forms.fields import wording
from games.models import Campaign, Import, User
from games.queries.disk import disk_full, is_disk_full, require_disk_room
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.bundle import too_many_files
from games.transfer.sources.limits import MB, MOST_FILES
from games.transfer.sources.messages import one_line

State = Import.State
UNFINISHED_KEPT_FOR = timedelta(days=1)
SAMPLES = Path(__file__).parents[2] / "adventures"


def begin(user: User, campaign: Campaign | None) -> Import:
    """A user has one import at a time, which limits the disk space that they can take."""
    theirs = Import.objects.filter(user=user)
    if theirs.filter(state__in=Import.WORKING).exists():
        raise Refusal("busy", _("Your earlier import is still at work. Wait for it to end."))
    if campaign is None:
        require_room_to_found(user)
    for unfinished in theirs.filter(state__in=Import.RESTING):
        drop(unfinished)
    job = Import.objects.create(user=user, campaign=campaign)
    job.folder.mkdir(parents=True)
    return job


def drop(job: Import) -> None:
    resting = Import.objects.filter(pk=job.pk, state__in=Import.RESTING)
    if resting.exclude(Import.NEEDS_WORK).delete()[0]:
        shutil.rmtree(job.folder, ignore_errors=True)


def fail(job: Import, why: Refusal) -> None:
    """Marks an import as failed. Its files are deleted first, as the disk may be full."""
    for path in job.folder.glob("*"):
        if path.name != "lock":
            # Windows cannot delete an open file, so a failure to delete is ignored.
            with suppress(OSError):
                path.unlink()
    under_way = Import.objects.filter(pk=job.pk, state__in=Import.UNDER_WAY)
    under_way.update(state=State.FAILED, begun=True, fault=wording(why))
    job.refresh_from_db()


def stop(job: Import) -> None:
    fail(job, Refusal("stopped", _("You stopped this import.")))


@contextmanager
def _storing(job: Import, size: int = 0) -> Iterator[None]:
    """Drops the import and its files if the disk is full."""
    try:
        require_disk_room(job.folder, size)
        yield
    except (OSError, Refusal) as error:
        if not (is_disk_full(error) or getattr(error, "code", "") == "disk_full"):
            raise
        shutil.rmtree(job.folder, ignore_errors=True)
        drop(job)
        raise disk_full() from None


def too_large() -> Refusal:
    message = _("The files of one import may take %(most)s MB together. A zip takes less.")
    return Refusal("too_large", message, most=settings.IMPORT_BYTES // MB)


def receive(job: Import, uploads: Sequence[UploadedFile], number: int = 0, offset: int = 0) -> None:
    """Stores an import's uploads, resuming at byte `offset` of file `number`. Retries are safe."""
    if job.state != State.UPLOADING or number > len(job.files) or not job.folder.exists():
        raise already_decided()
    if number + len(uploads) > MOST_FILES:
        raise too_many_files()
    before = sum((job.folder / path).stat().st_size for _name, path in job.files[:number])
    if before + offset + sum(upload.size or 0 for upload in uploads) > settings.IMPORT_BYTES:
        drop(job)
        raise too_large()
    files = job.files[:number]
    for _name, path in job.files[number + 1 :]:
        (job.folder / path).unlink(missing_ok=True)
    for place, upload in enumerate(uploads, start=number):
        with _storing(job, upload.size or 0), (job.folder / str(place)).open("ab") as file:
            start = offset if place == number else 0
            if file.tell() < start:
                raise already_decided()
            file.truncate(start)
            file.writelines(upload.chunks())
        files.append([one_line(upload.name, 200), str(place)])
    job.set(files=files)


def start(job: Import) -> str:
    sent = sum(path.stat().st_size for path in job.folder.glob("*"))
    return advance(job, State.UPLOADING, state=State.READING, size=sent)


def answer(job: Import, plan: dict[str, Any], read_again: bool = False) -> str:
    state = State.READING if read_again else State.WRITING
    return advance(job, State.ASKING, state=state, plan=plan, fault="", progress=0)


def advance(job: Import, current: str, **fields: Any) -> str:
    """Updates an import only if it is still in the expected state, as forms may be sent twice."""
    Import.objects.filter(pk=job.pk, state=current).update(**fields)
    job.refresh_from_db()
    return job.get_absolute_url()


def load_at_once(user: User, campaign: Campaign | None, name: str, content: Iterable[bytes]) -> str:
    """Imports an adventure copied within this site, skipping the preview."""
    job = begin(user, campaign)
    with _storing(job), (job.folder / "0").open("wb") as file:
        file.writelines(content)
    job.set(files=[[name, "0"]], plan={"at_once": True})
    return start(job)


def load_sample(user: User, campaign: Campaign | None, language: str) -> str:
    job, folder = begin(user, campaign), SAMPLES / language
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    files = [[path.relative_to(folder).as_posix(), str(path)] for path in paths]
    job.set(files=files, plan={"at_once": True})
    return start(job)


def forget_unfinished() -> None:
    old = timezone.now() - UNFINISHED_KEPT_FOR
    for job in Import.objects.filter(state__in=Import.RESTING, created__lt=old):
        drop(job)
    folders = list(Import.all_folders().glob("*"))
    unfinished = Import.objects.exclude(state=State.DONE).values_list("pk", flat=True)
    in_use = {pk.hex for pk in unfinished}
    for folder in (folder for folder in folders if folder.name not in in_use):
        shutil.rmtree(folder, ignore_errors=True)
