"""Parses the scene page's forms, which are plain HTML and not Django forms."""

import hashlib
import re
from dataclasses import fields
from typing import Any, TypeVar

from django.http import QueryDict

from games.actions.change import IdempotencyKey
from games.actions.scene.free_rolls import TypedRolls
from games.actions.scene.posts import NewPost, Text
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
_SHORT = {
    "skill": 80,
    "action": 40,
    "field": 80,
    "spot": 80,
    "roll_label": 120,
    "name": 80,
    "title": 120,
}
PLUMBING = ("csrfmiddlewaretoken", "key", "version", "draft_revisions", "may_widen")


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
    return Version(data.get(name, ""), may_widen=flag(data, "may_widen"))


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
    if data.get("mode") == "whisper" and not data.getlist("whisper_to"):
        raise Refusal("no_reader", _("Choose whom you are whispering to."))
    return NewPost(
        post_text(campaign, data),
        number(data.get("character") or "0"),
        frozenset(numbers(data, "whisper_to")),
        frozenset(numbers(data, "awaits")),
        roll,
        flag(data, "summary"),
    )


def decision(data: QueryDict, name: str = "agree") -> bool:
    if data.get(name) not in ("0", "1"):
        raise malformed()
    return data[name] == "1"
