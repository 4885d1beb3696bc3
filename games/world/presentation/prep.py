from dataclasses import dataclass
from uuid import UUID

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.access.visibility import has_prep
from games.actions.clues import revealing_facts
from games.actions.versions import version_of
from games.markup.prose import stored_page
from games.models import Character, Clue, Handout, Scene
from games.presentation.people import Person, person
from games.queries.snapshot import scene_snapshot
from games.templatetags.openphase import prose, unmarked
from games.world.actions.handouts import giving_facts
from games.world.actions.notes import prep_of
from games.world.presentation.handouts import handout_tile


@dataclass(frozen=True)
class ToGive:
    pk: UUID
    label: str
    version: str
    is_key: bool
    holders: str
    for_all: bool


@dataclass(frozen=True)
class PreparedNpc:
    person: Person
    note: SafeString
    may_speak: bool


@dataclass(frozen=True)
class PrepPanel:
    scene_id: int
    is_open: bool
    notes: SafeString
    clues: tuple[ToGive, ...]
    handouts: tuple[ToGive, ...]
    npcs: tuple[PreparedNpc, ...]
    heroes: tuple[Person, ...]


def prep_panel(viewer: Viewer, scene: Scene) -> PrepPanel | None:
    if not has_prep(viewer, scene):
        return None
    campaign_id, snapshot = viewer.campaign.pk, scene_snapshot(viewer.campaign, scene)
    npcs = Character.objects.filter(pk__in=[c.pk for c in snapshot.cast if c.is_npc])
    may_speak = scene.status in (Scene.Status.OPEN, Scene.Status.DRAFT)
    handouts = scene.handouts.order_by("created").prefetch_related("holders")
    panel = PrepPanel(
        scene_id=scene.pk,
        is_open=scene.is_open,
        notes=mark_safe(stored_page(prep_of(scene).text, campaign_id, "prep-")),
        clues=tuple(map(_clue, scene.clues.prefetch_related("finders"))),
        handouts=tuple(_handout(viewer, handout) for handout in handouts),
        npcs=tuple(
            PreparedNpc(_face(npc), prose(npc.secret, campaign_id), may_speak) for npc in npcs
        ),
        heroes=tuple(person(c) for c in snapshot.cast if c.in_play and not c.is_npc),
    )
    return panel if panel.notes or panel.clues or panel.handouts or panel.npcs else None


def additions(viewer: Viewer, scene: Scene) -> list[tuple[str, str]]:
    def for_scene(route: str) -> str:
        return f"{reverse(route, args=[scene.campaign_id])}?scene={scene.pk}"

    clue = [(gettext("Prepare a clue"), for_scene("new_clue"))]
    return [
        (gettext("Write notes"), reverse("edit_prep", args=[scene.pk])),
        *(clue if viewer.campaign.has_clues else ()),
        (gettext("Prepare a handout"), for_scene("new_handout")),
    ]


def _face(npc: Character) -> Person:
    return Person(npc.pk, npc.name, npc.colour, npc.monogram, npc.portrait_url)


def _clue(clue: Clue) -> ToGive:
    label = Truncator(" ".join(unmarked(clue.text).split())).chars(90)
    finders = ", ".join(finder.name for finder in clue.finders.all())
    version = version_of(revealing_facts(clue))
    return ToGive(clue.pk, label, version, clue.is_key, finders, clue.shared)


def _handout(viewer: Viewer, handout: Handout) -> ToGive:
    version, whose = version_of(giving_facts(handout)), handout_tile(viewer, handout).whose
    return ToGive(handout.pk, handout.title, version, False, whose, handout.for_all)
