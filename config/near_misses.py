"""Telling a misspelt name of a setting from another program's variable."""

import re
from difflib import SequenceMatcher, get_close_matches

PREFIX = "OPENPHASE_"
# So many programs have these that, without the prefix, they are not taken for ours.
_COMMON = {"DATA_DIR", "DEBUG", "ENV_FILE", "LANGUAGE", "SECRET_KEY", "STORAGE", "TIME_ZONE"}


def meant_by_prefixed(name: str, settings: set[str]) -> str | None:
    """The setting that `name` resembles, if it starts with something like our prefix."""
    letters, prefix = _letters(name), _letters(PREFIX)
    heads = [_letters(name[: gap.start()]) for gap in re.finditer(r"[\W_]", name)]
    if letters.startswith(prefix):
        heads = [prefix]
    if not (head := get_close_matches(prefix, heads, 1, 0.8)):
        return None
    endings = {_letters(setting.removeprefix(PREFIX)): setting for setting in settings}
    near = get_close_matches(letters.removeprefix(head[0]), endings, 1, 0.8)
    return endings[near[0]] if near else None


def meant_by_bare(name: str, settings: set[str]) -> str | None:
    """The setting that `name` is, but for our prefix and one slip of a finger."""
    if name[-1].isdigit():  # DATABASE_URL2 is a second database.
        return None
    for setting in sorted(settings):
        ending = setting.removeprefix(PREFIX)
        if ending not in _COMMON and _slips(_letters(name), _letters(ending)) <= 1:
            return setting
    return None


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.upper())


def _slips(typed: str, meant: str) -> int:
    same = sum(block.size for block in SequenceMatcher(None, typed, meant).get_matching_blocks())
    return max(len(typed), len(meant)) - same
