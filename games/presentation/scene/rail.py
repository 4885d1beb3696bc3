from dataclasses import dataclass

from games.access.viewer import Viewer
from games.models import Scene
from games.presentation.scene_list import by_place
from games.queries import inbox, scene_list

MOST_SCENES, MOST_THREADS = 10, 3


@dataclass(frozen=True)
class RailScene:
    url: str
    title: str
    current: bool
    my_move: bool
    unread: int


@dataclass(frozen=True)
class Rail:
    mine: tuple[RailScene, ...]
    others: tuple[tuple[str, tuple[RailScene, ...]], ...]
    threads: tuple[RailScene, ...]
    # The reader's inbox lines outside the current scene. Its page fetches a rail when these change.
    count_elsewhere: int


def rail(viewer: Viewer, current: Scene | None = None) -> Rail:
    mine, others = scene_list.mine_and_others(viewer, MOST_SCENES)
    threads = list(scene_list.listed(viewer, Scene.Status.TALK)[:MOST_THREADS])
    if current and current not in (*mine, *others, *threads):
        (threads if current.is_talk else others).insert(0, current)
    ids = [scene.pk for scene in (*mine, *others, *threads)]
    waits = scene_list.known_waits(viewer, ids)
    unread, elsewhere = inbox.unread_for(viewer, ids), 0
    if current and (user := viewer.user_id):
        waiting = inbox.counts_by_scene([user])[user]
        elsewhere = waiting.total() - waiting[current.pk]

    def links(scenes: list[Scene]) -> tuple[RailScene, ...]:
        return tuple(
            RailScene(
                scene.get_absolute_url(),
                str(scene),
                scene == current,
                scene != current and any(viewer.owns(wait.user_id) for wait in waits[scene.pk]),
                0 if scene == current else unread.get(scene.pk, 0),
            )
            for scene in scenes
        )

    places = tuple((at.label if at else "", links(there)) for at, there in by_place(others))
    return Rail(links(mine), places, links(threads), elsewhere)
