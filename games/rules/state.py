"""What the rules know about a scene. Everything here is frozen."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from games.rules.moves import BY_ABSENCE, BY_DEADLINE
from games.rules.names import same_name
from games.rules.tracks import Condition, ConditionSpec, Track

if TYPE_CHECKING:
    from games.rules.turn import Turn

GM = 0
"""The GM's seat. Every other seat is a hero's id."""

FIRST_RISK = 1  # That of a scene or a conflict which names none.
STEPS_TO_WIN = {"whole": 1, "combo": 2, "action": 3}
Settings = Mapping[str, Any]


@dataclass(frozen=True)
class Skill:
    name: str
    rating: int
    dice: int = 0


@dataclass(frozen=True)
class Talent:
    id: int
    name: str
    text: str = ""
    cost: int = 0
    dice: int = 0


@dataclass(frozen=True)
class Hero:
    id: int
    skills: tuple[Skill, ...] = ()
    talents: tuple[Talent, ...] = ()
    tracks: Mapping[str, Track] = field(default_factory=dict)
    conditions: tuple[Condition, ...] = ()
    retired: bool = False
    away: bool = False
    unclaimed: bool = False  # Came with an import, and has no player yet.
    busy: bool = False  # In another scene's conflict.
    leaving: bool = False  # Has asked the GM to let them leave the scene.
    named_rolls: Mapping[str, str] = field(default_factory=dict)  # Formulas, by name.

    @property
    def able(self) -> bool:
        return not self.retired and not any(c.spec.disabling for c in self.conditions)

    @property
    def at_hand(self) -> bool:
        """Whether their player can be asked for something new."""
        return not (self.away or self.unclaimed)

    @property
    def gauges(self) -> list[Track]:
        """The tracks that play moves."""
        return [track for track in self.tracks.values() if not track.spec.is_stat]

    def may_contend(self, scene: int) -> bool:
        """Whether they can be in this scene's conflicts."""
        return self.able and not any(c.spec.barring and c.scene == scene for c in self.conditions)

    def having(self, spec: ConditionSpec) -> tuple[Condition, ...]:
        return tuple(condition for condition in self.conditions if condition.spec.key == spec.key)

    @property
    def condition_counts(self) -> list[tuple[ConditionSpec, int]]:
        return list(Counter(condition.spec for condition in self.conditions).items())

    def skill(self, name: str) -> Skill | None:
        # An old sheet may hold two spellings of one name, so the exact one comes first.
        alike = (skill for skill in self.skills if same_name(skill.name, name))
        return min(alike, key=lambda skill: skill.name != name, default=None)


@dataclass(frozen=True)
class Orders:
    """How far to go unasked. A rule set's subclass adds its own."""

    at_lock: bool = False


@dataclass(frozen=True)
class Habit:
    """What a hero last declared in this scene, which their next form starts with."""

    hero: int
    skill: str
    orders: Orders | None = None


@dataclass(frozen=True)
class OpenCheck:
    """A check outside a conflict that is yet to be rolled."""

    id: int
    hero: int
    skill: str


@dataclass(frozen=True)
class Question:
    id: int
    hero: int
    text: str
    answer: str = ""


@dataclass(frozen=True)
class Part:
    """A hero's part in a conflict. Side 1 is the GM's, or the challenged players'."""

    hero: int
    side: int = 0
    consented: bool = True
    goal: str = ""
    intention: str = ""
    skill: str = ""
    helps: bool = True
    declared: int = 0  # Place in the order of declaration; 0 while silent.
    ready: bool = False
    orders: Orders | None = None
    conceding: bool = False
    answered: tuple[Question, ...] = ()  # Their questions of this step that the GM has answered.
    searches: tuple[str, ...] = ()  # Their searches of this step that await the GM's answer.
    roll: str = ""  # The free rolls that they have declared for a round, as typed.
    roll_as_read: str = ""  # For when the sheet no longer has what they name.
    due: bool = False  # The locked round waits for their roll.


