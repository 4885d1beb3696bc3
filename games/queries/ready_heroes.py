from games.access.viewer import Viewer
from games.models import Character
from games.queries.roster import roster


def may_pick(viewer: Viewer) -> bool:
    """A player takes one ready-made hero, so that the others are left for the rest of the group."""
    own = (c for c in roster(viewer.campaign).characters.values() if viewer.owns(c.player_id))
    return viewer.is_gm or (viewer.may_play and not any(hero.in_play for hero in own))


def offered(viewer: Viewer) -> list[Character]:
    """The ready-made heroes that the viewer could take. A GM also sees those that are taken."""
    heroes = [c for c in roster(viewer.campaign).characters.values() if c.is_ready_made]
    return [c for c in heroes if viewer.is_gm or not c.taken_as_id] if may_pick(viewer) else []
