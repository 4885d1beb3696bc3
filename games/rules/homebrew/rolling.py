"""Rolling a check, choosing from its outcome's list, and rewinding it."""

from dataclasses import replace

from games.rules.frame.rewind import require_payers, strike_out
from games.rules.homebrew import allies, standing, state
from games.rules.homebrew.checks import BY_PLAYER, CLOCK, NOBODY, ROLLER, Effect
from games.rules.homebrew.choosing import Choosing, vet_price
from games.rules.homebrew.definition import SHARED
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.effects import Changes, Side
from games.rules.homebrew.state import Pending, Picking, Rolled
from games.rules.moves import NARRATION, Move
from games.rules.refusal import Refusal
from games.rules.rounds import moves as rounds
from games.rules.state import GM, Play
from games.rules.translatable import _
from games.rules.turn import Turn


def _winner(roller: Side, rival: Side) -> Side | None:
    ours, theirs = (s.attempt.standing(s.outcome, s.margin) for s in (roller, rival))
    tie = roller.attempt.check.opposed
    if ours == theirs:
        return None if tie == NOBODY else roller if tie == ROLLER else rival
    return roller if ours > theirs else rival


def _throw(turn: Turn, step_id: int, hero: int, attempt: Attempt) -> Side:
    throw, outcome, margin = attempt.roll(turn.dice)
    text = "" if attempt.check.opposed else attempt.text_of(outcome)
    named = {"label": attempt.title, "verdict": outcome.tone, "outcome": outcome.name}
    turn.announce_roll(hero, step_id, attempt.pool, throw, **named, outcome_text=text)
    if standing.is_secret(turn.play, hero):
        turn.conceal()
        turn.emit("veiled_roll", hero, step_id, skill=attempt.title, name=outcome.name, note=text)
    return Side(hero, attempt, throw.result, outcome, margin)


def _is_own(play: Play, effect: Effect) -> bool:
    track = state.definition_of(play).number(effect.track)
    return effect.on == ROLLER and effect.kind != CLOCK and not (track and track.group == SHARED)


def _contest(turn: Turn, changes: Changes, roller: Side, rival: Side) -> Side | None:
    """The winner's outcome holds in full. The loser's changes only the loser's own sheet."""
    winner = _winner(roller, rival)
    if winner:
        note = roller.attempt.text_of(winner.outcome) if winner is roller else winner.outcome.text
        turn.emit("contest_won", winner.hero, changes.step_id, note=note)
    else:
        turn.emit("contest_tied", step_id=changes.step_id)
    turn.tell([roller.hero, rival.hero])
    for side, other in ((roller, rival), (rival, roller)):
        effects = (e for e in side.outcome.effects if side is winner or _is_own(turn.play, e))
        changes.follow(side, effects, other.hero)
    return winner


def _owe(turn: Turn, pending: Pending, side: Side, decided: bool) -> None:
    step_id, outcome, is_hero = pending.block, side.outcome, side.hero in turn.play.heroes
    about = f"{outcome.name} · {pending.purpose or pending.attempt.title}"
    own = decided and is_hero and outcome.narrator == BY_PLAYER
    # In a round, the GM narrates once at its end rather than after each roll.
    gm_tells, picks = not (own or pending.step), outcome.pick if decided else 0
    if picks:
        picking = Picking(turn.next_id(), side.hero, step_id, about, picks, tuple(outcome.lines))
        earlier = state.checks_in(turn.play).picking
        turn.set_ruleset_state(picking=(*earlier, replace(picking, gm_tells=gm_tells)))
    if own or (gm_tells and not picks):
        note = side.attempt.text_of(outcome) if decided else ""
        turn.owe("outcome", (side.hero if own else GM,), step_id, about, side.hero, note)


