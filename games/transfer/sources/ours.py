"""Openphase's own export formats. An export imported into an existing campaign adds only posts."""

import re
from collections.abc import Iterator
from typing import Any

from games.markup.addresses import OUR_PICTURE
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.transfer.sources import marks
from games.transfer.sources.bundle import Bundle, File
from games.transfer.sources.messages import (
    HERO,
    NAME_ONLY,
    NARRATOR,
    NPC,
    Found,
    Message,
    Skipped,
    Speaker,
    Text,
    Thread,
    origin_of,
)
from games.transfer.sources.spool import Spool

CAMPAIGN, ADVENTURE, VERSION = "openphase-campaign", "openphase-adventure", 1
RULES = "rule_settings skill_list knowledge_list limits"  # What an adventure has of its campaign's.


def vet_version(head: dict[str, Any]) -> None:
    if head.get("version") not in (VERSION, str(VERSION)):
        message = _("This site reads files of version %(ours)s, and this one has %(version)s.")
        raise Refusal("version", message, ours=VERSION, version=str(head.get("version", "—"))[:20])


def picture_path(key: str) -> str:
    return f"pictures/{re.sub(r'[^0-9a-z-]', '', key)}.webp"


def own_origin(seq: int) -> int:
    """An id that detects a repeated import of an entry, derived from its sequence number alone."""
    return origin_of(f"openphase:{seq}")


def origin(entry: dict[str, Any]) -> int:
    given = entry.get("origin", own_origin(entry["seq"]))
    if type(given) is not int or not -(2**63) <= given < 2**63:
        raise ValueError("It is no origin.")
    return given


def speaker_key(name: str) -> str:
    return f"openphase:{name}"


def posts(bundle: Bundle, file: File, spool: Spool) -> Iterator[Found]:
    head = spool.head
    characters = {character["id"]: character for character in head["characters"]}
    for place, scene in enumerate(head["scenes"]):
        title = scene["title"] or head["campaign"]["title"]
        is_secret = bool(scene["private"] or scene["status"] not in ("open", "closed", "talk"))
        thread = Thread(f"openphase:{head['campaign']['created']}:{scene['id']}", title, is_secret)
        yield thread
        for entry in spool.records(place):
            if entry["kind"] != "post":
                yield Skipped("mechanics", "")
                continue
            text = _text(entry, is_secret)
            for found in OUR_PICTURE.finditer(text.body + text.hidden):
                text.pictures[found[0]] = bundle.picture(picture_path(found[1]), file) or ""
            speaker = _speaker(entry, characters.get(entry["character"]))
            date, edited = entry["created"], entry["edited"] or ""
            key, seq = f"{thread.key}:{entry['seq']}", int(entry["seq"])
            yield Message(key, thread.key, seq, speaker, date, text, edited, origin=origin(entry))


def _text(entry: dict[str, Any], in_secret_scene: bool) -> Text:
    said = "\n\n".join(filter(None, (entry["body"], marks.tagged("ooc", entry["ooc"]))))
    if entry["public"] and not (entry["hidden"] or in_secret_scene):
        return Text(said, entry["gm_note"])
    return Text("", "\n\n".join(filter(None, (said, entry["gm_note"]))))


def _speaker(entry: dict[str, Any], character: dict[str, Any] | None) -> Speaker:
    if character:
        role = NPC if character["is_npc"] else HERO
        return Speaker(speaker_key(character["name"]), character["name"], role)
    role = NARRATOR if entry["data"].get("narrator") else NAME_ONLY
    return Speaker(f"openphase:{role}:{entry['author']}", entry["author"] or "", role)
