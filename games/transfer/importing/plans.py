import re
from collections.abc import Iterator
from datetime import date
from itertools import islice
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext

from games.models import Campaign, Entry, Import, Scene
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import questions
from games.transfer.sources.limits import MOST_SPEAKERS, MOST_THREADS
from games.transfer.sources.messages import NARRATOR
from games.transfer.sources.ours import own_origin
from games.transfer.sources.report import note
from games.transfer.sources.spool import Spool

# An import's preview shows either posts, Telegram chats to choose from, or an Openphase file.
POSTS, CHATS = "posts", "chats"
APPEND, PRIVATE, EXISTING, LEAVE_OUT = "append", "private", "existing", "out"
SAMPLES = 3
_PICTURE = re.compile(r"!\[[^\]]*\]\(/pictures/[^)]*\)")


def _origins(campaign: Campaign) -> Iterator[tuple[int, int]]:
    """Yields (scene id, import id) for each post in a campaign, to detect a repeated import."""
    posts = Entry.objects.filter(scene__campaign=campaign, kind=Entry.Kind.POST)
    rows = posts.values_list("scene", "seq", "origin", "data__joined")
    for scene, seq, origin, joined in rows.iterator():
        yield scene, own_origin(seq) if origin is None else origin
        yield from ((scene, int(each, 16)) for each in joined or ())


def _done(job: Import) -> QuerySet[Import]:
    imports = job.campaign.imports if job.campaign else Import.objects.none()
    return imports.filter(state=Import.State.DONE)


def imports_done(job: Import) -> list[str]:
    """The ids of the campaign's finished imports. A preview is out of date once they change."""
    return sorted(each.pk.hex for each in _done(job))


def _earlier(job: Import, what: str) -> dict[str, Any]:
    records = _done(job).order_by("created").values_list("made", flat=True)
    return {key: value for made in records for key, value in made.get(what, {}).items()}


def survey(job: Import, spool: Spool) -> dict[str, Any]:
    after = imports_done(job)
    known = spool.mark_known(_origins(job.campaign)) if job.campaign else 0
    note(job.report, "known", count=known)
    threads, speakers = [t for t in spool.threads() if t["count"]], spool.speakers()
    if not threads and known:
        raise Refusal("nothing_new", _("All of these posts are in the campaign already."))
    if not threads:
        raise Refusal("empty", _("There are no posts in these files."))
    if len(threads) > MOST_THREADS or len(speakers) > MOST_SPEAKERS:
        message = _("An import takes %(threads)s threads and %(speakers)s speakers at most.")
        raise Refusal("too_large", message, threads=MOST_THREADS, speakers=MOST_SPEAKERS)
    homes = _earlier(job, "threads")
    scenes = Scene.objects.filter(campaign=job.campaign)
    for thread in threads:
        home = scenes.filter(pk=thread["home"] or homes.get(thread["key"], 0)).first()
        thread |= {"home": home.pk, "home_title": str(home)} if home else {"home": 0}
    shown = (post for post in spool.new_posts(threads[0]["key"]) if post.text.body)
    return {
        "kind": POSTS,
        "after": after,
        "count": sum(thread["count"] for thread in threads),
        "threads": threads,
        "speakers": speakers,
        "dates": questions.about_dates(spool),
        "samples": [
            {"name": post.name, "body": _PICTURE.sub("🖼", post.text.body)[:1500]}
            for post in islice(shown, SAMPLES)
        ],
    }


def first_title(job: Import) -> str:
    """The default title of a new campaign, which must not reveal a secret thread's title."""
    titles = (thread["title"] for thread in job.found["threads"] if not thread["is_secret"])
    return next(titles, gettext("Campaign"))


def first_plan(job: Import, zone: str, today: date) -> dict[str, Any]:
    """Default answers for an import's preview form.

    A speaker known from an earlier import is mapped as before, such as to the same character.
    """
    found, before = job.found, _earlier(job, "speakers")
    names = dict(job.campaign.characters.values_list("pk", "name")) if job.campaign else {}

    def of_speaker(speaker: dict[str, Any]) -> dict[str, Any]:
        was = before.get(speaker["key"])
        if was in names:
            return {"role": EXISTING, "name": names[was], "character": was}
        role = was if isinstance(was, str) else speaker["role"]
        return {
            "role": role if speaker["name"] else NARRATOR,
            "name": speaker["name"] or gettext("Narrator"),
        }

    def of_thread(thread: dict[str, Any]) -> dict[str, Any]:
        kind = PRIVATE if thread["is_secret"] else Scene.Status.OPEN.value
        home = thread["home"]
        return {"title": thread["title"], "kind": APPEND if home else kind, "home": home}

    return {
        "threads": {thread["key"]: of_thread(thread) for thread in found["threads"]},
        "speakers": {speaker["key"]: of_speaker(speaker) for speaker in found["speakers"]},
        "month_first": found["dates"]["month_first"],
        "zone": zone,
        "saved": today.isoformat(),
    }
