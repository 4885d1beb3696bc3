from dataclasses import dataclass

from games.actions.roles import role_facts
from games.models import Character, Report, Revision
from games.presentation.resent import Resent, resent
from games.presentation.sheets import Passage
from games.queries.sheet_labels import sheet_labels


@dataclass(frozen=True)
class SheetToJudge:
    passages: list[Passage]
    numbers: list[Passage]
    resent: Resent | None


def sheet_to_judge(character: Character) -> SheetToJudge:
    spec, labels = character.campaign.sheet, sheet_labels(character.campaign)

    def filled(*names: str) -> list[Passage]:
        every = (Passage(labels[name], character.sheet_value(spec, name)) for name in names)
        return [passage for passage in every if passage.text != ""]

    chosen = role_facts(character, labels) if spec.roles else {}
    role = (Passage(str(fact.label), str(fact.text)) for fact in chosen.values())
    prose = filled("appearance", "biography", "gear", *(t.key for t in spec.texts), "secret")
    return SheetToJudge(
        [*(passage for passage in role if passage.text), *prose],
        filled(*(t.size_key for t in spec.sized_tracks), *(stat.key for stat in spec.stats)),
        resent(character),
    )


def version_reported(report: Report) -> Revision | None:
    """The post as it stood when it was reported, if it has been edited since."""
    if not (report.entry.edited and report.entry.edited > report.created):
        return None
    return report.entry.revisions.filter(written__lte=report.created).order_by("written").last()
