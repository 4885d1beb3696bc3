from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.actions import campaigns, tracks
from games.actions.scene.free_rolls import TypedRolls
from games.demo import props
from games.demo.troupe import Troupe
from games.models import Scene, User


def play(gm: User, players: list[User]) -> Scene:
    troupe = Troupe(
        gm,
        title=_("The Night Train South"),
        ruleset="freeform",
        language=get_language(),
        description=_(
            "Three days to the sea, and one compartment. Everybody in it has a ticket, and "
            "nobody has their own."
        ),
    )
    sheets = {
        "rule_counters": [
            {"id": 1, "name": _("Nerve"), "start": 4, "most": 4},
            {"id": 2, "name": _("Coins"), "start": 12, "most": None},
        ],
        "rule_fields": [{"id": 1, "name": _("The name on the ticket")}],
    }
    troupe.run_action(None, campaigns.configure, sheets)
    for player in players:
        troupe.join(player)
    nina = troupe.hero(
        players[0],
        _("Nina Orlo"),
        {},
        [],
        [],
        appearance=_("Nineteen, with a cello case that is too light."),
        field1=_("Colonel A. Brandt, retired"),
    )
    felix = troupe.hero(
        players[1],
        _("Felix Dorn"),
        {},
        [],
        [],
        appearance=_("A notary who has not slept since Tuesday."),
        field1=_("Sister Agatha"),
    )
    scene = troupe.scene(
        [nina, felix, troupe.npc(_("The conductor"))],
        title=_("Tickets, Please"),
        place=_("Carriage nine, past midnight"),
    )
    props.give_faces(troupe, props.TRAIN_FACES)
    troupe.post(
        scene,
        None,
        _(
            "The conductor reads both tickets twice, by the light of a lamp that he holds very "
            "close.\n\n**— And which of you,** he asks at last, **— is the colonel?**"
        ),
    )
    troupe.post(
        scene,
        felix,
        _(
            "Felix folds five coins into a timetable and holds it out.\n\n**— I wonder if you "
            "could show me where we are.**"
        ),
        roll=TypedRolls("2d6", _("How well it is taken")),
    )
    troupe.react(scene, "laugh", gm, players[0])
    troupe.post(scene, nina, "", ooc=_("that is a bribe, Sister"))
    troupe.run_action(
        players[1], tracks.set_tracks, felix, {"counter2": 7}, reason=_("For the conductor")
    )
    troupe.post(
        scene,
        None,
        _(
            "The timetable comes back thinner. **— Bless you, Sister.** The lamp turns to Nina. "
            "**— And which regiment was it, Colonel?**"
        ),
    )
    troupe.move(scene, felix, "turn")
    return scene
