from collections.abc import Collection
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.actions import news, notices, waits
from games.actions.change import Change, keeps_state
from games.actions.drafts import discard_draft
from games.actions.scene import play, timeline
from games.actions.scene.free_rolls import TypedRolls, roll_freely
from games.actions.versions import Fact, Facts, field_facts
from games.live import publish
from games.markup import prose
from games.markup.foreign_tags import refuse_dice_tags, refuse_secret_tags
from games.markup.inline import AT_NAME
from games.models import Campaign, Character, Entry, Mention, ReadMark, Revision, Scene, Wait
from games.queries.following import followers
from games.queries.roster import roster, scene_readers
from games.queries.snapshot import scene_snapshot
from games.rules import engine
from games.rules.names import fold
from games.rules.refusal import Refusal
from games.rules.rounds.posting import whose_turn
from games.rules.state import GM
from games.rules.translatable import _


def audience_facts(campaign: Campaign, scene: Scene) -> Facts:
    if scene.private and scene.pk == campaign.pinned_scene_id:
        key = "table"
        text = gettext("This scene's players, the GMs and the table screen will see it.")
    elif scene.private:
        key, text = "private", gettext("This scene's players and the GMs will see it.")
    elif campaign.public and not scene.is_talk:
        key, text = "public", gettext("Anyone can read it: this campaign is public.")
    else:
        key, text = "members", gettext("Everyone in the campaign will see it.")
    return {"audience": Fact(gettext("Who reads it"), key, text)}


def post_facts(entry: Entry) -> Facts:
    return field_facts(entry, "body ooc gm_note hidden")


@dataclass(frozen=True)
class Text:
    """A post's texts as HTML, rendered in advance so that the campaign is locked only briefly."""

    body: prose.Prose
    ooc: prose.Prose
    gm_note: prose.Prose

    @classmethod
    def render(cls, campaign: Campaign, body: str, ooc: str = "", gm_note: str = "") -> "Text":
        names = {member.user.username_key for member in roster(campaign).members.values()}
        refuse_secret_tags(f"{body}\n{ooc}")
        refuse_dice_tags(f"{body}\n{ooc}\n{gm_note}")
        return cls(
            prose.render(body, names, campaign.pk),
            prose.render(ooc, names, campaign.pk),
            prose.render(gm_note, (), campaign.pk),
        )

    def over(self, entry: Entry, edited: Collection[str]) -> "Text":
        """Builds an edited post's text from its changed parts and the stored post's other parts."""

        return Text(
            self.body if "body" in edited else prose.Prose(entry.body, entry.html),
            self.ooc if "ooc" in edited else prose.Prose(entry.ooc, entry.ooc_html),
            self.gm_note if "gm_note" in edited else prose.Prose(entry.gm_note, entry.gm_note_html),
        )

    @property
    def is_spoken(self) -> bool:
        return bool(self.body.source or self.ooc.source)

    @property
    def fields(self) -> dict[str, Any]:
        return {
            "body": self.body.source,
            "html": self.body.html,
            "ooc": self.ooc.source,
            "ooc_html": self.ooc.html,
            "gm_note": self.gm_note.source,
            "gm_note_html": self.gm_note.html,
        }


@dataclass(frozen=True)
class NewPost:
    text: Text
    character: int = 0
    whisper_to: frozenset[int] = frozenset()
    awaits: frozenset[int] = frozenset()
    roll: TypedRolls | None = None
    summary: bool = False  # A GM's account of the story so far, which a recap quotes.

    @property
    def rolls_secretly(self) -> bool:
        return bool(self.roll and self.roll.secret)


def may_post(viewer: Viewer, scene: Scene) -> bool:
    return not scene.is_over and (viewer.is_insider if scene.is_talk else viewer.may_play)


def voices(viewer: Viewer, scene: Scene) -> list[Character]:
    if scene.status not in (Scene.Status.OPEN, Scene.Status.DRAFT):
        return []
    snapshot = scene_snapshot(viewer.campaign, scene)
    npcs = [c for c in snapshot.roster.characters.values() if c.is_npc and viewer.is_gm]
    return [c for c in snapshot.cast if viewer.owns(c.player_id) and c.in_play] + npcs


def voice(viewer: Viewer, scene: Scene, pk: int) -> Character | None:
    return next((character for character in voices(viewer, scene) if character.pk == pk), None)


def whisper_for_quote(viewer: Viewer, entry: Entry, whispering_to: set[int]) -> set[int]:
    """Who may read a reply that quotes a whisper: the whisper's other readers, or else the GMs.

    If the reply is already a whisper, only those of them whom it addresses remain.
    """
    me = {viewer.user_id}
    readers = entry.reader_ids - me or set(roster(viewer.campaign).gm_ids - me)
    if not readers:
        raise Refusal("only_mine", _("Only you can see that post, so it is not quoted."))
    if whispering_to and not readers & whispering_to:
        raise Refusal(
            "other_whisper",
            _(
                "What you are writing is a whisper to someone else. Send it or clear it before "
                "you quote this one."
            ),
        )
    return readers & whispering_to or readers


