"""Changing a post that has been sent: its words, its speaker, its readers, or removing it."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from games.actions import news, waits
from games.actions.change import Change, keeps_state
from games.actions.drafts import discard_draft
from games.actions.scene import play, timeline
from games.actions.scene.post_readers import readers_of, tell_mentioned
from games.actions.scene.post_texts import Text, bring_out, narrates, required_voice
from games.actions.versions import Fact, Facts, field_facts
from games.live import publish
from games.models import Entry, News, Revision, Wait
from games.queries.roster import roster, scene_readers
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.frame.posting import TakeTurn
from games.rules.refusal import Refusal
from games.rules.translatable import _

# A scene remembers this many narrowed posts, which is far more than an open page can miss.
MOST_NARROWED = 200
# Marks a remark that was open until its post was narrowed, and so opens again with that post.
WAS_OPEN = "was_open"
Readers = frozenset[int] | None
"""Those besides its author and the GMs who may read a post, or None if it is public."""


def audience_of(entry: Entry) -> Readers:
    return None if entry.public else frozenset(entry.reader_ids - {entry.author_id or 0})


def _without(data: dict[str, Any], *keys: str) -> dict[str, Any]:
    return {key: value for key, value in data.items() if key not in keys}


def _listed(readers: Readers) -> list[int] | None:
    return None if readers is None else sorted(readers)


def post_facts(entry: Entry) -> Facts:
    changed = gettext("changed")
    return field_facts(entry, "body ooc gm_note hidden") | {
        "character": Fact(gettext("Who speaks"), entry.character_id or 0, changed),
        "readers": Fact(gettext("Who reads it"), _listed(audience_of(entry)), changed),
    }


@dataclass(frozen=True)
class Address:
    """Who speaks in a post, and who reads it."""

    character: int
    readers: Readers


@keeps_state
def edit_post(change: Change, entry: Entry, text: Text, address: Address | None = None) -> str:
    change.require_sight(entry.scene)
    change.require_voice()
    change.require(change.viewer.owns(entry.author_id) and not entry.hidden)
    typed = {name: text.fields[name] for name in ("body", "ooc", "gm_note")}
    if address:
        typed |= {"character": address.character, "readers": _listed(address.readers)}
    # Words must not go to readers whom another tab has let in, nor unseen words to new readers.
    widens = address is not None and _widens(audience_of(entry), address.readers)
    rests_on = {"readers": True, "body": widens, "ooc": widens}
    edits = change.version.merge(post_facts(entry), typed, **rests_on)
    text = text.in_scene(change.campaign, entry.scene).over(entry, edits)
    speaker = entry.character_id
    if address and "character" in edits and address.character != (entry.character_id or 0):
        _change_speaker(change, entry, address.character)
    if address and "readers" in edits and address.readers != audience_of(entry):
        _change_readers(change, entry, address.readers)
    if not (text.is_spoken or (text.gm_note.source and not entry.public)):
        raise Refusal("empty", _("A post cannot be empty. You can remove it instead."))
    _change_text(change, entry, text)
    if entry.public and entry.character and (widens or entry.character_id != speaker):
        bring_out(change, entry.scene, entry.character)
    discard_draft(change, entry.scene, f"edit-{entry.seq}")
    return entry.get_absolute_url()


def _change_text(change: Change, entry: Entry, text: Text) -> None:
    spoken = (text.body.source, text.ooc.source) != (entry.body, entry.ooc)
    if not spoken and text.gm_note.source == entry.gm_note:
        return
    Revision.objects.create(
        entry=entry,
        body=entry.body,
        ooc=entry.ooc,
        gm_note=entry.gm_note,
        written=entry.edited or entry.created,
    )
    # Only the author and the GMs may learn of an edit to the GM note alone.
    only = None if spoken else {entry.author_id or 0}
    data = {**_without(entry.data, WAS_OPEN), "revised": True}
    edited = change.now if spoken else entry.edited
    answers = None if text.body.source else entry.answers  # With story in it, it is no remark.
    fields = {"data": data, "edited": edited, "answers": answers, **text.fields}
    timeline.touch(change, entry, only=only, **fields)
    timeline.reindex(change, entry)
    tell_mentioned(change, entry, text, but=set(entry.mentions.values_list("user", flat=True)))


def _change_speaker(change: Change, entry: Entry, pk: int) -> None:
    character = required_voice(change.viewer, entry.scene, pk)
    data = {**entry.data, "narrator": not character and narrates(change.viewer, entry.scene)}
    timeline.touch(change, entry, character=character, data=data, edited=change.now)
    timeline.reindex(change, entry)


def _widens(old: Readers, new: Readers) -> bool:
    return old is not None and (new is None or not new <= old)


def _change_readers(change: Change, entry: Entry, readers: Readers) -> None:
    old, scene = audience_of(entry), entry.scene
    if readers and not readers - (old or set()) <= scene_readers(change.campaign, scene):
        raise Refusal("not_a_reader", _("Someone you chose cannot see this scene."))
    if _widens(old, readers):
        change.version.confirm_wider_audience(
            _("This is a whisper. Once you save, everyone who reads the scene will see it.")
            if readers is None
            else _("Once you save, those whom you have added will see this whisper.")
        )
    had = readers_of(change, entry)
    _set_readers(change, entry, readers)
    _carry_remarks(change, entry)
    have = readers_of(change, entry)
    _release_turns(change, entry, had - have)
    # The post is above their read mark, where they would never come upon it.
    news.tell(change, have - had, "post_opened", entry.get_absolute_url(), scene=str(scene))


def _carry_remarks(change: Change, post: Entry) -> None:
    """Keeps a post's remarks within its readers, as they would give it away to anyone else."""
    for remark in post.scene.entries.filter(answers=post.seq):
        was_open = remark.public or WAS_OPEN in remark.data
        if post.public:
            readers = None if was_open else audience_of(remark)
        else:
            kept = post.reader_ids if was_open else post.reader_ids & remark.reader_ids
            readers = frozenset(kept - {remark.author_id or 0})
        if readers != audience_of(remark):
            _set_readers(change, remark, readers, was_open and not post.public)