def resolve(turn: Turn, pending: Pending) -> None:
    play, hero, target = turn.play, pending.hero, pending.attempt.target
    changes = Changes(turn, pending.block)
    attempt = standing.current(play, pending)
    state.drop(turn, pending.id)
    if attempt.offer:
        kind = "offer_taken" if attempt.offer.taken else "offer_left"
        turn.emit(kind, hero, changes.step_id, name=attempt.offer.text)
    roller = _throw(turn, changes.step_id, hero, attempt)
    rival = pending.rival and _throw(
        turn, changes.step_id, target, standing.as_it_stands(play, target, pending.rival)
    )
    changes.pay(hero, attempt, standing.helper_of(play, pending))
    winner: Side | None = roller
    if rival:
        changes.pay(target, rival.attempt)
        winner = _contest(turn, changes, roller, rival)
    else:
        changes.follow(roller, roller.outcome.effects, target)
    _owe(turn, pending, winner or roller, decided=winner is not None)
    # What only the GMs see stands outside the roll's block, so it goes after it and not before.
    turn.events.sort(key=lambda event: event.private)
    costs = tuple(cost for cost in changes.made if cost.change)
    if pending.step:
        for cost in costs:
            turn.note_cost(pending.step, cost)
        rounds.has_rolled(turn, hero)
    else:
        others = (r for r in state.checks_in(turn.play).rolled if r.pending.hero != hero)
        turn.set_ruleset_state(rolled=(*others, Rolled(pending, costs)))


class Roll(Choosing, rounds.Roll):
    """Rolls a pending check or, if `target_id` is 0, the dice formulas that the hero declared."""

    rule = "H3"

    def run(self, turn: Turn) -> None:
        if not self.target_id:
            super().run(turn)
            return
        pending = state.find(turn.play, self.target_id)
        if self.seat != GM:
            pending = replace(pending, attempt=self.with_choices(pending.attempt))
            vet_price(turn.play, pending.hero, pending.attempt)
        if self.ask:
            state.put(turn, replace(pending, at_once=True))
            allies.ask_for_help(turn, pending.id, self.ask)
        else:
            resolve(turn, pending)


class Pick(Move):
    kind, label, rule, urgency = "pick", _("Choose"), "H11", 1
    takes_narration, is_narrated, owed_as = True, True, NARRATION

    lines: tuple[int, ...] = ()

    def run(self, turn: Turn) -> None:
        picking = state.find_picking(turn.play, self.target_id)
        chosen = [line for place, line in enumerate(picking.lines) if place in self.lines]
        if len(chosen) != picking.count:
            raise Refusal("miscounted", _("Choose exactly %(count)s."), count=picking.count)
        others = (each for each in state.checks_in(turn.play).picking if each != picking)
        turn.set_ruleset_state(picking=tuple(others))
        said = " · ".join(chosen)
        turn.announce("picked", self.seat, picking.step_id, name=said)
        turn.tell([picking.hero])
        if picking.gm_tells:
            turn.owe("outcome", (GM,), picking.step_id, picking.about, picking.hero, said)


class RewindCheck(Move):
    kind, label, rule, rewinds = "rewind_check", _("Rewind a check"), "rewind", True

    reason: str = ""

    def run(self, turn: Turn) -> None:
        rolled = state.checks_in(turn.play).rolled
        past = next(past for past in rolled if past.pending.id == self.target_id)
        require_payers(turn.play, past.costs)
        strike_out(turn, "check_rewound", self.target_id, self.reason, past.pending.hero)
        turn.tell([past.pending.hero, *(cost.hero for cost in past.costs)])
        turn.set_ruleset_state(rolled=tuple(other for other in rolled if other != past))
        state.drop_picking(turn, self.target_id)
        fresh = turn.next_id()
        for cost in reversed(past.costs):
            turn.refund(cost, fresh)
        # An NPC's check is not put back, or it would be rolled again at once.
        if past.pending.hero in turn.play.heroes:
            state.put(turn, replace(past.pending, id=fresh, at_once=False, asked=0))


MOVES = (Roll, Pick, RewindCheck)
