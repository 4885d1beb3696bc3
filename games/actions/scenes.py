"""A scene's life: application, approval, editing and closing (S1-S5)."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from games.access.viewer import Viewer
from games.actions import casting, clues, dice, facts, news, play, posts, timeline, waits
from games.actions.change import Change, already_decided
from games.actions.personal import discard_draft
from games.actions.pictures import Picture, replace_picture
from games.models import Character, Entry, Scene
from games.models.moderation import LogAction
from games.queries.clues import current_investigation, unfound_key_clues
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.translatable import _

Status = Scene.Status


@dataclass(frozen=True)
class SceneEdit:
    fields: dict[str, Any]
    entering: frozenset[int]
    leaving: frozenset[int] = frozenset()
    picture: Picture = None


def may_edit(viewer: Viewer, scene: Scene) -> bool:
    return not scene.is_talk and (
        viewer.is_gm or (scene.is_application and viewer.owns(scene.applicant_id))
    )


def create_scene(change: Change, plan: SceneEdit, as_draft: bool = False) -> str:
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


def edit_scene(change: Change, scene: Scene, plan: SceneEdit) -> str:
    viewer = change.viewer
    if viewer.owns(scene.applicant_id) and not may_edit(viewer, scene):
        raise Refusal(
            "decided",
            _("The application has been decided meanwhile, so only a GM can change the scene."),
        )
    change.require(may_edit(viewer, scene))
    shown = facts.of_scene(scene)
    # Sending it again would undo a return that its applicant has not seen.
    reworking = not viewer.is_gm and scene.status == Status.RETURNED
    edits = change.version.merge(
        shown, plan.fields, status=reworking, picture=plan.picture is not None
    )
    plan = replace(plan, fields=edits)
    if not viewer.is_gm:
        change.require_voice()
        scene.status = Status.APPLIED
        timeline.add_event(change, scene, "reapplied")
    was_private = scene.private
    if plan.fields.get("private") and not was_private:
        _withdraw_from_view(change, scene)
    _apply_plan(change, scene, plan)
    if viewer.is_gm and scene.is_application and facts.of_scene(scene) != shown:
        _tell(change, [scene.applicant_id], "application_amended", scene)
    elif was_private and not scene.private and scene.status != Status.DRAFT:
        _tell(change, news.players_in(scene), "scene_not_private", scene)
    if "investigation" in plan.fields:
        change.update_pages()
    casting.cast_changed(change, scene)
    return scene.get_absolute_url()


def _withdraw_from_view(change: Change, scene: Scene) -> None:
    if scene.entries.exclude(roll__number=None).exists():
        raise Refusal(
            "rolls_seen",
            _("Its rolls are already in the open dice log, so this scene cannot become private."),
        )
    # It was pinned as an open scene. Showing a private one takes a choice of its own.
    if change.campaign.pinned_scene_id == scene.pk:
        change.campaign.pinned_scene = None
        change.campaign.save(update_fields=["pinned_scene"])
    change.update_pages()


def _tell(
    change: Change, users: Iterable[int | None], kind: str, scene: Scene, entry: Entry | None = None
) -> None:
    news.tell(change, users, kind, scene.get_absolute_url(), entry=entry, scene=scene.title)


def _apply_plan(change: Change, scene: Scene, plan: SceneEdit) -> None:
    for name, value in plan.fields.items():
        setattr(scene, name, value)
    replace_picture(scene.picture, plan.picture)
    scene.save()
    offered = {character.pk: character for character in casting.castable(change.viewer, scene)}
    change.require(plan.entering | plan.leaving <= offered.keys())
    inside = set(scene.presences.filter(inside=True).values_list("character", flat=True))
    cast = (inside | plan.entering) - plan.leaving
    if not change.viewer.is_gm and not any(
        change.viewer.owns(c.player_id) for pk, c in offered.items() if pk in cast
    ):
        raise Refusal("no_own_character", _("Include at least one character of your own."))
    for pk, character in offered.items():
        if pk in cast - inside:
            casting.enter(change, scene, character)
        elif pk in inside - cast:
            casting.send_out(change, scene, character)


def _no_longer_an_application(scene: Scene) -> Refusal:
    if scene.status == Status.WITHDRAWN:
        return Refusal("gone", _("The application is withdrawn."))
    return already_decided()


def open_scene(change: Change, scene: Scene) -> str:
    """Open a draft, or approve an application."""
    change.require_gm()
    if scene.status not in (Status.DRAFT, Status.APPLIED, Status.RETURNED):
        raise _no_longer_an_application(scene)
    change.version.require_unchanged(facts.of_scene(scene))
    applicants = [scene.applicant_id] if scene.is_application else []
    if applicants:
        change.log(LogAction.APPROVE, scene)
    scene.investigation = current_investigation(change.campaign)
    entry = _set_status(change, scene, Status.OPEN, "opened")
    _tell(change, applicants, "application_approved", scene, entry)
    _tell(change, set(news.players_in(scene)) - set(applicants), "scene_opened", scene, entry)
    for npc in Character.objects.filter(
        hidden=True, pk__in=scene.entries.filter(public=True).values("character")
    ):
        posts.bring_out(change, scene, npc)
    return scene.get_absolute_url()


def refuse_application(change: Change, scene: Scene, for_good: bool) -> str:
    change.require_gm()
    if not scene.is_application:
        raise _no_longer_an_application(scene)
    change.version.require_unchanged(facts.of_scene(scene))
    change.log(LogAction.REJECT if for_good else LogAction.RETURN, scene)
    status = Status.REJECTED if for_good else Status.RETURNED
    entry = _set_status(change, scene, status, status.value)
    _tell(change, [scene.applicant_id], f"application_{status.value}", scene, entry)
    return scene.get_absolute_url()


def withdraw_application(change: Change, scene: Scene) -> str:
    change.require(change.viewer.owns(scene.applicant_id))
    if not scene.is_application:
        raise already_decided()
    _set_status(change, scene, Status.WITHDRAWN, "withdrawn")
    return change.campaign.get_absolute_url()


def close_scene(
    change: Change,
    scene: Scene,
    waive: bool = False,
    despite_clues: bool = False,
    despite_searches: bool = False,
) -> str:
    change.require_gm()
    if not scene.is_open:
        raise Refusal("scene_not_open", _("Only a scene that is under way can be closed."))
    change.version.require_unchanged(facts.of_closing(change.campaign, scene))
    now = scene_snapshot(change.campaign, scene)
    state, events = engine.close(now.play, dice.roll, waive=waive)
    if not despite_clues and unfound_key_clues(scene):
        raise Refusal(
            "key_clue",
            _(
                "A key clue here is still unfound. Move it, reveal it, or confirm that you "
                "close anyway."
            ),
        )
    if not despite_searches and scene.inquiries.exists():
        raise Refusal(
            "searches",
            _("A search still awaits your answer. Answer it, or confirm that you close anyway."),
        )
    play.commit(change, scene, now, state, events)
    for inquiry in scene.inquiries.all():
        clues.answer_inquiry(change, inquiry, "", False, [])
    scene.presences.filter(inside=False).delete()
    scene.presences.update(asking=False)
    change.log(LogAction.CLOSE, scene)
    entry = _set_status(change, scene, Status.CLOSED, "closed")
    news.tell_of_entry(change, news.players_in(scene), entry)
    return scene.get_absolute_url()


def reopen_scene(change: Change, scene: Scene) -> str:
    change.require_gm()
    if scene.status != Status.CLOSED:
        raise Refusal("not_closed", _("Only a closed scene can be reopened."))
    change.log(LogAction.REOPEN, scene)
    entry = _set_status(change, scene, Status.OPEN, "reopened")
    news.tell_of_entry(change, news.players_in(scene), entry)
    return scene.get_absolute_url()


def _set_status(change: Change, scene: Scene, status: str, event: str) -> Entry:
    scene.status = status
    scene.save(update_fields=["status", "investigation"])
    entry = timeline.add_event(change, scene, event, text=change.reason)
    discard_draft(change.viewer, scene, "decide-0")
    casting.cast_changed(change, scene)
    return entry
