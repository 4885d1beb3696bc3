"""The demo's ferry story. Its first dice are really rolled, so it has text for either result."""

from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.demo import mill, props
from games.demo.troupe import Troupe
from games.models import Scene, Stake, Talent, User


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
        {_("Seafaring"): 6, _("Athletics"): 5, _("Threats"): 5},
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
    mill.play(troupe, marta, lark)
    scene = troupe.scene(
        [marta, osip, lark, keeper],
        title=_("Black Water"),
        place=_("The ferry landing, at dusk"),
        goal=_("Get the chest across before the river closes."),
        risk=_("Cold water, and a village that cannot wait."),
        stakes=[
            Stake(character=marta, kind=Stake.Kind.VALUE, name=_("her father's good name")),
            Stake(character=lark, kind=Stake.Kind.ITEM, name=_("the miller's key"), loss=True),
        ],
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
    props.of_the_ferry(troupe, scene, keeper, osip)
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
        osip,
        _(
            "Osip has not let go of the chest since the abbey gate. He sets it on the driest "
            "plank that he can find and stands over it, getting his breath. Through the lid "
            "comes the smell of the bark, bitter and warm, like a country where it has never "
            "snowed.\n\n"
            "**— There were eleven sick when the letter was written,** he says, **— and the "
            "letter was four days on the road. I have been trying not to do the sum.**"
        ),
    )
    troupe.react(scene, "heart", players[0], players[2])
    troupe.post(
        scene,
        lark,
        _(
            "Lark joined them at the last crossroads, and has since been a pilgrim, a tinker "
            "and somebody's cousin. Just now he is taking an interest in the notice on the toll "
            "house door. It offers twelve crowns, and it is not a good likeness.\n\n"
            "He folds it small and puts it in his boot, where the hole is."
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
    troupe.post(
        scene,
        keeper,
        _(
            "The keeper lifts his lantern to her face, and holds it there longer than is "
            "polite.\n\n"
            "**— I know that chin. Your father stood on that same plank and told me an hour.** "
            "He knocks the snow off the chain with his stick. **— I kept his hat. It came "
            "ashore by itself.**"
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
        troupe.tell_win(
            scene,
            osip,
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
        marta,
        _(
            "The winch is where it always was, and her hands find the worn places before she "
            "has looked for them. The first turn tears the ferry out of its collar of ice. The "
            "second is easier. By the tenth the landing is a lantern, and then a spark.\n\n"
            "She counts the splices as they come dripping over the roller. His is the seventh. "
            "*Short tucks, left over right. He was always in a hurry.*"
        ),
    )
    troupe.post(
        scene,
        osip,
        _(
            "There ought to be thirty windows lit in Overwater at this hour. Osip finds nine, "
            "and begins again in case he has missed some.\n\n"
            "Then a bell starts up over there, thin and uneven. It is not tolling. Somebody too "
            "small for the rope has seen their lamp, and is ringing them in."
        ),
    )
    troupe.post(
        scene,
        lark,
        _(
            "**— I mention it only to pass the time,** says Lark, from the exact centre of the "
            "deck, **— but I can't swim.**\n\n"
            "Nobody answers. He takes off his coat, the one good thing he owns, and spreads it "
            "over the chest."
        ),
    )
    troupe.react(scene, "fire", gm, players[0], players[1])
    troupe.react(scene, "laugh", gm, players[1])
    troupe.post(scene, osip, "", ooc=_("now he tells us"))
    troupe.post(scene, None, "", ooc=_("it is on his sheet, to be fair"))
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
