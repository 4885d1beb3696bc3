"""Drafts of unsent forms. A draft is deleted only when it is sent, discarded or old.

A save replaces only the revisions that its device has seen, so no other device's text is lost.
"""

import json
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from games.access.viewer import Viewer
from games.actions.change import Change, IdempotencyKey
from games.actions.personal import impatiently
from games.models import Campaign, Character, Draft, Receipt, Scene, User
from games.queries.drafts import sheet_texts
from games.rules.refusal import Refusal
from games.rules.translatable import _

# Each draft counts as at least this many bytes, so the byte quota also limits their number.
LEAST_DRAFT_SIZE = 1024


def card_id(kind: str, seat: object, target_id: object) -> str:
    """The name of a move's form, which is also the name of its draft."""
    return f"{kind}-{seat}-{target_id}"


def random_name() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Unsent:
    form: str
    fields: dict[str, list[str]]
    key: IdempotencyKey
    revision: str
    after_send: bool = False
    labels: list[tuple[str, str]] = field(default_factory=list)
    # The digest that the form would have if it were sent with a sheet's “Save as a draft” button.
    digest_as_draft: str | None = None

    def was_sent_as_is(self, receipt: Receipt) -> bool:
        return receipt.digest in (self.key.digest, self.digest_as_draft)


def save_draft(viewer: Viewer, scene: Scene, unsent: Unsent) -> Receipt | None:
    """Autosaves a form's text, unless it was submitted already: then returns that submission."""
    draft = Draft(
        user=viewer.user, scene=scene, campaign_title=viewer.campaign.title, scene_title=str(scene)
    )
    # Posting also locks the scene's row, so a draft's save cannot race with the post.
    return _save(draft, unsent, Scene.objects.filter(pk=scene.pk))


def save_draft_outside_campaigns(user: User, unsent: Unsent) -> Receipt | None:
    return _save(Draft(user=user), unsent, User.objects.filter(pk=user.pk))


def _save(draft: Draft, unsent: Unsent, lock: QuerySet[Scene] | QuerySet[User]) -> Receipt | None:
    with impatiently(), transaction.atomic():
        lock.select_for_update(no_key=True).values_list("pk").get()
        receipt = Receipt.objects.filter(user=draft.user_id, key=unsent.key.key).first()
        if receipt and (unsent.was_sent_as_is(receipt) or not unsent.after_send):
            return receipt
        _store(draft, unsent)
    return None


def _size(*contents: object) -> int:
    return max(len(json.dumps(contents)), LEAST_DRAFT_SIZE)


def _store(draft: Draft, unsent: Unsent) -> None:
    draft.form, draft.fields, draft.labels = unsent.form, unsent.fields, unsent.labels
    draft.revision, draft.key, draft.saved = unsent.revision, unsent.key.key, timezone.now()
    draft.size = _size(unsent.fields, unsent.labels)
    mine = Draft.objects.filter(user=draft.user_id)
    stored = list(mine.filter(scene=draft.scene_id, form=unsent.form).order_by("pk"))
    seen = {*unsent.key.drafts, unsent.revision}
    replaced = [old for old in stored if old.revision in seen or old.text in ("", draft.text)]
    ids = [old.pk for old in replaced]
    kept = mine.exclude(pk__in=ids).aggregate(size=Sum("size", default=0))["size"]
    if draft.text and draft.size + kept > settings.DRAFT_BYTES_PER_USER:
        raise Refusal(
            "drafts_full",
            _("Your drafts fill their room on the server, so this one stays on this device."),
        )
    mine.filter(pk__in=ids).delete()
    if unsent.fields:
        _keep_leftovers(replaced, unsent.fields)
    if not draft.text:
        if not replaced or len(replaced) < len(stored):
            return
        # Keep an empty draft, without whisper recipients, to tell other devices the text is gone.
        draft.fields, draft.labels, draft.size = {}, [], LEAST_DRAFT_SIZE
    # Reuse the replaced draft's id, because a form with several drafts opens the lowest id first.
    draft.pk = min(ids, default=None)
    draft.save(force_insert=True)


def _keep_leftovers(deleted: Iterable[Draft], shown: Collection[str]) -> None:
    """Keeps a draft's text as a separate draft if its form no longer has the field for it."""
    for draft in deleted:
        if unseen := {name: [text] for name, text in draft.words.items() if name not in shown}:
            draft.pk, draft.form, draft.key = None, f"leftover-{random_name()}", ""
            draft.fields, draft.size = unseen, _size(unseen, draft.labels)
            draft.save(force_insert=True)


def _remove_sent(drafts: QuerySet[Draft], key: IdempotencyKey) -> None:
    sent = list(drafts)
    drafts.delete()
    _keep_leftovers(sent, key.fields)


def discard_draft(change: Change, scene: Scene, form: str) -> None:
    """Deletes a submitted form's draft, but keeps revisions that another device wrote meanwhile."""
    if not ((key := change.key) and key.drafts):
        return
    mine = Draft.objects.filter(user=change.viewer.user_id, scene=scene, form=form)
    sent = mine.filter(revision__in=key.drafts)
    if form != "post":
        _remove_sent(sent, key)
    else:
        sent.delete()


def home_of_drafts(campaign: Campaign) -> int:
    """Drafts of forms outside any scene are filed under the campaign's first discussion thread."""
    threads = campaign.scenes.filter(status=Scene.Status.TALK).order_by("pk")
    return threads.values_list("pk", flat=True)[0]


def discard_draft_outside_scenes(user: User, form: str, key: IdempotencyKey) -> None:
    if key.drafts:
        _remove_sent(Draft.objects.filter(user=user, form=form, revision__in=key.drafts), key)


@transaction.atomic
def give_up_draft(draft: Draft) -> bool:
    """Discards one version of a draft. Returns False if it was edited since it was read."""
    mine = Draft.objects.filter(user=draft.user_id)
    version = mine.filter(pk=draft.pk, revision=draft.revision)
    others = mine.filter(scene=draft.scene_id, form=draft.form).exclude(pk=draft.pk)
    if others.exists():
        return bool(version.delete()[0])
    # Empty the discarded draft but keep its row, or a page that is still open would save it again.
    empty = {"fields": {}, "labels": [], "size": LEAST_DRAFT_SIZE, "saved": timezone.now()}
    return bool(version.update(revision=random_name(), **empty))


def keep_unsent_sheets(change: Change, user_id: int) -> None:
    """Copies a leaving member's unsubmitted sheets into drafts, so that they keep the text."""
    campaign = change.campaign
    for character in campaign.characters.filter(player=user_id, status=Character.Status.DRAFT):
        texts = sheet_texts(character)
        fields = {name: [text] for name, (_label, text) in texts.items()}
        Draft.objects.create(
            user_id=user_id,
            campaign_title=campaign.title,
            form=f"sheet-{character.pk}",
            fields=fields,
            labels=[(name, label) for name, (label, _text) in texts.items()],
            revision=random_name(),
            size=_size(fields),
        )
