"""A step's open phase: the GM's terms, the heroes' declarations and questions, and the lock."""

from dataclasses import fields, replace
from typing import Any

from games.rules.frame.ruleset import with_conflicts
from games.rules.moves import BY_ORDER, Event, Move
from games.rules.refusal import Refusal
from games.rules.state import Habit, Orders, Play, Question, Terms, Undo
from games.rules.translatable import _
from games.rules.turn import Turn, require_between

MOST_NEED = 20


class SetTerms(Move):
    """The GM's move that sets what a step requires. A rule set may subclass it to add fields."""

    kind, label, rule, urgency, offered = "terms", _("Set the terms"), "F5", 2, True
    takes_narration = True

    action: str = ""
    need: int = 1
    rival_need: int = 1
    hold: bool = False

    def vetted(self, play: Play, action: str, needs: tuple[int, ...]) -> Terms:
        for need in needs:
            require_between(need, 1, MOST_NEED, _("The need is %(low)s to %(high)s successes."))
        return Terms(action, needs)

    def announce(self, turn: Turn, **more: Any) -> None:
        conflict, terms = turn.play.fight, turn.play.terms
        turn.emit(
            "duel_terms" if conflict.duel else "terms",
            number=conflict.number,
            action=terms.action,
            need=terms.needs[0],
            rival_need=terms.needs[-1],
            **more,
        )

    def run(self, turn: Turn) -> None:
        conflict = turn.play.fight
        needs = (self.need, self.rival_need)[: len(conflict.sides)]
        terms = self.vetted(turn.play, self.action or conflict.action, needs)
        turn.set_conflict(held=self.hold)
        if terms == conflict.terms:
            return
        turn.set_conflict(terms=terms)
        turn.show_under(conflict.step)
        self.announce(turn)
        if conflict.terms is None or not terms.only_ease(conflict.terms):
            parts = tuple(replace(part, ready=False) for part in conflict.parts)
            turn.set_conflict(parts=parts, terms_edition=conflict.terms_edition + 1)
            if any(part.ready for part in conflict.parts):
                turn.emit("ready_cleared")


class GiveOrders(Move):
    """The move that sets a hero's standing orders. Declaring sets them too, so a rule set that
    adds fields to this move must add them to its declare move as well.
    """

    kind, label, rule = "orders", _("Change my standing orders"), "orders"

    at_lock: bool = False

    def vet(self, play: Play, skill: str) -> None:
        """A hook for a rule set to refuse a skill, or standing orders, that the hero cannot use."""

    def orders(self, turn: Turn) -> Orders | None:
        orders_type = turn.rules.orders_type
        given = orders_type(**{f.name: getattr(self, f.name) for f in fields(orders_type)})
        return None if given == orders_type() else given

    def run(self, turn: Turn) -> None:
        if self.by == BY_ORDER:
            turn.events.append(Event("order_lapsed", self.seat, private=True))
        else:
            self.vet(turn.play, turn.play.part_of(self.seat).skill)
        turn.set_part(self.seat, orders=self.orders(turn), ready=True)


class Declare(GiveOrders):
    kind, label, rule, urgency, prominent = "declare", _("Declare"), "F5", 1, True
    takes_narration = True

    goal: str = ""
    intention: str = ""
    skill: str = ""
    helps: bool = False
    ready: bool = False

    def run(self, turn: Turn) -> None:
        old = turn.play.part_of(self.seat)
        goal = self.goal or old.goal
        turn.require_text(goal, _("State your goal: the outcome you want from this conflict."))
        turn.require_text(self.intention, _("Say what your character does in this step."))
        self.vet(turn.play, self.skill)
        on_sheet = turn.hero(self.seat).skill(self.skill)
        skill = on_sheet.name if on_sheet else self.skill
        turn.set_part(
            self.seat,
            goal=goal,
            intention=self.intention,
            skill=skill,
            helps=self.helps,
            ready=self.ready,
            orders=self.orders(turn),
            declared=old.declared or turn.next_id(),
        )
        turn.set(habits=turn.play.habits_with(Habit(self.seat, skill, self.orders(turn))))
        turn.show_under(turn.play.fight.step)
        changed = (goal, self.intention, skill) != (old.goal, old.intention, old.skill)
        if changed or not old.declared:
            turn.announce(
                "revised" if old.declared else "declared",
                self.seat,
                skill=skill,
                text=self.intention,
                goal=goal if goal != old.goal else "",
            )


class Ask(Move):
    kind, label, rule, offered = "ask", _("Ask the GM a question"), "F5", True

    text: str = ""

    def run(self, turn: Turn) -> None:
        if not self.text.strip():
            raise Refusal("text_missing", _("Write your question first."))
        question = Question(turn.next_id(), self.seat, self.text)
        turn.set_conflict(questions=(*turn.play.fight.questions, question))
        turn.show_under(turn.play.fight.step)
        turn.announce("asked", self.seat, text=self.text)


class Answer(Move):
    kind, label, rule, urgency = "answer", _("Answer a question"), "F5", 1

    text: str = ""

    def run(self, turn: Turn) -> None:
        turn.require_text(self.text, _("Write your answer first."))
        questions = turn.play.fight.questions
        asked = next(question for question in questions if question.id == self.target_id)
        part = turn.play.part_of(asked.hero)
        turn.set_conflict(questions=tuple(other for other in questions if other != asked))
        turn.set_part(asked.hero, answered=(*part.answered, replace(asked, answer=self.text)))
        turn.suspend_orders(asked.hero)
        turn.show_under(turn.play.fight.step)
        turn.emit("answered", asked.hero, text=self.text)
        turn.tell([asked.hero])


class Lock(Move):
    kind, label, rule, urgency, prominent = "lock", _("Lock the phase"), "F6", 2, True

    without_silent: bool = False

    def run(self, turn: Turn) -> None:
        play = turn.play
        silent = play.undeclared()
        if not play.context.has_goal:
            raise Refusal("no_scene_goal", _("Set the scene's goal before the first roll."))
        if silent and not self.without_silent:
            raise Refusal("silent", _("Not everyone has declared yet."))
        turn.show_under(play.fight.step)
        for hero in play.askers():
            turn.suspend_orders(hero)
            turn.emit("unanswered", hero)
            turn.tell([hero])
        # Heroes who have not consented to a duel by the lock are dropped from it.
        parts = tuple(part for part in turn.play.fight.parts if part.consented)
        turn.set_conflict(tempo_fixed=True, parts=parts, questions=(), petitions=())
        turn.set(undo=Undo(turn.play.fight))
        turn.set_conflict(locked=True)
        turn.announce(
            "locked_without" if silent else "locked",
            step_id=play.fight.step,
            number=play.fight.number,
            heroes=silent,
        )
        turn.tell(hero for hero in silent if not play.absence(hero, play.fight.step))
        # Locking clears the step's deadlines for declaring, so heroes get new ones for rolling.
        turn.set(
            missed=tuple(owed for owed in play.missed if owed.matter != play.fight.step),
            kept=tuple(owed for owed in play.kept if owed.matter != play.fight.step),
        )
        with_conflicts(turn.rules).begin_step(turn)


MOVES = (SetTerms, GiveOrders, Declare, Ask, Answer, Lock)