def _set_readers(change: Change, entry: Entry, readers: Readers, was_open: bool = False) -> None:
    scene, had = entry.scene, readers_of(change, entry)
    if _widens(readers, audience_of(entry)):
        _take_off_pages(change, entry)
    packed = "" if readers is None else Entry.pack_readers({*readers, entry.author_id or 0})
    data = _without(entry.data, Entry.FORMER_READERS, WAS_OPEN)
    data |= {WAS_OPEN: True} if was_open else {}
    timeline.touch(change, entry, public=readers is None, readers=packed, data=data)
    if entry.public and entry.seq > scene.last_public:
        scene.last_public = entry.seq
        scene.save(update_fields=["last_public"])
    _forget_for(change, entry, had - readers_of(change, entry))


def _release_turns(change: Change, post: Entry, users: set[int]) -> None:
    """Stops awaiting these users, if this GM's post was all that they had to answer."""
    scene, gms = post.scene, roster(change.campaign).gm_ids
    if post.author_id not in gms or scene_snapshot(change.campaign, scene).play.posting:
        return
    if (
        scene.entries.filter(seq__gt=post.seq, author__in=gms, public=True)
        .exclude(body="")
        .exists()
    ):
        return
    turns = Wait.objects.filter(scene=scene, kind=TakeTurn.kind, user__in=users, since=post.created)
    for wait in turns:
        play.amend(change, scene, engine.posted, waits.seat_and_target(wait)[0], ())


def _take_off_pages(change: Change, entry: Entry) -> None:
    scene, former = entry.scene, None if entry.public else sorted(entry.reader_ids)
    scene.narrowed_posts = [*scene.narrowed_posts, [entry.seq, change.tick(), former]]
    del scene.narrowed_posts[:-MOST_NARROWED]
    scene.save(update_fields=["narrowed_posts"])
    change.update_pages(scene, former)


def _forget_for(change: Change, entry: Entry, users: set[int]) -> None:
    """Takes a post out of the inboxes of those who may no longer read it."""
    entry.mentions.filter(user__in=users).delete()
    News.objects.filter(user__in=users, url=entry.get_absolute_url()).delete()
    replies = Wait.objects.filter(scope=waits.replies_scope(entry.scene), token=str(entry.seq))
    waits.drop(change, replies.filter(user__in=users))
    if replies.exclude(shown=entry.public).update(shown=entry.public):
        change.update_pages(entry.scene)
    for user in users:
        change.publish(publish.inbox_changed(user))


@keeps_state
def withdraw_post(change: Change, entry: Entry, hidden: bool) -> str:
    """An author removes or restores their post. They cannot restore a post that a GM hid."""
    change.require_sight(entry.scene)
    change.require(change.viewer.owns(entry.author_id) and "verdict" not in entry.data)
    timeline.touch(change, entry, hidden=hidden)
    waits.drop_replies(change, entry)
    return entry.get_absolute_url()
