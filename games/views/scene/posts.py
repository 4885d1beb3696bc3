from django.http import Http404, HttpResponse
from django.shortcuts import render

from games.access import fetch
from games.access.viewer import Viewer
from games.access.visibility import sees_private_parts
from games.actions.scene import post_edits, posts, reactions
from games.actions.versions import MustConfirm, Stale
from games.forms import sent
from games.forms.fields import wording
from games.markup import prose
from games.models import Entry, Reaction
from games.presentation.excerpts import last_lines
from games.presentation.people import speaker_name
from games.presentation.scene import composer
from games.presentation.scene.addressing import addressing
from games.presentation.scene.post_pages import (
    came_with_a_roll,
    earlier_versions,
    post_menu,
    values_of,
)
from games.presentation.scene.typed import SavedDraft, TypedForm, drafts, typed_values
from games.queries.snapshot import scene_snapshot
from games.rules.refusal import Refusal
from games.views.respond import (
    Request,
    caution_context,
    signed_in_form,
    signed_in_get,
    signed_in_post,
    submit_and_answer,
    version_to_show,
)
from games.views.scene.page import show, show_refusal
from games.views.scene.updates import submit_in_scene
from games.views.writing import draft_context


@signed_in_post
def create(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    try:
        return submit_in_scene(
            request, viewer, scene, posts.add_post, sent.post(viewer.campaign, request.POST)
        )
    except Refusal as refusal:
        return show_refusal(request, viewer, scene, "post", refusal)


@signed_in_post
def preview(request: Request, pk: int) -> HttpResponse:
    """Previews a post. Its dice formula is checked, but never rolled."""
    viewer, scene = fetch.scene(request.user, pk)
    try:
        post = sent.post(fetch.as_insider(viewer).campaign, request.POST)
        shown = composer.preview(viewer, scene, post)
    except Refusal as refusal:
        return show_refusal(request, viewer, scene, "post", refusal)
    if request.htmx:
        return render(request, "scene/composer/preview.html", {"preview": shown})
    typed = TypedForm("post", typed_values(request.POST), preview=post)
    return show(request, viewer, scene, typed_form=typed)


@signed_in_get
def menu(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.passage(request.user, pk, seq)
    context = {"viewer": viewer, "menu": post_menu(fetch.as_insider(viewer), entry)}
    return render(request, "entries/menu.html" if request.htmx else "scene/post_menu.html", context)


@signed_in_post
def react(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.passage(request.user, pk, seq)
    kind = request.POST.get("reaction", Reaction.Kind.BRAVO)
    if kind not in Reaction.Kind.values:
        raise sent.malformed()
    return submit_in_scene(request, viewer, entry.scene, reactions.react, entry, kind)


def _answerable(request: Request, pk: int, seq: int) -> tuple[Viewer, Entry]:
    viewer, entry = fetch.passage(request.user, pk, seq)
    if entry.hidden or not posts.may_post(viewer, entry.scene):
        raise Http404
    return viewer, entry


def _for_composer(request: Request, viewer: Viewer, entry: Entry, quoted: str) -> HttpResponse:
    """Tells a script how to begin an answer to a post. An answer to a whisper is a whisper too."""
    readers = _answer_readers(viewer, entry, request.GET.getlist("whisper_to"))
    headers = {"X-Whisper-To": ",".join(map(str, readers))}
    return HttpResponse(quoted, "text/plain; charset=utf-8", headers=headers)


@signed_in_get
def quote(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = _answerable(request, pk, seq)
    said = entry.body or entry.ooc or entry.data.get("text", "")
    quoted = f"{prose.quoted(said, speaker_name(entry, entry.character))}\n\n"
    if request.htmx:
        return _for_composer(request, viewer, entry, quoted)
    draft = drafts(viewer, entry.scene).get("post", SavedDraft()).values
    written = any(draft.get(name, "").strip() for name in ("body", "ooc"))
    try:
        readers = _answer_readers(viewer, entry, draft.get("whisper_to", []) if written else [])
    except Refusal as refusal:
        return show(
            request, viewer, entry.scene, typed_form=TypedForm("post", draft, wording(refusal))
        )
    values = {
        **draft,
        "body": "\n\n".join(filter(None, (draft.get("body"), quoted))),
        "whisper_to": readers or draft.get("whisper_to"),
    }
    return show(request, viewer, entry.scene, typed_form=TypedForm("post", values))


@signed_in_form
def remark(request: Request, pk: int, seq: int) -> HttpResponse:
    """A remark has a page of its own, for when the composer holds an unfinished post."""
    if request.method == "POST":
        return _send_remark(request, pk, seq)
    viewer, entry = _answerable(request, pk, seq)
    if request.htmx:
        return _for_composer(request, viewer, entry, "")
    context = {
        "viewer": viewer,
        "answered": last_lines(entry),
        "post_url": entry.get_absolute_url(),
        "version": version_to_show(request, posts.audience_facts(viewer.campaign, entry.scene)),
    }
    return render(request, "scene/remark.html", context)


def _send_remark(request: Request, pk: int, seq: int) -> HttpResponse:
    """The answered post may have gone, so only the scene is fetched. A refusal keeps the text."""
    viewer, scene = fetch.scene(request.user, pk)
    try:
        post = posts.NewPost(sent.post_text(viewer.campaign, request.POST), answers=seq)
        return submit_and_answer(request, viewer, posts.add_post, scene, post, "remark")
    except Refusal as refusal:
        shown = version_to_show(request, posts.audience_facts(viewer.campaign, scene))
        context = {
            "viewer": viewer,
            "post_url": scene.get_absolute_url(),
            "ooc": request.POST.get("ooc", ""),
            "version": refusal.version if isinstance(refusal, Stale) else shown,
            "error": wording(refusal),
        }
        return render(request, "scene/remark.html", context, status=422)


def _answer_readers(viewer: Viewer, entry: Entry, whispering_to: list[str]) -> list[int]:
    if entry.public:
        return []
    chosen = {sent.optional_number(user) or 0 for user in whispering_to}
    return sorted(posts.whisper_for_quote(viewer, entry, chosen))


@signed_in_form
def edit(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.post(request.user, pk, seq)
    if not viewer.owns(entry.author_id):
        raise Http404
    values = values_of(entry)
    if request.method == "POST":
        values |= typed_values(request.POST)
        if "mode" in request.POST:
            is_for_all = not (entry.public or values["mode"])
            values["whisper_to"] = [] if is_for_all else request.POST.getlist("whisper_to")
    snapshot = scene_snapshot(viewer.campaign, entry.scene)
    context = {
        "viewer": viewer,
        "post_url": entry.get_absolute_url(),
        "values": values,
        "has_roll": came_with_a_roll(entry),
        "address": addressing(viewer, entry.scene, snapshot, values, entry.character),
        "version": version_to_show(request, post_edits.post_facts(entry)),
        **draft_context(request, entry.scene_id, f"edit-{entry.seq}"),
    }
    if request.method != "POST":
        return render(request, "scene/edit_post.html", context)
    try:
        text = sent.post_text(viewer.campaign, request.POST)
        address = sent.address(request.POST, is_whisper=not entry.public)
        return submit_and_answer(request, viewer, post_edits.edit_post, entry, text, address)
    except MustConfirm as question:
        return render(request, "scene/edit_post.html", context | caution_context(question))
    except Refusal as refusal:
        if isinstance(refusal, Stale):
            context["version"] = refusal.version
        return render(
            request, "scene/edit_post.html", {**context, "error": wording(refusal)}, status=422
        )


@signed_in_get
def history(request: Request, pk: int, seq: int) -> HttpResponse:
    viewer, entry = fetch.post(request.user, pk, seq)
    if not sees_private_parts(viewer, entry):
        raise Http404
    context = {
        "viewer": viewer,
        "post_url": entry.get_absolute_url(),
        "revisions": earlier_versions(entry),
    }
    return render(request, "scene/history.html", context)
