"""Entries as HTML. Each is rendered once for each language, zone and kind of reader."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from django.template.loader import get_template
from django.utils import timezone, translation
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts, sees_text
from games.models import Entry, User
from games.queries.memo import fragments, loading
from games.queries.roster import roster
from games.queries.timeline import EntryHeader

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
        "rules": viewer.campaign.rules,
        "characters": people.characters,
        **extra,
    }
    listed = {user for entry in entries for user in entry.reader_ids}
    usernames = {pk: user.username for pk, user in User.objects.in_bulk(listed).items()}
    rendered = []
    for entry in entries:
        readers = (
            entry.reader_ids - {entry.author_id}
            if entry.kind == Entry.Kind.POST
            else entry.reader_ids
        )
        context: dict[str, Any] = {
            "entry": entry,
            "character": people.characters.get(entry.character_id or 0),
            "readers": ", ".join(sorted(filter(None, map(usernames.get, readers)))),
            "milestone": entry.data.get("event") in MILESTONES or "strikes" in entry.data,
            "is_clue": entry.data.get("event", "").startswith("clue_"),
        }
        # Rolls and events are told nothing of their reader, so one rendering serves all.
        if entry.kind == Entry.Kind.POST:
            context |= {
                "viewer": viewer,
                "readable": sees_text(viewer, entry),
                "private_parts": sees_private_parts(viewer, entry),
                "mine": viewer.owns(entry.author_id),
            }
        rendered.append(get_template(f"entries/{entry.kind}.html").render({**shared, **context}))
    return rendered


def entries_html(viewer: Viewer, headers: Sequence[EntryHeader]) -> SafeString:
    campaign = viewer.campaign
    look = (campaign.look_clock, translation.get_language(), timezone.get_current_timezone_name())
    role = (viewer.is_gm, viewer.is_insider, viewer.may_play)

    def key(header: EntryHeader) -> Hashable:
        reader = (role, viewer.owns(header.author_id)) if header.kind == Entry.Kind.POST else None
        return header.id, header.changed, look, reader

    keys = {header.id: key(header) for header in headers}
    found = {pk: fragments.get(keys[pk]) for pk in keys}
    if None in found.values():
        with loading(campaign):
            found = {pk: fragments.get(keys[pk]) for pk in keys}
            missing = [pk for pk, html in found.items() if html is None]
            for pk, html in _render(viewer, missing) if missing else ():
                found[pk] = html
                fragments.put(keys[pk], html)
    return mark_safe("".join(found.values()))


def _render(viewer: Viewer, ids: list[int]) -> Iterator[tuple[int, str]]:
    entries = list(Entry.objects.filter(pk__in=ids).select_related("author", "roll"))
    return zip((entry.pk for entry in entries), render_entries(viewer, entries), strict=True)
