from games.rules.enigma import dice, rolling
from games.rules.enigma.agreeing import HARDEST
from games.rules.enigma.sheet import EFFORT
from games.rules.enigma.state import enigma_state
from games.rules.frame import shortcuts
from games.rules.moves import Option, Shortcut, Tap
from games.rules.ruleset import RuleSet
from games.rules.state import Play
from games.rules.translatable import Verbatim, _


def shortcut(play: Play, rules: RuleSet, option: Option) -> Shortcut | None:
    checking = {check.hero for check in enigma_state(play).checks}
    match option.kind:
        case "terms":
            return shortcuts.terms(play, rules, _("Difficulty"), HARDEST)
        case "declare":
            # Set no standing order to roll, so that the player is asked how much effort to spend.
            return shortcuts.declaration(play, rules, option.seat, at_lock=False)
        case "propose" if not play.conflict and option.seat not in checking:
            return Shortcut("skill", shortcuts.skills(play, option.seat), {}, _("Check"))
        case "agree":
            asked = enigma_state(play).check(option.target_id).difficulty
            taps = shortcuts.numbers(range(1, HARDEST + 1), asked)
            return Shortcut("difficulty", taps, {}, _("Difficulty"))
        case "roll":
            attempts = dice.attempts(play, enigma_state(play).check(option.target_id))
            more = (Tap(a.effort, Verbatim(f"+{a.effort}"), EFFORT.label) for a in attempts[1:])
            pool = shortcuts.dice(attempts[0].pool.size, dice.SIDES)
            return Shortcut("effort", (Tap(0, rolling.Roll.label, pool, usual=True), *more), {})
        case "help":
            return Shortcut("answer", (Tap("once", _("Helps")), Tap("no", _("Refuse"))), {})
    return None
