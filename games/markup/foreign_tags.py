"""Refuses other sites' tags for hiding text and rolling dice, because they do nothing here."""

import re

from games.rules.names import fold
from games.rules.refusal import Refusal
from games.rules.translatable import _

# Tags that hide text on other forums, as in [hide=5]. They hide nothing here, so are refused.
_NAMES = r"""
    private|priv|privado|note|whisper|secret|hidden|restricted|confidential|visible|showto
    | hide(?:[-_]?(?:thanks|thx|reply|replies|posts?|post_?count|users?|groups?|guests?|from|show))?
    | (?:users?|groups?)[-_]?(?:show|hide|only) | (?:gm|dm|mods?|admins?|staff|members?)[-_]?only
    | скрыть|скрыто|скрытый[ ]текст|хайд|приват|секрет|тайно|шепот|мастеру
"""
# A bare [gm] may be ordinary prose. Only [/gm] or [gm=...] is refused as an attempt to hide text.
_DOUBTFUL = r"gm|dm|pm|mod|admin|staff|show|only|to|you|users?|groups?|members?|мастер|гм|лично"
# Tags that name a reader, like [Whisper to Ann]. Refused, as everyone would see the text.
_ADDRESSED = r"""
    (?:private|secret|whisper|note|pm|hidden|visible)[ ](?:to|for)[ ](?!self|a[ ])
    | (?:only[ ])?(?:to|for)[ ](?:the[ ])?(?:gm|dm)\b | (?:gm|dm)[ ](?:only|eyes)
    | (?:приват|секрет|скрыто|шепот|лично|записка)[ ](?:для|мастеру)
    | (?:только[ ])?для[ ](?:мастера|гм)
"""
_SECRET_TAG = re.compile(
    rf"""
    \[[ ]?(?:{_NAMES})[ ]?(?:\]|=|[ ]\w{{1,20}}=|[0-9])
    | \[[ ]?(?:private|secret|whisper|hidden|hide|приват|секрет|скрыто|шепот|мастеру)[ ]?:
    | \[(?:{_DOUBTFUL})=
    | \[/[ ]?(?:{_NAMES}|{_DOUBTFUL}|[\w-]{{0,20}}(?:hid|priv|secret)[\w-]{{0,20}})[ ]?\]
    | \[[ ]?(?:{_ADDRESSED})[^\[\]:\n]{{0,200}}[:\]]
    | \[(?:private|language)[ ][^\[\]:\n]{{1,200}}:
    | ^/(?:w|whisper|gm)[ ]
    """,
    re.VERBOSE | re.MULTILINE,
)
_DICE_TAG = re.compile(
    r"""(?<!\\)\[(?:dice|roll|кубик|бросок)\d?
    (?:=[^\[\]\n]{1,100}\] | \][^\[\]\n]{1,100}\[/\w{4,6}\] | [ ]\d*[dдк]\d[^\[\]\n]{0,40}\])""",
    re.VERBOSE | re.IGNORECASE,
)


def refuse_secret_tags(text: str) -> None:
    if found := _SECRET_TAG.search(fold(text)):
        raise Refusal(
            "secret_tag",
            _(
                "Tags like “%(tag)s” hide nothing here, so this was not published. "
                "For a secret, use “Note to the GM” or “Whisper” in a post, "
                "or “The GM's part” of a page."
            ),
            tag=found[0].strip()[:40],
        )


def refuse_dice_tags(text: str) -> None:
    if found := _DICE_TAG.search(text):
        raise Refusal(
            "dice_tag",
            _(
                "Tags like “%(tag)s” roll nothing here, so this was not published. To roll, choose "
                "“Dice” above your post, and type a formula such as 2d6+1."
            ),
            tag=found[0][:40],
        )
