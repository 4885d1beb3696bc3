"""What the cards of checks show. A player's card gets no number of a secret NPC."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from games.rules.homebrew import npcs, outlook, standing, state
from games.rules.homebrew.checks import BY_GM, BY_PLAYER, NOBODY, ROLLER, TARGET
from games.rules.homebrew.choosing import Choosing, vet, vet_price
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.outlook import Odds
from games.rules.homebrew.pickers import Terms, stat_pickers, terms_of
from games.rules.homebrew.state import Pending
from games.rules.homebrew.status import Waiting, waiting
from games.rules.moves import Option
from games.rules.notation.preview import Readings
from games.rules.refusal import Refusal
from games.rules.ruleset import Values
from games.rules.state import GM, Play
from games.rules.translatable import Phrase

OF_NPCS = (npcs.RollForNpc.kind, npcs.DeclareForNpc.kind)
# The moves whose forms choose a check and its terms.
PLANNING = ("propose", "call", "declare", "agree", *OF_NPCS)
_IN_A_ROUND = ("declare", npcs.DeclareForNpc.kind)
_TURNED = {ROLLER: TARGET, TARGET: ROLLER, NOBODY: NOBODY}


@dataclass(frozen=True)
class Plan:
    checks: tuple[tuple[int, str], ...] = ()
    may_roll_none: bool = False
    asks: bool = False
    heroes: tuple[int, ...] = ()
    terms: Terms | None = None
    odds: tuple[tuple[int, Odds], ...] = ()
    fault: Phrase | None = None
    readings: Readings | None = None
    about: Waiting | None = None


def _begun(play: Play, option: Option) -> Pending | None:
    if option.kind in _IN_A_ROUND:
        return state.declared(play).get(option.seat or option.target_id)
    return state.find(play, option.target_id) if option.kind == "agree" else None


def _roller(play: Play, option: Option) -> int:
    """Who would roll, or 0 while the GM is yet to say."""
    if option.kind == "agree":
        return state.find(play, option.target_id).hero
    return option.target_id if option.kind in OF_NPCS else option.seat


def starting_values(play: Play, option: Option) -> Values:
    if option.kind == "start":
        return {"npcs": play.npcs if state.definition_of(play).initiative else []}
    if option.kind not in PLANNING:
        return {}
    if pending := _begun(play, option):
        return pending.attempt.terms
    definition, roller = state.definition_of(play), _roller(play, option)
    sheet = play.sheet(roller) if roller else None
    checks, tapped = definition.checks_of(sheet), option.target_id * (option.kind == "propose")
    if option.kind == "declare" or not checks:
        return {}
    check = definition.check(tapped) or definition.first_checks(sheet).get(tapped) or checks[0]
    if option.kind == "call":
        return {"check": check.id, "heroes": list(play.able) if len(play.able) == 1 else []}
    return {"check": check.id, "stat": tapped if tapped != check.id else 0, "at_once": True}


def _odds(play: Play, seat: int, attempt: Attempt, rival: Attempt | None) -> Odds:
    if rival:
        rival = standing.as_it_stands(play, attempt.target, rival)
    secret = attempt.veiled or bool(rival and standing.is_secret(play, attempt.target))
    if seat == GM:
        attempt, secret = replace(attempt, veiled=False), False
    return outlook.odds_of(state.definition_of(play), attempt, rival, secret)


def _rival(play: Play, form: Choosing, attempt: Attempt, pending: Pending | None) -> Attempt | None:
    begun = pending.rival if pending else None
    try:
        return form.rival(play, attempt, begun)
    except Refusal:
        return Choosing().rival(play, attempt, begun)


def plan(play: Play, option: Option, values: Mapping[str, Any]) -> Plan:
    pending, own, form = _begun(play, option), _roller(play, option), Choosing.typed(values)
    begun, helper = (pending.attempt, standing.helper_of(play, pending)) if pending else (None, 0)
    ticked = [int(h) for h in map(str, values.get("heroes", ())) if h in map(str, play.able)]
    rollers = [own] if own else ticked
    checks = {
        c.id: c.name for c in state.definition_of(play).checks_of(play.sheet(own) if own else None)
    }
    checks |= {begun.check.id: begun.check.name} if begun else {}
    about = waiting(play, pending) if pending else None
    shown = Plan(tuple(checks.items()), option.kind in _IN_A_ROUND, heroes=play.able, about=about)
    if not checks or (shown.may_roll_none and not form.check):
        return shown
    by = npcs.BOTH_SIDES if option.kind in OF_NPCS else (BY_PLAYER if option.seat else BY_GM,)
    try:
        attempts = {hero: form.attempt(play, hero, begun, by) for hero in rollers}
        attempt = next(iter(attempts.values()), None) or form.attempt(play, GM, begun, by)
    except Refusal as refusal:
        usual = Choosing(form.check if form.check in checks else next(iter(checks)))
        attempts, attempt = {}, usual.attempt(play, own, begun, by)
        shown = replace(shown, fault=refusal.phrase)
    terms = terms_of(play, own, attempt, by, helper)
    rival = _rival(play, form, attempt, pending)
    if rival and option.seat == GM and attempt.target in play.npcs:
        terms = replace(
            terms, stats=terms.stats + stat_pickers(play, attempt.target, rival, "rival_")
        )
    if option.seat != GM and not (pending and pending.agreed):
        terms = replace(terms, settled=())  # The GM has yet to choose.
    shown = replace(shown, terms=terms, asks=standing.must_ask(play, attempt))
    try:
        for hero, each in attempts.items():
            vet(play, hero, each)
    except Refusal as refusal:
        return replace(shown, fault=refusal.phrase)
    helped = {hero: standing.as_it_stands(play, hero, a, helper) for hero, a in attempts.items()}
    return replace(
        shown, odds=tuple((h, _odds(play, option.seat, a, rival)) for h, a in helped.items())
    )


def to_roll(play: Play, option: Option, values: Mapping[str, Any]) -> Plan:
    """A roller's last word on a check: their own choices, and the odds that those give."""
    pending = state.find(play, option.target_id)
    pending = replace(pending, attempt=Choosing.typed(values).with_choices(pending.attempt))
    attempt, about = standing.current(play, pending), waiting(play, pending)
    terms = terms_of(play, pending.hero, attempt, (BY_PLAYER,), about.helper or pending.asked)
    shown = Plan(terms=replace(terms, stats=(), targets=()), about=about)
    try:
        vet_price(play, pending.hero, attempt)
    except Refusal as refusal:
        shown = replace(shown, fault=refusal.phrase)
    return replace(shown, odds=((pending.hero, _odds(play, option.seat, attempt, pending.rival)),))


def to_oppose(play: Play, option: Option, values: Mapping[str, Any]) -> Plan:
    """The rival's side: the stat to answer with, and their own chances."""
    pending, form = state.find(play, option.target_id), Choosing.typed(values)
    attempt, hero = standing.current(play, pending), option.seat
    rival = _rival(play, form, attempt, pending)
    assert rival is not None
    rival = standing.as_it_stands(play, hero, rival)
    # The odds are the rival's, so who takes a tie is turned round too.
    turned = replace(rival, check=replace(rival.check, opposed=_TURNED[rival.check.opposed]))
    secret = standing.is_secret(play, pending.hero)
    odds = outlook.odds_of(state.definition_of(play), turned, attempt, secret)
    stats = tuple(replace(p, name=f"rival_{p.name}") for p in stat_pickers(play, hero, rival))
    terms = replace(terms_of(play, hero, rival, (), 0), stats=stats, targets=())
    return Plan(terms=terms, odds=((hero, odds),), about=waiting(play, pending))
