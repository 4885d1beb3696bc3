"""What a GM does to a character in play: healing, correcting and handing over (C5, W10)."""

from games.actions import facts, news, play, waits
from games.actions.change import Change
from games.actions.characters import record, set_number
from games.models import Character, User
from games.models.moderation import LogAction
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _
from games.rules.turn import require_between

Status = Character.Status


def _require_as_shown(change: Change, character: Character) -> None:
    change.require_gm()
    change.version.require_unchanged(facts.of_condition(character))


def _amend(change: Change, character: Character, deed: LogAction, told: str, **values: str) -> str:
    character.save()
    change.log(deed, character)
    news.tell_player(change, character, told, **values)
    change.update_sheet_pages(character.pk)
    play.catch_up_scenes(change, [character.pk])
    return character.get_absolute_url()


def heal_wound(change: Change, character: Character) -> str:
    """A wound that would heal by itself is healed last."""
    _require_as_shown(change, character)
    wounds = list(character.wounds.order_by("passing", "pk"))
    if not wounds:
        raise Refusal("unhurt", _("%(name)s has no wound to heal."), name=character.name)
    wounds[0].delete()
    record(change, character, "wounds", len(wounds), len(wounds) - 1)
    return _amend(change, character, LogAction.HEAL, "healed")


def revive(change: Change, character: Character) -> str:
    _require_as_shown(change, character)
    if character.out_in_id is None:
        raise Refusal("not_out", _("%(name)s is not out of action."), name=character.name)
    record(change, character, "out_in", True, False)
    character.out_in = None
    return _amend(change, character, LogAction.REVIVE, "revived")


def correct(change: Change, character: Character, amount: int) -> str:
    """Set the wind or the effort, whichever the rule set has. No wind left retires (W13)."""
    _require_as_shown(change, character)
    spec = change.campaign.rules.sheet
    name, most = ("wind", spec.most_wind) if spec.wind else ("effort", character.max_effort)
    require_between(amount, 0, most, _("Give a number from %(low)s to %(high)s."))
    if spec.wind and character.accepted and not (amount and character.wind):
        status = Status.APPROVED if amount else Status.RETIRED
        record(change, character, "status", character.status, status.value)
        character.status = status
    before = getattr(character, name)
    set_number(change, character, name, amount)
    return _amend(
        change, character, LogAction.CORRECT, f"{name}_set", before=str(before), after=str(amount)
    )


def hand_over(change: Change, character: Character, player: User) -> str:
    _require_as_shown(change, character)
    member = roster(change.campaign).members.get(player.pk)
    if character.is_npc or member is None or member.role == "spectator":
        raise Refusal(
            "not_a_player", _("A player's character goes to a player of the same campaign.")
        )
    if character.player_id != player.pk:
        home = change.campaign.get_absolute_url()
        news.tell(change, [character.player_id], "handed_away", home, character=character)
    character.player = player
    change.recheck_sockets()
    url = _amend(change, character, LogAction.HAND_OVER, "handed_over")
    waits.sync_requests(change)
    return url
