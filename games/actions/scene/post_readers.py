"""Telling a post's readers of it: mentions, notices, and the replies that it asks for."""

from functools import partial

from games.access.visibility import is_open_to_all
from games.actions import news, notices, waits
from games.actions.change import Change
from games.actions.scene.post_texts import Text
from games.live import publish
from games.markup.inline import AT_NAME
from games.models import Entry, Mention, ReadMark, Scene, Wait
from games.queries.following import followers
from games.queries.roster import roster, scene_readers
from games.rules.frame.steps import DECLARATIONS
from games.rules.names import fold


def readers_of(change: Change, entry: Entry) -> set[int]:
    """The members who may read an entry, other than its author."""
    readers = set(scene_readers(change.campaign, entry.scene)) - {entry.author_id}
    if entry.public:
        return readers
    return readers & (entry.reader_ids | roster(change.campaign).gm_ids)


def tell_mentioned(change: Change, entry: Entry, text: Text, but: set[int]) -> set[int]:
    members, names = roster(change.campaign).members, text.body.mentions | text.ooc.mentions
    mentioned = {
        u for u in readers_of(change, entry) - but if fold(members[u].user.username) in names
    }
    if not mentioned:
        return mentioned
    Mention.objects.bulk_create(Mention(user_id=user, entry=entry) for user in mentioned)
    # The inbox lists @mentions only in unread posts, so send news to those who have read this one.
    marks = ReadMark.objects.filter(user__in=mentioned, scene=entry.scene, seq__gte=entry.seq)
    past_it = set(marks.values_list("user", flat=True))
    notices.about_post(change, "mention", entry, mentioned - past_it)
    news.tell(change, past_it, "mention", entry.get_absolute_url(), scene=str(entry.scene))
    for user in mentioned - past_it:
        change.publish(publish.unread_changed(user))
    return mentioned


def tell_of_post(
    change: Change, entry: Entry, text: Text, awaits: frozenset[int] = frozenset()
) -> None:
    audience = readers_of(change, entry)
    awaited = audience & awaits
    mentioned = tell_mentioned(change, entry, text, but=set())
    following = followers(change.campaign, entry.scene) - {entry.author_id}
    if not (entry.public and is_open_to_all(change.campaign, entry.scene)):
        following &= audience
    # A whisper's recipient may not follow this scene, so a mention puts it in their inbox.
    whispered_to = (audience & entry.reader_ids) - following
    Mention.objects.bulk_create(Mention(user_id=u, entry=entry) for u in whispered_to - mentioned)
    told = following | whispered_to
    notices.about_post(change, "post", entry, told - mentioned - awaited)
    for user in told:
        change.publish(publish.unread_changed(user, in_talk=entry.scene.is_talk))
    _renew_replies(change, entry, text, awaited)


def _renew_replies(change: Change, entry: Entry, text: Text, awaited: set[int]) -> None:
    """Settles the replies that a post's author owed, and awaits those that it asks for."""
    scope = waits.replies_scope(entry.scene)
    # A whisper leaves public waits alone, or everyone would see that someone had replied.
    earlier = (w for w in waits.in_scope(scope) if w.user_id in (entry.author_id, *awaited))
    settled = [wait for wait in earlier if entry.public or not wait.shown]
    if settled and text.is_remark and not text.gm_note.source and entry.scene.is_open:
        # A word out of character answers only a question that was put out of character.
        asking = entry.scene.entries.filter(seq__in=[int(wait.token) for wait in settled])
        in_story = {str(seq) for seq in asking.exclude(body="").values_list("seq", flat=True)}
        settled = [w for w in settled if w.user_id in awaited or w.token not in in_story]
    waits.drop(change, settled)
    members, url = roster(change.campaign).members, entry.get_absolute_url()
    reply = partial(Wait, scene=entry.scene, kind="reply", token=str(entry.seq), url=url)
    present = [user for user in awaited if not members[user].away]
    waits.add(change, scope, [reply(user_id=user, shown=entry.public) for user in present])


def tell_of_intention(change: Change, scene: Scene, before: str, current: str) -> None:
    named, already = ({fold(name) for name in AT_NAME.findall(t)} for t in (current, before))
    if not named - already:
        return
    members, readers = roster(change.campaign).members, scene_readers(change.campaign, scene)
    told = [user for user in readers if members[user].user.username_key in named - already]
    entry = scene.entries.filter(data__event__in=DECLARATIONS).latest("seq")
    url = entry.get_absolute_url()
    news.tell(change, told, "named_in_move", url, entry=entry, reason="", scene=str(scene))
