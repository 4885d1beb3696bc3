from django.db import models
from django.urls import reverse
from django.utils import timezone

from games.models.campaigns import new_token


class Screen(models.Model):
    """A secret link to a campaign's table."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="screens")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def get_absolute_url(self) -> str:
        return reverse("table", args=[self.token])


class Pairing(models.Model):
    """A TV shows `code`, and keeps `secret` in a cookie to collect its link with."""

    code = models.CharField(max_length=8, unique=True)
    secret = models.CharField(max_length=40, unique=True, default=new_token)
    screen = models.ForeignKey(Screen, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()
