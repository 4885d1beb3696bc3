"""Detects dice modifiers typed where the label belongs: other bots', or ours after a space.

Bots disagree on what most of them mean, so the parser refuses them and suggests our spelling.
"""

import re
from collections.abc import Mapping
from typing import NamedTuple

from games.rules.notation.formula import Handful

LATIN = str.maketrans("кхлдроф", "khldrof")
_CONDITION = r"(?:[<>]=?|=)?[0-9]{1,6}"
_NUMBER = r"([0-9]{1,6})"
_PERHAPS_NUMBER = r"(?: ?([0-9]{1,6}))?"
# A lookahead that stops the first letter of “I attack” or “t-rex” being read as a dice modifier.
_NO_WORD_NEXT = r"(?![\s-]+[^\W\d])"

# Maps a regex for a mistyped dice modifier to the spellings to suggest instead.
# In those, {} stands for the number that was typed, or 1 if none was.
_MARKS = {
    r"adv(\d)?": ("advantage",),
    r"(?:disadv|dis)(\d)?": ("disadvantage",),
    rf"(?:kh|кх|k(?=\d)){_NUMBER}?": ("kh{}",),
    rf"(?:kl|кл){_NUMBER}?": ("kl{}",),
    rf"(?:dl|pl(?=\d)|дл){_NUMBER}?": ("dl{}",),
    rf"(?:dh|ph(?=\d)|дх){_NUMBER}?": ("dh{}",),
    rf"[dд]{_NUMBER}": ("dl{}", "+d{}"),
    rf"к{_NUMBER}": ("k{}", "+d{}"),
    rf"[rр]{_NUMBER}": ("r{}", "ro<={}"),
    rf"(?:ro|ро)({_CONDITION})": ("ro{}",),
    rf"(?:rr|r|р)({_CONDITION})": ("r{}",),
    rf"ir{_NUMBER}": ("r<={}",),
    rf"rg{_NUMBER}": ("ro>={}",),
    rf"irg{_NUMBER}": ("r>={}",),
    rf"i?e{_NUMBER}": ("!>={}",),
    rf"(?:i?e|xo|x(?!\d))({_CONDITION})": ("!{}",),
    rf"t{_NUMBER}": (">={}",),
    rf"tl{_NUMBER}": ("<={}",),
    r"cs([<>]=?[0-9]{1,6})": ("{}",),
    rf"[fф]({_CONDITION})": ("f{}",),
}
# Patterns that count as dice modifiers only right after the formula; in “room b2”, b2 is text.
_FIRST_MARKS = {
    rf"(!!?(?:{_CONDITION})?)": ("{}",),
    rf"ie|e{_NO_WORD_NEXT}": ("!",),
    r"k": ("kh1",),
    rf"(?:km|ds|mi|ma|min|max|ra|cs|cf|ms|ex|dn|sr|lf|wwc|aliens?|[ibcpsw]){_CONDITION}": (),
    rf"[ibcfhlprstx]{_NO_WORD_NEXT}": (),
    r"(?:km|ro|rr|cs|cf|sa|sd|xo|ul|nr|mm|ww|gbs?|cpr|hs[nkh]|wng|mnm|fitd|tdh|bnw|vtm)\d*": (),
}
_LOWEST, _HIGHEST = "(?:the )?(?:lowest|worst)", "(?:the )?(?:highest|best)"
_WORDS = {
    r"with advantage|с преимуществом": ("advantage",),
    r"with disadvantage|с помехой": ("disadvantage",),
    rf"drop {_LOWEST}{_PERHAPS_NUMBER}": ("dl{}",),
    rf"drop {_HIGHEST}{_PERHAPS_NUMBER}": ("dh{}",),
    rf"(?:keep|take) {_LOWEST}{_PERHAPS_NUMBER}": ("kl{}",),
    rf"(?:keep|take) {_HIGHEST}{_PERHAPS_NUMBER}": ("kh{}",),
}
# Words that count as dice modifiers only right after the formula, a comma or an opening bracket.
_FIRST_WORDS = {
    rf"explod(?:e|es|ing){_NO_WORD_NEXT}": ("!",),
    r"advantage|преимущество|преим": ("advantage",),
    r"disadvantage|помеха": ("disadvantage",),
    rf"keep {_NUMBER}": ("kh{}",),
    rf"reroll {_NUMBER}s?": ("r{}", "ro{}"),
}
_ADVANTAGES = {"advantage": "kh", "disadvantage": "kl"}
# Dice modifiers may be run together (t7f1), but one followed by other letters is just a word.
_END_OF_MARK = r"(?:(?![\w'’])|(?<=[\d!])(?=(?:[^\W\d_]{1,3}\d+)*[^\W\d_]{1,3}\d*(?!\w)))"


