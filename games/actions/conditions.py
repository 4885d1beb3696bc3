from collections import Counter

from games.actions import claims, news, waits
from games.actions.change import Change
from games.actions.characters import record
from games.actions.tracks import save_and_show, set_by_hand, tracks_facts
from games.actions.versions import Fact, Facts, field_facts
from games.models import Character, User
from games.models.labels import translated
from games.models.moderation import LogAction
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.tracks import ConditionSpec
from games.rules.translatable import _


def condition_facts(character: Character) -> Facts:
    counts = Counter(character.conditions.values_list("kind", flat=True))
    conditions = {
        spec.key: Fact(translated(spec.label), spec.amount(counts[spec.key]))
        for spec in character.campaign.sheet.conditions
    }
    return tracks_facts(character) | conditions | field_facts(character, "player")


def _require_as_shown(change: Change, character: Character) -> None:
    change.require_gm()
    change.version.require_unchanged(condition_facts(character))


def cure(change: Change, character: Character, spec: ConditionSpec) -> str:
    """Removes one of a hero's conditions, preferring lasting to temporary ones."""
    _require_as_shown(change, character)
    had = list(character.conditions.filter(kind=spec.key).order_by("passing", "pk"))
    if not had:
        raise Refusal("not_needed", spec.cure.not_needed, name=character.name)
    had[0].delete()
    record(change, character, spec.key, spec.amount(len(had)), spec.amount(len(had) - 1))
    change.log(LogAction.REVIVE if spec.disabling else LogAction.HEAL, character)
    news.tell_player(change, character, spec.cure.news)
    return save_and_show(change, character)


def cure_by_key(change: Change, character: Character, key: str) -> str:
    spec = next((spec for spec in change.campaign.sheet.conditions if spec.key == key), None)
    if spec is None:
        raise Refusal("not_on_sheet", _("Sheets in this campaign have no place for that."))
    return cure(change, character, spec)


def correct(change: Change, character: Character, amount: int, key: str = "") -> str:
    _require_as_shown(change, character)
    spec = next((t for t in change.campaign.sheet.settable if key in ("", t.key)), None)
    if spec is None:
        raise Refusal("no_track", _("This sheet has no such number."))
    set_by_hand(change, character, character.track(spec), amount)
    change.log(LogAction.CORRECT, character)
    return save_and_show(change, character)


def hand_over(change: Change, character: Character, player: User, with_past: bool = False) -> str:
    """Gives a hero to another player, and with `with_past` their imported posts and notes too."""
    _require_as_shown(change, character)
    member = roster(change.campaign).members.get(player.pk)
    if character.is_npc or character.is_ready_made or member is None or member.role == "spectator":
        raise Refusal(
            "not_a_player", _("A player's character goes to a player of the same campaign.")
        )
    if character.player_id != player.pk:
        home = change.campaign.get_absolute_url()
        news.tell(change, [character.player_id], "handed_away", home, character=character)
    giver = f"@{character.player}" if character.player else "—"
    change.log(LogAction.HAND_OVER, f"{character}: {giver} → @{player}")
    claims.right_a_swap(change, character, player)
    if with_past:
        claims.pass_past(change, character, player)
    character.player = player
    change.campaign.invites.filter(character=character).delete()
    change.recheck_sockets()
    news.tell_player(change, character, "handed_over")
    url = save_and_show(change, character)
    waits.sync_requests(change)
    return url
