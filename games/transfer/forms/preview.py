import re
from datetime import date
from typing import Any
from zoneinfo import available_timezones

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language, gettext
from django.utils.translation import gettext_lazy as _

from games.forms.fields import LineField
from games.models import Import, Scene
from games.queries.roster import roster
from games.rules.names import name_key
from games.rules.registry import FOR_ANY_STORY, RULESETS
from games.transfer.importing.plans import (
    APPEND,
    EXISTING,
    LEAVE_OUT,
    PRIVATE,
    first_plan,
    first_title,
)
from games.transfer.sources.messages import HERO, NAME_ONLY, NARRATOR, NPC

# The import preview lists this many speakers. The rest get no character, only a name on posts.
MOST_SPEAKERS_SHOWN = 200
_NARRATORS = {"gm", "dm", "game master", "narrator", "гм", "мастер", "ведущий", "рассказчик"}
_TALK = re.compile(r"\b(?:ooc|off-?topic|флуд|оффтоп)", re.IGNORECASE)
_KINDS = {
    Scene.Status.OPEN.value: _("a scene under way"),
    PRIVATE: _("a private scene"),
    Scene.Status.CLOSED.value: _("a closed scene"),
    Scene.Status.TALK.value: _("table talk"),
    LEAVE_OUT: _("leave out"),
}
_ROLES = {
    HERO: _("a player's character"),
    NPC: _("an NPC"),
    NARRATOR: _("the narrator"),
    NAME_ONLY: _("only this name"),
    LEAVE_OUT: _("leave out"),
}


class PlanForm(forms.Form):
    def plan(self) -> dict[str, Any]:
        return dict(self.cleaned_data)


class ChatsForm(PlanForm):
    chats = forms.MultipleChoiceField(
        label=_("Which chats are the game?"),
        widget=forms.CheckboxSelectMultiple,
        help_text=_("This is a whole account. Nothing else in it will be kept."),
    )

    def __init__(self, data: Any, job: Import) -> None:
        super().__init__(data)
        chats = sorted(job.found["chats"].items(), key=lambda pair: -pair[1]["count"])
        listed = [(key, f"{chat['title']} · {chat['count']}") for key, chat in chats]
        self.fields["chats"].choices = listed  # type: ignore[attr-defined]


class OwnFileForm(PlanForm):
    title = LineField(label=_("Title"), max_length=120)

    def __init__(self, data: Any, job: Import) -> None:
        super().__init__(data, initial={"title": job.plan.get("title") or job.found["title"]})
        if job.campaign:
            del self.fields["title"]


