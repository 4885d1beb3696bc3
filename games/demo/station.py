from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.actions import clues
from games.actions.scene import spots
from games.demo import mystery, props
from games.demo.troupe import Troupe
from games.models import Scene, Talent, User


def play(gm: User, players: list[User]) -> Scene:
    troupe = Troupe(
        gm,
        title=_("The Six O'Clock Report"),
        ruleset="enigma",
        language=get_language(),
        description=_(
            "A weather station in the pass has sent its report every evening for thirty years. "
            "Its only observer was buried on Monday. The reports still come."
        ),
    )
    for player in players:
        troupe.join(player)
    vera = troupe.hero(
        players[0],
        _("Vera Holm"),
        {_("Athletics"): 3, _("Composure"): 3, _("Persuasion"): 2},
        [_("Forensics"), _("Psychology")],
        [
            Talent(
                name=_("Once more, slowly"),
                text=_("You have seen this go wrong before, and you know how."),
                cost=1,
                dice=2,
            )
        ],
        appearance=_("A district inspector, in a coat meant for town."),
    )
    anton = troupe.hero(
        players[1],
        _("Anton Berg"),
        {_("Mechanics"): 4, _("Driving"): 2, _("Stealth"): 1},
        [_("Exact sciences"), _("History")],
        [],
    )
    girl = troupe.npc(_("The girl in the loft"), hidden=True)
    scene = troupe.scene(
        [vera, anton, girl],
        title=_("A Warm Stove"),
        place=_("The weather station, ten to six"),
        goal=_("Learn who sends the reports."),
        risk=_("Ice, height, and a blizzard on its way."),
        opening=_(
            "The station's only observer was buried on Monday, yet its reports still come at six "
            "every evening. You are sent to learn why.\n\n"
            "The snow at the door lies smooth and a metre deep. Nobody has come or gone since "
            "the funeral.\n\n"
            "Inside, the stove is warm. The logbook is open on the desk, and somebody has "
            "already ruled a line for tonight."
        ),
    )
    troupe.post(
        scene,
        anton,
        _(
            "Anton lays a palm on the transmitter and takes it back.\n\n**— I'd like it noted "
            "that I don't believe in ghosts,** he says. **— And that this one has changed the "
            "fuse.**"
        ),
    )
    props.of_the_station(troupe, scene, girl, vera)
    prepared = [
        (
            "",
            [_("Forensics"), _("Streetwise")],
            True,
            _(
                "The entries since Monday copy the old man's hand, but they were written by "
                "someone left-handed, and much shorter."
            ),
        ),
        (
            "",
            [_("Psychology")],
            False,
            _(
                "Two mugs stand by the stove, and one has been mended with great care. He did "
                "not live alone, whatever he told the valley."
            ),
        ),
        (
            "",
            [_("Exact sciences")],
            False,
            _(
                "The readings are real. Someone climbs the mast for them every day, and not "
                "from the front door."
            ),
        ),
        (
            _("the mast"),
            [_("Forensics"), _("Streetwise")],
            True,
            _("Small boots have worn a path along the roof, from the mast to the loft window."),
        ),
        (
            "",
            [_("History"), _("Law")],
            True,
            _("By its charter, the station is closed and cleared if it misses a single report."),
        ),
    ]
    for spot, fields, is_key, text in prepared:
        props.add_clue(troupe, scene, text, fields, is_key=is_key, spot=spot)
    question = _("Are the figures made up?")
    troupe.run_action(players[1], clues.examine, scene, anton, _("Exact sciences"), "", question)
    troupe.run_action(players[1], clues.share_clue, scene.clues.exclude(found=None).get())
    troupe.post(
        scene,
        vera,
        _(
            "**— Then whoever it is will be on the mast in ten minutes,** says Vera, and "
            "buttons her useless coat. **— Hold the ladder.**"
        ),
    )
    troupe.run_action(None, spots.open_spot, scene, _("the mast"))
    troupe.move(
        scene,
        None,
        "call",
        heroes=(vera.pk,),
        skill=_("Athletics"),
        helpers=(anton.pk,),
        text=_("The rungs are sleeved in ice, and the wind is rising."),
    )
    troupe.move(scene, anton, "help", answer="once")
    mystery.prepare_the_rest(troupe, girl)
    return scene
