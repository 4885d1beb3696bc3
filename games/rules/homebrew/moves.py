from dataclasses import replace
from typing import Any

from games.rules.frame import posting
from games.rules.frame.rewind import strike_out
from games.rules.homebrew import state
from games.rules.homebrew.choosing import Choosing
from games.rules.homebrew.definition import Outcome
from games.rules.homebrew.state import Amendment, Pending, Rolled, TrackCost
from games.rules.moves import Move
from games.rules.refusal import Refusal
from games.rules.rounds import moves as rounds
from games.rules.state import GM, Play
from games.rules.translatable import _
from games.rules.turn import Turn, require_able, require_somebody

MOST_PENDING = 5  # The most checks that one hero can have waiting to be rolled.


def must_ask(play: Play) -> bool:
    return bool(play.context.settings["asking"])


def _begin(turn: Turn, pending: Pending) -> None:
    require_able(turn, (pending.hero,))
    if sum(other.hero == pending.hero for other in state.lone(turn.play)) >= MOST_PENDING:
        message = _("A character can have %(most)s checks waiting. Roll or cancel one first.")
        raise Refusal("too_many", message, most=MOST_PENDING)
    state.put(turn, pending)
    turn.show_under(pending.id)


class Propose(Choosing, Move):
    kind, label, rule, offered = "propose", _("Propose a check"), "H3", True
    brings_dice = True

    text: str = ""
    at_once: bool = False

    def run(self, turn: Turn) -> None:
        attempt, asks = self.attempt(turn.play, self.seat), must_ask(turn.play)
        pending = Pending(turn.next_id(), self.seat, attempt, self.text)
        _begin(turn, replace(pending, agreed=not asks, proposed=True, at_once=self.at_once))
        kind = "proposed" if asks else "attempted"
        turn.announce(kind, self.seat, skill=attempt.described, text=self.text)
        if self.text:
            posting.posted(turn, self.seat)


class Call(Choosing, Move):
    kind, label, rule, offered = "call", _("Call for a check"), "H3", True
    brings_dice = True

    heroes: tuple[int, ...] = ()
    text: str = ""

    def run(self, turn: Turn) -> None:
        require_somebody(self.heroes)
        require_able(turn, self.heroes)
        for hero in dict.fromkeys(self.heroes):
            attempt = self.attempt(turn.play, hero)
            _begin(turn, Pending(turn.next_id(), hero, attempt, self.text))
            turn.emit("called", hero, skill=attempt.described, text=self.text)


class Declare(Choosing, rounds.Declare):
    def plan(self, turn: Turn) -> dict[str, Any]:
        play, old = turn.play, state.declared(turn.play).get(self.seat)
        earlier = (p for p in state.checks_in(play).pending if p.step and p.hero == self.seat)
        state.drop(turn, *(pending.id for pending in earlier))
        if not self.wants_check:
            return super().plan(turn)
        attempt = self.attempt(play, self.seat, old.attempt if old else None)
        if old and old.attempt.terms == attempt.terms:
            state.put(turn, old)
        else:
            # A player's check needs the GM's approval if the GM already amended it this round,
            # or if the campaign requires approval and the player set a difficulty or a bonus.
            favoured = attempt.advantage > 0 or attempt.modifier > 0
            asks = must_ask(play) and (favoured or attempt.check.difficulty is not None)
            asks = asks or Amendment(play.fight.step, self.seat) in state.checks_in(play).amended
            pending = Pending(turn.next_id(), self.seat, attempt, agreed=not asks)
            state.put(turn, replace(pending, step=play.fight.step))
        return {"roll": "", "skill": attempt.described}


