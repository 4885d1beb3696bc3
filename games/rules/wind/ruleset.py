from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from games.rules import odds
from games.rules.frame import shortcuts
from games.rules.frame.ruleset import ConflictRuleSet
from games.rules.frame.talents import describe_boosts
from games.rules.moves import Move, Option, Shortcut, Tap, Worded
from games.rules.ruleset import Chart, Shown
from games.rules.sheet import SheetSpec
from games.rules.state import GM, Hero, Play, RollAhead, Settings, Skill, Terms
from games.rules.translatable import Verbatim, _
from games.rules.turn import Turn
from games.rules.wind import chances, details, dice, fate, needs, orders, prospects, step
from games.rules.wind.open_phase import Declare, GiveOrders, SetTerms
from games.rules.wind.risks import every_risk, listed_risks, marks, vet_risks
from games.rules.wind.sheet import OUT, SHEET, SHEET_FOR_ROLLING_OVER, WIND, WOUND
from games.rules.wind.state import (
    PHASES,
    SAME_SKILL,
    WindCost,
    WindOrders,
    WindState,
    WindTerms,
    orders_of,
    wind_left,
    wind_state,
    wounds,
)
from games.rules.wind.words import CREDITS, LINES, NEWS, ODDS_INPUTS, REASONS, SETTINGS, WORDS


