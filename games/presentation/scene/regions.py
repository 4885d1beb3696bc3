"""A region is a part of a page that is rendered from one object, and replaced as a whole.

Its template is given that object's fields and nothing else: no request and no reader. So a digest
of the object is a sound key for the HTML, and two readers share it only if they may see the same.
"""

import json
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from datetime import datetime
from fractions import Fraction
from functools import partial
from hashlib import blake2b
from typing import Any
from uuid import UUID

from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.template.loader import render_to_string
from django.utils import translation
from django.utils.functional import Promise
from django.utils.safestring import SafeString, mark_safe

from games import hooks
from games.models import Campaign
from games.queries.memo import cached_state, digests, regions_html
from games.rules.ruleset import RuleSet
from games.templatetags.openphase import KEYS_GO_HERE, form_keys
from games.templatetags.times import in_readers_zone

_PARTS_GO_HERE = "<!--parts-->"


@dataclass(frozen=True)
class Region:
    id: str
    digest: str  # A hash of the region's content, so that a page is sent only changed regions.
    html: Callable[[], str]  # A region's HTML is lazy, as most requests need only its hash.

    @property
    def element(self) -> SafeString:
        opening = f'<div id="{self.id}" class="region" data-digest="{self.digest}">'
        return mark_safe(f"{opening}{self.html()}</div>")


@dataclass(frozen=True)
class InParts:
    """A region's object, split so that only the parts whose own data changed are drawn again."""

    frame: object  # For the region's template, which marks the place of the parts with a comment.
    template: str
    parts: tuple[object, ...]


def fields_of(view: Any) -> dict[str, Any]:
    return {name: getattr(view, name) for name in view.__dataclass_fields__}


def _plain(value: object) -> object:
    if isinstance(value, RuleSet):
        return value.key
    if hasattr(value, "__dataclass_fields__"):
        return type(value).__name__, fields_of(value)
    if isinstance(value, Fraction | datetime | UUID | range | Promise):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(value)
    if isinstance(value, Mapping):
        return dict(value)
    # Refuse model instances in a region's data: a template could follow them to unhashed data.
    raise TypeError(f"A region is made of plain data, not of {type(value).__name__}.")


def digest_of(text: str, size: int) -> str:
    return blake2b(text.encode(errors="backslashreplace"), digest_size=size).hexdigest()


def _key(template: str, view: object) -> str:
    return digest_of(json.dumps([template, translation.get_language(), view], default=_plain), 16)


def _remembered(key: str, draw: Callable[[], str]) -> str:
    html: str | None = regions_html.get(key)
    if html is None:
        regions_html.put(key, html := draw())
    return html


def _render(template: str, view: object) -> str:
    return render_to_string(template, {"view": view, **fields_of(view)}).strip() if view else ""


def _key_and_html(name: str, view: object) -> tuple[str, str]:
    of_features = {each.id: each.template for each in (*hooks.story_regions, *hooks.panel_regions)}
    template = of_features.get(name, f"scene/regions/{name}.html")
    if not isinstance(view, InParts):
        key = _key(template, view)
        return key, _remembered(key, lambda: _render(template, view))
    pieces = [(template, view.frame), *((view.template, part) for part in view.parts)]
    keys = [_key(*piece) for piece in pieces]
    frame, *parts = map(_remembered, keys, (partial(_render, *piece) for piece in pieces))
    key = "".join(keys)
    return key, _remembered(key, lambda: frame.replace(_PARTS_GO_HERE, "".join(parts)))


def region(name: str, view: object) -> Region:
    _key, html = _key_and_html(name, view)
    return Region(name, digest_of(name + html, 6), lambda: html)


def cached_region(
    name: str, campaign: Campaign, whose: Hashable, view: Callable[[], object], revision: int = 0
) -> Region:
    """Caches a region's digest for longer than its HTML, which is fifty times the size."""

    def load() -> tuple[str, str]:
        key, html = _key_and_html(name, view())
        return key, digest_of(name + html, 6)

    def html() -> str:
        found: str | None = regions_html.get(key)
        return _key_and_html(name, view())[1] if found is None else found

    slot = (name, whose, translation.get_language())
    key, digest = cached_state(campaign, slot, load, revision, digests)
    return Region(name, digest, html)


def count_digest(count: int) -> str:
    """A version tag for the inbox's counter, so a page can be told when its count is stale."""
    return f"inbox{count}"


def with_keys(html: str, csrf_token: Callable[[], str]) -> str:
    """Gives each form its own idempotency key, and the token, which cached HTML must not hold."""
    if not KEYS_GO_HERE.search(html):
        return html
    token = csrf_token()
    return KEYS_GO_HERE.sub(lambda found: form_keys(token, found[1]), html)


def for_reader(request: HttpRequest, html: str) -> SafeString:
    return in_readers_zone(with_keys(html, lambda: get_token(request)))
