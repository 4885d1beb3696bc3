"""Sending the queued notices for group chats.

Locks and retry delays apply to a whole chat, so that its messages arrive in order. All of a chat's
notices about one scene are sent as one message.
"""

import logging
from contextlib import suppress
from datetime import datetime, timedelta

from django.db.models import F, Q
from django.utils import timezone, translation

from games.access.viewer import as_referee
from games.actions import chats
from games.actions.change import commit_action
from games.models import GroupChat, Notice
from games.notice_channels.base import ChatGone, ChatService, TryLater, Undeliverable
from games.notify import outcomes
from games.notify.chat_lines import compose_for_chat
from games.rules.refusal import Refusal

logger = logging.getLogger(__name__)
MOST_MERGED = 500


def deliver(service: ChatService, now: datetime, most: int) -> None:
    for _message in range(most):
        now = max(now, timezone.now())
        free = GroupChat.objects.filter(Q(rests_until=None) | Q(rests_until__lte=now))
        oldest = Notice.objects.filter(channel=service.key, chat__in=free).order_by("pk").first()
        if oldest is None:
            return
        claimed = free.filter(pk=oldest.chat_id or 0).update(rests_until=now + outcomes.CLAIM)
        if claimed and not _send_next(service, oldest.chat_id or 0, now):
            return


def _send_next(service: ChatService, chat_id: int, now: datetime) -> bool:
    """Sends a group chat's next queued message. False if its service (e.g. Discord) is failing."""
    row, queued = GroupChat.objects.filter(pk=chat_id), Notice.objects.filter(chat=chat_id)
    chat, oldest = row.select_related("campaign").first(), queued.order_by("pk").first()
    if not (chat and oldest):
        row.update(rests_until=None)
        return True
    alike = queued.filter(scene=oldest.scene_id).select_related("scene", "entry").order_by("pk")
    notices = list(alike[:MOST_MERGED])
    taken, rests_until = queued.filter(pk__in=[notice.pk for notice in notices]), None
    with translation.override(chat.campaign.language):
        message = compose_for_chat(chat.campaign, notices) if chat.address and notices else None
    try:
        if message:
            rest = timedelta(seconds=service.send(chat, *message))
            rests_until = timezone.now() + rest if rest else None
            row.update(last_sent=timezone.now(), error="")
            outcomes.note_success(service.key)
    except Undeliverable as error:
        logger.warning("A chat's message was dropped: %s", error)
        row.update(error=outcomes.note_failure(service.key, error))
        if isinstance(error, ChatGone):
            # Disconnecting the dead chat is refused if a GM has just done so, which is fine.
            with suppress(Refusal):
                commit_action(as_referee(chat.campaign), chats.forget_dead_chat, chat)
    except TryLater as error:
        taken.update(attempts=F("attempts") + 1)
        until = outcomes.next_try(service.key, error, oldest.attempts, now)
        row.update(rests_until=until, error=outcomes.note_failure(service.key, error))
        return error.alone
    taken.delete()
    row.update(rests_until=rests_until)
    return True
