"""What stands beside a scene's timeline: the Now panel and the composer."""

from collections.abc import Collection
from dataclasses import dataclass, fields
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

from games.access.viewer import Viewer
from games.access.visibility import sees_character
from games.actions import facts, posts
from games.actions.scenes import may_edit
from games.actions.versions import version_of
from games.models import Character, Draft, Scene, Wait
from games.queries.clues import closed_spots, out_of_reach
from games.queries.memo import cached_state
from games.queries.roster import scene_readers
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.registry import RULESETS
from games.rules.state import Hero, Orders, Part
from games.views.cards import all_cards, fill

_LIST_FIELDS = {"whisper_to", "awaits", "give"} | {
    field.name
    for key in RULESETS
    for move in engine.move_types(key).values()
    for field in fields(move)
    if field.type == tuple[int, ...]
}
_DRAFTED_IN_CARDS = ("body", "goal", "intention", "text", "about", "reason", "scene_goal", "skill")


@dataclass(frozen=True)
class TypedForm:
    """A form to show with what was typed in it."""

    form: str
    values: dict[str, Any]
    error: str = ""
    preview: Any = None


def typed_values(data: QueryDict | dict[str, list[str]]) -> dict[str, Any]:
    lists = data.lists() if isinstance(data, QueryDict) else data.items()
    return {
        name: values if name in _LIST_FIELDS else values[-1] for name, values in lists if values
    }


@dataclass(frozen=True)
class Seat:
    character: Character
    hero: Hero | None
    part: Part | None
    awaited: bool
    orders: Orders | None  # Only for its player and the GMs.


def _seat(viewer: Viewer, now: SceneSnapshot, character: Character, awaited: bool) -> Seat:
    part = now.play.conflict.part(character.pk) if now.play.conflict else None
    privy = part and part.ready and viewer.shares_secrets_of(character.player_id)
    return Seat(
        character,
        now.play.heroes.get(character.pk),
        part,
        awaited,
        part.orders if part and privy and part.orders != Orders() else None,
    )


def status(viewer: Viewer, now: SceneSnapshot) -> dict[str, Any]:
    """How things stand, and the cast. The table shows them too."""
    rules, conflict = viewer.campaign.rules, now.play.conflict
    parts = conflict.parts if conflict else ()
    awaited = {option.seat for option in now.options if option.awaited}
    cast = [character for character in now.cast if sees_character(viewer, character)]
    return {
        "rules": rules,
        "characters": now.roster.characters,
        "play": now.play,
        "conflict": conflict,
        "status": rules.status(now.play),
        "status_template": f"rulesets/{rules.key}/status.html",
        "sides": [[part.hero for part in parts if part.side == side] for side in (0, 1)],
        "seats": [_seat(viewer, now, character, character.pk in awaited) for character in cast],
    }


def _waits(scene: int) -> QuerySet[Wait, Any]:
    rows = Wait.objects.filter(scene=scene).order_by("since", "pk")
    return rows.values("user", "kind", "subject", "since", "due", "shown")


def awaited(viewer: Viewer, scene: Scene, now: SceneSnapshot) -> list[dict[str, Any]]:
    rows: dict[tuple[str, str], dict[str, Any]] = {}
    gms = now.roster.gm_ids
    for wait in _waits(scene.pk):
        if wait["shown"] or viewer.shares_secrets_of(wait["user"]):
            as_player = wait["kind"] == "reply" or (wait["shown"] and wait["subject"])
            for_gm = wait["user"] in gms and not as_player
            name = "" if for_gm else wait["subject"] or now.roster.username(wait["user"])
            rows.setdefault((name, wait["kind"]), {**wait, "name": name})
    return list(rows.values())


def panel(
    viewer: Viewer, scene: Scene, opened: Collection[str] = (), typed_form: TypedForm | None = None
) -> dict[str, Any]:
    campaign = viewer.campaign
    now = scene_snapshot(campaign, scene)
    clues = (
        cached_state(campaign, ("clues", scene.pk), lambda: list(scene.clues.all()))
        if viewer.is_gm
        else []
    )
    cards = all_cards(viewer, scene, now, clues)
    wanted = {*opened, typed_form.form if typed_form else ""}
    shown = [card for card in cards if card.awaited or card.prominent or card.id in wanted]
    folded = [card for card in cards if card not in shown]
    saved = drafts(viewer, scene)
    for card in shown:
        typed = {k: v for k, v in saved.get(card.id, {}).items() if k in _DRAFTED_IN_CARDS and v}
        if typed_form and typed_form.form == card.id:
            typed, card.error = typed_form.values, typed_form.error
        fill(card, now, typed, whole=bool(card.error))
    if shown:
        shown.sort(key=lambda card: card.id not in wanted)
        shown[0].primary = shown[0].awaited or shown[0].id in wanted
    waiting = awaited(viewer, scene, now)
    return {
        **status(viewer, now),
        "viewer": viewer,
        "scene": scene,
        "cards": shown,
        "npcs": [c.pk for c in now.cast if c.is_npc and sees_character(viewer, c)],
        "offered": [card for card in folded if card.offered],
        "more": [card for card in folded if not card.offered],
        "name_cards": len({card.character for card in cards}) > 1,
        "waiting": waiting,
        "may_remind": viewer.is_gm and any(row["name"] for row in waiting),
        "may_extend": viewer.is_gm
        and campaign.deadlines_run
        and any(row["due"] for row in waiting),
        "asking": [c for c in now.asking if viewer.owns(c.player_id)],
        "unreachable": out_of_reach(clues, now) if scene.is_open else [],
        "unopened": closed_spots((c for c in clues if c.is_key and not c.found), scene)
        if scene.is_open
        else [],
        "draft_version": version_of(facts.of_scene(scene)) if scene.status == "draft" else "",
        "may_edit": may_edit(viewer, scene),
        "composer": _composer(
            viewer,
            scene,
            now,
            typed_form
            if typed_form and typed_form.form == "post"
            else TypedForm("post", saved.get("post", {})),
        ),
    }


def _drafts(scene: int, user: int) -> QuerySet[Draft, Any]:
    return Draft.objects.filter(user=user, scene=scene).values_list("form", "fields")


def drafts(viewer: Viewer, scene: Scene) -> dict[str, dict[str, Any]]:
    rows = _drafts(scene.pk, viewer.user_id or 0) if viewer.is_insider else []
    return {form: typed_values(saved) for form, saved in rows}


def _composer(
    viewer: Viewer, scene: Scene, now: SceneSnapshot, typed_form: TypedForm
) -> dict[str, Any] | None:
    if not posts.may_post(viewer, scene):
        return None
    readers = scene_readers(viewer.campaign, scene) - {viewer.user_id}
    voices = posts.voices(viewer, scene)
    own = next((c.pk for c in voices if not c.is_npc and not viewer.is_gm), 0)
    audience = facts.of_audience(viewer.campaign, scene)
    return {
        "audience": audience["audience"].text,
        "version": version_of(audience),
        "values": {"character": own, **typed_form.values},
        "error": typed_form.error,
        "preview": typed_form.preview,
        "voices": voices,
        "narrates": viewer.is_gm and scene.status in ("open", "draft"),
        # Still ticked, so that a whisper to someone who has gone is refused and not published.
        "gone": [
            user
            for user in typed_form.values.get("whisper_to") or ()
            if str(user) not in map(str, readers)
        ],
        "others": [
            (member, ", ".join(c.name for c in now.cast if c.player_id == user))
            for user, member in now.roster.members.items()
            if user in readers
        ],
    }
