from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.actions import personal
from games.actions.scene import threads
from games.forms import sent
from games.forms.campaigns import ThreadForm
from games.presentation import scene_list
from games.presentation.cast import cast_page
from games.presentation.contents import contents_of
from games.presentation.scene.rail import rail
from games.queries.links import names_to_link
from games.views.respond import (
    Request,
    action_page,
    next_page,
    posted,
    signed_in_form,
    signed_in_get,
    signed_in_post,
)


def shelf_of(request: HttpRequest, viewer: Viewer, **only: object) -> scene_list.Shelf:
    query = request.GET
    return scene_list.shelf(
        viewer, query.get("shelf", ""), query.get("find", ""), query.get("page"), **only
    )


@require_safe
def scenes(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    context = {"viewer": viewer, "shelf": shelf_of(request, viewer)}
    return render(request, "campaign/scenes.html", context)


@require_safe
def rail_scenes(request: HttpRequest, pk: int) -> HttpResponse:
    context = {"rail": rail(fetch.campaign(request.user, pk))}
    return render(request, "scene/rail_scenes.html", context)


@require_safe
def contents(request: HttpRequest, pk: int) -> HttpResponse:
    viewer = fetch.campaign(request.user, pk)
    context = {"viewer": viewer, "contents": contents_of(viewer, request.GET.get("page"))}
    return render(request, "campaign/contents.html", context)


@signed_in_post
def follow(request: Request, pk: int) -> HttpResponse:
    campaign = fetch.campaign(request.user, pk).campaign
    follows = sent.decision(request.POST, "follow")
    personal.follow_campaign(request.user, campaign, follows)
    if follows:
        said = _("You follow this game. Its new posts will be in your inbox.")
        messages.success(request, said, extra_tags="toast")
    return HttpResponseRedirect(next_page(request, campaign.get_absolute_url()))


@signed_in_get
def link_names(request: Request, pk: int) -> HttpResponse:
    """Completes a [[link]] as it is typed."""
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    names = names_to_link(viewer, request.GET.get("find", ""))
    return JsonResponse({"names": names}, json_dumps_params={"ensure_ascii": False})


@require_safe
def cast(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, query = fetch.campaign(request.user, pk), request.GET
    shown = cast_page(viewer, query.get("find", ""), query.get("page"), query.get("npc_page"))
    return render(request, "campaign/cast.html", {"viewer": viewer, "cast": shown})


@require_safe
def more(request: HttpRequest, pk: int) -> HttpResponse:
    return render(request, "campaign/more.html", {"viewer": fetch.campaign(request.user, pk)})


@signed_in_get
def talk(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_insider(fetch.campaign(request.user, pk))
    context = {"viewer": viewer, "threads": scene_list.threads(viewer, request.GET.get("page"))}
    return render(request, "campaign/talk.html", context)


@signed_in_form
def new_thread(request: Request, pk: int) -> HttpResponse:
    viewer, form = fetch.campaign(request.user, pk), ThreadForm(posted(request))
    fetch.as_player(viewer)
    return action_page(
        request,
        viewer,
        form,
        lambda: (threads.start_thread, form.cleaned_data["title"]),
        title=_("Start a thread"),
        intro=_("It is outside the story, and only the campaign's members can read it."),
        submit=_("Start a thread"),
    )


@signed_in_form
def rename_thread(request: Request, pk: int) -> HttpResponse:
    viewer, thread = fetch.scene(request.user, pk)
    if not thread.is_talk:
        raise Http404
    form = ThreadForm(posted(request), initial={"title": str(thread)})
    return action_page(
        request,
        fetch.as_gm(viewer),
        form,
        lambda: (threads.rename_thread, thread, form.cleaned_data["title"]),
        threads.thread_facts(thread),
        title=_("Rename the thread"),
        cancel=thread.get_absolute_url(),
    )
