"""A campaign's own settings, pages, investigations and table."""

from typing import Any

from django.db import transaction
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext

from games.actions import deadlines, play
from games.actions.change import Change, Ticket, earlier_result, keep_receipt
from games.actions.characters import record
from games.models import (
    Campaign,
    Character,
    Investigation,
    Membership,
    Page,
    Pairing,
    Role,
    Scene,
    Screen,
    User,
)
from games.rules.frame.words import STARTER_KNOWLEDGE
from games.rules.marks import _
from games.rules.refusal import Refusal


def create_campaign(user: User, fields: dict[str, Any], ticket: Ticket | None = None) -> str:
    with transaction.atomic():
        User.objects.select_for_update(no_key=True).get(pk=user.pk)
        if (earlier := earlier_result(user, ticket)) is not None:
            return earlier
        campaign = Campaign(**fields)
        with translation.override(campaign.language):
            campaign.skill_list = [gettext(name) for name in campaign.rules.sheet.starter_skills]
            campaign.knowledge_list = [gettext(name) for name in STARTER_KNOWLEDGE]
            first_arc = f"{gettext(campaign.rules.arc_name)} 1"
        campaign.limits = dict(campaign.rules.sheet.limits)
        campaign.save()
        Membership.objects.create(campaign=campaign, user=user, role=Role.GM)
        Investigation.objects.create(campaign=campaign, title=first_arc)
        Scene.objects.create(campaign=campaign, status=Scene.Status.TALK)
        keep_receipt(user, ticket, campaign.get_absolute_url())
    return campaign.get_absolute_url()


def configure(change: Change, fields: dict[str, Any]) -> str:
    change.require_gm()
    campaign = change.campaign
    pace = (campaign.deadlines_run, campaign.pace_hours)
    for name, value in fields.items():
        setattr(campaign, name, value)
    campaign.save(update_fields=list(fields))
    if pace != (campaign.deadlines_run, campaign.pace_hours):
        deadlines.restart_clocks(change)
    play.resettle(change)
    change.recheck_sockets()
    change.nudge()
    return campaign.get_absolute_url()


def start_investigation(change: Change, title: str) -> str:
    """The one moment at which effort refills (E7). Drafts wait for the new one."""
    change.require_gm()
    arc = Investigation.objects.create(campaign=change.campaign, title=title)
    change.campaign.scenes.filter(status__in=("draft", "applied", "returned")).update(
        investigation=arc
    )
    for character in change.campaign.characters.filter(status=Character.Status.APPROVED):
        record(change, character, "effort", character.effort, character.max_effort)
        character.effort = character.max_effort
        character.save(update_fields=["effort"])
    play.resettle(change)
    return change.campaign.get_absolute_url()


def save_page(change: Change, page: Page, title: str, body: str) -> str:
    change.require_gm()
    page.campaign, page.title, page.body = change.campaign, title, body
    page.save()
    return page.get_absolute_url()


def delete_page(change: Change, page: Page) -> str:
    change.require_gm()
    page.delete()
    return change.campaign.get_absolute_url()


def create_screen(change: Change) -> str:
    change.require_gm()
    Screen.objects.create(campaign=change.campaign)
    return reverse("screens", args=[change.campaign.pk])


def revoke_screen(change: Change, screen: Screen) -> str:
    change.require_gm()
    screen.delete()
    change.recheck_sockets()
    return reverse("screens", args=[change.campaign.pk])


def pair_screen(change: Change, code: str) -> str:
    change.require_gm()
    pairing = Pairing.objects.filter(code=code, screen=None, expires__gt=change.now).first()
    if pairing is None:
        raise Refusal(
            "no_such_code",
            _("No screen is showing that code. Check it: codes change every few minutes."),
        )
    pairing.screen = Screen.objects.create(campaign=change.campaign)
    pairing.save()
    return reverse("screens", args=[change.campaign.pk])
