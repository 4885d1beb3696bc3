"""The GM's rolls for NPCs, and the order in which a round resolves."""

from games.rules.homebrew import formulas, moves, standing, state
from games.rules.homebrew.checks import BY_GM, BY_PLAYER
from games.rules.homebrew.choosing import Choosing
from games.rules.homebrew.effects import numbers_of
from games.rules.moves import Move
from games.rules.notation.amounts import roll_amount
from games.rules.rounds import moves as rounds
from games.rules.translatable import _
from games.rules.turn import Turn

BOTH_SIDES = (BY_GM, BY_PLAYER)


class RollForNpc(Choosing, Move):
    """Its `target_id` is the NPC. The check is rolled by itself, once any rival has agreed."""

    kind, label, rule = "npc_check", _("Roll for an NPC"), "H7"

    def run(self, turn: Turn) -> None:
        attempt = self.attempt(turn.play, self.target_id, by=BOTH_SIDES)
        moves.begin(turn, pending := moves.new_check(turn, self, self.target_id, attempt))
        turn.emit("npc_tries", pending.hero, **moves.told(turn.play, pending))


class DeclareForNpc(Choosing, Move):
    """Says what an NPC will roll when the round comes to it. Players do not see it before."""

    kind, label, rule, urgency, offered = "npc_turn", _("Declare for an NPC"), "H13", 2, True

    def run(self, turn: Turn) -> None:
        npc, conflict = self.target_id, turn.play.fight
        state.drop_declared(turn, npc)
        if self.wants_check:
            attempt = self.attempt(turn.play, npc, by=BOTH_SIDES)
            state.put(turn, moves.new_check(turn, self, npc, attempt, step=conflict.step))
        elif conflict.locked:
            rounds.has_rolled(turn, npc)
        else:
            turn.set_conflict(npcs=tuple(other for other in conflict.npcs if other != npc))


def order_round(turn: Turn) -> tuple[int, ...]:
    """Works out everyone's initiative. Heroes take ties, and then whoever declared first."""
    play, conflict = turn.play, turn.play.fight
    if not (initiative := state.definition_of(play).initiative):
        return ()
    parts = sorted((part for part in play.active() if part.declared), key=lambda p: p.declared)
    npcs, scores = [npc for npc in conflict.npcs if npc in play.npcs], {}
    for hero in (*(part.hero for part in parts), *npcs):
        values = numbers_of(play, hero)
        scores[hero], working = roll_amount(formulas.parsed(initiative), values, turn.dice)
        if working:
            turn.emit("initiative", hero, conflict.step, score=scores[hero], working=working)
            if standing.is_secret(play, hero):
                turn.conceal()
    if order := sorted(scores, key=lambda hero: -scores[hero]):
        turn.emit("round_ordered", step_id=conflict.step, seats=order)
    return tuple(hero for hero in order if hero in npcs or play.part_of(hero).due)


MOVES = (RollForNpc, DeclareForNpc)
