"""The site's own options, which its owner sets in the browser unless the environment fixes them."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from django.conf import settings
from django.db import models, transaction


@dataclass(frozen=True)
class MailServer:
    host: str
    port: int
    security: str = ""  # "starttls", "tls", or none.
    user: str = ""
    password: str = field(default="", repr=False)


@dataclass(frozen=True)
class Site:
    name: str = "Openphase"
    language: str = "en"
    time_zone: str = "UTC"
    open_signup: bool = False
    anyone_founds: bool = True
    mail: MailServer | None = None
    mail_from: str = ""
    telegram_token: str = field(default="", repr=False)


class SiteOption(models.Model):
    """A value that the owner has saved for the field of `Site` with this name."""

    name = models.CharField(max_length=40, primary_key=True)
    value = models.JSONField(null=True)


_generation = 0


def site() -> Site:
    saved, fixed = _saved(_generation), settings.FIXED_OPTIONS
    return _overlaid(saved, fixed) if fixed else saved


def _overlaid(base: Site, values: dict[str, Any]) -> Site:
    mail: dict[str, Any] = {"mail": MailServer(**values["mail"])} if values.get("mail") else {}
    return replace(base, **values | mail)


@lru_cache(maxsize=1)
def _saved(generation: int) -> Site:
    """Keyed by generation, so that a read which a save overtakes is never used again."""
    return _overlaid(Site(), dict(SiteOption.objects.values_list("name", "value")))


def _forget() -> None:
    global _generation
    _generation += 1


def catch_up() -> None:
    """Called before each request and duty, as another process may have saved an option."""
    if settings.PROCESSES_SHARE_UPDATES:
        _forget()


def save_options(**values: object) -> None:
    """Must not be called in a transaction, as other threads would read the old values again."""
    with transaction.atomic():
        for name, value in values.items():
            SiteOption(name, vars(value) if isinstance(value, MailServer) else value).save()
    _forget()
