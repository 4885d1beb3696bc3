"""Imports the characters, scenes, pages and maps that exports and adventures both contain."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any

from django.db import transaction
from django.utils import timezone

from games import kinds
from games.actions.characters import new_character
from games.actions.names import add_former_name
from games.actions.traits import Traits, vet_traits
from games.markup.addresses import OUR_PICTURE, picture_address
from games.models import (
    Campaign,
    Character,
    Clue,
    FormerName,
    Handout,
    Knowledge,
    Map,
    Page,
    Picture,
    Pin,
    Possession,
    Prep,
    Presence,
    ProgressClock,
    Scene,
    Skill,
    Talent,
)
from games.queries.roster import PROSE_FIELDS
from games.rules.moving import require
from games.rules.notation.amounts import LARGEST_AMOUNT
from games.rules.plain import plain
from games.rules.refusal import Refusal
from games.rules.sheet import SheetSpec
from games.rules.tracks import OWN, Bonus, stored_with
from games.rules.translatable import _
from games.transfer.importing.pictures import Pictures
from games.transfer.importing.rows import built, names, reading
from games.transfer.queries.archive import pick
from games.world.actions.pages import MOST_PAGES

Data = dict[str, Any]
MOST_ROWS = {"pages": MOST_PAGES, "characters": 5000}
MOST_OF_ANY = 20_000
_SCENE = (
    "title status private scale place rolls risk goal likely_conflicts open_spots "
    "open_to_join gathering position story_place"
)


def require_at_most(kind: str, count: int) -> None:
    if count > (most := MOST_ROWS.get(kind, MOST_OF_ANY)):
        raise Refusal("too_large", _("“%(list)s” takes %(most)s at most."), list=kind, most=most)


class World:
    def __init__(self, head: Data, pictures: Pictures, staging: Campaign) -> None:
        self.pictures, self.staging = pictures, staging
        self.head: Data = self.with_our_pictures(head)
        self.rows: dict[str, dict[Any, Any]] = defaultdict(dict)

    def with_our_pictures(self, data: Data) -> Data:

        def ours(found: re.Match[str]) -> str:
            picture = self.pictures.of_ours(found[1])
            return picture.get_absolute_url() if picture else found[0]

        text = json.dumps(data, ensure_ascii=False)
        changed: Data = json.loads(OUR_PICTURE.sub(ours, text)) if "/pictures/" in text else data
        return changed

    def each(self, kind: str, add: Callable[[Data], Any]) -> None:
        with reading(kind):
            listed = list(self.head.get(kind, ()))
        require_at_most(kind, len(listed))
        for place, data in enumerate(listed):
            self.pictures.budget.check()
            with reading(f"{kind} › {place + 1}"):
                if (row := add(data)) is not None:
                    self.rows[kind][data.get("id", place)] = row
                    self._former_names(row, data.get("former_names", []))

    def _former_names(self, row: Any, listed: list[Data]) -> None:
        # Add former names to newly imported rows only, not to an NPC the campaign already had.
        kind = kinds.by_model().get(type(row))
        if kind and kind.title and row.campaign_id == self.staging.pk:
            for data in listed:
                former = built(FormerName, data, "name for_gms")
                add_former_name(row, former.name, former.for_gms)

    def find(self, kind: str, old_id: Any) -> Any:
        return self.rows[kind].get(old_id)

    def find_all(self, kind: str, old_ids: list[Any]) -> list[Any]:
        return [self.rows[kind][old] for old in dict.fromkeys(old_ids) if old in self.rows[kind]]

    def _file(self, data: Data, key: str, folder: str) -> str:
        picture = self.pictures.of_ours(data[key], folder) if data.get(key) else None
        return str(picture.file.name) if picture else ""

    def character(self, data: Data, with_numbers: bool = True, **fixed: Any) -> Character:
        fields = f"name is_npc hidden unfilled status colour {' '.join(PROSE_FIELDS)}"
        character = built(Character, data, fields, campaign=self.staging)
        character.tracks = new_character(self.staging).tracks
        character.portrait = self._file(data, "portrait", "portraits")
        vars(character).update(fixed)
        require(character.name and character.status != Character.Status.DRAFT)
        own = {"character": character}
        traits = Traits(
            [built(Skill, row, "name rating dice", **own) for row in data["skills"] * with_numbers],
            [built(Knowledge, {"name": name}, "name", **own) for name in data["knowledge"]],
            [
                built(Talent, row, "name text cost dice", **own)
                for row in data["talents"] * with_numbers
            ],
        )
        # Validate imported skills and talents singly, as a whole list fails if a name repeats.
        skills = (Traits(skills=[skill]) for skill in traits.skills)
        for one in (*skills, *(Traits(talents=[talent]) for talent in traits.talents)):
            vet_traits(self.staging, one)
        owned = [
            built(Possession, row, "kind name text", **own) for row in data.get("possessions", ())
        ]
        rows = (*traits.skills, *traits.knowledge, *traits.talents, *owned)
        require(len(rows) <= 1000)
        with transaction.atomic():
            for saved in (character, *rows):
                saved.save()
        return character

    def fill_sheet(self, character: Character, own: Mapping[str, Any], rolls: list[Data]) -> None:
        """Saves the parts of a sheet that the rule set defines: `own` has its tracks and texts."""
        sheet = self.staging.sheet
        character.tracks = _numbers(sheet, character.tracks, own)
        character.role, character.picks = own.get("role", ""), sorted(own.get("picks", []))
        character.numbers_shown = own.get("numbers_shown") is True
        bonuses = sorted(Bonus(**bonus) for bonus in own.get("bonuses", ()))
        character.bonuses = plain(tuple(bonuses))
        require(len(bonuses) <= 100 and all(is_amount(bonus.amount) for bonus in bonuses))
        names([*(bonus.source for bonus in bonuses), *(bonus.stat for bonus in bonuses)])
        require(all(re.fullmatch(r"\w{0,20}", key) for key in (character.role, *character.picks)))
        character.texts = {text.key: own["texts"].get(text.key, "") for text in sheet.texts}
        character.named_rolls = [{key: roll[key] for key in ("name", "formula")} for roll in rolls]
        names([*character.texts.values(), *character.formulas, *character.formulas.values()])
        character.save()

    def scene(self, data: Data, **fixed: Any) -> Scene:
        scene = built(Scene, data, _SCENE, campaign=self.staging)
        names(scene.open_spots)
        scene.picture = self._file(data, "picture", "scenes")
        for name, value in fixed.items():
            setattr(scene, name, value)
        with transaction.atomic():
            scene.save()
            cast = self.find_all("characters", data["cast"])
            Presence.objects.bulk_create(Presence(scene=scene, character=each) for each in cast)
            if data.get("prep"):
                built(Prep, {"text": data["prep"]}, "text", scene=scene).save()
        return scene

    def ids_in_event(self, data: Data) -> Data:
        lists = {"clue": "clues", "tells": "clues", "handout": "handouts"}
        named = {key: self.find(kind, data.get(key)) for key, kind in lists.items()}
        return {key: str(row.pk) for key, row in named.items() if row}

    def things_to_give(self, adapt: Callable[[Data], Data] = lambda data: data) -> None:
        self.each("clues", lambda data: self.clue(adapt(data)))
        self.each("handouts", lambda data: self.handout(adapt(data)))

    def clue(self, data: Data) -> Clue:
        scene = self.rows["scenes"][data["scene"]]
        clue = built(Clue, data, "text found_by spot is_key ask_first found shared", scene=scene)
        names(clue.found_by)
        clue.shared_by = self.find("characters", data.get("shared_by"))
        clue.save()
        clue.finders.set(self.find_all("characters", data.get("finders", [])))
        return clue

    def handout(self, data: Data) -> Handout:
        home = {"campaign": self.staging, "scene": self.find("scenes", data["scene"])}
        handout = built(Handout, data, "title body for_all given", **home)
        handout.save()
        handout.holders.set(self.find_all("characters", data.get("holders", [])))
        return handout

    def page(self, data: Data) -> Page:
        page = built(Page, data, "title body gm_part audience position", campaign=self.staging)
        page.save()
        # An export of a wiki page that players edited also holds the text as the GMs wrote it. Save
        # both in the page's history, so that the players' edits can still be told apart.
        if "gm_body" in data:
            same = pick(page, "title gm_part audience") | {"saved": timezone.now()}
            prepared = built(Page, {"body": data["gm_body"]}, "body").body
            page.versions.create(body=prepared, is_original=True, **same)
            page.versions.create(body=page.body, by_player=True, for_players=True, **same)
        return page

    def place_page(self, data: Data) -> None:
        """Sets a page's parent unless that would make a cycle. All pages must be saved first."""
        page, parent = self.find("pages", data["id"]), self.find("pages", data.get("parent"))
        above = parent
        while above and above != page:
            above = above.parent
        if page and parent and not above:
            page.parent = parent
            page.save(update_fields=["parent"])

    def cover(self, key: str | None) -> None:
        if key and (picture := self.pictures.of_ours(key)):
            Picture.objects.filter(pk=picture.pk).update(sent=True)
            self.staging.cover = picture
            self.staging.save(update_fields=["cover"])

    def map(self, data: Data) -> Map:
        key = OUR_PICTURE.fullmatch(picture_address(data["picture"]))[1]  # type: ignore[index]
        picture = self.pictures.of_ours(key) or self.pictures.blank(key)
        world_map = built(Map, data, "title secret", campaign=self.staging, picture=picture)
        world_map.save()
        for each in data["pins"]:
            targets = {kind: self.find(f"{kind}s", each.get(kind)) for kind in Pin.TARGETS}
            pin = built(Pin, each, "x y label secret", map=world_map, **targets)
            require(0 <= pin.x <= 100 and 0 <= pin.y <= 100)
            if pin.label or pin.target:
                pin.save()
        return world_map

    def clock(self, data: Data) -> None:
        home = {"campaign": self.staging, "scene": self.find("scenes", data["scene"])}
        clock = built(ProgressClock, data, "name size filled secret", **home)
        require(clock.size in ProgressClock.SIZES and clock.filled <= clock.size)
        clock.save()


def is_amount(value: object) -> bool:
    return type(value) is int and abs(value) <= LARGEST_AMOUNT


def _numbers(sheet: SheetSpec, usual: Data, own: Mapping[str, Any]) -> Data:
    """A sheet's numbers as they are stored. A counter that the file lacks is at its start."""
    stored: Data = {spec.key: {} for spec in sheet.own_numbers if not spec.is_stat}
    for spec in (spec for spec in sheet.settable if spec.key in own["tracks"]):
        value, size = (own["tracks"][spec.key].get(key) for key in ("value", "size"))
        require(type(value) is int and (not spec.sizes or size in (0, *spec.sizes)))
        stored[spec.key] = {"value": value, **({"size": size} if spec.sizes else {})}
    for spec in (spec for spec in sheet.own_numbers if spec.key in own.get("own_numbers", {})):
        require(is_amount(own["own_numbers"][spec.key]))
        stored.setdefault(spec.key, {})[OWN] = own["own_numbers"][spec.key]
    return stored_with(usual | stored, sheet.numbers(usual | stored).values())
