"""Imports run in a process of their own, so that pages do not wait for the interpreter's lock."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, TYPE_CHECKING

import django

from config import locks
from config.launch import launch

if TYPE_CHECKING:
    from games.models import Import

INTERVAL = 1
LONGEST_READING = 30 * 60  # Seconds. Everyone else's imports wait for it.


def claim(job: "Import") -> IO[str]:
    """Raises BlockingIOError if another process is at work on it."""
    job.folder.mkdir(parents=True, exist_ok=True)
    return locks.take(job.folder / "lock", alone=True, wait=False)


def start() -> None:
    from games.notify import duties

    duties.repeat("imports", _run_waiting, INTERVAL)


def _run_waiting() -> None:
    from django.conf import settings

    from games.live import publish
    from games.models import Import

    for job in Import.objects.filter(state__in=Import.WORKING).order_by("created"):
        try:
            claim(job).close()
        except BlockingIOError:
            continue
        launched = json.dumps({"data_dir": str(settings.DATA_DIR), "demo": launch.demo})
        command = [sys.executable, "-P", __file__, launched, str(job.pk)]
        paths = {"PYTHONPATH": str(Path(__file__).parent.parent)}
        with subprocess.Popen(command, stdin=subprocess.PIPE, env=os.environ | paths) as child:
            with suppress(subprocess.TimeoutExpired):
                child.wait(LONGEST_READING if job.state == Import.State.READING else None)
            child.kill()
        # Without Redis, the child could tell no page.
        for campaign in Import.objects.filter(pk=job.pk).values_list("campaign", flat=True):
            publish.send([publish.changed(campaign, None, None, True)] if campaign else [])


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def _work_on(launched: str, job_id: str) -> None:
    threading.Thread(target=_end_with_the_server, daemon=True).start()
    if sys.platform != "win32":
        os.nice(10)
    chosen = json.loads(launched)
    launch.data_dir, launch.demo = Path(chosen["data_dir"]), chosen["demo"]
    launch.importing = True
    django.setup()
    from config import stored_pictures
    from games.models import Import
    from games.transfer.work import work

    stored_pictures.note_each_upload()
    job = Import.objects.get(pk=job_id)
    with claim(job):
        job.refresh_from_db()
        work(job)


if __name__ == "__main__":
    _work_on(*sys.argv[1:])
