"""A campaign's threads outside the story."""

from games.actions import facts
from games.actions.change import Change
from games.actions.names import keep_name
from games.models import Scene


def start_thread(change: Change, title: str) -> str:
    change.require_voice()
    change.require(change.viewer.may_play)
    thread = Scene.objects.create(campaign=change.campaign, status=Scene.Status.TALK, title=title)
    return thread.get_absolute_url()


def rename_thread(change: Change, thread: Scene, title: str) -> str:
    change.require(change.viewer.is_gm and thread.is_talk)
    edits = change.version.merge(facts.of_thread(thread), {"title": title})
    keep_name(thread, edits.get("title"))
    thread.title = edits.get("title", thread.title)
    thread.save(update_fields=["title"])
    change.update_pages(thread)
    return thread.get_absolute_url()
