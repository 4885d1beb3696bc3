"""Exports an adventure: chosen scenes with the GMs' preparation, and nothing by players."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import translation
from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.markup.addresses import OUR_PICTURE
from games.markup.prose import unplaced
from games.markup.rendered import linked_names
from games.models import Campaign, Character, Clue, Entry, Scene
from games.queries.links import Thing, former_names, leads
from games.queries.roster import PROSE_FIELDS
from games.rules.names import name_key
from games.transfer.exporting.archives import picture_files
from games.transfer.exporting.zips import Content
from games.transfer.queries.archive import (
    add_former_names,
    exported_character,
    exported_scene,
    exported_world,
    file_key,
    pick,
)
from games.transfer.sources.ours import ADVENTURE, RULES, VERSION

Data = dict[str, Any]
_OF_SHEET = f"id name colour {' '.join(PROSE_FIELDS)} skills knowledge talents named_rolls"
_OF_SCENE = (
    "id title private scale rolls risk risk_kind goal likely_conflicts open_to_join gathering "
    "cast prep"
)
_TEXTS = ("body", "gm_part", "text", "prep", *PROSE_FIELDS)


def _only(data: Data, keys: str) -> Data:
    return {key: data[key] for key in keys.split()}


def _opening_posts(scene: Scene) -> QuerySet[Entry]:
    """What the GMs wrote in a scene while it was a draft, or in the form that opened it."""
    posts = scene.entries.filter(kind=Entry.Kind.POST, public=True, hidden=False).exclude(body="")
    if scene.status != Scene.Status.DRAFT:
        opened = scene.entries.filter(data__event="opened").order_by("seq").first()
        if not opened:
            return posts.none()
        with_opening = Q(created=opened.created, character=None)
        posts = posts.filter(Q(seq__lt=opened.seq) | with_opening)
    return posts.order_by("seq")


def _sheet(campaign: Campaign, character: Character) -> Data:
    """An NPC or a ready-made hero. An NPC's counters start afresh, as play may have moved them."""
    whole = exported_character(campaign, character)
    stats = {stat.key: {"value": character.track(stat).value} for stat in campaign.sheet.stats}
    chosen = [key for key in ("role", "picks", "own_numbers") if key in whole]
    return _only(whole, " ".join([_OF_SHEET, *chosen])) | {
        "portrait": file_key(character.portrait),
        "tracks": character.tracks if character.is_ready_made else stats,
        "texts": {text.key: character.texts.get(text.key, "") for text in campaign.sheet.texts},
        **({"unfilled": True} if character.unfilled else {}),
    }


def _scene(scene: Scene, npcs: Sequence[int], number: int) -> Data:
    data, is_draft = _only(exported_scene(scene), _OF_SCENE), scene.status == Scene.Status.DRAFT
    was_applied_for = scene.applicant_id or scene.entries.filter(data__event="applied").exists()
    posts = () if was_applied_for else _opening_posts(scene)
    data |= {
        "place": scene.setting[:200],
        "location": scene.location_id,
        "open_spots": scene.open_spots if is_draft else [],
        "cast": [pk for pk in data["cast"] if pk in npcs],
        "picture": file_key(scene.picture),
        "posts": [pick(p, "character body") for p in posts if p.character_id in (None, *npcs)],
    }
    return data | _without_application(scene, number) if was_applied_for else data


def _without_application(scene: Scene, number: int) -> Data:
    with translation.override(scene.campaign.language):
        title = gettext("Scene %(number)s") % {"number": number}
    blank = dict.fromkeys(("risk", "goal", "likely_conflicts", "picture"), "")
    return blank | {"title": title, "place": str(scene.location or "—")}


def _links(viewer: Viewer, data: Data) -> set[Thing]:
    texts = (*(data.get(key, "") for key in _TEXTS), *data.get("texts", {}).values())
    pages = (unplaced(text, in_page=True) for text in texts)
    found = leads(viewer, {name for page in pages for name in linked_names(page)})
    own = {thing for lead in found.values() for thing in lead.things}
    return own.union(*(_links(viewer, post) for post in data.get("posts", ())))


