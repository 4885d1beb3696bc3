"""What anyone may see of the checks under way, the order of a round and the shared sheet."""

from dataclasses import dataclass

from games.rules.homebrew import outlook, standing, state
from games.rules.homebrew.state import Pending
from games.rules.state import PARTY, Play
from games.rules.tracks import Track
from games.rules.translatable import Phrase


@dataclass(frozen=True)
class Waiting:
    """A check as anyone may see it."""

    id: int
    hero: int
    target: int
    title: str
    purpose: str
    agreed: bool
    how: tuple[Phrase, ...]
    helper: int
    help: tuple[Phrase, ...]


def waiting(play: Play, pending: Pending) -> Waiting:
    attempt, definition = standing.current(play, pending), state.definition_of(play)
    how = (*outlook.in_words(attempt), *map(outlook.verbatim, attempt.choices_made))
    return Waiting(
        *(pending.id, pending.hero, attempt.target, attempt.title, pending.purpose, pending.agreed),
        how=() if standing.is_secret(play, pending.hero) else how,
        helper=standing.helper_of(play, pending),
        help=tuple(p for aid in attempt.check.help for p in outlook.worded_aid(definition, aid)),
    )


@dataclass(frozen=True)
class Status:
    checks: tuple[Waiting, ...]
    queue: tuple[int, ...]
    shared: str
    numbers: tuple[Track, ...]


def status(play: Play) -> Status:
    party = play.sheet(PARTY)
    return Status(
        tuple(waiting(play, pending) for pending in state.lone(play)),
        tuple(filter(play.sheet, play.conflict.queue)) if play.conflict else (),
        state.definition_of(play).shared,
        tuple(party.tracks.values()) if party else (),
    )
