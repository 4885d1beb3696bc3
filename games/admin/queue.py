"""The admin's first page: everything that awaits a GM's decision."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.access.viewer import moderated_campaigns
from games.actions import characters, facts, members, moderation, scenes
from games.actions.change import already_decided
from games.actions.versions import Facts, version_of
from games.admin.commands import Command
from games.forms import sent
from games.forms.fields import wording
from games.models import Campaign, Character, Membership, Report, Scene


@dataclass(frozen=True)
class Section:
    name: str
    title: Any
    rows: Callable[[QuerySet[Campaign]], QuerySet[Any]]
    campaign: Callable[[Any], Campaign]
    facts: Callable[[Any], Facts]
    commands: tuple[Command, ...]

    def commands_when(self, fits: Callable[[Any], object]) -> tuple[Command, ...]:
        return tuple(replace(command, fits=fits, facts=self.facts) for command in self.commands)


APPLICATIONS = Section(
    "scenes",
    _("Scene applications"),
    lambda mine: (
        Scene.objects.filter(campaign__in=mine, status="applied")
        .select_related("campaign", "applicant")
        .prefetch_related("presences__character")
    ),
    lambda scene: scene.campaign,
    facts.of_scene,
    (
        Command("approve", _("Approve"), scenes.open_scene),
        Command("return", _("Return for changes"), scenes.refuse_application, (False,)),
        Command("reject", _("Reject"), scenes.refuse_application, (True,), final=True),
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
    facts.of_sheet,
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
    facts.of_member,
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
    facts.of_report,
    (
        Command("hide", _("Hide the post"), moderation.decide_report, (True,)),
        Command("dismiss", _("Leave the post"), moderation.decide_report, (False,)),
    ),
)
SECTIONS = (APPLICATIONS, SHEETS, JOINING, REPORTS)


@dataclass(frozen=True)
class Item:
    row: Any
    campaign: Campaign
    version: str
    reason: str  # What was typed for it, if it had changed under a decision.


def pending(request: HttpRequest) -> list[tuple[Section, list[Item]]]:
    mine, typed = moderated_campaigns(request.user), request.POST  # type: ignore[arg-type]

    def item(section: Section, row: Any) -> Item:
        tried = typed.get("section") == section.name and str(row.pk) in typed.getlist("row")
        reason = typed.get("reason", "") if tried else ""
        return Item(row, section.campaign(row), version_of(section.facts(row)), reason)

    found = [(s, [item(s, row) for row in s.rows(mine).order_by("pk")]) for s in SECTIONS]
    return [(section, items) for section, items in found if items]


def decide(request: HttpRequest) -> bool:
    """False if something had changed since it was shown, and so is still undecided."""
    section = next((s for s in SECTIONS if s.name == request.POST.get("section")), None)
    command = (
        next((c for c in section.commands if c.name == request.POST.get("command")), None)
        if section
        else None
    )
    if section is None or command is None:
        raise sent.malformed()
    campaigns = moderated_campaigns(request.user)  # type: ignore[arg-type]
    wanted = set(sent.numbers(request.POST, "row"))
    rows = [(section.campaign(r).pk, r) for r in section.rows(campaigns).filter(pk__in=wanted)]
    if not wanted:
        messages.warning(request, _("Tick at least one."))
    elif len(rows) < len(wanted):
        messages.warning(request, wording(already_decided()))
    return not command.run(request, rows, sent.text(request.POST, "reason"))
