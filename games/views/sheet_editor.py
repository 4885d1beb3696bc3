"""Creating and editing a character's sheet, both with the same form."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import characters, ready_heroes
from games.actions.campaign_facts import rule_settings_facts
from games.actions.drafts import home_of_drafts
from games.actions.traits import Traits
from games.forms.characters import SheetEditor
from games.forms.sample import point_costs
from games.models import Character
from games.presentation.sheet_editor import editing_page
from games.views.respond import Request, posted, signed_in_form, submit_action
from games.views.writing import draft_context, draft_name, form_with_draft

_TEMPLATE = "characters/edit.html"


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    return _editor(request, fetch.as_player(fetch.campaign(request.user, pk)), None)


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    return _editor(request, *fetch.own_character(request.user, pk))


def _editor(request: Request, viewer: Viewer, character: Character | None) -> HttpResponse:
    campaign, draft = viewer.campaign, draft_name(request, "sheet", character)
    traits = Traits.of(character) if character else Traits()
    editor = SheetEditor(posted(request), request.FILES or None, viewer, character, traits)
    if sampling := "sample" in request.POST:
        editor = SheetEditor(editor.with_sample(), None, viewer, character, traits)
        # Loading a sample character into the form saves nothing, so no name is required.
        editor.main.fields["name"].required = False

    def save() -> str:
        filled = editor.sheet(submit="draft" not in request.POST)
        if character:
            url = submit_action(request, viewer, characters.save_sheet, character, filled)
        else:
            add = ready_heroes.create if "ready" in request.POST else characters.create_character
            url = submit_action(request, viewer, add, filled)
        is_sent = filled.submit and not (character and character.accepted) and not viewer.is_gm
        is_first = is_sent and campaign.characters.filter(player=request.user).count() == 1
        # A newcomer's next step is on the campaign's page.
        return campaign.get_absolute_url() if is_first else url

    context: dict[str, Any] = {
        "page": editing_page(viewer, character, editor),
        "spec": campaign.sheet,
        "costs": point_costs(campaign),
    }
    if sampling:
        context |= draft_context(request, home_of_drafts(campaign), draft)
        context |= {"viewer": viewer, "form": editor, "version": request.POST.get("version", "")}
        return render(request, _TEMPLATE, context)
    shown = characters.sheet_facts(character) if character else rule_settings_facts(campaign)
    return form_with_draft(request, viewer, editor, draft, save, shown, _TEMPLATE, **context)
