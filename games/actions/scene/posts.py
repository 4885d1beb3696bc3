from dataclasses import dataclass

from django.utils.translation import gettext

from games.access.viewer import Viewer
from games.access.visibility import scene_entries
from games.actions import characters, dice, news
from games.actions.change import Change, keeps_state
from games.actions.drafts import discard_draft
from games.actions.scene import play, timeline
from games.actions.scene.free_rolls import TypedRolls, roll_freely
from games.actions.scene.move_facts import debts_fact
from games.actions.scene.post_readers import tell_of_post
from games.actions.scene.post_texts import Text, bring_out, narrates, required_voice
from games.actions.versions import Fact, Facts
from games.models import Campaign, Character, Entry, Scene
from games.queries.roster import roster, scene_readers
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.frame.narration import Narrate
from games.rules.frame.posting import whose_turn
from games.rules.names import same_name
from games.rules.refusal import Refusal
from games.rules.state import GM, Debt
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


def seats_of(viewer: Viewer, snapshot: SceneSnapshot) -> list[int]:
    characters = snapshot.roster.characters
    heroes = [pk for pk in snapshot.play.heroes if viewer.owns(characters[pk].player_id)]
    return [GM, *heroes] if viewer.is_gm else heroes


def debts_of(viewer: Viewer, snapshot: SceneSnapshot) -> tuple[Debt, ...]:
    seats = set(seats_of(viewer, snapshot))
    return tuple(debt for debt in snapshot.play.debts if seats.intersection(debt.seats))


def narration_facts(viewer: Viewer, snapshot: SceneSnapshot) -> Facts:
    owed = debts_of(viewer, snapshot)
    return {"debts": debts_fact(snapshot, owed)} if owed else {}


@dataclass(frozen=True)
class NewPost:
    text: Text
    character: int = 0
    new_npc: str = ""  # The name of an NPC to make and speak as, in the place of `character`.
    whisper_to: frozenset[int] = frozenset()
    to_gms: bool = False  # A whisper that has no reader but the GMs.
    awaits: frozenset[int] = frozenset()
    not_next: frozenset[int] = frozenset()  # The heroes whose answer a GM's post does not await.
    narrating: frozenset[int] = frozenset()  # The seats whose owed narration this post may be.
    answers: int = 0  # The seq of the post that a remark is about.
    roll: TypedRolls | None = None
    summary: bool = False  # A GM's account of the story so far, which a recap quotes.

    @property
    def rolls_secretly(self) -> bool:
        return bool(self.roll and self.roll.secret)


def may_post(viewer: Viewer, scene: Scene) -> bool:
    return not scene.is_over and (viewer.is_insider if scene.is_talk else viewer.may_play)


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
    viewer, text = change.viewer, post.text.in_scene(change.campaign, scene)
    change.require_sight(scene)
    change.require_voice()
    if scene.is_over:
        raise Refusal("scene_over", _("This scene is over, and takes no more posts."))
    change.require(may_post(viewer, scene) and (viewer.is_gm or not post.rolls_secretly))
    if not (text.is_spoken or text.gm_note.source or post.roll):
        raise Refusal("empty", _("Write something first."))
    character, answered = _speaker(change, scene, post), _answered(viewer, scene, post)
    rolls = post.roll.read(change.campaign, character) if post.roll else []
    readers = _readers(change, scene, post, answered)
    snapshot = scene_snapshot(change.campaign, scene)
    in_story = text.body.source and readers is None and scene.is_open
    seat = _seat(viewer, snapshot, character, post) if in_story else None
    topics = topics_owed(snapshot, seat) if seat in post.narrating else []
    if readers is None and (text.is_spoken or post.roll):
        told = narration_facts(viewer, snapshot) if topics else {}
        change.version.require_unchanged(audience_facts(change.campaign, scene) | told)
    _reveal_speaker(change, scene, post, character, is_whisper=readers is not None)

    entries = []
    if text.is_spoken or text.gm_note.source:
        marks = {
            "narrator": not character and narrates(viewer, scene),
            "summary": post.summary and viewer.is_gm,
            "topics": topics,
            # A remark on a declaration stands outside its step's block, and so says whose it is.
            "hero": answered and answered.shown_under and answered.character_id,
        }
        entry = timeline.add_entry(
            change,
            scene,
            Entry.Kind.POST,
            readers if text.is_spoken else {viewer.user_id or 0},
            character=character,
            data={name: value for name, value in marks.items() if value},
            answers=answered and (answered.answers or answered.seq),
            **text.fields,
        )
        entries.append(entry)
        tell_of_post(change, entry, text, post.awaits)
    watchers = () if post.rolls_secretly else readers
    entries += [roll_freely(change, scene, roll, character, watchers) for roll in rolls]
    if seat is not None:
        _take_turn(change, scene, seat, post, is_narration=bool(topics))
        news.overtake_by_play(change, scene)
    discard_draft(change, scene, typed_in)
    return f"{scene.get_absolute_url()}#e{entries[0].seq}"


