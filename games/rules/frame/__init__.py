"""Moves that rule sets share: turns, narration and talents for all, and conflicts for some."""

from games.rules.frame import conflict, narration, open_phase, posting, rewind, talents
from games.rules.moves import Move

COMMON_MOVES: tuple[type[Move], ...] = (*posting.MOVES, *narration.MOVES, *talents.MOVES)
CONFLICT_MOVES: tuple[type[Move], ...] = (*conflict.MOVES, *open_phase.MOVES, rewind.Rewind)
