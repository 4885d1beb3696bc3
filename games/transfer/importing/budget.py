import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from django.conf import settings
from django.template.defaultfilters import floatformat

from games.models import Import
from games.queries.disk import require_disk_room
from games.queries.pictures import storage_used
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources.bundle import Bundle
from games.transfer.sources.limits import MB

# To estimate an import's duration, each post, row and picture counts as this many extra bytes.
POST_WORK, ROW_WORK, PICTURE_WORK = 1000, 5000, 100_000
# An import's timeout grows with its size, and is about ten times what a small server needs.
LEAST_SECONDS, BYTES_A_SECOND, MOST_SECONDS = 60, 50_000, 2 * 3600
MOST_MEMORY = 768 * MB
ENTRY_BYTES = 200  # The storage quota charged for each imported entry, on top of its text.
# An import's quota use is recorded by scene id. Text outside any scene goes under this key.
WORLD = "world"

_uncapped: tuple[int, int] | None = None


def size_of(job: Import, bundle: Bundle) -> int:
    files = sum(file.size + PICTURE_WORK * file.is_picture for file in bundle.files)
    rows = sum(job.found.get("counts", {}).values())
    return int(max(job.size, files + POST_WORK * job.found.get("count", 0) + ROW_WORK * rows))


def seconds_for(job: Import) -> int:
    return min(MOST_SECONDS, LEAST_SECONDS + job.size // BYTES_A_SECOND)


def too_slow() -> Refusal:
    message = _("These files took too long, and nothing was added. Bring them in smaller parts.")
    return Refusal("too_slow", message)


def over_quota(room: int) -> Refusal:
    message = _(
        "The campaign has room for %(room)s MB more, and this text would take more than that. "
        "Leave some of it out, or ask the site's owner for more room."
    )
    return Refusal("over_quota", message, room=floatformat(max(0, room) / MB, -1))


def cap_memory() -> None:
    """Makes this process raise MemoryError past MOST_MEMORY. Only Linux enforces the cap."""
    global _uncapped
    if sys.platform == "linux":
        import resource

        _uncapped = soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MOST_MEMORY:
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, hard))


@contextmanager
def memory_uncapped() -> Iterator[None]:
    """Lifts the import's memory cap for a while, so that a child process does not inherit it."""
    if sys.platform != "linux" or _uncapped is None:
        yield
        return
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, _uncapped)
    try:
        yield
    finally:
        cap_memory()


class Budget:
    """The limits of an import's reading or writing phase. Exceeding one raises a Refusal."""

    def __init__(self, job: Import) -> None:
        self.job, self._deadline = job, monotonic() + seconds_for(job)
        used = storage_used(job.campaign) if job.campaign else 0
        self._room_at_first = self._room = settings.CAMPAIGN_STORAGE_BYTES - used
        self._text_to_come = 0
        self.spent: Counter[str] = Counter()

    def check(self, needs_disk: int = 0) -> None:
        if monotonic() > self._deadline:
            raise too_slow()
        require_disk_room(settings.DATA_DIR, needs_disk)

    def expect_text(self, size: int) -> None:
        """Reserves quota for text so that pictures cannot use it, or refuses if it cannot fit."""
        if size > self._room:
            raise over_quota(self._room_at_first)
        # Text needs twice its size on disk, as the search index holds nearly as much again.
        self.check(needs_disk=2 * size)
        self._text_to_come = size * 3 // 2

    def spend_on_text(self, size: int, scene: object) -> None:
        self.spent[str(scene)] += size
        self._room -= size
        self._text_to_come = max(0, self._text_to_come - size)
        if self._room < 0:
            raise over_quota(self._room_at_first)
        self.check()

    @property
    def room_for_pictures(self) -> int:
        return int(self._room - self._text_to_come)

    def spend_on_picture(self, size: int) -> None:
        self._room -= size