@keeps_state
def add_post(change: Change, scene: Scene, post: NewPost, typed_in: str = "post") -> str:
    viewer, text = change.viewer, post.text
    change.require_sight(scene)
    change.require_voice()
    if scene.is_over:
        raise Refusal("scene_over", _("This scene is over, and takes no more posts."))
    change.require(may_post(viewer, scene) and (viewer.is_gm or not post.rolls_secretly))
    if not (text.is_spoken or text.gm_note.source or post.roll):
        raise Refusal("empty", _("Write something first."))
    character = voice(viewer, scene, post.character)
    if post.character and character is None:
        raise Refusal("not_your_voice", _("You cannot post as that character in this scene."))
    rolls = post.roll.read(change.campaign, character) if post.roll else []
    if not post.whisper_to | post.awaits <= scene_readers(change.campaign, scene):
        raise Refusal("not_a_reader", _("Someone you chose cannot see this scene."))
    author = {viewer.user_id or 0}
    readers = author | post.whisper_to if post.whisper_to else None
    if readers and not post.awaits <= readers | roster(change.campaign).gm_ids:
        raise Refusal(
            "not_in_whisper", _("You await a reply from someone who is not in the whisper.")
        )
    if readers is None and (text.is_spoken or post.roll):
        change.version.require_unchanged(audience_facts(change.campaign, scene))
    _reveal_speaker(change, scene, post, character)
    entries = []
    if text.is_spoken or text.gm_note.source:
        narrator = viewer.is_gm and not character and scene.status in ("open", "draft")
        marks = {"narrator": narrator, "summary": post.summary and viewer.is_gm}
        data = {name: True for name, applies in marks.items() if applies}
        seen_by = readers if text.is_spoken else author
        entry = timeline.add_entry(
            change, scene, Entry.Kind.POST, seen_by, character=character, data=data, **text.fields
        )
        entries.append(entry)
        _tell(change, entry, text, post.awaits)
    watchers = () if post.rolls_secretly else readers
    entries += [roll_freely(change, scene, roll, character, watchers) for roll in rolls]
    if text.body.source and readers is None and scene.is_open:
        _take_turn(change, scene, character)
    discard_draft(change, scene, typed_in)
    return f"{scene.get_absolute_url()}#e{entries[0].seq}"


def _take_turn(change: Change, scene: Scene, character: Character | None) -> None:
    if character and not character.is_npc:
        play.amend(change, scene, engine.posted, character.pk)
    elif change.viewer.is_gm:
        play.amend(change, scene, engine.posted, GM)
    else:
        # A player's post with no character takes the turn of their hero, if it is that hero's turn.
        snapshot = scene_snapshot(change.campaign, scene)
        hero = snapshot.roster.characters.get(whose_turn(snapshot.play) or GM)
        if hero and change.viewer.owns(hero.player_id):
            play.amend(change, scene, engine.posted, hero.pk)


def add_narration(
    change: Change, scene: Scene, character: Character | None, body: str, topics: list[str]
) -> None:
    change.require_voice()
    text = Text.render(change.campaign, body)
    if not text.is_spoken:
        raise Refusal("empty", _("Write something first."))
    data = {"topics": list(dict.fromkeys(topics)), "narrator": character is None}
    entry = timeline.add_entry(
        change, scene, Entry.Kind.POST, character=character, data=data, **text.fields
    )
    _tell(change, entry, text)


def tell_of_intention(change: Change, scene: Scene, before: str, current: str) -> None:
    named, already = ({fold(name) for name in AT_NAME.findall(t)} for t in (current, before))
    if not named - already:
        return
    members, readers = roster(change.campaign).members, scene_readers(change.campaign, scene)
    told = [user for user in readers if members[user].user.username_key in named - already]
    entry = scene.entries.filter(data__event__in=("declared", "revised")).latest("seq")
    url = entry.get_absolute_url()
    news.tell(change, told, "named_in_move", url, entry=entry, reason="", scene=str(scene))


def _reveal_speaker(
    change: Change, scene: Scene, post: NewPost, character: Character | None
) -> None:
    if not (character and character.hidden):
        return
    if post.rolls_secretly and post.text.is_spoken:
        raise Refusal(
            "would_reveal",
            _("A post would reveal %(name)s. Send the secret roll alone, or post as the narrator."),
            name=character.name,
        )
    if not post.rolls_secretly and not post.whisper_to and (post.text.is_spoken or post.roll):
        bring_out(change, scene, character)


