"""Resolving [[links]] and finding backlinks for one viewer. Secret targets never match."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import accumulate
from typing import Any, NamedTuple

from django.db.models import Model, QuerySet
from django.db.models.functions import Coalesce

from games import kinds
from games.access.viewer import Viewer
from games.access.visibility import (
    visible_former_names,
    visible_references,
    visible_scenes,
    visible_texts,
)
from games.markup.links import Match, keys_of_forms, match
from games.markup.words import link_key, words_of
from games.models import FormerName, Reference
from games.rules.names import fold, name_key

# Limits on the work of resolving [[links]]: finding a word's base forms takes a millisecond.
MOST_WORDS, MOST_NAMESAKES, MOST_FORMER_NAMES = 300, 30, 10
MOST_OFFERED = 4


class Thing(NamedTuple):
    kind: str
    pk: Any


class _Named(NamedTuple):
    thing: Thing
    name: str
    is_former: bool = False


class Lead(NamedTuple):
    """A [[link]]'s best targets. If there are several, or one is doubtful, the reader chooses."""

    things: tuple[Thing, ...] = ()
    is_doubtful: bool = False

    @property
    def only(self) -> Thing | None:
        return self.things[0] if len(self.things) == 1 and not self.is_doubtful else None


def row_of(thing: Thing) -> Model | None:
    row: Model | None = kinds.KINDS[thing.kind].model.objects.filter(pk=thing.pk).first()
    return row


def _thing(columns: Iterable[str], ids: Iterable[Any]) -> Thing:
    return next(Thing(kind, pk) for kind, pk in zip(columns, ids, strict=True) if pk)


def _filed_under(viewer: Viewer, keys: Collection[str]) -> Iterator[tuple[str, _Named]]:
    texts = visible_texts(viewer).filter(link_key__in=keys).order_by("pk")
    titles = {kind.name: f"{kind.name}__{kind.title}" for kind in kinds.linkable()}
    for key, name, *ids in texts.values_list("link_key", Coalesce(*titles.values()), *titles):
        yield key, _Named(_thing(titles, ids), name)
    for pk, title in visible_scenes(viewer).order_by("-pk").values_list("pk", "title"):
        if title and (key := link_key(title)) in keys:
            yield key, _Named(Thing("scene", pk), title)
    yield from _former(visible_former_names(viewer).filter(link_key__in=keys), "link_key")


def names_to_link(viewer: Viewer, begun: str) -> list[str]:
    """The names of the pages, characters and the like that have a word which starts so."""
    titles = Coalesce(*(f"{kind.name}__{kind.title}" for kind in kinds.linkable()))
    texts = visible_texts(viewer).exclude(link_key="").order_by("-pk")
    wanted = fold(begun.strip())
    names = dict.fromkeys(texts.values_list(titles, flat=True))
    found = [n for n in names if f" {wanted}" in f" {fold(n)}" and not set("[]|") & {*n}]
    return sorted(found, key=lambda name: not fold(name).startswith(wanted))[:MOST_OFFERED]


def _former(rows: QuerySet[FormerName], field: str) -> Iterator[tuple[Any, _Named]]:
    indexed = [kind.name for kind in kinds.linkable()]
    owners = [*(f"text__{kind}" for kind in indexed), "scene"]
    for value, name, *ids in rows.order_by("-pk").values_list(field, "name", *owners):
        yield value, _Named(_thing([*indexed, "scene"], ids), name, is_former=True)


def former_names(viewer: Viewer) -> dict[Thing, list[dict[str, Any]]]:
    found: dict[Thing, list[dict[str, Any]]] = defaultdict(list)
    for for_gms, named in _former(visible_former_names(viewer), "for_gms"):
        found[named.thing].insert(0, {"name": named.name, "for_gms": for_gms})
    return found


def _rank(named: _Named, how: Match) -> tuple[bool, bool, bool, Match, bool]:
    """Sort key for the things that a [[link]] could mean, likeliest first."""
    is_scene = named.thing.kind == "scene"
    return how == Match.DOUBTFUL, how == Match.INFLECTED, named.is_former, how, is_scene


def leads(viewer: Viewer, names: Collection[str]) -> dict[str, Lead]:
    """Resolve [[links]] by name. Inexact matching is slow, so only the first few names get it."""
    keys = {name: {link_key(name)} - {""} for name in sorted(names)}
    filed = list(_filed_under(viewer, set().union(*keys.values()))) if keys else []
    spelt = _grouped((name_key(named.name), named) for _key, named in filed)
    others = [name for name in keys if name_key(name) not in spelt]
    forms = {name: keys_of_forms(name) for name in _first_of(others)}
    if more := set[str]().union(*forms.values()).difference(*keys.values()):
        filed += _filed_under(viewer, more)
    under = _grouped(filed)
    found = {name: spelt[name_key(name)][:MOST_NAMESAKES] for name in keys.keys() - others}
    for name, form_keys in forms.items():
        found[name] = [named for key in sorted(form_keys) for named in under[key][:MOST_NAMESAKES]]
    return {name: _best(name, candidates) for name, candidates in found.items()}


def _grouped(pairs: Iterable[tuple[str, _Named]]) -> dict[str, list[_Named]]:
    groups = defaultdict(list)
    for key, named in pairs:
        groups[key].append(named)
    return groups


def _best(name: str, candidates: list[_Named]) -> Lead:
    matches = ((named, match(name, named.name)) for named in candidates)
    ranked = [(_rank(named, how), named.thing) for named, how in matches if how is not None]
    if not ranked:
        return Lead()
    best = min(rank for rank, _found in ranked)
    things = dict.fromkeys(thing for rank, thing in ranked if rank == best)
    return Lead(tuple(things), is_doubtful=best[0])


def _first_of(names: list[str]) -> list[str]:
    totals = accumulate(len(words_of(name)) or 1 for name in names)
    return [name for name, total in zip(names, totals, strict=True) if total <= MOST_WORDS]


def names_leading_nowhere(viewer: Viewer, names: Collection[str]) -> set[str]:
    return {name for name, lead in leads(viewer, names).items() if not lead.things}


def links_to(viewer: Viewer, owner: Model) -> QuerySet[Reference] | None:
    """The [[links]] to a page, scene or the like, in texts that the viewer may read.

    Returns None if no link in the campaign even resembles its present or former names.
    """
    here = Thing(kinds.kind_of(owner).name, owner.pk)
    former = FormerName.objects.filter(**{f"text__{here.kind}": owner}).order_by("-pk")
    titles = [str(owner), *former.values_list("name", flat=True)[:MOST_FORMER_NAMES]]
    keys = sorted(set().union(*map(keys_of_forms, titles)))
    links = Reference.objects.filter(campaign=viewer.campaign, kind=Reference.Kind.LINK)
    # Most things have no backlinks, so check that cheaply before the costly permission query.
    if not links.filter(target__in=keys).exists():
        return None
    seen = visible_references(viewer, Reference.Kind.LINK, keys)
    typed = seen.order_by("name").values_list("name", flat=True).distinct()[:MOST_WORDS]
    found = leads(viewer, list(typed))
    return seen.filter(name__in=[name for name, lead in found.items() if here in lead.things])
