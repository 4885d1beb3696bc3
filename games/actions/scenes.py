"""A scene's life: application, approval, cast and closing (S1-S5)."""

from dataclasses import dataclass
from typing import Any

from games.access.viewer import Viewer
from games.actions import dice, play, posts, timeline, waits
from games.actions.change import Change
from games.actions.pictures import Upload, replace_picture
from games.models import Character, Presence, Scene, Wait
from games.models.moderation import Deed
from games.queries.clues import current_investigation, unfound_key_clues
from games.queries.roster import roster
from games.queries.standing import standing
from games.rules import engine
from games.rules.marks import _
from games.rules.refusal import Refusal

Status = Scene.Status


@dataclass(frozen=True)
class Plan:
    fields: dict[str, Any]
    entering: frozenset[int]
    leaving: frozenset[int] = frozenset()
    picture: Upload = None


def castable(viewer: Viewer, scene: Scene | None) -> list[Character]:
    """Those in play, and those who retired in this scene."""
    cast = standing(viewer.campaign, scene).cast if scene else []
    return [c for c in roster(viewer.campaign).seen_by(viewer) if c.in_play or c in cast]


def may_edit(viewer: Viewer, scene: Scene) -> bool:
    return not scene.is_talk and (
        viewer.is_gm or (scene.is_application and viewer.owns(scene.applicant_id))
    )


def create_scene(change: Change, plan: Plan, as_draft: bool = False) -> str:
    """A player's is an application. A GM's opens at once, or stays an unseen draft."""
    viewer = change.viewer
    change.require_voice()
    change.require(viewer.may_play)
    scene = Scene(
        campaign=change.campaign,
        investigation=current_investigation(change.campaign),
        status=Status.DRAFT if viewer.is_gm else Status.APPLIED,
        applicant=None if viewer.is_gm else viewer.user,
    )
    _apply_plan(change, scene, plan)
    if not viewer.is_gm:
        timeline.add_event(change, scene, "applied")
        waits.sync_requests(change)
    elif not as_draft:
        open_scene(change, scene)
    return scene.get_absolute_url()


def edit_scene(change: Change, scene: Scene, plan: Plan) -> str:
    change.require(may_edit(change.viewer, scene))
    if not change.viewer.is_gm:
        change.require_voice()
        scene.status = Status.APPLIED
        timeline.add_event(change, scene, "reapplied")
    if (
        plan.fields.get("private")
        and not scene.private
        and scene.entries.exclude(roll__number=None).exists()
    ):
        raise Refusal(
            "rolls_seen",
            _("Its rolls are already in the open dice log, so this scene cannot become private."),
        )
    _apply_plan(change, scene, plan)
    _after_cast_change(change, scene)
    return scene.get_absolute_url()


def _apply_plan(change: Change, scene: Scene, plan: Plan) -> None:
    for name, value in plan.fields.items():
        setattr(scene, name, value)
    replace_picture(scene.picture, plan.picture)
    scene.save()
    offered = {character.pk: character for character in castable(change.viewer, scene)}
    change.require(plan.entering | plan.leaving <= offered.keys())
    inside = set(scene.presences.filter(inside=True).values_list("character", flat=True))
    cast = (inside | plan.entering) - plan.leaving
    if not change.viewer.is_gm and not any(
        change.viewer.owns(c.player_id) for pk, c in offered.items() if pk in cast
    ):
        raise Refusal("no_own_character", _("Include at least one character of your own."))
    for pk, character in offered.items():
        if pk in cast - inside:
            _enter(change, scene, character)
        elif pk in inside - cast:
            leave(change, scene, character)


def _enter(change: Change, scene: Scene, character: Character) -> None:
    Presence.objects.update_or_create(
        scene=scene, character=character, defaults={"inside": True, "asking": False}
    )
    if scene.is_open and not character.hidden:
        timeline.add_event(change, scene, "entered", character)


def leave(change: Change, scene: Scene, character: Character) -> None:
    now = standing(change.campaign, scene)
    if character.pk in now.play.heroes and scene.is_open:
        state, events = engine.depart(now.play, character.pk, dice.roll)
        play.commit(change, scene, now, state, events, gone=[character.pk])
    Presence.objects.filter(scene=scene, character=character).delete()
    scene.inquiries.filter(character=character).delete()
    if scene.is_open and not character.hidden:
        timeline.add_event(change, scene, "left", character)


