from games.rules.frame import shortcuts
from games.rules.homebrew import standing, state
from games.rules.homebrew.choosing import DIFFICULTIES
from games.rules.moves import Option, Shortcut, Tap
from games.rules.state import Play
from games.rules.translatable import Verbatim, _

MOST_TAPS = 5
_USUAL_TERMS = dict.fromkeys(("check", "stat", "second", "advantage", "modifier", "target"), 0)


def _rolls(play: Play, hero: int, *more: Tap) -> Shortcut:
    """A hero's best stats or, in a game where each check has its own stat, their first checks."""
    definition, sheet = state.definition_of(play), play.heroes[hero]
    checks = definition.checks_of(sheet)
    named, field = {check.id: check.name for check in checks[:MOST_TAPS]}, "check"
    if checks and len(stats := definition.offered(checks[0].stat)) > 1:
        best = sorted(stats, key=lambda stat: -standing.value_of(play, hero, stat.id))[:MOST_TAPS]
        named, field = {stat.id: stat.name for stat in stats if stat in best}, "stat"
    taps = (Tap(pk, Verbatim(name)) for pk, name in named.items())
    return Shortcut(field, (*taps, *more), {**_USUAL_TERMS, "difficulty": ""})


def _difficulties(play: Play, check_id: int) -> Shortcut:
    attempt = state.find(play, check_id).attempt
    if attempt.check.difficulty is None or attempt.check.against:
        return shortcuts.just_do(_("Agree"))
    stride = max(1, attempt.check.sides // 10)
    around = (attempt.difficulty + stride * n for n in range(-2, 3))
    taps = shortcuts.numbers((n for n in around if n in DIFFICULTIES), attempt.difficulty)
    return Shortcut("difficulty", taps, {}, _("Difficulty"))


def shortcut(play: Play, option: Option) -> Shortcut | None:
    checking = {pending.hero for pending in state.lone(play)}
    match option.kind:
        case "declare" if state.definition_of(play).checks:
            return _rolls(play, option.seat, Tap(0, _("No roll")))
        case "propose" if not play.conflict and option.seat not in checking:
            return _rolls(play, option.seat)
        case "roll" if option.target_id:
            pending = state.find(play, option.target_id)
            return shortcuts.just_do(Verbatim(standing.described(play, pending)))
        case "agree":
            return _difficulties(play, option.target_id)
        case "help" if standing.helper_of(play, state.find(play, option.target_id)) != option.seat:
            refusal = [Tap(0, _("Decline"))] * option.awaited
            return Shortcut("agree", (Tap(1, _("Lend a hand")), *refusal), {})
        case "oppose":
            return Shortcut("agree", (Tap(1, _("Accept")), Tap(0, _("Decline"))), {})
    return None
