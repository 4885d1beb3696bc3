"""Scripts the GM's prepared scenes and clues for the demo campaign about a weather station."""

from django.utils.translation import gettext as _

from games.clocks import actions
from games.demo import props
from games.demo.troupe import Troupe
from games.models import Character, Page, Talent
from games.world.actions import notes, pages


def prepare_the_rest(troupe: Troupe, girl: Character) -> None:
    truth = _(
        "**The hook.** A weather station in the pass has reported at six every evening for thirty "
        "years. Its only observer was buried on Monday, and the reports still come. The heroes "
        "are sent to find out why.\n\n"
        "## The truth\n\nHe hid his granddaughter, [[The girl in the loft]], for three years, and "
        "taught her the work. She believes that while the reports go out, nobody will come.\n\n"
        "## How it runs\n\n1. **A Warm Stove.** Someone lives here, and goes by the roof.\n"
        "2. **The Loft.** They meet her, and learn why she hides.\n"
        "3. **The Morning Report.** The storm takes the aerial, and they decide what to tell.\n\n"
        "## Endings\n\nThey take her down to her aunt; or one of them signs on as observer; or "
        "they report a faulty clockwork, and leave her the winter. None is wrong."
    )
    page = {
        "title": _("What happened at the station"),
        "body": truth,
        "audience": Page.Audience.GMS,
    }
    troupe.run_action(None, pages.save_page, Page(), page)
    _loft(troupe, girl)
    _morning(troupe, girl)
    _ready_heroes(troupe)


def _ready_heroes(troupe: Troupe) -> None:
    """Any two of them have the knowledge for every key clue."""
    troupe.ready_hero(
        _("Irma Falk"),
        {_("Persuasion"): 4, _("Composure"): 3, _("Stealth"): 2, _("Athletics"): 1},
        [_("Forensics"), _("Law"), _("Psychology")],
        Talent(name=_("Take your time"), text=_("People tell you things."), cost=1, dice=2),
        appearance=_("A retired magistrate, who asks one question too many."),
        secret=_("Ten years ago you signed an order that sent a child to the orphanage."),
    )
    troupe.ready_hero(
        _("Osip Kray"),
        {_("Athletics"): 4, _("Stealth"): 3, _("Driving"): 2, _("Composure"): 1},
        [_("Nature"), _("Streetwise"), _("Medicine")],
        Talent(name=_("Sure of foot"), text=_("You have climbed worse than this."), cost=1, dice=2),
        appearance=_("A mountain guide and, they say, once a smuggler."),
        secret=_("You carried the old man's stores up, and wondered who needed so much sugar."),
    )
    troupe.ready_hero(
        _("Nina Sorel"),
        {_("Mechanics"): 4, _("Athletics"): 2, _("Driving"): 2, _("Persuasion"): 2},
        [_("Exact sciences"), _("Law"), _("Streetwise")],
        Talent(
            name=_("A bit of wire"), text=_("Anything can be made to work once."), cost=1, dice=2
        ),
        appearance=_("A radio engineer from the ministry, on her first trip out of town."),
        secret=_("In your bag is the order to close the station. It lacks only the date."),
    )
    props.give_faces(troupe, props.READY_FACES)


def _loft(troupe: Troupe, girl: Character) -> None:
    scene = troupe.scene(
        [girl],
        as_draft=True,
        title=_("The Loft"),
        place=_("Under the station's roof, after dark"),
        goal=_("Win her trust."),
        risk=_("She runs out into the blizzard."),
    )
    opening = _(
        "The hatch gives. A lamp, a nest of sheepskins, tins stacked by size. Behind the chimney "
        "someone is trying very hard not to breathe."
    )
    troupe.post(scene, None, opening)
    prep = _(
        "She talks only about the weather at first. Asking her to teach them something works; "
        "pity does not.\n\nIf they lose her trust she goes out of the window, and the next "
        "conflict is finding her in the snow."
    )
    troupe.run_action(None, notes.save_prep, scene, prep)
    letters = _(
        "Under the sheepskins are letters from the orphanage, asking where she is. The last one "
        "is from an aunt in town, and has never been opened."
    )
    props.add_clue(troupe, scene, letters, [_("Forensics"), _("Law")])
    tins = _("There are nine tins left, and she has been making each last two days.")
    props.add_clue(troupe, scene, tins, [_("Medicine"), _("Psychology")], is_key=False)


def _morning(troupe: Troupe, girl: Character) -> None:
    chief = troupe.npc(
        _("The voice on the radio"), _("The district's chief, who is kind and tired."), hidden=True
    )
    secret = _(
        "He has known the girl's hand on the key since Tuesday, "
        "and sent the heroes instead of the police."
    )
    props.set_secret(troupe, chief, secret)
    scene = troupe.scene(
        [girl, chief],
        as_draft=True,
        title=_("The Morning Report"),
        place=_("The station, in the storm"),
        goal=_("Raise the aerial, and decide what to tell the valley."),
        risk=_("A missed report closes the station."),
    )
    opening = _(
        "Before dawn something cracks on the roof, and the transmitter's hum stops. The barometer "
        "is still falling. A mail lorry is due over the pass at noon."
    )
    troupe.post(scene, None, opening)
    prep = _(
        "Tick the clock for each failed check or long argument. If it fills, the lorry sets out "
        "unwarned.\n\nOnce the aerial is up, the chief asks one thing: *who is sending?* "
        "Let the players answer."
    )
    troupe.run_action(None, notes.save_prep, scene, prep)
    troupe.run_action(
        None, actions.start_clock, scene, {"name": _("The lorry sets out"), "size": 4}, False
    )
    warning = _(
        "Her figures show what the valley cannot know: the slope over the road will go by noon."
    )
    props.add_clue(troupe, scene, warning, [_("Exact sciences"), _("Nature")])
