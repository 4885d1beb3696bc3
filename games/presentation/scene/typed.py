from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.http import QueryDict

from games.access.viewer import Viewer
from games.actions.scene.posts import NewPost
from games.markup.differences import Difference, differences
from games.models import Draft, Scene
from games.queries.prepared import prepared
from games.rules import engine
from games.rules.registry import RULESETS

Values = dict[str, Any]

_LIST_FIELDS = {"whisper_to", "awaits", "give", "turn_to", "narrating", "offered", "shows"} | {
    each.name
    for key in RULESETS
    for move in engine.move_types(key).values()
    for each in fields(move)
    if each.type == tuple[int, ...]
}


@dataclass(frozen=True)
class TypedForm:
    form: str
    values: Values
    error: str = ""
    preview: NewPost | None = None


def typed_values(data: QueryDict | dict[str, list[str]]) -> Values:
    lists = data.lists() if isinstance(data, QueryDict) else data.items()
    return {
        name: values if name in _LIST_FIELDS else values[-1] for name, values in lists if values
    }


@dataclass(frozen=True)
class OtherVersion:
    revision: str
    differences: tuple[Difference, ...]
    saved: datetime


@dataclass(frozen=True)
class SavedDraft:
    """The unsent text that a form restores, and differing versions from other devices."""

    values: Values = field(default_factory=dict)
    revision: str = ""
    key: str = ""
    has_text: bool = False
    others: tuple[OtherVersion, ...] = ()


def saved_draft(versions: Sequence[Draft], held: str = "") -> SavedDraft:
    if not versions:
        return SavedDraft()
    shown = next((version for version in versions if version.revision == held), versions[0])
    others = (
        OtherVersion(other.revision, _differences(shown, other), other.saved)
        for other in versions
        if other is not shown
    )
    # A draft with no text does not restore its choice of speaker or audience.
    values = typed_values(shown.fields) if shown.text else {}
    return SavedDraft(values, shown.revision, shown.key, bool(shown.text), tuple(others))


def _differences(shown: Draft, other: Draft) -> tuple[Difference, ...]:
    mine, theirs = shown.words, other.words
    return tuple(
        difference
        for name in mine | theirs
        for difference in differences(mine.get(name, ""), theirs.get(name, ""))
    )


@prepared
def _drafts_of(scene: int, users: tuple[int, ...]) -> QuerySet[Draft]:
    return Draft.objects.filter(user__in=users, scene=scene).order_by("pk")


def drafts_by_user(scene: Scene, users: Collection[int]) -> dict[int, dict[str, SavedDraft]]:
    versions: dict[int, dict[str, list[Draft]]] = {user: {} for user in users}
    for draft in _drafts_of(scene.pk, tuple(sorted(users))):
        versions[draft.user_id].setdefault(draft.form, []).append(draft)
    return {
        user: {form: saved_draft(each) for form, each in by_form.items()}
        for user, by_form in versions.items()
    }


def drafts(viewer: Viewer, scene: Scene) -> dict[str, SavedDraft]:
    user = viewer.user_id
    return drafts_by_user(scene, [user])[user] if user and viewer.is_insider else {}
