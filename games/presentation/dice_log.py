from dataclasses import dataclass

from django.utils.safestring import SafeString

from games.access.viewer import Viewer
from games.models import FaceCount
from games.presentation.filters import Filters, Selection, filters
from games.presentation.scene.entries import each_entry_html
from games.queries import timeline
from games.queries.dice_log import Tally, roll_entries, tallies
from games.templatetags.times import in_readers_zone

_FLOOR, _TALLEST_BAR, _FACE_WIDTH, _MARGIN = 100, 85, 20, 2


@dataclass(frozen=True)
class Bar:
    face: str
    count: int
    left: int
    top: int


@dataclass(frozen=True)
class Chart:
    sides: str
    total: int
    expected: float
    bars: tuple[Bar, ...]
    width: int
    expected_top: int

    @property
    def summary(self) -> str:
        counts = "; ".join(f"{bar.face} × {bar.count}" for bar in self.bars)
        return f"d{self.sides}: {counts}"


@dataclass(frozen=True)
class DiceLog:
    filters: Filters
    charts: tuple[Chart, ...]
    rolls: SafeString
    before: int | None


def dice_log_page(viewer: Viewer, selection: Selection) -> DiceLog:
    """Builds a page of the dice log. Its charts count all matching rolls, not just this page's."""
    entries = roll_entries(viewer, selection.scene, selection.character)
    earlier = entries.filter(seq__lt=selection.before) if selection.before else entries
    # Roll ids rise in timeline order, and sorting by them lets the database use an index.
    rows = earlier.order_by("-roll").values_list(*timeline.EntryHeader._fields)
    found = [timeline.EntryHeader(*row) for row in rows[: timeline.PAGE_SIZE + 1]]
    shown = found[: timeline.PAGE_SIZE]
    html = each_entry_html(viewer, shown)
    return DiceLog(
        filters=filters(viewer, selection),
        charts=tuple(map(_chart, tallies(viewer, selection.scene, selection.character))),
        rolls=in_readers_zone("".join(html[header.id] for header in shown)),
        before=shown[-1].seq if len(found) > len(shown) else None,
    )


def _chart(tally: Tally) -> Chart:
    def top(count: float) -> int:
        return _FLOOR - round(_TALLEST_BAR * count / max(tally.counts))

    is_fudge = tally.sides == FaceCount.FUDGE
    faces = "−0+" if is_fudge else [str(face + 1) for face in range(tally.sides)]
    bars = tuple(
        Bar(face=faces[index], count=count, left=index * _FACE_WIDTH + _MARGIN, top=top(count))
        for index, count in enumerate(tally.counts)
    )
    return Chart(
        sides="F" if is_fudge else str(tally.sides),
        total=tally.total,
        expected=tally.expected,
        bars=bars,
        width=len(bars) * _FACE_WIDTH,
        expected_top=top(tally.expected),
    )
