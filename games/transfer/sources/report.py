from typing import Any

from games.rules.translatable import _

MOST_PLACES = 100  # An import's report lists this many examples of each reason for skipping.
# The reasons for which a message does not become a post. Each such message has exactly one.
OF_MESSAGES = {
    "notice": _("Adverts and system notices, such as someone joining, are left out"),
    "empty": _("Messages with no text or picture are left out"),
    "twice": _("Posts that are in the files twice come once"),
    "joined": _("Messages that continue a long post are joined to it"),
    "known": _("Posts that were imported before are left out"),
    "unwanted": _("Posts that you chose to leave out"),
    "mechanics": _("Rolls and events come only into a new campaign"),
}
REASONS = OF_MESSAGES | {
    "unread": _("Messages or attachments of a kind that we cannot read are left out"),
    "file": _("Files that hold no posts are left out"),
    "column": _("A table's other columns are left out"),
    "attachment": _("Stickers, polls, and files that are not pictures are left out"),
    "embed": _("Videos and other embedded pages are kept as links, where they have an address"),
    "preview": _("Previews of links are left out, and the links stay"),
    "reactions": _("Posts come without their reactions"),
    "reply": _("Replies to a post that is not in their thread's files come without its quote"),
    "no_spoiler": _("Spoilers that were saved without their text are empty. Save the page as HTML"),
    "no_picture": _("Pictures that are not among the files are left out, or kept as links"),
    "bad_picture": _("Pictures that are damaged or too large are left out"),
    "gif": _("GIFs come as still pictures"),
    "no_room": _("Pictures for which the campaign has no room are left out"),
    "no_date": _("Posts whose dates cannot be read take the date of the one before"),
    "hidden": _("Text that was hidden at the source is for the GMs only"),
    "split": _("Posts that are too long are cut into several"),
    "conflict": _("A conflict or a round under way comes only with the archive"),
    "public": _("The campaign is private and has no free seats, until you change its settings"),
    "exists": _("Pages and characters whose names the campaign has already are left out"),
    "other_rules": _("The numbers on these sheets are for other rules, and are left out"),
    "rules_taken": _("The campaign now plays by the adventure's rules"),
    "own_rules": _(
        "The campaign keeps its own rules. To play by the adventure's, start a new campaign from it"
    ),
    "no_rules": _("This adventure was saved without its rules. Ask its author for the rules file"),
}
# These are said of the import as a whole, so their lines show no count.
UNCOUNTED = ("public", "rules_taken", "own_rules", "no_rules")
Report = dict[str, dict[str, Any]]
"""An import's report: for each reason, a `count` and the first few `places` where it arose."""


def note(report: Report, reason: str, where: str = "", count: int = 1) -> None:
    if count:
        line = report.setdefault(reason, {"count": 0, "places": []})
        line["count"] += count
        if where and len(line["places"]) < MOST_PLACES:
            line["places"].append(where)


def messages_reported(report: Report) -> int:
    return sum(line["count"] for reason, line in report.items() if reason in OF_MESSAGES)
