"""Tells unchanged imported rows from those edited since, so that an undo keeps the edits."""

from collections import defaultdict
from hashlib import blake2b
from typing import Any

from django.db.models import BooleanField, CharField, FileField, JSONField, QuerySet, TextField

from games import kinds
from games.kinds import Kind
from games.models import Campaign, Entry, Map, Page, Pin, Presence, ProgressClock, Scene, Stake
from games.rules.state import GM_FIRST

Ids = dict[str, set[str]]
_EDITABLE = (CharField, TextField, FileField, JSONField, BooleanField)
# Undoing an import keeps the rows edited since. Of numbers and foreign keys, only a change in these
# counts as an edit.
_CHOSEN = {
    Map: ("picture",),
    Pin: ("x", "y", "place", "page", "scene"),
    ProgressClock: ("size", "filled"),
    Page: ("parent",),
    Scene: ("location", "rolls"),
    Stake: ("amount",),
}
# Fields that the site itself rewrites, so a change in them is no sign of a user's edit.
_DERIVED = (
    "play",
    "narrowed_posts",
    "tracks",
    "shared_tracks",
    "bonuses",
    "earlier_texts",
    "has_clues",
)
# The defaults of columns that were added after imports had been made, and that are not empty.
_AS_EMPTY = (("turns", GM_FIRST),)


def brought_kinds() -> dict[str, Kind]:
    """The kinds that undoing an import keeps or deletes row by row, along with child rows."""
    parents = kinds.by_model().keys() - {Campaign}
    return {
        kind.plural: kind
        for kind in kinds.KINDS.values()
        if kind.model is not Campaign
        and kind.model._meta.get_field(kind.to_campaign.split("__")[0]).related_model not in parents
    }


def _digests(rows: QuerySet[Any], owner: str = "pk") -> list[tuple[str, str]]:
    fields = (field for field in rows.model._meta.fields if isinstance(field, _EDITABLE))
    names = [f.name for f in fields if f.name not in _DERIVED and "html" not in f.name]
    names += _CHOSEN.get(rows.model, ())
    # Hash only non-empty values, or a column added by a later release would make every imported row
    # look edited.
    return [
        (str(row[owner]), _digest(sorted(p for p in row.items() if p[1] and p not in _AS_EMPTY)))
        for row in rows.order_by("pk").values(*{"pk", owner}, *names).iterator(50)
    ]


def _digest(value: object) -> str:
    return blake2b(repr(value).encode(), digest_size=6).hexdigest()


def _with_parts(campaign: Campaign, kind: Kind) -> dict[str, list[str]]:
    found, rows = defaultdict(list), kind.rows(campaign)
    for pk, digest in _digests(rows):
        found[pk].append(digest)
    for part, owner in kind.dependents():
        for pk, digest in _digests(part.objects.filter(**{f"{owner}__in": rows}), owner):
            found[pk].append(digest)
    # Sort the hashes of each row's parts, so that reordering the kinds in the code does not make an
    # imported row look edited.
    return {pk: sorted(parts) for pk, parts in found.items()}


def digests(staging: Campaign) -> dict[str, dict[str, str]]:
    return {
        name: {pk: _digest(parts) for pk, parts in _with_parts(staging, kind).items()}
        for name, kind in brought_kinds().items()
    }


def campaign_digest(campaign: Campaign) -> str:
    """Hashes a campaign's settings and its members' and content's ids.

    Undoing the import that created a campaign deletes the campaign only if this is unchanged.
    """
    held = (campaign.memberships, campaign.investigations, campaign.chats, campaign.pictures)
    lists = (
        *(kind.rows(campaign) for kind in brought_kinds().values()),
        *(rows.all() for rows in held),
    )
    ids = sorted(f"{rows.model.__name__} {pk}" for rows in lists for pk in _ids(rows, "pk"))
    return _digest([_digests(Campaign.objects.filter(pk=campaign.pk)), ids])


def divide(campaign: Campaign, made: dict[str, Any]) -> tuple[Ids, Ids]:
    """Splits the imported rows into those that an undo removes and those edited or used since."""
    brought: Ids = {}
    staying: Ids = {}
    for name, kind in brought_kinds().items():
        current, imported = _with_parts(campaign, kind), made.get("digests", {}).get(name)
        brought[name] = current.keys() & set(map(str, imported or made.get(name, ())))
        if imported is None:
            # Imports by older releases stored no hashes to detect edits with. Undoing one keeps
            # each row that has child rows or could have been given to someone.
            may_be_given = bool(kind.model._meta.many_to_many)
            staying[name] = {pk for pk in brought[name] if len(current[pk]) > 1 or may_be_given}
        else:
            staying[name] = {pk for pk in brought[name] if _digest(current[pk]) != imported[pk]}
    scenes = campaign.scenes.exclude(pk__in=brought["scenes"] - staying["scenes"])
    staying["places"] |= brought["places"] & _ids(scenes, "location")
    for model in (Entry, Presence, Stake):
        in_them: QuerySet[Any] = model.objects.filter(scene__in=staying["scenes"])
        staying["characters"] |= brought["characters"] & _ids(in_them, "character")
    return {kind: brought[kind] - staying[kind] for kind in brought}, staying


def _ids(rows: QuerySet[Any], field: str) -> set[str]:
    return set(map(str, rows.order_by().values_list(field, flat=True).distinct()))
