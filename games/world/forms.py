import re
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from games.access.viewer import Viewer
from games.access.visibility import visible_scenes
from games.forms import pickers
from games.forms.fields import LineField, PageField, ProseField, WritingBox
from games.forms.pictures import PictureField
from games.models import Campaign, Character, Page, Pin, Scene
from games.queries.paging import shortlist


def _story_scenes(campaign: Campaign) -> QuerySet[Scene]:
    """The story's scenes, including drafts, but not discussion threads or applications."""
    statuses = (Scene.Status.DRAFT, Scene.Status.OPEN, Scene.Status.CLOSED)
    return campaign.scenes.filter(status__in=statuses).defer("play").order_by("-pk")


def _offer_or_none(form: forms.Form, name: str, rows: QuerySet[Any], none: object) -> None:
    pickers.offer(form, name, rows, "title")
    widget = form.fields[name].widget
    widget.choices = [("", none), *widget.choices]


class PageTextForm(forms.Form):
    body = PageField(label=_("Text"))


class PageForm(PageTextForm):
    field_order = ["title", "body"]

    title = LineField(label=_("Title"), max_length=120)
    body = PageField(label=_("Text"), required=False)
    gm_part = PageField(
        label=_("The GM's part"),
        required=False,
        others_read_it=False,
        widget=WritingBox(3, "page"),
        help_text=_("Only the GMs see it, or that there is one."),
    )
    audience = forms.ChoiceField(
        label=_("Who reads it"), choices=Page.Audience, widget=forms.RadioSelect
    )
    parent = forms.ModelChoiceField(Page.objects.none(), label=_("Under"), required=False)

    def __init__(self, data: Any, campaign: Campaign, page: Page, **options: Any) -> None:
        super().__init__(data, **options)
        others = campaign.pages.exclude(pk=page.pk).defer("body", "gm_part")
        _offer_or_none(self, "parent", others.order_by("title"), _("No other page"))


class HandoutForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)
    body = PageField(label=_("A text, a picture or both"), widget=WritingBox(8, "page"))
    scene = forms.ModelChoiceField(
        Scene.objects.none(),
        label=_("Keep it at hand in"),
        required=False,
        help_text=_("It is listed in that scene's prep. You can still give it anywhere."),
    )

    def __init__(self, data: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(data, **options)
        _offer_or_none(self, "scene", _story_scenes(campaign), _("No scene"))


class GiveForm(forms.Form):
    heroes = forms.TypedMultipleChoiceField(
        label=_("To whom"), coerce=int, required=False, widget=forms.CheckboxSelectMultiple
    )
    scene = forms.ModelChoiceField(Scene.objects.none(), label=_("It arrives in"), required=False)

    def __init__(self, data: Any, viewer: Viewer, prepared_for: int | None) -> None:
        scenes = visible_scenes(viewer).filter(status=Scene.Status.OPEN).defer("play")
        scenes = scenes.order_by("-last_public")
        heroes = viewer.campaign.characters.filter(is_npc=False, status=Character.Status.APPROVED)
        if viewer.is_gm:
            likely = scenes.filter(pk=prepared_for or 0).first() or scenes.first()
        else:
            mine = {"presences__character__player": viewer.user_id, "presences__inside": True}
            likely, heroes = scenes.filter(**mine).first(), heroes.exclude(player=viewer.user_id)
        super().__init__(data, initial={"scene": likely.pk if likely else None})
        pickers.offer(self, "heroes", heroes.only("name", "campaign"), "name")
        _offer_or_none(self, "scene", scenes, _("No scene: only their inbox"))


class MapForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)
    upload = PictureField(label=_("Picture"), zoomable=True)
    secret = forms.BooleanField(label=_("For the GMs only"), required=False)


def _percent(label: Any) -> forms.FloatField:
    return forms.FloatField(label=label, min_value=0, max_value=100)


class PinForm(forms.Form):
    x = _percent(_("From the left, in percent"))
    y = _percent(_("From the top, in percent"))
    target = forms.RegexField(
        re.compile(rf"^({'|'.join(Pin.TARGETS)})-[0-9]{{1,9}}\Z"),
        label=_("Leads to"),
        required=False,
        widget=forms.Select,
        help_text=_("Whoever may not see that does not see the pin either."),
    )
    label = LineField(
        label=_("Label"),
        max_length=80,
        required=False,
        help_text=_("If empty, it is the name of what it leads to."),
    )
    secret = forms.BooleanField(label=_("For the GMs only"), required=False)

    def __init__(self, data: Any, campaign: Campaign, **options: Any) -> None:
        super().__init__(data, **options)
        field, words = self.fields["target"], self.data.get("find_target", "")
        chosen = re.fullmatch(r"(\w+)-([0-9]{1,9})", self["target"].value() or "")
        groups: dict[str, tuple[object, QuerySet[Any], str]] = {
            "place": (_("Places"), campaign.places.order_by("name"), "name"),
            "page": (
                _("Pages"),
                campaign.pages.defer("body", "gm_part").order_by("title"),
                "title",
            ),
            "scene": (_("Scenes"), _story_scenes(campaign), "title"),
        }
        field.widget.choices = [("", _("Nothing: only a label"))]
        for kind, (label, rows, by) in groups.items():
            keep = [int(chosen[2])] if chosen and chosen[1] == kind else []
            shown, more = shortlist(rows, by, words, keep)
            if shown:
                field.widget.choices.append((label, [(f"{kind}-{r.pk}", str(r)) for r in shown]))
            if more:
                field.finder = self.finder = pickers.Finder("find_target", words)  # type: ignore[attr-defined]


class PrepForm(forms.Form):
    text = PageField(label=_("Notes"), required=False, others_read_it=False)


class NoteForm(forms.Form):
    text = ProseField(
        label=pgettext_lazy("on the case board", "Note"),
        max_length=5000,
        widget=WritingBox(5, "note"),
    )
    shared = forms.BooleanField(
        label=_("For the whole party"),
        required=False,
        help_text=_(
            "Then all members read it for good, and players can add to it. "
            "Otherwise not even a GM does."
        ),
    )
