"""An adventure is loaded as drafts and secrets, so the players see nothing of it yet."""

from django.db.models import Max
from django.utils import timezone

from games.models import Campaign, Character, Entry, Import, Page, Scene
from games.models.campaigns import tick_at
from games.rules import state
from games.rules.moving import require
from games.rules.names import name_key
from games.rules.registry import RULESETS
from games.transfer.importing import adventure_rules
from games.transfer.importing.pictures import Pictures
from games.transfer.importing.rows import built
from games.transfer.importing.staging import EntryWriter, note_ends
from games.transfer.importing.world import Data, World, require_at_most
from games.transfer.sources.report import note

_PLAYED = ("found", "shared", "shared_by", "finders", "holders", "given", "for_all")


def _unplayed(data: Data) -> Data:
    return {key: value for key, value in data.items() if key not in _PLAYED}


class DraftWriter:
    def __init__(self, job: Import, head: Data, pictures: Pictures, staging: Campaign) -> None:
        self.job, self.home = job, job.campaign or staging
        self.world = World(head, pictures, staging)
        self.writer = EntryWriter(pictures.budget, staging, self.home.pk)
        self.source, self.takes_rules = adventure_rules.written_for(head), False
        self.same_rules = head["ruleset"] == staging.ruleset
        self._choose_rules(head, staging)
        source = self.source if self.same_rules else None
        self.keys = adventure_rules.matching_keys(source, staging) if source else None
        self.same_sheets = self.keys is not None
        self.position = self.home.scenes.aggregate(last=Max("position", default=0))["last"]
        self.npcs = {name_key(npc.name): npc for npc in self.home.characters.filter(is_npc=True)}
        self.titles = set(map(name_key, self.home.pages.values_list("title", flat=True)))
        self.heroes = {name_key(c.name) for c in self.home.characters.filter(is_npc=False)}

    def _choose_rules(self, head: Data, staging: Campaign) -> None:
        source, has_own_rules = self.source, RULESETS[head["ruleset"]].rulebook
        if not source:
            note(self.job.report, "no_rules", count=bool(has_own_rules))
        elif not self.job.campaign:
            adventure_rules.copy_rules(source, staging)
        elif not self.same_rules:
            note(self.job.report, "own_rules", count=bool(has_own_rules))
        elif source.chosen_settings != staging.chosen_settings:
            self.takes_rules = adventure_rules.is_blank(self.home)
            note(self.job.report, "rules_taken" if self.takes_rules else "own_rules")
            if self.takes_rules:
                adventure_rules.copy_rules(source, staging, "rule_settings")

    def write(self) -> None:
        world = self.world
        world.each("characters", self._npc)
        world.each("heroes", self._hero)
        world.each("scenes", self._scene)
        world.things_to_give(_unplayed)
        world.each("pages", self._page)
        require_at_most("pages", len(self.titles) + len(world.rows["pages"]))
        world.each("pages", world.place_page)
        world.each("maps", lambda data: world.map(data | {"secret": True}))
        world.each("clocks", self._clock)

    def _npc(self, data: Data) -> Character:
        if known := self.npcs.get(name_key(data["name"])):
            note(self.job.report, "exists", known.name)
            return known
        loses_numbers = bool(data["skills"] or data["talents"]) and not self.same_rules
        loses_numbers = loses_numbers or (not self.same_sheets and self._has_numbers(data))
        note(self.job.report, "other_rules", data["name"][:80], loses_numbers)
        return self._character(data, is_npc=True, hidden=True, status=Character.Status.APPROVED)

    def _has_numbers(self, npc: Data) -> bool:
        stats = self.source.sheet.stats if self.source else []
        given = (npc["tracks"].get(s.key, {}).get("value", s.start) != s.start for s in stats)
        return bool(npc.get("role") or npc.get("own_numbers") or any(given))

    def _rekeyed(self, data: Data) -> Data:
        keys = self.keys or {}
        numbers = {
            part: {keys[key]: value for key, value in data.get(part, {}).items() if key in keys}
            for part in ("tracks", "texts", "own_numbers")
        }
        picks = [keys[key] for key in data.get("picks", ()) if key in keys]
        return data | numbers | {"role": keys.get(data.get("role", ""), ""), "picks": picks}

    def _hero(self, data: Data) -> Character | None:
        if name_key(data["name"]) in self.heroes:
            note(self.job.report, "exists", data["name"][:80])
            return None
        sheet = self.world.staging.sheet
        fits = self.same_sheets or (self.same_rules and not sheet.stats)
        note(self.job.report, "other_rules", data["name"][:80], not fits)
        unfilled = bool(data.get("unfilled") or not fits) and bool(sheet.skills or sheet.stats)
        ready = {"is_npc": False, "hidden": False, "status": Character.Status.READY}
        return self._character(data, unfilled=unfilled, **ready)

    def _character(self, data: Data, **fixed: object) -> Character:
        staging = self.world.staging
        if self.source and self.same_rules:
            settings = (self.source.chosen_settings, staging.chosen_settings)
            for skill in data["skills"]:
                rated = state.Skill("", skill["rating"])
                skill["rating"] = staging.rules.converted(rated, *settings).rating
        character = self.world.character(data, self.same_rules, **fixed)
        if self.same_sheets:
            self.world.fill_sheet(character, self._rekeyed(data), data["named_rolls"])
        elif written := [text for text in data.get("texts", {}).values() if text.strip()]:
            # Other rules have other fields, so the texts go where every sheet has room for them.
            character.biography = "\n\n".join((character.biography, *written)).strip()
            character.save(update_fields=["biography"])
        return character

    def _page(self, data: Data) -> Page | None:
        if name_key(data["title"]) in self.titles:
            note(self.job.report, "exists", data["title"][:120])
            return None
        return self.world.page(data | {"audience": Page.Audience.GMS})

    def _scene(self, data: Data) -> Scene:
        require(data["title"])
        self.position += 1
        draft = {"status": Scene.Status.DRAFT, "position": self.position}
        risks = self.world.staging.rules.risks(self.world.staging.chosen_settings)
        if self.same_sheets and data["risk_kind"] in risks:
            draft["risk_kind"] = data["risk_kind"]
        scene = self.world.scene(data, **draft)
        start = tick_at(timezone.now()) - 10**6
        for seq, post in enumerate(data.get("posts", ()), start=start):
            speaker = self.world.find("characters", post.get("character"))
            entry = Entry(scene=scene, seq=seq, changed=seq, kind=Entry.Kind.POST, public=True)
            entry.author, entry.character = self.job.user, speaker
            entry.data = {} if speaker else {"narrator": True}
            self.writer.render(entry, body=built(Entry, post, "body").body)
            self.writer.add(entry)
        self.writer.flush()
        note_ends(scene.pk)
        return scene

    def _clock(self, data: Data) -> None:
        # Players would see at once a clock that is in no draft, unless it is secret.
        in_draft = self.world.find("scenes", data["scene"])
        self.world.clock(data if in_draft else data | {"secret": True})
