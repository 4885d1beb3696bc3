"""What the forms of the frame's moves offer, and the values that they start with."""

from dataclasses import asdict

from games.rules.frame.conflict import neighbouring_tempos, suggested_tempo
from games.rules.frame.options import free_heroes, waits_for_gm
from games.rules.moves import Option
from games.rules.names import find_name
from games.rules.ruleset import Details, RuleSet
from games.rules.state import GM, STEPS_TO_WIN, Play


def starting_values(play: Play, rules: RuleSet, option: Option) -> Details:
    match option.kind:
        case "start":
            heroes = [h.id for h in free_heroes(play) if not h.away] if option.seat == GM else []
            return {"tempo": suggested_tempo(play.context.rolls), "heroes": heroes}
        case "terms":
            terms = play.fight.terms or rules.suggest_terms(play)
            return {
                "action": terms.action,
                "stake": terms.stake,
                "need": terms.needs[0],
                "rival_need": terms.needs[-1],
                "gear": terms.gear[0],
                "rival_gear": terms.gear[1],
                "lead": terms.leads[0],
                "rival_lead": terms.leads[1],
            }
        case "declare" | "orders":
            part = play.fight.part(option.seat)
            assert part is not None
            names = [skill.name for skill in play.heroes[option.seat].skills]
            return {
                **asdict(part.orders),
                "at_lock": part.orders.at_lock or not part.declared,
                "goal": part.goal,
                "intention": part.intention,
                "helps": part.helps,
                "skill": find_name(part.skill, names) or part.skill or next(iter(names), ""),
                "ready": True,
            }
        case "confirm_talent":
            return {
                "dice": next(u.talent.dice for u in play.talent_uses if u.id == option.target_id)
            }
    return {}


def frame_details(play: Play, rules: RuleSet, option: Option) -> Details:
    match option.kind:
        case "start":
            free = [hero.id for hero in free_heroes(play) if hero.id != option.seat]
            return {"free": free, "tempos": list(STEPS_TO_WIN)}
        case "enlist":
            return {"free": [hero.id for hero in free_heroes(play)]}
        case "shift":
            return {"tempos": neighbouring_tempos(play.fight.tempo)}
        case "declare" | "orders":
            return {
                "part": play.fight.part(option.seat),
                "resting": waits_for_gm(play, option.seat),
            }
        case "answer":
            return {"question": next(q for q in play.fight.questions if q.id == option.target_id)}
        case "petition":
            return {"leaving": play.fight.part(option.target_id) is not None}
        case "lock":
            return {
                "silent": [part.hero for part in play.active() if not part.declared],
                "unready": [part.hero for part in play.present() if not part.ready],
                "questions": play.fight.questions,
                "askers": [
                    h for h in play.askers() if all(q.hero != h for q in play.fight.questions)
                ],
            }
        case "narrate":
            owed = {(d.topic, d.hero, d.about): d for d in play.debts if option.seat in d.seats}
            return {"debts": list(owed.values())}
        case "confirm_talent":
            use = next(use for use in play.talent_uses if use.id == option.target_id)
            ahead = rules.rolls_ahead(play, use.hero)
            return {"use": use, "roll": next((r for r in ahead if r.step_id == use.step_id), None)}
        case "use_talent":
            adds_dice = any(talent.dice for talent in play.heroes[option.seat].talents)
            return {"adds_dice": adds_dice, "ahead": rules.rolls_ahead(play, option.seat)}
    return {}
