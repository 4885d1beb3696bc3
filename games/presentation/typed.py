"""What someone has typed in a form: a draft, or a form that was refused."""

from dataclasses import dataclass, fields
from typing import Any

from django.http import QueryDict

from games.access.viewer import Viewer
from games.actions.posts import NewPost
from games.models import Draft, Scene
from games.rules import engine
from games.rules.registry import RULESETS

Values = dict[str, Any]

_LIST_FIELDS = {"whisper_to", "awaits", "give"} | {
    field.name
    for key in RULESETS
    for move in engine.move_types(key).values()
    for field in fields(move)
    if field.type == tuple[int, ...]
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


def drafts(viewer: Viewer, scene: Scene) -> dict[str, Values]:
    if not viewer.is_insider:
        return {}
    rows = Draft.objects.filter(user=viewer.user_id, scene=scene.pk).values_list("form", "fields")
    return {form: typed_values(saved) for form, saved in rows}
