"""What a campaign has from earlier imports, so that a later one continues them."""

from collections.abc import Collection, Iterator
from typing import Any

from django.db.models import QuerySet

from games.actions.claims import IDS_IN_A_QUERY
from games.models import Entry, Import
from games.transfer.sources.messages import MASKED, NARRATOR, Thread, origin_of
from games.transfer.sources.spool import Spool


def _done(job: Import) -> QuerySet[Import]:
    imports = job.campaign.imports if job.campaign else Import.objects.none()
    return imports.filter(state=Import.State.DONE)


def imports_done(job: Import) -> list[str]:
    """The ids of the campaign's finished imports. A preview is out of date once they change."""
    return sorted(each.pk.hex for each in _done(job))


def remembered(job: Import, what: str) -> dict[str, Any]:
    """What each of the "threads" or "speakers" became, by its key."""
    records = _done(job).order_by("created").values_list("made", flat=True)
    return {key: value for made in records for key, value in made.get(what, {}).items()}


def posts_in(job: Import) -> QuerySet[Entry]:
    return Entry.objects.filter(scene__campaign=job.campaign, kind=Entry.Kind.POST)


def with_origins(job: Import, origins: Collection[int]) -> Iterator[Entry]:
    listed = list(origins)
    for start in range(0, len(listed), IDS_IN_A_QUERY):
        yield from posts_in(job).filter(origin__in=listed[start : start + IDS_IN_A_QUERY])


def note_speakers(job: Import, spool: Spool, speakers: list[dict[str, Any]]) -> None:
    """Gives each speaker whom the campaign has met a `was`: a character's id, or a role."""
    before, unknown = remembered(job, "speakers"), {}
    for speaker in speakers:
        speaker["was"] = before.get(speaker["account"]) or before.get(speaker["key"])
        # A mask's old posts may be under its account's name, so they say nothing about it.
        if not speaker["was"] and MASKED not in speaker["key"]:
            unknown[speaker["key"]] = speaker
    by_origin = {origin: unknown[key] for key, origin in spool.a_known_post() if key in unknown}
    for entry in with_origins(job, by_origin):
        narrated = NARRATOR if entry.data.get("narrator") else None
        by_origin[entry.origin or 0]["was"] = entry.character_id or narrated


def threads_of(job: Import, keys: Collection[str]) -> dict[str, Thread]:
    """For keys of Telegram messages or topics, the threads in which they came."""
    if not job.campaign:
        return {}
    scenes = remembered(job, "threads")
    titles = dict(job.campaign.scenes.filter(pk__in=scenes.values()).values_list("pk", "title"))
    threads = {pk: Thread(key, titles[pk]) for key, pk in scenes.items() if pk in titles}
    by_origin = {origin_of(key): key for key in keys}
    homes = {by_origin[entry.origin or 0]: entry.scene_id for entry in with_origins(job, by_origin)}
    homes |= {key: scenes[key] for key in keys if key in scenes}
    return {key: threads[pk] for key, pk in homes.items() if pk in threads}
