from dataclasses import dataclass

from django.utils.translation import gettext as _

from games.actions.characters import as_judged
from games.models import Character
from games.templatetags.changes import Difference, Wording


@dataclass(frozen=True)
class Resent:
    verdict: str
    changes: list[Difference]


def resent(character: Character) -> Resent | None:
    if character.as_returned and character.status == Character.Status.SUBMITTED:
        return Resent(character.verdict, _changes(character))
    return None


def _changes(character: Character) -> list[Difference]:
    wording, changes = Wording(character.campaign), []
    for name, current in as_judged(character).items():
        if (before := character.as_returned.get(name, "")) == current:
            continue
        if name == "portrait":
            changes.append(Difference(_("Portrait"), "", _("changed")))
        else:
            changes += wording.differences(name, before, current)
    return changes
