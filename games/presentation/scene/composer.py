from collections.abc import Collection
from dataclasses import dataclass

from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.actions.scene import posts
from games.actions.versions import version_of
from games.models import Character, Scene
from games.presentation.people import Person, person
from games.presentation.scene.typed import SavedDraft, TypedForm, Values
from games.queries.roster import scene_readers
from games.queries.snapshot import SceneSnapshot
from games.rules.names import fold

MOST_OTHERS = 16


@dataclass(frozen=True)
class Preview:
    html: SafeString
    ooc_html: SafeString
    note_html: SafeString
    rolls: tuple[str, ...]


def preview(viewer: Viewer, scene: Scene, post: posts.NewPost) -> Preview:
    text, character = post.text, posts.voice(viewer, scene, post.character)
    rolls = post.roll.read(viewer.campaign, character) if post.roll else []
    return Preview(
        mark_safe(text.body.html),
        mark_safe(text.ooc.html),
        mark_safe(text.gm_note.html),
        tuple(f"{roll.label} · {roll.formula}" for roll in rolls),
    )


@dataclass(frozen=True)
class Voice:
    pk: int
    name: str
    hidden: bool


@dataclass(frozen=True)
class Reader:
    pk: int
    username: str
    characters: str
    here: bool


def readers_of(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    chosen: Collection[str] = (),
    words: str = "",
) -> tuple[Reader, ...]:
    """Lists a private post's possible recipients: those present or chosen, and search matches."""
    others, people = scene_readers(viewer.campaign, scene) - {viewer.user_id}, snapshot.roster
    played: dict[int | None, list[str]] = {}
    for character in people.seen_by(viewer) if words else snapshot.cast:
        played.setdefault(character.player_id, []).append(character.name)
    present = {*(c.player_id for c in snapshot.cast), *people.gms_of(scene), scene.applicant_id}
    everyone = (
        Reader(pk, name, ", ".join(played.get(pk, ())), pk in present or not snapshot.cast)
        for pk, name in people.usernames.items()
        if pk in others
    )
    kept: list[Reader] = []
    rest: list[Reader] = []
    for reader in everyone:
        names = f"{reader.username} {reader.characters}"
        if not words and (reader.pk in present or str(reader.pk) in chosen):
            kept.append(reader)
        elif len(rest) < MOST_OTHERS and fold(words) in fold(names):
            rest.append(reader)
    return tuple(sorted([*kept, *rest], key=lambda one: (not one.characters, not one.here)))


def _voices(voices: list[Character], snapshot: SceneSnapshot, chosen: object) -> tuple[Voice, ...]:
    cast = {character.pk for character in snapshot.cast}
    return tuple(
        Voice(c.pk, c.name, c.hidden)
        for place, c in enumerate(voices)
        if c.pk in cast or str(c.pk) == str(chosen) or len(voices) - place <= MOST_OTHERS
    )


def voices_named(viewer: Viewer, scene: Scene, words: str) -> tuple[Voice, ...]:
    found = [c for c in posts.voices(viewer, scene) if fold(words) in fold(c.name)]
    return tuple(Voice(c.pk, c.name, c.hidden) for c in found[:MOST_OTHERS])


@dataclass(frozen=True, kw_only=True)
class Composer:
    scene_id: int
    campaign_id: int
    rules_url: str
    scene_status: str
    username: str
    is_gm: bool
    narrates: bool
    voices: tuple[Voice, ...]
    more_voices: bool
    speaker: Person | None
    others: tuple[Reader, ...]
    more_readers: bool
    gone: tuple[str, ...]
    audience: str
    version: str
    values: Values
    error: str
    preview: Preview | None
    draft: SavedDraft

    @property
    def anyone_elsewhere(self) -> bool:
        return self.more_readers or not all(reader.here for reader in self.others)


def composer(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    typed: TypedForm | None = None,
    draft: SavedDraft | None = None,
) -> Composer | None:
    if not posts.may_post(viewer, scene):
        return None
    draft = draft or SavedDraft()
    typed = typed or TypedForm("post", draft.values)
    readers = scene_readers(viewer.campaign, scene) - {viewer.user_id}
    voices = posts.voices(viewer, scene)
    usual_voice = next((c for c in voices if not c.is_npc and not viewer.is_gm), None)
    audience = posts.audience_facts(viewer.campaign, scene)
    whispering_to = typed.values.get("whisper_to") or ()
    offered = _voices(voices, snapshot, typed.values.get("character"))
    chosen = [*whispering_to, *(typed.values.get("awaits") or ())]
    others = readers_of(viewer, scene, snapshot, list(map(str, chosen)))
    return Composer(
        scene_id=scene.pk,
        campaign_id=scene.campaign_id,
        rules_url=viewer.campaign.rules_url,
        scene_status=scene.status,
        username=snapshot.roster.username(viewer.user_id),
        is_gm=viewer.is_gm,
        narrates=viewer.is_gm and scene.status in ("open", "draft"),
        voices=offered,
        more_voices=len(offered) < len(voices),
        speaker=person(usual_voice) if usual_voice else None,
        others=others,
        more_readers=len(others) < len(readers),
        # Keep a private draft's recipients who have left. Sending it then fails, whereas dropping
        # them could leave no recipients, which would make the post public.
        gone=tuple(str(user) for user in whispering_to if str(user) not in map(str, readers)),
        audience=str(audience["audience"].text),
        version=version_of(audience),
        values={"character": usual_voice.pk if usual_voice else 0, **typed.values},
        error=typed.error,
        preview=preview(viewer, scene, typed.preview) if typed.preview else None,
        draft=draft,
    )
