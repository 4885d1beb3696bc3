"""A bound on the work of rendering one text. It is counted, so all machines refuse alike."""

from dataclasses import dataclass

from games.rules.refusal import Refusal
from games.rules.translatable import _

# A step is a line or a mark that is looked at, or a tag that is written.
STEPS_A_CHARACTER = 2  # Of the longest text allowed, so a short one may be dense.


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
