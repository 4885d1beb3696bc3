"""What the forms of the frame's moves offer, and the values that they start with."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from games.rules.frame.conflict import neighbouring_tempos, suggested_tempo
from games.rules.frame.options import free_heroes, waits_for_gm
from games.rules.frame.ruleset import current_terms
from games.rules.moves import Option
from games.rules.names import find_name
from games.rules.ruleset import RuleSet, Values
from games.rules.state import (
    GM,
    STEPS_TO_WIN,
    Debt,
    Part,
    Play,
    Question,
    RollAhead,
    Talent,
    TalentUse,
)
from games.rules.tracks import TrackSpec


@dataclass(frozen=True)
class Setup:
    """For the moves that start a conflict, or change its shape."""

    free: tuple[int, ...] = ()  # The heroes who could be brought in.
    tempos: tuple[str, ...] = ()
    needs_goal: bool = False  # The scene has none yet.


@dataclass(frozen=True)
class Declaration:
    part: Part  # The seat's own.
    resting: bool  # They wait for the GM.
    plan: object  # The rule set's details.


@dataclass(frozen=True)
class Locking:
    silent: tuple[int, ...]
    unready: tuple[int, ...]
    questions: tuple[Question, ...]
    askers: tuple[int, ...]  # Those who await the GM's word on something other than a question.
    automatic: bool


@dataclass(frozen=True)
class Petitioner:
    leaving: bool


@dataclass(frozen=True)
class Owed:
    debts: tuple[Debt, ...]


@dataclass(frozen=True)
class TalentChoice:
    talents: tuple[Talent, ...]
    ahead: tuple[RollAhead, ...]
    paid_with: TrackSpec | None

    @property
    def adds_dice(self) -> bool:
        return any(talent.dice for talent in self.talents)


@dataclass(frozen=True)
class TalentToConfirm:
    use: TalentUse
    roll: RollAhead | None
    paid_with: TrackSpec | None


def starting_values(play: Play, rules: RuleSet, option: Option) -> Values:
    match option.kind:
        case "start":
            heroes = [h.id for h in free_heroes(play) if not h.away] if option.seat == GM else []
            return {"tempo": suggested_tempo(play.context.rolls), "heroes": heroes}
        case "terms":
            return current_terms(play, rules).form_values()
        case "declare" | "orders":
            part = play.part_of(option.seat)
            names = [skill.name for skill in play.heroes[option.seat].skills]
            orders = part.orders or rules.orders_type()
            return {
                **asdict(orders),
                "at_lock": orders.at_lock or not part.declared,
                "goal": part.goal,
                "intention": part.intention,
                "helps": part.helps,
                "skill": find_name(part.skill, names) or part.skill or next(iter(names), ""),
                "ready": True,
            }
        case "confirm_talent":
            return {"dice": play.talent_use(option.target_id).talent.dice}
    return {}


def details(play: Play, rules: RuleSet, option: Option, values: Mapping[str, Any]) -> object:
    seat, needs_goal = option.seat, not play.context.has_goal
    match option.kind:
        case "start" | "enlist":
            free = tuple(hero.id for hero in free_heroes(play) if hero.id != seat)
            return Setup(free, tuple(STEPS_TO_WIN), needs_goal)
        case "terms":
            return Setup(needs_goal=needs_goal)
        case "shift":
            return Setup(tempos=tuple(neighbouring_tempos(play.fight.tempo)))
        case "declare" | "orders":
            plan = rules.details(play, option, values)
            return Declaration(play.part_of(seat), waits_for_gm(play, option), plan)
        case "answer":
            return next(q for q in play.fight.questions if q.id == option.target_id)
        case "petition":
            return Petitioner(leaving=play.fight.part(option.target_id) is not None)
        case "lock":
            return _locking(play)
        case "narrate":
            owed = {(d.topic, d.hero, d.about): d for d in play.debts if seat in d.seats}
            return Owed(tuple(owed.values()))
        case "use_talent":
            ahead = tuple(rules.rolls_ahead(play, seat))
            return TalentChoice(play.heroes[seat].talents, ahead, rules.talents_paid_with(play))
        case "confirm_talent":
            use = play.talent_use(option.target_id)
            rolls = (r for r in rules.rolls_ahead(play, use.hero) if r.step_id == use.step_id)
            return TalentToConfirm(use, next(rolls, None), rules.talents_paid_with(play))
    return rules.details(play, option, values)


def _locking(play: Play) -> Locking:
    questions = play.fight.questions
    return Locking(
        silent=tuple(part.hero for part in play.active() if not part.declared),
        unready=tuple(part.hero for part in play.present() if not part.ready),
        questions=questions,
        askers=tuple(hero for hero in play.askers() if all(q.hero != hero for q in questions)),
        automatic=play.context.auto_lock,
    )
