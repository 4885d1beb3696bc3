from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import Max
from django.urls import reverse
from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.actions import news, waits
from games.actions.change import Change, already_decided
from games.actions.drafts import discard_draft
from games.actions.names import keep_name
from games.actions.ordering import shift
from games.actions.pictures import NewFile, replace_picture
from games.actions.scene import casting, episodes, play, posts, stakes, timeline
from games.actions.scene.post_texts import Text, bring_out
from games.actions.scene.stakes import staked, stakes_facts
from games.actions.versions import Fact, Facts, field_facts
from games.models import Character, Entry, Scene, Stake, Wait
from games.models.labels import translated
from games.models.moderation import LogAction
from games.queries.clues import current_investigation
from games.queries.roster import roster
from games.queries.scene_list import story_scenes
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.refusal import Refusal
from games.rules.translatable import _

Status = Scene.Status


def scene_gm_facts(scene: Scene) -> Facts:
    return field_facts(scene, "gm")


def scene_facts(scene: Scene) -> Facts:
    risks = scene.campaign.rules.risks(scene.campaign.chosen_settings, also=scene.risk_kind)
    cast = scene.presences.filter(inside=True).values_list("character", "character__name")
    return {
        **field_facts(scene, "title status private scale place rolls risk goal likely_conflicts"),
        **field_facts(scene, "gm location open_to_join gathering"),
        **stakes_facts(scene),
        "risk_kind": Fact(
            gettext("What is at risk"), scene.risk_kind, translated(risks.get(scene.risk_kind, ""))
        ),
        "picture": Fact(gettext("Picture"), scene.picture.name or "", gettext("changed")),
    } | _cast_facts(cast, scene)


def scene_form_facts(scene: Scene) -> Facts:
    return scene_facts(scene) | field_facts(scene, "investigation")


def _cast_facts(cast: Iterable[tuple[int, str]], scene: Scene) -> Facts:
    # Concurrent edits to a scene's character list make a form stale only while the scene is
    # a player's proposal that awaits the GM's approval.
    if not scene.is_application:
        return {}
    hidden = set(scene.campaign.characters.filter(hidden=True).values_list("pk", flat=True))
    names = {pk: name for pk, name in cast if pk not in hidden}
    return {"cast": Fact(gettext("Characters"), sorted(names), list(names.values()))}


@dataclass(frozen=True)
class SceneEdit:
    fields: dict[str, Any]
    entering: frozenset[int]
    leaving: frozenset[int] = frozenset()
    picture: NewFile = None
    stakes: list[Stake] | None = None
    opening: Text | None = None


def may_edit(viewer: Viewer, scene: Scene) -> bool:
    return not scene.is_talk and (
        viewer.is_gm or (scene.is_application and viewer.owns(scene.applicant_id))
    )


def create_scene(change: Change, plan: SceneEdit, as_draft: bool = False) -> str:
    viewer = change.viewer
    change.require_voice()
    change.require(viewer.may_play)
    scene = Scene(
        campaign=change.campaign,
        investigation=current_investigation(change.campaign),
        status=Status.DRAFT if viewer.is_gm else Status.APPLIED,
        applicant=None if viewer.is_gm else viewer.user,
        position=change.campaign.scenes.aggregate(last=Max("position", default=0))["last"] + 1,
    )
    _apply_plan(change, scene, plan)
    if viewer.is_gm and not (as_draft or scene_snapshot(change.campaign, scene).play.heroes):
        _warn_of_no_heroes(change, scene)
    change.version.skip_further_checks()
    opening = posts.NewPost(plan.opening) if plan.opening and plan.opening.is_spoken else None
    if viewer.is_gm and not as_draft:
        return _open(change, scene, opening)
    if not viewer.is_gm:
        timeline.add_event(change, scene, "applied")
        waits.sync_requests(change)
    if opening:
        posts.add_post(change, scene, opening)
    change.update_pages(scene, roster(change.campaign).gm_ids)
    return scene.get_absolute_url()


def _warn_of_no_heroes(change: Change, scene: Scene) -> None:
    """Asks the GM to confirm an empty cast, unless heroes can walk in or none exist yet."""
    characters = roster(change.campaign).characters.values()
    if not scene.open_to_join and any(c.in_play and not c.is_npc for c in characters):
        change.version.confirm(
            _("No hero is in this scene, so it will await nobody."), _("Open it anyway")
        )


