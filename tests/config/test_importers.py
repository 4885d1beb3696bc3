"""Which imports a server starts, and when it ends one. Stand-ins take the processes' place."""

import subprocess
import sys
from contextlib import nullcontext
from uuid import UUID

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from config import locks
from config.commands import importer
from games.models import Import
from games.transfer.importing.work import work
from tests.cast import Person, fresh
from tests.transfer.sources.files import CHAT, discord, said, zipped

GAME = discord(*CHAT)


class Child(nullcontext):
    returncode = None

    def __init__(self, job):
        super().__init__()
        self.job = UUID(job)

    def poll(self):
        return self.returncode

    def kill(self):
        self.returncode = -9 if self.returncode is None else self.returncode


class Site:
    def __init__(self):
        self.children, self.now, self.importers = [], 0, importer.Importers()

    def spawn(self, module, lock, job, lane):
        self.children.append(Child(job))
        return self.children[-1]

    def running(self, after=1):
        self.now += after
        self.importers.tend()
        return [child.job for child in self.children if child.returncode is None]


@pytest.fixture
def site(db, monkeypatch):
    site = Site()
    monkeypatch.setattr(importer.children, "spawn", site.spawn)
    monkeypatch.setattr(importer, "monotonic", lambda: site.now)
    yield site
    for run in site.importers.runs.values():
        run.lock.close()


def queued(person, content=GAME, size=None):
    url = person.submit("/import/", "import", files=SimpleUploadedFile("game.json", content))
    job = Import.objects.get(pk=url.split("/")[2])
    job.set(size=size or job.size)
    return job


def test_a_short_import_waits_for_no_long_one_and_the_shorter_goes_first(site):
    first = queued(Person("a"), size=50 * 2**20)
    assert site.running() == [first.pk]
    queued(Person("b"), size=40 * 2**20)
    shorter, short = queued(Person("c"), size=30 * 2**20), queued(Person("d"))
    assert site.running() == [first.pk, short.pk]
    first.set(state="asking")
    site.children[0].returncode = 0
    assert site.running() == [short.pk, shorter.pk]


def test_a_small_zip_of_much_text_leaves_the_short_lane_before_it_is_read(db):
    posts = (said(n, "Ann", "word " * 10_000) for n in range(25))
    job = queued(Person("a"), zipped({"a.json": discord(*posts)}))
    assert job.is_short
    work(job, only_short=True)
    assert (job.state, job.begun, job.is_short) == ("reading", False, False)
    work(job)
    assert job.found["count"] == 25


def test_a_short_import_that_drags_on_makes_way(site):
    slow, quick = queued(Person("a")), queued(Person("b"))
    assert site.running() == [slow.pk]
    assert site.running(after=20) == [slow.pk, quick.pk]


@pytest.mark.skipif(not locks.AVAILABLE, reason="Windows runs one server")
def test_two_servers_start_one_importer(site):
    job = queued(Person("a"))
    assert site.running() == [job.pk]
    importer.Importers().tend()
    assert len(site.children) == 1


def test_an_importer_that_is_stuck_is_killed_and_its_maker_is_told(site):
    job = queued(person := Person("a"))
    site.running()
    site.running(after=200)
    assert site.children[0].returncode == -9
    assert "took too long" in person.page(job.get_absolute_url()).text


def test_an_importer_is_killed_when_its_import_is_stopped(site):
    job = queued(person := Person("a"))
    site.running()
    person.submit(job.get_absolute_url(), "drop")
    site.running()
    assert (site.children[0].returncode, fresh(job).fault) == (-9, "You stopped this import.")


def test_an_importer_that_gets_nowhere_is_not_started_again_at_once(site):
    job = queued(Person("a"))
    site.running()
    site.children[0].returncode = 1
    assert (site.running(), site.running(after=100)) == ([], [job.pk])


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
def test_an_importers_memory_is_capped_but_not_that_of_its_pictures():
    program = """
import django, mmap
django.setup()
from games.transfer.importing import budget

def fits():
    try:
        return bool(mmap.mmap(-1, budget.MOST_MEMORY, mmap.MAP_PRIVATE))
    except OSError:
        return False

budget.cap_memory()
with budget.memory_uncapped():
    print(fits())
print(fits())
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["True", "False"], done.stderr
