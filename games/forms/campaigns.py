from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from games.actions.versions import Facts
from games.forms import pickers, sent
from games.forms.fields import LineField, NamesField, ProseField, TextField, TicksField, answered
from games.forms.rule_settings import RowsEditor, choice_field
from games.models import Campaign, Character, Claim, Membership, Role, Scene, User
from games.queries.paging import SHORTLIST
from games.rules.registry import RULESETS
from games.rules.settings import Choice, Rows

_PITCH_HELP = _("Your pitch: the first thing that someone whom you invite will read.")
_ABOUT = ("title", "description", "public")
_RECRUITING = ("free_seats", "pitch")
_PACE = ("pace_hours", "turns", "paused", "auto_lock", "carry_terms", "in_person")


class NewCampaignForm(forms.ModelForm[Campaign]):
    description = ProseField(label=_("Description"), required=False, help_text=_PITCH_HELP)
    ruleset = forms.ChoiceField(
        label=_("Rule set"),
        widget=forms.RadioSelect,
        initial=next(iter(RULESETS)),
        help_text=_("It cannot be changed later."),
        choices=lambda: [
            (key, f"{gettext(r.name)} — {gettext(r.summary)}") for key, r in RULESETS.items()
        ],
    )
    language = forms.ChoiceField(label=_("Language of play"), choices=settings.LANGUAGES)

    class Meta:
        model = Campaign
        fields = ["title", "ruleset", "language", "description", "public"]
        field_classes = {"title": LineField}


class SettingsForm(forms.ModelForm[Campaign]):
    description = ProseField(label=_("Description"), required=False, help_text=_PITCH_HELP)
    free_seats = forms.IntegerField(
        label=_("Free seats"),
        required=False,
        min_value=0,
        max_value=99,
        help_text=Campaign._meta.get_field("free_seats").help_text,
    )
    pitch = ProseField(
        label=_("Pitch"),
        required=False,
        max_length=3000,
        help_text=_("Anyone can read it while there are free seats. The scenes stay private."),
    )
    pace_hours = forms.IntegerField(
        label=_("Hours for a move"),
        required=False,
        min_value=1,
        max_value=24 * 60,
        help_text=Campaign._meta.get_field("pace_hours").help_text,
    )
    skill_list = NamesField(
        label=_("Skills to suggest"), required=False, help_text=_("Separate them with commas.")
    )
    knowledge_list = NamesField(
        label=_("Fields of knowledge"), required=False, help_text=_("Separate them with commas.")
    )

    class Meta:
        model = Campaign
        field_classes = {"title": LineField}
        fields = [*_ABOUT, *_RECRUITING, *_PACE]

    def __init__(self, data: Any, campaign: Campaign) -> None:
        shown = (*self.Meta.fields, "skill_list", "knowledge_list")
        offered, chosen = campaign.rules.settings, campaign.chosen_settings
        self.choices = [setting for setting in offered if isinstance(setting, Choice)]
        self.lists = [RowsEditor(s, chosen[s.name], data) for s in offered if isinstance(s, Rows)]
        super().__init__(data, initial={name: getattr(campaign, name) for name in shown})
        for choice in self.choices:
            self.fields[f"rule_{choice.name}"] = choice_field(choice, chosen[choice.name])
        for editor in self.lists:
            self.fields.update(editor.fields())
        for limit in campaign.sheet.limits:
            self.fields[f"limit_{limit.name}"] = forms.IntegerField(
                label=gettext(limit.label),
                initial=campaign.chosen_limits[limit.name],
                min_value=limit.values[0],
                max_value=limit.values[-1],
            )
        if not campaign.rules.has_conflicts:
            del self.fields["carry_terms"]
        if not (campaign.rules.has_conflicts or campaign.rules.has_rounds):
            del self.fields["auto_lock"]
        if not campaign.sheet.skills:
            del self.fields["skill_list"]

    def clean_free_seats(self) -> int:
        return self.cleaned_data["free_seats"] or 0

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("free_seats") and self.cleaned_data.get("pitch") == "":
            self.add_error("pitch", gettext("Say what the game is, so that players can choose it."))
        for editor in self.lists:
            editor.check(self)

    def list_sections(self) -> list[tuple[Rows, list[list[forms.BoundField]]]]:
        return [(editor.setting, editor.lines(self)) for editor in self.lists]

    def sections(self) -> list[tuple[Any, list[forms.BoundField]]]:
        groups = (
            (_("Campaign"), _ABOUT),
            (_("Looking for players"), _RECRUITING),
            (_("Pace"), _PACE),
            (_("Rules"), ("rule_", "skill_list", "knowledge_list")),
            (_("Limits for a new character"), ("limit_",)),
        )
        sections = [
            (title, [field for field in self if field.name.startswith(names)])
            for title, names in groups
        ]
        return [(title, fields) for title, fields in sections if fields]

    def cell_facts(self) -> Facts:
        return {name: fact for editor in self.lists for name, fact in editor.facts()}

    def typed(self) -> dict[str, Any]:
        typed, version = answered(self), sent.version(self.data)  # type: ignore[arg-type]
        for editor in self.lists:
            editor.gather(typed, version)
        for setting in self.choices:
            name = f"rule_{setting.name}"
            typed[name] = next(v for v, _label in setting.choices if str(v) == typed[name])
        return typed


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
