"""Limits the work of rendering a text. It counts steps, not time, so all machines agree."""

from dataclasses import dataclass

from games.rules.refusal import Refusal
from games.rules.translatable import _

# A step of rendering work is one line or markup character parsed, or one tag written.
# Every text gets this many steps per character of the length limit, whatever its own length.
STEPS_A_CHARACTER = 2


@dataclass
class Budget:
    steps_left: int

    def spend(self, steps: int = 1) -> None:
        self.steps_left -= steps
        if self.steps_left < 0:
            raise Refusal(
                "too_intricate",
                _("This text has too much markup to be shown. Split it, or take some out."),
            )
