"""All that the form of an open move shows. It holds nothing of another seat's secrets."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from games.rules.engine import rules_of
from games.rules.frame import details as frame
from games.rules.moves import Input, Option
from games.rules.ruleset import Values
from games.rules.state import Play


@dataclass(frozen=True)
class MoveForm:
    values: Values  # What its fields start with.
    details: object  # A frozen dataclass for its template, or None.
    inputs: tuple[Input, ...]  # Its fields, if it has no template.


def move_form(
    play: Play, option: Option, typed: Mapping[str, Any], whole: bool = False
) -> MoveForm:
    """Odds among the details are for the starting values, with what was `typed` over them.

    A `whole` form was typed as it stands: a box that it lacks was unticked.
    """
    rules = rules_of(play)
    values = frame.starting_values(play, rules, option) | rules.starting_values(play, option)
    unticked = {name: False for name, value in values.items() if whole and value is True}
    details = frame.details(play, rules, option, {**values, **unticked, **typed})
    return MoveForm(values, details, rules.inputs(play, option))
