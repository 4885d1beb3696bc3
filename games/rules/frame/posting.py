"""Turns to post. They say whose post is awaited and block nobody, and they rest during a conflict.

A scene takes turns in one of three ways: the GM and then everyone, in a posting order, or freely.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace

from games.rules.moves import BY_ABSENCE, BY_DEADLINE, TURN, Move, Option
from games.rules.refusal import Refusal
from games.rules.ruleset import RuleSet
from games.rules.state import FREELY, GM, GM_FIRST, IN_ORDER, Owed, Play, Posting, Turns
from games.rules.translatable import _
from games.rules.turn import Turn

NOBODY = -1
WAYS = {GM_FIRST: _("The GM, then everyone"), IN_ORDER: _("In order"), FREELY: _("Freely")}
# The seats of a posting order that no GM has arranged: the GM, and then the cast as it stands.
UNARRANGED = (GM,)


def own_way(play: Play) -> str:
    """The way that a GM has chosen for this scene, or "" if it follows its campaign's."""
    # Older releases stored a posting order without naming the way.
    is_arranged = play.posting and play.posting.seats != UNARRANGED
    return play.way or (IN_ORDER if is_arranged else "")


def way_of(play: Play) -> str:
    return own_way(play) or play.context.turns


def order(play: Play) -> tuple[int, ...]:
    return play.posting.among(play.heroes) if play.posting else ()


def are_resting(play: Play) -> bool:
    return play.conflict is not None or play.context.in_person


def owed_turns(play: Play) -> tuple[Owed, ...]:
    """The turns that are yet to be taken, those of absent players included."""
    if are_resting(play):
        return ()
    if play.posting:
        current = Owed(play.posting.current, play.posting.turn)
        return (current,) if current.hero in order(play) else ()
    return tuple(owed for owed in play.turns.owed if owed.hero in play.heroes) if play.turns else ()


def whose_turn(play: Play) -> int | None:
    """The seat that a posting order has reached."""
    return play.posting.current if play.posting and not are_resting(play) else None


def next_in_order(play: Play) -> int | None:
    """The next other seat in the posting order that can post, skipping the absent."""
    seats = order(play)
    if not play.posting or play.posting.current not in seats:
        return None
    place = seats.index(play.posting.current)
    return next((s for s in seats[place + 1 :] + seats[:place] if _can_post(play, s)), None)


def answerers(play: Play) -> list[int]:
    """The heroes whom a GM's post awaits: one for each player."""
    able = [hero.id for hero in play.heroes.values() if hero.may_write and not hero.unclaimed]
    return [hero for hero in able if hero == next(h for h in able if h in play.played_with(hero))]


def _can_post(play: Play, seat: int) -> bool:
    return seat == GM or (play.heroes[seat].may_write and play.heroes[seat].at_hand)


def _is_absent(play: Play, owed: Owed) -> bool:
    if owed.hero == GM:
        return False
    is_away = play.absence(owed.hero, owed.matter) == BY_ABSENCE
    return is_away or not play.heroes[owed.hero].may_write


def _falls_to_gm(play: Play) -> bool:
    """Whether no player is left to take a turn. If all are away, the scene waits for them."""
    played = [hero for hero in play.heroes.values() if not hero.unclaimed]
    owed, is_deserted = owed_turns(play), played and all(hero.away for hero in played)
    return all(_is_absent(play, each) for each in owed) and not (owed and is_deserted)


def _is_busy(play: Play, rules: RuleSet, seat: int) -> bool:
    """Whether a seat's player has narration, a check or a talent to see through first."""
    busy = {seat for debt in play.debts for seat in debt.seats}
    busy |= {each.hero for each in rules.open_checks(play)} | {use.hero for use in play.talent_uses}
    return not busy.isdisjoint(play.played_with(seat))


def _pass_on(turn: Turn) -> None:
    """Move the posting order on. If nobody else can post, the same seat gets a new turn."""
    posting, following = turn.play.posting, next_in_order(turn.play)
    assert posting is not None
    current = posting.current if following is None else following
    turn.set(posting=replace(posting, current=current, turn=turn.next_id()))


def begin(turn: Turn) -> None:
    """Start the turns afresh, with the GM's."""
    turn.set(turns=Turns(turn.next_id()))
    reconcile(turn)


def posted(turn: Turn, seat: int, not_next: Collection[int] = ()) -> None:
    """Take a seat's turn. A GM's post awaits every player but those of the heroes `not_next`."""
    if turn.play.conflict and turn.play.turns:
        return
    running = turn.play.turns.owed if turn.play.turns else ()
    if seat == GM:
        begin(turn)
        heroes = answerers(turn.play) if way_of(turn.play) == GM_FIRST else []
        kept = {hero: owed for owed in running for hero in turn.play.played_with(owed.hero)}
        wanted = (hero for hero in heroes if turn.play.played_with(hero).isdisjoint(not_next))
        owed = tuple(kept.get(hero) or Owed(hero, turn.next_id()) for hero in wanted)
    else:
        owed = tuple(each for each in running if each.hero not in turn.play.played_with(seat))
    if turn.play.turns:
        turn.set(turns=replace(turn.play.turns, owed=owed))
    if whose_turn(turn.play) == seat:
        _pass_on(turn)


def welcome(turn: Turn, hero: int) -> None:
    """Await a post from a hero who has come in after the GM's."""
    turns = turn.play.turns
    if turns and not turn.play.conflict and way_of(turn.play) == GM_FIRST:
        owed = Owed(hero, turn.next_id())
        turn.set(turns=replace(turns, owed=(*turns.owed, owed)))


