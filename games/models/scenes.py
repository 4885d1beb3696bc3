from pathlib import PurePath

from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.models.labels import translated
from games.models.routes import path_to
from games.rules.names import distinct_names
from games.rules.state import FIRST_RISK


class Place(models.Model):
    campaign = models.ForeignKey("Campaign", models.CASCADE, related_name="places")
    name = models.CharField(_("name"), max_length=80)
    description = models.TextField(_("description"), blank=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return path_to("place", self.pk)


class Scene(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft", _("Draft")
        APPLIED = "applied", _("Application")
        RETURNED = "returned", _("Returned for changes")
        REJECTED = "rejected", _("Rejected")
        WITHDRAWN = "withdrawn", _("Withdrawn")
        OPEN = "open", _("Under way")
        CLOSED = "closed", _("Closed")
        # An out-of-character discussion thread, stored as a scene. The oldest has no title.
        TALK = "talk", _("Table talk")

    class Scale(models.TextChoices):
        PERSONAL = "personal", _("personal")
        SMALL = "small", _("small group")
        MEDIUM = "medium", _("medium group")
        LARGE = "large", _("large group")
        VILLAGE = "village", _("village")
        TOWN = "town", _("town")
        REGION = "region", _("region")
        WORLD = "world", _("world")

    campaign = models.ForeignKey(
        "Campaign", models.CASCADE, related_name="scenes", verbose_name=_("campaign")
    )
    investigation = models.ForeignKey(
        "Investigation", models.CASCADE, null=True, related_name="scenes"
    )
    applicant = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("applicant")
    )
    gm = models.ForeignKey(
        "User", models.SET_NULL, null=True, related_name="+", verbose_name=_("Its GM")
    )
    title = models.CharField(_("title"), max_length=120)
    status = models.CharField(_("status"), max_length=10, choices=Status, default=Status.DRAFT)
    private = models.BooleanField(
        _("Participants only"),
        default=False,
        help_text=_("Only the GMs and the players of its characters will know of this scene."),
    )
    open_to_join = models.BooleanField(
        _("Open to newcomers"),
        default=False,
        help_text=_("Any player can bring a character in, without asking the GM."),
    )
    gathering = models.BooleanField(
        _("New players' heroes join it"),
        default=False,
        help_text=_("Each comes in as soon as the sheet is approved, unless the scene is private."),
    )
    position = models.IntegerField(default=0)  # A draft's place among the drafts.
    # Orders the story's scenes. It is the tick at which the scene opened, until a GM moves it.
    story_place = models.BigIntegerField(default=0)
    location = models.ForeignKey(
        Place,
        models.SET_NULL,
        null=True,
        related_name="scenes",
        verbose_name=_("Part of the world"),
    )
    scale = models.CharField(_("scale"), max_length=10, choices=Scale, default=Scale.SMALL)
    place = models.CharField(_("place"), max_length=200)
    rolls = models.PositiveSmallIntegerField(
        _("number of rolls"),
        default=3,
        choices=[(n, str(n)) for n in range(1, 6)],
        help_text=_(
            "Roughly how long its conflict should be: 1 is quick, 5 is blow by blow. It is no cap."
        ),
    )
    # The rule set's id for the sort of risk that heroes run in this scene's conflicts.
    risk_kind = models.PositiveSmallIntegerField(default=FIRST_RISK)
    risk = models.TextField(
        _("risk"), blank=True, max_length=2000, help_text=_("What may go wrong, in your own words.")
    )
    goal = models.TextField(_("goal"), blank=True, max_length=2000)
    likely_conflicts = models.TextField(_("likely conflicts"), blank=True, max_length=2000)
    picture = models.FileField(upload_to="scenes", blank=True)
    open_spots = models.JSONField(default=list)
    # The scene's working state, as serialised by games.rules.codec.
    play = models.JSONField(default=dict)
    # A GM has extended the scene's deadlines, so that none falls before this time.
    extended_until = models.DateTimeField(null=True)
    last_public = models.BigIntegerField(default=0)  # The tick of the scene's newest public entry.
    last_post = models.BigIntegerField(default=0)  # The tick of the newest post, public or private.
    # The latest posts that have lost readers, for open pages to drop. Each is [the post's seq, the
    # tick of the change, the ids of its former readers or else null if it was public].
    narrowed_posts = models.JSONField(default=list)

    class Meta:
        verbose_name = _("scene")
        verbose_name_plural = _("scenes")
        indexes = [models.Index(fields=["campaign", "status", "last_public"])]

    def __str__(self) -> str:
        return self.title or gettext("Table talk")

    def get_absolute_url(self) -> str:
        return path_to("scene", self.pk)

    @property
    def setting(self) -> str:
        return " · ".join(filter(None, (str(self.location or ""), self.place)))

    def worded_risk(self, kind: int = 0) -> str:
        kind, campaign = kind or self.risk_kind, self.campaign
        name = campaign.rules.risks(campaign.chosen_settings, also=kind).get(kind, "")
        parts = (translated(name), self.risk if kind == self.risk_kind else "")
        return "" if self.is_talk else ". ".join(filter(None, parts))

    @property
    def is_talk(self) -> bool:
        return self.status == self.Status.TALK

    @property
    def is_open(self) -> bool:
        return self.status == self.Status.OPEN

    @property
    def takes_newcomers(self) -> bool:
        return self.gathering and not self.private

    @property
    def is_application(self) -> bool:
        return self.status in (self.Status.APPLIED, self.Status.RETURNED)

    @property
    def is_over(self) -> bool:
        return self.status in (self.Status.CLOSED, self.Status.REJECTED, self.Status.WITHDRAWN)

    @property
    def spots(self) -> list[str]:
        return distinct_names(self.open_spots)

    @property
    def picture_url(self) -> str:
        if not self.picture:
            return ""
        version = PurePath(self.picture.name).stem[:8]
        return f"{path_to('scene_picture', self.pk)}?v={version}"


class Presence(models.Model):
    """A character in a scene, or one whose player asks to come in."""

    scene = models.ForeignKey(Scene, models.CASCADE, related_name="presences")
    character = models.ForeignKey("Character", models.CASCADE, related_name="presences")
    inside = models.BooleanField(default=True)
    asking = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "character"], name="one_presence")]
        ordering = ["pk"]
