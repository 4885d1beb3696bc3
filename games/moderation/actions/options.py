"""The owner's changes to the site's options. A channel's are saved only once they have worked."""

from dataclasses import replace
from typing import Any

from django.utils import timezone

from games.actions.copies import is_copy
from games.models import ChannelState, LogRecord, Notice, User
from games.models.moderation import LogAction
from games.models.site import MailServer, save_options, site
from games.notice_channels import email_trial, telegram
from games.notice_channels.email import Email
from games.rules.refusal import Refusal
from games.rules.translatable import _

_MAIL_KEYS = (Email.key,)
_TELEGRAM_KEYS = (telegram.Telegram.key, telegram.TelegramGroup.key)


def save(owner: User, subject: str, **values: Any) -> None:
    save_options(**values)
    LogRecord.objects.create(actor=owner, deed=LogAction.OPTIONS, subject=subject)


def _require_real_site() -> None:
    if is_copy():
        message = _("A restored copy sends nothing, not even a test. Make it the real site first.")
        raise Refusal("is_copy", message)


def _start_afresh(channel_keys: tuple[str, ...]) -> None:
    """The errors of the old settings are void, and what they held up need not wait for a retry."""
    ChannelState.objects.filter(key__in=channel_keys).delete()
    held_up = Notice.objects.filter(channel__in=channel_keys, attempts__gt=0)
    held_up.update(next_try=timezone.now(), attempts=0)


def set_up_mail(owner: User, server: MailServer, sender: str, test_to: str) -> None:
    _require_real_site()
    working = email_trial.try_mail(replace(site(), mail_from=sender), server, test_to)
    save(owner, "SMTP", mail=working, mail_from=sender)
    _start_afresh(_MAIL_KEYS)


def turn_off_mail(owner: User) -> None:
    save(owner, "SMTP", mail=None)
    _start_afresh(_MAIL_KEYS)


def set_up_telegram(owner: User, token: str, *, may_unlink: bool) -> str:
    """Returns the bot's name."""
    _require_real_site()
    name = telegram.try_token(token)
    if not may_unlink and (chats := telegram.chats_lost_to(token)):
        message = _(
            "Nothing was saved: this is a different bot, and the chats that are linked "
            "(%(chats)s) would have to be linked again. Tick the box if you mean that."
        )
        raise Refusal("unlinks", message, chats=chats)
    save(owner, "Telegram", telegram_token=token)
    telegram.adopt_bot(token, name)
    _start_afresh(_TELEGRAM_KEYS)
    return name


def turn_off_telegram(owner: User) -> None:
    save(owner, "Telegram", telegram_token="")
    _start_afresh(_TELEGRAM_KEYS)