class Wind(ConflictRuleSet):
    key = "wind"
    name = _("Wind")
    summary = _("Adventure. Pools of d10, and a choice to press on at the risk of wounds.")
    arc_name = _("Adventure")
    next_arc = _("Begin a new adventure")
    closing_note = _(
        "Wounds and marks that are due to heal will heal, and those out of action recover."
    )
    credits = CREDITS
    has_clues = True
    state_type, terms_type, orders_type, cost_type = WindState, WindTerms, WindOrders, WindCost
    moves = (SetTerms, GiveOrders, Declare, step.Roll, step.Stop, fate.WindRoll, fate.Die)
    actions = ("magic", "combat", "social", "research", "crafting", "enchanting", "combined")
    settings = SETTINGS
    sheet = SHEET
    odds_inputs = ODDS_INPUTS
    lines = LINES
    harms = frozenset({"wounded", "out", "marked", "fallen", "wind_lost", "retired", "died"})
    momentous_rolls = frozenset({"wind"})
    words = WORDS
    reasons = REASONS
    news = NEWS
    export_blanks = {"wind": 0, "out_in": None, "wounds": []}

    vet_settings = staticmethod(vet_risks)
    begin_step = staticmethod(step.begin)
    withdraw = staticmethod(step.stop)
    depart = staticmethod(fate.depart)
    status = staticmethod(details.status)
    shared_odds = staticmethod(details.shared_odds)

    def sheet_for(self, settings: Settings) -> SheetSpec:
        sheet = SHEET_FOR_ROLLING_OVER if settings["direction"] == "over" else SHEET
        others = [risk for risk in every_risk(settings) if not risk.is_health]
        harms = (spec for risk in others for spec in (risk.mark, risk.fall))
        return replace(sheet, conditions=(*sheet.conditions, *harms))

    def risks(self, settings: Settings, also: int = 0) -> dict[int, str]:
        return {risk.id: risk.name for risk in listed_risks(settings, also)}

    def reference_details(self, settings: Settings) -> object:
        return listed_risks(settings)

    def exported(self, hero: Hero, texts: Mapping[str, str]) -> dict[str, Any]:
        return {
            "wind": wind_left(hero),
            "out_in": next((out.scene for out in hero.having(OUT)), None),
            "wounds": [
                {"scene": wound.scene, "step": wound.step, "passing": wound.passing}
                for wound in hero.having(WOUND)
            ],
            "marks": [
                {"kind": c.spec.key, "scene": c.scene, "step": c.step, "passing": c.passing}
                for c in hero.conditions
                if c.spec not in SHEET.conditions
            ],
        }

    def imported(self, character: Mapping[str, Any]) -> Mapping[str, Any]:
        out = [{"kind": OUT.key, "scene": character["out_in"]}] if character["out_in"] else []
        wounds = [wound | {"kind": WOUND.key} for wound in character["wounds"]]
        conditions = [*wounds, *out, *character.get("marks", ())]
        return {
            "tracks": {WIND.key: {"value": character["wind"]}},
            "conditions": conditions,
            "texts": {},
        }

    def points(self, skill: Skill, settings: Settings) -> int:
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
        suggested = tuple(side.suggested.successes for side in needs.for_terms(play))
        return replace(last, needs=suggested) if last else WindTerms(conflict.action, suggested)

    def details(self, play: Play, option: Option, values: Mapping[str, Any]) -> object:
        if option.kind == "start" and option.seat == GM:
            return needs.for_start(play, values)
        if option.kind == "terms":
            return needs.for_terms(play)
        return details.details(play, option, values)

    def is_hopeless(self, play: Play, option: Option) -> bool:
        rolling = option.kind in ("roll", "stop")
        return rolling and prospects.is_hopeless(play, play.part_of(option.seat).side)

    def deciding(self, play: Play) -> set[int]:
        running = wind_state(play).round
        return {f.hero for f in running.fighters if f.deciding} if running else set()

    def abandon_step(self, turn: Turn) -> None:
        turn.set_ruleset_state(round=None)

    def forget(self, turn: Turn, step: int) -> None:
        state = wind_state(turn.play)
        turn.set_ruleset_state(
            owed=tuple(fall for fall in state.owed if fall.step != step),
            mortal=tuple(fall for fall in state.mortal if fall.step != step),
        )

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
            yield Option(
                fall.hero,
                "wind_roll",
                fall.step,
                awaited=True,
                moment=str(fall.step),
                matter=fall.step,
            )
        for hero in dict.fromkeys(fall.hero for fall in state.mortal):
            yield Option(hero, "die")

    def automatic(self, play: Play) -> Iterator[Move]:
        state = wind_state(play)
        if state.round:
            yield from orders.automatic_moves(play)
        for fall in state.owed:
            if by := play.absence(fall.hero, fall.step):
                yield fate.WindRoll(fall.hero, fall.step, by=by)

    def pending(self, play: Play) -> bool:
        return bool(wind_state(play).owed)

    def stopped(self, play: Play) -> tuple[int, ...]:
        running = wind_state(play).round
        return tuple(f.hero for f in running.fighters if f.stopped) if running else ()

    def skill_to_roll(self, play: Play, option: Option) -> str:
        skills = step.rollable(play, option.seat) if option.kind == "roll" else []
        return skills[0].name if len(skills) == 1 else ""

    def shortcut(self, play: Play, option: Option) -> Shortcut | None:
        if option.kind == "terms" and not play.fight.duel:
            return self._needs_with_odds(play)
        if option.kind != "roll":
            return shortcuts.just_do(fate.WindRoll.label) if option.kind == "wind_roll" else None

        def tap(skill: Skill) -> Tap:
            size = step.pool_now(play, option.seat, skill).size
            declared = skill.name == play.part_of(option.seat).skill
            return Tap(skill.name, Verbatim(skill.name), shortcuts.dice(size, dice.SIDES), declared)

        return Shortcut("skill", tuple(map(tap, step.rollable(play, option.seat))), {}, _("Roll"))

    def _needs_with_odds(self, play: Play) -> Shortcut:
        plain = shortcuts.terms(play, self, _("Successes needed"))
        words = {need.successes: need.word for need in needs.needs_of(play, 0).choices}
        return replace(plain, taps=tuple(replace(t, note=words[int(t.value)]) for t in plain.taps))

    def shown(self, play: Play, option: Option) -> Shown:
        if option.kind == "roll":
            hero = play.heroes[option.seat]
            skills = [f"{skill.name} {skill.rating} ×{skill.dice}" for skill in hero.skills]
            return {
                "skills": (_("Skills"), skills),
                "wounds": (_("Wounds"), wounds(hero)),
                "marks": (_("Marks"), marks(hero, play.fight)),
                "talents": (_("Talents"), describe_boosts(step.boosts_now(play, hero.id))),
            }
        if option.kind in ("declare", "orders"):
            given = orders_of(play.part_of(option.seat))
            return {
                phase: (_("Standing orders"), _worded(getattr(given, phase)))
                for phase in PHASES[1:]
            }
        if option.kind != "terms":
            return {}
        # The suggested need shifts as heroes declare, which must not make the GM's form stale.
        terms = play.fight.terms.form_values() if play.fight.terms else {}
        shown: Shown = {
            "need": (_("Successes needed"), terms.get("need")),
            "stake": (_("Wind at stake"), terms.get("stake")),
        }
        if play.fight.duel:
            shown["rival_need"] = (_("Successes needed by the other side"), terms.get("rival_need"))
        return shown

    def charts(self, inputs: Mapping[str, int], settings: Settings) -> list[Chart]:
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
            (_("A wound or a mark"), ladder.wound),
            (_("The third harm"), ladder.out),
        )
        total = odds.combine([roll] * inputs["party"])
        return [
            Chart(_("Rolling the same skill to the end"), rungs),
            Chart(_("Successes on the initial roll"), tuple(sorted(total.items()))),
        ]


def _worded(order: str) -> Worded:
    words = {"": _("ask me"), "stop": _("stop"), SAME_SKILL: _("roll")}
    return Worded(order, words.get(order) or Verbatim(order.removeprefix("roll:")))
