from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.visibility import sees_private_parts
from games.actions.scene.post_edits import post_facts, withdraw_post
from games.actions.versions import version_of
from games.forms import sent
from games.forms.campaigns import ReasonForm
from games.moderation.actions import moderation
from games.views.respond import (
    Request,
    form_page,
    posted,
    signed_in_form,
    submit_action,
    submit_and_answer,
)


@signed_in_form
def set_hidden(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.post(request.user, pk, seq)
    if not sees_private_parts(viewer, entry):
        raise Http404
    as_author = viewer.owns(entry.author_id) and not (viewer.is_gm and "verdict" in entry.data)
    if request.method != "POST":
        context = {
            "viewer": viewer,
            "post_url": entry.get_absolute_url(),
            "verb": _("Restore") if entry.hidden else _("Remove"),
            "hides": not entry.hidden,
            "html": mark_safe(entry.html or entry.ooc_html),
            "needs_reason": not as_author,
            "version": version_of(post_facts(entry)),
        }
        return render(request, "scene/hide_post.html", context)
    hide = sent.decision(request.POST, "hide")
    if as_author:
        return submit_and_answer(request, viewer, withdraw_post, entry, hide)
    action = moderation.hide_post if hide else moderation.restore_post
    return submit_and_answer(request, viewer, action, entry)


@signed_in_form
def report(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.post(request.user, pk, seq)
    form = ReasonForm(posted(request))

    def save() -> str:
        submit_action(request, viewer, moderation.report_post, entry, form.cleaned_data["reason"])
        messages.success(
            request, _("Your report is with the GMs. Their answer will be in your inbox.")
        )
        return entry.get_absolute_url()

    return form_page(
        request,
        form,
        save,
        viewer=fetch.as_insider(viewer),
        title=_("Report this post"),
        submit=_("Send to the GMs"),
        intro=_("Only the campaign's GMs will see your report."),
    )
