from collections.abc import Collection

from games.access.visibility import visible_scenes
from games.actions import news, waits
from games.actions.awards import apply_at_once, holdings_facts, vet_award
from games.actions.change import Change
from games.models import Advance, Character, SheetChange
from games.models.moderation import LogAction
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _

MOST_PENDING = 5


def ask_for_advance(
    change: Change, character: Character, advance: Advance, scenes: Collection[int]
) -> str:
    change.require_voice()
    change.require(change.viewer.owns(character.player_id) and character.in_play)
    change.require(not advance.loss)
    if character.advances.count() >= MOST_PENDING:
        message = _("%(most)s requests await the GM already. Wait for an answer, or withdraw one.")
        raise Refusal("too_many", message, most=MOST_PENDING)
    vet_award(change.campaign, character, advance)
    played = visible_scenes(change.viewer).filter(pk__in=character.episodes.values("scene"))
    earned_in = list(played.filter(pk__in=scenes))
    if not earned_in:
        raise Refusal("no_scenes", _("Choose at least one scene that earned it."))
    advance.character = character
    advance.save()
    advance.scenes.set(earned_in)
    return _changed(change, character)


def decide_advance(change: Change, advance: Advance, approve: bool) -> str:
    change.require_gm()
    character = Character.objects.get(pk=advance.character_id)
    change.version.require_unchanged(holdings_facts(character))
    if approve:
        apply_at_once(change, character, advance, "advance_approved")
        recorded = SheetChange.objects.filter(pk__in=[row.pk for row in change.recorded])
        recorded.update(scene=advance.scenes.order_by("last_public").last())
    else:
        news.tell_player(change, character, "advance_refused")
    change.log(LogAction.GRANT if approve else LogAction.REJECT, character)
    advance.delete()
    return _changed(change, character)


def withdraw_advance(change: Change, advance: Advance) -> str:
    character = advance.character
    change.require(change.viewer.owns(character.player_id))
    advance.delete()
    return _changed(change, character)


def _changed(change: Change, character: Character) -> str:
    waits.sync_requests(change)
    change.update_sheet_pages(character.pk, roster(change.campaign).player_and_gms(character))
    return f"{character.get_absolute_url()}#advances"
