from typing import Any

from games.rules.frame import steps
from games.rules.frame.options import holding_up
from games.rules.frame.ruleset import with_conflicts
from games.rules.moves import REQUEST, Move
from games.rules.refusal import Refusal
from games.rules.ruleset import RuleSet
from games.rules.state import GM, STEPS_TO_WIN, Conflict, Part, Petition, Play
from games.rules.translatable import _
from games.rules.turn import Turn, require_able, require_somebody


def suggested_tempo(rolls: int) -> str:
    return "whole" if rolls <= 1 else "combo" if rolls <= 3 else "action"


def neighbouring_tempos(tempo: str) -> list[str]:
    return [other for other, n in STEPS_TO_WIN.items() if abs(n - STEPS_TO_WIN[tempo]) == 1]


def risks_on_offer(play: Play, rules: RuleSet) -> dict[int, str]:
    return rules.risks(play.context.settings, also=play.context.risk)


def _require_free(turn: Turn, heroes: tuple[int, ...]) -> None:
    require_able(turn, heroes)
    if not all(turn.hero(hero).may_contend(turn.play.context.scene) for hero in heroes):
        raise Refusal("barred", _("That character is out of this scene's conflicts."))
    if any(turn.hero(hero).busy for hero in heroes):
        raise Refusal("busy", _("A character can be in only one conflict at a time."))


class Start(Move):
    kind, label, rule, offered = "start", _("Start a conflict"), "F1", True
    brings_dice = True

    about: str = ""
    action: str = "combined"
    tempo: str = "whole"
    heroes: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()
    npcs: tuple[int, ...] = ()
    # The id of the kind of danger that the conflict poses; 0 means the scene's default.
    risk: int = 0

    def run(self, turn: Turn) -> None:
        rivals = tuple(dict.fromkeys(self.rivals))
        starter = () if self.seat == GM else (self.seat,)
        # A hero ticked as both ally and rival is a rival, as the form pre-ticks all as allies.
        allies = tuple(hero for hero in self.heroes if hero not in rivals)
        heroes = tuple(dict.fromkeys(starter + allies))
        turn.require_text(self.about, _("Say what the conflict is about."))
        if self.tempo not in STEPS_TO_WIN:
            raise Refusal("bad_tempo", _("Choose one of the tempos offered."))
        risks = risks_on_offer(turn.play, turn.rules)
        if self.risk not in (0, *risks):
            raise Refusal("bad_risk", _("Choose one of the risks offered."))
        risk = self.risk or turn.play.context.risk
        require_somebody(heroes)
        if set(heroes) & set(rivals):
            raise Refusal("both_sides", _("A character cannot be on both sides."))
        _require_free(turn, heroes + rivals)
        parts = tuple(
            Part(hero, side, consented=not rivals or hero == self.seat)
            for side, members in enumerate((heroes, rivals))
            for hero in members
        )
        action = self.action or "combined"
        conflict = Conflict(
            about=self.about,
            action=action,
            tempo=self.tempo,
            starter=self.seat,
            duel=bool(rivals),
            parts=parts,
            settings=turn.play.context.settings,
            step=turn.next_id(),
            npcs=self.npcs,
            risk=risk,
        )
        turn.set(conflict=conflict)
        named: dict[str, Any] = {"risk": risks[risk]} if risk in risks else {}
        turn.announce(
            "duel_started" if rivals else "started",
            self.seat,
            heroes=heroes,
            rivals=rivals,
            action=action,
            tempo=self.tempo,
            text=self.about,
            **named,
        )
        if self.seat != GM and not rivals:
            # The heroes owe no move until the GM acts, so send them news of the new conflict.
            turn.tell(heroes)


class Consent(Move):
    kind, label, rule, urgency = "consent", _("Accept or decline the challenge"), "duel", 2
    owed_as = REQUEST

    agree: bool = False

    def run(self, turn: Turn) -> None:
        turn.announce("consented" if self.agree else "declined", self.seat)
        turn.tell([] if self.agree else [turn.play.fight.starter])
        if self.agree:
            turn.set_part(self.seat, consented=True)
        else:
            steps.leave_conflict(turn, self.seat)


class Shift(Move):
    kind, label, rule = "shift", _("Shift the tempo"), "F3"
    fleeting = True

    tempo: str = ""

    def run(self, turn: Turn) -> None:
        if self.tempo not in neighbouring_tempos(turn.play.fight.tempo):
            raise Refusal("bad_tempo", _("Choose one of the tempos offered."))
        turn.set_conflict(tempo=self.tempo, tempo_fixed=True)
        turn.announce("shifted", self.seat, tempo=self.tempo)


