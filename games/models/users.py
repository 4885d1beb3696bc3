from typing import Any, ClassVar

from django.conf import settings
from django.contrib.auth import models as auth
from django.db import models
from django.utils.translation import gettext_lazy as _

from games.models.freezable import Freezable
from games.models.site import site
from games.rules.names import fold


class UserManager(auth.UserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username_key=fold(username or ""))


class User(auth.AbstractUser, Freezable):
    first_name = None  # type: ignore[assignment]
    last_name = None  # type: ignore[assignment]
    username_key = models.CharField(max_length=300, unique=True, editable=False)
    language = models.CharField(_("language"), max_length=8, choices=settings.LANGUAGES, blank=True)
    time_zone = models.CharField(_("time zone"), max_length=64, blank=True)
    # The language and time zone of the user's latest browser, for notices if they chose none.
    device_language = models.CharField(max_length=8, blank=True, editable=False)
    device_zone = models.CharField(max_length=64, blank=True, editable=False)
    notify_moves = models.BooleanField(
        _("When it is my move, or something is decided about me"), default=True
    )
    notify_mentions = models.BooleanField(_("When someone mentions me"), default=True)
    notify_posts = models.BooleanField(_("For every new post"), default=False)
    notify_reactions = models.BooleanField(_("When someone reacts to my post"), default=False)
    notify_by_email = models.BooleanField(_("Send these by email"), default=True)
    chose_a_channel = models.BooleanField(default=False, editable=False)
    allowed_to_found = models.BooleanField(default=False)
    # Why the account is suspended, as shown at sign-in.
    suspended_for = models.TextField(blank=True, editable=False)
    session_salt = models.CharField(max_length=40, blank=True, editable=False)
    telegram_chat = models.BigIntegerField(null=True, editable=False)
    telegram_code = models.CharField(max_length=64, blank=True, editable=False)

    objects: ClassVar[UserManager] = UserManager()

    class Meta:
        verbose_name = _("account")
        verbose_name_plural = _("accounts")

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = fold(self.username)
        super().save(*args, **kwargs)

    @property
    def may_found(self) -> bool:
        return self.is_superuser or self.allowed_to_found or site().anyone_founds

    @property
    def notice_language(self) -> str:
        return self.language or self.device_language or site().language

    @property
    def notice_zone(self) -> str:
        return self.time_zone or self.device_zone or site().time_zone

    def get_session_auth_hash(self) -> str:
        """Adds a per-user salt to the session hash, so that changing it signs the user out."""
        return super().get_session_auth_hash() + self.session_salt

    def get_full_name(self) -> str:
        return self.username

    get_short_name = get_full_name