def _needed(
    viewer: Viewer, world: dict[str, list[Data]], scenes: list[Data], others: list[Data]
) -> dict[str, list[Data]]:
    ids, cast = {scene["id"] for scene in scenes}, {pk for scene in scenes for pk in scene["cast"]}
    cast |= {post["character"] for scene in scenes for post in scene["posts"]}
    links: set[Thing] = set().union(*(_links(viewer, row) for row in (*scenes, *others)))
    pinned: set[int] = set()
    places = {scene["location"] for scene in scenes} - {None}
    taken: dict[str, list[Data]] = {kind: [] for kind in world}

    def is_wanted(kind: str, row: Data) -> bool:
        belongs = row.get("scene") in ids or any(pin["scene"] in ids for pin in row.get("pins", ()))
        listed = row["id"] in {"characters": cast, "pages": pinned}.get(kind, ())
        is_place = row.get("place") in places or Thing("place", row.get("place", 0)) in links
        return belongs or listed or is_place or Thing(kind.removesuffix("s"), row["id"]) in links

    left = [(kind, row) for kind, rows in world.items() for row in rows]
    while found := [pair for pair in left if is_wanted(*pair)]:
        left = [pair for pair in left if not is_wanted(*pair)]
        for kind, row in found:
            taken[kind].append(row)
            links |= _links(viewer, row)
            pinned |= {pin["page"] for pin in row.get("pins", ())}
    return taken


def _places_as_pages(campaign: Campaign, pages: list[Data]) -> list[Data]:
    """A place cannot be secret, so its description travels as a page, which can."""
    titles = {name_key(page["title"]) for page in pages}
    return [
        {"id": -place.pk, "place": place.pk, "title": place.name, "body": place.description}
        for place in campaign.places.exclude(description="").order_by("pk")
        if name_key(place.name) not in titles
    ]


def adventure(viewer: Viewer, title: str, chosen: Sequence[Scene], whole_world: bool) -> Data:
    campaign, exported = viewer.campaign, exported_world(viewer)
    npcs = {npc.pk: npc for npc in campaign.characters.filter(is_npc=True)}
    places = dict(campaign.places.values_list("pk", "name"))
    scenes = [_scene(scene, list(npcs), number) for number, scene in enumerate(chosen, start=1)]
    drafts = {scene.pk for scene in chosen if scene.status == Scene.Status.DRAFT}
    clues = [
        pick(clue, "scene text found_by spot is_key ask_first")
        for clue in Clue.objects.filter(scene__in=chosen)
    ]
    for pin in (pin for world_map in exported["maps"] for pin in world_map["pins"]):
        pin["label"] = pin["label"] or places.get(pin.pop("place"), "")
    world = {
        "characters": [_sheet(campaign, npc) for npc in npcs.values()],
        "handouts": [_only(handout, "scene title body id") for handout in exported["handouts"]],
        "pages": [
            _only(page, "id title body gm_part parent position")
            | {"body": page.get("gm_body", page["body"])}
            for page in exported["pages"]
        ]
        + _places_as_pages(campaign, exported["pages"]),
        "maps": [_only(each, "id title picture pins") for each in exported["maps"]],
    }
    ready_made = campaign.characters.filter(status=Character.Status.READY)
    heroes = [_sheet(campaign, hero) for hero in ready_made]
    taken = world if whole_world else _needed(viewer, world, scenes, [*clues, *heroes])
    # Heroes who arrive later join the first scene, as they do in a new campaign.
    scenes[0]["gathering"] = True
    add_former_names(taken, former_names(viewer))
    for number, handout in enumerate(taken["handouts"], start=1):
        handout["id"] = number
    return {
        "format": ADVENTURE,
        "version": VERSION,
        "title": title,
        **pick(campaign, "ruleset language"),
        "rules": pick(campaign, RULES),
        "scenes": scenes,
        "heroes": heroes,
        "clues": clues,
        **taken,
        "clocks": [
            clock | {"filled": clock["filled"] if clock["scene"] in drafts else 0}
            for clock in exported["clocks"]
            if clock["scene"] in {s.pk for s in chosen} or (whole_world and not clock["scene"])
        ],
    }


def adventure_files(viewer: Viewer, data: Data) -> Iterator[tuple[str, Content]]:
    campaign, text = viewer.campaign, json.dumps(data, ensure_ascii=False, indent=1)
    keys = {*OUR_PICTURE.findall(text), *(each["picture"] for each in data["maps"])}
    yield "adventure.json", f"{text}\n"
    yield from picture_files(
        campaign.pictures.filter(key__in=keys, sent=True),
        Character.objects.filter(
            pk__in=[each["id"] for each in data["characters"] + data["heroes"]]
        ),
        Scene.objects.filter(pk__in=[scene["id"] for scene in data["scenes"] if scene["picture"]]),
    )
