from typing import Any

from django.utils.translation import gettext as _

from games.actions.scene import closing
from games.demo.troupe import Troupe
from games.models import Character, Episode, Stake


def play(troupe: Troupe, marta: Character, lark: Character) -> None:
    scene = troupe.scene(
        [marta, lark],
        title=_("Dogs at the Mill"),
        place=_("The mill race, before dawn"),
        goal=_("Get past the mill without waking the miller."),
        stakes=[
            Stake(character=marta, kind=Stake.Kind.SKILL, name=_("Seafaring")),
            Stake(character=lark, kind=Stake.Kind.ITEM, name=_("the miller's key")),
        ],
    )
    opening = _(
        "The only road runs through the miller's yard, and so do his dogs. Below the wall a punt "
        "is tugging at its rope, with the whole race roaring under it."
    )
    troupe.post(scene, None, opening)
    plans = [
        (marta, _("Seafaring"), _("Takes the punt down the race, with no pole and no light.")),
        (lark, _("Trickery"), _("Goes back for the sluice key, with a pocket full of sausage.")),
    ]
    while not scene.episodes.filter(kind=Episode.Kind.WON).exists():
        troupe.move(scene, None, "start", about=_("Past the dogs"), heroes=(marta.pk, lark.pk))
        troupe.move(scene, None, "terms", need=1)
        for hero, skill, intention in plans:
            orders: dict[str, Any] = {"at_lock": True, "repeat": "stop", "ready": True}
            troupe.move(
                scene, hero, "declare", goal=scene.goal, intention=intention, skill=skill, **orders
            )
    told = _(
        "The punt goes through the sluice like a dropped plate, and lands the right way up. "
        "Behind them one dog barks, with its mouth full."
    )
    troupe.tell_win(scene, marta, told)
    troupe.react(scene, "bravo", *filter(None, (troupe.gm, lark.player)))
    gains = list(scene.stakes.values_list("pk", flat=True))
    summary = _("Marta has her hands back, and Lark has a key that he forgot to return.")
    troupe.run_action(None, closing.close_scene, scene, True, False, False, gains, summary)
