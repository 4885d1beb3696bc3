from dataclasses import replace

from games.rules.enigma import dice
from games.rules.enigma.state import (
    Check,
    Pledge,
    add_check,
    drop_check,
    enigma_state,
    free_effort,
    set_check,
)
from games.rules.frame import posting
from games.rules.moves import REQUEST, Move
from games.rules.names import name_key
from games.rules.refusal import Refusal
from games.rules.state import GM, Play
from games.rules.translatable import _
from games.rules.turn import Turn, require_able, require_between, require_somebody

HARDEST, MOST_GEAR = 3, 3


def vet_numbers(difficulty: int, gear: int) -> None:
    require_between(difficulty, 1, HARDEST, _("The difficulty is %(low)s to %(high)s."))
    require_between(gear, 0, MOST_GEAR, _("Gear adds %(low)s to %(high)s dice."))


def vet_skill(skill: str) -> None:
    if not skill.strip():
        raise Refusal("no_skill", _("Name the skill."))


def require_effort(play: Play, hero: int, amount: int) -> None:
    if not 0 <= amount <= free_effort(play, hero):
        raise Refusal("no_effort", _("There is not enough effort left for that."))


def vet_effort(play: Play, check: Check, effort: int) -> None:
    require_effort(play, check.hero, effort)
    if effort and dice.Attempt.of(play, check).hopeless:
        raise Refusal("hopeless", _("At level 0 no die can succeed, so effort would be wasted."))


class _Offer(Move):
    skill: str = ""
    difficulty: int = 1
    gear: int = 0
    helpers: tuple[int, ...] = ()

    def shape(self, turn: Turn, check: Check) -> Check:
        vet_skill(self.skill)
        vet_numbers(self.difficulty, self.gear)
        wanted = tuple(hero for hero in dict.fromkeys(self.helpers) if hero != check.hero)
        require_able(turn, (check.hero, *wanted))
        pledges = enigma_state(turn.play).pledges
        helpers = tuple(h for h in wanted if h in check.helpers or Pledge(h, check.hero) in pledges)
        on_sheet = turn.hero(check.hero).skill(self.skill)
        return replace(
            check,
            skill=on_sheet.name if on_sheet else self.skill,
            difficulty=self.difficulty,
            gear=self.gear,
            helpers=helpers,
            asked=tuple(hero for hero in wanted if hero not in helpers),
        )

    def new_check(self, turn: Turn, hero: int, purpose: str) -> Check:
        untrained = turn.play.context.settings["untrained"]
        return self.shape(turn, Check(turn.next_id(), hero, "", 0, untrained, purpose))


class Propose(_Offer):
    kind, label, rule, offered = "propose", _("Propose a check"), "E2", True
    brings_dice = True

    text: str = ""
    at_once: bool = False
    effort: int = 0

    def run(self, turn: Turn) -> None:
        check = self.new_check(turn, self.seat, self.text)
        vet_effort(turn.play, check, self.effort)
        order = self.effort if self.at_once else None
        proposal = replace(check, proposed=True, agreed=False, order=order, effort=self.effort)
        add_check(turn, proposal)
        turn.show_under(check.id)
        turn.announce(
            "proposed", self.seat, skill=self.skill, difficulty=self.difficulty, text=self.text
        )
        if self.text:
            posting.posted(turn, self.seat)


class Call(_Offer):
    kind, label, rule, offered = "call", _("Call for a check"), "E2", True
    brings_dice = True

    heroes: tuple[int, ...] = ()
    text: str = ""

    def run(self, turn: Turn) -> None:
        heroes = tuple(dict.fromkeys(self.heroes))
        require_somebody(heroes)
        for hero in heroes:
            add_check(turn, check := self.new_check(turn, hero, self.text))
        # If the GM asks several heroes to roll, that event fits no single check's step block.
        turn.show_under(check.id if len(heroes) == 1 else 0)
        turn.emit(
            "called", heroes=heroes, skill=self.skill, difficulty=self.difficulty, text=self.text
        )


class Agree(_Offer):
    kind, label, rule, urgency = "agree", _("Agree to the check"), "E2", 1

    def run(self, turn: Turn) -> None:
        old = enigma_state(turn.play).check(self.target_id)
        new = self.shape(turn, old)
        same = _substance(new) == _substance(old)
        changes = replace(
            new, agreed=True, edition=old.edition + (not same), order=old.order if same else None
        )
        set_check(turn, old.id, **vars(changes))
        turn.show_under(old.id)
        turn.emit("agreed", old.hero, skill=self.skill, difficulty=self.difficulty)
        turn.tell([old.hero])


def _substance(check: Check) -> tuple[object, ...]:
    return name_key(check.skill), check.difficulty, check.gear, {*check.helpers, *check.asked}


class Help(Move):
    kind, label, rule, urgency = "help", _("Answer a request for help"), "E5", 2
    owed_as = REQUEST

    answer: str = "no"

    def run(self, turn: Turn) -> None:
        check = enigma_state(turn.play).check(self.target_id)
        asked = tuple(hero for hero in check.asked if hero != self.seat)
        if self.answer in ("once", "scene"):
            set_check(turn, check.id, asked=asked, helpers=(*check.helpers, self.seat))
        else:
            set_check(turn, check.id, asked=asked, order=None)
        if self.answer == "scene":
            turn.set_ruleset_state(
                pledges=(*enigma_state(turn.play).pledges, Pledge(self.seat, check.hero))
            )
        kind = {"once": "helps", "scene": "pledges"}.get(self.answer, "will_not_help")
        turn.show_under(check.id)
        turn.announce(kind, self.seat, heroes=[check.hero])
        turn.tell([check.hero] if kind == "will_not_help" else [])


class EndHelp(Move):
    kind, label, rule = "end_help", _("Ask me before counting on my help"), "E5"

    def run(self, turn: Turn) -> None:
        turn.set_ruleset_state(
            pledges=tuple(p for p in enigma_state(turn.play).pledges if p.helper != self.seat)
        )
        turn.announce("unpledges", self.seat)


class Cancel(Move):
    kind, label, rule, urgency = "cancel_check", _("Cancel the check"), "E2", 3

    def run(self, turn: Turn) -> None:
        check = enigma_state(turn.play).check(self.target_id)
        drop_check(turn, check.id)
        kind = "check_cancelled" if self.seat == GM else "check_withdrawn"
        turn.show_under(check.id)
        turn.announce(kind, check.hero, skill=check.skill)
        turn.tell([check.hero])
