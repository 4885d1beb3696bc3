from collections.abc import Collection
from dataclasses import dataclass
from functools import cache

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe

from games.models import Reaction

MOST_NAMES = 12


@dataclass(frozen=True)
class Applause:
    """All the reactions of one kind to one post."""

    kind: str
    emoji: str
    label: str
    count: int = 0
    names: str = ""
    users: tuple[int, ...] = ()


def _applause(kind: Reaction.Kind, given: list[tuple[int | None, str]]) -> Applause:
    names = [name for _user, name in given[:MOST_NAMES]]
    more = len(given) - len(names)
    return Applause(
        kind=kind.value,
        emoji=Reaction.EMOJI[kind.value],
        label=str(kind.label),
        count=len(given),
        names=", ".join(names) + (f" +{more}" if more else ""),
        users=tuple(user for user, _name in given if user),
    )


def on_offer(given: Collection[Applause] = ()) -> tuple[Applause, ...]:
    """Every kind of reaction, with those that a post has been given."""
    by_kind = {each.kind: each for each in given}
    return tuple(by_kind.get(kind.value) or _applause(kind, []) for kind in Reaction.Kind)


@cache
def palette(language: str | None) -> SafeString:
    """The row of reactions that a post's smile opens. It is rendered once for each language."""
    return mark_safe(render_to_string("scene/palette.html", {"reactions": on_offer()}))


def applause_for(entries: Collection[int]) -> dict[int, tuple[Applause, ...]]:
    rows = Reaction.objects.filter(entry__in=entries).order_by("pk")
    given: dict[int, dict[str, list[tuple[int | None, str]]]] = {}
    columns = ("entry", "kind", "user", "user__username", "former_author")
    for entry, kind, user, username, former in rows.values_list(*columns):
        given.setdefault(entry, {}).setdefault(kind, []).append((user, username or former))
    return {
        entry: tuple(_applause(kind, kinds[kind]) for kind in Reaction.Kind if kind in kinds)
        for entry, kinds in given.items()
    }