def bring_out(change: Change, scene: Scene, npc: Character) -> None:
    if npc.hidden and scene.is_open and not scene.private:
        change.mark_state_changed()
        change.mark_appearance_changed()
        Character.objects.filter(pk=npc.pk).update(hidden=False)


def _audience(change: Change, entry: Entry) -> set[int]:
    readers = set(scene_readers(change.campaign, entry.scene)) - {entry.author_id}
    if entry.public:
        return readers
    return readers & (entry.reader_ids | roster(change.campaign).gm_ids)


def _mention(change: Change, entry: Entry, text: Text, but: set[int]) -> set[int]:
    members, names = roster(change.campaign).members, text.body.mentions | text.ooc.mentions
    mentioned = {
        u for u in _audience(change, entry) - but if fold(members[u].user.username) in names
    }
    Mention.objects.bulk_create(Mention(user_id=user, entry=entry) for user in mentioned)
    # The inbox lists @mentions only in unread posts, so send news to those who have read this one.
    marks = ReadMark.objects.filter(user__in=mentioned, scene=entry.scene, seq__gte=entry.seq)
    past_it = set(marks.values_list("user", flat=True))
    notices.about_post(change, "mention", entry, mentioned - past_it)
    news.tell(change, past_it, "mention", entry.get_absolute_url(), scene=str(entry.scene))
    for user in mentioned - past_it:
        change.publish(publish.unread_changed(user))
    return mentioned


def _tell(change: Change, entry: Entry, text: Text, awaits: frozenset[int] = frozenset()) -> None:
    audience, scope = _audience(change, entry), waits.replies_scope(entry.scene)
    awaited = audience & awaits
    mentioned = _mention(change, entry, text, but=set())
    following = audience & followers(change.campaign, entry.scene)
    # A whisper's recipient may not follow this scene, so a mention puts it in their inbox.
    whispered_to = (audience & entry.reader_ids) - following
    Mention.objects.bulk_create(Mention(user_id=u, entry=entry) for u in whispered_to - mentioned)
    told = following | whispered_to
    notices.about_post(change, "post", entry, told - mentioned - awaited)
    for user in told:
        change.publish(publish.unread_changed(user))
    # A whisper leaves public waits alone, or everyone would see that someone had replied.
    earlier = Wait.objects.filter(scope=scope, user__in=[entry.author_id, *awaited])
    waits.drop(change, earlier if entry.public else earlier.filter(shown=False))
    members, url = roster(change.campaign).members, entry.get_absolute_url()
    reply = partial(Wait, scene=entry.scene, kind="reply", token=str(entry.seq), url=url)
    present = [user for user in awaited if not members[user].away]
    waits.add(change, scope, [reply(user_id=user, shown=entry.public) for user in present])


@keeps_state
def edit_post(change: Change, entry: Entry, text: Text) -> str:
    change.require_sight(entry.scene)
    change.require_voice()
    change.require(change.viewer.owns(entry.author_id) and not entry.hidden)
    typed = {name: text.fields[name] for name in ("body", "ooc", "gm_note")}
    if (edits := change.version.merge(post_facts(entry), typed)) != typed:
        text = text.over(entry, edits)
    if not (text.is_spoken or (text.gm_note.source and not entry.public)):
        raise Refusal("empty", _("A post cannot be empty. You can remove it instead."))
    spoken = (text.body.source, text.ooc.source) != (entry.body, entry.ooc)
    if spoken or text.gm_note.source != entry.gm_note:
        Revision.objects.create(
            entry=entry,
            body=entry.body,
            ooc=entry.ooc,
            gm_note=entry.gm_note,
            written=entry.edited or entry.created,
        )
        # Only the author and the GMs may learn of an edit to the GM note alone.
        only = None if spoken else {entry.author_id or 0}
        data, edited = {**entry.data, "revised": True}, change.now if spoken else entry.edited
        timeline.touch(change, entry, only=only, data=data, edited=edited, **text.fields)
        timeline.reindex(change, entry)
        _mention(change, entry, text, but=set(entry.mentions.values_list("user", flat=True)))
    discard_draft(change, entry.scene, f"edit-{entry.seq}")
    return entry.get_absolute_url()


@keeps_state
def withdraw_post(change: Change, entry: Entry, hidden: bool) -> str:
    """An author removes or restores their post. They cannot restore a post that a GM hid."""
    change.require_sight(entry.scene)
    change.require(change.viewer.owns(entry.author_id) and "verdict" not in entry.data)
    timeline.touch(change, entry, hidden=hidden)
    waits.drop_replies(change, entry)
    return entry.get_absolute_url()
