"""Saves a form's draft, and tells a device what the user's other devices have saved or sent."""

import json
import re
from collections.abc import Callable
from typing import Any

from django.db import OperationalError
from django.http import HttpResponse, JsonResponse, QueryDict
from django.template.loader import render_to_string

from games.access import fetch
from games.actions.drafts import Unsent, save_draft, save_draft_outside_campaigns
from games.actions.scene.post_edits import post_facts
from games.actions.versions import version_of
from games.forms import sent
from games.markup.differences import join
from games.models import Draft, Entry, Receipt, Scene, User
from games.presentation.scene.regions import for_reader
from games.presentation.scene.typed import SavedDraft, saved_draft
from games.views.respond import Request, signed_in_get, signed_in_post

_ABOUT_THE_SAVE = ("draft", "revision", "after_send", "draft_labels")
_MOST_LABEL = 200


def _form_name(data: QueryDict) -> str:
    form = data.get("draft", "")
    if not re.fullmatch(r"post|(?=.{1,60}$)[a-z_]+-[0-9a-f-]+", form):
        raise sent.malformed()
    return form


def _labels(data: QueryDict) -> list[tuple[str, str]]:
    try:
        labels = [(name, label[:_MOST_LABEL]) for name, label in json.loads(data["draft_labels"])]  # type: ignore[arg-type]
    except (KeyError, ValueError, TypeError, RecursionError):
        return []
    return [
        (name, label)
        for name, label in labels
        if isinstance(name, str) and name in data and isinstance(label, str) and label.isprintable()
    ]


def _unsent(data: QueryDict) -> Unsent:
    if not re.fullmatch(r"[0-9a-f]{1,32}", revision := data.get("revision", "")):
        raise sent.malformed()
    form = data.copy()
    for name in _ABOUT_THE_SAVE:
        form.pop(name, None)
    fields = {
        # A form in UTF-7 can hold a lone surrogate, with which no page could be sent.
        name: [value.encode(errors="replace").decode() for value in values]
        for name, values in form.lists()
        if name == "version" or name not in sent.PLUMBING
    }
    key = sent.idempotency_key(form)
    form["draft"] = "1"
    after_send, as_draft = sent.flag(data, "after_send"), sent.idempotency_key(form).digest
    return Unsent(_form_name(data), fields, key, revision, after_send, _labels(data), as_draft)


@signed_in_post
def save(request: Request, pk: int) -> HttpResponse:
    viewer, scene = fetch.scene(request.user, pk)
    fetch.as_insider(viewer)
    return _save(request, scene, lambda unsent: save_draft(viewer, scene, unsent))


@signed_in_post
def save_outside_campaigns(request: Request) -> HttpResponse:
    return _save(request, None, lambda unsent: save_draft_outside_campaigns(request.user, unsent))


def _save(
    request: Request, scene: Scene | None, store: Callable[[Unsent], Receipt | None]
) -> HttpResponse:
    unsent = _unsent(request.POST)
    try:
        receipt = store(unsent)
    except OperationalError:
        # If the database is busy, skipping a draft's save is safe: the browser has its own copy.
        return HttpResponse(status=503)
    if receipt:
        return JsonResponse({"sent_as_is": unsent.was_sent_as_is(receipt)}, status=410)
    return _state(request, scene, unsent.form, unsent.revision, unsent.key.key)


@signed_in_get
def state(request: Request, pk: int | None = None) -> HttpResponse:
    query, scene = request.GET, None
    if pk is not None:
        viewer, scene = fetch.scene(request.user, pk)
        fetch.as_insider(viewer)
    held, key = query.get("revision", ""), query.get("key", "")
    return _state(request, scene, _form_name(query), held, key)


def _state(request: Request, scene: Scene | None, form: str, held: str, key: str) -> HttpResponse:
    user = request.user
    versions = list(Draft.objects.filter(user=user, scene=scene, form=form).order_by("pk"))
    draft = saved_draft(versions, held)
    spent = Receipt.objects.filter(user=user, key__in=[key, draft.key])
    results = dict(spent.values_list("key", "result"))
    context: dict[str, Any] = {"draft": draft}
    if scene and form == "post" and draft.has_text and draft.key in results:
        context["sent"] = entry = _entry_at(scene, results[draft.key])
        if entry and _has_same_readers(user, entry, draft):
            context |= {"correctable": True, "sent_version": version_of(post_facts(entry))}
    answer: dict[str, Any] = {
        "held": draft.revision,
        "sent": key in results,
        "versions": {
            v.revision: {"key": v.key, "fields": v.fields, "has_text": bool(v.text)}
            for v in versions
            if v.revision != held
        },
        "html": for_reader(request, render_to_string("drafts/versions.html", context)),
    }
    words = {version.revision: version.words for version in versions}
    if held in words and (theirs := words.get(request.GET.get("join", ""))):
        mine = words[held]
        answer["joined"] = {name: join(mine.get(name, ""), text) for name, text in theirs.items()}
    return JsonResponse(answer, json_dumps_params={"ensure_ascii": False})


def _entry_at(scene: Scene, url: str) -> Entry | None:
    seq = sent.optional_number(url.partition("#e")[2])
    return scene.entries.filter(seq=seq or 0).first()


def _has_same_readers(user: User, entry: Entry, draft: SavedDraft) -> bool:
    mode = draft.values.get("mode")
    chosen = set() if mode == "gm" else set(draft.values.get("whisper_to", ()))
    if entry.public:
        return not chosen and mode not in ("whisper", "gm")
    return chosen | {str(user.pk)} == set(entry.readers.strip(",").split(","))