@dataclass(frozen=True)
class Terms:
    """What the GM sets for a step. A rule set's subclass adds its own."""

    action: str
    needs: tuple[int, ...]  # One for each side of players.

    def form_values(self) -> dict[str, Any]:
        return {"action": self.action, "need": self.needs[0], "rival_need": self.needs[-1]}

    def only_ease(self, old: "Terms") -> bool:
        """Whoever was ready for the `old` terms would be ready for these (F6)."""
        lower = all(now <= before for now, before in zip(self.needs, old.needs, strict=True))
        return lower and replace(old, needs=self.needs) == self


@dataclass(frozen=True)
class Petition:
    """A wish to join the conflict or, for one who is in it, to leave."""

    hero: int
    side: int = 0


@dataclass(frozen=True)
class Conflict:
    """Or a round, which is one step with no terms and no winner."""

    about: str
    action: str
    tempo: str
    starter: int
    duel: bool
    parts: tuple[Part, ...]
    settings: Settings
    step: int  # Unique in the scene: a rewound step gets a new one.
    npcs: tuple[int, ...] = ()
    tally: tuple[int, ...] = (0, 0)
    tempo_fixed: bool = False
    terms: Terms | None = None
    last_terms: Terms | None = None
    terms_edition: int = 0
    questions: tuple[Question, ...] = ()
    petitions: tuple[Petition, ...] = ()
    locked: bool = False
    risk: int = FIRST_RISK
    round: int = 0  # Its number in the scene, if it is a round.

    @property
    def number(self) -> int:
        return self.round or sum(self.tally) + 1

    @property
    def sides(self) -> tuple[int, ...]:
        return (0, 1) if self.duel else (0,)

    @property
    def has_been_locked(self) -> bool:
        """Until it has, the step that the GM can rewind is of an earlier conflict or round."""
        return self.locked or any(self.tally)

    @property
    def steps_to_win(self) -> int:
        return STEPS_TO_WIN[self.tempo]

    @property
    def heroes_by_side(self) -> list[list[int]]:
        return [[part.hero for part in self.parts if part.side == side] for side in (0, 1)]

    def part(self, hero: int) -> Part | None:
        return next((part for part in self.parts if part.hero == hero), None)


@dataclass(frozen=True)
class Debt:
    """Narration owed. Any one of the seats may pay it."""

    topic: str
    seats: tuple[int, ...]
    step_id: int
    hero: int = 0
    about: str = ""  # The conflict or check that it came of.
    id: int = 0
    note: str = ""  # What the rules say has happened.


@dataclass(frozen=True)
class Owed:
    """One thing that a hero owes, and so one deadline."""

    hero: int
    matter: int  # The id of a step, a check, a debt or a turn. No two in a scene share one.


@dataclass(frozen=True)
class Posting:
    """The order in which seats post. A hero whom it does not name comes after the others."""

    seats: tuple[int, ...]
    left_out: tuple[int, ...]
    current: int
    turn: int  # Unique in the scene.

    def among(self, heroes: Collection[int]) -> tuple[int, ...]:
        named = (seat for seat in self.seats if seat == GM or seat in heroes)
        return (*named, *(hero for hero in heroes if hero not in self.seats + self.left_out))


@dataclass(frozen=True)
class TalentUse:
    id: int
    hero: int
    talent: Talent
    step_id: int = 0  # The step or check that its dice are for; 0 until the hero has one ahead.


@dataclass(frozen=True)
class Boost:
    """A confirmed talent's dice. They are paid for when they are rolled."""

    hero: int
    name: str
    dice: int
    step_id: int = 0  # As for a TalentUse.
    cost: int | None = None  # None in old stored state, where it was paid for when confirmed.


@dataclass(frozen=True)
class RollAhead:
    """A step or check whose roll a hero's talent could still join."""

    step_id: int
    about: str
    hopeless: str = ""  # The refusal, if no number of dice would help.


@dataclass(frozen=True)
class Cost:
    """What a roll took from a hero, kept for a rewind. A rule set's subclass adds its own."""

    hero: int
    boosts: tuple[Boost, ...] = ()

    def refund(self, turn: "Turn") -> None:
        """Give back what the subclass adds."""


