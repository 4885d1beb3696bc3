"""Talents (C4): shown to the table when used, paid for and counted once the GM confirms."""

from dataclasses import dataclass

from games.rules.marks import _
from games.rules.moves import Move
from games.rules.refusal import Refusal
from games.rules.state import Boost, Hero, Talent, TalentUse
from games.rules.turn import Turn, require_between

MOST_DICE = 5


def _require_effort(hero: Hero, talent: Talent) -> None:
    if talent.cost > hero.effort:
        raise Refusal("no_effort", _("There is not enough effort left for that."))


@dataclass(frozen=True)
class UseTalent(Move):
    kind, label, rule, offered = "use_talent", _("Use a talent"), "C4", True

    talent: int = 0
    text: str = ""

    def run(self, turn: Turn) -> None:
        hero = turn.hero(self.seat)
        talent = next((talent for talent in hero.talents if talent.id == self.talent), None)
        if talent is None:
            raise Refusal("no_talent", _("That talent is not on the sheet."))
        if any(use.talent.id == talent.id for use in turn.play.talent_uses):
            raise Refusal("talent_waiting", _("That talent is already waiting for the GM."))
        _require_effort(hero, talent)
        use = TalentUse(turn.next_id(), hero.id, talent)
        turn.set(talent_uses=(*turn.play.talent_uses, use))
        turn.announce("talent_used", hero.id, talent=talent.name, note=talent.text, text=self.text)


@dataclass(frozen=True)
class ConfirmTalent(Move):
    kind, label, rule, urgency = "confirm_talent", _("Confirm a talent"), "C4", 1

    agree: bool = False
    dice: int = 0

    def run(self, turn: Turn) -> None:
        use = next(use for use in turn.play.talent_uses if use.id == self.ref)
        turn.set(talent_uses=tuple(other for other in turn.play.talent_uses if other != use))
        hero, talent = turn.hero(use.hero), use.talent
        if not self.agree:
            turn.emit("talent_refused", hero.id, talent=talent.name)
            return
        require_between(self.dice, 0, MOST_DICE, _("A talent adds %(low)s to %(high)s dice."))
        _require_effort(hero, talent)
        turn.set_hero(hero.id, effort=hero.effort - talent.cost)
        if self.dice:
            turn.set(boosts=(*turn.play.boosts, Boost(hero.id, talent.name, self.dice)))
        kind = "talent_boosts" if self.dice else "talent_confirmed"
        turn.emit(kind, hero.id, talent=talent.name, dice=self.dice)
        if talent.cost:
            turn.emit("effort_paid", hero.id, effort=talent.cost)


MOVES = (UseTalent, ConfirmTalent)
