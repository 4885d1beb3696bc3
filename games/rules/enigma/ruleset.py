from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules.enigma import agreeing, details, dice, rolling
from games.rules.enigma.open_phase import Declare, GiveOrders, SetTerms
from games.rules.enigma.sheet import EFFORT, SHEET
from games.rules.enigma.state import (
    Check,
    EnigmaCost,
    EnigmaOrders,
    EnigmaState,
    EnigmaTerms,
    enigma_state,
    orders_of,
    set_check,
    step_id_of,
)
from games.rules.enigma.words import CREDITS, LINES, NEWS, ODDS_INPUTS, REASONS, SETTINGS, WORDS
from games.rules.frame import shortcuts
from games.rules.frame.ruleset import ConflictRuleSet, current_terms
from games.rules.frame.talents import describe_boosts
from games.rules.moves import BY_ORDER, Heroes, Move, OneHero, Option, Shortcut, Tap
from games.rules.ruleset import Chart, Shown
from games.rules.state import GM, Hero, OpenCheck, Play
from games.rules.translatable import Verbatim, _
from games.rules.turn import Turn


class Enigma(ConflictRuleSet):
    key = "enigma"
    name = _("Enigma")
    summary = _("Mystery. Clues are never lost to dice; checks are a few d6 and scarce effort.")
    arc_name = _("Investigation")
    next_arc = _("Begin a new investigation")
    has_clues = True
    next_arc_note = _("Everyone's effort refills.")
    credits = CREDITS
    state_type, terms_type = EnigmaState, EnigmaTerms
    orders_type, cost_type = EnigmaOrders, EnigmaCost
    moves = (
        SetTerms,
        GiveOrders,
        Declare,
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
    news = NEWS
    hero_keys = frozenset({"helper", "helpers", "asked", "leads"})
    amount_keys = frozenset({"effort"})
    export_blanks = {"effort": 0, "max_effort": 0, "scars": "", "values": "", "trumps": ""}

    rolls_ahead = staticmethod(rolling.rolls_ahead)
    begin_step = staticmethod(rolling.begin_step)
    withdraw = staticmethod(rolling.withdraw)
    abandon_step = staticmethod(rolling.abandon_step)
    status = staticmethod(details.status)
    starting_values = staticmethod(details.starting_values)
    details = staticmethod(details.details)

    def exported(self, hero: Hero, texts: Mapping[str, str]) -> dict[str, Any]:
        effort = hero.tracks[EFFORT.key]
        return {"effort": effort.value, "max_effort": effort.size, **texts}

    def imported(self, character: Mapping[str, Any]) -> Mapping[str, Any]:
        effort = {"value": character["effort"], "size": character["max_effort"]}
        texts = {text.key: character.get(text.key, "") for text in self.sheet.texts}
        return {"tracks": {EFFORT.key: effort}, "conditions": [], "texts": texts}

    def announce_payment(self, turn: Turn, hero: int, cost: int, step_id: int) -> None:
        turn.emit("effort_paid", hero, step_id, effort=cost)

    def drop_order(self, turn: Turn, hero: int, step_id: int) -> None:
        set_check(turn, step_id, order=None)
        conflict = turn.play.conflict
        part = conflict.part(hero) if conflict and conflict.step == step_id else None
        if lead := part and rolling.lead_of(turn.play, part.side):
            turn.suspend_orders(lead.hero)

    def deciding(self, play: Play) -> set[int]:
        return {check.hero for check in enigma_state(play).step_checks if check.open}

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
        for check in state.checks:
            if check.open:
                yield from _check_options(play, check)
        yield from (Option(hero, "propose") for hero in play.able)
        if play.able:
            yield Option(GM, "call")
        yield from (Option(h, "end_help") for h in dict.fromkeys(p.helper for p in state.pledges))
        yield from (Option(GM, "rewind_check", past.check.id) for past in state.rolled)

    def automatic(self, play: Play) -> Iterator[Move]:
        for check in enigma_state(play).checks:
            for helper in check.asked:
                if by := play.absence(helper, check.id):
                    yield agreeing.Help(helper, check.id, by=by, answer="no")
            if check.open and play.heroes[check.hero].able and not _held_up(play, check):
                yield from (
                    _lone_order(play, check) if check.side is None else _step_order(play, check)
                )

    def pending(self, play: Play) -> bool:
        return bool(enigma_state(play).checks)

    def open_checks(self, play: Play) -> list[OpenCheck]:
        lone = (check for check in enigma_state(play).checks if check.side is None)
        return [OpenCheck(check.id, check.hero, check.skill) for check in lone]

    def skill_to_roll(self, play: Play, option: Option) -> str:
        return enigma_state(play).check(option.target_id).skill if option.kind == "roll" else ""

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        checking = {check.hero for check in enigma_state(play).checks}
        match option.kind:
            case "terms":
                return shortcuts.terms(play, self, _("Difficulty"), agreeing.HARDEST)
            case "declare":
                # Set no standing order to roll, so that the player is asked how much effort to
                # spend.
                return shortcuts.declaration(play, self, option.seat, at_lock=False)
            case "propose" if not play.conflict and option.seat not in checking:
                return Shortcut("skill", shortcuts.skills(play, option.seat), {}, _("Check"))
            case "agree":
                asked = enigma_state(play).check(option.target_id).difficulty
                taps = shortcuts.numbers(range(1, agreeing.HARDEST + 1), asked)
                return Shortcut("difficulty", taps, {}, _("Difficulty"))
            case "roll":
                attempts = dice.attempts(play, enigma_state(play).check(option.target_id))
                more = (Tap(a.effort, Verbatim(f"+{a.effort}"), EFFORT.label) for a in attempts[1:])
                pool = shortcuts.dice(attempts[0].pool.size, dice.SIDES)
                return Shortcut("effort", (Tap(0, rolling.Roll.label, pool, usual=True), *more), {})
            case "help":
                return Shortcut("answer", (Tap("once", _("Helps")), Tap("no", _("Refuse"))), {})
        return None

    def concerns(self, play: Play, option: Option) -> int:
        state = enigma_state(play)
        checks = (*state.checks, *(past.check for past in state.rolled))
        return next((check.hero for check in checks if check.id == option.target_id), 0)

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind in ("roll", "agree"):
            check = enigma_state(play).check(option.target_id)
            level = dice.level(play.heroes[check.hero], check.skill)
            helpers = Heroes(tuple(sorted(check.helpers + check.asked)))
            talents = describe_boosts(dice.Attempt.of(play, check).boosts)
            return {
                "level": (_("Level"), level),
                "team": (_("Helping"), helpers),
                "talents": (_("Talents"), talents),
            }
        if option.kind in ("declare", "orders"):
            return {"effort": (_("Standing orders"), orders_of(play.part_of(option.seat)).effort)}
        if option.kind != "terms":
            return {}
        terms = current_terms(play, self).form_values()
        shown: Shown = {
            "gear": (_("Dice for gear"), terms["gear"]),
            "lead": (_("Who leads"), OneHero(terms["lead"])),
            "rival_lead": (_("Who leads"), OneHero(terms["rival_lead"])),
        }
        if play.fight.duel:
            shown["rival_gear"] = (_("Dice for the other side's gear"), terms["rival_gear"])
        else:
            shown["need"] = (_("Difficulty"), terms["need"])
        return shown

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
        due, matter = not _held_up(play, check), step_id_of(play, check)
        yield Option(hero.id, "roll", check.id, awaited=due, moment=moment, matter=matter)
    if check.side is not None:
        yield Option(hero.id, "stop", moment=moment)
        return
    yield Option(GM, "agree", check.id, awaited=not check.agreed, moment=moment)
    # If the hero is absent or unfit to roll, the check does not fail by itself. Instead the scene
    # waits for the GM, who can cancel it.
    stuck = bool(play.absence(hero.id, check.id)) or not hero.able
    yield Option(GM, "cancel_check", check.id, awaited=stuck, moment=moment)
    if check.proposed:
        yield Option(hero.id, "cancel_check", check.id, moment=moment)
    for helper in check.asked:
        yield Option(helper, "help", check.id, awaited=True, moment=moment, matter=check.id)


def _held_up(play: Play, check: Check) -> bool:
    """Whether a check's roll must wait for the GM to approve a talent or, when a standing order
    would roll it, for the heroes who were asked to help to answer.
    """
    ordered_with_help = check.order is not None and bool(check.asked)
    return ordered_with_help or play.talent_awaits_gm(step_id_of(play, check), *check.team)


def _can_spend(play: Play, check: Check, effort: int) -> bool:
    return effort < len(dice.attempts(play, check))


def _lone_order(play: Play, check: Check) -> Iterator[Move]:
    if check.agreed and check.order is not None and _can_spend(play, check, check.order):
        yield rolling.Roll(check.hero, check.id, by=BY_ORDER, effort=check.order)


def _step_order(play: Play, check: Check) -> Iterator[Move]:
    part = play.part_of(check.hero)
    orders = orders_of(part)
    if part.ready and orders.at_lock:
        if _can_spend(play, check, orders.effort):
            yield rolling.Roll(part.hero, check.id, by=BY_ORDER, effort=orders.effort)
        else:
            yield GiveOrders(part.hero, by=BY_ORDER)
    elif (by := play.absence(part.hero, play.fight.step)) and play.present(part.side):
        yield rolling.Stop(part.hero, by=by)
