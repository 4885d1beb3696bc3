from collections import defaultdict
from collections.abc import Callable, Collection
from datetime import datetime

from django.db.models import QuerySet

from games.actions import news, waits
from games.actions.change import Change
from games.actions.scene import play
from games.live import publish
from games.models import Entry, News, Presence, Scene, Wait
from games.queries.snapshot import scene_snapshot
from games.rules import absence, engine
from games.rules.frame.steps import CONFLICT_OVER, STEP_ENDS
from games.rules.moves import BY_DEADLINE, MOVE, TURN
from games.rules.state import Play


def miss_deadlines(change: Change, late: list[Wait]) -> None:
    """Records all missed moves before any scene advances, so that no absent player is awaited."""
    if not late:
        return
    before = change.tick()
    by_scene: dict[int, list[Wait]] = defaultdict(list)
    for wait in sorted(late, key=lambda wait: wait.urgency):
        by_scene[wait.scene_id or 0].append(wait)
    for scene in Scene.objects.filter(pk__in=by_scene):
        moves = [_move_of(wait) for wait in by_scene[scene.pk]]
        play.store(scene, absence.miss(scene_snapshot(change.campaign, scene).play, moves))
    leaving = _mark_away(change, late)
    kinds = engine.move_types(change.campaign.ruleset)
    lapsed = {wait.user_id for wait in late if kinds[wait.kind].owed_as == MOVE}
    change.campaign.memberships.filter(user__in=lapsed).update(has_lapsed=True)
    play.catch_up_scenes_of_players(change, {wait.user_id for wait in late})
    for rows in by_scene.values():
        for user, wait in {wait.user_id: wait for wait in reversed(rows)}.items():
            kind = "marked_away" if user in leaving else "missed"
            leaving.discard(user)
            cost = _what_came_of(wait, before)
            if cost:
                News.objects.filter(user=user, entry=cost).delete()
            scene_title = str(wait.scene)
            news.tell(change, [user], kind, wait.url, entry=cost, move=wait.kind, scene=scene_title)


def _move_of(wait: Wait) -> tuple[int, str, int]:
    seat, target_id = waits.seat_and_target(wait)
    return seat, wait.kind, target_id


def _mark_away(change: Change, late: list[Wait]) -> set[int]:
    """Marks as away the users who missed a required move, or two turns in a row. Returns ids."""
    members, kinds = change.campaign.memberships, engine.move_types(change.campaign.ruleset)
    by_user = {m.user_id: m for m in members.filter(user__in=[wait.user_id for wait in late])}
    leaving, first_turn = set(), set()
    for wait in late:
        member, owed_as = by_user[wait.user_id], kinds[wait.kind].owed_as
        if member.away or member.last_acted > wait.since:
            continue
        missed = member.missed_deadline
        unanswered_miss = missed if missed and missed > member.last_acted else None
        missed_before = unanswered_miss and unanswered_miss <= wait.since
        if owed_as == MOVE or (owed_as == TURN and missed_before):
            leaving.add(member.user_id)
        elif owed_as == TURN and not unanswered_miss:
            first_turn.add(member.user_id)
    _mark_scenes(change, leaving, absence.keep_deadlines)
    members.filter(user__in=leaving | first_turn).update(missed_deadline=change.now)
    members.filter(user__in=leaving).update(away=True)
    return leaving


def _what_came_of(wait: Wait, after: int) -> Entry | None:
    hero = waits.seat_and_target(wait)[0]
    events = Entry.objects.filter(scene=wait.scene_id, seq__gt=after, kind=Entry.Kind.EVENT)
    own = events.filter(character=hero, data__by=BY_DEADLINE)
    if wait.forfeits and not own.exclude(data__event="stopped").exists():
        endings = events.filter(data__event__in=[*STEP_ENDS, *CONFLICT_OVER, "locked_without"])
        return endings.order_by("seq").last() or own.order_by("seq").first()
    return own.order_by("seq").first()


def _mark_scenes(
    change: Change,
    users: Collection[int],
    mark: Callable[[Play, Collection[int]], Play],
    scenes: QuerySet[Scene] | None = None,
) -> None:
    if scenes is None:
        awaited = Wait.objects.filter(campaign=change.campaign, user__in=users)
        scenes = Scene.objects.filter(pk__in=awaited.values("scene"), status=Scene.Status.OPEN)
    for scene in scenes:
        snapshot = scene_snapshot(change.campaign, scene)
        heroes = [c.pk for c in snapshot.cast if c.player_id in users]
        play.store(scene, mark(snapshot.play, heroes))


def stop_waiting_for(change: Change, user_id: int, until: datetime | None = None) -> None:
    """Marks a user as away and drops their deadlines, on an announced absence or a suspension."""
    _mark_scenes(change, [user_id], absence.give_up_deadlines)
    change.campaign.memberships.filter(user=user_id).update(away=True, away_until=until)
    waits.drop(change, Wait.objects.filter(campaign=change.campaign, user=user_id, kind="reply"))
    play.catch_up_scenes_of_players(change, [user_id])


def welcome_back(change: Change, user_id: int, has_lapsed: bool) -> None:
    """When a user returns from absence, waits for their moves again, even any that they missed."""
    if has_lapsed:
        theirs = Presence.objects.filter(character__player=user_id, inside=True).values("scene")
        scenes = change.campaign.scenes.filter(pk__in=theirs, status=Scene.Status.OPEN)
        _mark_scenes(change, [user_id], absence.await_again, scenes)
    play.catch_up_scenes_of_players(change, [user_id])
    news.overtake(change, ["marked_away"], entry=None)
    change.publish(publish.inbox_changed(user_id))


def recall(change: Change, scene: Scene, users: Collection[int]) -> None:
    _mark_scenes(change, users, absence.await_again, Scene.objects.filter(pk=scene.pk))
    change.campaign.memberships.filter(user__in=users).update(away=False)
    play.catch_up_scenes_of_players(change, users)
