"""The GM's export of a whole campaign as JSON. docs/moving.md describes the format."""

import json
from collections import defaultdict
from collections.abc import Iterator
from pathlib import PurePath
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Model, QuerySet
from django.db.models.fields.files import FieldFile

from games.access.viewer import Viewer
from games.access.visibility import (
    scene_entries,
    visible_clocks,
    visible_clues,
    visible_notes,
    visible_scenes,
)
from games.markup.gm_text import as_gms_wrote_it
from games.models import Campaign, Character, Entry, Episode, Page, Prep, Roll, Scene
from games.queries.heroes import hero_of
from games.queries.links import Thing, former_names
from games.queries.roster import PROSE_FIELDS, roster
from games.rules import codec, moving
from games.rules.dice import COUNT
from games.rules.registry import RULESETS
from games.rules.state import SceneContext
from games.rules.tracks import OWN
from games.transfer.queries.former_players import FormerPlayers
from games.transfer.sources.ours import CAMPAIGN, VERSION, own_origin

BATCH = 200


def batches(entries: QuerySet[Entry]) -> Iterator[list[Entry]]:
    """Each batch is a separate query, so an export holds little memory and no open cursor."""
    position = -1
    while batch := list(entries.filter(seq__gt=position).order_by("seq")[:BATCH]):
        yield batch
        position = batch[-1].seq


def pick(row: Model, names: str) -> dict[str, Any]:
    return {name: row.serializable_value(name) for name in names.split()}


def file_key(picture: FieldFile) -> str:
    return PurePath(picture.name or "").stem


def _json(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)


def _left_open(value: dict[str, Any], key: str) -> str:
    return f'{_json(value)[:-1]}, "{key}": ['


def campaign_json(viewer: Viewer, in_archive: bool = False) -> Iterator[str]:
    """Streams a campaign as JSON. For a zip archive, it adds play state and picture file names."""
    former = FormerPlayers(viewer.campaign)
    head, renamed = _head(viewer, former, in_archive), former_names(viewer)
    add_former_names(head, renamed)
    yield _left_open(head, "scenes")
    for index, scene in enumerate(visible_scenes(viewer).order_by("pk")):
        more = _only_in_archive(scene) if in_archive else {}
        data = exported_scene(scene) | {"turns": _turns(viewer.campaign, scene)} | more
        add_former_names({"scenes": [data]}, renamed)
        yield ("," if index else "") + _left_open(data, "entries")
        entries = scene_entries(viewer, scene).select_related("author", "roll")
        for number, batch in enumerate(
            batches(entries.prefetch_related("revisions", "reactions__user"))
        ):
            lines = (_json(_entry(entry, former)) for entry in batch)
            yield ("," if number else "") + ",\n".join(lines)
        yield "]}\n"
    yield "]}\n"


def add_former_names(lists: dict[str, Any], renamed: dict[Thing, list[Any]]) -> None:
    """Adds former names to exported rows, so that [[links]] to those names work after import."""
    for kind in {thing.kind for thing in renamed}:
        for row in lists.get(f"{kind}s", ()):
            if names := renamed.get(Thing(kind, row["id"])):
                row["former_names"] = names


def _turns(campaign: Campaign, scene: Scene) -> dict[str, Any]:
    return moving.exported_turns(
        codec.load(SceneContext(campaign.ruleset, scene.pk, {}), scene.play)
    )


def _only_in_archive(scene: Scene) -> dict[str, Any]:
    asked = [
        pick(row, "character field spot text promised created") for row in scene.inquiries.all()
    ]
    return {"play": scene.play, "picture": file_key(scene.picture), "searches": asked}


def _head(viewer: Viewer, former: FormerPlayers, in_archive: bool) -> dict[str, Any]:
    campaign = viewer.campaign
    sheets = campaign.characters.exclude(status="draft").prefetch_related(
        "skills", "knowledge", "talents", "conditions", "changes", "possessions"
    )
    episodes = defaultdict(list)
    rows = Episode.objects.filter(scene__campaign=campaign).annotate(seq=F("entry__seq"))
    for episode in rows.order_by("pk"):
        episodes[episode.character_id].append(pick(episode, "scene seq kind about"))
    return {
        "format": CAMPAIGN,
        "version": VERSION,
        "campaign": pick(
            campaign,
            "title description ruleset language public rule_settings skill_list knowledge_list "
            "limits pace_hours turns auto_lock carry_terms created free_seats pitch "
            "has_clues open_sheets cover shared_tracks",
        ),
        "members": [
            {"id": user, "username": member.user.username, "role": member.role}
            for user, member in roster(campaign).members.items()
        ]
        + former.as_members(),
        **exported_world(viewer),
        "places": [pick(place, "id name description") for place in campaign.places.order_by("pk")],
        "investigations": [pick(row, "id title") for row in campaign.investigations.order_by("pk")],
        "characters": [
            exported_character(campaign, character)
            | {"player": character.player_id or former.player_of(character.pk)}
            | {"episodes": episodes[character.pk]}
            | ({"portrait": file_key(character.portrait)} if in_archive else {})
            for character in sheets
        ],
        "clues": [
            {
                **pick(clue, "id scene text found_by spot is_key ask_first found shared shared_by"),
                "finders": [finder.pk for finder in clue.finders.all()],
            }
            for clue in visible_clues(viewer).prefetch_related("finders")
        ],
    }


