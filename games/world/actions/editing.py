from typing import Any

from games.actions.change import Change
from games.actions.indexing import index_text
from games.actions.names import keep_name
from games.kinds import kind_of
from games.markup.prose import render_page


def check_merged(change: Change, row: Any, edits: dict[str, Any], **typed: str | None) -> None:
    """Refuses a text that exceeds the markup's limits after two people's edits were merged."""
    texts = {name: edits.get(name, getattr(row, name)) for name in typed}
    change.render_unlocked(*texts.values())
    for name, text in texts.items():
        if text not in (getattr(row, name), typed[name]):
            render_page(text)


def save_edits(change: Change, row: Any, edits: dict[str, Any]) -> None:
    """Saves and indexes a row that has a name, keeping its old name for [[links]]."""
    keep_name(row, edits.get(kind_of(row).title))
    for name, value in {"campaign": change.campaign, **edits}.items():
        setattr(row, name, value)
    row.save()
    index_text(change, row)
