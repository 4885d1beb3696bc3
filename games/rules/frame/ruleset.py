"""What a rule set adds in order to use conflicts: how a locked step is resolved."""

from abc import ABC, abstractmethod

from games.rules.ruleset import RuleSet
from games.rules.state import Play, Terms
from games.rules.turn import Turn


class ConflictRuleSet(RuleSet, ABC):
    has_conflicts = True
    actions: tuple[str, ...] = ("combat", "social", "research", "combined")

    def suggest_terms(self, play: Play) -> Terms:
        conflict = play.fight
        action = (conflict.last_terms or conflict).action
        return self.terms_type(action, (1,) * len(conflict.sides))

    @abstractmethod
    def begin_step(self, turn: Turn) -> None:
        """The phase is locked. The rule set runs the step until it calls `finish_step`."""

    @abstractmethod
    def deciding(self, play: Play) -> set[int]:
        """The heroes for whom the locked step is waiting."""

    @abstractmethod
    def withdraw(self, turn: Turn, hero: int) -> None:
        """Take a hero out of the locked step, if they are in it."""

    @abstractmethod
    def abandon_step(self, turn: Turn) -> None:
        """Forget the locked step, unresolved."""

    def unagreed(self, play: Play) -> bool:
        """Whether the lock would agree to something for the GM, and so must be theirs to make."""
        return False

    def forget(self, turn: Turn, step: int) -> None:
        """A step is being rewound: drop whatever it left owing."""


def with_conflicts(rules: RuleSet) -> ConflictRuleSet:
    """The same rule set, for code that runs only during a conflict."""
    assert isinstance(rules, ConflictRuleSet)
    return rules


def current_terms(play: Play, rules: RuleSet) -> Terms:
    """Those that are set, or else those that the GM's form starts with."""
    return play.fight.terms or with_conflicts(rules).suggest_terms(play)
