"""Saving a form's draft, and telling a device what the others have done with theirs."""

import re
from typing import Any

from django.db import OperationalError
from django.http import HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string

from games.access import fetch
from games.access.viewer import Viewer
from games.actions.drafts import Unsent, save_draft
from games.forms import sent
from games.models import Draft, Entry, Receipt, Scene
from games.presentation.regions import for_reader
from games.presentation.typed import SavedDraft, draft_versions, saved_draft
from games.views.respond import Request, signed_in_get, signed_in_post

_ABOUT_THE_SAVE = ("draft", "revision", "after_send")


def _form_name(data: QueryDict) -> str:
    if not re.fullmatch(r"post|[a-z_]{1,20}-[0-9a-f-]{1,36}", form := data.get("draft", "")):
        raise sent.malformed()
    return form


def _unsent(data: QueryDict) -> Unsent:
    if not re.fullmatch(r"[0-9a-f]{1,32}", revision := data.get("revision", Draft.UNNAMED)):
        raise sent.malformed()
    form = data.copy()
    for name in _ABOUT_THE_SAVE:
        form.pop(name, None)
    fields = {n: values for n, values in form.lists() if n == "version" or n not in sent.PLUMBING}
    key = sent.idempotency_key(form)
    return Unsent(_form_name(data), fields, key, revision, sent.flag(data, "after_send"))


@signed_in_post
def save(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    fetch.as_insider(viewer)
    unsent = _unsent(request.POST)
    try:
        receipt = save_draft(viewer, scene, unsent)
    except OperationalError:
        return HttpResponse(status=503)  # The draft stays on its device.
    if "revision" not in request.POST:
        return HttpResponse(status=410 if receipt else 204)
    if receipt:
        return JsonResponse({"sent_as_is": receipt.digest == unsent.key.digest}, status=410)
    return _state(request, viewer, scene, unsent.form, unsent.revision, unsent.key.key)


@signed_in_get
def state(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    query = request.GET
    form = _form_name(query) if "draft" in query else "post"
    held, key = query.get("revision", ""), query.get("key", "")
    return _state(request, fetch.as_insider(viewer), scene, form, held, key)


def _state(
    request: Request, viewer: Viewer, scene: Scene, form: str, held: str, key: str
) -> HttpResponse:
    """`sent` says that the asker's key is spent. The `html` is about the version it should hold."""
    versions = draft_versions(viewer, scene).get(form, [])
    draft = saved_draft(versions, held)
    spent = Receipt.objects.filter(user=viewer.user_id, key__in=[key, draft.key])
    results = dict(spent.values_list("key", "result"))
    context: dict[str, Any] = {"draft": draft}
    if form == "post" and draft.has_text and draft.key in results:
        context["sent"] = entry = _entry_at(scene, results[draft.key])
        context["correctable"] = entry and _has_same_readers(viewer, entry, draft)
    answer = {
        "held": draft.revision,
        "sent": key in results,
        "versions": {
            v.revision: {"key": v.key, "fields": v.fields, "has_text": bool(v.text)}
            for v in versions
            if v.revision != held
        },
        "html": for_reader(request, render_to_string("parts/draft_versions.html", context)),
    }
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})


def _entry_at(scene: Scene, url: str) -> Entry | None:
    seq = sent.optional_number(url.partition("#e")[2])
    shown = ("scene", "seq", "kind", "hidden", "public", "readers")
    return scene.entries.only(*shown).filter(seq=seq or 0).first()


def _has_same_readers(viewer: Viewer, entry: Entry, draft: SavedDraft) -> bool:
    """An edit keeps a post's readers, so words that are now a whisper must not go into it."""
    chosen = set(draft.values.get("whisper_to", ()))
    if entry.public:
        return not chosen and draft.values.get("mode") != "whisper"
    return chosen | {str(viewer.user_id)} == set(entry.readers.strip(",").split(","))
