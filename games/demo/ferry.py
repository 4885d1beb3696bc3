"""The Wind campaign. Its first step is really rolled, so the story has a line for either result."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.demo.troupe import Troupe
from games.models import Scene, Talent, User


def play(gm: User, players: list[User]) -> Scene:
    troupe = Troupe(
        gm,
        title=_("The Last Ferry"),
        ruleset="wind",
        language=get_language(),
        description=_(
            "There is fever in Overwater, and one chest of bark that can break it. Between the "
            "two lies a river about to freeze."
        ),
    )
    for player in players:
        troupe.join(player)
    marta = troupe.hero(
        players[0],
        _("Marta Reed"),
        {_("Seafaring"): 7, _("Athletics"): 5, _("Threats"): 5},
        [_("Nature")],
        [
            Talent(
                name=_("Weather eye"),
                text=_("You feel a change in the weather an hour before it comes."),
                dice=1,
            )
        ],
        appearance=_("A ferryman's daughter, with rope scars on both palms."),
    )
    osip = troupe.hero(
        players[1],
        _("Brother Osip"),
        {_("Healing"): 7, _("Diplomacy"): 6, _("Athletics"): 4},
        [_("Medicine")],
        [],
    )
    lark = troupe.hero(
        players[2],
        _("Lark"),
        {_("Trickery"): 7, _("Archery"): 6, _("Athletics"): 5},
        [_("Folklore")],
        [],
    )
    keeper = troupe.npc(_("The toll keeper"))
    scene = troupe.scene(
        [marta, osip, lark, keeper],
        title=_("Black Water"),
        place=_("The ferry landing, at dusk"),
        goal=_("Get the chest across before the river closes."),
        risk=_("Cold water, and a village that cannot wait."),
    )
    troupe.post(
        scene,
        None,
        _(
            "The river has been thickening all afternoon. It no longer runs so much as "
            "shoulders past, and along the "
            "banks it makes a sound like someone sweeping up glass.\n\nThe ferry is still "
            "there. So is the chain across "
            "it, and the man with the key."
        ),
    )
    troupe.post(
        scene,
        keeper,
        _(
            "**— Closed till spring,** he says, without taking the pipe from his mouth. **— I "
            "have pulled better people than you out of that water. Some of them in April.**"
        ),
    )
    troupe.post(
        scene,
        marta,
        _(
            "Marta is not looking at him. She is looking at the cable, at how it dips in "
            "midstream. *Father spliced that. "
            "It will hold, or he was a liar in one more thing.*\n\n**— An hour,** she says. **— "
            "After that you can walk.**"
        ),
    )
    heroes = [marta, osip, lark]
    troupe.move(
        scene,
        None,
        "start",
        about=_("Crossing the river"),
        tempo="combo",
        heroes=tuple(h.pk for h in heroes),
        npcs=(keeper.pk,),
    )
    troupe.move(scene, None, "terms", action="social", need=3)
    goals = [
        _("Bring the ferry over whole."),
        _("Keep the bark dry."),
        _("Be on the far bank before anyone asks my name."),
    ]
    first = [
        (_("Threats"), _("Picks up the boathook and asks how fond he is of that chain.")),
        (_("Diplomacy"), _("Reads him the names of the sick. His sister's is the ninth.")),
        (_("Trickery"), _("Stands very close to the pocket with the key.")),
    ]
    for hero, goal, (skill, intention) in zip(heroes, goals, first, strict=True):
        troupe.move(
            scene,
            hero,
            "declare",
            goal=goal,
            intention=intention,
            skill=skill,
            ready=True,
            at_lock=True,
            repeat="stop",
        )
    if troupe.scene_snapshot(scene).play.fight.tally[0]:
        troupe.move(
            scene,
            osip,
            "narrate",
            _(
                "At the ninth name the pipe goes out. The keeper pats one pocket, then the "
                "other, and Lark politely hands him the key. He unlocks the chain himself."
            ),
        )
    else:
        troupe.move(
            scene,
            None,
            "narrate",
            _(
                "The keeper hears them out and drops the key in the river. Sawing through the "
                "chain takes the last of the daylight."
            ),
        )
        for hero in heroes:
            troupe.move(scene, hero, "pass_narration")
        troupe.move(scene, None, "waive")
    troupe.post(
        scene,
        None,
        _(
            "They are past the middle when the cable begins to hum. Upstream, something the "
            "size of a barn roof turns slowly in the dark and comes on, edge first."
        ),
    )
    troupe.move(scene, None, "terms", action="combined", need=3, stake=2)
    second = [
        (_("Seafaring"), _("Lets out the stern line, so that the floe strikes a glancing blow.")),
        (_("Athletics"), _("Lies down on the chest and holds on to the deck.")),
        (_("Athletics"), _("Takes the boathook to the rail and fends off.")),
    ]
    for hero, (skill, intention) in zip(heroes, second, strict=True):
        troupe.move(scene, hero, "declare", intention=intention, skill=skill, ready=True)
    return scene
