from django.utils.translation import gettext as _

from games.actions import characters, clues
from games.actions.pictures import Redrawn, add_picture, store_picture
from games.demo import art
from games.demo.art import Face
from games.demo.troupe import Troupe
from games.models import Character, Clue, Handout, Map, Note, Page, Pin, Place, Scene
from games.world.actions import handouts, maps, notes, pages, places

# Each demo story's portraits are listed in the order in which its script creates its characters.
FERRY_FACES = (
    Face("#e6c9a8", "#7a3b24", "#8a4420", has="long"),
    Face("#cfdcc3", "#4f4436", "#8b8578", has="hood beard"),
    Face("#c5d6e6", "#285a8f", "#d8a941", "#f0c9a6"),
    Face("#d9c8dc", "#45395a", "#b9b4aa", "#d9a583", "cap beard"),
)
STATION_FACES = (
    Face("#e8d3c0", "#6b2f2f", "#2e2622", has="long glasses"),
    Face("#cadfd2", "#35563c", "#5a3d28", has="cap beard"),
    Face("#d5dae3", "#b23a48", "#e0c27a", "#f3d2b6", "long"),
)
READY_FACES = (
    Face("#d9d2e6", "#3b3560", "#8f8a82", has="glasses"),
    Face("#d3e0d6", "#7a4a22", "#3a2a20", "#d9a583", "hood beard"),
    Face("#ead8c4", "#2f5560", "#a5552a", "#f0c9a6", "long cap"),
)
TRAIN_FACES = (
    Face("#ecd0c8", "#2f3a4a", "#1f1b1a", "#d8a47c", "long"),
    Face("#d6dfc8", "#4a4a42", "#7b6a58", has="glasses"),
    Face("#c9d5e4", "#22344f", "#3a302a", "#c98f68", "cap"),
)
HARBOUR_FACES = (
    Face("#dcd3c3", "#33302c", "#2a211c", "#e2b48e", "cap"),
    Face("#c8dad8", "#2c4a5e", "#a5552a", has="beard"),
)


def give_faces(troupe: Troupe, faces: tuple[Face, ...]) -> None:
    """Gives faces to the latest characters."""
    latest = list(troupe.campaign.characters.all())[-len(faces) :]
    for character, face in zip(latest, faces, strict=True):
        stored = store_picture(troupe.viewer(character.player), art.portrait(face), "portraits")
        edit = characters.SheetEdit({}, portrait=stored)
        troupe.run_action(character.player, characters.save_sheet, character, edit)


def _page(troupe: Troupe, title: str, body: str, **fields: object) -> Page:
    troupe.run_action(None, pages.save_page, Page(), {"title": title, "body": body, **fields})
    return troupe.campaign.pages.latest("pk")


def _handout(
    troupe: Troupe, scene: Scene, title: str, text: str, drawn: Redrawn, shows: str
) -> Handout:
    body = f"![{shows}]({add_picture(troupe.viewer(), drawn).get_absolute_url()})\n\n{text}"
    fields = {"title": title, "body": body, "scene": scene}
    troupe.run_action(None, handouts.save_handout, Handout(), fields)
    return troupe.campaign.handouts.get(title=title)


def set_secret(troupe: Troupe, npc: Character, text: str) -> None:
    troupe.run_action(None, characters.save_sheet, npc, characters.SheetEdit({"secret": text}))


def add_clue(troupe: Troupe, scene: Scene, text: str, found_by: list[str], **more: object) -> None:
    fields = {"scene": scene, "text": text, "found_by": found_by, "is_key": True, **more}
    troupe.run_action(None, clues.save_clue, Clue(), fields)


def of_the_ferry(troupe: Troupe, scene: Scene, keeper: Character, osip: Character) -> None:
    give_faces(troupe, FERRY_FACES)
    set_secret(troupe, keeper, _("His own son is in Overwater. He wants to be talked round."))
    prep = _("- If they fail: the cable parts in midstream.\n- Hint at [[The old ford]].")
    troupe.run_action(None, notes.save_prep, scene, prep)
    _river_country(troupe, scene)
    letter = _handout(
        troupe,
        scene,
        _("The abbot's letter"),
        _("*To whoever keeps the crossing: the bearer may not wait. Charge it to the abbey.*"),
        art.sealed_letter(),
        _("A letter under the abbey's red seal"),
    )
    troupe.run_action(
        None, handouts.give_handout, letter, scene, handouts.Giving(frozenset({osip.pk}))
    )


def _river_country(troupe: Troupe, scene: Scene) -> None:
    river = _page(
        troupe,
        _("The river"),
        _(
            "It parts the abbey's lands from [[Overwater]], and for a month each year nothing "
            "crosses it.\n\n"
            "## The ferry\n\nOne flat boat on one cable. "
            "The father of [[Marta Reed]] spliced it.\n\n"
            "## Tolls\n\n| Who | Pence |\n| --- | --: |\n| On foot | 1 |\n| With a cart | 4 |\n"
            "| A monk | 0 |\n\n"
            "## The ice\n\n- First it whispers along the banks.\n- Then come the floes.\n"
            "- In ten days it will bear a dog, and in twenty a sledge."
        ),
        gm_part=_("There is another way over: [[The old ford]]."),
    )
    village = _page(
        troupe,
        _("Overwater"),
        _("Forty houses beyond [[The river|the river]]. [[Brother Osip]] was born in the last."),
        parent=river,
        audience=Page.Audience.OPEN,
    )
    ford = _page(
        troupe,
        _("The old ford"),
        _("Smugglers' stakes mark it, a mile upstream. The water is chest deep."),
        parent=river,
        audience=Page.Audience.GMS,
    )
    troupe.run_action(None, places.save_place, Place(), _("The mill"), _("It has many dogs."))
    picture = add_picture(troupe.viewer(), art.river_map())
    troupe.run_action(None, maps.save_map, Map(), {"title": _("The river country")}, picture)
    pins = [
        (13, 24, "", _("The abbey")),
        (25, 74, f"place-{troupe.campaign.places.get().pk}", ""),
        (47, 52, f"scene-{scene.pk}", ""),
        (80, 35, f"page-{village.pk}", ""),
        (57, 12, f"page-{ford.pk}", ""),
    ]
    for x, y, target, label in pins:
        fields = {"x": x, "y": y, "target": target, "label": label}
        troupe.run_action(None, maps.save_pin, troupe.campaign.maps.get(), Pin(), fields)


def of_the_station(troupe: Troupe, scene: Scene, girl: Character, vera: Character) -> None:
    give_faces(troupe, STATION_FACES)
    set_secret(troupe, girl, _("His granddaughter, aged eleven. She fears the orphanage."))
    prep = _(
        "Read [[What happened at the station]] first. You can open this scene at once: heroes "
        "join it as the players pick or make them.\n\n"
        "- Open the spot “the mast” when someone goes outside. Climbing it is a check of "
        "Athletics: whoever fails still sees the roof, but falls, and she hears it.\n"
        "- At six sharp, steps cross the roof. If anyone shouts, she drops the logbook."
    )
    troupe.run_action(None, notes.save_prep, scene, prep)
    _handout(
        troupe,
        scene,
        _("A drawing from behind the stove"),
        _("On the back, in pencil: *Me and Grandpa, wind north-west.*"),
        art.childs_drawing(),
        _("A child's drawing: a house, a mast, and two people holding hands"),
    )
    guess = {"text": _("No tracks at the door. Is there another way in?"), "shared": True}
    note = Note(investigation=scene.investigation, author=vera.player)
    troupe.run_action(vera.player, notes.save_note, note, guess)
