"""What a rule set adds in order to use conflicts: how a locked step is resolved."""

from abc import ABC, abstractmethod

from games.rules.ruleset import RuleSet
from games.rules.state import Play, Terms
from games.rules.turn import Turn


class ConflictRuleSet(RuleSet, ABC):
    has_conflicts = True
    actions: tuple[str, ...] = ("combat", "social", "research", "combined")

    def suggest_terms(self, play: Play) -> Terms:
        return self.terms_type(play.fight.step_action, (1,) * len(play.fight.sides))

    @abstractmethod
    def begin_step(self, turn: Turn) -> None:
        """Called at the lock. The rule set then runs the step until it calls `finish_step`."""

    @abstractmethod
    def deciding(self, play: Play) -> set[int]:
        """The heroes for whom the locked step is waiting."""

    @abstractmethod
    def withdraw(self, turn: Turn, hero: int) -> None:
        """Take a hero out of the locked step, if they are in it."""

    @abstractmethod
    def abandon_step(self, turn: Turn) -> None:
        """Discard the locked step's state without deciding a winner."""

    def unagreed(self, play: Play) -> bool:
        """Whether a declared check still needs the GM's approval, which bars an automatic lock."""
        return False

    def forget(self, turn: Turn, step: int) -> None:
        """Called when a step is rewound, to drop any rolls or choices still owed from it."""


def with_conflicts(rules: RuleSet) -> ConflictRuleSet:
    assert isinstance(rules, ConflictRuleSet)
    return rules


def current_terms(play: Play, rules: RuleSet) -> Terms:
    return play.fight.terms or with_conflicts(rules).suggest_terms(play)
