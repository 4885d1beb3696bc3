"""Whose turn it is, in words."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.models import Campaign, Scene, Wait
from games.presentation.people import Person, person
from games.presentation.scene.situation import scene_waits
from games.queries.snapshot import SceneSnapshot
from games.rules.frame import posting
from games.rules.state import GM, GM_FIRST

_REWORKING = ("rework_scene", "rework_sheet")
_DECIDING = ("application", "sheet", "advance", "join", "report", "cast")


def my_turn(kind: str) -> str:
    if kind.endswith("roll"):
        return _("your roll")
    if kind == posting.TakeTurn.kind:
        return _("your turn")
    if kind == "narrate":
        return _("your narration")
    if kind == "reply":
        return _("your reply")
    if kind in _DECIDING:
        return _("your decision")
    return _("back with you") if kind in _REWORKING else _("your move")


def others_turn(names: list[str]) -> str:
    if not names:
        return ""
    if len(names) == 1:
        return _("waiting for %(name)s") % {"name": names[0]}
    return _("waiting for %(name)s +%(more)s") % {"name": names[0], "more": len(names) - 1}


def the_gm() -> str:
    return pgettext("waiting for", "the GM")


@dataclass(frozen=True)
class Expected:
    name: str
    face: Person | None
    users: tuple[int, ...]  # Those to whom the page says "you" in the place of the name.


@dataclass(frozen=True)
class WhoseTurn:
    """The line at a scene's end. It is the same for every reader."""

    awaited: tuple[Expected, ...]
    then: str
    due: datetime | None
    is_deserted: bool


def whose_turn(campaign: Campaign, scene: Scene, snapshot: SceneSnapshot) -> WhoseTurn | None:
    play = snapshot.play
    # During a conflict, the block of its step says who is awaited.
    if posting.are_resting(play) or not scene.is_open:
        return None
    waits = [wait for wait in scene_waits(campaign, scene) if wait.shown]
    groups: dict[tuple[str, Person | None], list[int]] = {}
    for wait in waits:
        groups.setdefault(_who(snapshot, wait), []).append(wait.user_id)
    is_deserted = not waits and any(
        play.heroes[o.hero].away for o in posting.owed_turns(play) if o.hero
    )
    if not (groups or is_deserted):
        return None
    return WhoseTurn(
        awaited=tuple(Expected(*who, tuple(sorted(set(users)))) for who, users in groups.items()),
        then=_then(snapshot, waits),
        due=min((wait.due for wait in waits if wait.due), default=None),
        is_deserted=is_deserted,
    )


def _who(snapshot: SceneSnapshot, wait: Wait) -> tuple[str, Person | None]:
    if not wait.subject and wait.user_id in snapshot.roster.gm_ids:
        return the_gm(), None
    own = [c for c in snapshot.cast if c.player_id == wait.user_id]
    hero = next((c for c in own if c.name == wait.subject), next(iter(own), None))
    return (hero.name, person(hero)) if hero else (snapshot.roster.username(wait.user_id), None)


def _then(snapshot: SceneSnapshot, waits: list[Wait]) -> str:
    """Whose turn comes after those that are awaited, if that is known."""
    play, turns = snapshot.play, [wait for wait in waits if wait.kind == posting.TakeTurn.kind]
    following = posting.next_in_order(play)
    if posting.way_of(play) == GM_FIRST and all(wait.subject for wait in waits):
        following = GM
    if not turns or following is None:
        return ""
    if following == GM:
        return _("then the GM")
    return _("then %(name)s") % {"name": snapshot.roster.characters[following].name}
