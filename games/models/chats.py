from django.db import models
from django.utils import timezone


class GroupChat(models.Model):
    """An outside chat linked to a campaign. It is sent only what every member may see."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="chats")
    service = models.CharField(max_length=10)  # The key of a `ChatService`.
    # The chat's webhook or id, which is a secret. Empty until it is linked.
    address = models.CharField(max_length=200, blank=True)
    # A GM types this code in the chat to link it.
    code = models.CharField(max_length=40, blank=True)
    title = models.CharField(max_length=200, blank=True)
    # Nothing is sent to the chat before this time. A sender sets it to lock the chat.
    rests_until = models.DateTimeField(null=True)
    last_sent = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "service"], name="one_chat")]
