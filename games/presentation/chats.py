"""The GM's page for connecting group chats. A chat's address is a secret, so it is never shown."""

from dataclasses import dataclass
from datetime import datetime

from games.actions.chats import chat_facts
from games.actions.versions import version_of
from games.models import Campaign, Notice
from games.notice_channels.base import ChatService
from games.notice_channels.registry import CHAT_SERVICES


@dataclass(frozen=True)
class Connection:
    pk: int
    title: str
    last_sent: datetime | None
    error: str
    waiting: int


@dataclass(frozen=True)
class ChatPart:
    key: str
    name: str
    is_on: bool
    version: str
    connection: Connection | None
    link_asked_for: bool
    link: str
    command: str


def _part(campaign: Campaign, service: ChatService) -> ChatPart:
    chat, connection = campaign.chats.filter(service=service.key).first(), None
    if chat and chat.address:
        waiting = Notice.objects.filter(chat=chat).count()
        connection = Connection(chat.pk, chat.title, chat.last_sent, chat.error, waiting)
    version = version_of(chat_facts(campaign, service))
    link = service.link_for(chat) if chat and not connection else ""
    command = service.command_for(chat) if chat and (connection or link) else ""
    return ChatPart(
        key=service.key,
        name=service.name,
        is_on=service.is_on(),
        version=version,
        connection=connection,
        link_asked_for=bool(chat),
        link=link,
        command=command,
    )


def chat_parts(campaign: Campaign) -> list[ChatPart]:
    return [_part(campaign, service) for service in CHAT_SERVICES.values()]
