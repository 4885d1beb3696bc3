"""Maintaining `Wait` rows, from which the inbox, "waiting for" lines and deadlines are read."""

from collections.abc import Iterable, Iterator
from copy import copy
from datetime import datetime, timedelta
from functools import partial
from itertools import islice, product

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.text import Truncator

from games.actions import chats, notices
from games.actions.change import Change
from games.actions.drafts import card_id
from games.live import publish
from games.models import Advance, Campaign, Character, Entry, Inquiry, Presence, Report, Scene, Wait
from games.queries.prepared import prepared
from games.queries.roster import Roster, roster
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.frame.narration import Narrate
from games.rules.frame.posting import TakeTurn
from games.rules.state import GM, Play

# Kinds of wait that send no notice, because the news item that comes with them sends one.
_TOLD_AS_NEWS = ("rework_scene", "rework_sheet", "fill_sheet")
MOST_TIMED_DEBTS = 10


def set_deadline(wait: Wait, due: datetime, now: datetime) -> None:
    wait.due, wait.alarm = due, now + (due - now) / 2


def start_deadline(campaign: Campaign, wait: Wait, now: datetime) -> None:
    """Gives a wait the campaign's full time for a move, counted from `now`."""
    if campaign.deadlines_run:
        extended = wait.scene.extended_until if wait.scene else None
        due = now + timedelta(hours=campaign.pace_hours or 0)
        set_deadline(wait, max(due, extended or due), now)


def add(change: Change, scope: str, waits: list[Wait]) -> None:
    for wait in waits:
        wait.campaign, wait.scope, wait.since = change.campaign, scope, wait.since or change.now
        start_deadline(change.campaign, wait, change.now)
        change.publish(publish.inbox_changed(wait.user_id))
    if waits:
        Wait.objects.bulk_create(waits)
        notices.about_waits(change, "move", [w for w in waits if w.kind not in _TOLD_AS_NEWS])
        chats.about_waits(change, waits)


def drop(change: Change, waits: QuerySet[Wait] | list[Wait]) -> list[Wait]:
    dropped = list(waits)
    for wait in dropped:
        change.publish(publish.inbox_changed(wait.user_id))
    if dropped:
        Wait.objects.filter(pk__in=[wait.pk for wait in dropped]).delete()
    return dropped


@prepared
def in_scope(scope: str) -> QuerySet[Wait]:
    return Wait.objects.filter(scope=scope)


def _sync(change: Change, scope: str, wanted: Iterable[Wait]) -> None:
    new = {(wait.user_id, wait.token): wait for wait in wanted}
    old = {(wait.user_id, wait.token): wait for wait in in_scope(scope)}
    drop(change, [wait for key, wait in old.items() if key not in new])
    replaced = {_owed(wait): wait.since for key, wait in old.items() if key not in new}
    added = [wait for key, wait in new.items() if key not in old]
    for wait in added:
        # A wait reissued because its step changed keeps its start time, but gets a new deadline.
        if wait.forfeits and wait.user_id != change.viewer.user_id:
            wait.since = replaced.get(_owed(wait), change.now)
    add(change, scope, added)
    for key in old.keys() & new.keys():
        if old[key].subject != new[key].subject:
            Wait.objects.filter(pk=old[key].pk).update(subject=new[key].subject)
            change.publish(publish.inbox_changed(old[key].user_id))


def _owed(wait: Wait) -> tuple[int, str]:
    """A wait's user and move, without its step: the key that pairs a reissued wait with the old."""
    return wait.user_id, wait.token.partition(".")[0]


def replies_scope(scene: Scene) -> str:
    return f"replies:{scene.pk}"


def drop_replies(change: Change, entry: Entry) -> None:
    drop(change, Wait.objects.filter(scope=replies_scope(entry.scene), token=str(entry.seq)))


def sync_moves(change: Change, scene: Scene, play: Play, people: Roster) -> None:
    _sync(change, f"moves:{scene.pk}", _moves(scene, play, people) if scene.is_open else ())


def _moves(scene: Scene, play: Play, people: Roster) -> Iterator[Wait]:
    home = scene.get_absolute_url()
    for option in engine.options(play):
        if not option.awaited:
            continue
        narration = option.kind == Narrate.kind
        character = people.characters.get(option.seat)
        if character and not character.player_id:
            yield from _for_unclaimed(scene, character, people)
            continue
        users = filter(None, [character.player_id]) if character else people.gms_of(scene)
        card = card_id(option.kind, option.seat, option.target_id)
        address = "#turn" if option.kind == TakeTurn.kind else f"?open={card}#now"
        owed = {option.target_id: ""}
        if narration:
            # One post settles all the narration that a seat owes, but each debt has its own
            # deadline. That of a debt in a long queue starts once it is among the oldest.
            debts = (debt for debt in play.debts if option.seat in debt.seats)
            owed = {debt.id: debt.about for debt in islice(debts, MOST_TIMED_DEBTS)}
        for user, target_id in product(users, owed):
            yield Wait(
                user_id=user,
                scene=scene,
                kind=option.kind,
                url=home + address,
                shown=True,
                token=f"{option.kind}:{option.seat}:{target_id}:{option.moment}",
                subject=character.name if character else "",
                about=Truncator(owed[target_id]).chars(80),
                forfeits=option.seat != GM and not narration,
                urgency=engine.move_types(play.context.ruleset)[option.kind].urgency,
            )