def _vet_side(turn: Turn, side: int) -> None:
    if side not in turn.play.fight.sides:
        raise Refusal("bad_side", _("Choose a side of this conflict."))


class AskToJoin(Move):
    kind, label, rule = "ask_to_join", _("Ask to join the conflict"), "F8"

    side: int = 0

    def run(self, turn: Turn) -> None:
        _vet_side(turn, self.side)
        turn.set_conflict(petitions=(*turn.play.fight.petitions, Petition(self.seat, self.side)))
        turn.announce("asked_to_join", self.seat)


class AskToLeave(Move):
    kind, label, rule = "ask_to_leave", _("Ask to leave the conflict"), "F8"

    def run(self, turn: Turn) -> None:
        turn.set_conflict(petitions=(*turn.play.fight.petitions, Petition(self.seat)))
        turn.announce("asked_to_leave", self.seat)


def _join(turn: Turn, hero: int, side: int, *, consented: bool) -> None:
    _require_free(turn, (hero,))
    conflict = turn.play.fight
    turn.set_conflict(
        parts=(*conflict.parts, Part(hero, side, consented)),
        petitions=tuple(wish for wish in conflict.petitions if wish.hero != hero),
    )
    turn.emit("joined_conflict", hero)
    turn.tell([hero])


class AnswerPetition(Move):
    kind, label, rule, urgency = "petition", _("Decide who is in the conflict"), "F8", 3

    agree: bool = False

    def run(self, turn: Turn) -> None:
        conflict = turn.play.fight
        wish = next(wish for wish in conflict.petitions if wish.hero == self.target_id)
        if not self.agree:
            turn.set_conflict(petitions=tuple(w for w in conflict.petitions if w != wish))
            turn.emit("petition_refused", wish.hero)
            turn.tell([wish.hero])
            turn.suspend_orders(wish.hero)
        elif conflict.part(wish.hero):
            steps.leave_conflict(turn, wish.hero)
        else:
            _join(turn, wish.hero, wish.side, consented=True)


class Enlist(Move):
    kind, label, rule = "enlist", _("Bring a character into the conflict"), "F8"

    hero: int = 0
    side: int = 0

    def run(self, turn: Turn) -> None:
        _vet_side(turn, self.side)
        if turn.play.fight.part(self.hero):
            raise Refusal("already_in", _("That character is in the conflict already."))
        _join(turn, self.hero, self.side, consented=not turn.play.fight.duel)


class Dismiss(Move):
    kind, label, rule = "dismiss", _("Take a character out of the conflict"), "F8"

    hero: int = 0

    def run(self, turn: Turn) -> None:
        if not turn.play.fight.part(self.hero):
            raise Refusal("not_in", _("That character is not in the conflict."))
        steps.leave_conflict(turn, self.hero)


class Concede(Move):
    kind, label, rule = "concede", _("Offer to concede"), "F8"

    def run(self, turn: Turn) -> None:
        turn.set_part(self.seat, conceding=True)
        turn.announce("offered_concession", self.seat)


class FightOn(Move):
    kind, label, rule = "fight_on", _("Take back the offer to concede"), "F8"

    def run(self, turn: Turn) -> None:
        turn.set_part(self.seat, conceding=False)
        turn.announce("fights_on", self.seat)


class CallOff(Move):
    kind, label, rule = "call_off", _("Call the conflict off"), "F8"

    def run(self, turn: Turn) -> None:
        steps.end_conflict(turn, None)


class Stop(Move):
    kind, label, urgency, prominent = "stop", _("Stop"), 0, True
    beside = "roll"

    def run(self, turn: Turn) -> None:
        with_conflicts(turn.rules).withdraw(turn, self.seat)


class Forfeit(Move):
    kind, label, rule, urgency = "forfeit", _("Decide for a silent side"), "F6", 3

    def run(self, turn: Turn) -> None:
        for hero in holding_up(turn.play, turn.rules):
            if hero in with_conflicts(turn.rules).deciding(turn.play):
                turn.emit("forfeited", hero, turn.play.fight.step)
                turn.tell([hero])
                with_conflicts(turn.rules).withdraw(turn, hero)


MOVES = (
    Start,
    Consent,
    Shift,
    AskToJoin,
    AskToLeave,
    AnswerPetition,
    Enlist,
    Dismiss,
    Concede,
    FightOn,
    CallOff,
    Forfeit,
)
