"""Running an action: lock the campaign, check the idempotency key, write, publish on commit."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from django.core.exceptions import ObjectDoesNotExist
from django.db import transaction
from django.db.models import Model, QuerySet
from django.http import Http404
from django.utils import timezone

from games import hooks
from games.access.viewer import Viewer, refreshed_viewer
from games.access.visibility import sees_scene
from games.actions.versions import Version
from games.live import publish
from games.markup import prose
from games.models import Campaign, LogRecord, Membership, Receipt, Scene, SheetChange, User
from games.models.campaigns import tick_at
from games.models.moderation import LogAction
from games.queries.prepared import prepared_values
from games.queries.roster import roster
from games.rules.refusal import Refusal
from games.rules.translatable import _

Action = Callable[..., str | None]
"""An action takes a `Change` first, and may return the URL to redirect to."""
AnyAction = TypeVar("AnyAction", bound=Action)
# Texts longer than this many characters are rendered with the campaign's lock released.
SHORT_TEXT = 2000
MOST_RERUNS = 2


@dataclass(frozen=True)
class IdempotencyKey:
    """Detects a form sent twice, by its one-time key and a digest of the submitted data."""

    key: str
    digest: str = ""
    # The ids of the autosaved draft revisions that this form has shown or written.
    drafts: frozenset[str] = frozenset()
    fields: frozenset[str] = frozenset()


class _NotRendered(Exception):
    def __init__(self, pages: list[str]) -> None:
        self.pages = pages


class Change:
    def __init__(
        self, viewer: Viewer, reason: str, version: Version, key: IdempotencyKey | None = None
    ) -> None:
        self.viewer, self.campaign, self.reason = viewer, viewer.campaign, reason
        self.version, self.key = version, key
        self.now = timezone.now()
        self.recorded: list[SheetChange] = []
        self.may_rerun = False
        self._appearance_changed = False
        self._messages: list[publish.Message] = []

    def tick(self) -> int:
        self.campaign.last_tick = max(self.campaign.last_tick + 1, tick_at(timezone.now()))
        return self.campaign.last_tick

    def mark_state_changed(self) -> None:
        """Makes an action bypass the campaign's state cache. Call it before changing the state."""
        self.campaign.state_changing = True

    def mark_appearance_changed(self) -> None:
        """Invalidates entries' cached HTML when a character's name, colour or portrait changes."""
        self._appearance_changed = True

    def render_unlocked(self, *pages: str) -> None:
        """Has long texts rendered to HTML outside the campaign's lock, if they are not cached.

        To release the lock, the calling action is rolled back and then run again with the same
        argument objects. So an action must call this before it modifies them.
        """
        waiting = [text for text in pages if len(text) > SHORT_TEXT and not prose.is_rendered(text)]
        if waiting and self.may_rerun:
            raise _NotRendered(waiting)

    def announce_edit(self, row: Model) -> None:
        hooks.edited.send(type(row), change=self, row=row)

    def publish(self, message: publish.Message) -> None:
        if message not in self._messages:
            self._messages.append(message)

    def update_pages(self, scene: Scene | None = None, only: Iterable[int] | None = None) -> None:
        on_table = only is None and (scene is None or self._on_table(scene))
        scenes = [scene.pk] if scene else None
        self.publish(publish.changed(self.campaign.pk, scenes, only, on_table))

    def update_pages_of(self, scenes: list[Scene]) -> None:
        """Refreshes these scenes' open pages with one broadcast, as each one costs every socket."""
        if scenes:
            on_table = any(map(self._on_table, scenes))
            self.publish(publish.changed(self.campaign.pk, [s.pk for s in scenes], None, on_table))

    def update_table(self) -> None:
        self.publish(publish.changed(self.campaign.pk, None, roster(self.campaign).gm_ids, True))

    def update_world(self, only: Iterable[int] | None = None) -> None:
        """Refreshes the campaign's open pages other than scenes, for all or for these users."""
        self.publish(publish.world_changed(self.campaign.pk, only))

    def update_world_for(self, *, gms_only: bool) -> None:
        self.update_world(roster(self.campaign).gm_ids if gms_only else None)

    def update_sheet_pages(self, character_id: int, only: Iterable[int] | None = None) -> None:
        self.publish(publish.sheet_changed(character_id, only))

    def _on_table(self, scene: Scene) -> bool:
        return scene.status in (Scene.Status.OPEN, Scene.Status.CLOSED) and (
            not scene.private or scene.pk == self.campaign.pinned_scene_id
        )

    def recheck_sockets(self) -> None:
        self.publish(publish.access_changed(publish.campaign_group(self.campaign.pk)))

    def log(self, action: LogAction, subject: object) -> None:
        LogRecord.objects.create(
            campaign=self.campaign,
            actor=self.viewer.user,
            deed=action,
            subject=str(subject)[:200],
            reason=self.reason,
        )

    def require(self, allowed: object) -> None:
        if not allowed:
            raise Refusal("forbidden", _("You are not allowed to do that."))

    def require_room(self, rows: QuerySet[Any], most: int) -> None:
        if rows.count() >= most:
            raise Refusal("too_many", _("This list takes %(most)s at most."), most=most)

    def require_gm(self) -> None:
        self.require(self.viewer.is_gm)

    def require_sight(self, scene: Scene) -> None:
        if not sees_scene(self.viewer, scene):
            raise Http404

    def require_voice(self) -> None:
        self.require(self.viewer.is_insider)
        if self.viewer.member and self.viewer.member.muted:
            raise Refusal("muted", _("A GM has muted you in this campaign, so you cannot write."))

    def finish(self) -> None:
        campaign, tick = self.campaign, self.tick()
        fields = ["last_tick"]
        if campaign.state_changing:
            fields.append("state_tick")
        if self._appearance_changed:
            fields.append("appearance_tick")
        Campaign.objects.filter(pk=campaign.pk).update(**dict.fromkeys(fields, tick))
        for field in fields:
            setattr(campaign, field, tick)
        # Tell WebSockets to recheck their user's access before sending them any update, so that
        # someone who has just lost access is disconnected first.
        messages = sorted(self._messages, key=lambda message: message[1]["type"] != publish.RECHECK)
        transaction.on_commit(lambda: publish.send(messages))


