"""The sheets that a GM's rules make: a character's, and the one that the party shares."""

from collections.abc import Iterator
from dataclasses import replace
from graphlib import TopologicalSorter

from games.rules.homebrew.checks import Check
from games.rules.homebrew.definition import (
    EACH_CHAPTER,
    SHARED,
    Definition,
    Group,
    Role,
    Stat,
    Talent,
    Track,
    in_use,
)
from games.rules.homebrew.formulas import keys_used, parsed
from games.rules.notation.amounts import LARGEST_AMOUNT
from games.rules.sheet import Feature, GroupSpec, RoleSpec, SheetSpec, TextSpec
from games.rules.tracks import TrackSpec
from games.rules.translatable import Verbatim


def spec_of(row: Stat | Track) -> TrackSpec:
    if isinstance(row, Track):
        return TrackSpec(
            row.key,
            Verbatim(row.name),
            range(row.size + 1),
            start=row.size if row.starts == "full" else 0,
            shows_size=True,
            refills=row.refills == EACH_CHAPTER,
            counts_up=row.starts != "full" or bool(row.start_formula),
            players_set=True,
            formula=parsed(row.size_formula) if row.size_formula else None,
            start_formula=parsed(row.start_formula) if row.start_formula else None,
        )
    start = max(row.low, min(row.usual or 0, row.high))
    spec = TrackSpec(row.key, Verbatim(row.name), range(row.low, row.high + 1), start, is_stat=True)
    spec = replace(spec, group=Group(row.group, "").key if row.group > 0 else "")
    if not row.formula:
        return spec
    return replace(
        spec, values=range(-LARGEST_AMOUNT, LARGEST_AMOUNT + 1), formula=parsed(row.formula)
    )


def derivations(definition: Definition) -> TopologicalSorter[str]:
    """Each derived stat's key, after those of the stats that it uses."""
    return TopologicalSorter({s.key: keys_used(s.formula) for s in in_use(definition.stats)})


def _numbers(definition: Definition, shared: bool) -> SheetSpec:
    places = {0: 0, **{group.id: place for place, group in enumerate(definition.groups, 1)}}
    stats = sorted(definition.stats, key=lambda stat: places.get(stat.group, 0))
    rows: list[Stat | Track] = [*stats, *definition.tracks]
    rows = [row for row in rows if (row.group == SHARED) == shared]
    specs = {row.key: spec_of(row) for row in rows if not row.removed}
    order = dict.fromkeys([*derivations(definition).static_order(), *specs])
    in_order = (specs[key] for key in order if key in specs)
    return SheetSpec(
        tracks=tuple(specs.values()),
        derived=tuple(spec for spec in in_order if spec.formula or spec.start_formula),
        former=tuple(TextSpec(row.key, Verbatim(row.name)) for row in rows if row.removed),
    )


def _features(definition: Definition, role: Role) -> Iterator[Feature]:
    every: list[Check | Talent] = [*definition.checks, *in_use(definition.talents)]
    for each in every:
        if each.role == role.id:
            yield Feature(each.key, Verbatim(each.name), Verbatim(each.text), each.optional)


def _role(definition: Definition, role: Role) -> RoleSpec:
    starts = ((definition.by_id[start.stat].key, start.value) for start in role.starts)
    features = tuple(_features(definition, role))
    return RoleSpec(
        role.key, Verbatim(role.name), Verbatim(role.text), tuple(starts), role.picks, features
    )


def _sheet(definition: Definition) -> SheetSpec:
    own, shared = _numbers(definition, shared=False), _numbers(definition, shared=True)
    gone = {e.key: e.name for e in (*definition.roles, *definition.talents) if e.removed}
    gone |= {f"check{check.id}": check.name for check in definition.former_checks}
    return replace(
        own,
        texts=tuple(TextSpec(f.key, Verbatim(f.name)) for f in in_use(definition.fields)),
        stats_hint=Verbatim(definition.advice),
        former=(*own.former, *(TextSpec(key, Verbatim(name)) for key, name in gone.items())),
        groups=tuple(GroupSpec(g.key, Verbatim(g.name)) for g in in_use(definition.groups)),
        roles=tuple(_role(definition, role) for role in in_use(definition.roles)),
        shared=replace(shared, title=Verbatim(definition.shared)) if shared.tracks else None,
        for_npcs=bool(own.tracks),
        moves_clocks=any(check.clocks for check in definition.checks),
    )


def sheet_of(definition: Definition) -> SheetSpec:
    """Built once for each set of rules, as most pages ask for it several times."""
    if "sheet" not in vars(definition):
        vars(definition)["sheet"] = _sheet(definition)
    return vars(definition)["sheet"]


def ratings_of(definition: Definition, check: Check) -> range:
    """The values that a check's stats can come to, judged by the lowest and the highest sheet."""
    sheets = [sheet for sheet in (sheet_of(definition), sheet_of(definition).shared) if sheet]
    extremes = [
        sheet.numbers({spec.key: {"value": end} for spec in sheet.tracks})
        for sheet in sheets
        for end in (-LARGEST_AMOUNT, LARGEST_AMOUNT)
    ]
    low = high = 0
    for selector in (check.stat, check.second):
        keys = [number.key for number in definition.offered(selector)]
        values = [numbers[key].value for numbers in extremes for key in keys if key in numbers]
        low, high = low + min(values, default=0), high + max(values, default=0)
    return range(low, high + 1)
