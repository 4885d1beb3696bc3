from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.actions import characters, facts
from games.actions.traits import LIMIT_LABELS, Traits
from games.actions.versions import Stale, version_of
from games.forms import sent
from games.forms.characters import SheetEditor
from games.forms.fields import wording
from games.forms.sample import point_costs, sample_traits
from games.models import Character, SheetChange
from games.models.characters import COLOURS
from games.queries import inbox
from games.rules.refusal import Refusal
from games.views.respond import (
    Request,
    answer_form,
    form_page,
    posted,
    signed_in_form,
    signed_in_post,
    submit_action,
    submit_and_answer,
)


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
        "label": facts.SHEET_LABELS[change.field],
        "before": before,
        "after": after,
        "long": len(change.before + change.after) > 120,
    }


@require_safe
def sheet(request: HttpRequest, pk: int) -> HttpResponse:
    return _show(request, *fetch.character(request.user, pk))


def _show(
    request: HttpRequest, viewer: Viewer, character: Character, error: str = ""
) -> HttpResponse:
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
        "traits": Traits.of(character),
        "wounds": list(character.wounds.all()),
        "scenes": visible_scenes(viewer).only("title", "status").in_bulk(),
        "parts": [(facts.SHEET_LABELS[name], getattr(character, name)) for name in parts],
        "changes": [_worded(change) for change in changes[:200]],
        "may_delete": privy and characters.is_unused(character),
        "error": error,
        "reason": request.POST.get("reason", ""),
    }
    if viewer.is_gm and character.status == Character.Status.SUBMITTED:
        context["version"] = version_of(facts.of_sheet(character))
    return render(request, "characters/sheet.html", context, status=422 if error else 200)


def _editor(request: Request, viewer: Viewer, character: Character | None) -> HttpResponse:
    campaign = viewer.campaign
    if character:
        traits = Traits.of(character)
    else:
        traits = sample_traits(campaign, Traits()) if "sample" in request.GET else Traits()
    editor = SheetEditor(posted(request), request.FILES or None, viewer, character, traits)

    def save() -> str:
        filled = editor.sheet(submit="draft" not in request.POST)
        if character:
            return submit_action(request, viewer, characters.save_sheet, character, filled)
        return submit_action(request, viewer, characters.create_character, filled)

    context: dict[str, Any] = {
        "viewer": viewer,
        "character": character,
        "spec": campaign.rules.sheet,
        "limits": [(_(LIMIT_LABELS[name]), value) for name, value in campaign.limits.items()],
        "costs": point_costs(campaign),
    }
    if "sample" in request.POST:
        filled = SheetEditor(editor.with_sample(), None, viewer, character, traits)
        filled.main.fields["name"].required = False  # Nothing is sent yet, so nothing is missing.
        context |= {"form": filled, "version": request.POST.get("version", "")}
        return render(request, "characters/edit.html", context)
    shown = facts.of_sheet(character) if character else facts.of_rule_settings(campaign)
    return form_page(request, editor, save, "characters/edit.html", shown, **context)


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    if not viewer.may_play:
        raise Http404
    return _editor(request, viewer, None)


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    if not viewer.shares_secrets_of(character.player_id):
        raise Http404
    return _editor(request, viewer, character)


@signed_in_form
def delete(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    if not viewer.shares_secrets_of(character.player_id):
        raise Http404
    return form_page(
        request,
        forms.Form(posted(request)),
        lambda: submit_action(request, viewer, characters.delete_character, character),
        facts=facts.of_sheet(character),
        viewer=viewer,
        title=_("Delete “%(name)s”?") % {"name": character.name},
        cancel=character.get_absolute_url(),
        intro=_("This cannot be undone."),
        submit=_("Delete the character"),
    )


@signed_in_post
def create_npc(request: Request, pk: int) -> HttpResponse:
    """One line makes one: a name, and after a comma whatever describes them."""
    viewer = fetch.campaign(request.user, pk)
    name, _comma, appearance = sent.text(request.POST, "text", required=True).partition(",")
    if not 0 < len(name.strip()) <= 80:
        raise Refusal("bad_name", gettext_noop("Begin with a name of up to 80 characters."))
    return submit_and_answer(
        request,
        viewer,
        characters.create_npc,
        name.strip(),
        appearance.strip(),
        sent.flag(request.POST, "hidden"),
    )


@signed_in_post
def decide(request: Request, pk: int) -> HttpResponse:
    viewer, character = fetch.character(request.user, pk)
    try:
        url = submit_action(
            request, viewer, characters.decide_sheet, character, sent.decision(request.POST)
        )
    except Stale as refusal:
        return _show(request, *fetch.character(request.user, pk), wording(refusal))
    return answer_form(request, reverse("inbox") if inbox.count(request.user.pk) else url)
