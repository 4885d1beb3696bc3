"""Parses the scene page's forms, which are plain HTML and not Django forms."""

import hashlib
import re
from dataclasses import fields
from typing import Any, TypeVar

from django.http import QueryDict

from games.actions.change import IdempotencyKey
from games.actions.scene.free_rolls import TypedRolls
from games.actions.scene.post_edits import Address
from games.actions.scene.post_texts import Text
from games.actions.scene.posts import NewPost
from games.actions.versions import Version
from games.markup.foreign_tags import refuse_secret_tags
from games.markup.prose import tidy
from games.models import Campaign
from games.rules.moves import Move
from games.rules.names import without_controls
from games.rules.refusal import Refusal
from games.rules.translatable import _

SomeMove = TypeVar("SomeMove", bound=Move)
MOST_TEXT = 5000
MOST_REVISIONS = 200
NEW_NPC = "new"  # The choice of speaker that asks for a name.
_SHORT = {
    "skill": 80,
    "action": 40,
    "field": 80,
    "spot": 80,
    "roll_label": 120,
    "name": 80,
    "new_npc": 80,
    "title": 120,
    "offer": 200,
}
PLUMBING = ("csrfmiddlewaretoken", "key", "version", "draft_revisions", "is_sure")


def malformed() -> Refusal:
    return Refusal(
        "malformed", _("The form is incomplete or damaged. Reload the page and try again.")
    )


def idempotency_key(data: QueryDict) -> IdempotencyKey:
    key = data.get("key", "")
    if not re.fullmatch(r"[\w-]{8,64}", key, re.ASCII):
        raise malformed()
    sent = [
        (name, list(map(tidy, values)))
        for name, values in sorted(data.lists())
        if name not in PLUMBING
    ]
    drafts = frozenset(data.get("draft_revisions", "").split()[-MOST_REVISIONS:])
    digest = hashlib.sha256(ascii(sent).encode()).hexdigest()
    return IdempotencyKey(key, digest, drafts, frozenset(data))


def version(data: QueryDict, name: str = "version") -> Version:
    return Version(data.get(name, ""), is_sure=flag(data, "is_sure"))


def optional_number(raw: str | None) -> int | None:
    return int(raw) if raw and re.fullmatch(r"[0-9]{1,18}", raw) else None


def number(raw: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", raw.strip()):
        raise Refusal("not_a_number", _("Enter a whole number of a sensible size."))
    return int(raw)


def text(data: QueryDict, name: str, *, required: bool = False) -> str:
    value, most = tidy(data.get(name, "")).strip(), _SHORT.get(name, MOST_TEXT)
    if name in _SHORT:
        value = without_controls(value)
    if len(value) > most:
        raise Refusal("too_long", _("That field takes %(most)s characters at most."), most=most)
    refuse_secret_tags(value)
    if required and not value:
        raise Refusal("empty", _("Write something first."))
    return value


def flag(data: QueryDict, name: str) -> bool:
    return data.get(name, "") not in ("", "0")


def numbers(data: QueryDict, name: str) -> tuple[int, ...]:
    return tuple(number(raw) for raw in data.getlist(name))


def move(move_type: type[SomeMove], data: QueryDict) -> SomeMove:
    if "seat" not in data or "moment" not in data:
        raise malformed()
    values: dict[str, Any] = {}
    for field in fields(move_type):
        name = field.name
        if name == "agree":
            values[name] = decision(data)
        elif name == "by" or not data.get(name):
            continue
        elif field.type in (int, int | None):
            values[name] = number(data[name])  # type: ignore[arg-type]
        else:
            reader: Any = text if field.type is str else flag if field.type is bool else numbers
            values[name] = reader(data, name)
    if "seat" not in values:
        raise malformed()
    return move_type(**values)


def post_text(campaign: Campaign, data: QueryDict) -> Text:
    return Text.render(campaign, data.get("body", ""), data.get("ooc", ""), data.get("gm_note", ""))


def post(campaign: Campaign, data: QueryDict) -> NewPost:
    roll = None
    if formula := text(data, "roll"):
        roll = TypedRolls(formula, text(data, "roll_label"), flag(data, "secret_roll"))
    elif text(data, "roll_label"):
        raise Refusal(
            "no_dice", _("The roll has a label but no dice. Add them, or clear the label.")
        )
    is_new = data.get("character") == NEW_NPC
    if is_new and not text(data, "new_npc") and (roll or data.get("body", "").strip()):
        raise Refusal("no_name", _("Give the new NPC a name."))
    readers = _whisper_to(data)
    return NewPost(
        post_text(campaign, data),
        character=0 if is_new else number(data.get("character") or "0"),
        new_npc=text(data, "new_npc") if is_new else "",
        whisper_to=readers or frozenset(),
        to_gms=readers == frozenset(),
        awaits=frozenset(numbers(data, "awaits")),
        not_next=_offered(data, "turn_to") - frozenset(numbers(data, "turn_to")),
        narrating=frozenset(numbers(data, "narrating")),
        answers=optional_number(data.get("answers")) or 0,
        roll=roll,
        summary=flag(data, "summary"),
    )


def offer(name: str, value: int) -> str:
    """Names a box that starts ticked. A form lists these, so that an unticked one can be told."""
    return f"{name}:{value}"


def _offered(data: QueryDict, name: str) -> frozenset[int]:
    pairs = (each.partition(":") for each in data.getlist("offered"))
    return frozenset(number(value) for of, _colon, value in pairs if of == name)


def _whisper_to(data: QueryDict) -> frozenset[int] | None:
    """Who reads a post besides its author and the GMs, or None for everyone."""
    if data.get("mode") == "gm":
        return frozenset()
    if data.get("mode") == "whisper" and not data.getlist("whisper_to"):
        raise Refusal("no_reader", _("Choose whom you are whispering to."))
    return frozenset(numbers(data, "whisper_to")) or None


def address(data: QueryDict, is_whisper: bool) -> Address | None:
    """An edited post's speaker and readers, or None if the form had only its texts."""
    if "mode" not in data:
        return None
    # Without a script, a whisper's readers stay ticked when it is opened to everyone.
    readers = None if is_whisper and not data["mode"] else _whisper_to(data)
    return Address(number(data.get("character") or "0"), readers)


def decision(data: QueryDict, name: str = "agree") -> bool:
    if data.get(name) not in ("0", "1"):
        raise malformed()
    return data[name] == "1"
