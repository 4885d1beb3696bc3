"""The line of a post's form that says who speaks and who reads."""

from collections.abc import Collection
from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.actions.scene import post_texts
from games.actions.scene.posts import audience_facts, seats_of
from games.models import Character, Scene
from games.presentation.people import Person, person
from games.presentation.scene.typed import Values
from games.queries.roster import scene_readers
from games.queries.snapshot import SceneSnapshot
from games.rules.frame.posting import owed_turns
from games.rules.names import fold

MOST_OTHERS = 16


@dataclass(frozen=True)
class Voice:
    person: Person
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


def _voice(character: Character) -> Voice:
    return Voice(person(character, portrait=False), character.hidden)


def _shortlist(voices: list[Character], snapshot: SceneSnapshot, chosen: str) -> list[Character]:
    cast = {character.pk for character in snapshot.cast}
    return [
        c
        for place, c in enumerate(voices)
        if c.pk in cast or str(c.pk) == chosen or len(voices) - place <= MOST_OTHERS
    ]


def voices_named(viewer: Viewer, scene: Scene, words: str) -> tuple[Voice, ...]:
    found = [c for c in post_texts.voices(viewer, scene) if fold(words) in fold(c.name)]
    return tuple(map(_voice, found[:MOST_OTHERS]))


@dataclass(frozen=True, kw_only=True)
class Addressing:
    scene_id: int
    username: str
    narrates: bool
    voices: tuple[Voice, ...]
    more_voices: bool
    usual: Person | None  # The hero in whose voice a new post starts.
    character: str  # The chosen value in the list of voices.
    face: Person | None
    everyone: str  # Who reads a post that is no whisper, in words.
    mode: str  # "whisper", "gm" for a whisper to the GMs alone, or "" for everyone.
    whisper_to: tuple[str, ...]
    others: tuple[Reader, ...]
    more_readers: bool
    gone: tuple[str, ...]

    @property
    def anyone_elsewhere(self) -> bool:
        return self.more_readers or not all(reader.here for reader in self.others)


def _everyone(viewer: Viewer, scene: Scene) -> str:
    if scene.status == Scene.Status.DRAFT:
        return _("everyone, once it opens")
    return {
        "public": _("everyone, in public"),
        "members": _("everyone"),
        "private": _("this scene's players"),
        "table": _("its players and the table screen"),
    }[str(audience_facts(viewer.campaign, scene)["audience"].value)]


def owing(viewer: Viewer, snapshot: SceneSnapshot) -> tuple[int, ...]:
    """The viewer's heroes whose turn it is, if that decides which voice a post starts in."""
    seats = seats_of(viewer, snapshot)
    owed = (each.hero for each in owed_turns(snapshot.play))
    return tuple(hero for hero in owed if hero in seats) if len(seats) > 1 else ()


def addressing(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    values: Values,
    spoken_by: Character | None = None,
) -> Addressing:
    """`spoken_by` is the speaker of a post that is being edited, who may have left the scene."""
    voices = post_texts.voices(viewer, scene)
    voices += [spoken_by] if spoken_by and spoken_by not in voices else []
    heroes, owed = [c for c in voices if not c.is_npc], owing(viewer, snapshot)
    usual = next((c for c in heroes if c.pk in owed), None)
    usual = usual or (heroes[0] if heroes and not viewer.is_gm else None)
    character = str(values.get("character", usual.pk if usual else 0))
    offered = tuple(map(_voice, _shortlist(voices, snapshot, character)))
    readers = scene_readers(viewer.campaign, scene) - {viewer.user_id}
    whisper_to = tuple(map(str, values.get("whisper_to") or ()))
    others = readers_of(viewer, scene, snapshot, [*whisper_to, *(values.get("awaits") or ())])
    mode = values.get("mode")
    return Addressing(
        scene_id=scene.pk,
        username=snapshot.roster.username(viewer.user_id),
        narrates=post_texts.narrates(viewer, scene),
        voices=offered,
        more_voices=len(offered) < len(voices),
        usual=person(usual) if usual else None,
        character=character,
        face=next((v.person for v in offered if str(v.person.pk) == character), None),
        everyone=_everyone(viewer, scene),
        mode="gm" if mode == "gm" else "whisper" if whisper_to or mode == "whisper" else "",
        whisper_to=whisper_to,
        others=others,
        more_readers=len(others) < len(readers),
        # Keep a private draft's recipients who have left. Sending it then fails, whereas dropping
        # them could leave no recipients, which would make the post public.
        gone=tuple(user for user in whisper_to if user not in map(str, readers)),
    )
