from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any

from games.rules.frame import posting
from games.rules.frame.conflict import neighbouring_tempos, risks_on_offer, suggested_tempo
from games.rules.frame.narration import HandNarration, heirs
from games.rules.frame.options import free_heroes, waits_for_gm
from games.rules.frame.rewind import called_off_by_rewind
from games.rules.frame.ruleset import current_terms
from games.rules.moves import Option
from games.rules.names import find_name
from games.rules.ruleset import RuleSet, Values
from games.rules.state import (
    GM,
    STEPS_TO_WIN,
    Debt,
    Habit,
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
    free: tuple[int, ...] = ()
    tempos: tuple[str, ...] = ()
    needs_goal: bool = False
    risks: tuple[tuple[int, str], ...] = ()
    locks_itself: bool = False
    plan: object = None


@dataclass(frozen=True)
class Declaration:
    part: Part
    resting: bool
    plan: object
    as_last_time: bool  # The form starts with the skill and orders that the hero last declared.

    @property
    def preset_chosen(self) -> bool:
        return any(preset.chosen for preset in getattr(self.plan, "presets", ()))


@dataclass(frozen=True)
class Locking:
    silent: tuple[int, ...]
    unready: tuple[int, ...]
    questions: tuple[Question, ...]
    askers: tuple[int, ...]
    automatic: bool
    plan: object


@dataclass(frozen=True)
class Seating:
    ways: tuple[tuple[str, str], ...]
    seats: tuple[int, ...]


@dataclass(frozen=True)
class Petitioner:
    leaving: bool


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
            heroes = [h.id for h in free_heroes(play) if h.at_hand] if option.seat == GM else []
            tempo = suggested_tempo(play.context.rolls)
            return {"tempo": tempo, "heroes": heroes, "risk": play.context.risk}
        case "terms":
            return current_terms(play, rules).form_values() | {"hold": play.fight.held}
        case "declare" | "orders":
            return _declaration_values(play, rules, play.part_of(option.seat))
        case "confirm_talent":
            return {"dice": play.talent_use(option.target_id).talent.dice}
        case posting.SetTurns.kind:
            return posting.form_values(play)
    return {}


def _declaration_values(play: Play, rules: RuleSet, part: Part) -> Values:
    """The form's initial values: this step's declaration or, if none yet, the hero's last one."""
    names = [skill.name for skill in play.heroes[part.hero].skills]
    habit = play.habit_of(part.hero) or Habit(part.hero, "", rules.orders_type(at_lock=True))
    orders = part.orders if part.declared else habit.orders
    skill = part.skill or habit.skill
    return {
        **asdict(orders or rules.orders_type()),
        "goal": part.goal,
        "intention": part.intention,
        "helps": part.helps,
        "skill": find_name(skill, names) or part.skill or next(iter(names), ""),
        "ready": True,
    }


def details(play: Play, rules: RuleSet, option: Option, values: Mapping[str, Any]) -> object:
    seat, needs_goal, auto_lock = option.seat, not play.context.has_goal, play.context.auto_lock
    match option.kind:
        case "start" | "enlist":
            free = tuple(hero.id for hero in free_heroes(play) if hero.id != seat)
            risks = tuple(risks_on_offer(play, rules).items())
            plan = rules.details(play, option, values)
            return Setup(free, tuple(STEPS_TO_WIN), needs_goal, risks, auto_lock, plan)
        case "terms":
            plan = rules.details(play, option, values)
            return Setup(needs_goal=needs_goal, locks_itself=auto_lock, plan=plan)
        case HandNarration.kind:
            return Setup(free=heirs(play, seat))
        case posting.SetTurns.kind:
            return Seating(tuple(posting.WAYS.items()), (*play.heroes, GM))
        case "rewind":
            return called_off_by_rewind(play)
        case "shift":
            return Setup(tempos=tuple(neighbouring_tempos(play.fight.tempo)))
        case "declare" | "orders":
            plan = rules.details(play, option, values)
            part = play.part_of(seat)
            again = not part.declared and play.habit_of(seat) is not None
            return Declaration(part, waits_for_gm(play, option), plan, again)
        case "answer":
            return next(q for q in play.fight.questions if q.id == option.target_id)
        case "petition":
            return Petitioner(leaving=play.fight.part(option.target_id) is not None)
        case "lock":
            return _locking(play, rules.details(play, option, values))
        case "use_talent":
            ahead = tuple(rules.rolls_ahead(play, seat))
            return TalentChoice(play.heroes[seat].talents, ahead, rules.talents_paid_with(play))
        case "confirm_talent":
            use = play.talent_use(option.target_id)
            rolls = (r for r in rules.rolls_ahead(play, use.hero) if r.step_id == use.step_id)
            return TalentToConfirm(use, next(rolls, None), rules.talents_paid_with(play))
    return rules.details(play, option, values)


def owed_by(play: Play, seat: int) -> tuple[Debt, ...]:
    """The narration debts that a seat owes, without duplicates that would read the same."""
    owed = {(d.topic, d.hero, d.about, d.note): d for d in play.debts if seat in d.seats}
    return tuple(owed.values())


def _locking(play: Play, plan: object) -> Locking:
    questions = play.fight.questions
    return Locking(
        silent=tuple(play.undeclared()),
        unready=tuple(part.hero for part in play.present() if not part.ready),
        questions=questions,
        askers=tuple(hero for hero in play.askers() if all(q.hero != hero for q in questions)),
        automatic=play.locks_when_ready,
        plan=plan,
    )
