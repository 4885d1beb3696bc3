"""Tags that the scripts of mybb.ru and rusff act on, and that a saved page may still hold."""

import re

from bs4 import Tag

from games.transfer.sources import marks

# A mask shows another name, picture and signature over one post.
_NAME_TAGS = "nick|nic|name"
_OF_MASK = rf"{_NAME_TAGS}|icon|ava|avatar|status|sta|sign|sgn|fld\d|lz|zv|info|charinfo|fandom"
_MASK = re.compile(
    rf"\\\[({_OF_MASK})\](.{{0,5000}}?)\\\[/\1\]|\\\[hideprofile\]", re.IGNORECASE | re.DOTALL
)
_NAME = re.compile(rf"\[({_NAME_TAGS})\](.{{1,200}}?)\[/\1\]", re.IGNORECASE)
# [dice=3872-9680-2:6] is two six-sided dice, whose faces are written times 1936.
_DICE = re.compile(
    r"\\\[dice=((?:\d{1,9}-){1,100})(\d{1,3}):(\d{1,4})(?::(-?\d{1,6})?(?::([^\]\n]{0,200}))?)?\]"
)
_FACTOR = 1936
_EMPTY_TAG = re.compile(r"\[(\w+)(?:=[^\]]*)?\]\s*\[/\1\]")


def mask_name(content: Tag) -> str:
    """The name of the post's own mask, not of one that it quotes."""
    own = (s for s in content.strings if not s.find_parent(("blockquote", "pre", "code")))
    found = _NAME.search("".join(own))
    return found[2].strip() if found else ""


def without_masks(markup: str) -> str:
    cleaned = marks.outside_code(markup, lambda piece: _MASK.sub("", piece))
    return markup if cleaned == markup else _EMPTY_TAG.sub("", cleaned).strip()


def with_dice_read(markup: str) -> tuple[str, bool]:
    """Writes out each roll, and says whether the post holds nothing else."""

    def rolled(found: re.Match[str]) -> str:
        written = [divmod(int(each), _FACTOR) for each in found[1].split("-")[:-1]]
        count, sides, bonus = int(found[2]), int(found[3]), int(found[4] or 0)
        if len(written) != count or any(rest or not 0 < face <= sides for face, rest in written):
            return found[0]
        faces, extra = [face for face, _rest in written], f"{bonus:+}" if bonus else ""
        roll = f"🎲 {count}d{sides}{extra}: {', '.join(map(str, faces))} = {sum(faces) + bonus}"
        return f"{roll} ({found[5]})" if found[5] else roll

    rest, rolls = _DICE.subn("", markup)
    return _DICE.sub(rolled, markup), bool(rolls and not rest.strip())
