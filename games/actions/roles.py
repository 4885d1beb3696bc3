"""A character's role, and the checks and talents that were picked from its list."""

from collections.abc import Mapping
from typing import Any

from games.actions.versions import Fact, Facts
from games.models import Character
from games.rules.refusal import Refusal
from games.rules.translatable import _


def role_facts(character: Character, labels: Mapping[str, str]) -> Facts:
    picked = ", ".join(labels[key] for key in character.picks if key in labels)
    return {
        "role": Fact(labels["role"], character.role, labels.get(character.role, "")),
        "picks": Fact(labels["picks"], " ".join(character.picks), picked),
    }


def has_choice_left(character: Character) -> bool:
    """Whether a hero, even one in play, lacks a role or some of the picks that it starts with."""
    sheet = character.campaign.sheet
    if (role := sheet.role(character.role)) is None:
        return bool(sheet.roles)
    taken = sum(feature.key in character.picks for feature in role.optional)
    if taken >= min(role.picks, len(role.optional)):
        return False
    # A pick that was lost in play leaves no gap for the player to fill.
    changes = character.changes.filter(field="picks").values_list("before", "after")
    return not any(set(before.split()) - set(after.split()) for before, after in changes)


def vet(character: Character, edits: Mapping[str, Any], is_open: bool) -> None:
    """Refuses a player's edit. Once a sheet is no longer `is_open`, they can only fill its gaps."""
    if not edits.keys() & {"role", "picks"}:
        return
    sheet, had = character.campaign.sheet, set(character.picks)
    role = sheet.role(edits.get("role", character.role))
    picks = set(edits["picks"].split()) if "picks" in edits else had
    replaces = had - picks or ("role" in edits and sheet.role(character.role))
    if not is_open and (replaces or not has_choice_left(character)):
        message = _("This sheet has been approved, so only a GM can change what was chosen.")
        raise Refusal("approved", message)
    listed = {feature.key for feature in role.optional} if role else set()
    most = role.picks if role else 0
    if picks - had and (picks - had - listed or len(picks & listed) > most):
        raise Refusal("over_limit", _("Pick %(most)s at most from your role's list."), most=most)
