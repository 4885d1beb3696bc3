from contextlib import suppress
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import get_language, gettext
from django.views.decorators.http import require_safe

from games.access import fetch
from games.forms import sent
from games.rules.registry import RULESETS
from games.rules.settings import Choice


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
    chosen = viewer.campaign.chosen_settings if viewer else rules.with_defaults({}, gettext)
    choices = [setting for setting in rules.settings if isinstance(setting, Choice)]
    shown = [(choice.label, dict(choice.choices)[chosen[choice.name]]) for choice in choices]
    return {"rules": rules, "viewer": viewer, "chosen": chosen, "settings": shown}


@require_safe
def rules(request: HttpRequest, key: str) -> HttpResponse:
    context, language = _context(request, key), get_language()
    context |= {
        "sheet": context["rules"].sheet_for(context["chosen"]),
        "details": context["rules"].reference_details(context["chosen"]),
        "common_text": f"help/common.{language}.html",
        "conflicts_text": f"help/conflicts.{language}.html",
        "rounds_text": f"help/rounds.{language}.html",
        "dice_text": f"help/dice.{language}.html",
        "own_text": [
            f"rulesets/{key}/reference.{language}.html",
            f"rulesets/{key}/reference.html",
            "help/reference.html",
        ],
    }
    return render(request, "help/rules.html", context)


@require_safe
def odds(request: HttpRequest, key: str) -> HttpResponse:
    context = _context(request, key)
    if not context["rules"].odds_inputs:
        raise Http404
    numbers = {
        each.name: next(
            (n for n in each.values if str(n) == request.GET.get(each.name)), each.default
        )
        for each in context["rules"].odds_inputs
    }
    charts = context["rules"].charts(numbers, context["chosen"])
    return render(request, "help/odds.html", {**context, "numbers": numbers, "charts": charts})
