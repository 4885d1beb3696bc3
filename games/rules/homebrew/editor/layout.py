"""The fields of each page of the rules editor, with their limits. The file has the same fields."""

from collections.abc import Iterable

from games.rules.dice import COUNT, HIGHEST, SUM, UNDER
from games.rules.homebrew import checks
from games.rules.homebrew.choosing import DIFFICULTIES
from games.rules.homebrew.definition import (
    EACH_CHAPTER,
    EACH_SCENE,
    NEVER,
    SHARED,
    Definition,
    Entry,
    in_use,
)
from games.rules.homebrew.editor.blanks import (
    LONGEST_FORMULA,
    LONGEST_NAME,
    Blank,
    Fold,
    Part,
    Rows,
)
from games.rules.translatable import Verbatim, _

MOST_STATS, MOST_GROUPS, MOST_ROLES, MOST_CHECKS, MOST_OUTCOMES = 100, 12, 12, 80, 10
MOST_IN_A_LIST = 12  # Tracks, fields, a role's talents, or the lines to choose from.
ANY, ANY_DERIVED = "*", "="
DICE = (*(f"d{sides}" for sides in (2, 3, 4, 6, 8, 10, 12, 20, 100)), checks.FUDGE)
_RATINGS, _RESULTS = range(-100, 101), range(-999, 1000)
Choices = tuple[tuple[str, str], ...]

NAME = Blank("name", _("Title"), longest=LONGEST_NAME)


def _formula(key: str, label: str, hint: str = "", default: str = "") -> Blank:
    return Blank(key, label, default, LONGEST_FORMULA, hint=hint, one_line=True)


def _named(entries: Iterable[Entry]) -> Choices:
    return tuple((entry.name, Verbatim(entry.name)) for entry in in_use(entries))


_RANGE = (
    Blank("low", _("Lowest"), 0, values=_RATINGS),
    Blank("high", _("Highest"), 3, values=_RATINGS),
)
_USUAL = Blank("usual", _("Usual"), None, values=_RATINGS)
_DERIVED = _formula(
    "formula",
    _("Derived from other stats"),
    _("Such as (Strength - 10) / 2, max(Wits, Charm) or count(a group)."),
)


def _stats(*parts: Part) -> Rows:
    return Rows("stats", _("Add a stat"), MOST_STATS, (NAME, *_RANGE, *parts), ("low", "high"))


def _tracks(*refills: tuple[str, str]) -> Rows:
    return Rows(
        "tracks",
        _("Add a track"),
        MOST_IN_A_LIST,
        (
            NAME,
            Blank("size", _("Size"), 6, values=range(1, 1000)),
            Blank(
                "starts",
                _("At first"),
                "empty",
                choices=(("empty", _("empty")), ("full", _("full"))),
            ),
            Blank(
                "refills",
                _("Returns to that"),
                NEVER,
                choices=((NEVER, _("never")), *refills, (EACH_CHAPTER, _("in each new chapter"))),
            ),
            Fold(
                _("By a formula"),
                (
                    _formula("size_formula", _("Its size"), _("Such as 8 + Vigour.")),
                    _formula("start_formula", _("Its start")),
                ),
            ),
        ),
    )


SHEET: tuple[Part, ...] = (
    _stats(Fold(_("Usual value, or a formula"), (_USUAL, _DERIVED), unremarkable=("usual",))),
    Blank(
        "advice",
        _("How to choose stats"),
        longest=400,
        hint=_("Players read it as they make a character."),
    ),
    _tracks((EACH_SCENE, _("after each scene"))),
    Rows("fields", _("Add a field"), MOST_IN_A_LIST, (NAME,)),
    Blank(
        "about", _("About the game"), longest=3000, hint=_("It opens the campaign's rules page.")
    ),
    Fold(
        _("Initiative"),
        (_formula("initiative", _("Who acts first in a round"), _("Such as Wits or d20 + Wits.")),),
    ),
)
_IN_A_GROUP = _stats(_USUAL, Fold(_("By a formula"), (_DERIVED,)))
GROUP: tuple[Part, ...] = (NAME, _IN_A_GROUP)
SHARED_SHEET: tuple[Part, ...] = (NAME, _IN_A_GROUP, _tracks())
_OPTIONAL = Blank("optional", _("Only for those who pick it"), False)


