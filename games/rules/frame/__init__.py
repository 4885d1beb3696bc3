"""What all rule sets share: tempo, the open phase, the tally, narration and talents."""

from games.rules.frame import conflict, narration, open_phase, rewind, talents
from games.rules.moves import Move

MOVES: tuple[type[Move], ...] = (
    *conflict.MOVES,
    *open_phase.MOVES,
    *narration.MOVES,
    *talents.MOVES,
    rewind.Rewind,
)
