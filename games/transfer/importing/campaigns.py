"""Restores an Openphase export or archive as a new campaign, without its user accounts."""

import re
from typing import Any

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from games.access.viewer import Viewer
from games.actions.scene import episodes
from games.models import (
    Campaign,
    Character,
    Claim,
    Condition,
    Entry,
    Episode,
    Import,
    Inquiry,
    Investigation,
    Invite,
    Note,
    Place,
    Reaction,
    Revision,
    Role,
    Roll,
    Scene,
    SheetChange,
    Stake,
)
from games.models.campaigns import tick_at
from games.presentation.scene.entries import Presenter
from games.presentation.scene.page import shared_regions
from games.queries.snapshot import scene_snapshot
from games.rules import codec, engine, moving
from games.rules.frame.steps import CONFLICT_OVER, ROUND_END, STARTS
from games.rules.moving import require
from games.rules.names import with_plain_names
from games.rules.registry import RULESETS
from games.transfer.importing.adventure_rules import vet_rules
from games.transfer.importing.pictures import Pictures
from games.transfer.importing.rows import built, reading
from games.transfer.importing.staging import EntryWriter, note_ends
from games.transfer.importing.world import Data, World, is_amount
from games.transfer.sources import ours
from games.transfer.sources.report import note
from games.transfer.sources.spool import Spool

MOST_DICE = 5000
_SETTINGS = (
    "title description ruleset language rule_settings skill_list knowledge_list limits "
    "pace_hours turns auto_lock carry_terms created pitch has_clues open_sheets"
)
_ROLL = (
    "occasion label formula dice pool hitting result verdict reading modifier against "
    "outcome outcome_text"
)


def campaign_in(head: Data) -> Campaign:
    """Builds an unsaved campaign from an export. It is private even if the original was public."""
    with reading("campaign"):
        campaign = built(Campaign, head["campaign"], _SETTINGS)
        require(campaign.title and campaign.ruleset in RULESETS and campaign.language)
        if "has_clues" not in head["campaign"]:
            campaign.has_clues = campaign.rules.has_clues
        vet_rules(campaign)
        for key, stored in head["campaign"].get("shared_tracks", {}).items():
            require(re.fullmatch(r"\w{1,20}", key) and is_amount(stored["value"]))
            campaign.shared_tracks[key] = {"value": stored["value"]}
    return campaign