class Agree(Choosing, Move):
    kind, label, rule, urgency = "agree", _("Agree to the check"), "H3", 1

    def run(self, turn: Turn) -> None:
        old = state.find(turn.play, self.target_id)
        attempt = self.attempt(turn.play, old.hero, old.attempt)
        same = attempt.terms == old.attempt.terms
        if same and old.agreed:
            return
        new = old if same else replace(old, at_once=False, edition=old.edition + 1)
        state.put(turn, replace(new, attempt=attempt, agreed=True))
        if old.step and not same:
            turn.set_part(old.hero, skill=attempt.described, ready=False)
            amended = (*state.checks_in(turn.play).amended, Amendment(old.step, old.hero))
            turn.set_ruleset_state(
                amended=tuple(dict.fromkeys(each for each in amended if each.step == old.step))
            )
        turn.show_under(old.step or old.id)
        turn.emit("agreed" if same else "amended", old.hero, skill=attempt.described)
        turn.tell([old.hero])


class Cancel(Move):
    kind, label, rule, urgency = "cancel_check", _("Cancel the check"), "H3", 3

    def run(self, turn: Turn) -> None:
        pending = state.find(turn.play, self.target_id)
        state.drop(turn, pending.id)
        turn.show_under(pending.id)
        kind = "check_cancelled" if self.seat == GM else "check_withdrawn"
        turn.announce(kind, pending.hero, skill=pending.attempt.title)
        turn.tell([pending.hero])


class Roll(rounds.Roll):
    """Rolls a pending check or, if `target_id` is 0, the dice formulas that the hero declared."""

    rule = "H3"

    def run(self, turn: Turn) -> None:
        if not self.target_id:
            super().run(turn)
            return
        pending = state.find(turn.play, self.target_id)
        attempt = state.as_it_stands(turn.play, self.seat, pending.attempt)
        throw, outcome = attempt.roll(turn.dice)
        step_id = pending.step or pending.id
        turn.announce_roll(
            self.seat,
            step_id,
            attempt.pool,
            throw,
            label=attempt.title,
            verdict=outcome.tone,
            outcome=outcome.name,
            outcome_text=outcome.text,
        )
        cost = _change_track(turn, self.seat, step_id, outcome)
        state.drop(turn, pending.id)
        # In a round, the GM narrates once at its end rather than after each roll.
        if outcome.narrator == "player" or not pending.step:
            narrator = self.seat if outcome.narrator == "player" else GM
            about = f"{outcome.name} · {pending.purpose or attempt.title}"
            turn.owe("outcome", (narrator,), step_id, about, self.seat, outcome.text)
        if not pending.step:
            others = (r for r in state.checks_in(turn.play).rolled if r.pending.hero != self.seat)
            turn.set_ruleset_state(rolled=(*others, Rolled(pending, cost)))
            return
        if cost.change:
            turn.note_cost(step_id, cost)
        rounds.has_rolled(turn, self.seat)


def _change_track(turn: Turn, hero: int, step_id: int, outcome: Outcome) -> TrackCost:
    """Apply the outcome to its track. Returns the actual change, which the track's range limits."""
    track = state.definition_of(turn.play).track(outcome.track)
    if track is None:
        return TrackCost(hero)
    before = turn.hero(hero).tracks[track.key].value
    turn.add_to_track(hero, track.key, outcome.change)
    after = turn.hero(hero).tracks[track.key].value
    kind = "track_hurt" if outcome.tone in ("failure", "mixed") else "track_moved"
    kind = kind if after != before else "track_at_end"
    turn.emit(kind, hero, step_id, track=track.name, before=before, after=after)
    return TrackCost(hero, track=track.key, change=after - before)


class RewindCheck(Move):
    kind, label, rule, rewinds = "rewind_check", _("Rewind a check"), "rewind", True

    reason: str = ""

    def run(self, turn: Turn) -> None:
        rolled = state.checks_in(turn.play).rolled
        past = next(past for past in rolled if past.pending.id == self.target_id)
        strike_out(turn, "check_rewound", self.target_id, self.reason, past.pending.hero)
        turn.tell([past.pending.hero])
        turn.set_ruleset_state(rolled=tuple(other for other in rolled if other != past))
        fresh = turn.next_id()
        turn.refund(past.cost, fresh)
        state.put(turn, replace(past.pending, id=fresh, at_once=False))


MOVES = (Propose, Call, Declare, Agree, Cancel, Roll, RewindCheck)
