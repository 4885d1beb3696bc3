"""Everything that this process remembers: how to forget it, and a check that it is never stale."""

import math
import sys
import threading
from contextlib import contextmanager
from dataclasses import is_dataclass
from datetime import datetime
from enum import Enum
from fractions import Fraction
from functools import lru_cache
from types import NoneType
from uuid import UUID

from django.core.cache import caches
from django.core.signals import request_started
from django.db import connection
from django.db.backends.utils import CursorWrapper
from django.db.models import Model
from django.test.signals import template_rendered

from games.models import Campaign
from games.models.freezable import FrozenFile
from games.queries.memo import Memo
from games.rules.frozen import FrozenDict, FrozenList

ATOMS = (str, int, float, NoneType, datetime, UUID, Enum, Fraction, range, FrozenFile)
LATEST_TICK = "SELECT id, last_tick FROM games_campaign WHERE id = %s"


@lru_cache(maxsize=1)
def _ways_to_forget(modules_loaded):
    """Finds a new cache unaided. The search is repeated once more modules have been imported."""
    found = set()
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in ("config", "games"):
            for value in vars(module).values():
                # Not isinstance, which would wake Django's lazy objects.
                if issubclass(type(value), Memo):
                    found.add(value.items.clear)
                elif hasattr(type(value), "cache_clear"):
                    found.add(value.cache_clear)
    return found


def clear_caches():
    for cache in caches.all():
        cache.clear()
    for forget in _ways_to_forget(len(sys.modules)):
        forget()


def _parts(value):
    """What a container holds, by name. A dataclass's include the properties that it has cached."""
    if isinstance(value, Model):
        own = {name: part for name, part in vars(value).items() if name != "_state"}
        return own | value._state.fields_cache
    if isinstance(value, dict):
        return value
    return dict(enumerate(value)) if isinstance(value, tuple | list) else dict(vars(value))


def mutable_parts(value, path=""):
    if isinstance(value, ATOMS):
        return
    if isinstance(value, frozenset):
        value = tuple(value)
    if not (
        isinstance(value, tuple | FrozenDict | FrozenList)
        or (isinstance(value, Model) and getattr(value, "is_frozen", False))
        or (is_dataclass(value) and value.__dataclass_params__.frozen)
    ):
        yield f"{path} is a mutable {type(value).__name__}"
        return
    for name, part in _parts(value).items():
        if not isinstance(part, ATOMS):
            yield from mutable_parts(part, f"{path}.{name}")


def stale_parts(held, fresh, path=""):
    if type(held) is not type(fresh) or not (
        isinstance(held, tuple | list | dict | Model) or is_dataclass(held)
    ):
        if held != fresh:
            yield f"{path} is {held!r}, but should be {fresh!r}"
        return
    old = _parts(held)
    new = {name: getattr(fresh, name) for name in old} if is_dataclass(held) else _parts(fresh)
    if list(old) != list(new):
        yield f"{path} has {list(old)}, but should have {list(new)}"
        return
    for name, part in old.items():
        if part is not new[name] and not (isinstance(part, ATOMS) and part == new[name]):
            yield from stale_parts(part, new[name], f"{path}.{name}")


class CacheCheck:
    """Loads each hit of a `Memo` again, from no cache, and notes in `faults` how the two differ.

    To save time, a hit is not checked twice in one request unless something is written in between.
    """

    def __init__(self):
        self.faults = []  # They are not raised, as a socket or a template could swallow them.
        self._thread = threading.local()
        self.start_afresh()

    def start_afresh(self, **signal):
        self._checked, self._fresh, self._ticks = set(), {}, {}

    def install(self, monkeypatch):
        def wrap(owner, name, wrapper):
            real = getattr(owner, name)
            monkeypatch.setattr(owner, name, lambda *args, **named: wrapper(real, *args, **named))

        wrap(Memo, "value", self._value)
        wrap(Memo, "html", self._html)
        wrap(CursorWrapper, "execute", self._execute)
        wrap(CursorWrapper, "executemany", self._execute)
        wrap(template_rendered, "send", lambda send, **named: self._reloading or send(**named))
        request_started.connect(self.start_afresh)

    @property
    def _reloading(self):
        return getattr(self._thread, "reloading", False)

    def _execute(self, real, cursor, sql, *args, **named):
        if not str(sql).startswith("SELECT"):
            self.start_afresh()
        return real(cursor, sql, *args, **named)

    def _value(self, real, memo, campaign, name, load, revision):
        key, fresh, loaded = (memo, campaign.pk, name, revision), self._fresh, []

        def reload():
            if key not in fresh:
                fresh[key] = load()
            return fresh[key]

        if self._reloading:
            return reload()
        held = real(memo, campaign, name, lambda: loaded.append(True) or load(), revision)
        if loaded or key not in self._checked:
            # A hit is looked at too, as its cached properties are filled after it is stored.
            self.faults += mutable_parts(held, str(name))
            if not loaded:
                self._compare(campaign, name, held, reload)
            self._checked.add(key)
        return held

    def _html(self, real, memo, campaign, keys, render):
        if self._reloading:
            return dict.fromkeys(keys, "") | render(list(keys))
        hits = [pk for pk, key in keys.items() if key not in self._checked and memo.get(key)]
        found = real(memo, campaign, keys, render)
        if hits:
            held = {pk: found[pk] for pk in sorted(hits)}
            self._compare(campaign, "HTML", held, lambda: dict(sorted(render(hits).items())))
        self._checked.update(keys.values())
        return found

    def _compare(self, campaign, name, held, reload):
        """A reader whose campaign has changed since it was read may rightly be given old values."""

        def latest_tick():
            row = Campaign.objects.raw(LATEST_TICK, [campaign.pk])
            return next((each.last_tick for each in row), math.inf)

        with self._uncounted():
            ticks = self._ticks
            if campaign.pk not in ticks:
                ticks[campaign.pk] = latest_tick()
            if ticks[campaign.pk] <= (tick := campaign.last_tick):
                stale = list(stale_parts(held, reload(), str(name)))
                if stale and latest_tick() <= tick:  # Another thread may have acted meanwhile.
                    self.faults += stale

    @contextmanager
    def _uncounted(self):
        """Hides the check's queries and renders from the tests that count them."""
        watchers = connection.force_debug_cursor, connection.execute_wrappers
        connection.force_debug_cursor, connection.execute_wrappers = False, []
        self._thread.reloading = True
        try:
            yield
        finally:
            self._thread.reloading = False
            connection.force_debug_cursor, connection.execute_wrappers = watchers
