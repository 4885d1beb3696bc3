from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from games.rules.homebrew import state
from games.rules.homebrew.choosing import Choosing
from games.rules.homebrew.definition import Stat
from games.rules.homebrew.dice import Attempt, modifiers
from games.rules.homebrew.moves import must_ask
from games.rules.homebrew.state import Pending
from games.rules.homebrew.summary import Odds, odds_of
from games.rules.moves import Option
from games.rules.notation.preview import Readings
from games.rules.refusal import Refusal
from games.rules.ruleset import Values
from games.rules.state import GM, Play
from games.rules.translatable import Phrase


@dataclass(frozen=True)
class StatChoice:
    id: int
    name: str
    rating: int | None


@dataclass(frozen=True)
class Plan:
    checks: tuple[tuple[int, str], ...]
    asks: bool
    pending: Pending | None
    heroes: tuple[int, ...]
    attempt: Attempt | None = None
    stats: tuple[StatChoice, ...] = ()
    modifiers: range = range(1)
    odds: tuple[tuple[int, Odds], ...] = ()
    fault: Phrase | None = None
    readings: Readings | None = None


@dataclass(frozen=True)
class Waiting:
    pending: Pending
    odds: Odds


def waiting(play: Play, pending: Pending) -> Waiting:
    attempt = state.as_it_stands(play, pending.hero, pending.attempt)
    return Waiting(replace(pending, at_once=False), odds_of(state.definition_of(play), attempt))


def _begun(play: Play, option: Option) -> Pending | None:
    if option.kind == "agree":
        return state.find(play, option.target_id)
    return state.declared(play).get(option.seat) if option.kind == "declare" else None


def starting_values(play: Play, option: Option) -> Values:
    if pending := _begun(play, option):
        return pending.attempt.terms
    if option.kind not in ("propose", "call"):
        return {}
    definition, tapped = state.definition_of(play), option.target_id
    check = definition.check(tapped) or definition.check_for(tapped) or definition.checks[0]
    stat = tapped if tapped != check.id else 0
    if option.kind == "propose":
        return {"check": check.id, "stat": stat, "at_once": True}
    return {"check": check.id, "heroes": list(play.able) if len(play.able) == 1 else []}


def plan(play: Play, option: Option, values: Mapping[str, Any]) -> Plan:
    definition, pending = state.definition_of(play), _begun(play, option)
    begun = pending.attempt if pending else None
    checks = {check.id: check.name for check in definition.checks}
    checks |= {begun.check.id: begun.check.name} if begun else {}
    able = play.able
    shown = Plan(tuple(checks.items()), must_ask(play), pending, able)
    choice = Choosing.typed(values)
    if option.kind == "declare" and not choice.check:
        return shown
    own = pending.hero if pending else option.seat
    ticked = map(str, values.get("heroes", ()))
    rollers = [int(h) for h in ticked if h in map(str, able)] if own == GM else [own]
    try:
        attempts = [choice.attempt(play, hero, begun) for hero in rollers or able[:1]]
    except Refusal as refusal:
        usual = Choosing(choice.check if choice.check in checks else next(iter(checks), 0))
        shown, rollers = replace(shown, fault=refusal.phrase), []
        attempts = [usual.attempt(play, own or able[0], begun)] if checks else []
    if not attempts:
        return shown
    return replace(
        shown,
        attempt=attempts[0],
        stats=_stats(play, own, attempts[0]),
        modifiers=modifiers(attempts[0].check),
        odds=tuple((h, odds_of(definition, a)) for h, a in zip(rollers, attempts, strict=False)),
    )


def _stats(play: Play, hero: int, attempt: Attempt) -> tuple[StatChoice, ...]:
    def choice(stat: Stat) -> StatChoice:
        rating = play.heroes[hero].tracks[stat.key].value if hero != GM else None
        return StatChoice(stat.id, stat.name, rating)

    offered = tuple(map(choice, state.definition_of(play).stats_for(attempt.check)))
    if attempt.stat and all(stat.id != attempt.stat for stat in offered):
        return (StatChoice(attempt.stat, attempt.stat_name, attempt.rating), *offered)
    return offered
