from django.db import models
from django.utils import timezone


class GroupChat(models.Model):
    """A group's own chat, which is told what every member of the campaign may know."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="chats")
    service = models.CharField(max_length=10)  # The key of a `ChatService`.
    address = models.CharField(max_length=200, blank=True)  # A secret. Empty until it is linked.
    code = models.CharField(max_length=40, blank=True)  # With which the chat itself can link.
    title = models.CharField(max_length=200, blank=True)
    rests_until = models.DateTimeField(null=True)  # Also while a process is sending to it.
    last_sent = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)  # Of the latest try.
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "service"], name="one_chat")]
