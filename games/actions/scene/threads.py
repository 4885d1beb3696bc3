"""Out-of-character discussion threads, which are stored as scenes."""

from games.actions.change import Change
from games.actions.names import keep_name
from games.actions.versions import Facts, field_facts
from games.models import Scene


def thread_facts(thread: Scene) -> Facts:
    return field_facts(thread, "title")


def start_thread(change: Change, title: str) -> str:
    change.require_voice()
    change.require(change.viewer.may_play)
    thread = Scene.objects.create(campaign=change.campaign, status=Scene.Status.TALK, title=title)
    change.update_pages(thread)
    return thread.get_absolute_url()


def rename_thread(change: Change, thread: Scene, title: str) -> str:
    change.require(change.viewer.is_gm and thread.is_talk)
    edits = change.version.merge(thread_facts(thread), {"title": title})
    keep_name(thread, edits.get("title"))
    thread.title = edits.get("title", thread.title)
    thread.save(update_fields=["title"])
    change.update_pages(thread)
    return thread.get_absolute_url()
