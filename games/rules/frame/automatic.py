"""Moves made automatically, including those that follow from a missed deadline or an absence."""

from collections.abc import Iterator

from games.rules.frame import options, posting
from games.rules.frame.conflict import Consent
from games.rules.frame.narration import PassNarration
from games.rules.frame.open_phase import Lock
from games.rules.frame.ruleset import with_conflicts
from games.rules.moves import BY_ITSELF, Move
from games.rules.ruleset import RuleSet
from games.rules.state import GM, Play


def automatic_moves(play: Play, rules: RuleSet) -> Iterator[Move]:
    yield from rules.automatic(play)
    if play.conflict and not play.conflict.locked:
        for part in play.active():
            if not part.consented and (by := play.absence(part.hero, play.fight.step)):
                yield Consent(part.hero, by=by, agree=False)
        if _locks_itself(play) and not with_conflicts(rules).unagreed(play):
            yield Lock(GM, by=BY_ITSELF, without_silent=True)
    for debt in play.debts:
        for seat in debt.seats:
            if seat != GM and (by := play.absence(seat, debt.id)):
                yield PassNarration(seat, by=by)
    yield from posting.automatic(play)


def _locks_itself(play: Play) -> bool:
    every_side_present = all(map(play.present, play.fight.sides))
    return play.locks_when_ready and every_side_present and options.ready_to_lock(play)
