import re
from collections.abc import Callable

from games.markup.addresses import safe_address
from games.markup.foreign_tags import refuse_secret_tags
from games.rules.refusal import Refusal
from games.transfer.sources.messages import Text, one_line

# Markup characters to escape. URLs are skipped, as a backslash would cut them short.
_MARKS = re.compile(
    r"""((?:https?://|www\.)[^\s\[*|]+) | [*\[] | ~(?=~) | \|(?=\|) | ^> | >(?=!)
    | (?:(?<![^\W_])_|_(?![^\W_]))(?!\(|_{0,20}/)  # Not in snake_case, nor in a shrug
    """,
    re.MULTILINE | re.VERBOSE,
)
_HIDING = re.compile(
    r"\\?\[(hide|hidden|private|secret|whisper|usershow|groupshow|gm|хайд|скрыть)"
    r"(?:[= ][^\]\n]{0,200})?\]",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"(?<!\\)\[/?[bius]\]")
_DICE = re.compile(r"(?<!\w)\d*[dдк](?:\d+|[f%])(?![^\W\dkdr])|🎲", re.IGNORECASE)
_ROLL = re.compile(r"[/!.]?(?:r|roll\w*|dice|\d*[dдк]\d+\w*|бросок|кубик\w*)\b", re.IGNORECASE)
_RESULT = re.compile(r"(?:[=:→(\[]|->|\brolled|\bвыпало)[\s*]*-?\d+(?![\ddдк])", re.IGNORECASE)
LONGEST_ROLL = 200


def literal(text: str) -> str:
    return disarmed_end(_MARKS.sub(lambda found: found[1] or f"\\{found[0]}", text))


def disarmed_end(markup: str) -> str:
    """Adds a space after a final backslash, which would escape any markup that follows."""
    return f"{markup} " if markup.endswith("\\") else markup


def tagged(tag: str, inner: str, argument: str = "") -> str:
    if not inner.strip():
        return inner
    argument = one_line(argument, 2000).replace("[", "(").replace("]", ")")
    return f"[{tag}{'=' if argument else ''}{argument}]{disarmed_end(inner)}[/{tag}]"


def spoiler(inner: str) -> str:
    """||Inline spoilers|| work only within one paragraph, so longer text gets a spoiler block."""
    if any(mark in inner for mark in ("\n", "|", "[code]", "[quote", "[spoiler")):
        return tagged("spoiler", inner)
    return f"||{disarmed_end(inner)}||" if inner else ""


def linked(inner: str, address: str) -> str:
    """Only absolute URLs become links, as the old site's relative ones would break here."""
    safe = safe_address(address.strip()) if re.match(r"\s*(https?:|mailto:)", address) else None
    if not safe or inner.strip() == literal(safe):
        return inner
    return tagged("url", inner, safe.replace("[", "%5B").replace("]", "%5D"))


def link_or_nothing(words: str, address: str) -> str:
    shown = literal(words or address)
    return linked(shown, address) if re.match("https?://", address) else ""


def bare_link(address: str, is_ended: bool = False) -> str:
    """Wraps a URL in [url], unless a space ends it: else what follows would become part of it."""
    if not re.fullmatch(r"https?://[^\s\[\]]+", address):
        return literal(address)
    return address if is_ended and address[-1].isalnum() else tagged("url", address)


def code(text: str) -> str:
    return tagged("code", re.sub(r"(?i)\[(?=/(?:code|pre|noparse)\])", "[ ", text))


def outside_code(markup: str, changed: Callable[[str], str]) -> str:
    pieces = re.split(r"((?<!\\)\[code\].*?\[/code\])", markup, flags=re.DOTALL)
    pieces[::2] = map(changed, pieces[::2])
    return "".join(pieces)


def tells_of_dice(text: str) -> bool:
    return bool(_DICE.search(text))


def names_a_roll(command: str) -> bool:
    return bool(_ROLL.match(command))


def is_dice_command(text: str) -> bool:
    """Whether a message is only an order to a dice bot, such as “!roll 2d6”."""
    is_command = re.fullmatch(rf"[/!]\w[^\n]{{0,{LONGEST_ROLL}}}", text.strip())
    has_formula = tells_of_dice(text.replace("🎲", "")) and not text.startswith("/me ")
    return bool(is_command) and (names_a_roll(text) or has_formula)


def gives_a_result(text: str, asked: bool) -> bool:
    """Whether a message reads like a dice bot's. `asked` says that it follows an order to roll."""
    if len(text) > LONGEST_ROLL:
        return False
    if asked and (tells_of_dice(text) or re.search(r"\d\W*$", text)):
        return True
    return bool((asked or tells_of_dice(text)) and _RESULT.search(text))


def _without_crossing(secret: str) -> tuple[str, str]:
    """Takes out of a secret the tags, such as [/b], whose other halves are in the public text."""
    crossing: list[re.Match[str]] = []
    for tag in _EMPHASIS.finditer(secret):
        if crossing and tag[0] == crossing[-1][0].replace("[", "[/", 1):
            crossing.pop()
        else:
            crossing.append(tag)
    places = {tag.start() for tag in crossing}
    rest = _EMPHASIS.sub(lambda tag: "" if tag.start() in places else tag[0], secret)
    return rest, "".join(tag[0] for tag in crossing)


def typed(markup: str) -> Text:
    """Splits an imported post into public text and secret text, which is in tags such as [hide].

    The tags may be escaped. If they are malformed, the whole post is secret.
    """
    shown, hidden, done = [], [], 0
    while opening := _HIDING.search(markup, done):
        closing = re.compile(rf"\\?\[/{opening[1]}\]", re.IGNORECASE).search(markup, opening.end())
        if not closing:
            break
        secret, crossing = _without_crossing(markup[opening.end() : closing.start()])
        shown.append(markup[done : opening.start()] + crossing)
        hidden.append(secret.strip())
        done = closing.end()
    body = "".join(shown) + markup[done:]
    try:
        refuse_secret_tags(body)
    except Refusal:
        return Text(hidden=markup)
    return Text(body, "\n\n".join(hidden))
