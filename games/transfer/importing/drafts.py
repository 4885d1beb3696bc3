"""An adventure is loaded as drafts and secrets, so the players see nothing of it yet."""

from django.db.models import Max
from django.utils import timezone

from games.models import Campaign, Character, Entry, Import, Page, Scene
from games.models.campaigns import tick_at
from games.rules.moving import require
from games.rules.names import name_key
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
        self.same_rules = head.get("ruleset") == staging.ruleset
        self.position = self.home.scenes.aggregate(last=Max("position", default=0))["last"]
        self.npcs = {name_key(npc.name): npc for npc in self.home.characters.filter(is_npc=True)}
        self.titles = set(map(name_key, self.home.pages.values_list("title", flat=True)))

    def write(self) -> None:
        world = self.world
        world.each("characters", self._npc)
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
        note(self.job.report, "other_rules", data["name"][:80], loses_numbers)
        unseen = {"is_npc": True, "hidden": True, "status": Character.Status.APPROVED}
        return self.world.character(data, self.same_rules, **unseen)

    def _page(self, data: Data) -> Page | None:
        if name_key(data["title"]) in self.titles:
            note(self.job.report, "exists", data["title"][:120])
            return None
        return self.world.page(data | {"audience": Page.Audience.GMS})

    def _scene(self, data: Data) -> Scene:
        require(data["title"])
        self.position += 1
        scene = self.world.scene(data, status=Scene.Status.DRAFT, position=self.position)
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
        # An adventure's clock must be in one of its draft scenes, or players would see it at once.
        require(self.world.find("scenes", data["scene"]))
        self.world.clock(data)
