from dataclasses import replace

from games.rules.dice import count_hits
from games.rules.enigma import dice
from games.rules.enigma.agreeing import vet_effort
from games.rules.enigma.sheet import EFFORT
from games.rules.enigma.state import (
    Check,
    EnigmaCost,
    Rolled,
    add_check,
    drop_check,
    enigma_state,
    enigma_terms,
    named_lead,
    orders_of,
    set_check,
    step_id_of,
)
from games.rules.frame.conflict import Stop as BaseStop
from games.rules.frame.rewind import strike_out
from games.rules.frame.steps import finish_step
from games.rules.moves import Move
from games.rules.state import GM, Part, Play, RollAhead
from games.rules.translatable import _
from games.rules.turn import Turn


def lead_of(play: Play, side: int) -> Part | None:
    """Who rolls for a side: the hero the GM named, or else the first present hero to declare."""
    named = named_lead(play, side)

    def precedence(part: Part) -> tuple[bool, bool, int]:
        away = bool(play.absence(part.hero, play.fight.step))
        # A side that does not roll loses. So ignore the GM's choice of who rolls if that hero is
        # away and left no standing order to roll.
        will_roll = not away or (part.ready and orders_of(part).at_lock)
        return not (part.hero == named and will_roll), away, part.declared

    return min((part for part in play.active(side) if part.declared), key=precedence, default=None)


def step_check(play: Play, lead: Part, check_id: int = 0) -> Check:
    conflict, side = play.fight, lead.side
    helpers = tuple(
        p.hero for p in play.active(side) if p.declared and p.helps and p.hero != lead.hero
    )
    return Check(
        check_id,
        lead.hero,
        lead.skill,
        0 if conflict.duel else play.terms.needs[0],
        conflict.settings["untrained"],
        gear=enigma_terms(play).gear[side],
        helpers=helpers,
        side=side,
    )


def _hopeless(play: Play, check: Check) -> str:
    if dice.Attempt.of(play, check).hopeless:
        return _("At level 0 no die can succeed, so the talent would be wasted.")
    return ""


def rolls_ahead(play: Play, hero: int) -> list[RollAhead]:
    ahead = [
        RollAhead(step_id_of(play, c), c.purpose or c.skill, _hopeless(play, c))
        for c in sorted(enigma_state(play).checks, key=lambda check: check.side is None)
        if c.open and hero in (*c.team, *c.asked)
    ]
    part = play.conflict.part(hero) if play.conflict and not play.conflict.locked else None
    if part is None:
        return ahead
    lead = lead_of(play, part.side) if play.fight.terms else None
    hopeless = _hopeless(play, step_check(play, lead)) if lead else ""
    return [RollAhead(play.fight.step, play.fight.about, hopeless), *ahead]


def begin_step(turn: Turn) -> None:
    for side in turn.play.fight.sides:
        if lead := lead_of(turn.play, side):
            check_id = turn.next_id()
            add_check(turn, step_check(turn.play, lead, check_id))
    _resolve_step(turn)


def abandon_step(turn: Turn) -> None:
    turn.set_ruleset_state(
        checks=tuple(check for check in enigma_state(turn.play).checks if check.side is None)
    )


def withdraw(turn: Turn, hero: int) -> None:
    for check in enigma_state(turn.play).step_checks:
        set_check(turn, check.id, helpers=tuple(other for other in check.helpers if other != hero))
        if check.hero == hero and check.open:
            set_check(turn, check.id, stopped=True)
            turn.announce("stopped", hero, turn.play.fight.step)
            _resolve_step(turn)
            return


def _resolve_step(turn: Turn) -> None:
    checks, conflict = enigma_state(turn.play).step_checks, turn.play.fight
    if any(check.open for check in checks):
        return
    # A side that did not roll scores -1, so it loses to one that rolled no successes.
    scores = [-1, -1]
    for check in checks:
        scores[check.side or 0] = -1 if check.successes is None else check.successes
    won = scores[0] > scores[1] if conflict.duel else scores[0] >= turn.play.terms.needs[0]
    winner = 0 if won else 1
    if conflict.duel and scores[0] == scores[1]:
        turn.emit("tied", step_id=conflict.step)
    abandon_step(turn)
    earned = {check.hero: check.successes for check in checks if check.successes is not None}
    narrators = tuple(part.hero for part in turn.play.active(winner)) or (GM,)
    finish_step(turn, winner, narrators, earned)


class Stop(BaseStop):
    rule = "E9"


class Roll(Move):
    kind, label, rule, urgency, prominent = "roll", _("Roll"), "E6", 0, True

    effort: int = 0

    def run(self, turn: Turn) -> None:
        check, hero = enigma_state(turn.play).check(self.target_id), turn.hero(self.seat)
        vet_effort(turn.play, check, self.effort)
        attempt = dice.Attempt.of(turn.play, check, self.effort)
        faces = list(turn.dice(attempt.pool.size, dice.SIDES))
        throw = count_hits(dice.SIDES, faces, range(attempt.threshold, dice.SIDES + 1))
        successes = throw.result
        verdict = dice.outcome(successes, check.difficulty) if check.difficulty else ""
        step_id = step_id_of(turn.play, check)
        cost = EnigmaCost(hero.id, effort=self.effort, boosts=attempt.boosts)
        turn.add_to_track(hero.id, EFFORT.key, -self.effort)
        turn.announce_roll(
            hero.id, step_id, attempt.pool, throw, label=check.skill, verdict=verdict
        )
        turn.spend_boosts(attempt.boosts, step_id)
        if check.side is None:
            drop_check(turn, check.id)
            others = (past for past in enigma_state(turn.play).rolled if past.check.hero != hero.id)
            turn.set_ruleset_state(rolled=(*others, Rolled(check, cost)))
            narrator = GM if verdict == "trouble" else hero.id
            turn.owe(verdict, (narrator,), step_id, check.purpose or check.skill, hero.id)
        else:
            turn.note_cost(step_id, cost)
            set_check(turn, check.id, successes=successes)
            _resolve_step(turn)


class RewindCheck(Move):
    kind, label, rule, rewinds = "rewind_check", _("Rewind a check"), "rewind", True

    reason: str = ""

    def run(self, turn: Turn) -> None:
        rolled = enigma_state(turn.play).rolled
        past = next(past for past in rolled if past.check.id == self.target_id)
        strike_out(turn, "check_rewound", self.target_id, self.reason, past.check.hero)
        turn.set_ruleset_state(rolled=tuple(other for other in rolled if other != past))
        turn.tell([past.check.hero])
        fresh = turn.next_id()
        turn.refund(past.cost, fresh)
        here = tuple(hero for hero in past.check.helpers if hero in turn.play.heroes)
        add_check(turn, replace(past.check, id=fresh, order=None, helpers=here, asked=()))
