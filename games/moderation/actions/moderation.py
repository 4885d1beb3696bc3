from collections.abc import Iterable
from datetime import timedelta

from django.urls import reverse

from games.actions import news, waits
from games.actions.change import Change, already_decided
from games.actions.scene import timeline
from games.actions.scene.post_edits import post_facts
from games.actions.versions import Facts, field_facts
from games.models import Campaign, Entry, Oversight, Report
from games.models.moderation import LogAction
from games.queries.roster import roster, scene_readers
from games.rules.refusal import Refusal
from games.rules.translatable import _

OVERSIGHT_LASTS = timedelta(hours=1)


def report_facts(report: Report) -> Facts:
    return field_facts(report, "reason") | field_facts(report.entry, "body ooc")


def report_post(change: Change, entry: Entry, reason: str) -> str:
    change.require_sight(entry.scene)
    change.require(change.viewer.is_insider)
    Report.objects.update_or_create(
        entry=entry, reporter=change.viewer.user, settled=False, defaults={"reason": reason}
    )
    waits.sync_requests(change)
    return entry.get_absolute_url()


def _tell_of_post(change: Change, users: Iterable[int | None], kind: str, entry: Entry) -> None:
    readers = scene_readers(change.campaign, entry.scene)
    told = [user for user in users if user in readers]
    news.tell(change, told, kind, entry.get_absolute_url(), scene=str(entry.scene))


def hide_post(change: Change, entry: Entry) -> str:
    change.require_gm()
    change.version.require_unchanged(post_facts(entry))
    timeline.touch(change, entry, hidden=True, data={**entry.data, "verdict": change.reason})
    waits.drop_replies(change, entry)
    reports = entry.reports.filter(settled=False)
    _tell_of_post(change, [entry.author_id], "post_hidden", entry)
    _tell_of_post(change, reports.values_list("reporter", flat=True), "report_upheld", entry)
    reports.update(settled=True, verdict=change.reason)
    waits.sync_requests(change)
    change.log(LogAction.HIDE, entry)
    return entry.get_absolute_url()


def restore_post(change: Change, entry: Entry) -> str:
    change.require_gm()
    change.version.require_unchanged(post_facts(entry))
    data = {key: value for key, value in entry.data.items() if key != "verdict"}
    timeline.touch(change, entry, hidden=False, data=data)
    _tell_of_post(change, [entry.author_id], "post_restored", entry)
    change.log(LogAction.RESTORE, entry)
    return entry.get_absolute_url()


def decide_report(change: Change, report: Report, uphold: bool) -> None:
    change.require_gm()
    if report.settled:
        raise already_decided()
    change.version.require_unchanged(report_facts(report))
    if uphold:
        change.version.skip_further_checks()
        hide_post(change, report.entry)
        return
    report.settled, report.verdict = True, change.reason
    report.save()
    waits.sync_requests(change)
    _tell_of_post(change, [report.reporter_id], "report_dismissed", report.entry)
    change.log(LogAction.DISMISS, report.entry)


def _act_as_owner(change: Change, action: LogAction) -> None:
    user = change.viewer.user
    change.require(user and user.is_superuser)
    change.log(action, change.campaign)
    log = f"{reverse('admin:games_logrecord_changelist')}?campaign={change.campaign.pk}"
    news.tell(change, roster(change.campaign).gm_ids, action.value, log)


def set_listed(change: Change, campaign: Campaign, listed: bool) -> None:
    _act_as_owner(change, LogAction.RELIST if listed else LogAction.UNLIST)
    Campaign.objects.filter(pk=campaign.pk).update(listed=listed)


def oversee(change: Change, campaign: Campaign) -> None:
    _act_as_owner(change, LogAction.OVERSEE)
    if not change.reason:
        raise Refusal("text_missing", _("Give a reason. The campaign's GMs will see it."))
    assert change.viewer.user is not None
    until = change.now + OVERSIGHT_LASTS
    Oversight.objects.create(campaign=campaign, user=change.viewer.user, until=until)
