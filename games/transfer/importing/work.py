"""Runs an import's slow work: parsing, writing and undoing. One process per import at a time."""

import logging
import shutil
import time
from contextlib import closing, suppress
from functools import partial
from typing import Any

from django.db import DatabaseError, transaction
from django.utils import translation

from games import kinds
from games.actions.campaigns import lay_out
from games.forms.fields import wording
from games.models import Campaign, Import
from games.queries.disk import disk_full, is_disk_full
from games.rules.moving import require
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.translatable import _
from games.transfer.importing import earlier, jobs, plans
from games.transfer.importing import staging as stage
from games.transfer.importing.budget import WORLD, Budget, size_of, too_slow
from games.transfer.importing.campaigns import Restorer, campaign_in
from games.transfer.importing.drafts import DraftWriter
from games.transfer.importing.pictures import Pictures
from games.transfer.importing.posts import PostWriter
from games.transfer.importing.publishing import publish
from games.transfer.importing.rows import built, reading
from games.transfer.sources import ours
from games.transfer.sources.bundle import Bundle
from games.transfer.sources.messages import one_line
from games.transfer.sources.reading import Reader
from games.transfer.sources.spool import Spool

logger = logging.getLogger(__name__)
State = Import.State


def work(job: Import, language: str = "", only_short: bool = False) -> None:
    """Runs an import until it ends or needs answers. `only_short` skips long imports."""
    with translation.override(language or _language(job)):
        while job.state in Import.WORKING and (job.is_short or not only_short):
            if job.state == State.UNDOING:
                stage.discard(job)
                job.set(state=State.UNDONE)
            elif job.begun or not job.user:
                message = _("The import was interrupted, and nothing was added.")
                _stop(job, Refusal("interrupted", message))
            elif refusal := _attempt(job, only_short):
                _stop(job, refusal)
    if job.state == State.FAILED:
        stage.discard(job)
        job.set(begun=False)
    if job.state not in (State.ASKING, *Import.WORKING):
        shutil.rmtree(job.folder, ignore_errors=True)


def end_overdue(job: Import) -> None:
    """Fails an import whose process timed out. An earlier failure keeps its own message."""
    with translation.override(_language(job)):
        jobs.fail(job, too_slow())


def _language(job: Import) -> str:
    return job.user.notice_language if job.user else "en"


def _attempt(job: Import, only_short: bool) -> Refusal | None:
    try:
        job.set(begun=True, progress=0)
        with Bundle((name, job.folder / path) for name, path in job.files) as bundle:
            job.set(size=size_of(job, bundle.load()))
            if only_short and not job.is_short:
                jobs.advance(job, job.state, begun=False)
            else:
                (_read if job.state == State.READING else _write)(Budget(job), bundle)
    except Refusal as refusal:
        return refusal
    except MemoryError:
        message = _(
            "These files took too much memory, and nothing was added. Bring them in smaller parts."
        )
        return Refusal("too_large", message)
    except Exception as error:
        if is_disk_full(error):
            logger.error("An import was ended: %s. Free some disk space.", error)
            return disk_full()
        if Import.objects.filter(pk=job.pk).exclude(state=State.FAILED).exists():
            logger.exception("An import failed.")
        message = _("The server could not cope with these files, and nothing was added.")
        return Refusal("failed", message)
    return None


def _stop(job: Import, why: Refusal) -> None:
    """Returns a failed import to its preview if a retry may work, and otherwise ends it."""
    job.refresh_from_db()
    may_retry = why.code in ("interrupted", "over_quota") and (job.folder / "spool").exists()
    if may_retry and job.state == State.WRITING:
        with suppress(DatabaseError):
            stage.discard(job)
            jobs.advance(job, State.WRITING, state=State.ASKING, begun=False, fault=wording(why))
            return
    jobs.fail(job, why)


