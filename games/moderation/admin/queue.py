from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from games.access.viewer import moderated_campaigns
from games.actions import advances, characters, members
from games.actions.awards import holdings_facts
from games.actions.change import already_decided
from games.actions.characters import sheet_facts
from games.actions.members import member_facts
from games.actions.scene import scenes
from games.actions.scene.scenes import scene_facts
from games.actions.versions import Facts, version_of
from games.forms import sent
from games.forms.fields import wording
from games.models import Advance, Campaign, Character, Membership, Report, Scene
from games.moderation.actions import moderation
from games.moderation.actions.moderation import report_facts
from games.moderation.admin.commands import Command
from games.moderation.presentation.judging import sheet_to_judge, version_reported
from games.presentation.members import latest_removal
from games.queries.following import run_by
from games.queries.roster import roster

MOST_SHOWN = 20


@dataclass(frozen=True)
class Section:
    name: str
    title: Any
    rows: Callable[[QuerySet[Campaign]], QuerySet[Any]]
    campaign: Callable[[Any], Campaign]
    facts: Callable[[Any], Facts]
    commands: tuple[Command, ...]
    details: Callable[[Any], object] = lambda row: None
    # If true, a request that one GM has taken on is hidden from the other GMs' to-do lists.
    claimed: bool = False

    def commands_when(self, fits: Callable[[Any], object]) -> tuple[Command, ...]:
        def both(command: Command) -> Callable[[Any], object]:
            return lambda row: fits(row) and command.fits(row)

        return tuple(replace(c, fits=both(c), facts=self.facts) for c in self.commands)


def _unclaimed(scene: Scene) -> bool:
    return scene.gm_id is None and len(roster(scene.campaign).gm_ids) > 1


APPLICATIONS = Section(
    "scenes",
    _("Scene applications"),
    rows=lambda mine: (
        Scene.objects.filter(campaign__in=mine, status="applied")
        .select_related("campaign", "applicant")
        .prefetch_related("presences__character", "stakes__character")
    ),
    campaign=lambda scene: scene.campaign,
    facts=scene_facts,
    commands=(
        Command("approve", _("Approve"), scenes.open_scene),
        Command("return", _("Return for changes"), scenes.refuse_application, (False,)),
        Command("reject", _("Reject"), scenes.refuse_application, (True,), final=True),
        Command("claim", _("I will run it"), scenes.claim, (True,), fits=_unclaimed),
    ),
    claimed=True,
)
ADVANCES = Section(
    "advances",
    _("Advances"),
    rows=lambda mine: (
        Advance.objects.filter(character__campaign__in=mine)
        .select_related("character__campaign", "character__player")
        .prefetch_related("scenes")
    ),
    campaign=lambda advance: advance.character.campaign,
    facts=lambda advance: holdings_facts(advance.character),
    commands=(
        Command("approve", _("Approve"), advances.decide_advance, (True,)),
        Command("reject", _("Reject"), advances.decide_advance, (False,)),
    ),
)
SHEETS = Section(
    "sheets",
    _("Sheets"),
    rows=lambda mine: (
        Character.objects.filter(campaign__in=mine, status="submitted")
        .select_related("campaign", "player")
        .prefetch_related("skills", "knowledge", "talents")
    ),
    campaign=lambda character: character.campaign,
    facts=sheet_facts,
    commands=(
        Command("approve", _("Approve"), characters.decide_sheet, (True,)),
        Command("return", _("Return for changes"), characters.decide_sheet, (False,)),
    ),
    details=sheet_to_judge,
)
JOINING = Section(
    "joining",
    _("Requests to join"),
    rows=lambda mine: Membership.objects.filter(campaign__in=mine, status="asking").select_related(
        "campaign", "user"
    ),
    campaign=lambda member: member.campaign,
    facts=member_facts,
    commands=(
        Command("approve", _("Approve"), members.decide_request, (True,)),
        Command("reject", _("Reject"), members.decide_request, (False,)),
    ),
    details=latest_removal,
)
REPORTS = Section(
    "reports",
    _("Reported posts"),
    rows=lambda mine: (
        Report.objects.within(mine)
        .filter(settled=False)
        .select_related("entry__scene__campaign", "entry__author", "entry__character", "reporter")
    ),
    campaign=lambda report: report.entry.scene.campaign,
    facts=report_facts,
    commands=(
        Command("hide", _("Hide the post"), moderation.decide_report, (True,)),
        Command("dismiss", _("Leave the post"), moderation.decide_report, (False,)),
    ),
    details=version_reported,
)
SECTIONS = (APPLICATIONS, SHEETS, ADVANCES, JOINING, REPORTS)


@dataclass(frozen=True)
class Item:
    row: Any
    campaign: Campaign
    version: str
    # The GM's typed reason for a decision, put back in the form if the decision was not applied.
    reason: str
    commands: list[Command]
    details: object


def pending(request: HttpRequest) -> list[tuple[Section, list[Item]]]:
    mine, typed = moderated_campaigns(request.user), request.POST  # type: ignore[arg-type]

    def item(section: Section, row: Any) -> Item:
        tried = typed.get("section") == section.name and str(row.pk) in typed.getlist("row")
        reason = typed.get("reason", "") if tried else ""
        fitting = [command for command in section.commands if command.fits(row)]
        version = version_of(section.facts(row))
        return Item(row, section.campaign(row), version, reason, fitting, section.details(row))

    def oldest(section: Section) -> QuerySet[Any]:
        for_me = run_by(request.user.pk or 0) if section.claimed else Q()
        return section.rows(mine).filter(for_me).order_by("pk")[:MOST_SHOWN]

    found = [(s, [item(s, row) for row in oldest(s)]) for s in SECTIONS]
    return [(section, items) for section, items in found if items]


def decide(request: HttpRequest) -> bool:
    """Applies a GM's decision, such as approval, to the pending requests that they ticked.

    Returns False if one was skipped because it had changed since the GM saw it.
    """
    commands = {(s.name, c.name): (s, c) for s in SECTIONS for c in s.commands}
    chosen = (request.POST.get("section", ""), request.POST.get("command", ""))
    if chosen not in commands:
        raise sent.malformed()
    section, command = commands[chosen]
    campaigns = moderated_campaigns(request.user)  # type: ignore[arg-type]
    wanted = set(sent.numbers(request.POST, "row"))
    rows = list(section.rows(campaigns).filter(pk__in=wanted))
    for row in rows:
        row.moderated = section.campaign(row).pk
    if not wanted:
        messages.warning(request, _("Tick at least one."))
    elif len(rows) < len(wanted):
        messages.warning(request, wording(already_decided()))
    return not command.run(request, rows, sent.text(request.POST, "reason"))
