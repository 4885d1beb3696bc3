"""Taking a deleted account's name out of what others wrote."""

import re
from collections.abc import Callable
from html import escape

from django.db.models import Q

from games.actions import timeline
from games.actions.change import Change
from games.markup.prose import MENTION
from games.models import Entry, LogRecord, News, Revision, User
from games.rules.names import fold

NOBODY = "…"
_TYPED = ("body", "ooc", "gm_note")
_RENDERED = ("html", "ooc_html", "gm_note_html")


def _eraser(change: Change, user: User) -> Callable[[str], str]:
    """Mentions go, and so do quote headings, unless a character bears the same name."""
    name = user.username
    heading = re.compile(rf"""(?<=\[)((?i:quote)=)["']?{re.escape(name)}["']?(?=\])""")
    is_character = change.campaign.characters.filter(name=name).exists()

    def erase(text: str) -> str:
        text = MENTION.sub(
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


def _erased(row: object, fields: tuple[str, ...], erase: Callable[[str], str]) -> dict[str, str]:
    texts = {name: erase(getattr(row, name)) for name in fields}
    return {name: text for name, text in texts.items() if text != getattr(row, name)}


def erase_name(change: Change, user: User) -> None:
    campaign, erase = change.campaign, _eraser(change, user)
    entries = Entry.objects.filter(
        _might_name(user, *_TYPED, "data__text"), scene__campaign=campaign
    )
    for entry in entries.select_related("scene"):
        fields: dict[str, object] = {**_erased(entry, _TYPED + _RENDERED, erase)}
        if (text := entry.data.get("text", "")) != erase(text):
            fields["data"] = {**entry.data, "text": erase(text)}
        if fields:
            only_note = fields.keys() <= {"gm_note", "gm_note_html"}
            timeline.touch(
                change, entry, only={entry.author_id or 0} if only_note else None, **fields
            )
            timeline.reindex(change, entry)
    records = LogRecord.objects.filter(campaign=campaign)
    records.filter(subject=user.username).update(subject="—")
    for rows, names in (
        (Revision.objects.filter(entry__scene__campaign=campaign), _TYPED),
        (records, ("subject", "reason")),
        (News.objects.filter(campaign=campaign), ("reason",)),
    ):
        for row in rows.filter(_might_name(user, *names)):
            if erased := _erased(row, names, erase):
                rows.filter(pk=row.pk).update(**erased)