def _for_unclaimed(scene: Scene, character: Character, people: Roster) -> Iterator[Wait]:
    """Nobody can move for an imported hero with no player, so the GMs are asked to find one."""
    for user in people.gms_of(scene):
        yield Wait(
            user_id=user,
            scene=scene,
            kind="unclaimed",
            url=character.get_absolute_url(),
            token=f"unclaimed:{GM}:{character.pk}:",
            subject=character.name,
        )


def seat_and_target(wait: Wait) -> tuple[int, int]:
    _kind, seat, target_id, _moment = wait.token.split(":", 3)
    return int(seat), int(target_id)


def sync_gms(change: Change) -> None:
    """When GMs are added or removed, hands the waits for GM moves to the current GMs.

    Existing waits are copied, as working them out again would load every scene.
    """
    people = roster(change.campaign)
    change.campaign.scenes.exclude(gm=None).exclude(gm__in=people.gm_ids).update(gm=None)
    moves = Wait.objects.filter(campaign=change.campaign, scope__startswith="moves:")
    held = [wait for wait in moves.select_related("scene") if seat_and_target(wait)[0] == GM]
    drop(change, [wait for wait in held if wait.user_id not in people.gms_of(wait.scene)])
    holders = {(wait.scope, wait.token, wait.user_id) for wait in held}
    copies = []
    for wait in {(wait.scope, wait.token): wait for wait in held}.values():
        for user in people.gms_of(wait.scene):
            if (wait.scope, wait.token, user) not in holders:
                copies.append(mine := copy(wait))
                mine.pk, mine.user_id = None, user
                change.publish(publish.inbox_changed(user))
    notices.about_waits(change, "move", Wait.objects.bulk_create(copies))
    if not held and people.gm_ids & people.suspended:
        # While every GM was suspended no waits were stored for them, so work them out afresh.
        sync_all_moves(change)


def sync_all_moves(change: Change) -> None:
    for scene in change.campaign.scenes.filter(status=Scene.Status.OPEN):
        snapshot = scene_snapshot(change.campaign, scene)
        sync_moves(change, scene, snapshot.play, snapshot.roster)


def sync_requests(change: Change) -> None:
    people = roster(change.campaign)
    wanted = []
    for kind, key, player, scene, subject, url in _requests(change.campaign, people):
        users = people.gms_of(scene) if player == GM else people.participants.keys() & {player}
        request = partial(Wait, kind=kind, scene=scene, subject=subject, url=url)
        token, urgency = f"{kind}:{key}", 2 if kind == "inquiry" else 6
        wanted += [request(user_id=user, token=token, urgency=urgency) for user in users]
    _sync(change, f"requests:{change.campaign.pk}", wanted)


def _requests(
    campaign: Campaign, people: Roster
) -> Iterator[tuple[str, object, int | None, Scene | None, str, str]]:
    for scene in Scene.objects.filter(campaign=campaign, status__in=("applied", "returned")):
        url = f"{scene.get_absolute_url()}#now"
        if scene.status == "applied":
            yield "application", scene.pk, GM, scene, "", url
        else:
            yield "rework_scene", scene.pk, scene.applicant_id, scene, "", url
    for hero in people.characters.values():
        if hero.status == Character.Status.SUBMITTED:
            yield "sheet", hero.pk, GM, None, hero.name, hero.get_absolute_url()
        elif hero.unfilled and hero.in_play:
            url = reverse("edit_character", args=[hero.pk])
            yield "fill_sheet", hero.pk, hero.player_id, None, hero.name, url
        elif hero.status == Character.Status.RETURNED:
            yield "rework_sheet", hero.pk, hero.player_id, None, hero.name, hero.get_absolute_url()
    for member in campaign.memberships.filter(status="asking").select_related("user"):
        yield "join", member.pk, GM, None, str(member), reverse("members", args=[campaign.pk])
    for advance in Advance.objects.filter(character__campaign=campaign):
        name = people.characters[advance.character_id].name
        yield "advance", advance.pk, GM, None, name, advance.get_absolute_url()
    for report in Report.objects.within([campaign]).filter(settled=False):
        yield "report", report.pk, GM, None, "", reverse("admin:index")
    asking = Presence.objects.filter(scene__campaign=campaign, asking=True).select_related("scene")
    inquiries = Inquiry.objects.filter(scene__campaign=campaign).select_related("scene")
    for kind, rows in (("cast", asking), ("inquiry", inquiries)):
        for row in rows:
            name = people.characters[row.character_id].name
            yield kind, row.pk, GM, row.scene, name, f"{row.scene.get_absolute_url()}#now"