_keeping_state: set[Action] = set()


def keeps_state(action: AnyAction) -> AnyAction:
    """Marks an action that, unlike others, does not invalidate the campaign's cached state.

    The action must call `mark_state_changed` before writing to a sheet, a member or a scene.
    """
    _keeping_state.add(action)
    return action


def commit_action(
    viewer: Viewer,
    action: Action,
    *args: Any,
    idempotency_key: IdempotencyKey | None = None,
    reason: str = "",
    version: Version | None = None,
) -> str:
    """Runs an action in a transaction, holding the campaign's lock.

    Model instances in `args` are reloaded only if the campaign has changed since
    `viewer.campaign` was read, so fetch them after it.
    """
    version, reruns = version or Version(), 0
    while True:
        try:
            with transaction.atomic():
                last_tick = _lock(viewer.campaign)
                if (earlier := earlier_result(viewer.user, idempotency_key)) is not None:
                    return earlier
                if last_tick != viewer.campaign.last_tick:
                    viewer = refreshed_viewer(viewer)
                    _refresh(args)
                change = Change(viewer, reason, version, idempotency_key)
                change.may_rerun = reruns < MOST_RERUNS
                return _run(change, action, args)
        except _NotRendered as needed:
            for text in needed.pages:
                prose.unplaced(text, in_page=True)
        viewer, reruns = refreshed_viewer(viewer), reruns + 1
        _refresh(args)
        version.start_over()


@prepared_values
def _locked_tick(campaign: int) -> QuerySet[Campaign, Any]:
    locked = Campaign.objects.select_for_update(no_key=True).filter(pk=campaign)
    return locked.values_list("last_tick")


def _lock(campaign: Campaign) -> int:
    if not (found := _locked_tick(campaign.pk)):
        raise Campaign.DoesNotExist
    return int(found[0][0])


def _run(change: Change, action: Action, args: tuple[Any, ...]) -> str:
    try:
        if action not in _keeping_state:
            change.mark_state_changed()
        with _noting_presence(change):
            result = action(change, *args) or ""
        change.finish()
    finally:
        change.campaign.state_changing = False
    keep_receipt(change.viewer.user, change.key, result)
    return result


@contextmanager
def _noting_presence(change: Change) -> Iterator[None]:
    """Clears the acting member's "away" mark before the action, and updates their scenes after."""
    member = change.viewer.member
    if member is None:
        yield
        return
    was_away, has_lapsed = member.away, member.has_lapsed
    if was_away or has_lapsed:
        change.mark_state_changed()
    here = {"last_acted": change.now, "away": False, "away_until": None, "has_lapsed": False}
    Membership.objects.filter(pk=member.pk).update(**here)
    for field, value in here.items():
        setattr(member, field, value)
    yield
    if was_away or has_lapsed:
        from games.actions import presence

        presence.welcome_back(change, member.user_id, has_lapsed)


def already_decided() -> Refusal:
    return Refusal("gone", _("Someone else has dealt with that already."))


def _refresh(args: tuple[Any, ...]) -> None:
    for row in args:
        if isinstance(row, Model) and not row._state.adding:
            try:
                row.refresh_from_db()
            except ObjectDoesNotExist:
                raise already_decided() from None


def earlier_result(user: User | None, key: IdempotencyKey | None) -> str | None:
    if user is None or key is None:
        return None
    receipts = Receipt.objects.filter(user=user.pk, key=key.key).values_list("digest", "result")
    digest, result = next(iter(receipts), (key.digest, None))
    if digest != key.digest:
        raise Refusal(
            "key_spent",
            _("This form was sent before, with other contents. Send it again to add this too."),
        )
    return result


def keep_receipt(user: User | None, key: IdempotencyKey | None, result: str) -> None:
    if user and key:
        Receipt.objects.create(user=user, key=key.key, digest=key.digest, result=result)
