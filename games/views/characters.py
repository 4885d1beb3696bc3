from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import characters
from games.forms import sent
from games.forms.characters import SheetEditor, point_costs, sample_traits
from games.models import Character, SheetChange
from games.models.characters import COLOURS
from games.queries import inbox
from games.rules.refusal import Refusal
from games.views.respond import Request, act, button, editing, form_page, go, posted, reading, run

_RECORDED = {
    "skills": gettext_lazy("skills"),
    "knowledge": gettext_lazy("Knowledge"),
    "talents": gettext_lazy("Talents"),
    "wounds": gettext_lazy("Wounds"),
    "out_in": gettext_lazy("Out of action"),
}


_LABELS = {field.name: field.verbose_name for field in Character._meta.fields} | _RECORDED


def _worded(change: SheetChange) -> dict[str, object]:
    yes_no = {"True": _("yes"), "False": _("no")}
    choices: dict[str, dict[Any, Any]] = {
        "status": dict(Character.Status.choices),
        "colour": dict(COLOURS),
        "out_in": yes_no,
        "hidden": yes_no,
    }
    words = choices.get(change.field, {})
    before, after = (words.get(value, value) for value in (change.before, change.after))
    return {
        "change": change,
        "label": _LABELS[change.field],
        "before": before,
        "after": after,
        "long": len(change.before + change.after) > 120,
    }


@reading
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    privy = viewer.shares_secrets_of(character.player_id)
    changes = character.changes.select_related("author").order_by("-pk")
    if not privy:
        # An NPC's past, such as what it was called while hidden, is the GM's own.
        changes = changes.none() if character.is_npc else changes.exclude(field="secret")
    spec = viewer.campaign.rules.sheet
    parts = ["appearance", "biography", "gear", *spec.lists]
    context = {
        "viewer": viewer,
        "character": character,
        "privy": privy,
        "spec": spec,
        "traits": characters.Traits.of(character),
        "wounds": list(character.wounds.all()),
        "scenes": visible_scenes(viewer).only("title", "status").in_bulk(),
        "parts": [(_LABELS[name], getattr(character, name)) for name in parts],
        "changes": [_worded(change) for change in changes[:200]],
    }
    return render(request, "characters/sheet.html", context)


def _editor(request: Request, viewer: Viewer, character: Character | None) -> HttpResponse:
    campaign = viewer.campaign
    if character:
        traits = characters.Traits.of(character)
    else:
        traits = sample_traits(campaign) if "sample" in request.GET else characters.Traits()
    editor = SheetEditor(posted(request), request.FILES or None, viewer, character, traits)

    def save() -> str:
        filled = editor.sheet(submit="draft" not in request.POST)
        if character:
            return run(request, viewer, characters.save_sheet, character, filled)
        return run(request, viewer, characters.create_character, filled)

    limits = [(_(characters.LIMIT_LABELS[name]), value) for name, value in campaign.limits.items()]
    return form_page(
        request,
        editor,
        save,
        "characters/edit.html",
        viewer=viewer,
        character=character,
        spec=campaign.rules.sheet,
        limits=limits,
        costs=point_costs(campaign),
    )


@editing
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if not viewer.may_play:
        raise Http404
    return _editor(request, viewer, None)


@editing
def edit(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    if not viewer.shares_secrets_of(character.player_id):
        raise Http404
    return _editor(request, viewer, character)


@button
def create_npc(request: Request, pk: int) -> HttpResponse:
    """One line makes one: a name, and after a comma whatever describes them."""
    viewer = fetch.campaign(request.user, pk)
    name, _comma, appearance = sent.text(request.POST, "text", required=True).partition(",")
    if not 0 < len(name.strip()) <= 80:
        raise Refusal("bad_name", gettext_noop("Begin with a name of up to 80 characters."))
    return act(
        request,
        viewer,
        characters.create_npc,
        name.strip(),
        appearance.strip(),
        sent.flag(request.POST, "hidden"),
    )


@button
def decide(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    url = run(request, viewer, characters.decide_sheet, character, sent.decision(request.POST))
    return go(request, reverse("inbox") if inbox.count(request.user.pk) else url)
