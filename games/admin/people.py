"""Campaigns and their members."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import F, QuerySet
from django.utils.translation import gettext_lazy as _

from games.access.viewer import look
from games.actions import members, moderation
from games.admin import queue
from games.admin.base import Moderated
from games.admin.commands import Command
from games.admin.site import site
from games.forms.campaigns import RoleForm
from games.models import Campaign, Membership


def _role(rows: list[Any]) -> dict[str, forms.Field]:
    return dict(RoleForm().fields)


@admin.register(Membership, site=site)
class MemberAdmin(Moderated):
    list_display = ("user", "role", "status", "muted", "campaign")
    list_select_related = ("user", "campaign")
    list_filter = ("status", "role")
    search_fields = ("user__username",)
    fields = ("user", "campaign", "role", "status", "muted", "away", "message", "verdict")
    commands = (
        Command("mute", _("Mute"), members.mute, (True,), fits=lambda member: not member.muted),
        Command(
            "unmute",
            _("Let them write again"),
            members.mute,
            (False,),
            fits=lambda member: member.muted,
        ),
        Command("remove", _("Remove from the campaign"), members.remove, (False,)),
        Command("ban", _("Ban"), members.remove, (True,)),
        Command(
            "unban",
            _("Lift the ban"),
            members.lift_ban,
            fits=lambda member: member.status == "banned",
        ),
        Command("role", _("Change the role"), members.set_role, fields=_role),
        *queue.JOINING.commands_when(lambda member: member.status == "asking"),
    )


@admin.register(Campaign, site=site)
class CampaignAdmin(Moderated):
    """The owner sees that every campaign exists, and opens one only by a logged step."""

    campaign_path = "pk"
    list_display = fields = ("title", "language", "public", "created")
    search_fields = ("title",)
    commands = (
        Command(
            "oversee",
            _("Open its secrets to me for an hour"),
            moderation.oversee,
            viewer=lambda pk, user: look(Campaign.objects.get(pk=pk), user),
        ),
    )

    def get_queryset(self, request: Any) -> QuerySet[Any]:
        if request.user.is_superuser:
            return Campaign.objects.annotate(moderated=F("pk"))
        return super().get_queryset(request)

    def get_list_filter(self, request: Any) -> Any:
        return ["public"]

    def commands_for(self, request: Any) -> tuple[Command, ...]:
        return self.commands if request.user.is_superuser else ()
