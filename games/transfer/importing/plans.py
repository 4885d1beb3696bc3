"""What an import has found, and what it will do unless its GM says otherwise."""

import re
from datetime import UTC, date, datetime
from itertools import islice
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext

from games.models import Import, Scene
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.importing import earlier, recognising
from games.transfer.sources import questions, replies, settling, speakers
from games.transfer.sources.dates import Calendar, read_date
from games.transfer.sources.limits import MOST_SPEAKERS, MOST_THREADS
from games.transfer.sources.messages import HERO, NAME_ONLY, NARRATOR, NPC
from games.transfer.sources.spool import Post, Spool

Data = dict[str, Any]
# An import's preview shows either posts, Telegram chats to choose from, or an Openphase file.
POSTS, CHATS = "posts", "chats"
APPEND, PRIVATE, EXISTING, LEAVE_OUT = "append", "private", "existing", "out"
MOST_CHARACTERS = 200  # Only this many speakers are asked about. The rest keep only their names.
SAMPLES, LONGEST_SAMPLE = 2, 600
_TALK = re.compile(r"\b(?:ooc|off-?topic|флуд|оффтоп)", re.IGNORECASE)


def survey(job: Import, spool: Spool) -> Data:
    after = earlier.imports_done(job)
    recognising.mark_known(job, spool)
    settling.report_changes(spool)
    threads, found = [t for t in spool.threads() if t["count"]], spool.speakers()
    if not threads and "known" in spool.report:
        raise Refusal("nothing_new", _("All of these posts are in the campaign already."))
    if not threads:
        raise Refusal("empty", _("There are no posts in these files."))
    if len(threads) > MOST_THREADS or len(found) > MOST_SPEAKERS:
        message = _("An import takes %(threads)s threads and %(speakers)s speakers at most.")
        raise Refusal("too_large", message, threads=MOST_THREADS, speakers=MOST_SPEAKERS)
    earlier.note_speakers(job, spool, found)
    dates, homes = questions.about_dates(spool), earlier.remembered(job, "threads")
    calendar = Calendar(dates["month_first"], UTC, timezone.localdate())
    scenes = Scene.objects.filter(campaign=job.campaign)
    for thread in threads:
        # Earlier releases knew some forums' topics by their titles.
        by_title = thread["key"].startswith("forum:") and homes.get(f"forum:{thread['title']}")
        home = scenes.filter(pk=thread["home"] or homes.get(thread["key"]) or by_title or 0).first()
        thread |= {"home": home.pk if home else 0, "home_title": str(home or "")}
        thread |= {"home_is_private": bool(home and home.private)}
        thread |= _beginning(spool, thread["key"], calendar)
    return {
        "kind": POSTS,
        "after": after,
        "messages": spool.messages,
        "count": sum(thread["count"] for thread in threads),
        "threads": by_first_post(spool, threads, calendar),
        "speakers": found,
        "dates": dates,
    }


def by_first_post(spool: Spool, threads: list[Data], calendar: Calendar) -> list[Data]:
    def start(thread: Data) -> datetime:
        ends = (spool.first_new_date(thread["key"], backwards) for backwards in (False, True))
        return min(
            filter(None, map(calendar.moment, ends)), default=datetime.max.replace(tzinfo=UTC)
        )

    return sorted(threads, key=start)


def _beginning(spool: Spool, thread: str, calendar: Calendar) -> Data:
    backwards = questions.is_newest_first(spool, thread, calendar)
    ends = (spool.first_new_date(thread, way) for way in (backwards, not backwards))
    shown = (post for post in spool.new_posts(thread, backwards) if post.text.body)
    return {
        "days": list(dict.fromkeys(map(_day, filter(None, ends)))),
        "samples": [{"name": p.name, "body": _sample(p)} for p in islice(shown, SAMPLES)],
    }


def _day(written: str) -> str:
    """A day as in 2024-12-31, or as it was written if the GM is yet to say how to read it."""
    read = read_date(written)
    return (read and read.label[:10]) or written


def _sample(post: Post) -> str:
    body = replies.without_pictures(post.text.body)
    body = body if len(body) <= LONGEST_SAMPLE else replies.gist(body, LONGEST_SAMPLE)
    return replies.quoting(post.quote.name, post.quote.markup, body) if post.quote else body


def first_title(job: Import) -> str:
    """The default title of a new campaign, which must not reveal a secret thread's title."""
    threads = job.found["threads"]
    shown = [thread for thread in threads if not thread["is_secret"]]
    sites = (t["site"] for t in threads if t in shown or t["site"] != t["title"])
    return next(filter(None, (*sites, *(t["title"] for t in shown))), gettext("Campaign"))


def cast_of(job: Import) -> dict[int, str]:
    characters = roster(job.campaign).characters.values() if job.campaign else ()
    return {character.pk: character.name for character in characters if character.accepted}


def _first_speakers(job: Import) -> dict[str, Data]:
    """A speaker whom an earlier import brought is what they were then. No two others are joined."""
    cast, chosen = cast_of(job), {}
    listed = job.found["speakers"][:MOST_CHARACTERS]
    for speaker in listed:
        name, was, role = speaker["name"], speaker["was"], speaker["role"]
        if not name or (role == HERO and speakers.names_a_gm(name)):
            role = NARRATOR
        chosen[speaker["key"]] = (
            {"role": EXISTING, "name": cast[was], "character": was}
            if was in cast
            else {
                "role": was if isinstance(was, str) else role,
                "name": name or gettext("Narrator"),
            }
        )
    new = [(chosen[s["key"]], s["handle"]) for s in listed if s["was"] not in cast]
    names = speakers.told_apart([(each["name"], handle) for each, handle in new], cast.values())
    for (each, _handle), name in zip(new, names, strict=True):
        each["name"] = name
    return chosen


def lookalikes(job: Import) -> dict[str, str | int]:
    """For a speaker who may be someone else too: that speaker's key, or that character's id."""
    others: list[tuple[str | int, frozenset[str]]] = [
        (pk, speakers.words_of(name)) for pk, name in cast_of(job).items()
    ]
    found = {}
    for speaker, chosen in zip(job.found["speakers"], _first_speakers(job).values(), strict=False):
        words = speakers.words_of(speaker["name"])
        if chosen["role"] in (HERO, NPC) and (other := speakers.closest(words, others)):
            found[speaker["key"]] = other
        if chosen["role"] not in (NAME_ONLY, LEAVE_OUT):
            others.append((speaker["key"], words))
    return found


def _first_kind(thread: Data) -> str:
    if thread["home"] and (thread["home_is_private"] or not thread["is_secret"]):
        return APPEND
    if thread["is_secret"]:
        return PRIVATE
    return (Scene.Status.TALK if _TALK.search(thread["title"]) else Scene.Status.OPEN).value


def first_plan(job: Import, zone: str, today: date) -> Data:
    """The preview's default answers, which the command line takes too."""
    return {
        "threads": {
            thread["key"]: {
                "title": thread["title"],
                "kind": _first_kind(thread),
                "home": thread["home"],
            }
            for thread in job.found["threads"]
        },
        "order": [],  # The threads' keys, if the GM has moved any.
        "speakers": _first_speakers(job),
        "month_first": job.found["dates"]["month_first"],
        "zone": zone,
        "saved": today.isoformat(),
    }
