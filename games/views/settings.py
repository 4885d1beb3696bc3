from django.contrib import messages
from django.http import Http404, HttpResponse
from django.utils.translation import gettext as _

from games.access import fetch
from games.actions import campaigns
from games.actions.campaign_facts import settings_facts
from games.actions.pictures import Redrawn, add_picture
from games.forms.pictures import upload_from
from games.forms.settings import SettingsForm, settings_pages
from games.presentation.pitch import cover
from games.views.respond import Request, form_page, posted, signed_in_form, submit_action
from games.views.writing import draft_name, form_with_draft

_TEMPLATE = "campaign/settings.html"


@signed_in_form
def edit(request: Request, pk: int, part: str = "") -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    campaign, pages = viewer.campaign, settings_pages(viewer.campaign)
    if (page := next((each for each in pages if each.key == part), None)) is None:
        raise Http404
    form = SettingsForm(posted(request), request.FILES or None, campaign, page)

    def save() -> str:
        typed, upload = form.typed(), upload_from(form.cleaned_data, "upload")
        if upload is not None:
            typed["cover"] = add_picture(viewer, upload) if isinstance(upload, Redrawn) else None
        submit_action(request, viewer, campaigns.configure, typed)
        messages.success(request, _("The settings are saved."))
        return request.path

    facts = settings_facts(campaign) | form.cell_facts()
    context = {"title": _("Settings"), "page": page, "pages": pages, "cover": cover(campaign)}
    if "description" not in page.fields:
        return form_page(request, form, save, _TEMPLATE, facts, viewer=viewer, **context)
    draft = draft_name(request, "campaign", campaign)
    return form_with_draft(request, viewer, form, draft, save, facts, _TEMPLATE, **context)
