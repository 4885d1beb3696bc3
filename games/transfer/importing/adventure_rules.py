"""The rules that an adventure was written for, and whether its new home takes them."""

from typing import Any

from django.utils import translation
from django.utils.translation import gettext

from games.actions import news
from games.actions.change import Change
from games.models import Campaign
from games.models.moderation import LogAction
from games.queries.numbered import has_own_numbers, shared_sheet_has_moved
from games.queries.roster import roster
from games.rules import moving
from games.rules.moving import require
from games.rules.refusal import Refusal
from games.rules.rulebook import RULEBOOK
from games.rules.translatable import _
from games.transfer.importing.rows import built, names, reading
from games.transfer.sources.ours import RULES


def vet_rules(campaign: Campaign) -> None:
    moving.vet_settings(campaign.rules, campaign.chosen_settings)
    names(campaign.skill_list + campaign.knowledge_list)
    limits = campaign.chosen_limits
    require(all(limits[limit.name] in limit.values for limit in campaign.sheet.limits))


def written_for(head: dict[str, Any]) -> Campaign | None:
    """An unsaved campaign with the adventure's rules. Files of earlier releases have none."""
    if "rules" not in head:
        return None
    with reading("rules"):
        campaign = built(Campaign, head["rules"], RULES, ruleset=head["ruleset"])
        vet_rules(campaign)
    return campaign


def is_blank(campaign: Campaign) -> bool:
    """Whether other rules would undo nothing: it has no sheets, and its GM has changed none."""
    defaults = campaign.rules.with_defaults({})
    stock = [defaults]
    if book := campaign.rules.rulebook:
        with translation.override(campaign.language):
            starters = (book.starter(gettext, point.key) for point in book.starting_points)
            stock += [defaults | {RULEBOOK: each} | book.settings_for(each) for each in starters]
    own = comparable(campaign, campaign.chosen_settings)
    is_stock = any(comparable(campaign, settings) == own for settings in stock)
    sheets = campaign.characters.only("campaign", "is_npc", "role", "tracks")
    has_sheets = any(not c.is_npc or has_own_numbers(campaign, c) for c in sheets)
    return is_stock and not (has_sheets or shared_sheet_has_moved(campaign))


def comparable(campaign: Campaign, settings: dict[str, Any]) -> dict[str, Any]:
    """Settings in a form that does not depend on the release that stored them."""
    book = campaign.rules.rulebook
    return settings | {RULEBOOK: book.as_file(settings[RULEBOOK])} if book else settings


def copy_rules(source: Campaign, target: Campaign, fields: str = RULES) -> None:
    for name in fields.split():
        setattr(target, name, getattr(source, name))
    target.save(update_fields=fields.split())


def adopt(change: Change, staging: Campaign) -> None:
    """Gives a campaign the rules under which an adventure's sheets were staged for it."""
    campaign = change.campaign
    if not is_blank(campaign):
        raise Refusal("outdated", _("The campaign has changed meanwhile. Bring the files again."))
    copy_rules(staging, campaign, "rule_settings")
    if campaign.rules.rulebook:
        # These hold only the old rules' usual values, under keys that now mean other things.
        campaign.characters.update(tracks={})
        campaign.shared_tracks = {}
        campaign.save(update_fields=["shared_tracks"])
    change.log(LogAction.RULES, campaign)
    players = roster(campaign).participants.keys() - roster(campaign).gm_ids
    news.tell(change, players, "rules_changed", campaign.rules_url, replaces_earlier=True)


def matching_keys(source: Campaign, target: Campaign) -> dict[str, str] | None:
    """The target's key for each part of the source's sheets, or None if their sheets differ.

    Two campaigns can come to the same rules by different edits, and so with different keys.
    """

    def keys(campaign: Campaign) -> list[str]:
        sheet = campaign.sheet
        features = (feature for role in sheet.roles for feature in role.features)
        return [
            part.key
            for parts in (sheet.tracks, sheet.texts, sheet.roles, features)
            for part in parts
        ]

    def sheets(campaign: Campaign) -> object:
        book = comparable(campaign, campaign.chosen_settings).get(RULEBOOK)
        return (book | {"about": "", "advice": ""}) if book else campaign.sheet

    if source.sheet != target.sheet and sheets(source) != sheets(target):
        return None
    return dict(zip(keys(source), keys(target), strict=True))