def edit_scene(change: Change, scene: Scene, plan: SceneEdit) -> str:
    viewer = change.viewer
    if viewer.owns(scene.applicant_id) and not may_edit(viewer, scene):
        raise Refusal(
            "decided",
            _("The application has been decided meanwhile, so only a GM can change the scene."),
        )
    change.require(may_edit(viewer, scene))
    shown = scene_form_facts(scene)
    # A stale form must not resubmit a proposed scene that the GM has since sent back for changes.
    reworking = not viewer.is_gm and scene.status == Status.RETURNED
    typed = plan.fields | ({} if plan.stakes is None else {"stakes": staked(plan.stakes)})
    edits = change.version.merge(shown, typed, status=reworking, picture=plan.picture is not None)
    plan = replace(plan, stakes=plan.stakes if "stakes" in edits else None, fields=edits)
    edits.pop("stakes", None)
    if scene.private and edits.get("private") is False and scene.status != Status.DRAFT:
        change.version.confirm_wider_audience(
            _("This scene is private. Once you save, everyone will read it, from its first post.")
        )
    if not viewer.is_gm:
        change.require_voice()
        scene.status = Status.APPLIED
        timeline.add_event(change, scene, "reapplied")
        news.overtake(change, ["application_returned"], url=scene.get_absolute_url())
    was_private = scene.private
    if plan.fields.get("private") and not was_private:
        _withdraw_from_view(change, scene)
    _apply_plan(change, scene, plan)
    if viewer.is_gm and scene.is_application and scene_form_facts(scene) != shown:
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
    # A scene made private leaves the shared screen, until a GM chooses to show it there again.
    if change.campaign.pinned_scene_id == scene.pk:
        change.campaign.pinned_scene = None
        change.campaign.save(update_fields=["pinned_scene"])
    change.update_pages()


def _tell(
    change: Change, users: Iterable[int | None], kind: str, scene: Scene, entry: Entry | None = None
) -> None:
    news.tell(change, users, kind, scene.get_absolute_url(), entry=entry, scene=scene.title)


def _apply_plan(change: Change, scene: Scene, plan: SceneEdit) -> None:
    gm = scene.gm_id
    keep_name(scene, plan.fields.get("title"))
    for name, value in plan.fields.items():
        setattr(scene, name, value)
    if scene.gm_id != gm:
        change.require(change.viewer.is_gm)
        change.require(scene.gm_id in (None, *roster(change.campaign).gm_ids))
    replace_picture(scene.picture, plan.picture)
    scene.save()
    if scene.gm_id != gm:
        _tell(change, [gm], "scene_taken", scene)
        _tell(change, [scene.gm_id], "scene_assigned", scene)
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
    if plan.stakes is not None:
        changed = stakes.set_stakes(change, scene, plan.stakes)
        for character in Character.objects.filter(pk__in=changed if scene.is_open else ()):
            news.tell_player(change, character, "stakes_changed", scene=scene.title)
    stakes.drop_stakes_of_absent(scene)


def claim(change: Change, scene: Scene, mine: bool) -> str:
    change.require(change.viewer.is_gm and change.viewer.member and not scene.is_talk)
    change.version.require_unchanged(scene_gm_facts(scene))
    gm = change.viewer.user if mine else None
    if scene.gm != gm:
        _apply_plan(change, scene, SceneEdit({"gm": gm}, frozenset()))
        if mine and scene.is_application:
            _tell(change, [scene.applicant_id], "application_claimed", scene)
        casting.cast_changed(change, scene)
    return f"{scene.get_absolute_url()}#now"


def _claim_by_deciding(change: Change, scene: Scene) -> None:
    gms = roster(change.campaign).gm_ids
    if scene.is_application and not scene.gm_id and len(gms) > 1 and change.viewer.user_id in gms:
        scene.gm = change.viewer.user


def move_draft(change: Change, scene: Scene, up: bool) -> str:
    change.require_gm()
    drafts = list(change.campaign.scenes.filter(status=Status.DRAFT).order_by("position", "pk"))
    if scene not in drafts:
        raise already_decided()
    shift(drafts, scene, up)
    for position, draft in enumerate(drafts):
        draft.position = position
    Scene.objects.bulk_update(drafts, ["position"])
    return f"{change.campaign.get_absolute_url()}#drafts"


