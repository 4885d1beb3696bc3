from games.notice_channels.base import NoticeChannel
from games.notice_channels.email import Email
from games.notice_channels.telegram import Telegram
from games.notice_channels.web_push.channel import WebPush

CHANNELS: dict[str, NoticeChannel] = {
    channel.key: channel for channel in (Email(), WebPush(), Telegram())
}


def channels_on() -> list[NoticeChannel]:
    return [channel for channel in CHANNELS.values() if channel.is_on()]
