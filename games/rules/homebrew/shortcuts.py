from games.rules.frame import shortcuts
from games.rules.homebrew import state
from games.rules.homebrew.blanks import DIFFICULTIES
from games.rules.moves import Option, Shortcut, Tap
from games.rules.state import Play
from games.rules.translatable import Verbatim, _

MOST_TAPS = 5
_USUAL_TERMS = {"check": 0, "stat": 0, "difficulty": "", "advantage": 0, "modifier": 0}


def _rolls(play: Play, *more: Tap) -> Shortcut:
    definition = state.definition_of(play)
    stats = definition.rollable_stats()
    taps = (Tap(each.id, Verbatim(each.name)) for each in (stats or definition.checks)[:MOST_TAPS])
    return Shortcut("stat" if stats else "check", (*taps, *more), _USUAL_TERMS)


def _difficulties(play: Play, check_id: int) -> Shortcut:
    attempt = state.find(play, check_id).attempt
    if attempt.check.difficulty is None:
        return shortcuts.just_do(_("Agree"))
    stride = max(1, attempt.check.sides // 10)
    around = (attempt.difficulty + stride * n for n in range(-2, 3))
    taps = shortcuts.numbers((n for n in around if n in DIFFICULTIES), attempt.difficulty)
    return Shortcut("difficulty", taps, {}, _("Difficulty"))


def shortcut(play: Play, option: Option) -> Shortcut | None:
    checking = {pending.hero for pending in state.lone(play)}
    match option.kind:
        case "declare" if state.definition_of(play).checks:
            return _rolls(play, Tap(0, _("No roll")))
        case "propose" if not play.conflict and option.seat not in checking:
            return _rolls(play)
        case "roll" if option.target_id:
            return shortcuts.just_do(Verbatim(state.find(play, option.target_id).attempt.described))
        case "agree":
            return _difficulties(play, option.target_id)
    return None
