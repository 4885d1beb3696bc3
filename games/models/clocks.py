from uuid import uuid4

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class ProgressClock(models.Model):
    """A GM's progress clock: a dial whose segments fill as some event draws nearer."""

    SIZES = range(2, 13)
    MOST = 12  # The most clocks that one scene may have, and the most campaign-wide ones.

    id = models.UUIDField(primary_key=True, default=uuid4)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="progress_clocks")
    # A clock with no scene shows in all open scenes.
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="+")
    name = models.CharField(_("title"), max_length=60)
    size = models.PositiveSmallIntegerField(_("Segments"))
    filled = models.PositiveSmallIntegerField(_("Filled"), default=0)
    secret = models.BooleanField(_("Secret"), default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        ordering = ["created"]

    def __str__(self) -> str:
        return self.name

    @property
    def number(self) -> int:
        """The clock's id in the rules, whose moves take whole numbers of up to nine digits."""
        return self.id.int % 999_999_999 + 1
