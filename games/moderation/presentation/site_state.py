"""The owner's status page for the site. The page shows nothing of any campaign's story."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from importlib.metadata import version

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.db.models import BigIntegerField, Count, ExpressionWrapper, F, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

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
    state: ChannelState

    @property
    def set_up_at(self) -> str:
        return _SET_UP_AT.get(self.key, "")


@dataclass(frozen=True)
class Queue:
    channel: Channel
    is_personal: bool
    reaches_me: bool
    waiting: int
    retrying: int


@dataclass(frozen=True)
class SiteState:
    accounts: dict[str, int]
    version: str
    last_backup: datetime | None
    queues: list[Queue]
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


def channel_of(state: ChannelState) -> Channel:
    if personal := CHANNELS.get(state.key):
        return Channel(state.key, str(personal.name or state.key), personal.is_on(), state)
    service = CHAT_SERVICES[state.key]
    name = _("Group chats: %(service)s") % {"service": service.name}
    return Channel(state.key, name, service.is_on(), state)


def _queues(owner: User) -> list[Queue]:
    counts = Notice.objects.values("channel").annotate(
        waiting=Count("pk"), retrying=Count("pk", filter=Q(attempts__gt=0))
    )
    queued = {row["channel"]: (row["waiting"], row["retrying"]) for row in counts}
    states = ChannelState.objects.in_bulk()

    def queue(key: str) -> Queue:
        channel, personal = channel_of(states.get(key, ChannelState(key))), CHANNELS.get(key)
        reaches = bool(channel.is_on and personal and personal.reachable([owner]))
        return Queue(channel, bool(personal), reaches, *queued.get(key, (0, 0)))

    return [queue(key) for key in (*CHANNELS, *CHAT_SERVICES)]


def site_state(owner: User, page: object) -> SiteState:
    campaigns = Campaign.objects.filter(staged_by=None)
    used = Sum("pictures__size", default=0) + F("imported_bytes")
    sizes = campaigns.annotate(size=ExpressionWrapper(used, BigIntegerField()))
    largest = sizes.order_by("-size", "pk").values("pk", "title", "listed", "size")
    rows, pager = page_of(largest, page, CAMPAIGNS_A_PAGE)
    return SiteState(
        accounts=_accounts(),
        version=version("openphase"),
        last_backup=backups.last_success(),
        queues=_queues(owner),
        stored=rows,
        stored_pager=pager,
        stored_in_all=Picture.objects.aggregate(size=Sum("size", default=0))["size"]
        + campaigns.aggregate(size=Sum("imported_bytes", default=0))["size"],
        allowance=settings.CAMPAIGN_STORAGE_BYTES,
    )
