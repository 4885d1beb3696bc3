"""The owner's status page for the site. The page shows nothing of any campaign's story."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.db.models import BigIntegerField, Count, ExpressionWrapper, F, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from games.actions.copies import is_copy
from games.models import Campaign, ChannelState, Notice, Picture, User
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES
from games.queries.paging import Pager, page_of

BACKUP_GETS_OLD = timedelta(days=2)
CAMPAIGNS_A_PAGE = 10


@dataclass(frozen=True)
class Channel:
    key: str
    name: str
    is_on: bool
    is_personal: bool
    reaches_me: bool
    waiting: int
    retrying: int
    last_sent: datetime | None
    last_failed: datetime | None
    error: str

    @property
    def failing(self) -> bool:
        return bool(self.last_failed and not (self.last_sent and self.last_sent > self.last_failed))


@dataclass(frozen=True)
class SiteState:
    is_copy: bool
    accounts: dict[str, int]
    has_second_factor: bool
    last_backup: datetime | None
    backup_is_old: bool
    channels: list[Channel]
    stored: list[dict[str, object]]
    stored_pager: Pager
    stored_in_all: int
    allowance: int


def _accounts() -> dict[str, int]:
    guarded = Authenticator.objects.values("user")
    return User.objects.aggregate(
        all=Count("pk"),
        new=Count("pk", filter=Q(date_joined__gt=timezone.now() - timedelta(weeks=1))),
        suspended=Count("pk", filter=Q(is_active=False)),
        guarded=Count("pk", filter=Q(pk__in=guarded)),
    )


def _channels(owner: User) -> list[Channel]:
    counts = Notice.objects.values("channel").annotate(
        waiting=Count("pk"), retrying=Count("pk", filter=Q(attempts__gt=0))
    )
    queued = {row["channel"]: (row["waiting"], row["retrying"]) for row in counts}
    states = ChannelState.objects.in_bulk()

    def channel(key: str, name: str, is_on: bool) -> Channel:
        state, personal = states.get(key, ChannelState()), CHANNELS.get(key)
        reaches = bool(is_on and personal and personal.reachable([owner]))
        waiting, retrying = queued.get(key, (0, 0))
        lately = (state.last_sent, state.last_failed, state.error)
        return Channel(key, name, is_on, bool(personal), reaches, waiting, retrying, *lately)

    return [
        *(channel(key, str(each.name or key), each.is_on()) for key, each in CHANNELS.items()),
        *(
            channel(key, _("Group chats: %(service)s") % {"service": each.name}, each.is_on())
            for key, each in CHAT_SERVICES.items()
        ),
    ]


def site_state(owner: User, page: object) -> SiteState:
    campaigns = Campaign.objects.filter(staged_by=None)
    used = Sum("pictures__size", default=0) + F("imported_bytes")
    sizes = campaigns.annotate(size=ExpressionWrapper(used, BigIntegerField()))
    largest = sizes.order_by("-size", "pk").values("pk", "title", "listed", "size")
    rows, pager = page_of(largest, page, CAMPAIGNS_A_PAGE)
    stamp = settings.BACKUP_STAMP
    backup = datetime.fromtimestamp(stamp.stat().st_mtime, UTC) if stamp.exists() else None
    return SiteState(
        is_copy=is_copy(),
        accounts=_accounts(),
        has_second_factor=is_mfa_enabled(owner),
        last_backup=backup,
        backup_is_old=backup is None or backup < timezone.now() - BACKUP_GETS_OLD,
        channels=_channels(owner),
        stored=rows,
        stored_pager=pager,
        stored_in_all=Picture.objects.aggregate(size=Sum("size", default=0))["size"]
        + campaigns.aggregate(size=Sum("imported_bytes", default=0))["size"],
        allowance=settings.CAMPAIGN_STORAGE_BYTES,
    )
