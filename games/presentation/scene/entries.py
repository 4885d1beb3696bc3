"""Renders posts, rolls and events. The HTML is cached per language and shared between readers."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, ClassVar

from django.template.loader import get_template
from django.urls import reverse
from django.utils import translation
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts
from games.actions.clues import revealing_facts
from games.actions.scene.timeline import IMPORT_UNDONE
from games.actions.versions import version_of
from games.markup.prose import stored_page
from games.models import Clue, Entry, User
from games.models.routes import path_to
from games.presentation.links import Link
from games.presentation.people import Person, is_narrators, person, speaker_name
from games.presentation.scene.reactions import Applause, applause_for
from games.presentation.scene.rolls import Throw, throw
from games.presentation.scene.stakes import Takings, amendments, takings
from games.queries.memo import entries_html
from games.queries.outcomes import TOOK_AWAY
from games.queries.roster import roster
from games.queries.search import tells_a_clue
from games.queries.timeline import EntryHeader
from games.rules.frame.steps import CONFLICT_ENDS, STARTS, STEP_ENDS
from games.templatetags import wording
from games.templatetags.openphase import prose

MILESTONES = {*STARTS, "opened", "closed", *STEP_ENDS, *CONFLICT_ENDS}


_TO_RENDER = Entry.objects.select_related("author").defer(
    *("body", "ooc", "gm_note"),
    *(f"author__{field.name}" for field in User._meta.fields if field.name != "username"),
)


def _classes(colour: str, **states: bool) -> str:
    names = [f"c-{colour}"] if colour else []
    return "".join(f" {name}" for name in [*names, *filter(states.get, states)])


@dataclass(frozen=True, kw_only=True)
class EntryView:
    template: ClassVar[str]

    seq: int
    changed: int
    url: str = ""  # The entry's permalink. Empty when the story is exported for offline reading.
    secret: bool = False
    readers: str = ""  # The users, besides the GMs, who may read a secret entry.


@dataclass(frozen=True, kw_only=True)
class RemovedPost(EntryView):
    template = "entries/removed.html"

    answers: int | None


@dataclass(frozen=True, kw_only=True)
class PostView(EntryView):
    """A post, or the prose that someone wrote in a move."""

    speaker: str
    character: Person | None
    narrator: bool
    author: str
    created: datetime
    edited: bool
    topics: str = ""
    summary: bool = False
    # "roll" for an imported post by a dice bot, "hidden" for one that its source forum hid.
    imported_as: str = ""
    html: SafeString
    ooc_html: str = ""
    # A post's note to the GM, removal flag and removal reason are set only for its author and GMs.
    note_html: str = ""
    removed: bool = False
    verdict: str = ""
    applause: tuple[Applause, ...] = ()
    # For prose in a move, the move in words and the goal that came with it.
    line: str = ""
    goal: str = ""

    template = "entries/post.html"

    @property
    def signature(self) -> str:
        """The name beside a remark, which is its writer's own and not a character's."""
        return self.author or self.speaker

    @property
    def classes(self) -> str:
        colour = self.character.colour if self.character else ""
        return _classes(colour, narrator=self.narrator, secret=self.secret, removed=self.removed)


@dataclass(frozen=True, kw_only=True)
class RemarkView(PostView):
    template = "entries/remark.html"

    answers: int | None
    answered_url: str
    answered_hero: str


@dataclass(frozen=True, kw_only=True)
class RollView(EntryView):
    template = "entries/roll.html"

    roller: str
    colour: str
    by: str
    struck: bool
    created: datetime
    throw: Throw

    @property
    def classes(self) -> str:
        return _classes(self.colour, struck=self.struck, secret=self.secret)


@dataclass(frozen=True, kw_only=True)
class EventView(EntryView):
    template = "entries/event.html"

    line: SafeString
    by: str
    struck: bool
    milestone: bool
    goal: str
    said: tuple[str, ...]
    is_clue: bool
    # True if the event undid an import, which leaves open pages showing entries that are now gone.
    outdates: bool
    html: str
    handout: Link | None
    share_url: str
    share_version: str

    @property
    def classes(self) -> str:
        return _classes(
            "",
            milestone=self.milestone,
            clue=self.is_clue,
            outdates=self.outdates,
            handout=bool(self.handout),
            struck=self.struck,
            secret=self.secret,
        )


@dataclass(frozen=True, kw_only=True)
class TookAwayView(EntryView):
    template = "entries/took_away.html"

    line: SafeString
    rows: tuple[Takings, ...]


class Presenter:
    """Prepares entries for display. It checks no access, so pass only those the viewer may see."""

    def __init__(self, viewer: Viewer, *, in_book: bool = False, story_only: bool = False) -> None:
        self.viewer, self.in_book, self.story_only = viewer, in_book, story_only
        self.rules = viewer.campaign.rules
        self.characters = roster(viewer.campaign).characters
        self._person = cache(lambda pk: person(self.characters[pk], portrait=not in_book))
        self._applause: dict[int, tuple[Applause, ...]] = {}

    def render(self, entries: Sequence[Entry]) -> list[str]:
        views = self.present(entries)
        templates = {name: get_template(name) for name in {view.template for view in views}}
        labels = {
            "react_label": escape(_("React")),
            "menu_label": escape(_("What to do with this post")),
        }

        def html(view: EntryView) -> str:
            # The fields are given by name too, as a template finds those twice as fast.
            context = {
                **vars(view),
                **labels,
                "entry": view,
                "menu_url": escape(f"{view.url}menu/"),
            }
            return templates[view.template].render(context)

        return list(map(html, views))

    def present(self, entries: Sequence[Entry]) -> list[EntryView]:
        listed = {user for entry in entries for user in entry.reader_ids}
        users = User.objects.filter(pk__in=listed).values_list("pk", "username") if listed else ()
        usernames = dict(users)
        # A reaction changes its entry, so of those that stand as written only imports have any.
        told = [e.pk for e in entries if (e.changed != e.seq or e.origin) and e.takes_reactions]
        self._applause = applause_for(told) if told and not self.in_book else {}
        build = {"post": self._post, "roll": self._roll, "event": self._event}
        return [build[entry.kind](entry, self._common(entry, usernames)) for entry in entries]

    def _common(self, entry: Entry, usernames: dict[int, str]) -> dict[str, Any]:
        readers = entry.reader_ids
        if entry.kind == Entry.Kind.POST:
            readers -= {entry.author_id}
        privy = sees_private_parts(self.viewer, entry)
        return {
            "seq": entry.seq,
            "changed": entry.changed if privy else entry.changed_openly or entry.changed,
            "url": "" if self.in_book else f"{path_to('scene', entry.scene_id)}e/{entry.seq}/",
            "secret": not entry.public,
            "readers": ", ".join(sorted(filter(None, map(usernames.get, readers)))),
        }

    def _by(self, entry: Entry) -> str:
        return wording.word(self.rules, "by", entry.data["by"]) if entry.data.get("by") else ""

    def _post(self, entry: Entry, common: dict[str, Any]) -> EntryView:
        privy = sees_private_parts(self.viewer, entry)
        if entry.hidden and not privy:
            return RemovedPost(**common, answers=entry.answers)
        asides = not self.story_only
        topics = entry.data.get("topics", ()) if asides else ()
        fields: dict[str, Any] = {
            **common,
            **self._byline(entry),
            "topics": ", ".join(wording.word(self.rules, "topic", topic) for topic in topics),
            "summary": bool(entry.data.get("summary")),
            "imported_as": entry.data.get("imported_as", ""),
            "html": mark_safe(entry.html),
            "ooc_html": mark_safe(entry.ooc_html if asides else ""),
            "note_html": mark_safe(entry.gm_note_html if asides and privy else ""),
            "removed": entry.hidden,
            "verdict": entry.data.get("verdict", "") if entry.hidden else "",
        }
        if entry.html or not entry.ooc_html:
            return PostView(**fields)
        answered = Entry(scene_id=entry.scene_id, seq=entry.answers or 0)
        url = answered.get_absolute_url() if entry.answers and not self.in_book else ""
        hero = str(self.characters.get(entry.data.get("hero", 0), ""))
        return RemarkView(**fields, answers=entry.answers, answered_url=url, answered_hero=hero)

    def _byline(self, entry: Entry) -> dict[str, Any]:
        character = self.characters.get(entry.character_id or 0)
        speaker = speaker_name(entry, character)
        names_author = entry.author_name != speaker or (entry.author and character)
        return {
            "speaker": speaker,
            "character": self._person(character.pk) if character else None,
            "narrator": not character and is_narrators(entry),
            "author": entry.author_name if names_author else "",
            "created": entry.created,
            "edited": entry.edited is not None,
            "applause": self._applause.get(entry.pk, ()),
        }

    def _roll(self, entry: Entry, common: dict[str, Any]) -> EntryView:
        character = self.characters.get(entry.character_id or 0)
        return RollView(
            **common,
            roller=str(character or entry.author_name),
            colour=character.colour if character else "",
            by=gettext("imported") if entry.roll.imported else self._by(entry),
            struck=entry.struck,
            created=entry.created,
            throw=throw(self.rules, entry.roll),
        )

    def _event(self, entry: Entry, common: dict[str, Any]) -> EntryView:
        data = entry.data
        privy = sees_private_parts(self.viewer, entry)
        line = wording.event_line(entry, self.rules, self.characters, privy)
        if wording.hides_other_readers(entry) and not privy:
            common |= {"readers": ""}
        if data["event"] == TOOK_AWAY:
            rows = takings(self.viewer.campaign, data["changes"])
            return TookAwayView(**common, line=line, rows=rows)
        is_clue, text = tells_a_clue(entry), data.get("text", "")
        if entry.is_told_in_a_move:
            move = {} if self.story_only else {"line": line, "goal": data.get("goal", "")}
            html = prose(text, self.viewer.campaign.pk)
            return PostView(**common, **self._byline(entry), **move, html=html)
        said = [data.get("note"), "" if is_clue else text]
        if data["event"] == "stakes_amended":
            said = list(amendments(self.viewer.campaign, data))
        may_share = data.get("clue") and not self.in_book
        html, handout = prose(text if is_clue else "", self.viewer.campaign.pk), None
        if "handout" in data:
            html = mark_safe(stored_page(data["body"], self.viewer.campaign.pk, f"e{entry.seq}-"))
            address = "" if self.in_book else reverse("handout", args=[data["handout"]])
            handout = Link(data["title"], address)
        return EventView(
            **common,
            line=line,
            by=self._by(entry),
            struck=entry.struck,
            milestone=data["event"] in MILESTONES or "strikes" in data,
            goal=data.get("goal", ""),
            said=tuple(filter(None, said)),
            is_clue=is_clue,
            outdates=data["event"] == IMPORT_UNDONE,
            html=html,
            handout=handout,
            share_url=reverse("share_clue", args=[data["clue"]]) if may_share else "",
            share_version=version_of(revealing_facts(Clue(text=text))) if may_share else "",
        )


def render_entries(viewer: Viewer, entries: Sequence[Entry], **options: bool) -> list[str]:
    """Renders entries as HTML, with times in UTC and not yet in the reader's time zone."""
    return Presenter(viewer, **options).render(entries)


def each_entry_html(
    viewer: Viewer, headers: Sequence[EntryHeader], story_only: bool = False
) -> dict[int, SafeString]:
    """Each entry's cached HTML, by entry id. Times in the HTML are in UTC."""
    campaign = viewer.campaign
    appearance = (campaign.appearance_tick, translation.get_language())

    def key(header: EntryHeader) -> Hashable:
        may_differ = header.kind != Entry.Kind.ROLL and not header.shown_under
        privy = may_differ and viewer.shares_secrets_of(header.author_id)
        return header.id, header.changed, appearance, privy, story_only

    def render(ids: list[int]) -> dict[int, str]:
        has_rolls = any(header.kind == Entry.Kind.ROLL for header in headers)
        rows = list(
            (_TO_RENDER.select_related("roll") if has_rolls else _TO_RENDER).filter(pk__in=ids)
        )
        html = render_entries(viewer, rows, story_only=story_only)
        return dict(zip((row.pk for row in rows), html, strict=True))

    found = entries_html.html(campaign, {header.id: key(header) for header in headers}, render)
    return {pk: mark_safe(html) for pk, html in found.items()}
