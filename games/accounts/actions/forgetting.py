"""Taking a deleted account's name out of what others wrote."""

import re
import time
from collections.abc import Callable
from html import escape
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from games.access.viewer import as_referee
from games.actions import indexing
from games.actions.change import Change, commit_action
from games.actions.scene import timeline
from games.markup.inline import AT_NAME
from games.models import (
    Advance,
    Campaign,
    Clue,
    Entry,
    Episode,
    Handout,
    LogRecord,
    News,
    Note,
    Page,
    PageVersion,
    Prep,
    Revision,
    Scene,
    User,
)
from games.models.mergeable import Mergeable
from games.rules.names import fold

NOBODY = "…"
BATCH = 10
PAUSE = 0.05  # Seconds between batches, in which others can take the lock.
_TYPED = ("body", "ooc", "gm_note")
_RENDERED = ("html", "ooc_html", "gm_note_html")


def _eraser(campaign: Campaign, user: User) -> Callable[[str], str]:
    """Mentions go, and so do quote headings, unless a character bears the same name."""
    name = user.username
    heading = re.compile(rf"""(?<=\[)((?i:quote)=)["']?{re.escape(name)}["']?(?=\])""")
    is_character = campaign.characters.filter(name=name).exists()

    def erase(text: str) -> str:
        text = AT_NAME.sub(
            lambda m: f"@{NOBODY}" if fold(m[1]) == user.username_key else m[0], text
        )
        if is_character:
            return text
        text = text.replace(f"<cite>{escape(name)}</cite>", f"<cite>{NOBODY}</cite>")
        return heading.sub(rf"\1{NOBODY}", text)

    return erase


def _might_name(user: User, *fields: str) -> Q:
    either = Q()
    for field in fields:
        either |= Q(**{f"{field}__icontains": "@"}) | Q(**{f"{field}__icontains": user.username})
    return either


def _throughout(value: Any, erase: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _throughout(item, erase) for key, item in value.items()}
    if isinstance(value, list):
        return [_throughout(item, erase) for item in value]
    return erase(value) if isinstance(value, str) else value


def _erased(row: object, fields: tuple[str, ...], erase: Callable[[str], str]) -> dict[str, Any]:
    values = {name: _throughout(getattr(row, name), erase) for name in fields}
    return {name: value for name, value in values.items() if value != getattr(row, name)}


def erase_name(campaign: Campaign, user: User) -> None:
    """Texts are searched without the campaign's lock, and rewritten under it a few at a time."""
    erase = _eraser(campaign, user)
    entries = Entry.objects.filter(scene__campaign=campaign).alias(said=Cast("data", TextField()))
    records = LogRecord.objects.filter(campaign=campaign)
    records.filter(subject=user.username).update(subject="—")
    tables: tuple[tuple[QuerySet[Any], tuple[str, ...]], ...] = (
        (Revision.objects.filter(entry__scene__campaign=campaign), _TYPED),
        (Clue.objects.filter(scene__campaign=campaign), ("text",)),
        (Page.objects.filter(campaign=campaign), ("body", "gm_part")),
        (PageVersion.objects.filter(page__campaign=campaign), ("body", "gm_part")),
        (Handout.objects.filter(campaign=campaign), ("body",)),
        (Prep.objects.filter(scene__campaign=campaign), ("text",)),
        (Note.objects.filter(investigation__campaign=campaign), ("text",)),
        (records, ("subject", "reason")),
        (Episode.objects.filter(scene__campaign=campaign), ("about",)),
        (Advance.objects.filter(character__campaign=campaign), ("message",)),
        (News.objects.filter(campaign=campaign), ("reason",)),
    )
    suspects = [
        (entries.filter(_might_name(user, *_TYPED, "said")), (*_TYPED, *_RENDERED, "data")),
        *((rows.filter(_might_name(user, *names)), names) for rows, names in tables),
        (campaign.scenes.filter(status=Scene.Status.OPEN), ("play",)),
    ]
    for rows, names in suspects:
        found = [row.pk for row in rows.iterator(100) if _erased(row, names, erase)]
        for start in range(0, len(found), BATCH):
            time.sleep(PAUSE if start else 0)
            batch = rows.filter(pk__in=found[start : start + BATCH])
            commit_action(as_referee(campaign), _erase_in, batch, names, erase)
    for rows, _names in tables:
        if issubclass(rows.model, Mergeable):
            for pk in list(rows.exclude(earlier_texts=[]).values_list("pk", flat=True)):
                rows.filter(pk=pk).update(earlier_texts=[])


def _erase_in(
    change: Change, rows: QuerySet[Any], names: tuple[str, ...], erase: Callable[[str], str]
) -> None:
    if rows.model in (Page, Handout, Prep):
        change.render_unlocked(
            *(erase(text) for texts in rows.values_list(*names) for text in texts)
        )
    for row in rows:
        if not (erased := _erased(row, names, erase)):
            continue
        if isinstance(row, Entry):
            only_note = erased.keys() <= {"gm_note", "gm_note_html"}
            timeline.touch(change, row, only={row.author_id or 0} if only_note else None, **erased)
            timeline.reindex(change, row)
            continue
        stored = rows.model.objects.filter(pk=row.pk)
        stored.update(**erased)
        if isinstance(row, Clue | Page | Handout | Prep | Note):
            indexing.index_text(change, stored.get(), as_stored=True)
