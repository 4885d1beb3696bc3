"""`openphase import`. Flags answer the questions that the site's import preview would ask."""

import argparse
from datetime import date
from pathlib import Path
from typing import Any
from zoneinfo import available_timezones

from config.commands import database, import_preview, importer, stored_pictures
from config.launch import CannotStart
from games.access.viewer import viewer_for
from games.forms.fields import wording
from games.models import Campaign, Import, Invite, User
from games.rules.names import fold, same_name
from games.rules.refusal import Refusal
from games.rules.registry import FOR_ANY_STORY, RULESETS
from games.transfer.importing import budget, jobs, plans
from games.transfer.importing.work import work


def run(arguments: argparse.Namespace) -> None:
    files = _files(arguments.files)
    _vet_flags(arguments)
    if database.migration_state().behind:
        raise CannotStart("The database is empty or out of date: run `openphase serve` once first.")
    user = User.objects.filter(username_key=fold(arguments.gm), is_active=True).first()
    if user is None:
        raise CannotStart(f"There is no account named {arguments.gm}: give --gm one that exists.")
    stored_pictures.note_each_upload()
    budget.cap_memory()
    try:
        job = jobs.begin(user, _campaign(user, arguments.into))
    except Refusal as refusal:
        raise CannotStart(wording(refusal)) from None
    with importer.claim(job):
        try:
            job.set(files=files)
            _carry_out(job, arguments)
        finally:
            job.refresh_from_db()
            if job.state != Import.State.DONE:
                job.set(state=Import.State.FAILED)
                work(job)
                jobs.drop(job)
    if not arguments.preview:
        _tell(job)


def _vet_flags(arguments: argparse.Namespace) -> None:
    if arguments.rules and arguments.rules not in RULESETS:
        raise CannotStart(f"--rules is one of these: {', '.join(RULESETS)}.")
    if arguments.zone and arguments.zone not in available_timezones():
        raise CannotStart(f"There is no time zone {arguments.zone}: write one like Europe/Moscow.")


def _files(paths: list[Path]) -> list[list[str]]:
    files = []
    for path in paths:
        for file in sorted(filter(Path.is_file, path.rglob("*"))) if path.is_dir() else [path]:
            try:
                file.open("rb").close()
            except OSError as error:
                raise CannotStart(f"Cannot read {file} ({error.strerror}).") from None
            files.append([file.resolve().as_posix(), str(file.resolve())])
    return files


def _campaign(user: User, number: int | None) -> Campaign | None:
    campaign = Campaign.objects.filter(pk=number or 0).first()
    if number is not None and not (campaign and viewer_for(campaign, user).is_gm):
        raise CannotStart(f"{user} is not a GM of a campaign at /c/{number}/.")
    return campaign


def _work(job: Import) -> None:
    work(job, "en")
    if job.fault:
        raise CannotStart(job.fault)


def _carry_out(job: Import, arguments: argparse.Namespace) -> None:
    jobs.start(job)
    _work(job)
    if job.found["kind"] == plans.CHATS:
        jobs.answer(job, {"chats": _chats(job.found["chats"], arguments.chat)}, read_again=True)
        _work(job)
    is_ours = job.found["kind"] != plans.POSTS
    plan = {"title": arguments.title[:120]} if is_ours else _plan(job, arguments)
    import_preview.tell_plan(job, plan)
    if arguments.preview:
        import_preview.tell_report(job)
        print("Nothing was imported (--preview).")
        return
    jobs.answer(job, plan)
    _work(job)


def _chats(chats: dict[str, dict[str, Any]], wanted: list[str]) -> list[str]:
    chosen = [
        key for key, chat in chats.items() if any(same_name(chat["title"], n) for n in wanted)
    ]
    if not wanted or len(chosen) < len(wanted):
        titles = "; ".join(chat["title"] for chat in chats.values())
        raise CannotStart(f"This is a whole account. Give --chat NAME for each to take: {titles}")
    return chosen


def _plan(job: Import, arguments: argparse.Namespace) -> dict[str, Any]:
    assert job.user is not None
    dates, zone = job.found["dates"], arguments.zone or job.user.notice_zone
    if dates["ambiguous"] and not arguments.dates:
        raise CannotStart(
            f"The date “{dates['ambiguous']}” is ambiguous: "
            "give --dates day-first or --dates month-first."
        )
    saved = arguments.saved or date.fromtimestamp(Path(job.files[0][1]).stat().st_mtime)
    if dates["zone"]:
        print(f"Times with no zone are taken as {zone} (--zone).")
    if dates["relative"]:
        print(f"“Today” is taken as {saved} (--saved).")
    plan = plans.first_plan(job, zone, saved)
    if dates["ambiguous"]:
        plan["month_first"] = arguments.dates == "month-first"
    campaign = {
        "title": arguments.title[:120] or plans.first_title(job),
        "ruleset": arguments.rules or FOR_ANY_STORY,
        "language": arguments.language or job.user.notice_language,
    }
    return plan | {"campaign": campaign}


def _tell(job: Import) -> None:
    assert job.campaign is not None
    print(f"Entries imported: {job.progress}.")
    import_preview.tell_report(job)
    invites = Invite.objects.filter(character__in=job.made["characters"])
    for invite in invites.select_related("character"):
        print(f"To claim {invite.character}: {invite.get_absolute_url()}")
    print(f"The whole report: {job.get_absolute_url()}")
    print(job.campaign.get_absolute_url())
