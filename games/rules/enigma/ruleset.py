from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.enigma import agreeing, details, dice, rolling
from games.rules.enigma.state import Check, EnigmaState, enigma_state, set_check, step_id_of
from games.rules.enigma.words import LINES, ODDS_INPUTS, REASONS, SETTINGS, SHEET, WORDS
from games.rules.frame.open_phase import GiveOrders
from games.rules.frame.steps import heroes_on
from games.rules.moves import BY_ABSENCE, BY_ORDER, Heroes, Move, OneHero, Option
from games.rules.refusal import Refusal
from games.rules.ruleset import Chart, Details, RuleSet, Shown
from games.rules.state import GM, Orders, Play, RollAhead, Terms
from games.rules.translatable import _
from games.rules.turn import Turn, require_effort


class Enigma(RuleSet):
    key = "enigma"
    name = _("Enigma")
    summary = _("Mystery. Clues are never lost to dice; checks are a few d6 and scarce effort.")
    arc_name = _("Investigation")
    next_arc = _("Begin a new investigation")
    state_type = EnigmaState
    moves = (
        agreeing.Propose,
        agreeing.Call,
        agreeing.Agree,
        agreeing.Help,
        agreeing.EndHelp,
        agreeing.Cancel,
        rolling.Roll,
        rolling.Stop,
        rolling.RewindCheck,
    )
    actions = ("chase", "combat", "infiltration", "social", "research", "ordeal", "combined")
    settings = SETTINGS
    sheet = SHEET
    odds_inputs = ODDS_INPUTS
    lines = LINES
    words = WORDS
    reasons = REASONS

    def suggest_terms(self, play: Play) -> Terms:
        last = play.fight.last_terms
        return Terms(last.action if last else play.fight.action, (1,) * len(play.fight.sides))

    def vet_terms(self, play: Play, terms: Terms) -> Terms:
        needs = (1, 1) if play.fight.duel else terms.needs
        for side in play.fight.sides:
            agreeing.vet_numbers(needs[side], terms.gear[side])
            if terms.leads[side] not in (0, *(part.hero for part in play.active(side))):
                raise Refusal("not_in", _("That character is not in the conflict."))
        return replace(terms, needs=needs, stake=0)

    def announce_terms(self, turn: Turn) -> None:
        conflict, terms = turn.play.fight, turn.play.terms
        for side in conflict.sides:
            if terms.leads[side]:
                turn.emit("lead_named", terms.leads[side])
            if terms.gear[side]:
                turn.emit("gear_given", heroes=heroes_on(conflict, side), dice=terms.gear[side])

    def vet_declaration(self, play: Play, hero: int, skill: str, orders: Orders) -> None:
        agreeing.vet_skill(skill)
        require_effort(play, hero, orders.effort)

    def rolls_ahead(self, play: Play, hero: int) -> list[RollAhead]:
        return rolling.rolls_ahead(play, hero)

    def drop_order(self, turn: Turn, hero: int, step_id: int) -> None:
        set_check(turn, step_id, order=None)
        conflict = turn.play.conflict
        part = conflict.part(hero) if conflict and conflict.step == step_id else None
        if lead := part and rolling.lead_of(turn.play, part.side):
            turn.suspend_orders(lead.hero)

    def begin_step(self, turn: Turn) -> None:
        rolling.begin_step(turn)

    def deciding(self, play: Play) -> set[int]:
        return {check.hero for check in enigma_state(play).step_checks if check.open}

    def withdraw(self, turn: Turn, hero: int) -> None:
        rolling.withdraw(turn, hero)

    def abandon_step(self, turn: Turn) -> None:
        rolling.abandon_step(turn)

    def forget(self, turn: Turn, step: int) -> None:
        """A finished step leaves nothing owing but narration, which the frame keeps."""

    def depart(self, turn: Turn, hero: int) -> None:
        state = enigma_state(turn.play)
        turn.set_ruleset_state(
            checks=tuple(
                replace(
                    check,
                    helpers=tuple(other for other in check.helpers if other != hero),
                    asked=tuple(other for other in check.asked if other != hero),
                    order=None if hero in check.helpers + check.asked else check.order,
                )
                for check in state.checks
                if check.hero != hero or check.side is not None
            ),
            pledges=tuple(p for p in state.pledges if hero not in (p.helper, p.hero)),
            rolled=tuple(past for past in state.rolled if past.check.hero != hero),
        )

    def options(self, play: Play) -> Iterator[Option]:
        state = enigma_state(play)
        able = [hero.id for hero in play.heroes.values() if hero.able]
        for check in state.checks:
            if check.open:
                yield from _check_options(play, check)
        yield from (Option(hero, "propose") for hero in able)
        if able:
            yield Option(GM, "call")
        yield from (Option(h, "end_help") for h in dict.fromkeys(p.helper for p in state.pledges))
        yield from (Option(GM, "rewind_check", past.check.id) for past in state.rolled)

    def automatic(self, play: Play) -> Iterator[Move]:
        for check in enigma_state(play).checks:
            for helper in check.asked:
                if play.heroes[helper].away:
                    yield agreeing.Help(helper, check.id, by=BY_ABSENCE, answer="no")
            if check.open and play.heroes[check.hero].able and not _held_up(play, check):
                yield from (
                    _lone_order(play, check) if check.side is None else _step_order(play, check)
                )

    def pending(self, play: Play) -> bool:
        return bool(enigma_state(play).checks)

    def status(self, play: Play) -> Details:
        return details.status(play)

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> Details:
        return details.details(play, option, values)

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind in ("roll", "agree"):
            check = enigma_state(play).check(option.target_id)
            level = dice.level(play.heroes[check.hero], check.skill)
            helpers = Heroes(tuple(sorted(check.helpers + check.asked)))
            talents = [f"{b.name} +{b.dice}" for b in dice.Attempt.of(play, check).boosts]
            return {
                "level": (_("Level"), level),
                "team": (_("Helping"), helpers),
                "talents": (_("Talents"), talents),
            }
        if option.kind != "terms":
            return {}
        terms = play.fight.terms or self.suggest_terms(play)
        shown: Shown = {
            "gear": (_("Dice for gear"), terms.gear[0]),
            "lead": (_("Who leads"), OneHero(terms.leads[0])),
            "rival_lead": (_("Who leads"), OneHero(terms.leads[1])),
        }
        if play.fight.duel:
            return shown | {"rival_gear": (_("Dice for the other side's gear"), terms.gear[1])}
        return shown | {"need": (_("Difficulty"), terms.needs[0])}

    def charts(self, inputs: Mapping[str, int], settings: Mapping[str, Any]) -> list[Chart]:
        level, untrained = inputs["level"], settings["untrained"]
        size = dice.base_dice(level, untrained) + inputs["extra"]
        spread = dice.spread(size, dice.threshold(level, untrained))
        chances = dice.chances(spread, inputs["difficulty"])
        return [
            Chart(_("Outcome"), tuple((self.words["verdict"][k], v) for k, v in chances.items())),
            Chart(_("Successes"), tuple(sorted(spread.items()))),
        ]


