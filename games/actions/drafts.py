"""Unsent forms. A save replaces only the revisions that its device has seen, so none is lost."""

import json
from dataclasses import dataclass

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from games.access.viewer import Viewer
from games.actions.change import Change, IdempotencyKey
from games.actions.personal import impatiently
from games.models import Campaign, Draft, Receipt, Scene
from games.rules.refusal import Refusal
from games.rules.translatable import _

LEAST_DRAFT_SIZE = 1024  # So that the allowance bounds the number of drafts too.


def card_id(kind: str, seat: object, target_id: object) -> str:
    """The name of a move's form, and so of its draft."""
    return f"{kind}-{seat}-{target_id}"


@dataclass(frozen=True)
class Unsent:
    form: str
    fields: dict[str, list[str]]
    key: IdempotencyKey
    revision: str = Draft.UNNAMED
    after_send: bool = False  # Its device knows that the form was sent, and has more to say.


def save_draft(viewer: Viewer, scene: Scene, unsent: Unsent) -> Receipt | None:
    """If the form has been sent, returns its receipt: a late save cannot bring its draft back."""
    with impatiently(), transaction.atomic():
        # Sending a post updates this row, so the two cannot pass each other.
        Scene.objects.select_for_update(no_key=True).filter(pk=scene.pk).values_list("pk").get()
        receipt = Receipt.objects.filter(user=viewer.user_id, key=unsent.key.key).first()
        if receipt and (receipt.digest == unsent.key.digest or not unsent.after_send):
            return receipt
        _store(viewer, scene, unsent)
    return None


def _store(viewer: Viewer, scene: Scene, unsent: Unsent) -> None:
    mine = Draft.objects.filter(user=viewer.user_id)
    stored = list(mine.filter(scene=scene, form=unsent.form).order_by("pk"))
    draft = Draft(
        user=viewer.user,
        scene=scene,
        form=unsent.form,
        fields=unsent.fields,
        revision=unsent.revision,
        key=unsent.key.key,
        size=max(len(json.dumps(unsent.fields)), LEAST_DRAFT_SIZE),
        saved=timezone.now(),
    )
    seen = {*unsent.key.drafts, unsent.revision}
    replaced = [old.pk for old in stored if old.revision in seen or old.text in ("", draft.text)]
    kept = mine.exclude(pk__in=replaced).aggregate(size=Sum("size", default=0))["size"]
    if draft.size + kept > settings.DRAFT_BYTES_PER_USER:
        raise Refusal(
            "drafts_full",
            _("Your drafts fill their room on the server, so this one stays on this device."),
        )
    mine.filter(pk__in=replaced).delete()
    if draft.text or len(replaced) == len(stored):
        # It keeps its place, as a page opens with the version that was begun first.
        draft.pk = min(replaced, default=None)
        draft.save(force_insert=True)


def discard_draft(change: Change, scene: Scene, form: str) -> None:
    """The form has been sent. What another device wrote meanwhile stays."""
    sent = {Draft.UNNAMED, *(change.key.drafts if change.key else ())}
    mine = Draft.objects.filter(user=change.viewer.user_id, scene=scene, form=form)
    mine.filter(revision__in=sent).delete()


def home_of_drafts(campaign: Campaign) -> int:
    """The scene that keeps the drafts of forms which are in none: one that every member sees."""
    threads = campaign.scenes.filter(status=Scene.Status.TALK).order_by("pk")
    return threads.values_list("pk", flat=True)[0]


def discard_draft_outside_scenes(viewer: Viewer, form: str, key: IdempotencyKey) -> None:
    mine = Draft.objects.filter(user=viewer.user_id, scene=home_of_drafts(viewer.campaign))
    mine.filter(form=form, revision__in=key.drafts).delete()