class Restorer:
    def __init__(self, job: Import, spool: Spool, pictures: Pictures, staging: Campaign) -> None:
        self.job, self.spool, self.staging = job, spool, staging
        self.world = World(spool.head, pictures, staging)
        self.writer = EntryWriter(pictures.budget, staging, staging.pk)
        self.heroes: dict[int, int] = {}
        self.latest_tick = tick_at(timezone.now()) + 86_400 * 10**6

    def write(self) -> None:
        world, head = self.world, self.world.head
        world.each(
            "members", lambda member: {"name": member["username"][:150], "role": member["role"]}
        )
        world.each("investigations", lambda data: self._saved(Investigation, data, "title"))
        world.each("places", lambda data: self._saved(Place, data, "name description"))
        with reading("investigations"):
            require(world.rows["investigations"])
        world.each("characters", world.character)
        self.heroes = {old: character.pk for old, character in world.rows["characters"].items()}
        world.each("scenes", self._scene)
        world.each("characters", self._sheet)
        world.things_to_give()
        world.each("pages", world.page)
        world.each("pages", world.place_page)
        world.each("maps", world.map)
        world.each("clocks", world.clock)
        with reading("campaign"):
            world.cover(head["campaign"].get("cover"))
        world.each("notes", self._note)
        # Keep the half-imported campaign's state out of the cache while its scenes are built.
        self.staging.state_changing = True
        self.presenter = Presenter(Viewer(self.staging, is_gm=True))
        for place, data in enumerate(head["scenes"]):
            self._play(place, data)
        self.staging.state_changing = False
        world.each("characters", self._episodes)
        if not self.staging.scenes.filter(status=Scene.Status.TALK).exists():
            Scene.objects.create(campaign=self.staging, status=Scene.Status.TALK)
        was_open = head["campaign"].get("public") or head["campaign"].get("free_seats")
        note(self.job.report, "public", count=bool(was_open))

    def _saved(self, model: Any, data: Data, fields: str) -> Any:
        row = built(model, data, fields, campaign=self.staging)
        row.save()
        return row

    def _scene(self, data: Data) -> Scene:
        world, rules = self.world, self.staging.rules
        risk = built(Scene, data, "risk_kind").risk_kind
        require(
            risk in rules.risks(self.staging.chosen_settings, also=risk)
            or risk == Scene().risk_kind
        )
        arc = world.find("investigations", data["investigation"])
        require(arc or data["status"] == Scene.Status.TALK)
        place = world.find("places", data.get("location"))
        scene = world.scene(data, investigation=arc, location=place, risk_kind=risk)
        for stake in data.get("stakes", ()):
            whose = {"scene": scene, "character": world.rows["characters"][stake["character"]]}
            built(Stake, stake, "kind name amount text loss settled", **whose).save()
        for search in data.get("searches", ()):
            whose = {"scene": scene, "character": world.rows["characters"][search["character"]]}
            built(Inquiry, search, "field spot text promised created", **whose).save()
        return scene

    @transaction.atomic
    def _sheet(self, data: Data) -> None:
        """Restores the parts of a sheet that refer to scenes or belong to the rule set."""
        character, own = (
            self.world.rows["characters"][data["id"]],
            self.staging.rules.imported(data),
        )
        if character.is_ready_made:
            character.taken_as = self.world.find("characters", data.get("taken_as"))
        self.world.fill_sheet(character, own, data.get("named_rolls", ()))
        require(len(own["conditions"]) <= 200)
        for model, rows, fields in (
            (Condition, own["conditions"], "kind step passing"),
            (SheetChange, data["changes"], "field before after reason created"),
        ):
            for row in rows:
                scene = self.world.find("scenes", row.get("scene"))
                built(model, row, fields, character=character, scene=scene).save()
        if not (character.is_npc or character.is_ready_made):
            player = self.world.find("members", data["player"])
            # Whoever claims a hero that a GM played must not inherit the GM's posts.
            former = player["name"] if player and player["role"] == Role.PLAYER else ""
            Claim.objects.create(character=character, former_player=former)
            Invite.objects.create(campaign=self.staging, character=character)

    def _note(self, data: Data) -> None:
        arc = self.world.rows["investigations"][data["investigation"]]
        written = built(Note, data, "text shared created", investigation=arc)
        written.author = None if written.shared else self.job.user
        written.save()

    def _play(self, place: int, data: Data) -> None:
        scene, under_way = self.world.rows["scenes"][data["id"]], False
        for number, record in enumerate(self.spool.records(place), start=1):
            with reading(f"scenes › {place + 1} › entries › {number}"):
                event = self._entry(scene, self.world.with_our_pictures(record)).data.get("event")
                under_way = event in STARTS or (
                    under_way and event not in (*CONFLICT_OVER, ROUND_END)
                )
        with reading(f"scenes › {place + 1}"):
            self.writer.flush()
            note_ends(scene.pk)
            scene.refresh_from_db()
            lost_conflict = under_way and scene.is_open and "play" not in data
            note(self.job.report, "conflict", str(scene), count=lost_conflict)
            self._state(scene, with_plain_names(data.get("play") or {}), data.get("turns"))

    def _state(self, scene: Scene, stored: Data, turns: Data | None) -> None:
        used = scene.entries.aggregate(a=Max("step_id", default=0), b=Max("shown_under", default=0))
        # Start the scene's id counter above the imported steps' ids, so new steps never reuse one.
        serial = max(*used.values(), stored.get("serial", 0))
        # A JSON export has no state of play, apart from its turns.
        added = moving.stored_turns(turns, serial) if turns and not stored else {"serial": serial}
        scene.play = moving.renumbered(self.staging.rules, stored | added, self.heroes)
        snapshot = scene_snapshot(self.staging, scene)
        moving.vet_play(snapshot.play)
        parts = snapshot.play.conflict.parts if snapshot.play.conflict else ()
        require(all(part.hero in snapshot.roster.characters for part in parts))
        shared_regions(self.staging, scene)
        scene.play = codec.dump(snapshot.play)
        scene.save(update_fields=["play"])
        if scene.is_open and not engine.at_rest(snapshot.play):
            self.staging.paused = True
        if scene.is_open and (conflict := snapshot.play.conflict) and not conflict.round:
            engaged = [part.hero for part in parts]
            self.staging.characters.filter(pk__in=engaged).update(conflict_in=scene)

    def _entry(self, scene: Scene, data: Data) -> Entry:
        fields = "seq kind public data struck hidden created edited step_id shown_under answers"
        entry = built(Entry, data, fields, scene=scene, origin=ours.origin(data))
        require(0 < entry.seq < self.latest_tick and (entry.public or not entry.shown_under))
        self.staging.last_tick = max(self.staging.last_tick, entry.seq)
        entry.changed, entry.former_author = entry.seq, (data["author"] or "")[:150]
        entry.character = self.world.find("characters", data["character"])
        entry.data = self._event_data(entry.data)
        if not entry.public:
            entry.readers = Entry.pack_readers(())
            readers = self.world.find_all("members", data["readers"])
            entry.data[Entry.FORMER_READERS] = [reader["name"] for reader in readers]
        texts = built(Entry, data, "body ooc gm_note")
        self.writer.render(entry, body=texts.body, ooc=texts.ooc, gm_note=texts.gm_note)
        rows: list[Roll | Revision | Reaction] = [
            built(Revision, old, "body ooc gm_note written", entry=entry)
            for old in data["revisions"]
        ]
        for given in data.get("reactions", ()):
            named = {
                "kind": given["kind"],
                "former_author": given["author"],
                "created": given["created"],
            }
            rows.append(built(Reaction, named, " ".join(named), entry=entry))
        if entry.kind == Entry.Kind.ROLL:
            own = {"entry": entry, "campaign": self.staging, "imported": True}
            rows.append(roll := built(Roll, data["roll"], _ROLL, **own))
            require(len(roll.dice) <= MOST_DICE)
        self.presenter.render([entry])  # An entry that cannot be rendered fails the import.
        self.writer.add(entry, *rows)
        return entry

    def _event_data(self, data: Data) -> Data:
        changed: Data = moving.renumbered(self.staging.rules, data, self.heroes)
        require(isinstance(data.get("changes", []), list))
        require(all(abs(int(each, 16)) < 2**63 for each in data.get("joined", ())))
        return changed | self.world.ids_in_event(changed)

    def _episodes(self, data: Data) -> None:
        character: Character = self.world.rows["characters"][data["id"]]
        for each in data.get("episodes", ()):
            scene = self.world.rows["scenes"][each["scene"]]
            whose = {"character": character, "scene": scene}
            if entry := scene.entries.filter(seq=each["seq"]).first():
                built(Episode, each, "kind about", entry=entry, **whose).save()
        if "episodes" not in data:  # Older exports lack characters' histories, so rebuild them.
            for scene in self.staging.scenes.filter(presences__character=character):
                if opened := scene.entries.filter(data__event="opened").first():
                    episodes.note_scene(opened, [character])
