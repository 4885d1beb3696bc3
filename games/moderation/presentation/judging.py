"""What a GM who must decide is shown of a sheet or a reported post, beyond the row itself."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.actions.characters import as_judged
from games.actions.facts import sheet_labels
from games.models import Character, Report, Revision
from games.presentation.sheets import Passage
from games.templatetags.changes import Difference, Wording


@dataclass(frozen=True)
class Resent:
    """A sheet that was returned, and has been sent again."""

    verdict: str
    changes: list[Difference]


@dataclass(frozen=True)
class SheetToJudge:
    passages: list[Passage]
    numbers: list[Passage]  # Its stats, and the sizes of its tracks.
    resent: Resent | None


def sheet_to_judge(character: Character) -> SheetToJudge:
    spec, labels = character.campaign.sheet, sheet_labels(character.campaign)

    def filled(*names: str) -> list[Passage]:
        every = (Passage(labels[name], character.sheet_value(spec, name)) for name in names)
        return [passage for passage in every if passage.text != ""]

    return SheetToJudge(
        filled("appearance", "biography", "gear", *(text.key for text in spec.texts), "secret"),
        filled(*(t.size_key for t in spec.sized_tracks), *(stat.key for stat in spec.stats)),
        resent(character),
    )


def resent(character: Character) -> Resent | None:
    if character.as_returned and character.status == Character.Status.SUBMITTED:
        return Resent(character.verdict, _changes(character))
    return None


def _changes(character: Character) -> list[Difference]:
    wording, changes = Wording(character.campaign), []
    for name, now in as_judged(character).items():
        if (before := character.as_returned.get(name, "")) == now:
            continue
        if name == "portrait":
            changes.append(Difference(_("Portrait"), "", _("changed")))
        else:
            changes += wording.differences(name, before, now)
    return changes


def version_reported(report: Report) -> Revision | None:
    """The post as it stood when it was reported, if it has been edited since."""
    if not (report.entry.edited and report.entry.edited > report.created):
        return None
    return report.entry.revisions.filter(written__lte=report.created).order_by("written").last()
