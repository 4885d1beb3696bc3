"""A form page for long text: it has a toolbar, pictures, a preview and a draft."""

from collections.abc import Callable
from hashlib import sha256
from typing import Any

from django import forms
from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import render
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.actions.drafts import discard_draft_outside_scenes, home_of_drafts
from games.actions.versions import Facts
from games.forms import sent
from games.forms.fields import PageField, WritingBox
from games.markup.prose import stored_page, stored_prose
from games.presentation.typed import SavedDraft
from games.views.respond import Request, form_page


def draft_name(request: Request, kind: str, row: Model) -> str:
    """An address that presets a form has its own draft, or another's would override the presets."""
    if request.GET:
        return f"{kind}-{sha256(request.get_full_path().encode()).hexdigest()[:16]}"
    return f"{kind}-{0 if row._state.adding else row.pk}"


def writing_page(
    request: Request,
    viewer: Viewer,
    form: forms.BaseForm,
    draft: str,
    save: Callable[[], str],
    facts: Facts,
    template: str = "writing.html",
    **context: Any,
) -> HttpResponse:
    def save_and_discard() -> str:
        url = save()
        discard_draft_outside_scenes(viewer, draft, sent.idempotency_key(request.POST))
        return url

    context |= {
        "viewer": viewer,
        "draft_name": draft,
        "drafts_scene": home_of_drafts(viewer.campaign),
        "draft": SavedDraft(revision=request.POST.get("draft_revisions", "")),
    }
    if "preview" not in request.POST:
        return form_page(request, form, save_and_discard, template, facts, **context)
    context |= {"form": form, "version": request.POST.get("version", "")}
    return render(request, template, context | {"previews": _previews(viewer, form)})


def _previews(viewer: Viewer, form: forms.BaseForm) -> list[tuple[Any, SafeString]]:
    form.is_valid()
    previews = []
    for name, field in form.fields.items():
        if isinstance(field.widget, WritingBox) and (text := form.cleaned_data.get(name)):
            if isinstance(field, PageField):
                html = stored_page(text, viewer.campaign.pk, f"{name}-")
            else:
                html = stored_prose(text, viewer.campaign.pk)
            previews.append((field.label, mark_safe(html)))
    return previews