@dataclass(frozen=True)
class Undo:
    conflict: Conflict  # As it stood at the latest lock.
    costs: tuple[Cost, ...] = ()


@dataclass(frozen=True)
class SceneContext:
    """What the rules are told afresh for each move, and never store."""

    ruleset: str
    scene: int
    heroes: Mapping[int, Hero]
    settings: Settings = field(default_factory=dict)
    rolls: int = 1
    has_goal: bool = True
    auto_lock: bool = False
    carry_terms: bool = False
    in_person: bool = False
    skill_list: tuple[str, ...] = ()  # Those that the campaign suggests.
    risk: int = FIRST_RISK


@dataclass(frozen=True)
class Play:
    context: SceneContext
    ruleset_state: Any  # Frozen, and of the rule set's `state_type`.
    serial: int = 0
    conflict: Conflict | None = None
    debts: tuple[Debt, ...] = ()
    talent_uses: tuple[TalentUse, ...] = ()
    boosts: tuple[Boost, ...] = ()
    undo: Undo | None = None
    habits: tuple[Habit, ...] = ()
    rounds: int = 0  # How many have begun.
    posting: Posting | None = None
    missed: tuple[Owed, ...] = ()  # Past its deadline, and no longer awaited.
    kept: tuple[Owed, ...] = ()  # Still awaited of one who is away, as its deadline was running.

    @property
    def heroes(self) -> Mapping[int, Hero]:
        return self.context.heroes

    @property
    def fight(self) -> Conflict:
        """The conflict, for code that runs only during one."""
        assert self.conflict is not None
        return self.conflict

    @property
    def terms(self) -> Terms:
        assert self.fight.terms is not None
        return self.fight.terms

    def part_of(self, hero: int) -> Part:
        """For one who is known to be in the conflict."""
        part = self.fight.part(hero)
        assert part is not None
        return part

    def habit_of(self, hero: int) -> Habit | None:
        return next((habit for habit in self.habits if habit.hero == hero), None)

    def habits_with(self, habit: Habit) -> tuple[Habit, ...]:
        return (*(other for other in self.habits if other.hero != habit.hero), habit)

    def talent_use(self, use_id: int) -> TalentUse:
        return next(use for use in self.talent_uses if use.id == use_id)

    def active(self, side: int | None = None) -> list[Part]:
        """The parts of heroes who can still act."""
        return [
            part
            for part in self.fight.parts
            if side in (None, part.side)
            and part.hero in self.heroes
            and self.heroes[part.hero].may_contend(self.context.scene)
        ]

    def present(self, side: int | None = None) -> list[Part]:
        """The parts of heroes whom the step would wait for."""
        return [part for part in self.active(side) if not self.absence(part.hero, self.fight.step)]

    def absence(self, hero: int, matter: int) -> str:
        """Why play goes on without a hero in this matter, as a move's `by`. Empty if it waits."""
        if self.missed and Owed(hero, matter) in self.missed and not self.context.in_person:
            return BY_DEADLINE
        return BY_ABSENCE if self.heroes[hero].away and Owed(hero, matter) not in self.kept else ""

    def askers(self) -> list[int]:
        """Those in or around the conflict whose question or request awaits the GM."""
        asking = [question.hero for question in self.fight.questions]
        asking += [wish.hero for wish in self.fight.petitions]
        asking += [p.hero for p in self.active() if p.searches or self.heroes[p.hero].leaving]
        return list(dict.fromkeys(asking))

    def boosts_for(self, step_id: int, *heroes: int) -> tuple[Boost, ...]:
        return tuple(b for b in self.boosts if b.step_id in (0, step_id) and b.hero in heroes)

    def talent_awaits_gm(self, step_id: int, *heroes: int) -> bool:
        return any(use.step_id == step_id and use.hero in heroes for use in self.talent_uses)

    def spendable(self, hero: int, track: str) -> int:
        """What is left of the track that pays for talents, less what confirmed ones will take."""
        set_aside = sum(boost.cost or 0 for boost in self.boosts if boost.hero == hero)
        return self.heroes[hero].tracks[track].value - set_aside
