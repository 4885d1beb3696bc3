from games import hooks
from games.clocks.presentation import additions, clockwork, open_dials

hooks.story_regions.append(hooks.SceneRegion("open-clocks", "clocks/dials.html", open_dials))
hooks.panel_regions.append(hooks.SceneRegion("clocks", "clocks/panel.html", clockwork))
hooks.scene_additions.append(additions)
