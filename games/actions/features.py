"""A feature that a campaign has turned off comes on when something is made with it."""

from games.actions.change import Change


def turn_on_clues(change: Change) -> None:
    if not change.campaign.has_clues:
        change.campaign.has_clues = True
        change.campaign.save(update_fields=["has_clues"])
        change.update_pages()