def _with_able_hero(play: Play, owed: Owed) -> Owed:
    """Moves a player's turn to another of their heroes, if the one who had it cannot take it."""
    if play.heroes[owed.hero].may_write:
        return owed
    others = (hero for hero in answerers(play) if hero in play.played_with(owed.hero))
    return replace(owed, hero=next(others, owed.hero))


def reconcile(turn: Turn) -> None:
    """Bring the stored turns into line with the scene's way, its cast and its conflict."""
    play, turns, way = turn.play, turn.play.turns, way_of(turn.play)
    if turns is None:
        return
    here = () if play.conflict else (each for each in turns.owed if each.hero in play.heroes)
    owed = tuple(_with_able_hero(play, each) for each in here)
    # When the way changes, whoever was awaited keeps their turn, and so its deadline.
    if way == IN_ORDER and not play.posting:
        first = owed[0] if owed else Owed(GM, turns.number)
        turn.set(posting=Posting(UNARRANGED, (), first.hero, first.matter))
    elif way != IN_ORDER and play.posting:
        owed = tuple(each for each in owed_turns(play) if each.hero != GM)
        turn.set(posting=None)
    if (owed := owed if way == GM_FIRST else ()) != turns.owed:
        turn.set(turns=replace(turns, owed=owed))
    # Once the turn is the GM's, an absent player who comes back does not take it away.
    if owed and not are_resting(play) and _falls_to_gm(turn.play):
        turn.set(turns=replace(turns, owed=()))


def depart(turn: Turn, hero: int) -> None:
    posting, others = turn.play.posting, [seat for seat in order(turn.play) if seat != hero]
    if posting and len(others) < 2:
        turn.set(posting=None)
    elif posting and posting.current == hero:
        following = next_in_order(turn.play)
        current = others[0] if following is None else following
        turn.set(posting=replace(posting, current=current, turn=turn.next_id()))


class SetTurns(Move):
    kind, label, rule = "set_turns", _("Turns and posting order"), "S8"
    way: str = IN_ORDER
    seats: tuple[int, ...] = ()

    def run(self, turn: Turn) -> None:
        if self.way not in WAYS:
            raise Refusal("no_way", _("Choose how the turns go."))
        if self.way == IN_ORDER:
            self._arrange(turn)
        elif self.way != way_of(turn.play):
            turn.emit("order_ended" if self.way == FREELY else "gm_leads")
        turn.set(way=self.way)
        if turn.play.turns is None:
            begin(turn)

    def _arrange(self, turn: Turn) -> None:
        seats, heroes = tuple(seat for seat in self.seats if seat != NOBODY), turn.play.heroes
        if len(set(seats)) < len(seats):
            raise Refusal("twice", _("Someone is in the order twice."))
        if len(seats) < 2:
            raise Refusal("nobody", _("An order needs at least two."))
        if not set(seats) <= {GM, *heroes}:
            raise Refusal("stale", _("Someone you chose has left the scene."))
        left_out = tuple(hero for hero in heroes if hero not in seats)
        running = {owed.hero: owed.matter for owed in owed_turns(turn.play)}
        number = running.get(seats[0]) or turn.next_id()
        turn.set(posting=Posting(seats, left_out, seats[0], number))
        turn.emit("order_set", seats=seats)


class TakeTurn(Move):
    """The seat's turn to post. A post takes the turn; making this move passes it instead."""

    kind, label, rule, urgency = "turn", _("Write the next post"), "S8", 5
    owed_as = TURN

    not_next: tuple[int, ...] = ()  # The heroes whose answer a GM's pass does not await.

    def run(self, turn: Turn) -> None:
        turn.announce("turn_passed", self.seat)
        posted(turn, self.seat, self.not_next)


class SkipTurn(Move):
    kind, label, rule = "skip_turn", _("Skip a turn"), "S8"

    def run(self, turn: Turn) -> None:
        seat = whose_turn(turn.play) or GM
        turn.emit("turn_skipped", seat)
        turn.tell([seat])
        _pass_on(turn)


def options(play: Play, rules: RuleSet) -> Iterator[Option]:
    if are_resting(play) or not play.heroes:
        return
    yield Option(GM, SetTurns.kind)
    for owed in owed_turns(play):
        seat, moment = owed.hero, str(owed.matter)
        due = (seat == GM or play.heroes[seat].may_write) and not _is_busy(play, rules, seat)
        yield Option(seat, TakeTurn.kind, awaited=due, moment=moment, matter=owed.matter)
        if play.posting and seat != GM:
            yield Option(GM, SkipTurn.kind, moment=moment)
    in_hand = play.debts or play.talent_uses or rules.pending(play)
    if play.turns and way_of(play) != FREELY and not in_hand and _falls_to_gm(play):
        number = play.turns.number
        yield Option(GM, TakeTurn.kind, awaited=True, moment=str(number), matter=number)


def automatic(play: Play) -> Iterator[Move]:
    for owed in owed_turns(play):
        if owed.hero != GM and play.absence(owed.hero, owed.matter) == BY_DEADLINE:
            yield TakeTurn(owed.hero, by=BY_DEADLINE)
        elif _is_absent(play, owed) and next_in_order(play) is not None:
            yield TakeTurn(owed.hero, by=BY_ABSENCE)


def form_values(play: Play) -> dict[str, object]:
    """The values of the form that sets the turns. Saving it unchanged skips nobody."""
    seats = order(play) or (*play.heroes, GM)
    current = next((owed.hero for owed in owed_turns(play)), None)
    place = seats.index(current) if current in seats else 0
    unseated = [NOBODY] * (len(play.heroes) + 1 - len(seats))
    return {"way": way_of(play), "seats": [*seats[place:], *seats[:place], *unseated]}


MOVES = (SetTurns, TakeTurn, SkipTurn)
