from dataclasses import dataclass, replace

from games.rules.homebrew.definition import Definition, Stat, definition_in
from games.rules.homebrew.dice import Attempt
from games.rules.state import Cost, Play
from games.rules.turn import Turn


@dataclass(frozen=True)
class Pending:
    id: int
    hero: int
    attempt: Attempt
    purpose: str = ""
    agreed: bool = True
    proposed: bool = False
    at_once: bool = False
    edition: int = 0
    step: int = 0  # The step id of the round that the check is declared for; 0 outside a round.


@dataclass(frozen=True)
class TrackCost(Cost):
    track: str = ""
    change: int = 0

    def refund(self, turn: Turn) -> None:
        if self.track in turn.hero(self.hero).tracks:
            turn.add_to_track(self.hero, self.track, -self.change)


@dataclass(frozen=True)
class Rolled:
    pending: Pending
    cost: TrackCost


@dataclass(frozen=True)
class Amendment:
    """A record that the GM changed a hero's declared check in this round."""

    step: int
    hero: int


@dataclass(frozen=True)
class Checks:
    pending: tuple[Pending, ...] = ()
    rolled: tuple[Rolled, ...] = ()  # Each hero's latest check outside a round, kept for a rewind.
    amended: tuple[Amendment, ...] = ()


def definition_of(play: Play) -> Definition:
    return definition_in(play.context.settings)


def checks_in(play: Play) -> Checks:
    return play.ruleset_state


def lone(play: Play) -> list[Pending]:
    return [pending for pending in checks_in(play).pending if not pending.step]


def declared(play: Play) -> dict[int, Pending]:
    """The checks declared for the current round, by hero. Earlier rounds' leftovers are ignored."""
    if play.conflict is None:
        return {}
    declaring = {part.hero for part in play.active() if part.declared}
    of_round = (p for p in checks_in(play).pending if p.step == play.fight.step)
    return {pending.hero: pending for pending in of_round if pending.hero in declaring}


def find(play: Play, check_id: int) -> Pending:
    rolled = (past.pending for past in checks_in(play).rolled)
    return next(p for p in (*checks_in(play).pending, *rolled) if p.id == check_id)


def put(turn: Turn, pending: Pending) -> None:
    by_id = {each.id: each for each in checks_in(turn.play).pending} | {pending.id: pending}
    turn.set_ruleset_state(pending=tuple(by_id.values()))


def drop(turn: Turn, *ids: int) -> None:
    turn.set_ruleset_state(
        pending=tuple(p for p in checks_in(turn.play).pending if p.id not in ids)
    )


def as_it_stands(play: Play, hero: int, attempt: Attempt) -> Attempt:
    track = play.heroes[hero].tracks.get(Stat(attempt.stat, "").key)
    return replace(attempt, rating=track.value) if track else attempt
