from django.db import models

from games.models.freezable import Freezable


class Wait(Freezable):
    """Something that awaits one person. Moves are copied here from the engine's list."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="+")
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="waits")
    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    scope = models.CharField(max_length=60, db_index=True)  # Its source, which keeps it in step.
    token = models.CharField(max_length=80)  # What tells it from others in that scope.
    kind = models.CharField(max_length=20)
    subject = models.CharField(max_length=200, blank=True)
    about = models.CharField(max_length=200, blank=True)  # For narration, what it came of.
    url = models.CharField(max_length=200)
    urgency = models.PositiveSmallIntegerField(default=5)
    forfeits = models.BooleanField(default=False)  # Play goes on without it once it is late.
    shown = models.BooleanField(default=False)  # Everyone in the scene may know of it.
    since = models.DateTimeField()
    due = models.DateTimeField(null=True)
    alarm = models.DateTimeField(null=True, db_index=True)  # Halfway, then `due`, then never.


class Notice(models.Model):
    """A message in the queue. It is worded, and checked for secrets, when it is sent."""

    user = models.ForeignKey("User", models.CASCADE, null=True, related_name="+")
    chat = models.ForeignKey("GroupChat", models.CASCADE, null=True, related_name="+")
    channel = models.CharField(max_length=10)  # The key of a `NoticeChannel` or a `ChatService`.
    device = models.BigIntegerField(null=True)  # Which of their devices, if the channel has any.
    # move, reminder, overdue, nudge, mention, post, news, letter, test or, for a chat, event.
    kind = models.CharField(max_length=10)
    letter = models.JSONField(null=True)  # Account mail, which comes ready worded.
    wait_id = models.BigIntegerField(null=True)  # Gone, if the person has acted since.
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="+")  # For a chat.
    entry = models.ForeignKey("Entry", models.CASCADE, null=True, related_name="+")
    news = models.ForeignKey("News", models.CASCADE, null=True, related_name="+")
    attempts = models.PositiveSmallIntegerField(default=0)
    next_try = models.DateTimeField(db_index=True)


class DutyState(models.Model):
    """What the background duties of all processes share: a heartbeat, a lease or a cursor."""

    name = models.CharField(max_length=20, primary_key=True)
    at = models.DateTimeField()
    holder = models.CharField(max_length=40, blank=True)
    cursor = models.BigIntegerField(default=0)


class ChannelState(models.Model):
    """How sending has lately gone, for the site's owner."""

    key = models.CharField(max_length=10, primary_key=True)  # As `Notice.channel`.
    last_sent = models.DateTimeField(null=True)
    last_failed = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)