def _gm_body(page: Page) -> dict[str, str]:
    history = page.versions.reverse().values_list("body", "by_player")
    return {"gm_body": as_gms_wrote_it(history.iterator(20))}


def exported_world(viewer: Viewer) -> dict[str, Any]:
    campaign = viewer.campaign
    edited = set(campaign.pages.filter(versions__by_player=True).values_list("pk", flat=True))
    return {
        "pages": [
            pick(page, "id title body gm_part audience parent position")
            | (_gm_body(page) if page.pk in edited else {})
            for page in campaign.pages.order_by("pk")
        ],
        "handouts": [
            pick(handout, "id scene title body for_all given")
            | {"holders": [holder.pk for holder in handout.holders.all()]}
            for handout in campaign.handouts.order_by("created").prefetch_related("holders")
        ],
        "maps": [
            pick(row, "id title picture secret")
            | {"pins": [pick(pin, "x y label secret place page scene") for pin in row.pins.all()]}
            for row in campaign.maps.order_by("pk").prefetch_related("pins")
        ],
        "clocks": [
            pick(clock, "scene name size filled secret") for clock in visible_clocks(viewer)
        ],
        "notes": [
            pick(note, "investigation author text shared created")
            for note in visible_notes(viewer).order_by("created")
        ],
    }


def exported_character(campaign: Campaign, character: Character) -> dict[str, Any]:
    sheet = campaign.sheet
    hero = hero_of(character, sheet, character.conditions.all())
    texts = {text.key: character.texts.get(text.key, "") for text in sheet.texts}
    return {
        **pick(character, f"id player name is_npc hidden status colour {' '.join(PROSE_FIELDS)}"),
        **{key: blank for rules in RULESETS.values() for key, blank in rules.export_blanks.items()},
        **campaign.rules.exported(hero, texts),
        "skills": [pick(skill, "name rating dice") for skill in character.skills.all()],
        "knowledge": [field.name for field in character.knowledge.all()],
        "talents": [pick(talent, "name text cost dice") for talent in character.talents.all()],
        "named_rolls": character.named_rolls,
        **_of_fuller_sheet(character),
        **({"unfilled": True} if character.unfilled else {}),
        **(pick(character, "taken_as") if character.is_ready_made else {}),
        "possessions": [pick(row, "kind name text") for row in character.possessions.all()],
        "changes": [
            pick(row, "field before after reason created scene") for row in character.changes.all()
        ],
    }


def _of_fuller_sheet(character: Character) -> dict[str, Any]:
    """What only some sheets have. Each part is left out where it is empty."""
    own = {key: stored[OWN] for key, stored in character.tracks.items() if OWN in stored}
    parts = pick(character, "role picks bonuses numbers_shown") | {"own_numbers": own}
    return {name: part for name, part in parts.items() if part}


def _roll(roll: Roll) -> dict[str, Any]:
    names = "number occasion label formula dice pool hitting result verdict"
    # Export how the dice are scored, unless a formula says so or it is the default (count hits).
    names += "" if roll.formula or roll.reading == COUNT else " reading modifier"
    names += " imported" if roll.imported else ""
    return pick(roll, f"{names} against outcome outcome_text" if roll.outcome else names)


def exported_scene(scene: Scene) -> dict[str, Any]:
    names = (
        "id investigation title status private scale place rolls risk goal "
        "likely_conflicts open_spots location gm risk_kind open_to_join position story_place "
        "gathering"
    )
    cast = scene.presences.filter(inside=True).values_list("character", flat=True)
    stakes = [pick(s, "character kind name amount text loss settled") for s in scene.stakes.all()]
    prep = Prep.objects.filter(scene=scene).values_list("text", flat=True).first() or ""
    return {**pick(scene, names), "cast": list(cast), "stakes": stakes, "prep": prep}


def _entry(entry: Entry, former: FormerPlayers) -> dict[str, Any]:
    names = "seq kind character public body ooc gm_note struck hidden created edited"
    author = entry.author.username if entry.author else former.name(entry.former_author)
    return {
        **pick(entry, f"{names} step_id shown_under answers"),
        "data": {key: value for key, value in entry.data.items() if key != Entry.FORMER_READERS},
        "author": author or None,
        "readers": sorted(entry.reader_ids | former.readers_of(entry)),
        **({} if entry.origin in (None, own_origin(entry.seq)) else {"origin": entry.origin}),
        "revisions": [pick(old, "body ooc gm_note written") for old in entry.revisions.all()],
        "reactions": [
            pick(row, "kind created")
            | {"author": row.user.username if row.user else former.name(row.former_author)}
            for row in entry.reactions.all()
        ],
        "roll": _roll(entry.roll) if entry.kind == Entry.Kind.ROLL else None,
    }
