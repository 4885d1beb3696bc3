from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from games.actions.drafts import give_up_draft
from games.forms import sent
from games.models import Draft
from games.presentation.my_drafts import LABELS, my_drafts, unsent_text
from games.views.respond import Request, signed_in_get, signed_in_post


@signed_in_get
def listing(request: Request) -> HttpResponse:
    context = {"drafts": my_drafts(request.user, request.GET.get("page")), "labels": LABELS}
    return render(request, "drafts/page.html", context)


@signed_in_post
def discard(request: Request, pk: int) -> HttpResponse:
    draft = Draft.objects.filter(user=request.user, pk=pk).first()
    if not (draft and draft.words):
        messages.info(request, _("That draft has been sent or discarded already."))
        return redirect("my_drafts")
    is_as_shown = request.POST.get("revision") == draft.revision
    if is_as_shown and sent.flag(request.POST, "sure") and give_up_draft(draft):
        messages.success(request, _("The draft is discarded."))
        return redirect("my_drafts")
    context = {"text": unsent_text(request.user, draft), "has_changed": not is_as_shown}
    return render(request, "drafts/discard.html", context)
