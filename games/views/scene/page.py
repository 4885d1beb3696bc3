from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from games import hooks
from games.access import fetch
from games.access.viewer import Viewer
from games.actions import personal
from games.actions.versions import Stale
from games.forms import sent
from games.forms.fields import wording
from games.models import Scene
from games.presentation.channel_offers import channel_offers
from games.presentation.scene.addressing import readers_of, voices_named
from games.presentation.scene.moves import has_form
from games.presentation.scene.onward import next_move, table_talk
from games.presentation.scene.page import scene_page
from games.presentation.scene.rail import rail
from games.presentation.scene.reading import reading
from games.presentation.scene.regions import for_reader
from games.presentation.scene.timeline import timeline_html
from games.presentation.scene.typed import TypedForm, typed_values
from games.queries import timeline
from games.queries.snapshot import scene_snapshot
from games.rules.refusal import Refusal
from games.views.middleware import device_zone
from games.views.respond import Request, next_page, signed_in_get, signed_in_post

# Users cannot forge this, as the sanitiser allows no comments.
_ENTRIES_GO_HERE = mark_safe("<!--entries-->")


@require_safe
def page(request: HttpRequest, pk: int, seq: int | None = None) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if seq is not None:
        fetch.entry(viewer, scene, seq)
    return show(request, viewer, scene, linked=seq)


def show(
    request: HttpRequest,
    viewer: Viewer,
    scene: Scene,
    linked: int | None = None,
    typed_form: TypedForm | None = None,
) -> HttpResponse:
    query, story, window = request.GET, "story" in request.GET, None
    before = sent.optional_number(query.get("before"))
    if linked:
        window = timeline.holding(viewer, scene, linked, story)
    elif start := sent.optional_number(query.get("from")):
        window = timeline.starting(viewer, scene, start, story)
    elif before or typed_form or "newest" in query:
        window = timeline.ending(viewer, scene, before, story)
    place = reading(viewer, scene, story, window)
    # Without JavaScript (seen by the missing time zone cookie), opening a scene marks it as read.
    marked = place.first_unread and place.at_a_glance and not device_zone(request)
    if marked and request.method != "HEAD":
        last = place.window.headers[-1].seq
        personal.try_to_mark_read(scene, personal.Stretch(viewer, last, story_only=story))
    page = scene_page(viewer, scene, place, story, query.getlist("open"), typed_form)
    regions = {name: for_reader(request, each.element) for name, each in page.regions.items()}
    entries = timeline_html(viewer, scene, place.window.headers, story, place.read)
    context = {
        "viewer": viewer,
        "page": page,
        "next_move": next_move(viewer, scene) if place.ends_with_word_of(viewer) else None,
        "marked": marked,
        "offers": channel_offers(viewer.user) if viewer.user else (),
        "window": place.window,
        "entries": _ENTRIES_GO_HERE,
        "regions": regions,
        "story_regions": [regions[each.id] for each in hooks.story_regions],
        "panel_regions": [regions[each.id] for each in hooks.panel_regions],
    }
    refused = typed_form and typed_form.error
    response = render(request, "scene/page.html", context, status=422 if refused else 200)
    # The entries are most of the page, and each tag around them would copy them twice.
    shown = for_reader(request, entries).encode()
    response.content = response.content.replace(_ENTRIES_GO_HERE.encode(), shown, 1)
    return response


@require_safe
def other_scenes(request: HttpRequest, pk: int) -> HttpResponse:
    """The side rail's list of scenes. It loads only when visible, so phones never fetch it."""
    return render(request, "scene/rail_scenes.html", {"rail": rail(*fetch.scene(request.user, pk))})


@signed_in_get
def talk_link(request: Request, pk: int) -> HttpResponse:
    viewer, _scene = fetch.scene(request.user, pk)
    return render(request, "scene/talk_link.html", {"talk": table_talk(fetch.as_insider(viewer))})


@signed_in_get
def find_readers(request: Request, pk: int) -> HttpResponse:
    """Autocompletes a name in the composer: an @mention, a recipient or a character to post as."""
    viewer, scene = fetch.scene(request.user, pk)
    lists = ("whisper_to", "awaits", "character")
    name = next((each for each in lists if each == request.GET.get("for")), "")
    words = request.GET.get(f"find_{name}" if name else "find", "").strip()
    snapshot = scene_snapshot(fetch.as_insider(viewer).campaign, scene)
    if name == "character":
        voices = voices_named(viewer, scene, words)
        return render(request, "scene/composer/voice_options.html", {"voices": voices})
    others = readers_of(viewer, scene, snapshot, words=words)
    context = {"name": name, "address": {"others": others}}
    template = "scene/composer/readers.html" if name else "scene/composer/mentionable.html"
    return render(request, template, context)


@signed_in_post
def follow(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    choices = {"follow": False, "mute": True, "usual": None}
    if not viewer.member or request.POST.get("choice") not in choices:
        raise sent.malformed() if viewer.member else Http404
    personal.subscribe(request.user, scene, choices[request.POST["choice"]])
    said = {
        "follow": _("You follow this scene."),
        "mute": _("Muted: only your moves and mentions reach you."),
    }
    if request.POST["choice"] in said:
        messages.success(request, said[request.POST["choice"]], extra_tags="toast")
    return HttpResponseRedirect(f"{scene.get_absolute_url()}#now")


def show_refusal(
    request: Request, viewer: Viewer, scene: Scene, form: str, refusal: Refusal
) -> HttpResponse:
    """Without JavaScript, a refused form is shown again on the scene's page with what was typed."""
    if request.htmx or refusal.code == "forbidden":
        raise refusal
    viewer, scene = fetch.scene(request.user, scene.pk)
    current = refusal.current if isinstance(refusal, Stale) else {}
    typed_form = TypedForm(form, {**typed_values(request.POST), **current}, wording(refusal))
    if not has_form(viewer, scene, form):
        raise refusal
    return show(request, viewer, scene, typed_form=typed_form)


@signed_in_post
def mark_read(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    if "all" in request.POST:
        last = max((header.seq for header in timeline.ending(viewer, scene).headers), default=0)
    else:
        last = fetch.entry(viewer, scene, sent.optional_number(request.POST.get("seq")) or 0).seq
    first = sent.optional_number(request.POST.get("from")) or 0
    story = sent.flag(request.POST, "story")
    personal.try_to_mark_read(scene, personal.Stretch(viewer, last, first, story))
    if "next" in request.POST:
        return HttpResponseRedirect(next_page(request, scene.get_absolute_url()))
    return HttpResponse(status=204)
