"""The moves that set a check up: proposing, calling, declaring, agreeing and cancelling."""

from dataclasses import replace
from typing import Any

from games.rules.frame import posting
from games.rules.homebrew import allies, standing, state
from games.rules.homebrew.checks import BY_GM
from games.rules.homebrew.choosing import Choosing, vet, vet_target, with_usual_clock
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.state import Amendment, Pending
from games.rules.moves import Move
from games.rules.refusal import Refusal
from games.rules.rounds import moves as rounds
from games.rules.state import GM, Play
from games.rules.translatable import _
from games.rules.turn import Turn, require_able, require_somebody

MOST_PENDING = 5  # The most checks that one hero can have waiting to be rolled.


def new_check(turn: Turn, form: Choosing, hero: int, attempt: Attempt, **more: Any) -> Pending:
    vet(turn.play, hero, attempt)
    return Pending(turn.next_id(), hero, attempt, rival=form.rival(turn.play, attempt), **more)


def begin(turn: Turn, pending: Pending) -> None:
    if sum(other.hero == pending.hero for other in state.lone(turn.play)) >= MOST_PENDING:
        message = _("A character can have %(most)s checks waiting. Roll or cancel one first.")
        raise Refusal("too_many", message, most=MOST_PENDING)
    state.put(turn, pending)
    turn.show_under(pending.id)


def told(play: Play, pending: Pending) -> dict[str, Any]:
    """What an event says of a check."""
    target = pending.attempt.target
    return {"skill": standing.described(play, pending), **({"target": target} if target else {})}


def _tell_offer(turn: Turn, pending: Pending, earlier: Attempt | None = None) -> None:
    if (offer := pending.attempt.offer) and offer != (earlier and earlier.offer):
        turn.emit("offered", pending.hero, amount=f"{offer.amount:+}", note=offer.text)


class Propose(Choosing, Move):
    kind, label, rule, offered = "propose", _("Propose a check"), "H3", True
    brings_dice = True

    text: str = ""
    at_once: bool = False

    def run(self, turn: Turn) -> None:
        attempt = self.attempt(turn.play, self.seat)
        asks = standing.must_ask(turn.play, attempt)
        pending = new_check(turn, self, self.seat, attempt, purpose=self.text, proposed=True)
        begin(turn, replace(pending, agreed=not asks, at_once=self.at_once))
        kind = "proposed" if asks else "attempted"
        turn.announce(kind, self.seat, **told(turn.play, pending), text=self.text)
        allies.ask_for_help(turn, pending.id, self.ask)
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
            attempt = self.attempt(turn.play, hero, by=(BY_GM,))
            begin(turn, pending := new_check(turn, self, hero, attempt, purpose=self.text))
            turn.emit("called", hero, **told(turn.play, pending), text=self.text)
            _tell_offer(turn, pending)


def holds_the_lock(play: Play, hero: int, attempt: Attempt) -> bool:
    """Whether a declared check needs the GM's approval before its round can lock by itself."""
    if Amendment(play.fight.step, hero) in state.checks_in(play).amended:
        return True
    asking, favoured = (
        play.context.settings["asking"],
        attempt.advantage > 0 or attempt.modifier > 0,
    )
    return bool(asking) and (standing.gm_chooses(play, attempt) or (favoured and asking is True))


def give_usual_clocks(turn: Turn) -> None:
    """A lock agrees to the checks that the GM has not opened, as their forms would have begun."""
    for pending in state.at_step(turn.play, turn.play.fight.step):
        if not pending.agreed:
            state.put(turn, replace(pending, attempt=with_usual_clock(turn.play, pending.attempt)))


class Declare(Choosing, rounds.Declare):
    def plan(self, turn: Turn) -> dict[str, Any]:
        play, old = turn.play, state.declared(turn.play).get(self.seat)
        state.drop_declared(turn, self.seat)
        if not self.wants_check:
            return super().plan(turn)
        attempt = self.attempt(play, self.seat, old.attempt if old else None)
        vet(play, self.seat, attempt)
        if old and old.attempt.terms == attempt.terms:
            pending = replace(old, attempt=attempt)
        else:
            agreed = not holds_the_lock(play, self.seat, attempt)
            pending = new_check(turn, self, self.seat, attempt, agreed=agreed, step=play.fight.step)
        state.put(turn, pending)
        return {"roll": "", "skill": standing.described(play, pending)}

    def run(self, turn: Turn) -> None:
        super().run(turn)
        if pending := state.declared(turn.play).get(self.seat):
            allies.ask_for_help(turn, pending.id, self.ask)


class Agree(Choosing, Move):
    kind, label, rule, urgency = "agree", _("Agree to the check"), "H3", 1

    def run(self, turn: Turn) -> None:
        old = state.find(turn.play, self.target_id)
        attempt = self.attempt(turn.play, old.hero, old.attempt, by=(BY_GM,))
        vet_target(turn.play, old.hero, attempt)
        same = attempt.is_like(old.attempt)
        # A hero who has agreed to oppose the check has chosen their own stat.
        rival = old.rival if same and old.consented else self.rival(turn.play, attempt, old.rival)
        new = replace(old, attempt=attempt, rival=rival, agreed=True)
        if same and old.agreed:
            state.put(turn, new)
            return
        if not same:
            new = replace(new, at_once=False, edition=old.edition + 1, consented=False)
            new = new if attempt.check == old.attempt.check else replace(new, asked=0, helper=0)
        state.put(turn, new)
        if old.step and not same:
            turn.set_part(old.hero, skill=standing.described(turn.play, new), ready=False)
            amended = (*state.checks_in(turn.play).amended, Amendment(old.step, old.hero))
            turn.set_ruleset_state(
                amended=tuple(dict.fromkeys(each for each in amended if each.step == old.step))
            )
        turn.show_under(old.block)
        turn.emit(
            "agreed" if same else "amended", old.hero, **({} if same else told(turn.play, new))
        )
        turn.tell([old.hero])
        _tell_offer(turn, new, old.attempt)


class Cancel(Move):
    kind, label, rule, urgency = "cancel_check", _("Cancel the check"), "H3", 3

    def run(self, turn: Turn) -> None:
        pending = state.find(turn.play, self.target_id)
        kind = "check_cancelled" if self.seat == GM else "check_withdrawn"
        turn.show_under(pending.block)
        if standing.has_lost_someone(turn.play, pending):
            turn.emit("check_lapsed", pending.hero if turn.play.sheet(pending.hero) else GM)
            if pending.step and pending.hero not in turn.play.heroes:
                turn.conceal()  # Players do not know what an NPC has declared.
        else:
            turn.announce(kind, pending.hero, skill=pending.attempt.title)
        turn.tell([pending.hero])
        allies.give_up(turn, pending)


MOVES = (Propose, Call, Declare, Agree, Cancel)
