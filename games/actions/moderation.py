"""Reports, hiding posts, and the owner's deliberate look."""

from datetime import timedelta

from games.actions import timeline, waits
from games.actions.change import Change
from games.models import Campaign, Entry, Oversight, Report
from games.models.moderation import Deed
from games.rules.marks import _
from games.rules.refusal import Refusal

OVERSIGHT_LASTS = timedelta(hours=1)


def report_post(change: Change, entry: Entry, reason: str) -> str:
    change.require_sight(entry.scene)
    change.require(change.viewer.is_insider)
    Report.objects.update_or_create(
        entry=entry, reporter=change.viewer.user, settled=False, defaults={"reason": reason}
    )
    waits.sync_requests(change)
    return entry.get_absolute_url()


def hide_post(change: Change, entry: Entry) -> str:
    change.require_gm()
    timeline.touch(change, entry, hidden=True, data={**entry.data, "verdict": change.reason})
    waits.drop_replies(change, entry)
    entry.reports.filter(settled=False).update(settled=True, verdict=change.reason)
    waits.sync_requests(change)
    change.log(Deed.HIDE, entry)
    return entry.get_absolute_url()


def restore_post(change: Change, entry: Entry) -> str:
    change.require_gm()
    data = {key: value for key, value in entry.data.items() if key != "verdict"}
    timeline.touch(change, entry, hidden=False, data=data)
    change.log(Deed.RESTORE, entry)
    return entry.get_absolute_url()


def decide_report(change: Change, report: Report, uphold: bool) -> None:
    change.require_gm()
    if report.settled:
        raise Refusal("gone", _("Someone else has dealt with that already."))
    if uphold:
        hide_post(change, report.entry)
    else:
        report.settled, report.verdict = True, change.reason
        report.save()
        waits.sync_requests(change)
        change.log(Deed.DISMISS, report.entry)
    if report.reporter_id:
        name = "report_upheld" if uphold else "report_dismissed"
        timeline.add_event(
            change, report.entry.scene, name, readers=[report.reporter_id], text=change.reason
        )


def oversee(change: Change, campaign: Campaign) -> None:
    user = change.viewer.user
    change.require(user and user.is_superuser)
    if not change.reason:
        raise Refusal("text_missing", _("Give a reason. The campaign's GMs will see it."))
    assert user is not None
    Oversight.objects.create(campaign=campaign, user=user, until=change.now + OVERSIGHT_LASTS)
    change.log(Deed.OVERSEE, campaign)
