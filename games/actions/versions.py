"""Optimistic locking: a form carries a version of what it showed, so a stale form is detected.

A version lists a digest of each value ("fact") shown, and is stored nowhere. A fact missing from it
counts as changed, so a missing, blank or garbled version fails every check.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from django.db.models import Model
from django.utils.text import Truncator, capfirst
from django.utils.translation import gettext

from games.markup import merging
from games.rules.refusal import Refusal
from games.rules.translatable import _

LONG_TEXT = 400
_DECISION_IS_STALE = _(
    "This has changed since the page was shown, so nothing was done. As it now stands:"
    "\n%(changes)s\nLook it over, and send it again if you still mean it."
)
_EDIT_CLASHES = _(
    "Not saved: this has changed since the page was shown. As it now stands:\n%(changes)s\n"
    "If you send it again, what you changed replaces theirs, and the rest of theirs stays."
)
_BOTH_REWROTE = _(
    "Not saved yet: someone else has rewritten the same lines. Theirs are:\n%(changes)s\n"
    "The text below now holds both their work and yours. Keep what you want, and save again."
)


@dataclass(frozen=True)
class Fact:
    label: object
    # A shown value is hashed to detect a stale form, so it must not depend on the language.
    value: object
    text: object = None


Facts = dict[str, Fact]


class Stale(Refusal):
    """Refuses an outdated form. Carries the current values and version, to show the form again."""

    def __init__(
        self, message: str, changes: str, version: str, current: Mapping[str, object] | None = None
    ) -> None:
        super().__init__("changed", message, changes=changes)
        self.version, self.current = version, current or {}
        self.joined: dict[str, str] = {}


class MustConfirm(Refusal):
    """Sends a form back unsaved, with a warning and a button that says `verb`."""

    def __init__(self, message: str, verb: str) -> None:
        super().__init__("must_confirm", message)
        self.verb = verb


def _digest(value: object) -> str:
    if isinstance(value, Model):
        value = value.pk
    if isinstance(value, str):
        value = value.replace("\r\n", "\n").strip()
    return sha256(json.dumps(value, default=repr).encode()).hexdigest()[:10]


def _join(digests: Mapping[str, str]) -> str:
    return ",".join(f"{name}.{digest}" for name, digest in digests.items())


def version_of(facts: Facts) -> str:
    return _join({name: _digest(fact.value) for name, fact in facts.items()})


class Version:
    """Checks whether a form is stale. With `sent=None` there was no form, so all checks pass."""

    def __init__(self, sent: str | None = None, *, is_sure: bool = False) -> None:
        self._sent, self._is_sure = sent, is_sure
        self.start_over()

    def start_over(self) -> None:
        sent = self._sent
        self._checks = sent is not None
        self._shown = dict(part.split(".", 1) for part in (sent or "").split(",") if "." in part)
        self.kept = ""  # Tells the user which concurrent edits by others their save has kept.

    def skip_further_checks(self) -> None:
        self._checks, self._shown = False, {}

    def confirm_wider_audience(self, warning: str) -> None:
        """Asks the user to confirm an edit that would show something to more readers."""
        self.confirm(warning, _("Save and show it"))

    def confirm(self, warning: str, verb: str) -> None:
        if self._checks and not self._is_sure:
            raise MustConfirm(warning, verb)

    def _unseen(self, facts: Facts, typed: Mapping[str, object]) -> list[str]:
        return [
            name
            for name, fact in facts.items()
            if self._checks
            and self._shown.get(name) != _digest(fact.value)
            and not (name in typed and _digest(typed[name]) == _digest(fact.value))
        ]

    def require_unchanged(self, facts: Facts, typed: Mapping[str, object] | None = None) -> None:
        shown, typed = self._shown, typed or {}
        if unseen := self._unseen(facts, typed):
            as_shown = [n for n in unseen if n in typed and _digest(typed[n]) == shown.get(n)]
            current = {name: facts[name].value for name in as_shown}
            changes = _describe(facts, unseen, typed)
            raise Stale(_DECISION_IS_STALE, changes, version_of(facts), current)

    def edited(self, typed: Mapping[str, Any]) -> dict[str, Any]:
        return {name: v for name, v in typed.items() if _digest(v) != self._shown.get(name)}

    def merge(self, facts: Facts, typed: Mapping[str, Any], **overwrites: bool) -> dict[str, Any]:
        """Returns the fields that a form edited. Raises `Stale` if someone else edited one too.

        `overwrites` names further values that must be unchanged, as the edit affects or needs them.
        """
        shown, edits = self._shown, self.edited(typed)
        unseen = self._unseen(facts, edits)
        if clashes := [name for name in unseen if name in edits or overwrites.get(name)]:
            # Let a resend of the refused form overwrite the fields that both users edited.
            # Other fields keep their old digests, or the resend would undo others' edits to them.
            seen = shown | {name: _digest(facts[name].value) for name in clashes}
            raise Stale(_EDIT_CLASHES, _describe(facts, unseen, typed), _join(seen))
        self.kept = _describe(facts, (name for name in unseen if name in shown), typed)
        return edits

    def merge_by_lines(
        self,
        facts: Facts,
        typed: Mapping[str, Any],
        history: Mapping[str, Iterable[str]],
        **overwrites: bool,
    ) -> dict[str, Any]:
        """Returns the fields that a form edited, merging two users' edits to a text line by line.

        That needs the text as the form first showed it, which is looked up in `history`.
        """
        joined: dict[str, str] = {}
        clashes, theirs = [], {}
        joinable = self._shown.keys() & history.keys() & typed.keys()
        for name in joinable.intersection(self._unseen(facts, {})):
            base = next((old for old in history[name] if _digest(old) == self._shown[name]), None)
            if base is not None:
                joined[name], found = merging.merge(base, str(facts[name].value), typed[name])
                clashes += [f"• {Truncator(lines).chars(LONG_TEXT) or '—'}" for lines in found]
                theirs[name] = Fact(facts[name].label, _lines_beyond(base, str(facts[name].value)))
                self._shown[name] = _digest(facts[name].value)
        try:
            if clashes:
                raise Stale(_BOTH_REWROTE, "\n".join(clashes), _join(self._shown))
            if any(map(overwrites.get, joined)):
                raise Stale(_DECISION_IS_STALE, _describe(theirs, theirs, {}), _join(self._shown))
            edits = self.merge(facts, {**typed, **joined}, **overwrites)
        except Stale as refusal:
            refusal.joined = joined
            raise
        self.kept = "\n".join(filter(None, (self.kept, _describe(theirs, theirs, {}))))
        return edits


def _describe(facts: Facts, names: Iterable[str], typed: Mapping[str, object]) -> str:
    return "\n".join(
        f"• {capfirst(str(facts[name].label))}: {_say(facts[name], typed.get(name))}"
        for name in names
    )


def _say(fact: Fact, typed: object) -> str:
    value = fact.value if fact.text is None else fact.text
    if isinstance(value, bool):
        return gettext("yes") if value else gettext("no")
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    text = "" if value is None else str(value)
    if len(text) > LONG_TEXT and isinstance(typed, str):
        return _lines_beyond(typed, text)
    return Truncator(text).chars(LONG_TEXT * 5) or "—"


def _lines_beyond(known: str, text: str) -> str:
    lines = set(known.splitlines())
    new = [line for line in text.splitlines() if line and line not in lines]
    return " … ".join(new) or gettext("shortened")


def rests_on_audience(name: str, secret: bool, to_be_secret: bool, *texts: str) -> dict[str, bool]:
    """Maps field names to whether someone else's edit to that field must block this save.

    A stale form must not write to an item that has become public, or reveal text that it never saw.
    """
    return {name: not secret, **dict.fromkeys(texts, secret and not to_be_secret)}


def field_facts(row: Model, names: str) -> Facts:
    facts = {}
    for name in names.split():
        label, value = row._meta.get_field(name).verbose_name, getattr(row, name)  # type: ignore[union-attr]
        display = getattr(row, f"get_{name}_display", None)
        facts[name] = Fact(label, value, display() if display else None)
    return facts
