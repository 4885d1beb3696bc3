from games import hooks
from games.world.presentation.prep import additions, prep_panel

hooks.panel_regions.append(hooks.SceneRegion("prep", "world/prep/panel.html", prep_panel))
hooks.scene_additions.append(additions)
