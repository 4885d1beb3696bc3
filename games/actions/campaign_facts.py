"""Collects the campaign settings that each form shows, to detect edits made since it was shown."""

from typing import Any

from django.utils.translation import gettext

from games.actions.versions import Fact, Facts, field_facts
from games.models import Campaign
from games.models.labels import translated
from games.rules.settings import Row, Rows, Setting

PLAIN_SETTINGS = """title description public free_seats pitch
    pace_hours turns paused auto_lock carry_terms in_person has_clues open_sheets"""


def settings_facts(campaign: Campaign) -> Facts:
    chosen, limits = campaign.chosen_limits, campaign.sheet.limits
    return {
        **field_facts(campaign, PLAIN_SETTINGS),
        "cover": Fact(gettext("Cover"), campaign.cover_id, gettext("changed")),
        "skill_list": Fact(gettext("Skills to suggest"), campaign.skill_list),
        "knowledge_list": Fact(gettext("Fields of knowledge"), campaign.knowledge_list),
        **rule_settings_facts(campaign),
        **{f"limit_{each.name}": Fact(gettext(each.label), chosen[each.name]) for each in limits},
    }


def rule_settings_facts(campaign: Campaign) -> Facts:
    chosen = campaign.chosen_settings
    return {f"rule_{s.name}": _setting_fact(s, chosen[s.name]) for s in campaign.rules.settings}


def _worded_row(setting: Rows, row: Row) -> str:
    given = [column for column in setting.columns if row[column.name] is not None]
    cells = ", ".join(
        f"{gettext(column.label).lower()} {row[column.name]}"
        if column.values
        else translated(setting.label_of(row, column.name))
        for column in given
    )
    name = translated(setting.label_of(row, "name"))
    return f"{name} ({cells})" if cells else name


def _setting_fact(setting: Setting, value: Any) -> Fact:
    if isinstance(setting, Rows):
        rows = [_worded_row(setting, row) for row in Rows.in_use(value)]
        return Fact(gettext(setting.label), value, rows)
    return Fact(gettext(setting.label), value, gettext(dict(setting.choices)[value]))
