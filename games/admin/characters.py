from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.access.viewer import as_moderator
from games.actions import characters, conditions, facts
from games.actions.change import commit_action
from games.actions.traits import Traits
from games.actions.versions import Facts
from games.admin import queue
from games.admin.base import Moderated
from games.admin.commands import Command
from games.admin.site import site
from games.forms import sent
from games.forms.fields import OnlyChanges, ProseField, SecretField, TextBox, TextField
from games.models import Character, Knowledge, Skill, Talent, User
from games.views.respond import report_merge

_Amending = partial(Command, facts=facts.of_condition)
_PROSE = ("appearance", "biography", "gear", "secret")


class TraitInline(admin.TabularInline[Any, Character]):
    """Reached only through a character that the moderator may see."""

    extra = 1

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    has_add_permission = has_change_permission = has_delete_permission = has_view_permission

    def get_exclude(self, request: HttpRequest, obj: Any = None) -> list[str]:
        spec = obj.campaign.rules.sheet
        return ["dice"] * (self.model is Skill and not spec.dice) + ["cost"] * (
            self.model is Talent and not spec.effort
        )


class SkillInline(TraitInline):
    model = Skill


class KnowledgeInline(TraitInline):
    model = Knowledge


class TalentInline(TraitInline):
    model = Talent
    formfield_overrides = {type(Talent._meta.get_field("text")): {"widget": TextBox(2)}}


class SheetForm(OnlyChanges, forms.ModelForm[Character]):
    reason = TextField(
        label=_("Reason"),
        required=False,
        max_length=2000,
        help_text=_("Those concerned will see it."),
    )

    class Meta:
        field_classes = dict.fromkeys(_PROSE, ProseField) | {"secret": SecretField}
        widgets = dict.fromkeys(_PROSE, TextBox(3))


def _amount(rows: list[Any]) -> dict[str, forms.Field]:
    return {
        "amount": forms.IntegerField(label=_("Wind points or effort"), min_value=0, max_value=9)
    }


def _new_player(rows: list[Any]) -> dict[str, forms.Field]:
    users = User.objects.filter(
        memberships__campaign__in={row.campaign_id for row in rows}, memberships__status="active"
    )
    return {"player": forms.ModelChoiceField(users.distinct(), label=_("Player"))}


@admin.register(Character, site=site)
class CharacterAdmin(Moderated):
    form = SheetForm
    inlines = (SkillInline, KnowledgeInline, TalentInline)
    list_display = ("name", "player", "status", "is_npc", "campaign")
    list_select_related = ("player", "campaign")
    list_filter = ("status", "is_npc")
    search_fields = ("name",)
    readonly_fields = ("campaign", "player", "status", "condition")
    fields = (*readonly_fields, "name", *_PROSE, "reason")
    commands = (
        _Amending(
            "heal",
            _("Heal a wound"),
            conditions.heal_wound,
            fits=lambda character: character.wounds.exists(),
        ),
        _Amending(
            "revive",
            _("Bring back into action"),
            conditions.revive,
            fits=lambda character: character.out_in_id,
        ),
        _Amending("correct", _("Correct wind or effort"), conditions.correct, fields=_amount),
        _Amending(
            "hand_over", _("Hand to another player"), conditions.hand_over, fields=_new_player
        ),
        *queue.SHEETS.commands_when(lambda character: character.status == "submitted"),
    )

    def get_queryset(self, request: Any) -> Any:
        return super().get_queryset(request).exclude(status=Character.Status.DRAFT)

    @admin.display(description=_("Condition"))
    def condition(self, character: Character) -> str:
        if character.campaign.rules.sheet.effort:
            return f"{_('Effort')}: {character.effort}/{character.max_effort}"
        return f"{_('Wind points')}: {character.wind} · {_('Wounds')}: {character.wounds.count()}"

    def facts(self, row: Character) -> Facts:
        return facts.of_sheet(row)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return True

    def save_model(self, request: HttpRequest, obj: Character, form: Any, change: bool) -> None:
        """The action saves it, together with its traits."""

    def save_related(self, request: Any, form: Any, formsets: Any, change: bool) -> None:
        skills, knowledge, talents = (
            [row.instance for row in formset if row.cleaned_data and not row.cleaned_data["DELETE"]]
            for formset in formsets
        )
        for row in (*skills, *talents):
            row.dice, row.cost = row.dice or 0, getattr(row, "cost", 0) or 0
        fields = form.changes()
        fields.pop("reason", None)
        viewer = as_moderator(form.instance.campaign_id, request.user)
        sheet = characters.SheetEdit(fields, Traits(skills, knowledge, talents))
        version = sent.version(request.POST)
        commit_action(
            viewer,
            characters.save_sheet,
            Character.objects.get(pk=form.instance.pk),
            sheet,
            reason=form.cleaned_data["reason"],
            version=version,
        )
        report_merge(request, version)
