import re
import time
from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.db.models.lookups import IContains

from games import kinds
from games.access.viewer import as_referee
from games.actions import indexing
from games.actions.change import Change, commit_action
from games.actions.scene import timeline
from games.markup.inline import AT_NAME
from games.models import Campaign, Entry, Episode, LogRecord, News, Revision, User
from games.rules.names import fold

NOBODY = "…"
BATCH = 10
PAUSE = 0.05  # Seconds between batches of writes, so that others can take the database lock.
# The JSON columns that may hold a deleted user's name. Every TextField is searched as well.
_PROSE_IN_JSON = ("data", "play", "texts", "as_returned", "earlier_texts")
# Non-content models to search for a deleted user's name, each with the ORM path to its campaign.
RECORDS = {
    Entry: "scene__campaign",
    Revision: "entry__scene__campaign",
    Episode: "scene__campaign",
    LogRecord: "campaign",
    News: "campaign",
}


def _eraser(campaign: Campaign, user: User) -> Callable[[str], str]:
    """Erases the user's @mentions, and their name above quotes unless a character shares it."""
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


def _map_strings(value: Any, erase: Callable[[str], str]) -> Any:
    if isinstance(value, dict):
        return {key: _map_strings(item, erase) for key, item in value.items()}
    if isinstance(value, list):
        return [_map_strings(item, erase) for item in value]
    return erase(value) if isinstance(value, str) else value


def _erased(row: object, fields: tuple[str, ...], erase: Callable[[str], str]) -> dict[str, Any]:
    values = {name: _map_strings(getattr(row, name), erase) for name in fields}
    return {name: value for name, value in values.items() if value != getattr(row, name)}


def _tables(campaign: Campaign) -> Iterator[QuerySet[Any]]:
    lookups: dict[Any, str] = dict(RECORDS)
    for kind in kinds.KINDS.values():
        lookups |= {
            part: f"{key}__{kind.to_campaign}"
            for part, key in kind.dependents()
            if part in kind.parts
        }
        lookups[kind.model] = kind.to_campaign
    return (model.objects.filter(**{lookup: campaign.pk}) for model, lookup in lookups.items())


def _prose_fields(model: Any) -> tuple[str, ...]:
    fields = model._meta.fields
    prose = (f.name for f in fields if isinstance(f, TextField) or f.name in _PROSE_IN_JSON)
    return (*prose, "subject") if model is LogRecord else tuple(prose)


def _might_name(rows: QuerySet[Any], names: tuple[str, ...], user: User) -> QuerySet[Any]:
    either = Q(pk__in=[])
    for name in names:
        # To find texts that may quote the user, search for the username. JSON columns may hold it
        # as \u escapes, so search those for the opening of any quote tag instead.
        clue = "[quote=" if name in _PROSE_IN_JSON else user.username
        text = Cast(name, TextField())
        either |= Q(IContains(text, "@")) | Q(IContains(text, clue))
    return rows.filter(either)


def erase_name(campaign: Campaign, user: User) -> None:
    """Erases a user's name from a campaign's texts, locking it only to rewrite a few at a time."""
    erase = _eraser(campaign, user)
    LogRecord.objects.filter(campaign=campaign, subject=user.username).update(subject="—")
    for rows in _tables(campaign):
        names = _prose_fields(rows.model)
        suspects = _might_name(rows, names, user).iterator(100)
        found = [row.pk for row in suspects if _erased(row, names, erase)]
        for start in range(0, len(found), BATCH):
            time.sleep(PAUSE if start else 0)
            batch = rows.filter(pk__in=found[start : start + BATCH])
            commit_action(as_referee(campaign), _erase_in, batch, names, erase)


def _erase_in(
    change: Change, rows: QuerySet[Any], names: tuple[str, ...], erase: Callable[[str], str]
) -> None:
    kind = next((kind for kind in kinds.searched() if kind.model is rows.model), None)
    if kind and kind.is_page:
        pages = rows.values_list(*filter(None, (*kind.texts, kind.secret_text)))
        change.render_unlocked(*(erase(text) for texts in pages for text in texts))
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
        if kind:
            indexing.index_text(change, stored.get(), as_stored=True)
