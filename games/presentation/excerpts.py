"""The last lines of a passage, for the inbox and for notices."""

import re
from dataclasses import dataclass

from games.markup.rendered import plain, without_spoilers
from games.models import Entry
from games.presentation.people import speaker_name
from games.templatetags.openphase import unmarked

MOST_CHARACTERS = 150
_SENTENCE_START = re.compile(r"(?<=[.!?…])[”»\"]? (?=\S)")


@dataclass(frozen=True)
class Excerpt:
    speaker: str
    text: str
    is_whisper: bool


def last_lines(entry: Entry, most: int = MOST_CHARACTERS, speaker: str = "") -> Excerpt:
    if entry.kind == Entry.Kind.POST:
        text = plain(without_spoilers(entry.html or entry.ooc_html))
    else:
        text = unmarked(entry.data["text"])
    speaker = speaker or speaker_name(entry, entry.character)
    return Excerpt(speaker, _ending(text, most), not entry.public)


def _ending(text: str, most: int) -> str:
    """The whole sentences at the end of a text that fit, or else its last words."""
    text = " ".join(text.split())
    if len(text) <= most:
        return text
    tail = text[-most:]
    if (start := _SENTENCE_START.search(tail)) and start.end() < most * 0.8:
        return tail[start.end() :]
    return f"…{tail.partition(' ')[2] or tail}"
