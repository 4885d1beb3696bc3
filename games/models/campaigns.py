import secrets
from datetime import UTC, datetime, timedelta
from typing import Any

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.freezable import Freezable
from games.models.routes import path_to
from games.rules.frame.posting import WAYS
from games.rules.registry import RULESETS
from games.rules.ruleset import RuleSet
from games.rules.sheet import SheetSpec
from games.rules.state import GM_FIRST

_EPOCH, _TICK = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


def new_token() -> str:
    return secrets.token_urlsafe(18)


def tick_at(moment: datetime) -> int:
    return (moment - _EPOCH) // _TICK


def time_of(tick: int) -> datetime:
    return _EPOCH + tick * _TICK


class Role(models.TextChoices):
    GM = "gm", _("GM")
    CO_GM = "co_gm", _("Co-GM")
    PLAYER = "player", _("Player")
    SPECTATOR = "spectator", _("Spectator")


GM_ROLES = (Role.GM, Role.CO_GM)


class Campaign(models.Model):
    title = models.CharField(_("title"), max_length=120)
    description = models.TextField(_("description"), blank=True)
    ruleset = models.CharField(_("rule set"), max_length=20)
    language = models.CharField(_("language"), max_length=8, choices=settings.LANGUAGES)
    public = models.BooleanField(
        _("Readable by all"),
        default=False,
        help_text=_("Anyone may read its open scenes and ask to join. Otherwise only members can."),
    )
    listed = models.BooleanField(_("May be listed on the front page"), default=True)
    free_seats = models.PositiveSmallIntegerField(
        _("Free seats"),
        default=0,
        help_text=_("While there are any, the site lists the game for those who look for one."),
    )
    pitch = models.TextField(_("Pitch"), blank=True)
    cover = models.ForeignKey(
        "Picture", models.SET_NULL, null=True, related_name="+", verbose_name=_("Cover")
    )
    founder = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    rule_settings = models.JSONField(default=dict)
    # The numbers on the sheet that the party shares, stored like a character's.
    shared_tracks = models.JSONField(default=dict)
    skill_list = models.JSONField(default=list)
    knowledge_list = models.JSONField(default=list)
    limits = models.JSONField(default=dict)
    has_clues = models.BooleanField(
        _("Clues and knowledge"),
        default=False,
        help_text=_("For mysteries: heroes find the clues that you prepare by what they know."),
    )
    open_sheets = models.BooleanField(
        _("Let sheets in without approval"),
        default=False,
        help_text=_("Those that are waiting come in too. You can still change any sheet."),
    )
    pace_hours = models.PositiveSmallIntegerField(
        _("Hours for a move"),
        null=True,
        blank=True,
        help_text=_("A reminder goes out halfway. Leave it empty for no deadlines."),
    )
    turns = models.CharField(
        _("Turns"),
        max_length=5,
        choices=[(way, _(label)) for way, label in WAYS.items()],
        default=GM_FIRST,
        help_text=_("Whose post a scene awaits, unless you choose otherwise in that scene."),
    )
    auto_lock = models.BooleanField(_("Lock an open phase once everyone is ready"), default=True)
    carry_terms = models.BooleanField(_("Carry the terms over to the next step"), default=False)
    paused = models.BooleanField(_("Paused: deadlines rest"), default=False)
    in_person = models.BooleanField(
        _("In-person play"),
        default=False,
        help_text=_("Text becomes optional, deadlines rest, and the GM can move for a player."),
    )
    # When a paused campaign's deadlines last resumed.
    resumed = models.DateTimeField(null=True, editable=False)
    pinned_scene = models.ForeignKey("Scene", models.SET_NULL, null=True, related_name="+")
    rolls_numbered = models.PositiveIntegerField(default=0)
    imported_bytes = models.PositiveBigIntegerField(default=0)
    # A tick is a microsecond timestamp that only increases. A plain counter's gaps would reveal
    # secret entries.
    last_tick = models.BigIntegerField(default=0)
    # The tick of the campaign's last change of state, which invalidates its cached state.
    state_tick = models.BigIntegerField(default=0)
    # The tick when a name, colour or portrait last changed, which invalidates entries' cached HTML.
    appearance_tick = models.BigIntegerField(default=0)
    created = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    # True while an action is changing the campaign's state, so that the cache is bypassed.
    state_changing = False

    class Meta:
        verbose_name = _("campaign")
        verbose_name_plural = _("campaigns")

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return path_to("campaign", self.pk)

    @property
    def rules(self) -> RuleSet:
        return RULESETS[self.ruleset]

    @property
    def rules_url(self) -> str:
        return f"{path_to('rules', self.ruleset)}?campaign={self.pk}"

    @property
    def chosen_settings(self) -> dict[str, Any]:
        return self.rules.with_defaults(self.rule_settings)

    @property
    def sheet(self) -> SheetSpec:
        return self.rules.sheet_for(self.chosen_settings)

    @property
    def chosen_limits(self) -> dict[str, int]:
        return {each.name: self.limits.get(each.name, each.default) for each in self.sheet.limits}

    @property
    def is_recruiting(self) -> bool:
        return self.free_seats > 0 and self.listed

    @property
    def has_arcs(self) -> bool:
        """Whether beginning a new story arc does anything in this game."""
        return self.has_clues or self.sheet.refills

    @property
    def rests(self) -> bool:
        return self.paused or self.in_person

    @property
    def deadlines_run(self) -> bool:
        return bool(self.pace_hours) and not self.rests


class Membership(Freezable):
    class Status(models.TextChoices):
        ACTIVE = "active", _("Member")
        ASKING = "asking", _("Asks to join")
        REFUSED = "refused", _("Refused")
        LEFT = "left", _("Left")
        REMOVED = "removed", _("Removed")
        BANNED = "banned", _("Banned")

    campaign = models.ForeignKey(
        Campaign, models.CASCADE, related_name="memberships", verbose_name=_("campaign")
    )
    user = models.ForeignKey(
        "User", models.CASCADE, related_name="memberships", verbose_name=_("account")
    )
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.PLAYER)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.ACTIVE)
    message = models.TextField(_("message"), blank=True)
    verdict = models.TextField(_("reason"), blank=True)
    muted = models.BooleanField(_("muted"), default=False)
    away = models.BooleanField(_("away"), default=False)
    away_until = models.DateTimeField(null=True, db_index=True)
    # When the member last missed a move's deadline. Two missed turns in a row mark them as away.
    missed_deadline = models.DateTimeField(null=True)
    # True if the member missed a move's deadline, and has not acted since.
    has_lapsed = models.BooleanField(default=False)
    last_acted = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("member")
        verbose_name_plural = _("members")
        constraints = [models.UniqueConstraint(fields=["user", "campaign"], name="one_membership")]

    def __str__(self) -> str:
        return self.user.username

    @property
    def is_gm(self) -> bool:
        return self.role in GM_ROLES


class Invite(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="invites")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    role = models.CharField(_("role"), max_length=10, choices=Role, default=Role.PLAYER)
    # An invite may hand an imported character to whoever accepts it, and then works only once.
    character = models.OneToOneField("Character", models.CASCADE, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return path_to("join", self.token)


class Investigation(models.Model):
    """A story arc, which groups scenes. A campaign's newest arc is its current one."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="investigations")
    title = models.CharField(_("title"), max_length=120)

    def __str__(self) -> str:
        return self.title
