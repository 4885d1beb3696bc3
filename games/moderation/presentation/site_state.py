"""The owner's status page for the site. The page shows nothing of any campaign's story."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import BigIntegerField, Count, ExpressionWrapper, F, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from games.actions.copies import is_copy
from games.models import Campaign, ChannelState, Notice, Picture, User
from games.moderation.actions import backups
from games.notice_channels.registry import CHANNELS, CHAT_SERVICES
from games.queries.paging import Pager, page_of

CAMPAIGNS_A_PAGE = 10
# The routes of the pages on which a channel is set up.
_SET_UP_AT = {"email": "admin:mail", "telegram": "admin:telegram", "tg_group": "admin:telegram"}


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
    failing: bool
    is_down: bool

    @property
    def set_up_at(self) -> str:
        return _SET_UP_AT.get(self.key, "")


@dataclass(frozen=True)
class SiteState:
    is_copy: bool
    accounts: dict[str, int]
    version: str
    last_backup: datetime | None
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


def channels(owner: User) -> list[Channel]:
    counts = Notice.objects.values("channel").annotate(
        waiting=Count("pk"), retrying=Count("pk", filter=Q(attempts__gt=0))
    )
    queued = {row["channel"]: (row["waiting"], row["retrying"]) for row in counts}
    states = ChannelState.objects.in_bulk()

    def channel(key: str, name: str, is_on: bool) -> Channel:
        state, personal = states.get(key, ChannelState()), CHANNELS.get(key)
        reaches = bool(is_on and personal and personal.reachable([owner]))
        waiting, retrying = queued.get(key, (0, 0))
        lately = (
            state.last_sent,
            state.last_failed,
            state.error,
            state.last_try_failed,
            state.is_down(),
        )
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
    return SiteState(
        is_copy=is_copy(),
        accounts=_accounts(),
        version=version("openphase"),
        last_backup=backups.last_success(),
        channels=channels(owner),
        stored=rows,
        stored_pager=pager,
        stored_in_all=Picture.objects.aggregate(size=Sum("size", default=0))["size"]
        + campaigns.aggregate(size=Sum("imported_bytes", default=0))["size"],
        allowance=settings.CAMPAIGN_STORAGE_BYTES,
    )
