"""Creating and editing a character's sheet, both with the same form.

For a new character, the form is shown one section at a time. Each section is saved to a draft
character that only its player sees.
"""

from dataclasses import replace
from typing import Any

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.utils.cache import patch_cache_control

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import characters
from games.actions.campaign_facts import rule_settings_facts
from games.actions.change import IdempotencyKey, commit_action
from games.actions.traits import Traits, vet_limits
from games.forms import sent
from games.forms.characters import SheetEditor
from games.forms.sample import point_costs
from games.forms.sheet_parts import NAME, REVIEW, STORY, Part, sheet_steps
from games.models import Character
from games.presentation.sheet_editor import editing_page, step_url
from games.presentation.sheets import sheet_page
from games.views.respond import Request, form_page, posted, signed_in_form, submit_action
from games.views.writing import draft_name, form_with_draft

# The session key that holds the id and idempotency key of the user's latest draft character.
_BEGUN = "begun_sheet"
_STEP_BUTTONS = {"go", "draft", "sample"}
_TEMPLATE = "characters/edit.html"


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_player(fetch.campaign(request.user, pk))
    # Going Back to the new-character form must resume the draft sheet, not start a second one.
    draft_id, key = request.session.get(_BEGUN, (None, None))
    drafts = viewer.campaign.characters.filter(player=request.user, status=Character.Status.DRAFT)
    draft = drafts.filter(pk=draft_id).first() if draft_id else None
    if draft and request.method != "POST":
        return HttpResponseRedirect(step_url(draft.pk, NAME))
    resent = _is_between_steps(request) and request.POST.get("key") == key
    return _editor(request, viewer, draft if resent else None)


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    return _editor(request, *fetch.own_character(request.user, pk))


def _is_between_steps(request: Request) -> bool:
    return "step" in request.POST and bool(request.POST.keys() & _STEP_BUTTONS)


def _asked_step(request: Request, steps: list[Part], character: Character | None) -> Part | None:
    if character and character.status != Character.Status.DRAFT:
        return None
    if request.method == "POST":
        key = request.POST.get("step")
    else:
        key = request.GET.get("step") if character else NAME
    if key == REVIEW and not character:
        return None
    return next((step for step in steps if step.key == key), None)


def _editor(request: Request, viewer: Viewer, character: Character | None) -> HttpResponse:
    campaign, steps = viewer.campaign, sheet_steps(viewer.campaign.sheet)
    traits = Traits.of(character) if character else Traits()
    editor = SheetEditor(posted(request), request.FILES or None, viewer, character, traits)
    step = _asked_step(request, steps, character)
    sampling = "sample" in request.POST
    only_shows_sample = sampling and not (step and character)
    if sampling:
        editor = SheetEditor(editor.with_sample(), None, viewer, character, traits)
    if only_shows_sample:
        # Loading a sample character into the form saves nothing, so no name is required.
        editor.main.fields["name"].required = False
    if step and editor.is_bound and not editor.is_valid():
        step = next((each for each in steps if editor.has_errors_in(each)), step)

    def save() -> str:
        if step and _is_between_steps(request):
            return _save_step(request, viewer, character, editor, step)
        filled = editor.sheet(submit="draft" not in request.POST)
        if character:
            return submit_action(request, viewer, characters.save_sheet, character, filled)
        return submit_action(request, viewer, characters.create_character, filled)

    reviewing = character and step and step.key == REVIEW
    context: dict[str, Any] = {
        "page": editing_page(viewer, character, editor, step),
        "sheet": sheet_page(viewer, character) if character and reviewing else None,
        "spec": campaign.sheet,
        "costs": point_costs(campaign),
    }
    if only_shows_sample:
        version = request.POST.get("version", "")
        context |= {"viewer": viewer, "form": editor, "version": version}
        return render(request, _TEMPLATE, context)
    shown = characters.sheet_facts(character) if character else rule_settings_facts(campaign)
    if character and (step is None or step.key == STORY):
        draft = draft_name(request, "sheet", character)
        response = form_with_draft(
            request, viewer, editor, draft, save, shown, _TEMPLATE, **context
        )
    else:
        response = form_page(request, editor, save, _TEMPLATE, shown, viewer=viewer, **context)
    if step and not editor.is_bound:
        # The Back button must show the saved draft, and not a cached page from before the save.
        patch_cache_control(response, private=True, no_store=True)
    return response


def _key_of_story(request: Request) -> IdempotencyKey:
    """The idempotency key for saving a new character's backstory.

    The autosaved text is discarded when a save's key matches it. An autosave has no submit
    button among its fields, so this key is computed without the buttons too.
    """
    fields = request.POST.copy()
    for button in _STEP_BUTTONS:
        fields.pop(button, None)
    return sent.idempotency_key(fields)


def _save_step(
    request: Request, viewer: Viewer, draft: Character | None, editor: SheetEditor, step: Part
) -> str:
    keys = [each.key for each in sheet_steps(viewer.campaign.sheet)]
    wanted = request.POST.get("go", "")
    wanted = wanted if wanted in keys and "draft" not in request.POST else step.key
    if keys.index(wanted) > keys.index(step.key) and not viewer.is_gm:
        vet_limits(viewer.campaign, editor.typed_traits(), Traits(), parts=[step.key])
    filled = editor.sheet(submit=False)
    if draft:
        version = sent.version(request.POST)
        if request.path == reverse("new_character", args=[viewer.campaign.pk]):
            # A resubmitted new-character form must not erase saved fields with its blank ones.
            version.skip_further_checks()
            typed = {name: v for name, v in filled.fields.items() if v and name in step.fields}
            filled = replace(filled, fields=typed, traits=None)
        key = _key_of_story(request) if step.key == STORY else None
        commit_action(
            viewer, characters.save_draft_sheet, draft, filled, version=version, idempotency_key=key
        )
    else:
        url = submit_action(request, viewer, characters.create_character, filled)
        made = viewer.campaign.characters.filter(player=request.user)
        draft = next((each for each in made if each.get_absolute_url() == url), None)
        if draft is None:
            return viewer.campaign.get_absolute_url()
        request.session[_BEGUN] = (draft.pk, request.POST.get("key"))
    if "draft" in request.POST:
        request.session.pop(_BEGUN, None)
        return draft.get_absolute_url()
    return step_url(draft.pk, wanted)
