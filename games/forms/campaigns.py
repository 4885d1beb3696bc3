from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.html import format_html
from django.utils.text import capfirst
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from games.forms import pickers
from games.forms.fields import LineField, ProseField, TextField, TicksField
from games.models import Campaign, Character, Claim, Membership, Role, Scene, User
from games.models.labels import pace
from games.queries.paging import SHORTLIST
from games.rules.registry import RULESETS

PITCH_HELP = _("Your pitch: the first thing that someone whom you invite will read.")
PACES, USUAL_PACE = (12, 24, 48, 72, 168, None), 48  # In hours for a move.


class GameChoice(forms.RadioSelect):
    """Marks the games whose rules the GM writes, for which the page offers starting points."""

    def create_option(self, name: str, value: Any, *args: Any, **options: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **options)
        option["attrs"]["data-rulebook"] = bool(RULESETS[value].rulebook)
        return option


def _described(name: str, summary: str) -> str:
    return format_html('<span><b>{}</b> <span class="hint">{}</span></span>', name, summary)


def _starting_points() -> list[tuple[str, str]]:
    books = (rules.rulebook for rules in RULESETS.values() if rules.rulebook)
    points = (point for book in books for point in book.starting_points)
    return [(p.key, _described(gettext(p.name), gettext(p.summary))) for p in points]


class NewCampaignForm(forms.ModelForm[Campaign]):
    description = ProseField(label=_("Description"), required=False, help_text=PITCH_HELP)
    ruleset = forms.ChoiceField(
        label=_("The game"),
        widget=GameChoice,
        initial=next(iter(RULESETS)),
        help_text=_("It cannot be changed later."),
        choices=lambda: [
            (key, _described(gettext(r.name), gettext(r.summary))) for key, r in RULESETS.items()
        ],
    )
    preset = forms.ChoiceField(
        label=_("Which dice does your game use?"),
        widget=forms.RadioSelect,
        required=False,
        initial=lambda: _starting_points()[0][0],
        help_text=_(
            "Take the nearest. You can then change its stats and checks, and add your own."
        ),
        choices=_starting_points,
    )
    pace_hours = forms.TypedChoiceField(
        label=_("Pace"),
        required=False,
        coerce=int,
        empty_value=None,
        help_text=_("Players are reminded halfway. If one is late, the game goes on without them."),
        choices=lambda: [(hours or "", capfirst(pace(hours))) for hours in PACES],
    )
    language = forms.ChoiceField(label=_("Language of play"), choices=settings.LANGUAGES)
    field_order = ["title", "ruleset", "preset", "pace_hours"]
    folded = ("language", "description", "public")

    class Meta:
        model = Campaign
        fields = ["title", "ruleset", "pace_hours", "description", "language", "public"]
        field_classes = {"title": LineField}

    def __init__(self, data: Any) -> None:
        super().__init__(data, initial={"language": get_language(), "pace_hours": USUAL_PACE})


class PlaceForm(forms.Form):
    name = LineField(label=_("Title"), max_length=80)
    description = ProseField(label=_("Description"), required=False, max_length=5000)


class ThreadForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)


class HandOverForm(forms.Form):
    player = forms.ModelChoiceField(User.objects.none(), label=_("Player"))
    with_past = forms.BooleanField(
        label=_("Its imported posts, notes and whispers go too"), required=False
    )
    reason = TextField(label=_("Reason"), max_length=2000, required=False)

    def __init__(self, data: Any, hero: Character) -> None:
        held = Claim.objects.filter(character=hero).first()
        super().__init__(data, initial={"player": hero.player_id})
        if held is None:
            del self.fields["with_past"]
        elif held.player:
            hint = _("%(name)s claimed them. Pass them on if that was the wrong person.")
            self.fields["with_past"].help_text = hint % {"name": held.player}
        members = hero.campaign.memberships.filter(status=Membership.Status.ACTIVE)
        players = User.objects.filter(pk__in=members.exclude(role=Role.SPECTATOR).values("user"))
        pickers.offer(self, "player", players.order_by("username"), "username")


class InvestigationForm(forms.Form):
    title = LineField(label=_("Title"), max_length=120)
    carry = TicksField(
        label=_("Scenes that go on in it"),
        help_text=_("Their clues move to the new case board. Those of the others stay on the old."),
    )

    def __init__(self, data: Any, campaign: Campaign) -> None:
        # When a story arc starts, the form lists only the most recently active open scenes.
        # The GM may leave those in the old arc; unlisted ones always move to the new arc.
        scenes = campaign.scenes.filter(status=Scene.Status.OPEN).order_by("-last_public")
        under_way = dict(sorted(scenes.values_list("pk", "title")[:SHORTLIST]))
        super().__init__(data, initial={"carry": list(under_way)})
        pickers.offer_or_drop(self, "carry", under_way)


class ReasonForm(forms.Form):
    reason = TextField(label=_("Reason"), max_length=2000)


class JoinForm(forms.Form):
    message = TextField(label=_("A few words for the GM"), max_length=2000, required=False)


class RoleForm(forms.Form):
    role = forms.ChoiceField(label=_("Role"), choices=Role)


class AwayForm(forms.Form):
    until = forms.DateTimeField(label=_("Away until"), widget=forms.DateInput({"type": "date"}))

    def clean_until(self) -> Any:
        until = self.cleaned_data["until"]
        if not 0 < (until - timezone.now()).total_seconds() < 3600 * 24 * 366:
            raise forms.ValidationError(_("Choose a time within the coming year."))
        return until


class DeadlineForm(AwayForm):
    until = forms.DateTimeField(
        label=_("New deadline"),
        help_text=_("In your own time zone."),
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )
    recall = TicksField(
        label=_("Wait again for"), help_text=_("They missed a deadline, and are no longer awaited.")
    )

    def __init__(self, data: Any, absentees: dict[Membership, bool]) -> None:
        stalling = [member.user_id for member, stalls in absentees.items() if stalls]
        super().__init__(data, initial={"recall": stalling})
        pickers.offer_or_drop(self, "recall", {m.user_id: str(m) for m in absentees})
