from hashlib import sha256

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.models.campaigns import new_token
from games.models.clues import Clue
from games.models.routes import path_to
from games.models.world import Handout, Map


class Screen(models.Model):
    """A secret link to a campaign's table screen, the shared display for in-person play."""

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="screens")
    token = models.CharField(max_length=40, unique=True, default=new_token)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def get_absolute_url(self) -> str:
        return path_to("table", self.token)

    @property
    def overlay_token(self) -> str:
        """The stream overlay's token: a hash of the screen's own token, which must stay secret."""
        return f"{self.pk}-{sha256(f'overlay {self.token}'.encode()).hexdigest()[:24]}"


class Pairing(models.Model):
    """Links a TV to a campaign. The TV shows `code`, and keeps `secret` in a cookie as proof."""

    code = models.CharField(max_length=8, unique=True)
    secret = models.CharField(max_length=40, unique=True, default=new_token)
    screen = models.ForeignKey(Screen, models.CASCADE, null=True, related_name="+")
    expires = models.DateTimeField()


class Exhibit(models.Model):
    """The handout, map or clue that a GM shows on the shared screen, in place of the clue board."""

    KINDS = {"handout": _("Handouts"), "map": _("Maps"), "clue": _("Clues")}

    campaign = models.OneToOneField("Campaign", models.CASCADE, related_name="+")
    handout = models.ForeignKey(Handout, models.CASCADE, null=True, related_name="+")
    map = models.ForeignKey(Map, models.CASCADE, null=True, related_name="+")
    clue = models.ForeignKey(Clue, models.CASCADE, null=True, related_name="+")

    def __str__(self) -> str:
        return str(self.thing or gettext("Case board"))

    @property
    def thing(self) -> Handout | Map | Clue | None:
        return self.handout or self.map or self.clue

    @property
    def key(self) -> str:
        return f"{self.thing._meta.model_name}-{self.thing.pk}" if self.thing else "board"

    @property
    def secret(self) -> bool:
        """Whether the shared screen shows something that some members may not see on the site."""
        if self.handout:
            return not self.handout.for_all
        return self.map.secret if self.map else bool(self.clue and not self.clue.shared)
