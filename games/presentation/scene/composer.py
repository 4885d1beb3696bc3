from dataclasses import dataclass
from typing import NamedTuple

from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from games.access.viewer import Viewer
from games.actions.drafts import card_id
from games.actions.scene import post_texts, posts
from games.actions.versions import version_of
from games.forms import sent
from games.models import Scene
from games.presentation.people import Person, person
from games.presentation.scene.addressing import Addressing, addressing, owing
from games.presentation.scene.moves import CardLink
from games.presentation.scene.typed import SavedDraft, TypedForm, Values
from games.queries.snapshot import SceneSnapshot
from games.rules import engine
from games.rules.frame import posting
from games.rules.moves import Option
from games.rules.notation.preview import Readings
from games.rules.state import GM, GM_FIRST, Debt
from games.templatetags.wording import word


@dataclass(frozen=True)
class Preview:
    html: SafeString
    ooc_html: SafeString
    note_html: SafeString
    rolls: tuple[str, ...]


def preview(viewer: Viewer, scene: Scene, post: posts.NewPost) -> Preview:
    text = post.text.in_scene(viewer.campaign, scene)
    character = post_texts.voice(viewer, scene, post.character)
    rolls = post.roll.read(viewer.campaign, character) if post.roll else []
    return Preview(
        mark_safe(text.body.html),
        mark_safe(text.ooc.html),
        mark_safe(text.gm_note.html),
        tuple(f"{roll.label} · {roll.formula}" for roll in rolls),
    )


class Occasion(NamedTuple):
    """All that the composer takes from the state of play, so that other moves leave it cached."""

    next_up: tuple[int, ...]  # The heroes whom a GM's post would await.
    debts: tuple[Debt, ...]
    checks: tuple[Option, ...]
    owing: tuple[int, ...]


def occasion(viewer: Viewer, snapshot: SceneSnapshot) -> Occasion:
    play, seats = snapshot.play, posts.seats_of(viewer, snapshot)
    kinds = engine.move_types(play.context.ruleset)
    leads = GM in seats and snapshot.is_open and not posting.are_resting(play)
    heroes = posting.answerers(play) if leads and posting.way_of(play) == GM_FIRST else []
    return Occasion(
        tuple(hero for hero in heroes if hero not in seats and not play.heroes[hero].away),
        posts.debts_of(viewer, snapshot),
        tuple(
            option
            for option in snapshot.options
            if option.seat in seats and kinds[option.kind].brings_dice and not option.unlisted
        ),
        owing(viewer, snapshot),
    )


@dataclass(frozen=True)
class Chip:
    """A box that starts ticked."""

    value: int
    label: str
    ticked: bool
    face: Person | None = None


@dataclass(frozen=True, kw_only=True)
class Composer:
    scene_id: int
    campaign_id: int
    rules_url: str
    is_gm: bool
    address: Addressing
    prompt: str
    next_up: tuple[Chip, ...]
    narrating: tuple[Chip, ...]
    checks: tuple[CardLink, ...]
    readings: Readings
    version: str
    values: Values
    error: str
    preview: Preview | None
    draft: SavedDraft


def _chip(values: Values, name: str, value: int, label: str, face: Person | None = None) -> Chip:
    was_offered = sent.offer(name, value) in values.get("offered", ())
    return Chip(value, label, str(value) in values.get(name, ()) or not was_offered, face)


def _narrations(viewer: Viewer, snapshot: SceneSnapshot, values: Values) -> tuple[Chip, ...]:
    rules, chips = viewer.campaign.rules, []
    for seat in posts.seats_of(viewer, snapshot):
        if topics := posts.topics_owed(snapshot, seat):
            label = ", ".join(word(rules, "topic", topic) for topic in topics)
            chips.append(_chip(values, "narrating", seat, label))
    return tuple(chips)


def _checks(snapshot: SceneSnapshot, options: tuple[Option, ...]) -> tuple[CardLink, ...]:
    """Links to the cards by which this game's own rules roll dice."""
    play, links = snapshot.play, []
    rules, kinds = engine.rules_of(play), engine.move_types(play.context.ruleset)
    several = len({option.seat for option in options}) > 1
    for option in options:
        whose = str(snapshot.roster.characters.get(option.seat, "")) if several else ""
        taps = rules.sheet_taps(play, option.seat) if option.seat != GM else []
        named = [(tap.option, tap.label) for tap in taps if tap.option.kind == option.kind]
        for each, label in named or [(option, _(kinds[option.kind].label))]:
            links.append(CardLink(card_id(each.kind, each.seat, each.target_id), label, whose))
    return tuple(links)


def _prompt(scene: Scene, usual: Person | None, narrating: tuple[Chip, ...]) -> str:
    if narrating:
        return f"{_('Yours to tell')}: {narrating[0].label}"
    if usual:
        return _("What does %(name)s do?") % {"name": usual.name}
    return _("What happens next?") if scene.is_open else _("Your post")


def composer(
    viewer: Viewer,
    scene: Scene,
    snapshot: SceneSnapshot,
    typed: TypedForm | None = None,
    draft: SavedDraft | None = None,
) -> Composer | None:
    if not posts.may_post(viewer, scene):
        return None
    draft = draft or SavedDraft()
    typed = typed or TypedForm("post", draft.values)
    values, characters, now = typed.values, snapshot.roster.characters, occasion(viewer, snapshot)
    address = addressing(viewer, scene, snapshot, values)
    narrating = _narrations(viewer, snapshot, values)
    faces = (person(characters[hero]) for hero in now.next_up)
    speaker = characters[address.face.pk] if address.face else None
    facts = posts.audience_facts(viewer.campaign, scene) | posts.narration_facts(viewer, snapshot)
    return Composer(
        scene_id=scene.pk,
        campaign_id=scene.campaign_id,
        rules_url=viewer.campaign.rules_url,
        is_gm=viewer.is_gm,
        address=address,
        prompt=_prompt(scene, address.usual, narrating),
        next_up=tuple(_chip(values, "turn_to", face.pk, face.name, face) for face in faces),
        narrating=narrating,
        checks=_checks(snapshot, now.checks),
        readings=Readings("", offered=tuple(speaker.formulas if speaker else ())),
        version=version_of(facts),
        values=values,
        error=typed.error,
        preview=preview(viewer, scene, typed.preview) if typed.preview else None,
        draft=draft,
    )
