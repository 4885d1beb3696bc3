"""Reminders and deadlines. A missed one marks the player away, and the rules do the rest."""

from datetime import datetime

from games.actions import notices, play, timeline, waits
from games.actions.change import Change
from games.live import publish
from games.models import Membership, Scene, Wait
from games.rules.marks import _
from games.rules.refusal import Refusal


def restart_clocks(change: Change) -> None:
    rows = list(Wait.objects.filter(campaign=change.campaign))
    for wait in rows:
        waits.start_clock(change.campaign, wait, change.now)
        change.publish(publish.inbox_changed(wait.user_id))
    Wait.objects.bulk_update(rows, ["due", "alarm"])


def extend(change: Change, scene: Scene, until: datetime) -> str:
    change.require_gm()
    if until <= change.now:
        raise Refusal("past", _("Choose a time that is still to come."))
    if not change.campaign.deadlines_run:
        raise Refusal("no_deadlines", _("Deadlines are not running in this campaign."))
    # Those who have only just missed it are waited for again.
    late = change.campaign.memberships.filter(
        away=True, away_until=None, user__characters__presences__scene=scene
    )
    if Membership.objects.filter(pk__in=list(late.values_list("pk", flat=True))).update(away=False):
        play.resettle(change)
    rows = Wait.objects.filter(scene=scene)
    rows.update(due=until, alarm=change.now + (until - change.now) / 2)
    for wait in rows:
        change.publish(publish.inbox_changed(wait.user_id))
    change.nudge(scene)
    return f"{scene.get_absolute_url()}#now"


def remind(change: Change, scene: Scene) -> str:
    change.require_gm()
    rows = list(Wait.objects.filter(scene=scene).exclude(user=change.viewer.user_id))
    if not rows:
        raise Refusal("nobody_awaited", _("Nobody else is awaited here."))
    notices.about_waits(change, "nudge", rows)
    for user in {wait.user_id for wait in rows}:
        timeline.add_event(change, scene, "nudged", readers=[user])
    return f"{scene.get_absolute_url()}#now"


def enforce(change: Change) -> None:
    """Under the campaign's lock, so that of several processes only one finds an alarm due."""
    campaign, now = change.campaign, change.now
    back = campaign.memberships.filter(away_until__lte=now).update(away=False, away_until=None)
    ringing = list(Wait.objects.filter(campaign=campaign, alarm__lte=now))
    overdue = [wait for wait in ringing if wait.due and wait.due <= now]
    for wait in ringing:
        wait.alarm = None if wait in overdue else wait.due
    Wait.objects.bulk_update(ringing, ["alarm"])
    notices.about_waits(change, "reminder", [wait for wait in ringing if wait not in overdue])
    notices.about_waits(change, "overdue", [wait for wait in overdue if not wait.forfeits])
    late = {wait.user_id for wait in overdue if wait.forfeits}
    campaign.memberships.filter(user__in=late).update(away=True)
    if late or back:
        play.resettle(change)
