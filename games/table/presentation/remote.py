from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile

from django.urls import reverse

from games.access.viewer import Viewer
from games.access.visibility import scene_entries
from games.actions.scene.move_facts import move_facts
from games.actions.versions import version_of
from games.clocks.presentation import KeptClock, clockwork
from games.models import Campaign, Entry, Scene
from games.models.labels import translated
from games.presentation.scene import situation
from games.presentation.scene.cards import Card, all_cards
from games.presentation.scene.entries import EntryView, Presenter
from games.queries.snapshot import SceneSnapshot, scene_snapshot
from games.rules import engine
from games.rules.frame.conflict import Start
from games.rules.frame.narration import Narrate
from games.rules.frame.open_phase import Declare, Lock, SetTerms
from games.rules.frame.steps import CONFLICT_ENDS, STARTS
from games.rules.move_forms import shortcut
from games.rules.moves import Tap
from games.table.presentation.beats import worth_playing
from games.table.presentation.screens import ExhibitChoice, exhibit_choice
from games.table.queries import current_exhibit

RECENT_ENTRIES = 15
_FRESH_STARTS = (*STARTS, "declared")


@dataclass(frozen=True)
class Control:
    """A move's buttons, or a link to its full form if the move takes more than one tap."""

    id: str
    name: str
    caption: str
    card_url: str
    action: str = ""
    field: str = ""
    taps: tuple[Tap, ...] = ()
    hidden: tuple[tuple[str, object], ...] = ()
    warning: str = ""


@dataclass(frozen=True)
class Row:
    seat: situation.Seat
    controls: list[Control]


@dataclass(frozen=True)
class Remote:
    scene_id: int
    title: str
    is_on: bool  # Whether the scene is under way and is being played in person.
    situation: situation.Situation
    rows: list[Row]
    lately: list[EntryView]
    rewind_url: str
    next: Control | None
    cancels: list[Control]
    narrators: list[str]  # Names of the heroes who owe narration. An empty name is the GM.
    needs_goal: bool
    exhibit: ExhibitChoice | None
    # The clocks on the GM's phone remote omit secret ones, as players can see that phone.
    clocks: list[KeptClock]


def _form_fields(values: Iterable[tuple[str, object]]) -> tuple[tuple[str, object], ...]:
    listed = ((name, v if isinstance(v, list | tuple) else [v]) for name, v in values)
    return tuple((name, v) for name, each in listed for v in each if v is not False)


def _card_url(scene: Scene, card: Card) -> str:
    return f"{scene.get_absolute_url()}?open={card.id}#now"


def _control(scene: Scene, snapshot: SceneSnapshot, card: Card) -> Control:
    card_url = _card_url(scene, card)
    quick = shortcut(snapshot.play, card.option) if card.option else None
    if not (card.option and quick):
        caption = " · ".join(filter(None, (card.label, card.about)))
        return Control(card.id, card.name, caption, card_url)
    version = version_of(move_facts(snapshot, card.option))
    values = {**quick.values, **card.hidden, "version": version}
    return Control(
        id=f"{card.id}-{card.edition}",
        name=card.name,
        caption=" · ".join(filter(None, (card.about, translated(quick.caption)))),
        card_url=card_url,
        action=reverse("remote_move", args=[scene.pk, card.name]),
        field=quick.field,
        taps=quick.taps,
        hidden=_form_fields(values.items()),
        warning=translated(quick.warning),
    )


def _of_hero(scene: Scene, snapshot: SceneSnapshot, cards: list[Card]) -> list[Control]:
    moves, conflict = engine.move_types(snapshot.play.context.ruleset), snapshot.play.conflict
    # Hide the move to declare until the GM sets the step's terms, as that cancels declarations.
    early = Declare.kind if conflict and not conflict.terms else None
    cards = [card for card in cards if card.option and card.name not in (Narrate.kind, early)]
    if due := next((card for card in cards if card.option and card.option.awaited), None):
        beside = [card for card in cards if moves[card.name].beside == due.name]
        return [_control(scene, snapshot, card) for card in (due, *beside)]
    return [control for card in cards if (control := _control(scene, snapshot, card)).taps][:1]


def _next_card(snapshot: SceneSnapshot, cards: list[Card]) -> Card | None:
    own = [card for card in cards if not card.character]
    narration = next((card for card in cards if card.name == Narrate.kind), None)
    due = next((card for card in own if card.awaited and card.name != Narrate.kind), None)
    if (conflict := snapshot.play.conflict) is None:
        return due or narration or next((card for card in own if card.name == Start.kind), None)
    declared = any(part.declared for part in conflict.parts)
    return due or next((card for card in own if card.name == Lock.kind and declared), None)


def _lately(campaign: Campaign, scene: Scene) -> list[EntryView]:
    """A scene's latest roll and outcome, without secrets, as players may see the GM's phone."""
    table = Viewer(campaign, is_table=True)
    entries = scene_entries(table, scene).select_related("roll", "author").defer("body", "html")
    recent = entries.order_by("-seq")[:RECENT_ENTRIES]
    current = takewhile(lambda entry: entry.data.get("event") not in _FRESH_STARTS, recent)
    played = worth_playing(campaign.rules, list(current))
    roll = [entry for entry in played if entry.kind == Entry.Kind.ROLL][:1]
    ending = [entry for entry in played if entry.data.get("event") in CONFLICT_ENDS][:1]
    return Presenter(table).present(list(dict.fromkeys(roll + played[:1] + ending)))


def remote(viewer: Viewer, scene: Scene) -> Remote:
    campaign = viewer.campaign
    snapshot = scene_snapshot(campaign, scene)
    cards = all_cards(viewer, scene, snapshot, [])
    rows = []
    for seat in situation.cast(campaign, snapshot).seats:
        if seat.hero:
            own = [c for c in cards if c.character and c.character.pk == seat.character.pk]
            rows.append(Row(seat, _of_hero(scene, snapshot, own)))
    moves = engine.move_types(campaign.ruleset)
    card, exhibit = _next_card(snapshot, cards), current_exhibit(campaign)
    kept = clockwork(viewer, scene)
    owing = dict.fromkeys(seat for debt in snapshot.play.debts for seat in debt.seats)
    rewinds = (_card_url(scene, c) for c in cards if c.option and moves[c.name].rewinds)
    cancels = [c for c in cards if c.name == "cancel_check" and not c.character and c is not card]
    return Remote(
        scene_id=scene.pk,
        title=str(scene),
        is_on=scene.is_open and campaign.in_person,
        situation=situation.situation(campaign, scene, snapshot),
        rows=rows,
        lately=_lately(campaign, scene),
        rewind_url=next(rewinds, ""),
        next=_control(scene, snapshot, card) if card else None,
        cancels=[_control(scene, snapshot, c) for c in cancels],
        narrators=[str(snapshot.roster.characters.get(seat, "")) for seat in owing],
        needs_goal=bool(card and card.name == SetTerms.kind and not snapshot.play.context.has_goal),
        exhibit=exhibit_choice(exhibit) if exhibit else None,
        clocks=[clock for clock in kept.clocks if not clock.secret] if kept else [],
    )
