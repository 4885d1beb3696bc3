from typing import Any

from games.rules.enigma.agreeing import require_effort, vet_numbers, vet_skill
from games.rules.enigma.state import EnigmaTerms, enigma_terms
from games.rules.frame import open_phase
from games.rules.refusal import Refusal
from games.rules.state import Play
from games.rules.translatable import _
from games.rules.turn import Turn


class SetTerms(open_phase.SetTerms):
    gear: int = 0
    rival_gear: int = 0
    lead: int = 0
    rival_lead: int = 0

    def vetted(self, play: Play, action: str, needs: tuple[int, ...]) -> EnigmaTerms:
        terms = EnigmaTerms(
            action,
            (1, 1) if play.fight.duel else needs,
            (self.gear, self.rival_gear),
            (self.lead, self.rival_lead),
        )
        for side in play.fight.sides:
            vet_numbers(terms.needs[side], terms.gear[side])
            if terms.leads[side] not in (0, *(part.hero for part in play.active(side))):
                raise Refusal("not_in", _("That character is not in the conflict."))
        return terms

    def announce(self, turn: Turn, **more: Any) -> None:
        # Version 1 of the export format expects `stake` in this event, though it is unused here.
        super().announce(turn, stake=0, **more)
        conflict, terms = turn.play.fight, enigma_terms(turn.play)
        for side in conflict.sides:
            if terms.leads[side]:
                turn.emit("lead_named", terms.leads[side])
            if terms.gear[side]:
                turn.emit("gear_given", heroes=conflict.heroes_by_side[side], dice=terms.gear[side])


class GiveOrders(open_phase.GiveOrders):
    effort: int = 0

    def vet(self, play: Play, skill: str) -> None:
        vet_skill(skill)
        require_effort(play, self.seat, self.effort)


class Declare(open_phase.Declare, GiveOrders):
    pass
