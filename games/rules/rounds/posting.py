"""A posting order says whose post is awaited, but blocks nobody. It pauses during a round."""

from collections.abc import Iterator
from dataclasses import replace

from games.rules.moves import BY_ABSENCE, BY_DEADLINE, TURN, Move, Option
from games.rules.refusal import Refusal
from games.rules.state import GM, Play, Posting
from games.rules.translatable import _
from games.rules.turn import Turn

NOBODY = -1


def order(play: Play) -> tuple[int, ...]:
    return play.posting.among(play.heroes) if play.posting else ()


def whose_turn(play: Play) -> int | None:
    return play.posting.current if play.posting and not play.conflict else None


def _can_post(play: Play, seat: int) -> bool:
    return seat == GM or (play.heroes[seat].able and play.heroes[seat].at_hand)


def _next_seat(play: Play, after: int) -> int | None:
    """The next other seat in the order that can post, skipping the absent, or None."""
    seats = order(play)
    place = seats.index(after)
    return next((s for s in seats[place + 1 :] + seats[:place] if _can_post(play, s)), None)


def pass_on(turn: Turn) -> None:
    """Give the turn to the next seat. If nobody else can post, the same seat gets a new turn."""
    posting = turn.play.posting
    assert posting is not None
    following = _next_seat(turn.play, posting.current)
    current = posting.current if following is None else following
    turn.set(posting=replace(posting, current=current, turn=turn.next_id()))


def depart(turn: Turn, hero: int) -> None:
    posting, others = turn.play.posting, [seat for seat in order(turn.play) if seat != hero]
    if posting and len(others) < 2:
        turn.set(posting=None)
    elif posting:
        following = _next_seat(turn.play, hero) if posting.current == hero else posting.current
        current = others[0] if following is None else following
        number = posting.turn if current == posting.current else turn.next_id()
        turn.set(posting=replace(posting, current=current, turn=number))


class SetOrder(Move):
    kind, label, rule = "set_order", _("Set a posting order"), "posting"

    turns: tuple[int, ...] = ()

    def run(self, turn: Turn) -> None:
        seats, heroes = tuple(seat for seat in self.turns if seat != NOBODY), turn.play.heroes
        if len(set(seats)) < len(seats):
            raise Refusal("twice", _("Someone is in the order twice."))
        if len(seats) < 2:
            raise Refusal("nobody", _("An order needs at least two."))
        if not set(seats) <= {GM, *heroes}:
            raise Refusal("stale", _("Someone you chose has left the scene."))
        left_out = tuple(hero for hero in heroes if hero not in seats)
        turn.set(posting=Posting(seats, left_out, seats[0], turn.next_id()))
        turn.emit("order_set", seats=seats)


class EndOrder(Move):
    kind, label, rule = "end_order", _("End the posting order"), "posting"

    def run(self, turn: Turn) -> None:
        turn.set(posting=None)
        turn.emit("order_ended")


class TakeTurn(Move):
    """The seat's turn to post. A post completes the turn; making this move passes it instead."""

    kind, label, rule, urgency = "turn", _("Write the next post"), "posting", 5
    owed_as = TURN

    def run(self, turn: Turn) -> None:
        turn.announce("turn_passed", self.seat)
        pass_on(turn)


class SkipTurn(Move):
    kind, label, rule = "skip_turn", _("Skip a turn"), "posting"

    def run(self, turn: Turn) -> None:
        seat = whose_turn(turn.play) or GM
        turn.emit("turn_skipped", seat)
        turn.tell([seat])
        pass_on(turn)


def options(play: Play) -> Iterator[Option]:
    if play.heroes and not play.conflict:
        yield Option(GM, SetOrder.kind)
    if play.posting:
        yield Option(GM, EndOrder.kind)
    if play.posting and (seat := whose_turn(play)) in order(play):
        moment = str(play.posting.turn)
        able = not seat or play.heroes[seat].able
        yield Option(
            play.posting.current,
            TakeTurn.kind,
            awaited=able,
            moment=moment,
            matter=play.posting.turn,
        )
        if seat != GM:
            yield Option(GM, SkipTurn.kind, moment=moment)


def automatic(play: Play) -> Iterator[Move]:
    seat = whose_turn(play)
    if not (play.posting and seat and seat in order(play)):
        return
    by = play.absence(seat, play.posting.turn) if play.heroes[seat].able else BY_ABSENCE
    if by == BY_DEADLINE or (by and _next_seat(play, seat) is not None):
        yield TakeTurn(seat, by=by)


MOVES = (SetOrder, EndOrder, TakeTurn, SkipTurn)
