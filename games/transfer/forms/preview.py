from dataclasses import dataclass
from datetime import date
from typing import Any

from django import forms
from django.conf import settings
from django.utils import timezone
from django.utils.translation import get_language, gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from games.forms.fields import LineField
from games.models import Import, Scene
from games.rules.names import name_key
from games.rules.registry import FOR_ANY_STORY, RULESETS
from games.transfer.importing.plans import (
    APPEND,
    EXISTING,
    LEAVE_OUT,
    PRIVATE,
    cast_of,
    first_plan,
    first_title,
    lookalikes,
)
from games.transfer.presentation.days import days_of
from games.transfer.sources.dates import zone_names
from games.transfer.sources.messages import HERO, NAME_ONLY, NARRATOR, NPC

KINDS = {
    Scene.Status.OPEN.value: _("a scene under way"),
    PRIVATE: _("a private scene"),
    Scene.Status.CLOSED.value: _("a closed scene"),
    Scene.Status.TALK.value: _("table talk"),
    LEAVE_OUT: _("leave out"),
}
ROLES = {
    HERO: _("a player's character"),
    NPC: _("an NPC"),
    NARRATOR: _("the narrator"),
    NAME_ONLY: _("only this name"),
    LEAVE_OUT: _("leave out"),
}


def kinds_for(thread: dict[str, Any]) -> dict[str, Any]:
    more = gettext("more of “%(title)s”")
    if thread["home_is_private"]:
        more = gettext("more of “%(title)s”, which is private")
    return ({APPEND: more % {"title": thread["home_title"]}} if thread["home"] else {}) | KINDS


def roles_for(job: Import) -> dict[str, Any]:
    return ROLES | ({EXISTING: _("a character who is here already")} if job.campaign else {})


@dataclass(frozen=True)
class Row:
    """A thread or a speaker in the preview."""

    found: dict[str, Any]
    name: forms.BoundField
    kind: forms.BoundField
    extra: forms.BoundField | None  # A thread's place in the story, or a speaker's offer to join.

    @property
    def days(self) -> str:
        return days_of(self.found)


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
        self._ask_about_threads(found["threads"])
        self._ask_about_speakers(found["speakers"])

    def _ask_about_threads(self, threads: list[dict[str, Any]]) -> None:
        order = self.first["order"] or [thread["key"] for thread in threads]
        for place, thread in enumerate(threads):
            chosen, row = self.first["threads"][thread["key"]], f"thread-{place}"
            self._add_row(row, chosen["title"], 120, kinds_for(thread), chosen["kind"])
            if len(threads) > 1:
                self.fields[f"{row}-place"] = forms.IntegerField(
                    label=pgettext_lazy("of scenes", "Order"),
                    required=False,
                    min_value=0,
                    initial=order.index(thread["key"]) + 1,
                )

    def _ask_about_speakers(self, speakers: list[dict[str, Any]]) -> None:
        self.cast, self.lookalikes = cast_of(self.job), lookalikes(self.job)
        answers, roles = self.first["speakers"], roles_for(self.job)
        for place, speaker in enumerate(speakers[: len(answers)]):
            chosen, row = answers[speaker["key"]], f"speaker-{place}"
            self._add_row(row, chosen["name"], 80, roles, chosen["role"])
            if other := self.lookalikes.get(speaker["key"]):
                name = self.cast[other] if isinstance(other, int) else answers[other]["name"]
                label = gettext("The same person as %(name)s") % {"name": name}
                self.fields[f"{row}-same"] = forms.BooleanField(
                    label=label, required=False, widget=forms.CheckboxInput({"value": str(other)})
                )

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
                choices=[(zone, zone) for zone in sorted(zone_names())],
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

    def _rows(self, kind: str, extra: str) -> list[Row]:
        rows = ((each, f"{kind}-{n}") for n, each in enumerate(self.job.found[f"{kind}s"]))
        return [
            Row(each, self[f"{row}-name"], self[f"{row}-as"], self._if_asked(f"{row}-{extra}"))
            for each, row in rows
            if f"{row}-as" in self.fields
        ]

    def _if_asked(self, name: str) -> forms.BoundField | None:
        return self[name] if name in self.fields else None

    def threads(self) -> list[Row]:
        return self._rows("thread", "place")

    def speakers(self) -> list[Row]:
        return self._rows("speaker", "same")

    def sections(self) -> list[tuple[str, list[forms.BoundField]]]:
        named = ((gettext("Campaign"), self.about_campaign), (gettext("Dates"), self.about_dates))
        return [(title, [self[name] for name in names]) for title, names in named if names]

    def clean(self) -> None:
        """A speaker becomes an existing character only by choice, never because names match."""
        if self.errors:
            return
        self.known = {name_key(name): pk for pk, name in self.cast.items()}
        for row in self.speakers():
            if row.extra is not None and self._answer(row.extra):
                # A character who has come since the page was shown may be a closer match.
                if self.data[row.extra.name] != str(self.lookalikes[row.found["key"]]):
                    said = gettext("The characters have changed meanwhile. Check this name again.")
                    self.add_error(row.extra.name, said)
                continue
            is_known, chosen = name_key(self._answer(row.name)) in self.known, row.kind.data
            if chosen == EXISTING and not is_known:
                self.add_error(
                    row.name.name, gettext("The campaign has no character of this name.")
                )
            elif chosen in (HERO, NPC) and is_known:
                said = gettext(
                    "This name is taken. Give another, or choose “a character who is here already”."
                )
                self.add_error(row.name.name, said)
        for rows in (self.threads(), self.speakers()):
            if all(row.kind.data == LEAVE_OUT for row in rows):
                raise forms.ValidationError(gettext("That would leave out everything."))

    def _answer(self, field: forms.BoundField | None) -> Any:
        return None if field is None else self.cleaned_data[field.name]

    def _speakers_chosen(self) -> dict[str, dict[str, Any]]:
        chosen: dict[str, dict[str, Any]] = {}
        for row in self.speakers():
            key, role, name = row.found["key"], row.kind.data, self._answer(row.name)
            other = self.lookalikes[key] if self._answer(row.extra) else None
            if isinstance(other, int):
                role, name = EXISTING, self.cast[other]
            elif other:
                role, name = chosen[other]["role"], chosen[other]["name"]
            chosen[key] = {"role": role, "name": name, "character": self.known.get(name_key(name))}
        return chosen

    def _order_chosen(self) -> list[str]:
        """A thread that is given another's number pushes that one aside, towards its old place."""
        places = {}
        for shown, row in enumerate(self.threads(), start=1):
            asked = self._answer(row.extra)
            places[row.found["key"]] = (shown, 0) if asked is None else (asked, asked - shown)
        order = sorted(places, key=places.__getitem__)
        return [] if order == list(places) else order

    def plan(self) -> dict[str, Any]:
        cleaned, plan = self.cleaned_data, self.first
        for row in self.threads():
            answers = {"title": self._answer(row.name), "kind": row.kind.data}
            plan["threads"][row.found["key"]] |= answers
        return plan | {
            "order": self._order_chosen(),
            "speakers": self._speakers_chosen(),
            "campaign": {name: cleaned[name] for name in self.about_campaign},
            "month_first": plan["month_first"] or cleaned.get("order") == "month",
            "zone": cleaned.get("zone", plan["zone"]),
            "saved": str(cleaned.get("saved", plan["saved"])),
        }