def _after_cast_change(change: Change, scene: Scene) -> None:
    play.settle(change, scene)
    waits.sync_requests(change)
    replies = Wait.objects.filter(scope=waits.replies_scope(scene))
    readers = () if scene.is_over else posts.scene_readers(change.campaign, scene)
    waits.drop(change, replies.exclude(user__in=readers))
    if scene.private:
        change.recheck_sockets()


def open_scene(change: Change, scene: Scene) -> str:
    """Open a draft, or approve an application."""
    change.require_gm()
    if scene.status not in (Status.DRAFT, Status.APPLIED, Status.RETURNED):
        raise Refusal("gone", _("Someone else has dealt with that already."))
    if scene.is_application:
        change.log(Deed.APPROVE, scene)
    scene.investigation = current_investigation(change.campaign)
    url = _set_status(change, scene, Status.OPEN, "opened")
    for npc in Character.objects.filter(
        hidden=True, pk__in=scene.entries.filter(public=True).values("character")
    ):
        posts.bring_out(change, scene, npc)
    return url


def refuse_application(change: Change, scene: Scene, for_good: bool) -> str:
    change.require_gm()
    if not scene.is_application:
        raise Refusal("gone", _("Someone else has dealt with that already."))
    change.log(Deed.REJECT if for_good else Deed.RETURN, scene)
    status = Status.REJECTED if for_good else Status.RETURNED
    return _set_status(change, scene, status, status.value)


def close_scene(
    change: Change, scene: Scene, waive: bool = False, despite_clues: bool = False
) -> str:
    change.require_gm()
    if not scene.is_open:
        raise Refusal("scene_not_open", _("Only a scene that is under way can be closed."))
    now = standing(change.campaign, scene)
    state, events = engine.close(now.play, dice.roll, waive=waive)
    if not despite_clues and unfound_key_clues(scene):
        raise Refusal(
            "key_clue",
            _(
                "A key clue here is still unfound. Move it, reveal it, or confirm that you "
                "close anyway."
            ),
        )
    play.commit(change, scene, now, state, events)
    scene.presences.filter(inside=False).delete()
    scene.presences.update(asking=False)
    scene.inquiries.all().delete()
    change.log(Deed.CLOSE, scene)
    return _set_status(change, scene, Status.CLOSED, "closed")


def reopen_scene(change: Change, scene: Scene) -> str:
    change.require_gm()
    if scene.status != Status.CLOSED:
        raise Refusal("not_closed", _("Only a closed scene can be reopened."))
    change.log(Deed.REOPEN, scene)
    return _set_status(change, scene, Status.OPEN, "reopened")


def _set_status(change: Change, scene: Scene, status: str, event: str) -> str:
    scene.status = status
    scene.save(update_fields=["status", "investigation"])
    timeline.add_event(change, scene, event, text=change.reason)
    _after_cast_change(change, scene)
    return scene.get_absolute_url()


def ask_to_move(change: Change, scene: Scene, character: Character) -> str:
    """A player asks for their character to come into the scene or, from inside, to leave it."""
    change.require_sight(scene)
    change.require(scene.is_open and character.in_play and change.viewer.owns(character.player_id))
    Presence.objects.update_or_create(
        scene=scene,
        character=character,
        defaults={"asking": True},
        create_defaults={"asking": True, "inside": False},
    )
    waits.sync_requests(change)
    change.nudge(scene)
    return f"{scene.get_absolute_url()}#now"


def answer_move(change: Change, scene: Scene, character: Character, agree: bool) -> str:
    change.require_gm()
    presence = scene.presences.filter(character=character, asking=True).first()
    if presence is None:
        raise Refusal("gone", _("Someone else has dealt with that already."))
    if agree:
        (leave if presence.inside else _enter)(change, scene, character)
    else:
        scene.presences.filter(pk=presence.pk, inside=False).delete()
        scene.presences.filter(pk=presence.pk).update(asking=False)
        timeline.add_event(
            change, scene, "petition_refused", character, timeline.player_of(character)
        )
    _after_cast_change(change, scene)
    return f"{scene.get_absolute_url()}#now"
