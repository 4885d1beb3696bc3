from functools import partial
from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from games.access.viewer import viewer_for
from games.actions import members
from games.actions.members import member_facts
from games.forms.campaigns import RoleForm
from games.models import Campaign, Membership, Role
from games.moderation.actions import moderation, owners
from games.moderation.admin import queue
from games.moderation.admin.base import Moderated
from games.moderation.admin.commands import Command
from games.moderation.admin.site import site

_Disciplining = partial(Command, facts=member_facts)
_AsOwner = partial(Command, viewer=lambda pk, user: viewer_for(Campaign.objects.get(pk=pk), user))


def _is_under_the_gm(member: Membership) -> bool:
    return member.status == Membership.Status.ACTIVE and member.role != Role.GM


def _role(rows: list[Any]) -> dict[str, forms.Field]:
    """The field for changing a member's role, preset so that it does not default to GM."""
    field = RoleForm().fields["role"]
    field.initial = rows[0].role if len(rows) == 1 else Role.PLAYER
    field.help_text = _("Making someone the GM hands them the campaign.")
    return {"role": field}


def _heir(campaigns: list[Campaign]) -> dict[str, forms.Field]:
    choices = [(m.pk, str(m)) for campaign in campaigns for m in owners.heirs(campaign.pk)]
    return {"member": forms.TypedChoiceField(label=_("The new GM"), choices=choices, coerce=int)}


@admin.register(Membership, site=site)
class MemberAdmin(Moderated):
    list_display = ("user", "role", "status", "muted", "campaign")
    list_select_related = ("user", "campaign")
    list_filter = ("status", "role")
    search_fields = ("user__username",)
    fields = ("user", "campaign", "role", "status", "muted", "away", "message", "verdict")
    commands = (
        _Disciplining(
            "mute",
            _("Mute"),
            members.mute,
            (True,),
            fits=lambda member: _is_under_the_gm(member) and not member.muted,
        ),
        _Disciplining(
            "unmute", _("Let them write again"), members.mute, (False,), fits=lambda row: row.muted
        ),
        _Disciplining(
            "remove", _("Remove from the campaign"), members.remove, (False,), fits=_is_under_the_gm
        ),
        _Disciplining(
            "ban",
            _("Ban"),
            members.remove,
            (True,),
            fits=lambda member: member.status != "banned" and member.role != Role.GM,
        ),
        _Disciplining(
            "unban", _("Lift the ban"), members.lift_ban, fits=lambda row: row.status == "banned"
        ),
        _Disciplining(
            "role", _("Change the role"), members.set_role, fields=_role, fits=_is_under_the_gm
        ),
        *queue.JOINING.commands_when(lambda member: member.status == "asking"),
    )


@admin.register(Campaign, site=site)
class CampaignAdmin(Moderated):
    """The site's owner sees every campaign listed, but must take a logged action to read one."""

    campaign_of_each = F("pk")
    list_display = fields = ("title", "language", "public", "listed", "created")
    search_fields = ("title",)
    commands = (
        _AsOwner(
            "oversee",
            _("Open its secrets to me for an hour"),
            moderation.oversee,
            needs_reason=True,
        ),
        _AsOwner(
            "hand_over",
            _("Hand it to another GM"),
            owners.hand_over,
            fields=_heir,
            fits=lambda campaign: owners.heirs(campaign.pk),
        ),
        _AsOwner(
            "unlist",
            _("Take it off the front page"),
            moderation.set_listed,
            (False,),
            fits=lambda campaign: campaign.listed,
        ),
        _AsOwner(
            "relist",
            _("Let it back on the front page"),
            moderation.set_listed,
            (True,),
            fits=lambda campaign: not campaign.listed,
        ),
    )

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        if request.user.is_superuser:
            return Campaign.objects.filter(staged_by=None).annotate(moderated=F("pk"))
        return super().get_queryset(request)

    def get_list_filter(self, request: Any) -> Any:
        return ["public"]

    def commands_for(self, request: Any) -> tuple[Command, ...]:
        return self.commands if request.user.is_superuser else ()
