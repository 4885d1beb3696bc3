from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from typing import Any

from games.rules import odds
from games.rules.frame.open_phase import GiveOrders
from games.rules.moves import BY_ABSENCE, BY_NO_DICE, BY_ORDER, Move, Option
from games.rules.refusal import Refusal
from games.rules.ruleset import Chart, Details, RuleSet, Shown
from games.rules.state import Orders, Part, Play, RollAhead, Settings, Skill, Terms
from games.rules.translatable import _
from games.rules.turn import Turn, require_between
from games.rules.wind import chances, details, dice, fate, step
from games.rules.wind.state import INITIAL, PHASES, WindState, wind_state
from games.rules.wind.words import LINES, ODDS_INPUTS, REASONS, SETTINGS, SHEET, WORDS

MOST_NEED = 20


class Wind(RuleSet):
    key = "wind"
    name = _("Wind")
    summary = _("Adventure. Pools of d10, and a choice to press on at the risk of wounds.")
    arc_name = _("Adventure")
    next_arc = _("Begin a new adventure")
    state_type = WindState
    moves = (step.Roll, step.Stop, fate.WindRoll, fate.Die)
    actions = ("magic", "combat", "social", "research", "crafting", "enchanting", "combined")
    settings = SETTINGS
    sheet = SHEET
    odds_inputs = ODDS_INPUTS
    lines = LINES
    words = WORDS
    reasons = REASONS

    def points(self, skill: Skill, settings: Mapping[str, Any]) -> int:
        return len(dice.hitting_faces(skill.rating, settings))

    def converted(self, skill: Skill, old: Settings, new: Settings) -> Skill:
        if old["direction"] == new["direction"]:
            return skill
        return replace(skill, rating=dice.turned(skill.rating))

    def after_conversion(self, kept: Settings) -> Settings:
        return {**kept, "sheets_turned": not kept.get("sheets_turned")}

    def rolls_ahead(self, play: Play, hero: int) -> list[RollAhead]:
        if not step.initial_roll_ahead(play, hero):
            return []
        return [RollAhead(play.fight.step, play.fight.about)]

    def suggest_terms(self, play: Play) -> Terms:
        conflict, last = play.fight, play.fight.last_terms
        needs = tuple(min(MOST_NEED, len(play.present(side)) or 1) for side in conflict.sides)
        return Terms(last.action if last else conflict.action, needs, last.stake if last else 1)

    def vet_terms(self, play: Play, terms: Terms) -> Terms:
        for need in terms.needs:
            require_between(need, 1, MOST_NEED, _("The need is %(low)s to %(high)s successes."))
        require_between(terms.stake, 1, 3, _("The stake is %(low)s to %(high)s wind points."))
        return Terms(terms.action, terms.needs, terms.stake)

    def vet_declaration(self, play: Play, hero: int, skill: str, orders: Orders) -> None:
        rolls = {orders.repeat, orders.second_repeat} - {"", "stop"}
        names = [skill, *(order.partition("roll:")[2] for order in rolls)]
        if not all(map(play.heroes[hero].skill, names)):
            raise Refusal("no_skill", _("Choose a skill from the sheet."))

    def begin_step(self, turn: Turn) -> None:
        step.begin(turn)

    def deciding(self, play: Play) -> set[int]:
        running = wind_state(play).round
        return {f.hero for f in running.fighters if f.deciding} if running else set()

    def withdraw(self, turn: Turn, hero: int) -> None:
        step.stop(turn, hero)

    def abandon_step(self, turn: Turn) -> None:
        turn.set_ruleset_state(round=None)

    def forget(self, turn: Turn, step: int) -> None:
        state = wind_state(turn.play)
        turn.set_ruleset_state(
            owed=tuple(fall for fall in state.owed if fall.step != step),
            mortal=tuple(fall for fall in state.mortal if fall.step != step),
        )

    def depart(self, turn: Turn, hero: int) -> None:
        fate.depart(turn, hero)

    def options(self, play: Play) -> Iterator[Option]:
        state = wind_state(play)
        if state.round:
            moment = f"{play.fight.step}.{PHASES[state.round.phase]}"
            for fighter in state.round.fighters:
                if fighter.deciding:
                    if step.rollable(play, fighter.hero):
                        due = not play.talent_awaits_gm(play.fight.step, fighter.hero)
                        yield Option(fighter.hero, "roll", awaited=due, moment=moment)
                    yield Option(fighter.hero, "stop", moment=moment)
        for fall in state.owed:
            yield Option(fall.hero, "wind_roll", fall.step, awaited=True, moment=str(fall.step))
        for hero in dict.fromkeys(fall.hero for fall in state.mortal):
            yield Option(hero, "die")

    def automatic(self, play: Play) -> Iterator[Move]:
        state = wind_state(play)
        if state.round:
            parts = [
                part
                for part in play.active()
                if part.hero in self.deciding(play)
                and not play.talent_awaits_gm(play.fight.step, part.hero)
            ]
            for part in sorted(parts, key=lambda part: part.declared):
                if not step.rollable(play, part.hero):
                    yield step.Stop(part.hero, by=BY_NO_DICE)
                elif part.ready:
                    yield from _follow_order(play, part, state.round.phase)
            for part in parts:
                if play.heroes[part.hero].away and play.present(part.side):
                    yield step.Stop(part.hero, by=BY_ABSENCE)
        for fall in state.owed:
            if play.heroes[fall.hero].away:
                yield fate.WindRoll(fall.hero, fall.step, by=BY_ABSENCE)

    def pending(self, play: Play) -> bool:
        return bool(wind_state(play).owed)

    def status(self, play: Play) -> Details:
        return details.status(play)

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> Details:
        return details.details(play, option, values)

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind == "roll":
            hero = play.heroes[option.seat]
            skills = [f"{skill.name} {skill.rating} ×{skill.dice}" for skill in hero.skills]
            talents = [f"{b.name} +{b.dice}" for b in step.boosts_now(play, hero.id)]
            return {
                "skills": (_("Skills"), skills),
                "wounds": (_("Wounds"), len(hero.wounds)),
                "talents": (_("Talents"), talents),
            }
        if option.kind != "terms":
            return {}
        terms = play.fight.terms or self.suggest_terms(play)
        shown: Shown = {
            "need": (_("Successes needed"), terms.needs[0]),
            "stake": (_("Wind at stake"), terms.stake),
        }
        if play.fight.duel:
            shown["rival_need"] = (_("Successes needed by the other side"), terms.needs[1])
        return shown

    def charts(self, inputs: Mapping[str, int], settings: Mapping[str, Any]) -> list[Chart]:
        skill = Skill("", inputs["rating"], inputs["dice"])
        plan = dice.RollPlan((skill,) * len(PHASES), inputs["wounds"])
        ladder = chances.ladder(plan, [plan] * (inputs["party"] - 1), [inputs["need"]], settings)
        roll = dice.spread(dice.pool(skill, plan.wounds, 0).size, skill.rating, settings)
        labels = (
            _("Win on the initial roll"),
            _("Win on the repeat"),
            _("Win on the second repeat"),
        )
        rungs = (
            *zip(labels, ladder.wins, strict=False),
            (_("Win in all"), ladder.win),
            (_("A wound"), ladder.wound),
            (_("Out of action"), ladder.out),
        )
        total = odds.combine([roll] * inputs["party"])
        return [
            Chart(_("Rolling the same skill to the end"), rungs),
            Chart(_("Successes on the initial roll"), tuple(sorted(total.items()))),
        ]


def _follow_order(play: Play, part: Part, phase: int) -> Iterator[Move]:
    if phase == INITIAL:
        order = f"roll:{part.skill}" if part.orders.at_lock else ""
        cleared = replace(part.orders, at_lock=False)
    else:
        asking: dict[str, Any] = {PHASES[phase]: ""}
        order, cleared = getattr(part.orders, PHASES[phase]), replace(part.orders, **asking)
    skill = order.removeprefix("roll:")
    if order == "stop":
        yield step.Stop(part.hero, by=BY_ORDER)
    elif order and play.heroes[part.hero].skill(skill) in step.rollable(play, part.hero):
        yield step.Roll(part.hero, by=BY_ORDER, skill=skill)
    elif order:
        yield GiveOrders(part.hero, by=BY_ORDER, **asdict(cleared))
