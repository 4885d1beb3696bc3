"""Entries as HTML. Each is rendered once for each language, zone and kind of reader."""

from collections.abc import Sequence
from typing import Any

from django.template.loader import get_template
from django.utils import timezone, translation
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts, sees_text
from games.models import Entry, User
from games.queries.memo import fragments
from games.queries.roster import roster
from games.queries.timeline import Stub

MILESTONES = {
    "started",
    "duel_started",
    "step_won",
    "step_lost",
    "step_taken",
    "conflict_won",
    "conflict_lost",
    "conflict_taken",
    "opened",
    "closed",
}


def render_entries(viewer: Viewer, entries: Sequence[Entry], **extra: Any) -> list[str]:
    """For entries that came through the viewer's filter, with their author and roll."""
    people = roster(viewer.campaign)
    shared = {
        "viewer": viewer,
        "rules": viewer.campaign.rules,
        "characters": people.characters,
        **extra,
    }
    listed = {user for entry in entries for user in entry.reader_ids}
    usernames = dict(User.objects.filter(pk__in=listed).values_list("pk", "username"))
    rendered = []
    for entry in entries:
        readers = (
            entry.reader_ids - {entry.author_id}
            if entry.kind == Entry.Kind.POST
            else entry.reader_ids
        )
        context = {
            "entry": entry,
            "character": people.characters.get(entry.character_id or 0),
            "readable": sees_text(viewer, entry),
            "private_parts": sees_private_parts(viewer, entry),
            "mine": viewer.owns(entry.author_id),
            "readers": ", ".join(sorted(filter(None, map(usernames.get, readers)))),
            "milestone": entry.data.get("event") in MILESTONES or "strikes" in entry.data,
            "is_clue": entry.data.get("event", "").startswith("clue_"),
        }
        rendered.append(get_template(f"entries/{entry.kind}.html").render({**shared, **context}))
    return rendered


def entries_html(viewer: Viewer, stubs: Sequence[Stub]) -> SafeString:
    campaign = viewer.campaign
    reader = (
        campaign.look_clock,
        translation.get_language(),
        timezone.get_current_timezone_name(),
        viewer.is_gm,
        viewer.is_insider,
        viewer.may_play,
    )
    keys = {stub.id: (stub.id, stub.changed, viewer.owns(stub.author_id), reader) for stub in stubs}
    found = {pk: fragments.get(key) for pk, key in keys.items()}
    if missing := [pk for pk, html in found.items() if html is None]:
        entries = list(Entry.objects.filter(pk__in=missing).select_related("author", "roll"))
        for entry, html in zip(entries, render_entries(viewer, entries), strict=True):
            found[entry.pk] = html
            fragments.put(keys[entry.pk], html)
    return mark_safe("".join(found.values()))
