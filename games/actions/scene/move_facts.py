from collections.abc import Iterable

from django.utils.translation import gettext_lazy as _

from games.actions.versions import Fact, Facts
from games.models import Campaign, Scene
from games.models.labels import translated, word
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.frame import posting
from games.rules.frame.options import holding_up
from games.rules.frame.rewind import called_off_by_rewind
from games.rules.moves import Heroes, OneHero, Option, Worded
from games.rules.state import Debt


def play_facts(campaign: Campaign, scene: Scene) -> Facts:
    snapshot, moves = scene_snapshot(campaign, scene), engine.move_types(campaign.ruleset)
    rewindable = [(o.target_id, o.moment) for o in snapshot.options if moves[o.kind].rewinds]
    conflict = snapshot.play.conflict
    return {
        "conflict": Fact(_("Conflict"), conflict.about if conflict else ""),
        "latest": Fact(_("The latest step or check"), rewindable, _("changed")),
    }


def move_facts(snapshot: SceneSnapshot, option: Option) -> Facts:
    """The values, besides step and phase, that must be unchanged since a move's form was shown."""
    shown = engine.rules_of(snapshot.play).shown(snapshot.play, option)
    particular = {name: _fact(snapshot, _(label), value) for name, (label, value) in shown.items()}
    return _of_frame_move(snapshot, option) | particular


def _fact(snapshot: SceneSnapshot, label: object, value: object) -> Fact:
    if isinstance(value, Worded):
        return Fact(label, value.value, translated(value.text))
    if isinstance(value, OneHero):
        return Fact(label, value.id, snapshot.roster.characters.get(value.id, ""))
    if not isinstance(value, Heroes):
        return Fact(label, value)
    return Fact(label, value.ids, [snapshot.roster.characters.get(hero, "") for hero in value.ids])


def debts_fact(snapshot: SceneSnapshot, debts: Iterable[Debt]) -> Fact:
    debts, rules = list(debts), engine.rules_of(snapshot.play)
    topics = {topic: word(rules, "topic", topic) for topic in {debt.topic for debt in debts}}
    return Fact(
        _("Narration owed"),
        [(debt.id, debt.topic) for debt in debts],
        [" · ".join(filter(None, (topics[d.topic], d.about))) for d in debts],
    )


def _of_frame_move(snapshot: SceneSnapshot, option: Option) -> Facts:
    play, names = snapshot.play, snapshot.roster.characters
    match option.kind:
        case "terms":
            rules = engine.rules_of(play)
            action = play.fight.step_action
            return {
                "action": Fact(_("Kind of action"), action, word(rules, "action", action)),
                "hold": Fact(_("Let me read the declarations first"), play.fight.held),
            }
        case "declare" | "orders":
            part = play.part_of(option.seat)
            return {
                "goal": Fact(_("Goal"), part.goal),
                "intention": Fact(_("Intention"), part.intention),
                "skill": Fact(_("skill"), part.skill),
                "at_lock": Fact(_("Standing orders"), bool(part.orders and part.orders.at_lock)),
            }
        case "lock":
            declared = [
                f"{names[part.hero]} · {part.skill} · {part.intention}"
                for part in play.active()
                if part.declared
            ]
            asked = [f"{names[q.hero]}: {q.text}" for q in play.fight.questions]
            asking = Heroes(tuple(play.askers()))
            return {
                "declared": Fact(_("Declared"), declared),
                "questions": Fact(_("Questions not yet answered"), asked),
                "askers": _fact(snapshot, _("Awaiting your word"), asking),
            }
        case "narrate":
            return {
                "debts": debts_fact(snapshot, [d for d in play.debts if option.seat in d.seats])
            }
        case posting.SetTurns.kind:
            return {"turns": Fact(_("Whose turn it is"), posting.form_values(play), _("changed"))}
        case posting.TakeTurn.kind if play.turns:
            written = _("The GM has written since.")
            return {"turns": Fact(_("Whose turn it is"), play.turns.number, written)}
        case "waive":
            return {"debts": debts_fact(snapshot, play.debts)}
        case "consent":
            sides = Heroes(tuple(part.hero for part in play.fight.parts))
            return {"parts": _fact(snapshot, _("Who is in it"), sides)}
        case "petition":
            inside = play.fight.part(option.target_id) is not None
            wish = _("Ask to leave the conflict") if inside else _("Ask to join the conflict")
            return {"leaving": Fact(names[option.target_id], inside, wish)}
        case "rewind":
            later = called_off_by_rewind(play)
            return {"later": Fact(_("Begun since"), later.about if later else "")}
        case "forfeit":
            silent = Heroes(tuple(holding_up(play, engine.rules_of(play))))
            return {"silent": _fact(snapshot, _("Waiting for"), silent)}
        case "confirm_talent":
            use = play.talent_use(option.target_id)
            ahead = engine.rules_of(play).rolls_ahead(play, use.hero)
            about = [roll.about for roll in ahead if roll.step_id == use.step_id]
            return {"roll": Fact(_("Its dice are for"), use.step_id, about)}
    return {}
