from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.http import require_safe

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import may_edit_page, visible_versions
from games.forms import sent
from games.models import Page, PageVersion
from games.views.respond import (
    Call,
    Request,
    confirm_deletion,
    posted,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_and_answer,
)
from games.views.writing import draft_name, drafted_page
from games.world.actions import pages
from games.world.forms import PageForm, PageTextForm
from games.world.presentation.wiki import destinations, page_history, wiki_page


@require_safe
def page(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Page, pk)
    shown = wiki_page(viewer, found, request.GET.get("page"))
    return render(request, "world/page.html", {"viewer": viewer, "page": shown})


@require_safe
def follow_link(request: HttpRequest, pk: int) -> HttpResponse:
    viewer, name = fetch.campaign(request.user, pk), request.GET.get("name", "")[:120]
    found = destinations(viewer, name)
    if found.sure:
        return HttpResponseRedirect(found.choices[0].link.url)
    shown = {"viewer": viewer, "name": name, "found": found}
    return render(request, "world/named.html", shown, status=200 if found.choices else 404)


def _editable(request: Request, pk: int) -> tuple[Viewer, Page]:
    viewer, found = fetch.content(request.user, Page, pk)
    # A player who lost the right to edit while typing gets their text back, not a 404.
    if not (may_edit_page(viewer, found) or (request.method == "POST" and viewer.may_play)):
        raise Http404
    return viewer, found


def _page_form(
    request: Request, viewer: Viewer, found: Page, old: PageVersion | None = None, **initial: object
) -> HttpResponse:
    shown = old or found
    initial = {"body": shown.body} | initial
    form = PageTextForm(posted(request), initial=initial)
    if viewer.is_gm:
        stored = {"title": shown.title, "gm_part": shown.gm_part, "audience": found.audience}
        initial = stored | {"parent": found.parent_id} | initial
        form = PageForm(posted(request), viewer.campaign, found, initial=initial)

    def save() -> Call:
        changes = form.cleaned_data
        was_secret = old and old.audience == Page.Audience.GMS and not found.secret
        if was_secret and changes.get("audience") != Page.Audience.GMS:
            sent.version(request.POST).confirm_wider_audience(
                gettext_noop(
                    "That version was for the GMs only. Once you save, everyone will read it."
                )
            )
        return pages.save_page, found, changes

    going_back = (
        _("This is an earlier version. Saving brings back its title, its text and the GM's part.")
        if viewer.is_gm
        else _("This is an earlier version. Saving brings back its text.")
    )
    return drafted_page(
        request,
        viewer,
        form,
        draft_name(request, "page", found) + (f"-{old.pk.hex}" if old else ""),
        save,
        pages.page_facts(found, viewer.is_gm),
        title=found.title or _("Write a page"),
        intro=going_back if old else "",
        cancel=found.get_absolute_url() if found.pk else "",
    )


@signed_in_form
def create(request: Request, pk: int) -> HttpResponse:
    viewer = fetch.as_gm(fetch.campaign(request.user, pk))
    under = sent.optional_number(request.GET.get("under"))
    parent = viewer.campaign.pages.filter(pk=under or 0).first()
    return _page_form(
        request,
        viewer,
        Page(),
        title=request.GET.get("title", ""),
        parent=parent.pk if parent else None,
        audience=Page.Audience.GMS if parent and parent.secret else Page.Audience.ALL,
    )


@signed_in_form
def edit(request: Request, pk: int) -> HttpResponse:
    """`?from=` names an earlier version of the page to restore."""
    viewer, found = _editable(request, pk)
    if "from" not in request.GET:
        return _page_form(request, viewer, found)
    try:
        wanted = UUID(request.GET["from"])
    except ValueError:
        raise Http404 from None
    old = get_object_or_404(visible_versions(viewer, found), pk=wanted)
    return _page_form(request, viewer, found, old)


@signed_in_get
def history(request: Request, pk: int) -> HttpResponse:
    viewer, found = _editable(request, pk)
    shown = page_history(viewer, found, request.GET.get("page"))
    return render(request, "world/history.html", {"viewer": viewer, "history": shown})


@signed_in_post
def hide_history(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Page, pk)
    return submit_and_answer(request, viewer, pages.hide_history, found)


@signed_in_post
def move(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Page, pk)
    up = sent.decision(request.POST, "up")
    return submit_and_answer(request, viewer, pages.move_page, found, up)


@signed_in_form
def delete(request: Request, pk: int) -> HttpResponse:
    viewer, found = fetch.content(request.user, Page, pk)
    intro = _("Its history and the pins that lead to it go too. The pages under it stay.")
    return confirm_deletion(
        request, viewer, pages.delete_page, found, pages.page_facts(found), intro
    )
