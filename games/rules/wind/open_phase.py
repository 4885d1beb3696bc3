from typing import Any

from games.rules.frame import open_phase
from games.rules.refusal import Refusal
from games.rules.state import Play
from games.rules.translatable import _
from games.rules.turn import Turn, require_between
from games.rules.wind.state import SAME_SKILL, WindTerms


class SetTerms(open_phase.SetTerms):
    stake: int = 1

    def vetted(self, play: Play, action: str, needs: tuple[int, ...]) -> WindTerms:
        super().vetted(play, action, needs)
        require_between(self.stake, 1, 3, _("The stake is %(low)s to %(high)s wind points."))
        return WindTerms(action, needs, self.stake)

    def announce(self, turn: Turn, **more: Any) -> None:
        super().announce(turn, stake=self.stake, **more)


class GiveOrders(open_phase.GiveOrders):
    repeat: str = ""
    second_repeat: str = ""

    def vet(self, play: Play, skill: str) -> None:
        rolls = {self.repeat, self.second_repeat} - {"", "stop", SAME_SKILL}
        names = [skill, *(order.partition("roll:")[2] for order in rolls)]
        if not all(map(play.heroes[self.seat].skill, names)):
            raise Refusal("no_skill", _("Choose a skill from the sheet."))


class Declare(open_phase.Declare, GiveOrders):
    pass
