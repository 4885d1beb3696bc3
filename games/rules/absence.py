"""Records missed deadlines and absence in a scene's state. Automatic moves act on them."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from games.rules import engine
from games.rules.frame.narration import Narrate
from games.rules.state import Owed, Play


def miss(play: Play, late: Iterable[tuple[int, str, int]]) -> Play:
    """Record these moves as missed. Each is (seat, move kind, target id or narration debt's id)."""
    missed = []
    for seat, kind, target_id in late:
        if kind == Narrate.kind:
            missed.append(Owed(seat, target_id))
        elif option := engine.find_option(play, seat, kind, target_id):
            missed.append(engine.as_owed(play, option))
    kept = tuple(owed for owed in play.kept if owed not in missed)
    return replace(play, missed=tuple(dict.fromkeys((*play.missed, *missed))), kept=kept)


def keep_deadlines(play: Play, heroes: Collection[int]) -> Play:
    """Keep waiting for the moves that these heroes owe now. Call before marking them away."""
    running = engine.everything_owed(play, engine.options(play))
    kept = (owed for owed in running if owed.hero in heroes and owed not in play.missed)
    return replace(play, kept=tuple(dict.fromkeys((*play.kept, *kept))))


def give_up_deadlines(play: Play, heroes: Collection[int]) -> Play:
    """Stop waiting for these absent heroes, even where a deadline was still running."""
    return replace(play, kept=tuple(owed for owed in play.kept if owed.hero not in heroes))


def await_again(play: Play, heroes: Collection[int]) -> Play:
    return replace(play, missed=tuple(owed for owed in play.missed if owed.hero not in heroes))


def silent_heroes(play: Play) -> set[int]:
    """The heroes who are away, or who missed a deadline for something that they still owe."""
    away = {hero.id for hero in play.heroes.values() if hero.away}
    return away | {owed.hero for owed in play.missed if owed.hero in play.heroes}
