from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.actions import campaigns
from games.forms import sent
from games.forms.campaigns import InvestigationForm, NewCampaignForm
from games.forms.fields import unticked
from games.models.labels import translated
from games.presentation.dice_log import dice_log_page
from games.presentation.filters import Selection
from games.presentation.overview import campaign_overview
from games.presentation.search import search_page
from games.views.respond import Request, action_page, posted, signed_in_form, signed_in_get
from games.views.writing import draft_name, form_with_draft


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
        found = search_page(viewer, request.GET["q"], _selection(request), request.GET.get("page"))
        return render(request, "campaign/search.html", {"viewer": viewer, "search": found})
    shown = campaign_overview(viewer)
    return render(request, "campaign/overview.html", {"viewer": viewer, "overview": shown})


@signed_in_form
def create(request: Request) -> HttpResponse:
    if request.method != "POST":  # A form that is refused must come back with its text.
        campaigns.require_leave_to_found(request.user)
    form = NewCampaignForm(posted(request))

    def save() -> str:
        fields, key = dict(form.cleaned_data), sent.idempotency_key(request.POST)
        starting_point = fields.pop("preset")
        return campaigns.create_campaign(request.user, fields, starting_point, key)

    return form_with_draft(
        request,
        None,
        form,
        draft_name(request, "campaign"),
        save,
        template="campaign/new.html",
        title=_("Start a campaign"),
        submit=_("Start the campaign"),
        intro=_("You will be its GM."),
    )


@signed_in_form
def start_investigation(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    form, rules = InvestigationForm(posted(request), viewer.campaign), viewer.campaign.rules
    return action_page(
        request,
        viewer,
        form,
        lambda: (
            campaigns.start_investigation,
            form.cleaned_data["title"],
            unticked(form, "carry"),
        ),
        campaigns.investigation_facts(viewer.campaign),
        title=_(rules.next_arc),
        submit=_("Begin"),
        intro=_("New scenes will belong to it, with a case board of their own.")
        + " "
        + translated(rules.next_arc_note),
    )


@signed_in_get
def dice_log(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    log = dice_log_page(viewer, _selection(request))
    return render(request, "campaign/dice_log.html", {"viewer": viewer, "log": log})
