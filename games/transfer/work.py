"""The slow steps of an import. Only one process at a time may work on each."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext

from games.actions.campaigns import lay_out
from games.forms.fields import wording
from games.models import Campaign, Import
from games.rules.moving import require
from games.rules.refusal import Refusal
from games.rules.registry import RULESETS
from games.rules.translatable import _
from games.sources import ours
from games.sources.bundle import Bundle
from games.sources.messages import one_line
from games.sources.reading import Reader
from games.sources.spool import Spool
from games.transfer import plans
from games.transfer import staging as stage
from games.transfer.campaigns import Restorer, campaign_in
from games.transfer.drafts import DraftWriter
from games.transfer.pictures import Pictures
from games.transfer.posts import PostWriter
from games.transfer.publishing import publish
from games.transfer.rows import built, reading

logger = logging.getLogger(__name__)
State = Import.State
_LISTS = ("scenes", "characters", "clues", "handouts", "pages", "maps")


def work(job: Import, language: str = "") -> None:
    """Until it is over, or has a question."""
    with translation.override(language or (job.user.notice_language if job.user else "en")):
        while job.state in Import.WORKING:
            if job.state == State.UNDOING:
                stage.discard(job)
                job.set(state=State.UNDONE)
            elif job.begun or not job.user:
                _stop(
                    job,
                    gettext("The import was interrupted, and nothing was added."),
                    may_retry=True,
                )
            else:
                job.set(begun=True, progress=0)
                _attempt(job, _read if job.state == State.READING else _write)
    if job.state != State.ASKING:
        shutil.rmtree(job.folder, ignore_errors=True)


def _attempt(job: Import, step: Callable[[Import, Bundle], None]) -> None:
    try:
        with Bundle((name, job.folder / path) for name, path in job.files) as bundle:
            step(job, bundle.load())
    except Refusal as refusal:
        _stop(job, wording(refusal))
    except Exception:
        logger.exception("An import failed.")
        _stop(job, gettext("The server could not cope with these files, and nothing was added."))


def _stop(job: Import, fault: str, may_retry: bool = False) -> None:
    job.refresh_from_db()
    if job.state == State.DONE:
        return
    stage.discard(job)
    retries = may_retry and job.state == State.WRITING and (job.folder / "spool").exists()
    job.set(state=State.ASKING if retries else State.FAILED, begun=False, fault=fault)


def _read(job: Import, bundle: Bundle) -> None:
    told = time.monotonic()

    def progress(count: int) -> None:
        nonlocal told
        if time.monotonic() - told > 1:
            job.set(progress=count)
            told = time.monotonic()

    (job.folder / "spool").unlink(missing_ok=True)
    with closing(Spool(job.folder / "spool")) as spool:
        reader = Reader(bundle, spool, bool(job.campaign), job.plan.get("chats", ()), progress)
        reader.read()
        job.report = reader.report
        if reader.own_file:
            found = _own_file(spool.head) | {"file": reader.own_file.path, "count": reader.count}
        elif len(reader.chats) == 1 and not reader.chosen_chats:
            job.set(plan={"chats": list(reader.chats)}, begun=False)
            return
        elif reader.chats and not reader.chosen_chats:
            found = {"kind": plans.CHATS, "chats": reader.chats}
        else:
            found = plans.survey(job, spool)
    if not any(file.is_picture for file in bundle.files) and found["kind"] == plans.POSTS:
        # An account's export holds other people's chats, and nothing more is needed from it.
        for _name, path in (pair for pair in job.files if pair[1].isdigit()):
            (job.folder / path).write_bytes(b"")
    state = State.WRITING if job.plan.get("at_once") else State.ASKING
    job.set(found=found, report=job.report, state=state, begun=False)


def _own_file(head: dict[str, Any]) -> dict[str, Any]:
    campaign = campaign_in(head) if head["format"] == ours.CAMPAIGN else _for_adventure(head)
    with reading(", ".join(_LISTS)):
        require(isinstance(head["scenes"], list))
        counts = {name: len(head.get(name, ())) for name in _LISTS}
    return {
        "kind": head["format"],
        "title": campaign.title,
        "ruleset": campaign.ruleset,
        "counts": counts,
    }


def _for_adventure(head: dict[str, Any]) -> Campaign:
    with reading("title, ruleset, language"):
        campaign = built(Campaign, head, "ruleset language", title=one_line(head["title"], 120))
        require(campaign.title and campaign.language and campaign.ruleset in RULESETS)
    return campaign


def _staging(job: Import, spool: Spool) -> Campaign:
    if job.campaign:
        return stage.stage_beside(job, job.campaign)
    with transaction.atomic():
        match job.found["kind"]:
            case ours.CAMPAIGN:
                staging = campaign_in(spool.head)
                staging.title = job.plan.get("title") or staging.title
                staging.save()
            case ours.ADVENTURE:
                staging = _for_adventure(spool.head)
                staging.title = job.plan.get("title") or staging.title
                lay_out(staging)
            case _:
                staging = lay_out(Campaign(**job.plan["campaign"]))
        job.set(staging=staging)
    return staging


def _write(job: Import, bundle: Bundle) -> None:
    if not (job.folder / "spool").exists():
        raise Refusal("gone", _("Its files are no longer on the server. Bring them again."))
    with closing(Spool(job.folder / "spool")) as spool:
        staging = _staging(job, spool)
        pictures = Pictures(job, bundle, staging)
        if job.found["kind"] == ours.ADVENTURE:
            DraftWriter(job, spool.head, pictures, staging).write()
            publish(job, staging, {})
        elif job.found["kind"] == ours.CAMPAIGN:
            Restorer(job, spool, pictures, staging).write()
            heroes = staging.characters.values_list("pk", "name")
            publish(job, staging, {}, speakers={ours.speaker_key(name): pk for pk, name in heroes})
        else:
            writer = PostWriter(job, spool, pictures, staging)
            writer.write()
            speakers = {key: chosen["role"] for key, chosen in job.plan["speakers"].items()}
            speakers |= {key: character.pk for key, character in writer.characters.items()}
            publish(job, staging, writer.appended, speakers=speakers, threads=writer.scenes)
