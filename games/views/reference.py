"""Help, the rules reference and the odds page."""

from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language
from django.views.decorators.http import require_safe

from games.access import fetch
from games.forms import sent
from games.rules.registry import RULESETS


@require_safe
def guide(request: HttpRequest) -> HttpResponse:
    return render(
        request,
        "help/page.html",
        {"text": f"help/guide.{get_language()}.html", "rulesets": RULESETS.values()},
    )


def _context(request: HttpRequest, key: str) -> dict[str, Any]:
    if key not in RULESETS:
        raise Http404
    rules, viewer = RULESETS[key], None
    with suppress(Http404):
        viewer = fetch.campaign(
            request.user, sent.optional_number(request.GET.get("campaign")) or 0
        )
    if viewer and viewer.campaign.ruleset != key:
        viewer = None
    chosen = viewer.campaign.chosen_settings if viewer else rules.with_defaults({})
    shown = [
        (setting.label, dict(setting.choices)[chosen[setting.name]]) for setting in rules.settings
    ]
    return {"rules": rules, "viewer": viewer, "chosen": chosen, "settings": shown}


@require_safe
def rules(request: HttpRequest, key: str) -> HttpResponse:
    language = get_language()
    texts = [f"help/frame.{language}.html", f"rulesets/{key}/reference.{language}.html"]
    return render(request, "help/rules.html", {**_context(request, key), "texts": texts})


@require_safe
def odds(request: HttpRequest, key: str) -> HttpResponse:
    context = _context(request, key)
    inputs = context["rules"].odds_inputs
    asked = {number: sent.optional_number(request.GET.get(number.name)) for number in inputs}
    turned = {
        number.name: value if value in number.values else number.default
        for number, value in asked.items()
    }
    charts = context["rules"].charts(turned, context["chosen"])
    return render(request, "help/odds.html", {**context, "turned": turned, "charts": charts})
