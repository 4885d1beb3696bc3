"""What the site's owner should see to. Each finding's remedy is in its template."""

import shutil
from dataclasses import dataclass
from datetime import timedelta

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.utils import timezone

from games.actions.copies import is_copy
from games.models import Membership, Role, User
from games.models.site import site
from games.moderation.actions import backups
from games.moderation.presentation.site_state import Channel, channel_of
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES, channels_on
from games.queries.channels import channels_down
from games.queries.disk import spare_room

BACKUP_GETS_OLD = timedelta(days=2)
# The disk counts as short under this many times the space that is always kept free, which is
# while backups, pictures and imports still have room.
_RESERVES = 4
_NAMES_SHOWN = 12


@dataclass(frozen=True)
class Troubles:
    """What may lose data or notices. The owner's inbox tells of these too."""

    is_copy: bool
    free_bytes: int | None  # None while there is enough.
    backup_failure: backups.Failure | None
    backup_is_old: bool
    failing: list[Channel]

    def __bool__(self) -> bool:
        about_data = self.free_bytes is not None or self.backup_failure or self.backup_is_old
        return bool(self.is_copy or about_data or self.failing)


@dataclass(frozen=True)
class Attention:
    troubles: Troubles
    lacks_https: bool
    lacks_second_factor: bool
    lacks_mail: bool
    lacks_telegram: bool
    has_a_channel: bool
    unreached: int
    unreached_names: list[str]

    @property
    def all_is_well(self) -> bool:
        lacks = self.lacks_https or self.lacks_second_factor or not self.has_a_channel
        return not (self.troubles or lacks or self.unreached)


def troubles(owner: User) -> Troubles:
    long_ago, last = timezone.now() - BACKUP_GETS_OLD, backups.last_success()
    is_short = spare_room(settings.DATA_DIR, _RESERVES) < 0
    known = (state for state in channels_down() if state.key in {*CHANNELS, *CHAT_SERVICES})
    return Troubles(
        is_copy=is_copy(),
        free_bytes=shutil.disk_usage(settings.DATA_DIR).free if is_short else None,
        backup_failure=backups.failure(),
        backup_is_old=(last or owner.date_joined) < long_ago,
        failing=[each for each in map(channel_of, known) if each.is_on],
    )


def unreached_players() -> list[User]:
    """Those who play or run a game, and would not hear that it is their turn."""
    playing = Membership.objects.filter(status=Membership.Status.ACTIVE)
    ids = playing.exclude(role=Role.SPECTATOR).values("user")
    users = list(User.objects.filter(pk__in=ids, is_active=True).order_by("username_key"))
    reached = {
        user.pk
        for channel in channels_on()
        for start in range(0, len(users), 500)
        for user in channel.reachable(users[start : start + 500])
    }
    return [user for user in users if user.pk not in reached]


def attention(owner: User) -> Attention:
    unreached = unreached_players()
    names = [user.username for user in unreached[:_NAMES_SHOWN]]
    return Attention(
        troubles=troubles(owner),
        lacks_https=not settings.SITE_URL.startswith("https:"),
        lacks_second_factor=not is_mfa_enabled(owner),
        lacks_mail=not site().mail,
        lacks_telegram=not site().telegram_token,
        has_a_channel=bool(channels_on()),
        unreached=len(unreached),
        unreached_names=names + ["…"] * (len(unreached) > len(names)),
    )
