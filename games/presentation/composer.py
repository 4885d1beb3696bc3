"""The form for a post."""

from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.actions import facts, posts
from games.actions.versions import version_of
from games.models import Scene
from games.presentation.typed import TypedForm, Values
from games.queries.roster import scene_readers
from games.queries.snapshot import SceneSnapshot


@dataclass(frozen=True)
class Preview:
    html: SafeString
    ooc_html: SafeString
    note_html: SafeString
    roll: str


def preview(post: posts.NewPost) -> Preview:
    text = post.text
    return Preview(
        mark_safe(text.body.html),
        mark_safe(text.ooc.html),
        mark_safe(text.gm_note.html),
        f"{post.roll.label} · {post.roll.formula}" if post.roll else "",
    )


@dataclass(frozen=True)
class Voice:
    pk: int
    name: str
    hidden: bool


@dataclass(frozen=True)
class Composer:
    scene_id: int
    scene_status: str
    username: str
    is_gm: bool
    narrates: bool
    voices: tuple[Voice, ...]
    others: tuple[tuple[int, str], ...]  # The scene's other readers: each one's id and name.
    gone: tuple[str, ...]
    audience: str
    version: str
    values: Values
    error: str
    preview: Preview | None


def composer(
    viewer: Viewer, scene: Scene, now: SceneSnapshot, typed: TypedForm | None = None
) -> Composer | None:
    if not posts.may_post(viewer, scene):
        return None
    typed = typed or TypedForm("post", {})
    readers = scene_readers(viewer.campaign, scene) - {viewer.user_id}
    voices = posts.voices(viewer, scene)
    usual_voice = next((c.pk for c in voices if not c.is_npc and not viewer.is_gm), 0)
    audience = facts.of_audience(viewer.campaign, scene)
    names = dict(now.roster.usernames)
    for player in {character.player_id or 0 for character in now.cast} & names.keys():
        names[player] += f" ({', '.join(c.name for c in now.cast if c.player_id == player)})"
    whispering_to = typed.values.get("whisper_to") or ()
    return Composer(
        scene.pk,
        scene.status,
        now.roster.username(viewer.user_id),
        viewer.is_gm,
        narrates=viewer.is_gm and scene.status in ("open", "draft"),
        voices=tuple(Voice(c.pk, c.name, c.hidden) for c in voices),
        others=tuple(named for named in names.items() if named[0] in readers),
        # Still ticked, so that a whisper to someone who has gone is refused and not published.
        gone=tuple(str(user) for user in whispering_to if str(user) not in map(str, readers)),
        audience=str(audience["audience"].text),
        version=version_of(audience),
        values={"character": usual_voice, **typed.values},
        error=typed.error,
        preview=preview(typed.preview) if typed.preview else None,
    )
