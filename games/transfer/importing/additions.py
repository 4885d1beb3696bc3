"""Telling what an import brought from what people have made of it since."""

from collections import defaultdict
from hashlib import blake2b
from typing import Any

from django.db import models
from django.db.models import QuerySet

from games.models import (
    Advance,
    Campaign,
    Character,
    Clue,
    Entry,
    Handout,
    Inquiry,
    Knowledge,
    Map,
    Note,
    Page,
    PageVersion,
    Pin,
    Place,
    Possession,
    Prep,
    Presence,
    ProgressClock,
    Scene,
    SheetChange,
    Skill,
    Stake,
    Talent,
)

Ids = dict[str, set[str]]  # By kind.
# Each kind of row that an import brings, with the rows that would be deleted along with one.
KINDS: dict[str, tuple[Any, tuple[Any, ...]]] = {
    "scenes": (Scene, (Prep, Clue, Stake, Inquiry, Pin, ProgressClock)),
    "characters": (Character, (Skill, Knowledge, Talent, Possession, SheetChange, Stake, Advance)),
    "pages": (Page, (PageVersion, Pin)),
    "maps": (Map, (Pin,)),
    "handouts": (Handout, ()),
    "clocks": (ProgressClock, ()),
    "places": (Place, (Pin,)),
    "notes": (Note, ()),
}
_WRITTEN = (
    models.CharField,
    models.TextField,
    models.FileField,
    models.JSONField,
    models.BooleanField,
)
# Numbers and relations that people choose. The site itself changes others, such as a position.
_CHOSEN = {
    Map: ("picture",),
    Pin: ("x", "y", "place", "page", "scene"),
    ProgressClock: ("size", "filled"),
    Page: ("parent",),
    Scene: ("location", "rolls"),
    Stake: ("amount",),
}
_WORKED_OUT = ("play", "tracks", "earlier_texts")  # The site rewrites these, as it does HTML.


def rows_of(campaign: Campaign, kind: str) -> QuerySet[Any]:
    path = "investigation__campaign" if kind == "notes" else "campaign"
    rows: QuerySet[Any] = KINDS[kind][0].objects.filter(**{path: campaign})
    return rows


def _digests(rows: QuerySet[Any], owner: str = "pk") -> list[tuple[str, str]]:
    """For each row, its owner's id and a digest of its own id and of what is written in it."""
    fields = (field for field in rows.model._meta.fields if isinstance(field, _WRITTEN))
    names = [f.name for f in fields if f.name not in _WORKED_OUT and "html" not in f.name]
    names += _CHOSEN.get(rows.model, ())
    # Empty values are left out, so that a column which a later release adds changes no digest.
    return [
        (str(row[owner]), _digest(sorted(pair for pair in row.items() if pair[1])))
        for row in rows.order_by("pk").values(*{"pk", owner}, *names).iterator(50)
    ]


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=6).hexdigest()


def _with_parts(campaign: Campaign, kind: str) -> dict[str, list[str]]:
    """For each row of this kind: its own digest, and then those of its parts."""
    (model, parts), rows = KINDS[kind], rows_of(campaign, kind)
    found, owner = defaultdict(list), model._meta.model_name
    for pk, digest in _digests(rows):
        found[pk].append(digest)
    for part in parts:
        for pk, digest in _digests(part.objects.filter(**{f"{owner}__in": rows}), owner):
            found[pk].append(digest)
    return found


def digests(staging: Campaign) -> dict[str, dict[str, str]]:
    """Of all that an import brings, by kind and id."""
    return {
        kind: {pk: _digest(parts) for pk, parts in _with_parts(staging, kind).items()}
        for kind in KINDS
    }


def campaign_digest(campaign: Campaign) -> str:
    """It changes with the campaign's settings, and when anyone joins or anything is added."""
    held = (campaign.memberships, campaign.investigations, campaign.chats, campaign.pictures)
    lists = (*(rows_of(campaign, kind) for kind in KINDS), *(rows.all() for rows in held))
    ids = [sorted(map(str, rows.values_list("pk", flat=True))) for rows in lists]
    return _digest([_digests(Campaign.objects.filter(pk=campaign.pk)), ids])


def divide(campaign: Campaign, made: dict[str, Any]) -> tuple[Ids, Ids]:
    """What an import brought: the rows that are as they came, and those that have to stay."""
    brought: Ids = {}
    staying: Ids = {}
    for kind in KINDS:
        current, then = _with_parts(campaign, kind), made.get("digests", {}).get(kind)
        brought[kind] = current.keys() & set(map(str, then or made.get(kind, ())))
        if then is None:
            # An earlier release made it, and kept no digests: whatever may be an addition stays.
            staying[kind] = {
                pk for pk in brought[kind] if len(current[pk]) > 1 or kind == "handouts"
            }
        else:
            staying[kind] = {pk for pk in brought[kind] if _digest(current[pk]) != then[pk]}
    scenes = campaign.scenes.exclude(pk__in=brought["scenes"] - staying["scenes"])
    staying["places"] |= brought["places"] & _ids(scenes, "location")
    for model in (Entry, Presence, Stake):
        in_them: QuerySet[Any] = model.objects.filter(scene__in=staying["scenes"])
        staying["characters"] |= brought["characters"] & _ids(in_them, "character")
    return {kind: brought[kind] - staying[kind] for kind in KINDS}, staying


def _ids(rows: QuerySet[Any], field: str) -> set[str]:
    return set(map(str, rows.order_by().values_list(field, flat=True).distinct()))
