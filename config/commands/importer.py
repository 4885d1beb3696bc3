"""Starts and watches a child process for each import."""

import logging
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from time import monotonic
from typing import IO, TYPE_CHECKING
from uuid import UUID

from config import locks
from config.commands import children

if TYPE_CHECKING:
    from games.models import Import

logger = logging.getLogger(__name__)
# Short and long imports have separate queues, each of which runs one import at a time.
SHORT, LONG = "short", "long"
INTERVAL = 1
# Seconds after which a running import moves to the queue for long imports, if that is free.
LONGEST_SHORT = 15
GRACE = 60  # An import process is killed this many seconds after its own time limit.
REST = 60  # The delay before a retry, when an importer fails without making progress.


def claim(job: "Import") -> IO[str]:
    job.folder.mkdir(parents=True, exist_ok=True)
    return locks.take(job.folder / "lock", alone=True, wait=False)


def start() -> None:
    from games.notify import duties

    duties.repeat("imports", Importers().tend, INTERVAL)


@dataclass
class _Run:
    job: "Import"
    child: "subprocess.Popen[bytes]"
    lock: IO[str]
    started: float


@dataclass
class Importers:
    """This server's import processes. Short imports have their own queue, free of long ones."""

    runs: dict[str, _Run] = field(default_factory=dict)
    rests_until: dict[UUID, float] = field(default_factory=dict)

    def tend(self) -> None:
        from games.models import Import

        for lane in list(self.runs):
            self._watch(lane)
        short = self.runs.get(SHORT)
        if short and LONG not in self.runs and monotonic() - short.started > LONGEST_SHORT:
            self.runs[LONG] = self.runs.pop(SHORT)
        self.rests_until = {pk: end for pk, end in self.rests_until.items() if end > monotonic()}
        busy = [*self.rests_until, *(run.job.pk for run in self.runs.values())]
        waiting = Import.objects.filter(Import.NEEDS_WORK).exclude(pk__in=busy)
        for job in waiting.order_by("size", "created"):
            if (lane := SHORT if job.is_short else LONG) not in self.runs:
                self._launch(job, lane)

    def _launch(self, job: "Import", lane: str) -> None:
        from games.models import Import

        try:
            # Hold the job's lock until its process ends, so no other server starts the same import.
            lock = claim(job)
        except (BlockingIOError, FileNotFoundError):
            return
        # Reload the import job, as another server may have finished it before we locked it.
        fresh = Import.objects.filter(pk=job.pk).first()
        if fresh and Import.objects.filter(Import.NEEDS_WORK, pk=job.pk).exists():
            child = children.spawn(__name__, lock, str(fresh.pk), lane)
            self.runs[lane] = _Run(fresh, child, lock, monotonic())
            return
        if not fresh or fresh.state != Import.State.ASKING:
            shutil.rmtree(job.folder, ignore_errors=True)
        lock.close()

    def _watch(self, lane: str) -> None:
        from games.live import publish
        from games.models import Import
        from games.transfer.importing import budget, work

        run = self.runs[lane]
        has_ended, job = run.child.poll() is not None, Import.objects.filter(pk=run.job.pk).first()
        if job and not has_ended:
            is_importing = job.state in Import.UNDER_WAY
            is_overdue = monotonic() - run.started > budget.seconds_for(job) + GRACE
            was_stopped = job.state == Import.State.FAILED and run.job.state in Import.UNDER_WAY
            if not (was_stopped or (is_importing and is_overdue)):
                return
        with run.lock, run.child:
            run.child.kill()
            del self.runs[lane]
            if job and not has_ended:
                work.end_overdue(job)
        if job and has_ended and run.child.returncode and _stage(job) == _stage(run.job):
            self.rests_until[job.pk] = monotonic() + REST
        if job and job.campaign_id:
            # Refresh open pages from the server, as without Redis the import process cannot.
            publish.send([publish.changed(job.campaign_id, None, None, True)])


def _stage(job: "Import") -> tuple[str, bool]:
    return job.state, job.begun


def _work_on(job_id: str, lane: str) -> None:
    from config.commands import stored_pictures
    from games.models import Import
    from games.queries.disk import is_disk_full
    from games.transfer.importing.budget import cap_memory
    from games.transfer.importing.work import work

    stored_pictures.note_each_upload()
    cap_memory()
    try:
        work(Import.objects.get(pk=job_id), only_short=lane == SHORT)
    except Exception as error:
        if not is_disk_full(error):
            raise
        logger.error("An import cannot be cleared away: %s. Free some disk space.", error)
        sys.exit(1)


if __name__ == "__main__":
    _work_on(*children.begin())
