import json
from typing import Any

from django.http import Http404, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import rulebook
from games.actions.versions import Stale
from games.forms.fields import wording
from games.forms.rules_file import rules_in
from games.rules.refusal import Refusal
from games.rules.rulebook import RULEBOOK, Page
from games.views.respond import (
    Request,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_action,
    version_to_show,
)


def _writer(request: Request, pk: int) -> Viewer:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    if not viewer.campaign.rules.rulebook:
        raise Http404
    return viewer


def _page(viewer: Viewer, part: str, typed: dict[str, Any] | None) -> Page:
    if (page := rulebook.page_of(viewer.campaign, part, typed)) is None:
        raise Http404
    return page


def _refused(refusal: Refusal) -> dict[str, Any]:
    if isinstance(refusal, rulebook.Unconfirmed):
        return {"effects": refusal.effects, "confirmed": refusal.digest}
    newer = {"version": refusal.version} if isinstance(refusal, Stale) else {}
    return {"error": wording(refusal), **newer}


def _show(request: Request, viewer: Viewer, part: str, page: Page, **more: Any) -> HttpResponse:
    context = {
        "viewer": viewer,
        "preview": reverse("preview_rules", args=[viewer.campaign.pk, part]) if part else "",
        "view": page.view,
        "faults": page.faults,
        "version": version_to_show(request, rulebook.facts_of(page.rests_on)),
        "deleting": "delete" in request.POST,
        **more,
    }
    template = f"rulesets/{viewer.campaign.ruleset}/rulebook/{page.template}.html"
    return render(request, template, context, status=422 if page.faults or "error" in more else 200)


@signed_in_form
def edit(request: Request, pk: int, part: str = "") -> HttpResponse:
    viewer, typed = _writer(request, pk), request.POST.dict() if request.method == "POST" else None
    page = _page(viewer, part, typed)
    if not page.draft:
        return _show(request, viewer, part, page)
    try:
        return HttpResponseRedirect(
            submit_action(request, viewer, rulebook.edit_rules, part, typed)
        )
    except Refusal as refusal:
        return _show(request, viewer, part, page, **_refused(refusal))


@signed_in_post
def preview(request: Request, pk: int, part: str) -> HttpResponse:
    viewer = _writer(request, pk)
    return _show(request, viewer, part, _page(viewer, part, {"edit": "", **request.POST.dict()}))


@signed_in_get
def download(request: Request, pk: int) -> HttpResponse:
    campaign = _writer(request, pk).campaign
    data = rulebook.rulebook_of(campaign).as_file(campaign.chosen_settings[RULEBOOK])
    name = f"{slugify(campaign.title, allow_unicode=True) or 'campaign'}-rules.json"
    return JsonResponse(
        data,
        json_dumps_params={"ensure_ascii": False, "indent": 2},
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@signed_in_form
def load(request: Request, pk: int) -> HttpResponse:
    """Loads a rules file. The confirmation form carries its rules, so it is uploaded only once."""
    viewer, context = _writer(request, pk), {}
    if request.method == "POST":
        data = None
        try:
            data = rules_in(request.FILES.get("file"), request.POST.get("rules", ""))
            confirmed = request.POST.get("confirmed", "")
            url = submit_action(request, viewer, rulebook.load_rules, data, confirmed)
            return HttpResponseRedirect(url)
        except Refusal as refusal:
            context = _refused(refusal)
            if "effects" in context:
                context["rules_read"] = json.dumps(data)
    status = 422 if "error" in context else 200
    return render(request, "rulebook/load.html", {"viewer": viewer, **context}, status=status)
