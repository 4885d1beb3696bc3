"""Turns posts from a chat, a forum or a spreadsheet into scenes, following the GM's plan."""

from collections.abc import Iterator
from datetime import date, datetime
from itertools import cycle
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone

from games.actions.characters import new_character
from games.actions.scene import episodes
from games.actions.scene.scenes import put_in_order
from games.markup.prose import MOST_IMPORTED
from games.models import Campaign, Character, Claim, Entry, Import, Invite, Presence, Scene
from games.models.campaigns import tick_at
from games.models.characters import COLOURS
from games.rules.names import name_key
from games.transfer.importing.budget import ENTRY_BYTES
from games.transfer.importing.pictures import Pictures
from games.transfer.importing.plans import APPEND, EXISTING, LEAVE_OUT, PRIVATE, by_first_post
from games.transfer.importing.staging import EntryWriter, note_ends
from games.transfer.sources import questions, replies
from games.transfer.sources.dates import Calendar
from games.transfer.sources.messages import HERO, NARRATOR, NPC
from games.transfer.sources.report import messages_reported, note
from games.transfer.sources.spool import Post, Spool

# Posts appended to existing scenes are limited, as they all move in one transaction.
MOST_APPENDED = 2000


def _pieces(text: str) -> Iterator[str]:
    while len(text) > MOST_IMPORTED:
        end = text.rfind("\n", MOST_IMPORTED // 2, MOST_IMPORTED)
        end = end if end > 0 else MOST_IMPORTED
        yield text[:end]
        text = text[end:]
    if text.strip():
        yield text


class PostWriter:
    def __init__(self, job: Import, spool: Spool, pictures: Pictures, staging: Campaign) -> None:
        self.job, self.spool, self.pictures, self.staging = job, spool, pictures, staging
        self.home = job.campaign or staging
        self.writer = EntryWriter(pictures.budget, staging, self.home.pk)
        plan, self.now = job.plan, timezone.now()
        self.calendar = Calendar(
            plan["month_first"], ZoneInfo(plan["zone"]), date.fromisoformat(plan["saved"])
        )
        self.characters: dict[str, Character] = {}
        self._by_name: dict[str, Character] = {}
        self._colours = cycle(colour for colour, _name in COLOURS)
        self.scenes: dict[str, int] = {}
        self.appended: dict[int, int] = {}
        self.written = 0
        # For a hero from an archive, the player whose name marks the posts that a claim gives.
        claims = Claim.objects.filter(character__campaign=self.home).exclude(former_player="")
        self._former_players = dict(claims.values_list("character", "former_player"))

    def write(self) -> None:
        self.pictures.budget.expect_text(self._least_bytes())
        room, report = MOST_APPENDED, self.job.report
        for thread in self._threads():
            chosen = self.job.plan["threads"][thread["key"]]
            if chosen["kind"] == LEAVE_OUT:
                note(report, "unwanted", thread["title"], thread["count"])
                continue
            home = None
            if chosen["kind"] == APPEND and thread["count"] <= room:
                home = self.home.scenes.filter(pk=chosen["home"]).first()
                room -= thread["count"]
            self._write_thread(thread["key"], self._scene(chosen), home)
        story = self.staging.scenes.exclude(story_place=0).exclude(pk__in=self.appended)
        put_in_order(list(story.order_by("pk").only("story_place")))
        missing = self.job.found["messages"] - self.written - messages_reported(report)
        note(report, "unread", count=missing)

    def speakers(self) -> dict[str, int | str]:
        """What each speaker became, by key and by account, for a later import to do the same."""
        became = {key: chosen["role"] for key, chosen in self.job.plan["speakers"].items()}
        became |= {
            key: chosen["character"]
            for key, chosen in self.job.plan["speakers"].items()
            if chosen["role"] == EXISTING
        }
        became |= {key: character.pk for key, character in self.characters.items()}
        accounts = ((each["account"], each["key"]) for each in self.job.found["speakers"])
        return became | {
            account: became[key] for account, key in accounts if account and key in became
        }

    def _threads(self) -> list[dict[str, Any]]:
        threads, order = self.job.found["threads"], self.job.plan["order"]
        if order:
            return sorted(threads, key=lambda thread: order.index(thread["key"]))
        return by_first_post(self.spool, threads, self.calendar)

    def _least_bytes(self) -> int:
        """The least storage that imported posts need, as each is kept as markup and as HTML."""
        threads, speakers = self.job.plan["threads"], self.job.plan["speakers"]
        return sum(
            2 * each["bytes"] + ENTRY_BYTES * each["count"]
            for each in self.spool.sizes()
            if threads.get(each["thread"], {}).get("kind", LEAVE_OUT) != LEAVE_OUT
            and speakers.get(each["speaker"], {}).get("role") != LEAVE_OUT
        )

    def _scene(self, chosen: dict[str, Any]) -> Scene:
        kind, Status = chosen["kind"], Scene.Status
        earlier = self.home.scenes.filter(pk=chosen.get("home") or 0, private=True)
        return Scene.objects.create(
            campaign=self.staging,
            title=chosen["title"],
            status=kind if kind in (Status.CLOSED, Status.TALK) else Status.OPEN,
            private=kind == PRIVATE or (kind == APPEND and earlier.exists()),
        )

    def _write_thread(self, key: str, scene: Scene, home: Scene | None) -> None:
        taken = set(home.entries.values_list("seq", flat=True)) if home else set()
        backwards = questions.is_newest_first(self.spool, key, self.calendar)
        first = self.spool.first_new_date(key, backwards)
        moment, seq, cast = self.calendar.moment(first) or self.now, 0, {}
        # Imported posts get ticks no later than now, or they would sort after posts yet to come.
        latest = tick_at(self.now)
        for post in self.spool.new_posts(key, backwards):
            moment = self.calendar.moment(post.date) or moment
            for entry in self._entries(post, scene, moment):
                seq = max(seq + 1, min(tick_at(moment), latest))
                while seq in taken:
                    seq += 1
                entry.seq = entry.changed = seq
                if entry.public and entry.character:
                    cast[entry.character.pk] = entry.character
                self.writer.add(entry, bound_for=home.pk if home else 0)
        self.writer.flush()
        if not (home or scene).private:
            self.staging.characters.filter(pk__in=cast).update(hidden=False)
        if not (opening := scene.entries.order_by("seq").first()):
            scene.delete()
            return
        self.scenes[key] = (home or scene).pk
        if home:
            self.appended[scene.pk] = home.pk
        if not scene.is_talk:
            Presence.objects.bulk_create(Presence(scene=scene, character=c) for c in cast.values())
            episodes.note_scene(opening, () if home else cast.values())
        note_ends(scene.pk)

    def _entries(self, post: Post, scene: Scene, moment: datetime) -> Iterator[Entry]:
        chosen = self.job.plan["speakers"].get(post.speaker, {"role": ""})
        where = f"{post.name} · {moment:%F %R}"
        if chosen["role"] == LEAVE_OUT:
            note(self.job.report, "unwanted", where)
            return
        text, edited = post.text, self.calendar.moment(post.edited)
        note(self.job.report, "hidden", where, count=bool(text.hidden.strip()))
        note(self.job.report, "split", where, count=len(text.body) > MOST_IMPORTED)
        self.written += 1
        for public, markup in ((True, self._with_quote(post)), (False, text.hidden)):
            data: dict[str, Any] = {"narrator": True} if chosen["role"] == NARRATOR else {}
            if post.joined:
                data["joined"] = [f"{origin:x}" for origin in post.joined]
            if post.is_roll or not public:
                data["imported_as"] = "roll" if public else "hidden"
            for piece in _pieces(self._with_pictures(markup, text.pictures)):
                character = self._character(post.speaker, chosen)
                entry = Entry(
                    scene=scene,
                    kind=Entry.Kind.POST,
                    character=character,
                    public=public,
                    readers="" if public else Entry.pack_readers(()),
                    data=data,
                    created=moment,
                    edited=edited,
                    origin=post.origin,
                    former_author=self._signature(post.name, character if public else None),
                )
                self.writer.render(entry, body=piece)
                yield entry

    def _with_quote(self, post: Post) -> str:
        if not post.quote:
            return post.text.body
        chosen = self.job.plan["speakers"].get(post.quote.speaker, {"role": ""})
        if chosen["role"] == LEAVE_OUT:
            return post.text.body
        name = chosen["name"] if chosen["role"] in (HERO, NPC, EXISTING) else post.quote.name
        return replies.quoting(name, post.quote.markup, post.text.body)

    def _signature(self, name: str, hero: Character | None) -> str:
        """A claim gives the posts that its former player signed, so only their hero's may be."""
        if hero and hero.pk in self._former_players:
            return self._former_players[hero.pk]
        return f"{name}*" if name in self._former_players.values() else name

    def _with_pictures(self, markup: str, files: dict[str, str]) -> str:
        for address, path in files.items():
            if path and address in markup:
                picture = self.pictures.take(path)
                markup = markup.replace(address, picture.get_absolute_url() if picture else "")
        return markup.replace("![]()", "🖼")

    def _character(self, speaker: str, chosen: dict[str, Any]) -> Character | None:
        """Finds or creates an imported speaker's character, when their first post is written."""
        if speaker not in self.characters and chosen["role"] == EXISTING:
            if found := self.home.characters.filter(pk=chosen["character"]).first():
                self.characters[speaker] = found
        elif speaker not in self.characters and chosen["role"] in (HERO, NPC):
            key = name_key(chosen["name"])
            self._by_name[key] = self._by_name.get(key) or self._new(chosen)
            self.characters[speaker] = self._by_name[key]
        return self.characters.get(speaker)

    @transaction.atomic
    def _new(self, chosen: dict[str, Any]) -> Character:
        character = new_character(self.staging, name=chosen["name"], is_npc=chosen["role"] == NPC)
        character.status, character.colour = Character.Status.APPROVED, next(self._colours)
        character.hidden = character.is_npc  # An NPC stays hidden unless it has a public post.
        sheet = self.staging.sheet
        character.unfilled = not character.is_npc and bool(sheet.skills or sheet.stats)
        character.save()
        if not character.is_npc:
            Claim.objects.create(character=character)
            Invite.objects.create(campaign=self.staging, character=character)
        return character