def _read(budget: Budget, bundle: Bundle) -> None:
    job = budget.job
    told = time.monotonic()

    def progress(count: int) -> None:
        nonlocal told
        budget.check()
        if time.monotonic() - told > 1:
            job.set(progress=count)
            told = time.monotonic()

    (job.folder / "spool").unlink(missing_ok=True)
    with closing(Spool(job.folder / "spool")) as spool:
        chats, known = job.plan.get("chats", ()), partial(earlier.threads_of, job)
        reader = Reader(bundle, spool, bool(job.campaign), chats, progress, known)
        reader.read()
        job.report = spool.report
        if reader.own_file:
            found = _own_file(spool.head) | {"file": reader.own_file.path, "count": reader.count}
        elif len(reader.chats) == 1 and not reader.chosen_chats:
            jobs.advance(job, State.READING, plan={"chats": list(reader.chats)}, begun=False)
            return
        elif reader.chats and not reader.chosen_chats:
            found = {"kind": plans.CHATS, "chats": reader.chats}
        else:
            found = plans.survey(job, spool)
    if not bundle.gave_pictures and found["kind"] == plans.POSTS:
        # Uploads may hold a whole account's private chats, so they are emptied once read.
        for _name, path in (pair for pair in job.files if pair[1].isdigit()):
            (job.folder / path).write_bytes(b"")
    state = State.WRITING if job.plan.get("at_once") else State.ASKING
    job.found = found
    read = {"found": found, "report": job.report, "size": size_of(job, bundle)}
    jobs.advance(job, State.READING, state=state, begun=False, **read)


def _own_file(head: dict[str, Any]) -> dict[str, Any]:
    campaign = _campaign_of(head)
    with reading("scenes"):
        require(isinstance(head["scenes"], list))
    counts = {}
    for kind in kinds.KINDS.values():
        with reading(kind.plural):
            counts[kind.plural] = len(head.get(kind.plural, ()))
    with reading("heroes"):
        counts["heroes"] = len(head.get("heroes", ()))
    return {
        "kind": head["format"],
        "title": campaign.title,
        "ruleset": campaign.ruleset,
        "counts": counts,
    }


def _campaign_of(head: dict[str, Any]) -> Campaign:
    if head["format"] == ours.CAMPAIGN:
        return campaign_in(head)
    with reading("title, ruleset, language"):
        campaign = built(Campaign, head, "ruleset language", title=one_line(head["title"], 120))
        require(campaign.title and campaign.language and campaign.ruleset in RULESETS)
    return campaign


def _staging(job: Import, spool: Spool) -> Campaign:
    if job.campaign:
        return stage.stage_beside(job, job.campaign)
    with transaction.atomic():
        if job.found["kind"] == plans.POSTS:
            staging = Campaign(**job.plan["campaign"])
        else:
            staging = _campaign_of(spool.head)
            staging.title = job.plan.get("title") or staging.title
        if job.found["kind"] == ours.CAMPAIGN:
            staging.save()
        else:
            lay_out(staging)
        job.set(staging=staging)
    return staging


def _write(budget: Budget, bundle: Bundle) -> None:
    job = budget.job
    if not (job.folder / "spool").exists():
        raise Refusal("gone", _("Its files are no longer on the server. Bring them again."))
    with closing(Spool(job.folder / "spool")) as spool:
        if job.found["kind"] != plans.POSTS:
            # Imported text that is not in an entry counts double, as the search index copies it.
            world = 2 * spool.record_bytes(of_entries=False)
            budget.expect_text(world + spool.record_bytes(of_entries=True))
            budget.spend_on_text(world, WORLD)
        staging = _staging(job, spool)
        pictures = Pictures(budget, bundle, staging)
        if job.found["kind"] == ours.ADVENTURE:
            drafts = DraftWriter(job, spool.head, pictures, staging)
            drafts.write()
            publish(budget, staging, {}, took_rules=drafts.takes_rules)
        elif job.found["kind"] == ours.CAMPAIGN:
            Restorer(job, spool, pictures, staging).write()
            heroes = staging.characters.values_list("pk", "name")
            cast = {ours.speaker_key(name): pk for pk, name in heroes}
            publish(budget, staging, {}, speakers=cast)
        else:
            writer = PostWriter(job, spool, pictures, staging)
            writer.write()
            made = {"speakers": writer.speakers(), "threads": writer.scenes}
            publish(budget, staging, writer.appended, **made)
