from typing import TypeVar

Row = TypeVar("Row")


def shift(rows: list[Row], row: Row, up: bool) -> None:
    """Moves a row one place up or down its list. At either end it stays where it is."""
    place = rows.index(row)
    rows.insert(max(0, place - 1 if up else place + 1), rows.pop(place))
