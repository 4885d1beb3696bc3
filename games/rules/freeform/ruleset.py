from games.rules.refusal import Refusal
from games.rules.rounds.ruleset import RoundRuleSet
from games.rules.ruleset import Rule
from games.rules.settings import Column, Row, Rows
from games.rules.sheet import SheetSpec, TextSpec
from games.rules.state import Settings
from games.rules.tracks import TrackSpec
from games.rules.translatable import Verbatim, _

ANY_NUMBER = range(-99_999, 100_000)

COUNTERS = Rows(
    "counters",
    _("Counters"),
    _("Name of the counter"),
    columns=(
        Column("start", _("Starts at"), ANY_NUMBER),
        Column("most", _("At most"), range(1, ANY_NUMBER.stop)),
    ),
    note=_(
        "Numbers on every sheet, such as health or coins, which players keep for themselves. "
        "Clear a name to take it off the sheets; type it again, and its numbers come back."
    ),
)
FIELDS = Rows(
    "fields",
    _("Fields"),
    _("Name of the field"),
    note=_("Lines of text on every sheet, such as a trade or a fear."),
)


def _counter(row: Row) -> TrackSpec:
    most = row["most"]
    return TrackSpec(
        f"counter{row['id']}",
        Verbatim(row["name"]),
        range(most + 1) if most else ANY_NUMBER,
        start=row["start"] or 0,
        shows_size=bool(most),
        players_set=True,
    )


class Freeform(RoundRuleSet):
    key = "freeform"
    name = _("Freeform")
    summary = _("Any story. No skills and no checks: you write, and roll dice when you want to.")
    settings = (COUNTERS, FIELDS)
    reference = (
        Rule(
            "H1",
            _("Sheets"),
            _(
                "A sheet is a name and prose. The GM may add counters and fields to every sheet, "
                "under Settings. A player taps their own counters, on the sheet or in the scene, "
                "and the scene notes each change."
            ),
        ),
        Rule(
            "free-rolls",
            _("Dice"),
            _(
                "Nothing has to be rolled. When you want chance to decide, add a free roll to "
                "your post, such as 2d6+1. What it means is for the table to agree."
            ),
        ),
    )

    def sheet_for(self, settings: Settings) -> SheetSpec:
        counters, fields = (Rows.in_use(settings[rows.name]) for rows in (COUNTERS, FIELDS))
        return SheetSpec(
            tracks=tuple(map(_counter, counters)),
            texts=tuple(TextSpec(f"field{row['id']}", Verbatim(row["name"])) for row in fields),
        )

    def vet_settings(self, settings: Settings) -> None:
        for counter in self.sheet_for(settings).tracks:
            if counter.start not in counter.values:
                raise Refusal(
                    "out_of_range",
                    _("“%(name)s” must start between 0 and %(most)s."),
                    name=counter.label,
                    most=counter.values[-1],
                )
