"""A campaign's settings, which are edited a short page at a time."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.actions.campaign_facts import PLAIN_SETTINGS
from games.actions.versions import Facts
from games.forms import sent
from games.forms.campaigns import PITCH_HELP
from games.forms.fields import LineField, NamesField, ProseField, answered
from games.forms.pictures import PictureField
from games.forms.rule_settings import RowsEditor, choice_field
from games.models import Campaign
from games.rules.settings import Choice, Rows

_ABOUT = ("title", "description", "upload", "remove_picture", "public", "free_seats", "pitch")
_PACE = ("pace_hours", "turns", "paused", "auto_lock", "carry_terms", "in_person")


@dataclass(frozen=True)
class SettingsPage:
    key: str
    title: str
    fields: tuple[str, ...] = ()
    rows: Rows | None = None  # A list that the rule set lets the GM write, which has a page alone.


def settings_pages(campaign: Campaign) -> list[SettingsPage]:
    offered = campaign.rules.settings
    choices = (f"rule_{each.name}" for each in offered if isinstance(each, Choice))
    limits = (f"limit_{limit.name}" for limit in campaign.sheet.limits)
    return [
        SettingsPage("", gettext("Campaign"), _ABOUT),
        SettingsPage("pace", gettext("Pace"), _PACE),
        SettingsPage(
            "rules", gettext("Rules"), (*choices, "skill_list", "has_clues", "knowledge_list")
        ),
        SettingsPage("characters", gettext("New characters"), ("open_sheets", *limits)),
        *(SettingsPage(s.name, gettext(s.label), rows=s) for s in offered if isinstance(s, Rows)),
    ]


class SettingsForm(forms.ModelForm[Campaign]):
    description = ProseField(label=_("Description"), required=False, help_text=PITCH_HELP)
    upload = PictureField(
        label=_("Cover"), help_text=_("It is shown wherever the title is, invitations included.")
    )
    remove_picture = forms.BooleanField(label=_("Remove the picture"), required=False)
    free_seats = forms.IntegerField(
        label=_("Free seats"),
        required=False,
        min_value=0,
        max_value=99,
        help_text=Campaign._meta.get_field("free_seats").help_text,
    )
    pitch = ProseField(
        label=_("Pitch"),
        required=False,
        max_length=3000,
        help_text=_("Anyone can read it while there are free seats. The scenes stay private."),
    )
    pace_hours = forms.IntegerField(
        label=_("Hours for a move"),
        required=False,
        min_value=1,
        max_value=24 * 60,
        help_text=Campaign._meta.get_field("pace_hours").help_text,
    )
    skill_list = NamesField(
        label=_("Skills to suggest"), required=False, help_text=_("Separate them with commas.")
    )
    knowledge_list = NamesField(
        label=_("Fields of knowledge"), required=False, help_text=_("Separate them with commas.")
    )

    class Meta:
        model = Campaign
        field_classes = {"title": LineField}
        fields = PLAIN_SETTINGS.split()

    def __init__(self, data: Any, files: Any, campaign: Campaign, page: SettingsPage) -> None:
        shown = (*self.Meta.fields, "skill_list", "knowledge_list")
        chosen = campaign.chosen_settings
        super().__init__(data, files, initial={name: getattr(campaign, name) for name in shown})
        self.choices = [each for each in campaign.rules.settings if isinstance(each, Choice)]
        for choice in self.choices:
            self.fields[f"rule_{choice.name}"] = choice_field(choice, chosen[choice.name])
        for limit in campaign.sheet.limits:
            self.fields[f"limit_{limit.name}"] = forms.IntegerField(
                label=gettext(limit.label),
                initial=campaign.chosen_limits[limit.name],
                min_value=limit.values[0],
                max_value=limit.values[-1],
            )
        unused = _unused(campaign)
        self.fields = {name: self.fields[name] for name in page.fields if name not in unused}
        self.rows = RowsEditor(page.rows, chosen[page.rows.name], data) if page.rows else None
        if self.rows:
            self.fields.update(self.rows.fields())

    def clean_free_seats(self) -> int:
        return self.cleaned_data["free_seats"] or 0

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("free_seats") and self.cleaned_data.get("pitch") == "":
            self.add_error("pitch", gettext("Say what the game is, so that players can choose it."))
        if self.rows:
            self.rows.check(self)

    def lines(self) -> list[list[forms.BoundField]]:
        return self.rows.lines(self) if self.rows else []

    def cell_facts(self) -> Facts:
        return dict(self.rows.facts()) if self.rows else {}

    def typed(self) -> dict[str, Any]:
        typed = {n: v for n, v in answered(self).items() if n not in ("upload", "remove_picture")}
        if self.rows:
            self.rows.gather(typed, sent.version(self.data))  # type: ignore[arg-type]
        for setting in self.choices:
            if (name := f"rule_{setting.name}") in typed:
                typed[name] = next(v for v, _label in setting.choices if str(v) == typed[name])
        return typed


def _unused(campaign: Campaign) -> set[str]:
    rules = campaign.rules
    used = {
        "carry_terms": rules.has_conflicts,
        "auto_lock": rules.has_conflicts or rules.has_rounds,
        "skill_list": campaign.sheet.skills,
        "knowledge_list": campaign.has_clues,
        "limit_knowledge": campaign.has_clues,
        "remove_picture": campaign.cover_id,
    }
    return {name for name, in_use in used.items() if not in_use}
