"""Unsent forms. A draft goes only when it is sent, discarded or old.

A save replaces only the revisions that its device has seen, so no other device's words are lost.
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

LEAST_DRAFT_SIZE = 1024  # So that the allowance bounds the number of drafts too.


def card_id(kind: str, seat: object, target_id: object) -> str:
    """The name of a move's form, and so of its draft."""
    return f"{kind}-{seat}-{target_id}"


def random_name() -> str:
    return secrets.token_hex(8)


@dataclass(frozen=True)
class Unsent:
    form: str
    fields: dict[str, list[str]]
    key: IdempotencyKey
    revision: str
    after_send: bool = False  # Its device knows that the form was sent, and has more to say.
    labels: list[tuple[str, str]] = field(default_factory=list)


def save_draft(viewer: Viewer, scene: Scene, unsent: Unsent) -> Receipt | None:
    """If the form has been sent, returns its receipt: a late save cannot bring its draft back."""
    draft = Draft(
        user=viewer.user, scene=scene, campaign_title=viewer.campaign.title, scene_title=str(scene)
    )
    # Sending a post updates the scene's row, so the two cannot pass each other.
    return _save(draft, unsent, Scene.objects.filter(pk=scene.pk))


def save_draft_outside_campaigns(user: User, unsent: Unsent) -> Receipt | None:
    return _save(Draft(user=user), unsent, User.objects.filter(pk=user.pk))


def _save(draft: Draft, unsent: Unsent, lock: QuerySet[Scene] | QuerySet[User]) -> Receipt | None:
    with impatiently(), transaction.atomic():
        lock.select_for_update(no_key=True).values_list("pk").get()
        receipt = Receipt.objects.filter(user=draft.user_id, key=unsent.key.key).first()
        if receipt and (receipt.digest == unsent.key.digest or not unsent.after_send):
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
    if unsent.fields:  # A save with no fields discards the whole draft.
        _keep_leftovers(replaced, unsent.fields)
    if not draft.text:
        if not replaced or len(replaced) < len(stored):
            return
        # An empty row tells the other devices that the words are gone. It keeps no audience.
        draft.fields, draft.labels, draft.size = {}, [], LEAST_DRAFT_SIZE
    # It keeps its place, as a page opens with the version that was begun first.
    draft.pk = min(ids, default=None)
    draft.save(force_insert=True)


def _keep_leftovers(deleted: Iterable[Draft], shown: Collection[str]) -> None:
    """A form can lose a field, as when another player narrates. Its words become a draft apart."""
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
    """The form has been sent. What another device wrote meanwhile stays."""
    key = change.key or IdempotencyKey("")
    mine = Draft.objects.filter(user=change.viewer.user_id, scene=scene, form=form)
    sent = mine.filter(revision__in=key.drafts)
    # The composer always has all its fields, so a post need not read its draft first.
    if form != "post":
        _remove_sent(sent, key)
    else:
        sent.delete()


def home_of_drafts(campaign: Campaign) -> int:
    """The scene that keeps the drafts of forms which are in none: one that every member sees."""
    threads = campaign.scenes.filter(status=Scene.Status.TALK).order_by("pk")
    return threads.values_list("pk", flat=True)[0]


def discard_draft_outside_scenes(user: User, form: str, key: IdempotencyKey) -> None:
    """The form has been sent."""
    if key.drafts:
        _remove_sent(Draft.objects.filter(user=user, form=form, revision__in=key.drafts), key)


@transaction.atomic
def give_up_draft(draft: Draft) -> bool:
    """Discards one version at its author's wish. False if it has been written in since."""
    mine = Draft.objects.filter(user=draft.user_id)
    version = mine.filter(pk=draft.pk, revision=draft.revision)
    others = mine.filter(scene=draft.scene_id, form=draft.form).exclude(pk=draft.pk)
    if others.exists():
        return bool(version.delete()[0])
    # Without an empty row in its place, a page that is still open would save it again.
    empty = {"fields": {}, "labels": [], "size": LEAST_DRAFT_SIZE, "saved": timezone.now()}
    return bool(version.update(revision=random_name(), **empty))


def keep_unsent_sheets(change: Change, user_id: int) -> None:
    """For someone who is leaving: a sheet that they never sent stays theirs, as a draft's text."""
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
