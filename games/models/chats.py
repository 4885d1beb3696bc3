from django.db import models
from django.utils import timezone


class GroupChat(models.Model):
    """An outside chat linked to a campaign. It is sent only what every member may see."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="chats")
    service = models.CharField(max_length=10)
    # The chat's webhook or id, which is a secret. Empty until it is linked.
    address = models.CharField(max_length=200, blank=True)
    # A GM types this code in an outside group chat to link that chat to the campaign.
    code = models.CharField(max_length=40, blank=True)
    title = models.CharField(max_length=200, blank=True)
    # Nothing is sent to the group chat before this time, so setting it also serves as a lock.
    rests_until = models.DateTimeField(null=True)
    last_sent = models.DateTimeField(null=True)
    error = models.CharField(max_length=300, blank=True)
    created = models.DateTimeField(default=timezone.now, editable=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "service"], name="one_chat")]
