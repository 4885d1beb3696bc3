"""What other heroes do about a check: helping it, and opposing it."""

from dataclasses import replace

from games.rules.homebrew import standing, state
from games.rules.homebrew.choosing import Choosing, vet_price
from games.rules.homebrew.dice import Attempt
from games.rules.homebrew.state import Pending
from games.rules.moves import REQUEST, Move
from games.rules.refusal import Refusal
from games.rules.rounds import moves as rounds
from games.rules.state import Play
from games.rules.translatable import _
from games.rules.turn import Turn


def helpers(play: Play, hero: int, attempt: Attempt) -> list[int]:
    """The allies who are at hand, and could pay for helping a hero's check."""
    if not (attempt.check.help and hero in play.heroes):
        return []
    busy = (hero, attempt.target if attempt.check.opposed else 0)
    allies = (pk for pk in play.able if pk not in busy and play.heroes[pk].at_hand)
    unpaid = {pk: standing.unpayable(play, attempt, hero, pk) for pk in allies}
    return [pk for pk, price in unpaid.items() if not price or price.hero != pk]


def ask_for_help(turn: Turn, check_id: int, ally: int) -> None:
    pending = state.find(turn.play, check_id)
    if not ally or ally in (pending.asked, pending.helper):
        return
    if ally not in helpers(turn.play, pending.hero, pending.attempt):
        raise Refusal("no_ally", _("That character cannot help with this now."))
    state.put(turn, replace(pending, asked=ally))
    turn.show_under(pending.block)
    turn.announce("help_asked", pending.hero, heroes=(ally,))


def give_up(turn: Turn, pending: Pending) -> None:
    """Drop a check unrolled. In an open round its hero declares again; a locked one goes on."""
    state.drop(turn, pending.id)
    if pending.step and pending.hero in turn.play.heroes:
        turn.set_part(pending.hero, skill="", ready=False)
        if turn.play.fight.locked:
            rounds.has_rolled(turn, pending.hero)


class Help(Move):
    kind, label, rule, urgency, offered = "help", _("Help with a check"), "H9", 2, True
    owed_as, fleeting = REQUEST, True

    agree: bool = True

    def run(self, turn: Turn) -> None:
        pending = state.find(turn.play, self.target_id)
        if self.agree:
            vet_price(turn.play, pending.hero, replace(pending.attempt, chosen=()), self.seat)
            asked, helper = 0, self.seat
        else:
            asked, helper = (0 if pk == self.seat else pk for pk in (pending.asked, pending.helper))
        state.put(turn, replace(pending, asked=asked, helper=helper))
        turn.show_under(pending.block)
        # The line stands in the roller's row, as a helper rolls nothing and so gets none.
        turn.announce("helps" if self.agree else "no_help", pending.hero, heroes=(self.seat,))
        turn.tell([pending.hero])


class Oppose(Choosing, Move):
    kind, label, rule, urgency = "oppose", _("Answer an opposed check"), "H12", 1
    owed_as = REQUEST

    agree: bool = True

    def run(self, turn: Turn) -> None:
        pending = state.find(turn.play, self.target_id)
        turn.show_under(pending.block)
        turn.announce("consented" if self.agree else "declined", self.seat)
        if self.agree:
            rival = self.rival(turn.play, pending.attempt, pending.rival)
            state.put(turn, replace(pending, rival=rival, consented=True))
        else:
            turn.tell([pending.hero])
            give_up(turn, pending)


MOVES = (Help, Oppose)
