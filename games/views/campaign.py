from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import campaigns, facts
from games.forms import sent
from games.forms.campaigns import InvestigationForm, NewCampaignForm, PageForm, SettingsForm
from games.forms.fields import unticked
from games.models import Page
from games.models.labels import translated
from games.presentation.dice_log import dice_log_page
from games.presentation.filters import Selection
from games.presentation.overview import campaign_overview
from games.presentation.search import search_page
from games.presentation.world import pinned_page
from games.views.respond import (
    Request,
    confirm_action,
    form_page,
    posted,
    signed_in_form,
    signed_in_get,
    submit_action,
)


def _selection(request: HttpRequest) -> Selection:
    return Selection(
        scene=sent.optional_number(request.GET.get("scene")),
        character=sent.optional_number(request.GET.get("character")),
        before=sent.optional_number(request.GET.get("before")),
        find=request.GET.get("find", ""),
    )


@require_safe
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if "q" in request.GET:
        found = search_page(viewer, request.GET["q"], _selection(request))
        return render(request, "campaign/search.html", {"viewer": viewer, "search": found})
    shown = campaign_overview(viewer)
    return render(request, "campaign/overview.html", {"viewer": viewer, "overview": shown})


@signed_in_form
def create(request: Request) -> HttpResponse:
    form = NewCampaignForm(posted(request), initial={"language": get_language()})
    return form_page(
        request,
        form,
        lambda: campaigns.create_campaign(
            request.user, form.cleaned_data, sent.idempotency_key(request.POST)
        ),
        title=_("Start a campaign"),
        submit=_("Start the campaign"),
        intro=_("You will be its GM."),
    )


@signed_in_form
def configure(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form = SettingsForm(posted(request), viewer.campaign)
    return form_page(
        request,
        form,
        lambda: submit_action(request, viewer, campaigns.configure, form.changes()),
        "campaign/settings.html",
        facts=facts.of_settings(viewer.campaign),
        viewer=viewer,
        title=_("Settings"),
    )


@signed_in_form
def start_investigation(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form, rules = InvestigationForm(posted(request), viewer.campaign), viewer.campaign.rules
    return form_page(
        request,
        form,
        lambda: submit_action(
            request,
            viewer,
            campaigns.start_investigation,
            form.cleaned_data["title"],
            unticked(form, "carry"),
        ),
        facts=facts.of_investigation(viewer.campaign),
        viewer=viewer,
        title=_(rules.next_arc),
        submit=_("Begin"),
        intro=_("New scenes will belong to it, with a case board of their own.")
        + " "
        + translated(rules.next_arc_note),
    )


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, found = fetch.in_campaign(request.user, Page, pk)
    shown = pinned_page(viewer, found)
    return render(request, "campaign/page.html", {"viewer": viewer, "page": shown})


def _page_form(request: Request, viewer: Viewer, found: Page) -> HttpResponse:
    fetch.as_gm(viewer)
    form = PageForm(posted(request), initial={"title": found.title, "body": found.body})
    return form_page(
        request,
        form,
        lambda: submit_action(
            request,
            viewer,
            campaigns.save_page,
            found,
            form.cleaned_data["title"],
            form.cleaned_data["body"],
        ),
        facts=facts.of_page(found) if found.pk else None,
        viewer=viewer,
        title=found.title or _("Pin a page"),
    )


@signed_in_form
def new_page(request: Request, pk: int) -> HttpResponse:
    return _page_form(request, fetch.campaign(request.user, pk), Page())


@signed_in_form
def edit_page(request: Request, pk: int) -> HttpResponse:
    return _page_form(request, *fetch.in_campaign(request.user, Page, pk))


@signed_in_form
def delete_page(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.in_campaign(request.user, Page, pk)
    return confirm_action(
        request,
        fetch.as_gm(viewer),
        campaigns.delete_page,
        found,
        facts=facts.of_page(found),
        title=found.title,
        intro=_("This cannot be undone."),
        submit=_("Delete"),
    )


@signed_in_get
def dice_log(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    log = dice_log_page(viewer, _selection(request))
    return render(request, "campaign/dice_log.html", {"viewer": viewer, "log": log})
