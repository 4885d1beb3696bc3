"""Reminders and deadlines. The consequences of a missed deadline are in `presence.py`."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any

from django.db.models import OuterRef, Subquery

from games.actions import news, notices, presence, waits
from games.actions.change import Change
from games.actions.scene import play, timeline
from games.live import publish
from games.models import Campaign, Membership, News, Scene, Wait
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import absence, engine
from games.rules.frame.narration import Narrate
from games.rules.refusal import Refusal
from games.rules.state import GM
from games.rules.translatable import _

LAPSE_TOGETHER, NUDGE_LASTS = timedelta(hours=1), timedelta(days=1)


def _save_deadlines(change: Change, rows: list[Wait]) -> None:
    Wait.objects.bulk_update(rows, ["due", "alarm"])
    for user in {wait.user_id for wait in rows}:
        change.publish(publish.inbox_changed(user))


def follow_pace(change: Change, old_hours: int | None) -> None:
    """Updates deadlines when the campaign is paused, resumed or changes its time per move.

    A shorter time per move does not bring existing deadlines forward.
    """
    campaign, now = change.campaign, change.now
    rows = list(Wait.objects.filter(campaign=campaign).select_related("scene"))
    more = timedelta(hours=(campaign.pace_hours or 0) - (old_hours or 0))
    started = []
    for wait in rows:
        if not campaign.deadlines_run:
            wait.due = wait.alarm = None
        elif wait.due is None:
            waits.start_deadline(campaign, wait, now)
            started.append(wait)
        elif more > timedelta() and wait.due + more > now:
            waits.set_deadline(wait, wait.due + more, now)
    _save_deadlines(change, rows)
    notices.about_waits(change, "reminder", started)


def silent_players(snapshot: SceneSnapshot) -> set[int]:
    """A scene's players who missed a move or were marked away, without announcing an absence."""
    people = snapshot.roster
    late = {people.characters[hero].player_id for hero in absence.silent_heroes(snapshot.play)}
    unexcused = (user for user, member in people.participants.items() if not member.away_until)
    return {user for user in unexcused if user in late} - people.suspended


def absentees(campaign: Campaign, scene: Scene) -> dict[Membership, bool]:
    snapshot = scene_snapshot(campaign, scene)
    people = snapshot.roster
    absent = [people.members[user] for user in sorted(silent_players(snapshot))]
    stalling = {people.characters[hero].player_id for hero in engine.stalled_by(snapshot.play)}
    # True marks a player whom the scene is stuck on, and whom extending its deadline recalls by
    # default. Among players marked away, that is only the last to miss a deadline.
    times = [m.missed_deadline for m in absent if m.user_id in stalling and m.missed_deadline]
    latest = max(times, default=None)
    return {
        m: m.user_id in stalling and (m.missed_deadline == latest or not m.away) for m in absent
    }


def extend(
    change: Change,
    scene: Scene,
    until: datetime,
    recall: Collection[int] = (),
    leave_away: Collection[int] = (),
) -> str:
    change.require_gm()
    campaign, now = change.campaign, change.now
    if until <= now:
        raise Refusal("past", _("Choose a time that is still to come."))
    if not campaign.deadlines_run:
        raise Refusal("no_deadlines", _("Deadlines are not running in this campaign."))
    earlier, scene.extended_until = scene.extended_until, until
    scene.save(update_fields=["extended_until"])
    back = [
        member.user_id
        for member, stalls in absentees(campaign, scene).items()
        if member.user_id in recall or (stalls and member.user_id not in leave_away)
    ]
    if back:
        presence.recall(change, scene, back)
    rows, pace = list(Wait.objects.filter(scene=scene)), timedelta(hours=campaign.pace_hours or 0)
    moved: dict[int, datetime] = {}
    for wait in rows:
        due = wait.due or until
        # A GM may shorten a deadline's extension, but not below the usual time for a move.
        due = max(until, min(due, now + pace) if due == earlier else due)
        if due != wait.due or wait.user_id in back:
            waits.set_deadline(wait, due, now)
            moved[wait.user_id] = min(due, moved.get(wait.user_id, due))
    if not (moved or back):
        raise Refusal("not_later", _("Everyone who is awaited already has longer than that."))
    _save_deadlines(change, rows)
    url = f"{scene.get_absolute_url()}#now"
    for user, due in (dict.fromkeys(back, until) | moved).items():
        values: dict[str, Any] = {"scene": str(scene), "until": due.isoformat()}
        news.tell(change, [user], "extended", url, replaces_earlier=True, **values)
    change.update_pages(scene)
    return url


