"""Wording for inbox news. It is passive, as Russian active verbs would need a gender."""

from datetime import datetime

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext, ngettext
from django.utils.translation import gettext_noop as _

from games.models import News, Reaction
from games.queries.roster import roster
from games.queries.sheet_labels import sheet_labels
from games.templatetags.changes import Wording
from games.templatetags.wording import SCENE_LINES, event_line, wait_label

LINES = {
    "sheet_approved": _("The sheet of %(hero)s is approved."),
    "sheet_returned": _("The sheet of %(hero)s is returned for changes."),
    "sheet_changed": _("The sheet of %(hero)s is changed: %(parts)s."),
    "sheet_converted": _(
        "Dice are now counted the other way, so the ratings of %(hero)s are converted. "
        "The chances stay."
    ),
    "rules_changed": _("The GM has changed the campaign's rules."),
    "sheet_deleted": _("The sheet of %(hero)s is deleted."),
    "took_away": _("The scene ends. %(hero)s: %(changes)s."),
    "granted": _("The GM grants something. %(hero)s: %(changes)s."),
    "taken_back": _("The GM takes something back. %(hero)s: %(changes)s."),
    "advance_approved": _("The advance is approved. %(hero)s: %(changes)s."),
    "advance_refused": _("%(hero)s: the advance is declined."),
    "stakes_changed": _("%(hero)s: what is at stake has changed."),
    "walked_in": SCENE_LINES["entered"],
    "scene_assigned": _("The scene is now yours to run."),
    "scene_taken": _("The scene is no longer yours alone to run."),
    "application_claimed": _("A GM has taken up your application."),
    "handed_over": _("%(hero)s is now yours to play."),
    "handed_away": _("%(hero)s is handed to another player."),
    "application_approved": _("Your application is approved, and the scene begins."),
    "application_returned": _("Your application is returned for changes."),
    "application_rejected": _("Your application is rejected."),
    "application_amended": _("Your application is amended."),
    "scene_opened": _("A scene with your character begins."),
    "scene_not_private": _("The scene is no longer private: others can read it."),
    "left_scene": _("%(hero)s leaves the scene."),
    "clue_changed": _("A clue that you found is corrected."),
    "handout_given": _("You are given a handout: “%(title)s”."),
    "handout_changed": _("The handout “%(title)s” is corrected."),
    "page_edited": _("A player has edited the page “%(title)s”."),
    "note_edited": _("Your note on the case board is edited. This is how it stood."),
    "note_deleted": _("Your note on the case board is deleted. This is how it stood."),
    "picture_deleted": _("A picture of yours is deleted."),
    "extended": _("The deadline is moved to %(until)s."),
    "missed": _("You missed a deadline: %(move)s."),
    "marked_away": _("You missed a deadline, and are marked as away until you act again."),
    "nudged": SCENE_LINES["nudged"],
    "mention": _("You are mentioned in an edited post."),
    "post_opened": _("A whisper is now open to you."),
    "named_in_move": _("You are mentioned in a declaration."),
    "post_hidden": _("A post of yours is hidden."),
    "post_restored": _("A post of yours is restored."),
    "report_upheld": SCENE_LINES["report_upheld"],
    "report_dismissed": SCENE_LINES["report_dismissed"],
    "admitted": _("Your request to join is approved. Now make your character."),
    "not_admitted": _("Your request to join is declined."),
    "now_gm": _("You are now the GM."),
    "now_co_gm": _("You are now a co-GM."),
    "now_player": _("You are now a player."),
    "now_spectator": _("You are now a spectator, with no characters."),
    "muted": _("A GM has muted you in this campaign, so you cannot write."),
    "unmuted": _("You can write again."),
    "removed": _("You are removed from the campaign."),
    "banned": _("You have been banned from this campaign."),
    "unbanned": _("Your ban is lifted."),
    "chat_gone": _("%(service)s no longer takes our messages, so the chat is disconnected."),
    "suspended": _("The site's owner has suspended a member. Nobody waits for them meanwhile."),
    "gm_suspended": _(
        "The site's owner has suspended the GM. The game goes on when that is lifted, or when the "
        "owner hands it to another GM."
    ),
    "gm_reinstated": _("The GM's suspension is lifted, and the game can go on."),
    "needs_gm": _("The only GM of this campaign is suspended. You can hand it to another member."),
    "new_gm": _("The site's owner has handed the campaign to a new GM."),
    "reinstated": _("The site's owner has lifted a member's suspension."),
    "sheet_filled": _("The sheet of %(hero)s is filled in. Look it over."),
    "hero_arrived": _("%(hero)s joins the campaign."),
    "claimed": _("A player has claimed %(hero)s."),
    "claim_undone": _("The claim to %(hero)s is undone: its imported posts and whispers go back."),
    "past_given": _("The imported posts and whispers of %(hero)s are now yours."),
    "oversee": _("The site's owner has opened the campaign's secrets for an hour."),
    "unlist": _("The campaign is taken off the site's front page."),
    "relist": _("The campaign may be on the site's front page again."),
}
_TRACK_LINES = {
    "set": _("%(hero)s: %(track)s %(before)s → %(after)s."),
    "refilled": _("%(hero)s: “%(track)s” refills, as “%(arc)s” begins."),
}


def news_line(news: News) -> SafeString:
    if news.kind == "event":
        return _event_line(news)
    if news.kind == "reacted":
        return escape(_reactions_line(news))
    if news.kind in ("missed", "marked_away") and news.entry:
        return format_html("{} {}", _own_line(news), _event_line(news))
    return _own_line(news)


def _reactions_line(news: News) -> str:
    others, name = news.values["people"] - 1, str(news.actor or gettext("A former player"))
    if others:
        name = ngettext("%(name)s and %(count)s other", "%(name)s and %(count)s others", others) % {
            "name": name,
            "count": others,
        }
    several = news.values["posts"] > 1
    line = (
        gettext("%(names)s liked your posts") if several else gettext("%(names)s liked your post")
    )
    return f"{Reaction.EMOJI[news.values['reaction']]} {line % {'names': name}}"


def _event_line(news: News) -> SafeString:
    assert news.entry is not None
    return event_line(news.entry, news.campaign.rules, roster(news.campaign).characters)


def _own_line(news: News) -> SafeString:
    values = dict(news.values)
    if "move" in values:
        values["move"] = gettext("“%s”") % wait_label(news.campaign.ruleset, values["move"])
    if news.character:
        values["hero"] = news.character.name
    if "parts" in values:
        labels = sheet_labels(news.campaign)
        parts = (labels[part].lower() for part in values["parts"].split() if part in labels)
        values["parts"] = ", ".join(parts) or "—"
    if "changes" in values:
        values["changes"] = Wording(news.campaign).in_a_line(values["changes"])
    track, _underscore, what = news.kind.rpartition("_")
    if "track" in values:
        values["track"] = sheet_labels(news.campaign).get(track, values["track"])
    if "until" in values:
        until = timezone.localtime(datetime.fromisoformat(values["until"]))
        values["until"] = date_format(until, "j E, H:i")
    escaped = {name: escape(value) for name, value in values.items()}
    line = news.campaign.rules.news.get(news.kind) or LINES.get(news.kind) or _TRACK_LINES[what]
    return mark_safe(escape(gettext(line)) % escaped)
