"""The admin's first page: everything that awaits a GM's decision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from games.access.viewer import moderated_campaigns
from games.actions import characters, members, moderation, scenes
from games.admin.commands import Command
from games.forms import sent
from games.models import Campaign, Character, Membership, Report, Scene


@dataclass(frozen=True)
class Section:
    name: str
    title: Any
    rows: Callable[[QuerySet[Campaign]], QuerySet[Any]]
    campaign: Callable[[Any], Campaign]
    commands: tuple[Command, ...]

    def commands_when(self, fits: Callable[[Any], object]) -> tuple[Command, ...]:
        return tuple(replace(command, fits=fits) for command in self.commands)


APPLICATIONS = Section(
    "scenes",
    _("Scene applications"),
    lambda mine: (
        Scene.objects.filter(campaign__in=mine, status="applied")
        .select_related("campaign", "applicant")
        .prefetch_related("presences__character")
    ),
    lambda scene: scene.campaign,
    (
        Command("approve", _("Approve"), scenes.open_scene),
        Command("return", _("Return for changes"), scenes.refuse_application, (False,)),
        Command("reject", _("Reject"), scenes.refuse_application, (True,)),
    ),
)
SHEETS = Section(
    "sheets",
    _("Sheets"),
    lambda mine: (
        Character.objects.filter(campaign__in=mine, status="submitted")
        .select_related("campaign", "player")
        .prefetch_related("skills", "knowledge", "talents")
    ),
    lambda character: character.campaign,
    (
        Command("approve", _("Approve"), characters.decide_sheet, (True,)),
        Command("return", _("Return for changes"), characters.decide_sheet, (False,)),
    ),
)
JOINING = Section(
    "joining",
    _("Requests to join"),
    lambda mine: Membership.objects.filter(campaign__in=mine, status="asking").select_related(
        "campaign", "user"
    ),
    lambda member: member.campaign,
    (
        Command("approve", _("Approve"), members.decide_request, (True,)),
        Command("reject", _("Reject"), members.decide_request, (False,)),
    ),
)
REPORTS = Section(
    "reports",
    _("Reported posts"),
    lambda mine: Report.objects.filter(
        entry__scene__campaign__in=mine, settled=False
    ).select_related("entry__scene__campaign", "entry__author", "reporter"),
    lambda report: report.entry.scene.campaign,
    (
        Command("hide", _("Hide the post"), moderation.decide_report, (True,)),
        Command("dismiss", _("Leave the post"), moderation.decide_report, (False,)),
    ),
)
SECTIONS = (APPLICATIONS, SHEETS, JOINING, REPORTS)


def pending(user: Any) -> list[tuple[Section, list[tuple[Any, Campaign]]]]:
    mine = moderated_campaigns(user)
    found = [(s, [(row, s.campaign(row)) for row in s.rows(mine).order_by("pk")]) for s in SECTIONS]
    return [(section, rows) for section, rows in found if rows]


@require_POST
def decide(request: HttpRequest) -> HttpResponse:
    section = next((s for s in SECTIONS if s.name == request.POST.get("section")), None)
    command = (
        next((c for c in section.commands if c.name == request.POST.get("command")), None)
        if section
        else None
    )
    if section is None or command is None:
        raise sent.malformed()
    campaigns = moderated_campaigns(request.user)  # type: ignore[arg-type]
    rows = section.rows(campaigns).filter(pk__in=sent.numbers(request.POST, "row"))
    command.run(
        request,
        [(section.campaign(row).pk, row) for row in rows],
        sent.text(request.POST, "reason"),
    )
    return redirect("admin:index")
