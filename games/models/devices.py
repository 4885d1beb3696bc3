from django.db import models
from django.utils import timezone


class PushSubscription(models.Model):
    """A browser's Web Push subscription. It is deleted with the session that created it."""

    user = models.ForeignKey("User", models.CASCADE, related_name="+")
    session = models.OneToOneField("sessions.Session", models.CASCADE, related_name="+")
    endpoint = models.CharField(max_length=2000, unique=True)
    public_key = models.CharField(max_length=87)
    auth_secret = models.CharField(max_length=22)
    label = models.CharField(max_length=40, blank=True)
    created = models.DateTimeField(default=timezone.now, editable=False)