def _check_options(play: Play, check: Check) -> Iterator[Option]:
    moment, hero = f"{check.id}.{check.edition}", play.heroes[check.hero]
    if check.agreed and hero.able:
        yield Option(hero.id, "roll", check.id, awaited=not _held_up(play, check), moment=moment)
    if check.side is not None:
        yield Option(hero.id, "stop", moment=moment)
        return
    yield Option(GM, "agree", check.id, awaited=not check.agreed, moment=moment)
    # A lone check is never forfeited: when its roller is silent, the GM is asked.
    yield Option(GM, "cancel_check", check.id, awaited=hero.away or not hero.able, moment=moment)
    if check.proposed:
        yield Option(hero.id, "cancel_check", check.id, moment=moment)
    yield from (
        Option(helper, "help", check.id, awaited=True, moment=moment) for helper in check.asked
    )


def _held_up(play: Play, check: Check) -> bool:
    """Its roller waits for the GM's word on a talent, or has an order that waits for a helper."""
    ordered_with_help = check.order is not None and bool(check.asked)
    return ordered_with_help or play.talent_awaits_gm(step_id_of(play, check), *check.team)


def _can_spend(play: Play, check: Check, effort: int) -> bool:
    return effort < len(dice.attempts(play, check))


def _lone_order(play: Play, check: Check) -> Iterator[Move]:
    if check.agreed and check.order is not None and _can_spend(play, check, check.order):
        yield rolling.Roll(check.hero, check.id, by=BY_ORDER, effort=check.order)


def _step_order(play: Play, check: Check) -> Iterator[Move]:
    part = play.fight.part(check.hero)
    assert part is not None
    if part.ready and part.orders.at_lock:
        if _can_spend(play, check, part.orders.effort):
            yield rolling.Roll(part.hero, check.id, by=BY_ORDER, effort=part.orders.effort)
        else:
            yield GiveOrders(part.hero, by=BY_ORDER)
    elif play.heroes[part.hero].away and play.present(part.side):
        yield rolling.Stop(part.hero, by=BY_ABSENCE)
