"""The data for an open move's form. It never holds another seat's secrets."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from games.rules.engine import rules_of
from games.rules.frame import details as frame
from games.rules.frame import posting, shortcuts
from games.rules.moves import Input, Option, Shortcut
from games.rules.ruleset import Values
from games.rules.state import GM, Play


@dataclass(frozen=True)
class MoveForm:
    values: Values
    details: object
    inputs: tuple[Input, ...]


def _starting_values(play: Play, option: Option) -> Values:
    rules = rules_of(play)
    return frame.starting_values(play, rules, option) | rules.starting_values(play, option)


def move_form(
    play: Play, option: Option, typed: Mapping[str, Any], whole: bool = False
) -> MoveForm:
    """Build a move's form. The odds it shows use its initial values, overridden by `typed`.

    With `whole`, `typed` is a complete form, so a missing checkbox means unticked.
    """
    rules, values = rules_of(play), _starting_values(play, option)
    unticked = {name: False for name, value in values.items() if whole and value is True}
    details = frame.details(play, rules, option, {**values, **unticked, **typed})
    is_its_own = any(move.kind == option.kind for move in rules.moves)
    return MoveForm(values, details, rules.inputs(play, option) if is_its_own else ())


def shortcut(play: Play, option: Option) -> Shortcut | None:
    """The one-tap version of a move, with every value that its form would send, or None."""
    rules, values = rules_of(play), _starting_values(play, option)
    found = rules.shortcut(play, option) or shortcuts.shortcut(play, rules, option, values)
    if not (found and found.taps):
        return None
    others = {name: v for name, v in {**values, **found.values}.items() if name != found.field}
    return replace(found, values=others)


def concerns(play: Play, option: Option) -> int:
    """The id of the hero that a move concerns: the one making it or, for the GM's, its subject."""
    match option.kind:
        case _ if option.seat != GM:
            return option.seat
        case "answer":
            return next(q.hero for q in play.fight.questions if q.id == option.target_id)
        case posting.SkipTurn.kind:
            return posting.whose_turn(play) or GM
        case "petition":
            return option.target_id
        case "confirm_talent":
            return play.talent_use(option.target_id).hero
    return rules_of(play).concerns(play, option)
