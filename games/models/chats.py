from django.db import models
from django.utils import timezone


class GroupChat(models.Model):
    """An outside chat linked to a campaign. It is sent only what every member may see."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="chats")
    service = models.CharField(max_length=10)  # The key of a `ChatService`.
    address = models.CharField(max_length=200, blank=True)  # A secret. Empty until linked.
    code = models.CharField(max_length=40, blank=True)  # Sent from the chat to link it.
    title = models.CharField(max_length=200, blank=True)
    rests_until = models.DateTimeField(null=True)  # Nothing is sent before this. Also a lock.
    last_sent = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)  # The error of the latest send.
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "service"], name="one_chat")]
