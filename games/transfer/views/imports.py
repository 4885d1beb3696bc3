from uuid import UUID

from django.conf import settings
from django.http import Http404, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import get_language, gettext_noop
from django.utils.translation import gettext as _

from games.access import fetch
from games.access.viewer import Viewer
from games.forms import sent
from games.forms.fields import wording
from games.forms.pictures import piece_bytes
from games.models import Import
from games.rules.refusal import Refusal
from games.transfer.forms.preview import ChatsForm, OwnFileForm, PostsForm
from games.transfer.importing import jobs, plans, undoing
from games.transfer.presentation.imports import outcome, report_lines
from games.transfer.sources import forum_engines
from games.transfer.sources.limits import MB
from games.views.respond import (
    Request,
    confirm_action,
    form_page,
    posted,
    signed_in_form,
    signed_in_post,
)

State = Import.State
EARLIER_SHOWN = 20
_PREVIEW_FORMS = {plans.POSTS: PostsForm, plans.CHATS: ChatsForm}


def _viewer(request: Request, pk: int | None) -> Viewer | None:
    return None if pk is None else fetch.as_gm(fetch.campaign(request.user, pk))


def _job(request: Request, job_id: UUID) -> tuple[Viewer | None, Import]:
    """Only its creator may open an import until it is done, and then any of the campaign's GMs."""
    job = get_object_or_404(Import, pk=job_id)
    if job.user != request.user and not (job.state == State.DONE and job.campaign_id):
        raise Http404
    return _viewer(request, job.campaign_id), job


def _start_page(viewer: Viewer | None) -> str:
    return reverse("import_into", args=[viewer.campaign.pk]) if viewer else reverse("new_import")


def _receive(request: Request, job: Import) -> None:
    uploads = request.FILES.getlist("files")
    # Refuse uploads over the size limit, as the server has already cut them short.
    if sum(upload.size or 0 for upload in uploads) > settings.UPLOAD_BYTES:
        message = gettext_noop(
            "Without JavaScript, the files may take %(most)s MB together. A zip takes less."
        )
        raise Refusal("too_large", message, most=settings.UPLOAD_BYTES // MB)
    number = sent.optional_number(request.POST.get("number")) or 0
    offset = sent.optional_number(request.POST.get("offset")) or 0
    jobs.receive(job, uploads, number, offset)


@signed_in_form
def start(request: Request, pk: int | None = None) -> HttpResponse:
    """With JavaScript, the page creates an empty import here, then uploads its files in pieces."""
    viewer, fault = _viewer(request, pk), ""
    campaign = viewer.campaign if viewer else None
    if request.method == "POST":
        try:
            if "sample" in request.POST:
                language = campaign.language if campaign else get_language()
                return HttpResponseRedirect(jobs.load_sample(request.user, campaign, language))
            if not (request.FILES or "in_pieces" in request.POST):
                raise Refusal("no_file", gettext_noop("Choose a file."))
            job = jobs.begin(request.user, campaign)
            if not request.FILES:
                return JsonResponse({"url": job.get_absolute_url()})
            _receive(request, job)
            return HttpResponseRedirect(jobs.start(job))
        except Refusal as refusal:
            fault = wording(refusal)
    if fault and "in_pieces" in request.POST:
        return JsonResponse({"fault": fault}, status=422)
    unfinished = Import.objects.filter(user=request.user, state__in=(State.ASKING, *Import.WORKING))
    done = (campaign.imports if campaign else Import.objects.none()).filter(state=State.DONE)
    context = {
        "viewer": viewer,
        "fault": fault,
        "engines": forum_engines.KNOWN,
        "piece_bytes": piece_bytes(),
        "most_bytes": settings.IMPORT_BYTES,
        "too_large": wording(jobs.too_large()),
        "unfinished": unfinished.only("files").first(),
        "earlier": done.only("files", "created", "campaign").order_by("-created")[:EARLIER_SHOWN],
    }
    return render(request, "transfer/imports/start.html", context, status=422 if fault else 200)


@signed_in_post
def piece(request: Request, job_id: UUID) -> HttpResponse:
    job = _job(request, job_id)[1]
    try:
        if request.FILES:
            _receive(request, job)
        else:
            jobs.start(job)
    except Refusal as refusal:
        return JsonResponse({"fault": wording(refusal)}, status=422)
    return JsonResponse({})


@signed_in_form
def page(request: Request, job_id: UUID) -> HttpResponse:
    viewer, job = _job(request, job_id)
    context: dict[str, object] = {
        "viewer": viewer,
        "job": job,
        "report": report_lines(job),
        "again": _start_page(viewer),
    }
    if job.state == State.ASKING:
        return _preview(request, job, context)
    if request.method == "POST":
        return HttpResponseRedirect(job.get_absolute_url())
    if job.state == State.DONE and viewer:
        context |= {"outcome": outcome(job), "may_undo": undoing.may_undo(viewer, job)}
        return render(request, "transfer/imports/done.html", context)
    response = render(request, "transfer/imports/progress.html", context)
    if job.state in Import.WORKING:
        response["Refresh"] = "2"
    return response


def _preview(request: Request, job: Import, context: dict[str, object]) -> HttpResponse:
    form = _PREVIEW_FORMS.get(job.found["kind"], OwnFileForm)(posted(request), job)

    def save() -> str:
        return jobs.answer(job, form.plan(), read_again=isinstance(form, ChatsForm))

    return form_page(request, form, save, "transfer/imports/preview.html", None, **context)


@signed_in_post
def drop(request: Request, job_id: UUID) -> HttpResponse:
    viewer, job = _job(request, job_id)
    if job.state in Import.UNDER_WAY:
        jobs.stop(job)
        return HttpResponseRedirect(job.get_absolute_url())
    jobs.drop(job)
    return HttpResponseRedirect(_start_page(viewer))


@signed_in_form
def undo(request: Request, job_id: UUID) -> HttpResponse:
    viewer, job = _job(request, job_id)
    if not (viewer and job.state == State.DONE):
        return HttpResponseRedirect(job.get_absolute_url())
    plan, title = undoing.plan(viewer.campaign, job), _("Undo the import")
    intro = _("What it brought is deleted. All that has been made here since stays.")
    if plan.takes_campaign:
        intro = _("The whole campaign is deleted, as it holds only what the import brought.")
    return confirm_action(
        request,
        viewer,
        undoing.undo,
        job,
        template="transfer/imports/confirm.html",
        title=title,
        submit=title,
        intro=intro,
        staying=undoing.names_staying(viewer.campaign, plan),
        cancel=job.get_absolute_url(),
    )
