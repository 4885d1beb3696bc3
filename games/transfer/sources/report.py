from typing import Any

from games.rules.translatable import _

MOST_PLACES = 100  # An import's report lists this many examples of each reason for skipping.
REASONS = {
    "notice": _("System notices, such as someone joining, are left out"),
    "empty": _("Messages with no text or picture are left out"),
    "twice": _("Posts that are in the files twice come once"),
    "known": _("Posts that were imported before are left out"),
    "unwanted": _("Posts that you chose to leave out"),
    "mechanics": _("Rolls and events come only into a new campaign"),
    "file": _("Files that hold no posts are left out"),
    "attachment": _("Stickers, polls, and files that are not pictures are left out"),
    "no_picture": _("Pictures that are not among the files are left out, or kept as links"),
    "bad_picture": _("Pictures that are damaged or too large are left out"),
    "no_room": _("Pictures for which the campaign has no room are left out"),
    "no_date": _("Posts whose dates cannot be read take the date of the one before"),
    "hidden": _("Text that was hidden at the source is for the GMs only"),
    "split": _("Posts that are too long are cut into several"),
    "conflict": _("A conflict or a round under way comes only with the archive"),
    "public": _("The campaign is private and has no free seats, until you change its settings"),
    "exists": _("Pages and NPCs whose names the campaign has already are left out"),
    "other_rules": _("The numbers on NPCs' sheets are of another rule set, and are left out"),
}
Report = dict[str, dict[str, Any]]
"""An import's report: for each reason, a `count` and the first few `places` where it arose."""


def note(report: Report, reason: str, where: str = "", count: int = 1) -> None:
    if count:
        line = report.setdefault(reason, {"count": 0, "places": []})
        line["count"] += count
        if where and len(line["places"]) < MOST_PLACES:
            line["places"].append(where)