def remind(change: Change, scene: Scene) -> str:
    """A nudge is a news item, so that it also reaches a user who gets no email or push."""
    change.require_gm()
    if not (wanted := _to_nudge(change, scene)):
        raise Refusal("nobody_awaited", _("Nobody else is awaited here."))
    if not (users := wanted - _lately_nudged(change, scene)):
        raise Refusal("nudged", _("They were nudged less than a day ago."))
    for user in sorted(users):
        entry = timeline.add_event(change, scene, "nudged", readers=[user])
        news.tell(change, [user], "nudged", entry.get_absolute_url(), entry=entry, scene=str(scene))
    return f"{scene.get_absolute_url()}#now"


def _to_nudge(change: Change, scene: Scene) -> set[int]:
    snapshot = scene_snapshot(change.campaign, scene)
    users = set(Wait.objects.filter(scene=scene).values_list("user", flat=True))
    if scene.is_open and users <= snapshot.roster.gm_ids:
        users |= silent_players(snapshot)
    return users - snapshot.roster.suspended - {change.viewer.user_id}


def _lately_nudged(change: Change, scene: Scene) -> set[int]:
    last_acted = change.campaign.memberships.filter(user=OuterRef("user")).values("last_acted")
    nudges = News.objects.filter(
        kind="nudged", entry__scene=scene, created__gt=Subquery(last_acted)
    )
    return set(nudges.filter(created__gt=change.now - NUDGE_LASTS).values_list("user", flat=True))


def enforce(change: Change) -> None:
    """Handles due reminders and deadlines. The campaign's lock keeps other processes out."""
    campaign, now = change.campaign, change.now
    returning = campaign.memberships.filter(away_until__lte=now)
    back = list(returning.values_list("user", flat=True))
    returning.update(away=False, away_until=None)
    # Recompute overdue waits before anyone forfeits a move. Older releases stored waits for players
    # who owed nothing, such as those marked absent.
    forfeiting = Wait.objects.filter(campaign=campaign, forfeits=True, due__lte=now, alarm__lte=now)
    for pk in set(forfeiting.values_list("scene", flat=True)):
        play.catch_up_scene(change, Scene.objects.get(pk=pk))
    ringing = list(Wait.objects.filter(campaign=campaign, alarm__lte=now).select_related("scene"))
    overdue = [wait for wait in ringing if wait.due and wait.due <= now]
    for wait in ringing:
        wait.alarm = _put_off_until(wait, now) if wait in overdue else wait.due
    Wait.objects.bulk_update(ringing, ["alarm"])
    notices.about_waits(change, "reminder", [wait for wait in ringing if wait not in overdue])
    notices.about_waits(change, "overdue", [wait for wait in overdue if not _lapses(wait)])
    presence.miss_deadlines(change, [wait for wait in overdue if _lapses(wait) and not wait.alarm])
    if back:
        play.catch_up_scenes_of_players(change, back)


def _is_players_narration(wait: Wait) -> bool:
    return wait.kind == Narrate.kind and waits.seat_and_target(wait)[0] != GM


def _lapses(wait: Wait) -> bool:
    """Whether a wait is skipped at its deadline. GM moves and replies just become overdue."""
    return wait.forfeits or _is_players_narration(wait)


def _put_off_until(wait: Wait, now: datetime) -> datetime | None:
    """A hero's narrations due within an hour expire together: returns the last one's deadline."""
    if not _is_players_narration(wait):
        return None
    same_card = Wait.objects.filter(scope=wait.scope, url=wait.url)
    soon = same_card.filter(due__gt=now, due__lte=now + LAPSE_TOGETHER)
    return soon.order_by("due").values_list("due", flat=True).last()