class PostsForm(PlanForm):
    title = LineField(label=_("Title"), max_length=120)
    ruleset = forms.ChoiceField(
        label=_("Rule set"),
        initial=FOR_ANY_STORY,
        help_text=_("It cannot be changed later."),
        choices=lambda: [(key, gettext(rules.name)) for key, rules in RULESETS.items()],
    )
    language = forms.ChoiceField(label=_("Language of play"), choices=settings.LANGUAGES)

    def __init__(self, data: Any, job: Import) -> None:
        self.job, found = job, job.found
        self.first = first_plan(job, timezone.get_current_timezone_name(), timezone.localdate())
        # If an import failed and is being retried, prefill the form with what the GM chose before.
        is_answered = "threads" in job.plan
        self.first |= job.plan if is_answered else {}
        about = {"title": first_title(job), "language": get_language()}
        about |= job.plan.get("campaign", {})
        if is_answered:
            about["order"] = "month" if job.plan["month_first"] else "day"
        super().__init__(data, initial=about)
        if job.campaign:
            self.fields.clear()
        self.about_campaign = list(self.fields)
        self.about_dates = self._ask_about_dates(found["dates"])
        for place, thread in enumerate(found["threads"]):
            follows = gettext("more of “%(title)s”") % {"title": thread.get("home_title")}
            kinds = {APPEND: follows} if thread["home"] else {}
            chosen = self.first["threads"][thread["key"]]
            is_talk = chosen["kind"] == Scene.Status.OPEN and _TALK.search(chosen["title"])
            kind = Scene.Status.TALK.value if is_talk and not is_answered else chosen["kind"]
            self._add_row(f"thread-{place}", chosen["title"], 120, kinds | _KINDS, kind)
        roles = _ROLES | ({EXISTING: _("a character who is here already")} if job.campaign else {})
        for place, speaker in enumerate(found["speakers"][:MOST_SPEAKERS_SHOWN]):
            chosen = self.first["speakers"][speaker["key"]]
            narrates = chosen["role"] == HERO and name_key(chosen["name"]) in _NARRATORS
            role = NARRATOR if narrates and not is_answered else chosen["role"]
            self._add_row(f"speaker-{place}", chosen["name"], 80, roles, role)

    def _add_row(
        self, row: str, name: str, longest: int, choices: dict[str, Any], chosen: str
    ) -> None:
        label = _("Title") if row.startswith("thread") else _("Name here")
        self.fields[f"{row}-name"] = LineField(label=label, max_length=longest, initial=name)
        self.fields[f"{row}-as"] = forms.ChoiceField(
            label=_("Becomes"), choices=choices, initial=chosen
        )

    def _ask_about_dates(self, dates: dict[str, Any]) -> list[str]:
        asked: dict[str, forms.Field] = {}
        if dates["ambiguous"]:
            asked["order"] = forms.ChoiceField(
                label=gettext("What comes first in “%(date)s”?") % {"date": dates["ambiguous"]},
                widget=forms.RadioSelect,
                choices=(("day", _("The day")), ("month", _("The month"))),
            )
        if dates["zone"]:
            asked["zone"] = forms.ChoiceField(
                label=_("The time zone of its dates"),
                choices=[(zone, zone) for zone in sorted(available_timezones())],
                initial=self.first["zone"],
            )
        if dates["relative"]:
            asked["saved"] = forms.DateField(
                label=_("The day on which the pages were saved"),
                help_text=gettext("Some dates are like “%(date)s”.") % {"date": dates["relative"]},
                widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
                initial=self.first["saved"],
            )
        self.fields.update(asked)
        return list(asked)

    def clean_saved(self) -> date:
        saved: date = self.cleaned_data["saved"]
        if not date(1990, 1, 1) < saved <= timezone.localdate():
            raise forms.ValidationError(_("Choose today or an earlier day."))
        return saved

    def _rows(self, kind: str) -> list[tuple[dict[str, Any], forms.BoundField, forms.BoundField]]:
        listed = self.job.found[f"{kind}s"]
        rows = ((each, f"{kind}-{place}") for place, each in enumerate(listed))
        return [
            (each, self[f"{row}-name"], self[f"{row}-as"])
            for each, row in rows
            if f"{row}-as" in self.fields
        ]

    def threads(self) -> list[Any]:
        return self._rows("thread")

    def speakers(self) -> list[Any]:
        return self._rows("speaker")

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        named = ((gettext("Campaign"), self.about_campaign), (gettext("Dates"), self.about_dates))
        return [(title, [self[name] for name in names]) for title, names in named if names]

    def clean(self) -> None:
        """A speaker becomes an existing character only by choice, never because names match."""
        if self.errors:
            return
        cast = roster(self.job.campaign).characters.values() if self.job.campaign else ()
        self.known = {name_key(c.name): c.pk for c in cast if c.accepted}
        for _speaker, name, role in self.speakers():
            is_known, chosen = name_key(self.cleaned_data[name.name]) in self.known, role.data
            if chosen == EXISTING and not is_known:
                self.add_error(name.name, gettext("The campaign has no character of this name."))
            elif chosen in (HERO, NPC) and is_known:
                said = gettext(
                    "This name is taken. Give another, or choose “a character who is here already”."
                )
                self.add_error(name.name, said)
        for rows in (self.threads(), self.speakers()):
            if all(kind.data == LEAVE_OUT for _row, _name, kind in rows):
                raise forms.ValidationError(gettext("That would leave out everything."))

    def plan(self) -> dict[str, Any]:
        cleaned, plan = self.cleaned_data, self.first
        for thread, title, kind in self.threads():
            plan["threads"][thread["key"]] |= {"title": cleaned[title.name], "kind": kind.data}
        plan["speakers"] = {
            speaker["key"]: {
                "role": role.data,
                "name": cleaned[name.name],
                "character": self.known.get(name_key(cleaned[name.name])),
            }
            for speaker, name, role in self.speakers()
        }
        return plan | {
            "campaign": {name: cleaned[name] for name in self.about_campaign},
            "month_first": plan["month_first"] or cleaned.get("order") == "month",
            "zone": cleaned.get("zone", plan["zone"]),
            "saved": str(cleaned.get("saved", plan["saved"])),
        }