def _compiled(
    *tables: Mapping[str, tuple[str, ...]],
) -> list[tuple[re.Pattern[str], tuple[str, ...]]]:
    pairs = (pair for table in tables for pair in table.items())
    return [(re.compile(f"(?:{mark}){_END_OF_MARK}", re.I), ours) for mark, ours in pairs]


_ANYWHERE = _compiled(_MARKS, _WORDS)
_SET_APART = _ANYWHERE + _compiled(_FIRST_WORDS)
_AT_FIRST = _SET_APART + _compiled(_FIRST_MARKS)


class TypedDice(NamedTuple):
    handful: Handful
    start: int
    modifiers_from: int
    end: int


class Stray(NamedTuple):
    """A dice modifier that was typed in a roll's label instead of in its formula."""

    found: re.Match[str]
    meanings: tuple[str, ...]

    def respelt(self, dice: list[TypedDice]) -> list[str]:
        """Suggest rolls with the misplaced dice modifier moved from the label into the formula,
        one for each thing that it could mean.
        """
        text, (start, end) = self.found.string, self.found.span()
        before, after = text[:start], text[end:]
        if before.endswith("(") and after.startswith(")"):
            before, after = before[:-1], after[1:]
        text = f"{before.rstrip(' ,:-')} {after.strip()}".strip()
        number = (self.found[1] if self.found.re.groups else "") or "1"
        return [_written_in(text, dice, meaning, number) for meaning in self.meanings]


def _written_in(text: str, dice: list[TypedDice], meaning: str, number: str) -> str:
    if keep := _ADVANTAGES.get(meaning):
        handful, start, _modifiers_from, end = dice[0]
        die = text[start:end].lstrip("0123456789 ")
        return f"{text[:start]}{handful.count + int(number)}{die}{keep}{handful.count}{text[end:]}"
    modifier = meaning.format(number)
    # Put a comparison like >7 before other dice modifiers: after “!” it picks the exploding faces.
    at = dice[-1].modifiers_from if modifier[0] in "<>" else dice[-1].end
    return text[:at] + modifier + text[at:]


def stray_modifier(text: str, start: int, selects: bool) -> Stray | None:
    """Find the first dice modifier in a roll's label, from `start` up to any “#”. “Advantage”
    and the like pass as plain text if the formula already keeps or drops dice (`selects`).
    """
    end = start + len(text[start:].partition("#")[0])
    words = re.compile(r"[^\s,:(-]+").finditer(text, start, end)
    for index, word in enumerate(words):
        if index and re.match(r"[A-ZА-Я]\d", word[0]):
            continue  # Past a label's first word, “E2” or “T1000” is a name, not a dice modifier.
        is_apart = text[: word.start()].rstrip().endswith(("(", ","))
        for pattern, meanings in _AT_FIRST if not index else _SET_APART if is_apart else _ANYWHERE:
            if found := pattern.match(text, word.start(), end):
                repeats = " " in found[0] or not _ADVANTAGES.keys().isdisjoint(meanings)
                if not (selects and repeats):
                    return Stray(found, meanings)
    return None
