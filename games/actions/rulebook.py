"""Editing the rules that a GM writes. Sheets lose no values, and past rolls stay as they are."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext

from games.actions import news
from games.actions.change import Change
from games.actions.refitting import refit_sheets
from games.actions.scene import play
from games.actions.versions import Fact, Facts
from games.models import Campaign, Character, Scene
from games.models.moderation import LogAction
from games.queries.numbered import has_own_numbers, shared_sheet_has_moved
from games.queries.roster import PROSE_FIELDS, roster
from games.rules import codec
from games.rules.refusal import Refusal
from games.rules.rulebook import RULEBOOK, Book, Page, Rulebook, Sheet, Translate, Typed
from games.rules.settings import Choice
from games.rules.state import SceneContext
from games.rules.translatable import Phrase, _


class Unconfirmed(Refusal):
    """Refuses a rules edit until the GM confirms its listed effects by sending back their hash."""

    def __init__(self, effects: Sequence[Phrase]) -> None:
        super().__init__("unconfirmed", _("Nothing is saved yet. This is what will change:"))
        self.effects, self.digest = effects, sha256(ascii(effects).encode()).hexdigest()[:16]


def rulebook_of(campaign: Campaign) -> Rulebook:
    assert campaign.rules.rulebook is not None
    return campaign.rules.rulebook


def in_language_of_play(campaign: Campaign) -> Translate:
    def translate(text: str) -> str:
        with translation.override(campaign.language):
            return gettext(text)

    return translate


def page_of(campaign: Campaign, part: str, typed: Typed | None) -> Page | None:
    book = campaign.chosen_settings[RULEBOOK]
    return rulebook_of(campaign).page(book, part, typed, in_language_of_play(campaign))


def facts_of(rests_on: object) -> Facts:
    return {"rules": Fact(gettext("Rules"), rests_on, gettext("changed"))}


def edit_rules(change: Change, part: str, typed: Typed) -> str:
    change.require_gm()
    page = page_of(change.campaign, part, typed)
    change.version.require_unchanged(facts_of(page.rests_on if page else None))
    if not (page and page.draft):
        raise Refusal("changed", _("The rules have changed meanwhile. Send the form again."))
    home = _save(change, page.draft, typed.get("confirmed", ""))
    return f"{home}#{page.anchor}" if page.anchor else home


def load_rules(change: Change, data: object, confirmed: str) -> str:
    change.require_gm()
    book = change.campaign.chosen_settings[RULEBOOK]
    return _save(change, rulebook_of(change.campaign).from_file(book, data), confirmed)


def _save(change: Change, book: Book, confirmed: str) -> str:
    campaign, home = change.campaign, reverse("rulebook", args=[change.campaign.pk])
    old_book, old_sheet = campaign.chosen_settings[RULEBOOK], campaign.sheet
    if book == old_book:
        return home
    sheets = _sheets(campaign)
    effects = rulebook_of(campaign).effects(old_book, book, sheets, _rolls_under_way(campaign))
    settings = rulebook_of(campaign).settings_for(book)
    effects += _on_settings(campaign, settings) if sheets else []
    if effects and (unseen := Unconfirmed(effects)).digest != confirmed:
        raise unseen
    campaign.rule_settings = {**campaign.rule_settings, **settings, RULEBOOK: book}
    campaign.save(update_fields=["rule_settings"])
    refit_sheets(change, old_sheet)
    change.log(LogAction.RULES, campaign)
    players = (c.player_id for c in roster(campaign).characters.values() if not c.is_npc)
    news.tell(change, players, "rules_changed", campaign.rules_url, replaces_earlier=True)
    play.catch_up_scenes(change)
    change.update_pages()
    return home


def _on_settings(campaign: Campaign, settings: dict[str, Any]) -> list[Phrase]:
    changed = [name for name, value in settings.items() if value != campaign.chosen_settings[name]]
    return [
        Phrase(
            _("%(field)s: %(value)s."),
            {"field": Phrase(each.label), "value": Phrase(dict(each.choices)[settings[each.name]])},
        )
        for each in campaign.rules.settings
        if isinstance(each, Choice) and each.name in changed
    ]


def _sheets(campaign: Campaign) -> list[Sheet]:
    """Leaves out drafts, which only their authors may see, and NPCs who were given no numbers."""
    sheets = [
        Sheet(c.name, c.tracks, c.texts, c.formulas, c.role, c.picks)
        for c in campaign.characters.exclude(status=Character.Status.DRAFT).defer(*PROSE_FIELDS)
        if not c.is_npc or has_own_numbers(campaign, c)
    ]
    if (shared := campaign.sheet.shared) and shared_sheet_has_moved(campaign):
        sheets.append(Sheet(shared.title, campaign.shared_tracks, {}, {}, is_shared=True))
    return sheets


def _rolls_under_way(campaign: Campaign) -> int:
    nobody = SceneContext(campaign.ruleset, 0, {})
    stored = campaign.scenes.filter(status=Scene.Status.OPEN).values_list("play", flat=True)
    return sum(campaign.rules.rolls_under_way(codec.load(nobody, each)) for each in stored)