def of_role(definition: Definition) -> tuple[Part, ...]:
    stat = Blank(
        "stat", _("Stat"), choices=(("", "—"), *_named(definition.offered(checks.ANY_STAT)))
    )
    return (
        NAME,
        Blank("text", _("Who they are"), longest=600),
        Rows(
            "starts",
            _("Add a starting value"),
            MOST_STATS,
            (stat, Blank("value", _("Value"), 0, values=_RATINGS)),
        ),
        Rows(
            "talents",
            _("Add a talent"),
            MOST_IN_A_LIST,
            (NAME, Blank("text", _("What it does"), longest=600), _OPTIONAL),
        ),
        Blank(
            "picks",
            _("How many a new hero picks"),
            0,
            values=range(MOST_IN_A_LIST + 1),
            hint=_("Among its talents and checks that must be picked. Advances bring more."),
        ),
    )


READINGS = (
    (SUM, _("The sum of the dice, plus a stat")),
    (HIGHEST, _("The highest die of a pool")),
    (COUNT, _("The number of hits in a pool")),
    (UNDER, _("A roll under a stat")),
)
_TONES = tuple(zip(checks.TONES, (_("bad"), _("mixed"), _("good"), _("the best")), strict=True))
_SIDES = ((checks.BY_GM, _("the GM")), (checks.BY_PLAYER, _("the player")))
_TIES = (
    ("", _("no, only the roller rolls")),
    (checks.TARGET, _("yes, and the target takes a tie")),
    (checks.ROLLER, _("yes, and the roller takes a tie")),
    (checks.NOBODY, _("yes, and nobody takes a tie")),
)


def _rolled(definition: Definition) -> Choices:
    derived = [(ANY_DERIVED, _("any derived stat"))] * bool(definition.offered(checks.ANY_DERIVED))
    return (
        (ANY, _("any, as the player chooses")),
        *derived,
        *_named((*definition.groups, *definition.stats, *definition.tracks)),
    )


def _own_stats(definition: Definition) -> Choices:
    return _named(stat for stat in definition.stats if stat.group != SHARED)


def _effects(definition: Definition) -> Rows:
    kinds = (
        (checks.TRACK, _("a track")),
        (checks.CLOCK, _("a clock")),
        (checks.BONUS, _("the next roll")),
    )
    whose = ((checks.ROLLER, _("the roller's")), (checks.TARGET, _("the target's")))
    return Rows(
        "effects",
        _("Add an effect"),
        6,
        (
            Blank("kind", _("What it changes"), checks.TRACK, choices=kinds),
            Blank("on", _("Whose"), checks.ROLLER, choices=whose),
            Blank("track", _("Track"), choices=(("", "—"), *_named(definition.tracks))),
            Blank("clock", _("What the clock is for"), longest=LONGEST_NAME, one_line=True),
            Blank("stat", _("With"), choices=(("", _("any stat")), *_own_stats(definition))),
            _formula(
                "by",
                _("By"),
                _(
                    "Such as 2, -1d6, 6 - result or -margin. "
                    "A name is the roller's, and target(a name) the target's."
                ),
                "1",
            ),
        ),
    )


def _outcomes(definition: Definition) -> Rows:
    unusual = (
        Blank("totals", _("The dice alone come to"), longest=LONGEST_FORMULA, one_line=True),
        Blank("face", _("A die shows"), None, values=range(-1, 101)),
        Blank("times", _("On this many"), 1, values=range(1, 11)),
        Blank("share", _("The roll is within this share of the stat"), longest=9, one_line=True),
    )
    return Rows(
        "outcomes",
        _("Add an outcome"),
        MOST_OUTCOMES,
        (
            NAME,
            Blank("low", _("From"), None, values=_RESULTS),
            Blank("high", _("To"), None, values=_RESULTS),
            Blank("text", _("What it means"), longest=400),
            Blank("tone", _("It is"), "success", choices=_TONES),
            Blank("narrator", _("Told by"), checks.BY_GM, choices=_SIDES),
            Fold(_("Effects"), (_effects(definition),)),
            Fold(
                _("A list to choose from"),
                (
                    Blank("among", _("One on each line"), longest=1200),
                    Blank("pick", _("How many to choose"), 0, values=range(MOST_IN_A_LIST)),
                ),
            ),
            Fold(
                _("A face, a total or a share"),
                unusual,
                _("These come before the bands, so leave “From” and “To” empty: 20, 96-100, 1/2."),
            ),
        ),
    )


