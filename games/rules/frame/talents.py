"""Using a talent, a hero's special ability. Its cost is paid when the GM approves the use or,
if it adds dice, when they are rolled.
"""

from collections.abc import Iterable
from dataclasses import replace

from games.rules.moves import Move
from games.rules.refusal import Refusal
from games.rules.state import Boost, TalentUse
from games.rules.translatable import _
from games.rules.turn import Turn, require_between

MOST_DICE = 5


class UseTalent(Move):
    kind, label, rule, offered = "use_talent", _("Use a talent"), "C4", True

    talent: int = 0
    text: str = ""
    step_id: int = 0

    def run(self, turn: Turn) -> None:
        play, hero = turn.play, turn.hero(self.seat)
        talent = next((talent for talent in hero.talents if talent.id == self.talent), None)
        if talent is None:
            raise Refusal("no_talent", _("That talent is not on the sheet."))
        if any(use.talent.id == talent.id for use in play.talent_uses):
            raise Refusal("talent_waiting", _("That talent is already waiting for the GM."))
        step_id = self._roll_to_join(turn) if talent.dice else 0
        if talent.dice and any(b.name == talent.name for b in play.boosts_for(step_id, hero.id)):
            raise Refusal("talent_counted", _("That talent already adds its dice to this roll."))
        _require_affordable(turn, hero.id, talent.cost)
        turn.announce("talent_used", hero.id, talent=talent.name, note=talent.text, text=self.text)
        if talent.dice or talent.cost:
            use = TalentUse(turn.next_id(), hero.id, talent, step_id)
            turn.set(talent_uses=(*play.talent_uses, use))

    def _roll_to_join(self, turn: Turn) -> int:
        ahead = turn.rules.rolls_ahead(turn.play, self.seat)
        wanted = [roll for roll in ahead if self.step_id in (0, roll.step_id)]
        if self.step_id and not wanted:
            raise Refusal("stale", _("That roll is no longer ahead."))
        if wanted and all(roll.hopeless for roll in wanted):
            raise Refusal("hopeless", wanted[0].hopeless)
        return next((roll.step_id for roll in wanted if not roll.hopeless), 0)


class ConfirmTalent(Move):
    kind, label, rule, urgency = "confirm_talent", _("Confirm a talent"), "C4", 1

    agree: bool = False
    dice: int = 0

    def run(self, turn: Turn) -> None:
        use = turn.play.talent_use(self.target_id)
        turn.set(talent_uses=tuple(other for other in turn.play.talent_uses if other != use))
        if not self.agree or self.dice < use.talent.dice:
            _ask_before_rolling(turn, use.hero, use.step_id)
        if self.agree:
            self._take_effect(turn, use)
        else:
            turn.emit("talent_refused", use.hero, talent=use.talent.name)
            turn.tell([use.hero])

    def _take_effect(self, turn: Turn, use: TalentUse) -> None:
        hero, talent = turn.hero(use.hero), use.talent
        require_between(self.dice, 0, MOST_DICE, _("A talent adds %(low)s to %(high)s dice."))
        _require_affordable(turn, hero.id, talent.cost)
        kind = "talent_boosts" if self.dice else "talent_confirmed"
        turn.emit(kind, hero.id, talent=talent.name, dice=self.dice)
        turn.tell([hero.id])
        if self.dice:
            boost = Boost(hero.id, talent.name, self.dice, use.step_id, talent.cost)
            turn.set(boosts=(*turn.play.boosts, boost))
        else:
            turn.pay_for_talent(hero.id, talent.cost)


def _affordable(turn: Turn, hero: int, cost: int) -> bool:
    track = turn.rules.talents_paid_with(turn.play)
    return track is None or cost <= turn.play.spendable(hero, track.key)


def _require_affordable(turn: Turn, hero: int, cost: int) -> None:
    if not _affordable(turn, hero, cost):
        raise Refusal("cannot_pay", _("That talent costs more than the character has left."))


def _ask_before_rolling(turn: Turn, hero: int, step_id: int) -> None:
    """Suspend a hero's automatic roll, so the player can rethink after losing a talent's dice."""
    conflict = turn.play.conflict
    if conflict and step_id in (0, conflict.step):
        turn.suspend_orders(hero)
    turn.rules.drop_order(turn, hero, step_id)


def reconcile_talents(turn: Turn) -> None:
    """Assign the bonus dice from heroes' talents to upcoming rolls, or cancel those too late."""
    uses, boosts = turn.play.talent_uses, turn.play.boosts
    if not (uses or boosts):
        return
    turn.set(talent_uses=(), boosts=())
    for use in uses:
        step_id = _step_id_now(turn, use.hero, use.step_id) if use.talent.dice else 0
        if step_id is None:
            _lapse(turn, use.hero, use.talent.name)
        else:
            turn.set(talent_uses=(*turn.play.talent_uses, replace(use, step_id=step_id)))
    for boost in boosts:
        step_id = _step_id_now(turn, boost.hero, boost.step_id)
        if step_id is None and boost.cost is None:
            # Paid-for bonus dice that missed their roll carry over to the hero's next roll.
            step_id = _step_id_now(turn, boost.hero, 0)
        if step_id is None:
            _lapse(turn, boost.hero, boost.name)
        elif not _affordable(turn, boost.hero, boost.cost or 0):
            # Cancel the talent: the points set aside to pay for it were spent in another scene.
            _lapse(turn, boost.hero, boost.name)
            _ask_before_rolling(turn, boost.hero, step_id)
        else:
            turn.set(boosts=(*turn.play.boosts, replace(boost, step_id=step_id)))


def describe_boosts(boosts: Iterable[Boost]) -> list[str]:
    return [f"{boost.name} +{boost.dice}" for boost in boosts]


def _step_id_now(turn: Turn, hero: int, step_id: int) -> int | None:
    """The id of the step or check that gets a talent's dice: 0 if none yet, None if it is over."""
    ahead = turn.rules.rolls_ahead(turn.play, hero)
    if step_id:
        return step_id if any(roll.step_id == step_id for roll in ahead) else None
    return next((roll.step_id for roll in ahead if not roll.hopeless), 0)


def _lapse(turn: Turn, hero: int, name: str) -> None:
    turn.emit("talent_lapsed", hero, talent=name)
    turn.tell([hero])


MOVES = (UseTalent, ConfirmTalent)
