from django.db.models import Count
from django.http import Http404

from games.access.visibility import sees_entry
from games.actions import notices
from games.actions.change import Change, keeps_state
from games.actions.scene import timeline
from games.live import publish
from games.models import Entry, News, Reaction, Scene
from games.queries.roster import scene_readers

REACTED = "reacted"


@keeps_state
def react(change: Change, scene: Scene, entry: Entry, kind: str) -> str:
    """Adds the viewer's reaction to a post, or takes it back if it is there."""
    change.require_sight(scene)
    change.require_voice()
    if not (sees_entry(change.viewer, entry) and entry.takes_reactions):
        raise Http404
    entry.scene, user = scene, change.viewer.user_id
    taken_back, _rows = entry.reactions.filter(user=user, kind=kind).delete()
    if not taken_back:
        entry.reactions.create(user_id=user, kind=kind, created=change.now)
    timeline.touch(change, entry)
    if entry.shown_under:
        timeline.mark_block_changed(scene, entry)
    if entry.author_id != user and entry.author_id in scene_readers(change.campaign, scene):
        _tell_author(change, entry.author_id or 0)
    return entry.get_absolute_url()


def _tell_author(change: Change, author: int) -> None:
    """Keeps one piece of news that sums up the reactions which the author has yet to hear of."""
    about = {"user_id": author, "campaign": change.campaign, "kind": REACTED, "read": False}
    item = News.objects.filter(**about).first() or News(**about, created=change.now)
    unheard = Reaction.objects.filter(
        entry__author=author, entry__scene__campaign=change.campaign, created__gte=item.created
    ).exclude(user=author)
    if latest := unheard.select_related("entry").order_by("pk").last():
        counts = unheard.aggregate(
            people=Count("user", distinct=True), posts=Count("entry", distinct=True)
        )
        is_new = item.pk is None
        item.actor_id, item.url = latest.user_id, latest.entry.get_absolute_url()
        item.values = {"reaction": latest.kind, **counts}
        item.save()
        notices.about_news(change, [item] if is_new else [])
    elif item.pk:
        item.delete()
    change.publish(publish.inbox_changed(author))
