from django.db import models
from django.utils import timezone

from games.markup.addresses import picture_address, picture_size


class Picture(models.Model):
    """An uploaded picture, which counts against its campaign's quota.

    A picture has no permissions of its own: whoever may read a text that shows it may see it.
    """

    key = models.CharField(max_length=30, primary_key=True)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="pictures")
    uploader = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    file = models.FileField(upload_to="pictures")
    whole = models.FileField(upload_to="pictures", blank=True)
    size = models.PositiveIntegerField()
    # Whether the picture has been used in a submitted text.
    sent = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def get_absolute_url(self) -> str:
        return picture_address(self.key)

    @property
    def dimensions(self) -> tuple[int, int]:
        return picture_size(self.key)
