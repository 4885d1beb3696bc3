from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from games.rules.moves import BY_ABSENCE, BY_DEADLINE
from games.rules.names import same_name
from games.rules.tracks import Bonus, Condition, ConditionSpec, Track

if TYPE_CHECKING:
    from games.rules.turn import Turn

GM = 0
"""The GM's seat. Every other seat is a hero's id."""
PARTY = 0
"""The id of the sheet that the whole party shares."""

FIRST_RISK = 1
# The ways in which a scene takes turns to post.
GM_FIRST, IN_ORDER, FREELY = "gm", "order", "free"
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
    unclaimed: bool = False  # The hero was imported, and has no player yet.
    busy: bool = False
    leaving: bool = False  # The player has asked the GM to let the hero leave the scene.
    named_rolls: Mapping[str, str] = field(default_factory=dict)
    player: int = 0  # The same for all the heroes of one player; 0 if unknown.
    muted: bool = False  # The player may make moves, but may not write.
    role: str = ""
    picks: tuple[str, ...] = ()
    bonuses: tuple[Bonus, ...] = ()
    secret: bool = False  # An NPC whose numbers only the GMs may learn.

    @property
    def may_write(self) -> bool:
        return self.able and not self.muted

    @property
    def able(self) -> bool:
        return not self.retired and not any(c.spec.disabling for c in self.conditions)

    @property
    def at_hand(self) -> bool:
        """Whether the hero has a player who is not away, and so can be asked for something new."""
        return not (self.away or self.unclaimed)

    @property
    def may_narrate(self) -> bool:
        return self.at_hand and not self.muted

    @property
    def gauges(self) -> list[Track]:
        return [track for track in self.tracks.values() if not track.spec.is_stat]

    def may_contend(self, scene: int) -> bool:
        return self.able and not any(c.spec.barring and c.scene == scene for c in self.conditions)

    def having(self, spec: ConditionSpec) -> tuple[Condition, ...]:
        return tuple(condition for condition in self.conditions if condition.spec.key == spec.key)

    @property
    def condition_counts(self) -> list[tuple[ConditionSpec, int]]:
        return list(Counter(condition.spec for condition in self.conditions).items())

    def skill(self, name: str) -> Skill | None:
        # Prefer an exact match, as an old sheet may hold two spellings of one skill's name.
        alike = (skill for skill in self.skills if same_name(skill.name, name))
        return min(alike, key=lambda skill: skill.name != name, default=None)


@dataclass(frozen=True)
class Orders:
    """A player's standing orders: how far to roll without being asked. Rule sets add fields."""

    at_lock: bool = False


@dataclass(frozen=True)
class Habit:
    """What a hero last declared in this scene, which their next form starts with."""

    hero: int
    skill: str
    orders: Orders | None = None


@dataclass(frozen=True)
class OpenCheck:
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
    """One hero's state in a conflict. Heroes are on side 0, against the GM. When heroes duel
    each other, those who were challenged are on side 1.
    """

    hero: int
    side: int = 0
    consented: bool = True
    goal: str = ""
    intention: str = ""
    skill: str = ""
    helps: bool = True
    declared: int = 0  # The hero's place in the order of declaring; 0 if they have not declared.
    ready: bool = False
    orders: Orders | None = None
    conceding: bool = False
    answered: tuple[Question, ...] = ()
    searches: tuple[str, ...] = ()
    roll: str = ""  # The dice formulas that the hero declared for a round, as typed.
    # Declared rolls with stats replaced by values, used if the sheet later loses those stats.
    roll_as_read: str = ""
    due: bool = False  # The locked round is waiting for this hero's roll.


@dataclass(frozen=True)
class Terms:
    """What the GM sets for a step. Rule sets add fields in a subclass."""

    action: str
    needs: tuple[int, ...]

    def form_values(self) -> dict[str, Any]:
        return {"action": self.action, "need": self.needs[0], "rival_need": self.needs[-1]}

    def only_ease(self, old: "Terms") -> bool:
        """Whether a step's new terms are no harder than the old, so players can stay ready."""
        lower = all(new <= before for new, before in zip(self.needs, old.needs, strict=True))
        return lower and replace(old, needs=self.needs) == self


@dataclass(frozen=True)
class Petition:
    """A hero's request to join the conflict or, if already in it, to leave."""

    hero: int
    side: int = 0


