from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from games.access.visibility import is_open_to_members
from games.actions import news
from games.actions.change import Change
from games.actions.versions import Fact, Facts
from games.models import Campaign, Entry, GroupChat, Notice, Scene, Wait
from games.models.campaigns import new_token
from games.models.moderation import LogAction
from games.notice_channels.base import ChatService
from games.notice_channels.registry import CHAT_SERVICES
from games.queries.memo import cached_state
from games.queries.prepared import prepared_values
from games.queries.roster import roster
from games.rules.frame.steps import CONFLICT_ENDS, ROUND_END, STEP_ENDS

TOLD_EVENTS = {"opened", "reopened", ROUND_END, *STEP_ENDS, *CONFLICT_ENDS}


def chat_facts(campaign: Campaign, service: ChatService) -> Facts:
    chat = campaign.chats.filter(service=service.key).exclude(address="").first()
    return {"chat": Fact(service.name, chat, _("Connected") if chat else _("Not connected"))}


def _chats_page(change: Change) -> str:
    return reverse("chats", args=[change.campaign.pk])


def connect_chat(change: Change, service: ChatService, typed: str) -> str:
    change.require_gm()
    change.version.require_unchanged(chat_facts(change.campaign, service))
    address = service.read_address(typed)
    change.campaign.chats.filter(service=service.key).delete()
    chat = change.campaign.chats.create(
        service=service.key, address=address, code="" if address else new_token()
    )
    change.log(LogAction.CONNECT, service.name)
    return greet_chat(change, chat) if address else _chats_page(change)


def greet_chat(change: Change, chat: GroupChat) -> str:
    change.require_gm()
    Notice.objects.get_or_create(
        chat=chat, channel=chat.service, kind="test", defaults={"next_try": change.now}
    )
    return _chats_page(change)


def disconnect_chat(change: Change, chat: GroupChat) -> str:
    change.require_gm()
    change.log(LogAction.DISCONNECT, CHAT_SERVICES[chat.service].name)
    chat.delete()
    return _chats_page(change)


def forget_dead_chat(change: Change, chat: GroupChat) -> None:
    name, url = CHAT_SERVICES[chat.service].name, disconnect_chat(change, chat)
    news.tell(change, roster(change.campaign).gm_ids, "chat_gone", url, service=name)


def about_entry(change: Change, entry: Entry) -> None:
    if entry.public and entry.data.get("event") in TOLD_EVENTS:
        _queue(change, entry.scene, kind="event", entry=entry)


def about_waits(change: Change, waits: list[Wait]) -> None:
    """Tells linked group chats that a scene awaits moves. All `waits` must be for one scene."""
    if first := next((wait for wait in waits if wait.shown and wait.scene), None):
        assert first.scene is not None
        _queue(change, first.scene, kind="move", wait_id=first.pk)


@prepared_values
def _chats_of(campaign: int) -> QuerySet[GroupChat, Any]:
    return GroupChat.objects.filter(campaign=campaign).values_list("pk", "service")


def _queue(change: Change, scene: Scene, **fields: Any) -> None:
    campaign = change.campaign
    if is_open_to_members(scene) and not campaign.in_person:
        chats = cached_state(campaign, "chats", lambda: tuple(_chats_of(campaign.pk)))
        Notice.objects.bulk_create(
            Notice(chat_id=pk, channel=service, scene=scene, next_try=change.now, **fields)
            for pk, service in chats
        )
