from django.db import models

from games.models.freezable import Freezable


class Wait(Freezable):
    """Something that one user is expected to do, such as a move, a reply or a decision."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+")
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="waits")
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    # The group of waits that this one belongs to, such as "moves:12" for the moves in scene 12.
    scope = models.CharField(max_length=60, db_index=True)
    token = models.CharField(max_length=80)
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=200, blank=True)
    # For a wait for narration, a short text that says what must be narrated.
    about = models.CharField(max_length=200, blank=True)
    url = models.CharField(max_length=200)
    urgency = models.PositiveSmallIntegerField(default=5)
    forfeits = models.BooleanField(default=False)
    shown = models.BooleanField(default=False)  # Everyone in the scene may see this wait.
    since = models.DateTimeField()
    due = models.DateTimeField(null=True)
    # When the background task next handles this wait: at its reminder time, then at its deadline.
    alarm = models.DateTimeField(null=True, db_index=True)


class Notice(models.Model):
    """A queued outgoing message. Its text is built, and access is checked, when it is sent."""

    user = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    chat = models.ForeignKey("GroupChat", models.CASCADE, null=True, related_name="+")
    # The key of the service that delivers the notice, such as "email" or "discord".
    channel = models.CharField(max_length=10)
    device = models.BigIntegerField(null=True)
    kind = models.CharField(max_length=10)
    letter = models.JSONField(null=True)
    # The id of the wait that the notice is about. The wait may since have been deleted.
    wait_id = models.BigIntegerField(null=True)
    # The scene that a group chat's notice is about. Null on a notice to a user.
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="+")
    entry = models.ForeignKey("Entry", models.CASCADE, null=True, related_name="+")
    news = models.ForeignKey("News", models.CASCADE, null=True, related_name="+")
    attempts = models.PositiveSmallIntegerField(default=0)
    next_try = models.DateTimeField(db_index=True)


class DutyState(models.Model):
    """State that background tasks share across processes: a heartbeat, a lease or a cursor."""

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()
    holder = models.CharField(max_length=40, blank=True)
    cursor = models.BigIntegerField(default=0)


class ChannelState(models.Model):
    """A notice channel's latest success and failure, shown to the site's owner."""

    key = models.CharField(max_length=10, primary_key=True)
    last_sent = models.DateTimeField(null=True)
    last_failed = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)
    # Whether the failure is the channel's own though no notice waits for a retry.
    is_lasting = models.BooleanField(default=False)

    @property
    def last_try_failed(self) -> bool:
        return bool(self.last_failed and not (self.last_sent and self.last_sent > self.last_failed))