def _speaker(change: Change, scene: Scene, post: NewPost) -> Character | None:
    # The composer hides its choice of speaker for a remark, so an NPC left there must not speak.
    speaks = post.text.body.source or post.roll
    if post.new_npc and speaks:
        change.require(narrates(change.viewer, scene))
        return _npc_named(change, post.new_npc)
    character = required_voice(change.viewer, scene, post.character)
    return character if speaks or not (character and character.is_npc) else None


def _npc_named(change: Change, name: str) -> Character:
    npcs = (c for c in roster(change.campaign).characters.values() if c.is_npc)
    known = next((npc for npc in npcs if same_name(npc.name, name)), None)
    if known and known.hidden:
        raise Refusal(
            "hidden_namesake",
            _("You have a hidden NPC named %(name)s. Choose them from the list, or another name."),
            name=known.name,
        )
    if known:
        return known
    change.mark_state_changed()
    return characters.add_npc(change, name, hidden=True)


def _answered(viewer: Viewer, scene: Scene, post: NewPost) -> Entry | None:
    """The entry that a remark goes under: the one that it names, or else the newest public one."""
    if not post.text.is_remark:
        return None
    entries = scene_entries(viewer, scene).defer("body", "html")
    if not post.answers:
        return entries.filter(public=True, answers=None).order_by("seq").last()
    return entries.filter(seq=post.answers).first()


def _readers(
    change: Change, scene: Scene, post: NewPost, answered: Entry | None
) -> frozenset[int] | None:
    """Who may read a new post besides the GMs, or None if it is public."""
    author, gms = frozenset({change.viewer.user_id or 0}), roster(change.campaign).gm_ids
    if not post.whisper_to | post.awaits <= scene_readers(change.campaign, scene):
        raise Refusal("not_a_reader", _("Someone you chose cannot see this scene."))
    readers = author if post.to_gms else author | post.whisper_to if post.whisper_to else None
    if post.answers and post.text.is_remark and not answered:
        readers = author  # Its post has been narrowed since, and this reader left out.
    elif answered and not answered.public:
        # A remark would give the whisper away to anyone who is not in it.
        readers = author | (readers or answered.reader_ids) & frozenset(answered.reader_ids)
    if readers and not post.awaits <= readers | gms:
        raise Refusal(
            "not_in_whisper", _("You await a reply from someone who is not in the whisper.")
        )
    return readers


def _seat(
    viewer: Viewer, snapshot: SceneSnapshot, character: Character | None, post: NewPost
) -> int | None:
    """The seat whose turn a story post takes. A player's own name stands for their hero."""
    if character and not character.is_npc:
        return character.pk
    if viewer.is_gm:
        return GM
    turn = whose_turn(snapshot.play)
    seats = seats_of(viewer, snapshot)
    return min(seats, key=lambda seat: (seat not in post.narrating, seat != turn), default=None)


def topics_owed(snapshot: SceneSnapshot, seat: int | None) -> list[str]:
    return list(dict.fromkeys(debt.topic for debt in snapshot.play.debts if seat in debt.seats))


def not_awaited(viewer: Viewer, snapshot: SceneSnapshot) -> tuple[int, ...]:
    """A GM's own heroes, whose answer that GM's post does not await."""
    return tuple(seat for seat in seats_of(viewer, snapshot) if seat != GM)


def _take_turn(change: Change, scene: Scene, seat: int, post: NewPost, is_narration: bool) -> None:
    snapshot = scene_snapshot(change.campaign, scene)
    not_next = (*post.not_next, *not_awaited(change.viewer, snapshot))
    if is_narration:
        narrated = engine.apply(snapshot.play, Narrate(seat, not_next=not_next), dice.roll)
        play.commit(change, scene, snapshot, *narrated)
    else:
        play.amend(change, scene, engine.posted, seat, not_next)


def add_narration(
    change: Change, scene: Scene, snapshot: SceneSnapshot, seat: int, body: str
) -> None:
    change.require_voice()
    text = Text.render(change.campaign, body).in_scene(change.campaign, scene)
    if not text.is_spoken:
        raise Refusal("empty", _("Write something first."))
    character = snapshot.roster.characters.get(seat)
    data = {"topics": topics_owed(snapshot, seat), "narrator": character is None}
    entry = timeline.add_entry(
        change, scene, Entry.Kind.POST, character=character, data=data, **text.fields
    )
    tell_of_post(change, entry, text)


def _reveal_speaker(
    change: Change, scene: Scene, post: NewPost, character: Character | None, is_whisper: bool
) -> None:
    if not (character and character.hidden):
        return
    if post.rolls_secretly and post.text.is_spoken:
        raise Refusal(
            "would_reveal",
            _("A post would reveal %(name)s. Send the secret roll alone, or post as the narrator."),
            name=character.name,
        )
    if not post.rolls_secretly and not is_whisper and (post.text.is_spoken or post.roll):
        bring_out(change, scene, character)
