"""Which NPCs, and whether the shared sheet, have numbers other than those that they start with."""

from games.models import Campaign, Character


def has_own_numbers(campaign: Campaign, npc: Character) -> bool:
    return bool(npc.role) or not campaign.sheet.has_usual_numbers(npc.tracks)


def shared_sheet_has_moved(campaign: Campaign) -> bool:
    shared = campaign.sheet.shared
    return bool(shared and not shared.has_usual_numbers(campaign.shared_tracks))
