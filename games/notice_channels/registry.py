from games.notice_channels.base import ChatService, NoticeChannel
from games.notice_channels.discord import Discord
from games.notice_channels.email import Email
from games.notice_channels.telegram import Telegram, TelegramGroup
from games.notice_channels.web_push.channel import WebPush

CHANNELS: dict[str, NoticeChannel] = {
    channel.key: channel for channel in (Email(), WebPush(), Telegram())
}
CHAT_SERVICES: dict[str, ChatService] = {
    service.key: service for service in (Discord(), TelegramGroup())
}


def channels_on() -> list[NoticeChannel]:
    return [channel for channel in CHANNELS.values() if channel.is_on()]


def chat_services_on() -> list[ChatService]:
    return [service for service in CHAT_SERVICES.values() if service.is_on()]
