from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.access.viewer import as_moderator
from games.actions import characters, conditions
from games.actions.change import commit_action
from games.actions.characters import sheet_facts
from games.actions.conditions import condition_facts
from games.actions.traits import Traits
from games.actions.versions import Facts
from games.forms import sent
from games.forms.campaigns import HandOverForm
from games.forms.characters import SheetForm
from games.forms.fields import TextBox, TextField
from games.models import Character, Claim, Knowledge, Skill, Talent, User
from games.models.labels import translated
from games.moderation.admin import queue
from games.moderation.admin.base import Moderated
from games.moderation.admin.commands import Command
from games.moderation.admin.site import site
from games.queries.heroes import hero_of
from games.queries.roster import PROSE_FIELDS
from games.rules.registry import RULESETS
from games.rules.sheet import SheetSpec
from games.rules.tracks import ConditionSpec
from games.views.respond import report_merge

_Amending = partial(Command, facts=condition_facts)


class TraitInline(admin.TabularInline[Any, Character]):
    """A character's inline admin rows. They check no permissions, as the character's page does."""

    extra = 1
    template = "moderation/traits.html"

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission


class SkillInline(TraitInline):
    model = Skill

    def get_exclude(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return [] if obj.campaign.sheet.skills.dice else ["dice"]


class KnowledgeInline(TraitInline):
    model = Knowledge


class TalentInline(TraitInline):
    model = Talent
    formfield_overrides = {type(Talent._meta.get_field("text")): {"widget": TextBox(2)}}

    def get_exclude(self, request: HttpRequest, obj: Any = None) -> list[str]:
        spec = obj.campaign.sheet.talents
        wanted = {"dice": spec.add_dice, "cost": spec.paid_with}
        return [name for name, used in wanted.items() if not used]


class CorrectionForm(forms.ModelForm[Character]):
    reason = TextField(
        label=_("Reason"),
        required=False,
        max_length=2000,
        help_text=_("Those concerned will see it."),
    )

    class Meta:
        field_classes = SheetForm.Meta.field_classes
        widgets = dict.fromkeys(PROSE_FIELDS, TextBox(3))


def _cures() -> list[Command]:
    def has(spec: ConditionSpec, character: Character) -> bool:
        on_sheet = spec in character.campaign.sheet.conditions
        return on_sheet and character.conditions.filter(kind=spec.key).exists()

    return [
        _Amending(s.cure.command, _(s.cure.label), conditions.cure, (s,), fits=partial(has, s))
        for rules in RULESETS.values()
        for s in rules.sheet.conditions
    ]


def _other_conditions(rows: list[Any]) -> dict[str, str]:
    return {
        spec.key: translated(spec.label)
        for row in rows
        for spec in row.campaign.sheet.conditions
        if spec not in row.campaign.rules.sheet.conditions
        and row.conditions.filter(kind=spec.key).exists()
    }


def _which_condition(rows: list[Any]) -> dict[str, forms.Field]:
    return {"condition": forms.ChoiceField(label=_("Which one"), choices=_other_conditions(rows))}


def _amount(rows: list[Any]) -> dict[str, forms.Field]:
    sheets = [row.campaign.sheet for row in rows]
    tracks = [track for sheet in sheets for track in sheet.settable]
    labels = {track.key: translated(track.label) for track in tracks}
    fields: dict[str, forms.Field] = {
        "amount": forms.IntegerField(
            label=next(iter(labels.values())) if len(labels) == 1 else _("New value"),
            min_value=min((track.values[0] for track in tracks), default=None),
            max_value=max((track.values[-1] for track in tracks), default=None),
        )
    }
    if any(len(sheet.tracks) > 1 for sheet in sheets):
        fields["track"] = forms.ChoiceField(label=_("Which number"), choices=labels)
    return fields


def _new_player(rows: list[Any]) -> dict[str, forms.Field]:
    users = User.objects.filter(
        memberships__campaign__in={row.campaign_id for row in rows}, memberships__status="active"
    )
    fields: dict[str, forms.Field] = {
        "player": forms.ModelChoiceField(users.distinct(), label=_("Player"))
    }
    if Claim.objects.filter(character__in=rows).exists():
        fields["with_past"] = forms.BooleanField(
            label=HandOverForm.base_fields["with_past"].label, required=False
        )
    return fields


@admin.register(Character, site=site)
class CharacterAdmin(Moderated):
    form = CorrectionForm
    may_change = True
    list_display = ("name", "player", "status", "is_npc", "campaign")
    list_select_related = ("player", "campaign")
    list_filter = ("status", "is_npc")
    search_fields = ("name",)
    readonly_fields = ("campaign", "player", "status", "condition")
    fields = (*readonly_fields, "name", *PROSE_FIELDS, "reason")
    commands = (
        _Amending(
            "clear_mark",
            _("Clear a mark"),
            conditions.cure_by_key,
            fields=_which_condition,
            fits=lambda character: _other_conditions([character]),
        ),
        _Amending(
            "correct",
            _("Correct a number"),
            conditions.correct,
            fields=_amount,
            fits=lambda character: character.campaign.sheet.tracks,
        ),
        _Amending(
            "hand_over", _("Hand to another player"), conditions.hand_over, fields=_new_player
        ),
        *queue.SHEETS.commands_when(lambda character: character.status == "submitted"),
    )

    def commands_for(self, request: HttpRequest) -> tuple[Command, ...]:
        return (*_cures(), *self.commands)

    def get_inlines(self, request: HttpRequest, obj: Any = None) -> Any:
        sheet = obj.campaign.sheet if obj else SheetSpec()
        inlines = {SkillInline: sheet.skills, KnowledgeInline: True, TalentInline: sheet.talents}
        return [inline for inline, used in inlines.items() if used]

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).exclude(status=Character.Status.DRAFT)

    @admin.display(description=_("Condition"))
    def condition(self, character: Character) -> str:
        hero = hero_of(character, character.campaign.sheet, character.conditions.all())
        parts = [f"{translated(track.spec.label)}: {track}" for track in hero.tracks.values()]
        for spec, count in hero.condition_counts:
            label = translated(spec.label)
            parts.append(label if spec.disabling else f"{label}: {count}")
        return " · ".join(parts) or "—"

    def facts(self, row: Character) -> Facts:
        return sheet_facts(row)

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        """Skips Django's save, as the character is saved later, together with its inline rows."""

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        kept = {
            formset.model: [
                row.instance
                for row in formset
                if row.cleaned_data and not row.cleaned_data["DELETE"]
            ]
            for formset in formsets
        }
        skills, knowledge, talents = (kept.get(model, []) for model in (Skill, Knowledge, Talent))
        for row in (*skills, *talents):
            row.dice, row.cost = row.dice or 0, getattr(row, "cost", 0) or 0
        fields = {name: form.cleaned_data[name] for name in ("name", *PROSE_FIELDS)}
        viewer = as_moderator(form.instance.campaign_id, request.user)
        sheet = characters.SheetEdit(fields, Traits(skills, knowledge, talents))
        version = sent.version(request.POST)
        stored, reason = Character.objects.get(pk=form.instance.pk), form.cleaned_data["reason"]
        commit_action(viewer, characters.save_sheet, stored, sheet, reason=reason, version=version)
        report_merge(request, version)