@dataclass(frozen=True)
class Conflict:
    """A conflict in progress. A round is stored as one too: one step, no terms and no winner."""

    about: str
    action: str
    tempo: str
    starter: int
    duel: bool
    parts: tuple[Part, ...]
    settings: Settings
    step: int  # The current step's id, unique in the scene. A rewound step gets a new id.
    npcs: tuple[int, ...] = ()
    tally: tuple[int, ...] = (0, 0)
    tempo_fixed: bool = False
    terms: Terms | None = None
    last_terms: Terms | None = None
    terms_edition: int = 0
    questions: tuple[Question, ...] = ()
    petitions: tuple[Petition, ...] = ()
    locked: bool = False
    held: bool = False  # The GM wants to read this step's declarations, so it does not lock itself.
    risk: int = FIRST_RISK
    round: int = 0
    # In a locked round that resolves in an order, the heroes and NPCs who have yet to act.
    queue: tuple[int, ...] = ()

    @property
    def number(self) -> int:
        return self.round or sum(self.tally) + 1

    @property
    def sides(self) -> tuple[int, ...]:
        return (0, 1) if self.duel else (0,)

    @property
    def has_been_locked(self) -> bool:
        return self.locked or any(self.tally)

    @property
    def step_action(self) -> str:
        """The step's kind of action. Until its terms are set, that of the step before."""
        return (self.terms or self.last_terms or self).action

    @property
    def steps_to_win(self) -> int:
        return STEPS_TO_WIN[self.tempo]

    @property
    def heroes_by_side(self) -> list[tuple[int, ...]]:
        return [tuple(part.hero for part in self.parts if part.side == side) for side in (0, 1)]

    def part(self, hero: int) -> Part | None:
        return next((part for part in self.parts if part.hero == hero), None)


@dataclass(frozen=True)
class Debt:
    """Narration that is owed. Any one of `seats` may write it."""

    topic: str
    seats: tuple[int, ...]
    step_id: int
    hero: int = 0
    about: str = ""
    id: int = 0
    note: str = ""  # The outcome of a roll or conflict in words, as a prompt for its narrator.
    allies: tuple[int, ...] = ()  # The heroes who share a win, to whom its narrator may hand it.


@dataclass(frozen=True)
class Narrated:
    hero: int
    times: int


@dataclass(frozen=True)
class Owed:
    """Identifies one thing that a hero owes, which has its own deadline."""

    hero: int
    matter: int  # The id of a step, check, debt or turn. These ids are unique within a scene.


@dataclass(frozen=True)
class Posting:
    """The order in which seats post. Heroes in neither `seats` nor `left_out` come last."""

    seats: tuple[int, ...]
    left_out: tuple[int, ...]
    current: int
    turn: int  # The current turn's id, unique in the scene.

    def among(self, heroes: Collection[int]) -> tuple[int, ...]:
        named = (seat for seat in self.seats if seat == GM or seat in heroes)
        return (*named, *(hero for hero in heroes if hero not in self.seats + self.left_out))


@dataclass(frozen=True)
class Turns:
    """Who has yet to answer the GM's latest post. With nobody, the turn is the GM's."""

    number: int  # The id of the GM's next turn, unique in the scene.
    owed: tuple[Owed, ...] = ()


@dataclass(frozen=True)
class TalentUse:
    id: int
    hero: int
    talent: Talent
    step_id: int = 0


@dataclass(frozen=True)
class Boost:
    """Extra dice from a talent that the GM has confirmed, to be paid for when they are rolled."""

    hero: int
    name: str
    dice: int
    step_id: int = 0  # The step or check that gets a talent's extra dice; 0 until there is one.
    # The talent's price, paid when its dice are rolled. None if an older release prepaid it.
    cost: int | None = None


@dataclass(frozen=True)
class RollAhead:
    """An upcoming step or check, whose roll a hero could still boost with a talent."""

    step_id: int
    about: str
    # The message that refuses a talent when extra dice cannot help this roll; otherwise empty.
    hopeless: str = ""


@dataclass(frozen=True)
class Cost:
    """What a roll took from a hero, kept so that a rewind can return it. Rule sets add fields."""

    hero: int
    boosts: tuple[Boost, ...] = ()

    def refund(self, turn: "Turn") -> None:
        """Called on a rewind, to give back the costs that a rule set's subclass records."""


@dataclass(frozen=True)
class Undo:
    conflict: Conflict  # The conflict as it was when the GM last locked a step, for a rewind.
    costs: tuple[Cost, ...] = ()


@dataclass(frozen=True)
class Clock:
    id: int
    name: str
    size: int
    filled: int
    secret: bool = False


@dataclass(frozen=True)
class SceneContext:
    """Facts about a scene that the rules need but do not store. They are loaded for each move."""

    ruleset: str
    scene: int
    heroes: Mapping[int, Hero]
    settings: Settings = field(default_factory=dict)
    rolls: int = 1
    has_goal: bool = True
    auto_lock: bool = False
    carry_terms: bool = False
    in_person: bool = False
    skill_list: tuple[str, ...] = ()
    risk: int = FIRST_RISK
    turns: str = GM_FIRST  # The campaign's usual way of taking turns.
    # The sheets that have numbers but no seat: those of the NPCs who have appeared, and `PARTY`.
    others: Mapping[int, Hero] = field(default_factory=dict)
    clocks: tuple[Clock, ...] = ()