def _aid(definition: Definition) -> tuple[Blank, ...]:
    return (
        Blank("dice", _("Adds dice"), 0, values=range(-10, 11)),
        Blank("number", _("Adds a number"), 0, values=range(-100, 101)),
        Blank(
            "track", _("Its price is in"), choices=(("", _("no track")), *_named(definition.tracks))
        ),
        Blank("change", _("Changing it by"), 0, values=_RESULTS),
    )


def _choices(definition: Definition, outcomes: Iterable[str]) -> Rows:
    named = tuple((name, Verbatim(name)) for name in outcomes if name)
    texts = (
        Blank("outcome", _("Outcome"), choices=(("", "—"), *named)),
        Blank("text", _("What it means"), longest=400),
    )
    option: tuple[Part, ...] = (
        NAME,
        *_aid(definition),
        Fold(
            _("Other words for an outcome"),
            (Rows("texts", _("Add a text"), 4, texts),),
            unremarkable=("texts",),
        ),
    )
    return Rows(
        "choices",
        _("Add a choice"),
        5,
        (
            NAME,
            Blank("by", _("Made by"), checks.BY_PLAYER, choices=_SIDES),
            Rows("options", _("Add an option"), 5, option),
        ),
    )


def of_check(definition: Definition, outcomes: Iterable[str] = ()) -> tuple[Part, ...]:
    """`outcomes` are the names of the check's outcomes, which its options can reword."""
    rolled, roles = _rolled(definition), _named(definition.roles)
    role = Blank("role", _("It belongs to"), choices=(("", _("everyone")), *roles))
    refinements = (
        Blank("critical", _("Two top faces are a critical"), False),
        Blank(
            "difficulty",
            _("Usual difficulty"),
            None,
            values=DIFFICULTIES,
            hint=_("Leave it empty for a check that has none."),
        ),
        Blank("advantage", _("It can have advantage or disadvantage"), False),
        Blank("modifier", _("It can have a modifier"), False),
        Blank("second", _("Second stat"), choices=(("", _("no stat")), *rolled)),
        Blank("explodes", _("A top face is rolled again, and both count"), False),
        Blank("cancels", _("Highest face that cancels a hit"), 0, values=range(100)),
    )
    aimed = (
        Blank(
            "against",
            _("The target's stat is the difficulty"),
            choices=(("", _("no stat")), *_own_stats(definition)),
        ),
        Blank("opposed", _("The target rolls too"), choices=_TIES),
    )
    priced = (
        _choices(definition, outcomes),
        Rows("help", _("Let an ally help"), 1, (NAME, *_aid(definition))),
        Blank("offers", _("The GM can offer a bonus for a price in words"), False),
    )
    return (
        NAME,
        Blank("text", _("When it is rolled"), longest=600),
        Blank("reading", _("What counts"), SUM, choices=READINGS),
        Blank("dice", _("Number of dice"), 2, values=range(11)),
        Blank("die", _("Die"), "d6", choices=tuple((die, Verbatim(die)) for die in DICE)),
        Blank("hit", _("Lowest face that hits"), 5, values=range(2, 101)),
        Blank("stat", _("Stat"), ANY, choices=(*rolled, ("", _("no stat")))),
        Fold(
            _("Difficulty, advantage and more"),
            refinements,
            unremarkable=("critical", "advantage", "modifier"),
        ),
        Fold(_("Against someone"), aimed),
        Fold(_("Whose check it is"), (role, _OPTIONAL)),
        _outcomes(definition),
        Fold(
            _("Choices, help and offers"),
            priced,
            _("A choice with one option is a tick. With several, the first is the usual one."),
        ),
    )
