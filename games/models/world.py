import uuid

from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from games.models.characters import Character
from games.models.mergeable import Mergeable
from games.models.routes import path_to
from games.models.scenes import Place, Scene


class Page(models.Model):
    class Audience(models.TextChoices):
        ALL = "all", _("Everyone reads it")
        OPEN = "open", _("Everyone reads it, and players may edit its text")
        GMS = "gms", _("For the GMs only")

    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="pages")
    title = models.CharField(_("title"), max_length=120)
    body = models.TextField(_("text"))
    gm_part = models.TextField(_("The GM's part"), blank=True)
    audience = models.CharField(
        _("Who reads it"), max_length=4, choices=Audience, default=Audience.ALL
    )
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="children", verbose_name=_("Under")
    )
    position = models.IntegerField(default=0)

    class Meta:
        # All that the tree and the filter read, as SQLite reaches these columns only past the text.
        indexes = [
            models.Index(
                fields=["campaign", "position", "parent", "audience"], name="games_page_tree"
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return path_to("page", self.pk)

    @property
    def secret(self) -> bool:
        return self.audience == self.Audience.GMS


class PageVersion(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    page = models.ForeignKey(Page, models.CASCADE, related_name="versions")
    author = models.ForeignKey("User", models.SET_NULL, null=True, related_name="+")
    title = models.CharField(max_length=120)
    body = models.TextField()
    gm_part = models.TextField(blank=True)
    audience = models.CharField(max_length=4, choices=Page.Audience)
    for_players = models.BooleanField(default=False)
    by_player = models.BooleanField(default=False)
    saved = models.DateTimeField()
    # This version of the page was saved before its history was kept, so its time is a guess.
    is_original = models.BooleanField(default=False)

    class Meta:
        ordering = ["-saved", "is_original"]


class Handout(Mergeable):
    # The id is random, as sequential ids would tell players how many handouts they had missed.
    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="handouts")
    scene = models.ForeignKey(
        "Scene", models.SET_NULL, null=True, related_name="handouts", verbose_name=_("scene")
    )
    title = models.CharField(_("title"), max_length=120)
    body = models.TextField(_("text"))
    holders = models.ManyToManyField(Character, related_name="handouts")
    for_all = models.BooleanField(default=False)
    given = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now, editable=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return path_to("handout", self.pk)


class Map(models.Model):
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="maps")
    title = models.CharField(_("title"), max_length=120)
    picture = models.ForeignKey("Picture", models.RESTRICT, related_name="maps")
    secret = models.BooleanField(_("For the GMs only"), default=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return path_to("map", self.pk)


class Pin(models.Model):
    """A map marker, deleted with the place, page or scene that it links to.

    If it were only unlinked, a marker for something secret would become visible to players.
    """

    TARGETS = ("place", "page", "scene")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    map = models.ForeignKey(Map, models.CASCADE, related_name="pins")
    x = models.FloatField(_("From the left, in percent"))
    y = models.FloatField(_("From the top, in percent"))
    label = models.CharField(_("label"), max_length=80, blank=True)
    secret = models.BooleanField(_("For the GMs only"), default=False)
    place = models.ForeignKey("Place", models.CASCADE, null=True, related_name="pins")
    page = models.ForeignKey(Page, models.CASCADE, null=True, related_name="pins")
    scene = models.ForeignKey("Scene", models.CASCADE, null=True, related_name="pins")

    def __str__(self) -> str:
        return self.label or str(self.target)

    def get_absolute_url(self) -> str:
        return path_to("map", self.map_id)

    @property
    def target(self) -> "Place | Page | Scene | None":
        return self.place or self.page or self.scene

    @property
    def target_key(self) -> str:
        ids = {kind: getattr(self, f"{kind}_id") for kind in self.TARGETS}
        return next((f"{kind}-{pk}" for kind, pk in ids.items() if pk), "")


class Prep(Mergeable):
    """The GMs' notes for a scene. A separate table keeps the often-read scene row small."""

    scene = models.OneToOneField("Scene", models.CASCADE, related_name="prep")
    text = models.TextField(_("Notes"), blank=True)

    def __str__(self) -> str:
        return str(self.scene)

    def get_absolute_url(self) -> str:
        return f"{self.scene.get_absolute_url()}#prep"
