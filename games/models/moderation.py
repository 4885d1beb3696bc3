from collections.abc import Iterable

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.campaigns import Campaign
from games.models.entries import Entry


class Reports(models.QuerySet["Report"]):
    @staticmethod
    def campaign_of_each() -> models.Subquery:
        """A subquery for each reported post's campaign id. With a join, SQLite scans all posts."""
        post = Entry.objects.filter(pk=models.OuterRef("entry"))
        return models.Subquery(post.values("scene__campaign"))

    def within(self, campaigns: Iterable[Campaign]) -> "Reports":
        return self.alias(campaign=self.campaign_of_each()).filter(campaign__in=campaigns)


class Report(models.Model):
    entry = models.ForeignKey(
        "Entry", models.CASCADE, related_name="reports", verbose_name=_("post")
    )
    reporter = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("reported by")
    )
    reason = models.TextField(_("reason"), max_length=2000)
    settled = models.BooleanField(_("settled"), default=False)
    verdict = models.TextField(_("answer"), blank=True)
    created = models.DateTimeField(_("created"), default=timezone.now, editable=False)

    objects = Reports.as_manager()

    class Meta:
        verbose_name = _("report")
        verbose_name_plural = _("reports")

    def __str__(self) -> str:
        return self.reason[:60]


class LogAction(models.TextChoices):
    APPROVE = "approve", _("Approved")
    RETURN = "return", _("Returned for changes")
    REJECT = "reject", _("Rejected")
    HIDE = "hide", _("Hid a post")
    RESTORE = "restore", _("Restored a post")
    DISMISS = "dismiss", _("Dismissed a report")
    MUTE = "mute", _("Muted a member")
    UNMUTE = "unmute", _("Let a member write again")
    REMOVE = "remove", _("Removed a member")
    BAN = "ban", _("Banned a member")
    UNBAN = "unban", _("Lifted a ban")
    ROLE = "role", _("Changed a role")
    HAND_OVER = "hand_over", _("Handed over")
    SHEET = "sheet", _("Changed a sheet")
    SHEET_DELETE = "sheet_delete", _("Deleted a character")
    HEAL = "heal", _("Healed a character")
    REVIVE = "revive", _("Brought back into action")
    CORRECT = "correct", _("Corrected a number on a sheet")
    GRANT = "grant", _("Granted something")
    TAKE_BACK = "take_back", _("Took something back")
    CALL_OFF = "call_off", _("Called off a conflict")
    REWIND = "rewind", _("Rewound a step or a check")
    RULES = "rules", _("Changed the rules")
    IMPORT = "import", _("Imported from a file")
    UNDO_IMPORT = "undo_import", _("Undid an import")
    CLOSE = "close", _("Closed a scene")
    REOPEN = "reopen", _("Reopened a scene")
    CLUE = "clue", _("Prepared or changed a clue")
    CLUE_DELETE = "clue_delete", _("Deleted a clue")
    REVEAL = "reveal", _("Revealed a clue")
    UNLIST = "unlist", _("Took the campaign off the front page")
    RELIST = "relist", _("Let the campaign back on the front page")
    OVERSEE = "oversee", _("Opened the campaign as the site's owner")
    CONNECT = "connect", _("Connected a chat")
    DISCONNECT = "disconnect", _("Disconnected a chat")
    SUSPEND = "suspend", _("Suspended an account")
    REINSTATE = "reinstate", _("Lifted a suspension")
    MAKE_OWNER = "make_owner", _("Made someone an owner")
    UNMAKE_OWNER = "unmake_owner", _("Took away the owner's role")
    SECOND_FACTOR = "second_factor", _("Turned off someone's second factor")
    PASSWORD = "password", _("Set someone's password")
    RESET_LINK = "reset_link", _("Made a link that resets a password")
    DELETE_ACCOUNT = "delete_account", _("Deleted an account")
    OPTIONS = "options", _("Changed the site's settings")
    BACKUP = "backup", _("Downloaded a backup")


class LogRecord(models.Model):
    """A moderation log entry. One with no campaign concerns an account, and is for site owners."""

    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, null=True, related_name="+", verbose_name=_("campaign")
    )
    actor = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("who")
    )
    # What the moderator did. Renaming it would break admin URLs that filter by `deed`.
    deed = models.CharField(_("what"), max_length=20, choices=LogAction)
    subject = models.CharField(_("subject"), max_length=200)
    reason = models.TextField(_("why"), blank=True)
    created = models.DateTimeField(_("when"), default=timezone.now, editable=False)

    class Meta:
        verbose_name = _("log record")
        verbose_name_plural = _("moderation log")

    def __str__(self) -> str:
        return f"{self.get_deed_display()}: {self.subject}"


class Oversight(models.Model):
    """Temporary access to a campaign, which a site owner has explicitly opened in the admin."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+")
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    until = models.DateTimeField()
