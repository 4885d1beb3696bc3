"""Pages with a form for long text, which is saved as a draft while it is typed."""

import re
from collections.abc import Callable
from typing import Any

from django import forms
from django.db.models import Model
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe

from games.access.viewer import Viewer
from games.actions.drafts import discard_draft_outside_scenes, home_of_drafts, random_name
from games.actions.versions import Facts
from games.forms import sent
from games.forms.fields import PageField, WritingBox
from games.markup.prose import stored_page, stored_prose
from games.models import Draft
from games.presentation.my_drafts import parse_name
from games.presentation.scene.typed import SavedDraft
from games.views.respond import Call, Request, form_page, submit_action


def draft_name(request: Request, kind: str, row: Model | None = None, under: object = "") -> str:
    """The name under which a form's unsent text is autosaved.

    A form that creates something has no id to use, so it gets a random name, kept in `?draft=`.
    `under` adds the parent's id, such as a new note's investigation, if the form does not hold it.
    """
    if row and not row._state.adding:
        return f"{kind}-{row.pk}"
    asked = request.GET.get("draft", "")
    if re.fullmatch(rf"{kind}-(0|[0-9a-f]{{16}}(-[0-9]{{1,18}})?)", asked):
        return asked
    return f"{kind}-{random_name()}" + (f"-{under}" if under else "")


def draft_context(request: Request, home: int | None, name: str) -> dict[str, Any]:
    kind, target, _extra = parse_name(name)
    query, has_others = request.GET.copy(), False
    if not target:
        query["draft"] = name
        alike = Draft.objects.filter(user=request.user, scene=home, form__startswith=f"{kind}-")
        has_others = any(
            other.words and not parse_name(other.form).target for other in alike.exclude(form=name)
        )
    return {
        "draft_name": name,
        "draft_address": f"{request.path}?{query.urlencode()}" if query else request.path,
        "drafts_at": reverse("scene", args=[home]) if home else reverse("profile"),
        "draft": SavedDraft(revision=request.POST.get("draft_revisions", "")),
        "has_other_drafts": has_others,
    }


def form_with_draft(
    request: Request,
    viewer: Viewer | None,
    form: Any,
    draft: str,
    save: Callable[[], str],
    facts: Facts | None = None,
    template: str = "form.html",
    **context: Any,
) -> HttpResponse:
    def save_and_discard() -> str:
        url = save()
        discard_draft_outside_scenes(request.user, draft, sent.idempotency_key(request.POST))
        return url

    home = home_of_drafts(viewer.campaign) if viewer else None
    context |= {"viewer": viewer, **draft_context(request, home, draft)}
    return form_page(request, form, save_and_discard, template, facts, **context)


def drafted_page(
    request: Request,
    viewer: Viewer,
    form: forms.BaseForm,
    draft: str,
    call: Callable[[], Call],
    facts: Facts | None = None,
    template: str = "writing.html",
    **context: Any,
) -> HttpResponse:

    def save() -> str:
        return submit_action(request, viewer, *call())

    if "preview" not in request.POST:
        return form_with_draft(request, viewer, form, draft, save, facts, template, **context)
    context |= draft_context(request, home_of_drafts(viewer.campaign), draft)
    context |= {"viewer": viewer, "form": form, "version": request.POST.get("version", "")}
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