@dataclass(frozen=True)
class Play:
    context: SceneContext
    ruleset_state: Any
    serial: int = 0
    conflict: Conflict | None = None
    debts: tuple[Debt, ...] = ()
    talent_uses: tuple[TalentUse, ...] = ()
    boosts: tuple[Boost, ...] = ()
    undo: Undo | None = None
    habits: tuple[Habit, ...] = ()
    narrated: tuple[Narrated, ...] = ()  # How often each hero has narrated in this scene.
    rounds: int = 0
    way: str = ""  # The scene's own way of taking turns; empty for the campaign's usual one.
    # None in a scene that was imported, or opened by an older release, until a GM posts there.
    turns: Turns | None = None
    posting: Posting | None = None
    missed: tuple[Owed, ...] = ()  # Heroes' overdue moves, which the scene no longer waits for.
    # Moves owed from before their players were marked as away. Play still waits for these.
    kept: tuple[Owed, ...] = ()

    @property
    def heroes(self) -> Mapping[int, Hero]:
        return self.context.heroes

    @property
    def npcs(self) -> list[int]:
        return [pk for pk in self.context.others if pk != PARTY]

    def sheet(self, pk: int) -> Hero | None:
        return self.heroes.get(pk) or self.context.others.get(pk)

    @property
    def able(self) -> tuple[int, ...]:
        return tuple(hero.id for hero in self.heroes.values() if hero.able)

    @property
    def fight(self) -> Conflict:
        assert self.conflict is not None
        return self.conflict

    @property
    def locks_when_ready(self) -> bool:
        return self.context.auto_lock and not self.fight.held

    @property
    def terms(self) -> Terms:
        assert self.fight.terms is not None
        return self.fight.terms

    def played_with(self, seat: int) -> set[int]:
        """This seat, and any other heroes here of the same player."""
        player = self.heroes[seat].player if seat in self.heroes else 0
        return {
            seat,
            *(hero.id for hero in self.heroes.values() if player and hero.player == player),
        }

    def part_of(self, hero: int) -> Part:
        part = self.fight.part(hero)
        assert part is not None
        return part

    def habit_of(self, hero: int) -> Habit | None:
        return next((habit for habit in self.habits if habit.hero == hero), None)

    def habits_with(self, habit: Habit) -> tuple[Habit, ...]:
        return (*(other for other in self.habits if other.hero != habit.hero), habit)

    def times_narrated(self, hero: int) -> int:
        return sum(each.times for each in self.narrated if each.hero == hero)

    def talent_use(self, use_id: int) -> TalentUse:
        return next(use for use in self.talent_uses if use.id == use_id)

    def active(self, side: int | None = None) -> list[Part]:
        return [
            part
            for part in self.fight.parts
            if side in (None, part.side)
            and part.hero in self.heroes
            and self.heroes[part.hero].may_contend(self.context.scene)
        ]

    def present(self, side: int | None = None) -> list[Part]:
        """The active participants who are not absent, and whom the step therefore waits for."""
        return [part for part in self.active(side) if not self.absence(part.hero, self.fight.step)]

    def undeclared(self) -> list[int]:
        return [part.hero for part in self.active() if not part.declared]

    def absence(self, hero: int, matter: int) -> str:
        if self.missed and Owed(hero, matter) in self.missed and not self.context.in_person:
            return BY_DEADLINE
        return BY_ABSENCE if self.heroes[hero].away and Owed(hero, matter) not in self.kept else ""

    def askers(self) -> list[int]:
        asking = [question.hero for question in self.fight.questions]
        asking += [wish.hero for wish in self.fight.petitions]
        asking += [p.hero for p in self.active() if p.searches or self.heroes[p.hero].leaving]
        return list(dict.fromkeys(asking))

    def boosts_for(self, step_id: int, *heroes: int) -> tuple[Boost, ...]:
        return tuple(b for b in self.boosts if b.step_id in (0, step_id) and b.hero in heroes)

    def talent_awaits_gm(self, step_id: int, *heroes: int) -> bool:
        return any(use.step_id == step_id and use.hero in heroes for use in self.talent_uses)

    def spendable(self, hero: int, track: str) -> int:
        """A track's value, less what the hero is due to pay for talents the GM has approved."""
        set_aside = sum(boost.cost or 0 for boost in self.boosts if boost.hero == hero)
        return self.heroes[hero].tracks[track].value - set_aside