def move_in_story(change: Change, scene: Scene, up: bool) -> str:
    """Swaps a scene with the one before or after it in the story's order."""
    change.require_gm()
    story = list(story_scenes(change.viewer).only("story_place"))
    if scene not in story:
        raise already_decided()
    shift(story, scene, up)
    put_in_order(story)
    return reverse("contents", args=[change.campaign.pk])


def put_in_order(story: list[Scene]) -> None:
    """Deals out the places in the story that these scenes have, so that they follow the list."""
    places = sorted(each.story_place for each in story)
    moved, last = [], 0
    for each, wanted in zip(story, places, strict=True):
        last = max(wanted, last + 1)  # Imported scenes may share a place.
        if each.story_place != last:
            each.story_place = last
            moved.append(each)
    Scene.objects.bulk_update(moved, ["story_place"])


def _no_longer_an_application(scene: Scene) -> Refusal:
    if scene.status == Status.WITHDRAWN:
        return Refusal("gone", _("The application is withdrawn."))
    return already_decided()


def open_scene(change: Change, scene: Scene) -> str:
    change.require_gm()
    if scene.status not in (Status.DRAFT, Status.APPLIED, Status.RETURNED):
        raise _no_longer_an_application(scene)
    change.version.require_unchanged(scene_facts(scene))
    casting.gather_waiting(change, scene)
    return _open(change, scene)


def _open(change: Change, scene: Scene, opening: posts.NewPost | None = None) -> str:
    applicants = [scene.applicant_id] if scene.is_application else []
    if applicants:
        change.log(LogAction.APPROVE, scene)
    _claim_by_deciding(change, scene)
    scene.investigation, scene.story_place = current_investigation(change.campaign), change.tick()
    has_opening_post = scene.status == Status.DRAFT and timeline.has_story(scene)
    entry = set_status(change, scene, Status.OPEN, "opened")
    own = posts.not_awaited(change.viewer, scene_snapshot(change.campaign, scene))
    if opening:
        posts.add_post(change, scene, opening)
    if not (opening and opening.text.body.source):
        play.amend(change, scene, engine.opened, has_opening_post, own)
    cast = Character.objects.filter(presences__scene=scene, presences__inside=True)
    episodes.note_scene(entry, cast)
    _tell(change, applicants, "application_approved", scene, entry)
    # Those whose turn it is hear of the scene by that.
    told = {*applicants, *Wait.objects.filter(scene=scene).values_list("user", flat=True)}
    _tell(change, set(news.players_in(scene)) - told, "scene_opened", scene, entry)
    speakers = scene.entries.filter(public=True).values("character")
    for npc in Character.objects.filter(hidden=True, pk__in=speakers):
        bring_out(change, scene, npc)
    return scene.get_absolute_url()


def refuse_application(change: Change, scene: Scene, for_good: bool) -> str:
    change.require_gm()
    if not scene.is_application:
        raise _no_longer_an_application(scene)
    change.version.require_unchanged(scene_facts(scene))
    change.log(LogAction.REJECT if for_good else LogAction.RETURN, scene)
    _claim_by_deciding(change, scene)
    status = Status.REJECTED if for_good else Status.RETURNED
    entry = set_status(change, scene, status, status.value)
    _tell(change, [scene.applicant_id], f"application_{status.value}", scene, entry)
    return scene.get_absolute_url()


def withdraw_application(change: Change, scene: Scene) -> str:
    change.require(change.viewer.owns(scene.applicant_id))
    if not scene.is_application:
        raise already_decided()
    set_status(change, scene, Status.WITHDRAWN, "withdrawn")
    return change.campaign.get_absolute_url()


def set_status(change: Change, scene: Scene, status: str, event: str) -> Entry:
    scene.status = status
    scene.save(update_fields=["status", "investigation", "gm", "story_place"])
    news.overtake_by_status(change, scene)
    entry = timeline.add_event(change, scene, event, text=change.reason)
    discard_draft(change, scene, "decide-0")
    casting.cast_changed(change, scene)
    return entry
