"""Where each forum engine keeps the parts of a topic's page. Every string is a CSS selector.

To add an engine, add an `Engine` to `ENGINES`. What they have in common is in forum_boxes.py.
"""

from dataclasses import dataclass

QUOTE, SPOILER, CODE = "blockquote", "details", "pre"


@dataclass(frozen=True)
class Box:
    """A quote, a spoiler or a listing in a post. The other selectors apply within `whole`."""

    becomes: str
    whole: str
    label: str = ""  # Its heading or button, which is not part of the post.
    title: str = ""  # The part of the label that names it, if that is not all of the label.
    wrappers: str = ""  # Elements around its text that would be taken for something else.
    label_before: str = ""  # A label that stands before the box, not in it.


@dataclass(frozen=True)
class Engine:
    """In a tuple, the first selector that gives an answer counts."""

    name: str
    post: str
    # These apply within a post.
    content: str
    speaker: tuple[str, ...]
    date: tuple[str, ...]
    # These apply to the page.
    title: tuple[str, ...]
    site: tuple[str, ...] = ()
    private: str = ""  # Marks a conversation that only its members read.
    # These apply within a post again.
    number: str = r"(?:js-)?post[-_]?(\d+)"  # Not a selector: a pattern for an id in the post.
    boxes: tuple[Box, ...] = ()
    attachments: str = ""
    dropped: str = ""  # Signatures, “last edited” lines and the like.
    withheld: str = ""  # Marks a deleted or unapproved post, which only moderators are shown.
    # Whether scripts commonly show another name, a mask, over a post's account.
    has_masks: bool = False


_PHPBB_IDS = ", ".join(f"[id^=p{digit}]" for digit in range(1, 10))
_PHPBB_NAMES = ".username, .username-coloured"
_XENFORO_FILE = "a[href*='attachments/']:not([href*=discord])"
_VBULLETIN_CELL = ":scope > tbody > tr > td"
_VBULLETIN_FILES = "a[href*='attachment.php'], a[id^=attachment], img.attach"

MYBB = Engine(
    "mybb.ru, rusff",
    post="div.post:has(.post-content):not(:has(.postbody))",
    content=".post-content",
    speaker=(".pa-author",),
    date=("a.permalink", "h3 a[href*='#p']"),
    title=("#pun-main h1", "h1"),
    site=("#pun-crumbs1 a", "#pun-title h1"),
    number=r"p(\d+)",
    dropped=".post-sig, .lastedit, .acchide",
    has_masks=True,
)
ENGINES = (
    MYBB,
    Engine(
        "FluxBB",
        post="div.blockpost",
        content=".postmsg",
        speaker=(".postleft dt",),
        date=("h2 a",),
        title=(".crumbs li:last-child",),
        site=("#brdtitle h1",),
        number=r"p(\d+)",
        dropped=".postsignature, .postedit",
    ),
    Engine(
        "phpBB 3",
        post=f":is(.post, {_PHPBB_IDS}):has(.postbody, [id^=post_content])",
        content=".content",
        speaker=(
            *(
                f".author :is({_PHPBB_NAMES})",
                ".author strong",
                f".postprofile :is({_PHPBB_NAMES})",
            ),
            *(_PHPBB_NAMES, ".postprofile dt"),
        ),
        date=(".author", ".timepost", ".timestamp, .post-date, .postdate", "time"),
        title=(".topic-title", ":is(h1, h2, h3):has(a[href*='t='])", "#page-body h2", "h2", "h1"),
        site=("#site-description h1", ".site-description h1"),
        private=".post.pm",
        number=r"p(?:ost_content|ost-)?(\d+)",
        attachments="dl.file, dl.thumbnail",
        dropped=".signature, .notice:not(.content *), dl.file > dt:not(.attach-image) > img",
        withheld=(".deleted, .post-notice:not(.reported), .rules a[href*='approve_details']"),
    ),
    Engine(
        "phpBB 3",  # Its other stock style, subsilver2.
        post="table.tablebg:has(.postauthor):has(.postbody)",
        content=".postbody",
        speaker=(".postauthor",),
        date=("td.gensmall > div:last-child",),
        title=("h2:has(a.titles)",),
        number=r"p(\d+)",
        boxes=(
            Box(QUOTE, ".quotetitle:not(:has(input)) + .quotecontent", label_before=".quotetitle"),
            Box(CODE, ".codecontent", label_before=".codetitle"),
        ),
        attachments="a[href*='file.php?id'], img[src*='file.php?id'], .attachcontent",
        dropped=".attachtitle",
        withheld=".postapprove",
    ),
    Engine(
        "XenForo 2",
        post="article.message",
        content=".message-body",
        speaker=("article[data-author]", ".message-name .username", ".message-name"),
        date=(".message-attribution time", ".message-articleUserFlex time", "time"),
        title=("h1.p-title-value", "h1"),
        private=".message--conversationMessage",
        number=r"(?:js-)?(?:post|message|convMessage)-(\d+)",
        boxes=(
            Box(QUOTE, ".bbCodeBlock--quote", ":scope > .bbCodeBlock-title"),
            Box(CODE, ".bbCodeBlock--code", ".bbCodeBlock-title"),
            Box(
                SPOILER,
                ".bbCodeSpoiler",
                ":scope > button",
                ".bbCodeSpoiler-button-title",
                ".bbCodeSpoiler-content, .bbCodeBlock--spoiler",
            ),
        ),
        attachments=f".attachmentList > li, .message-body {_XENFORO_FILE}",
        dropped=".message-signature, .message-lastEdit, .bbCodeBlock-expandLink, "
        ".bbCodeBlock--unfurl :is(.contentRow-figure, .contentRow-snippet, .contentRow-minor)",
        withheld=".message--deleted, .messageNotice--deleted, .messageNotice--moderated",
    ),
    Engine(
        "XenForo 1",
        post=".messageList > li",
        content=".messageText",
        speaker=("li[data-author]", ".userText .username"),
        date=(".datePermalink .DateTime", ".messageMeta .DateTime", ".DateTime"),
        title=(".titleBar h1", "h1"),
        private=".conversation_view",
        number=r"(?:post|message)-(\d+)",
        boxes=(
            Box(QUOTE, ".bbCodeQuote", ".attribution", wrappers=".quoteContainer"),
            Box(CODE, ".bbCodeCode, .bbCodePHP, .bbCodeHtml", ".type"),
            Box(
                SPOILER,
                ".bbCodeSpoilerContainer",
                ":scope > button",
                ".SpoilerTitle",
                ".bbCodeSpoilerText",
            ),
        ),
        attachments=f".attachmentList > li, .messageText {_XENFORO_FILE}",
        dropped=".signature, .editDate, .quoteExpand",
        withheld=".deleted, .deletedNotice, .moderatedNotice",
    ),
    Engine(
        "Invision 4",
        post="article:is(.cPost, .ipsComment)",
        content="[data-role=commentContent]",
        speaker=("[data-quotedata]", ".cAuthorPane_author strong", ".ipsComment_author strong"),
        date=(".ipsComment_meta time", "time"),
        title=("h1.ipsType_pageTitle", "h1"),
        private="#elMessageViewer, .cMessageView",
        number=r"elComment_(\d+)",
        boxes=(
            Box(QUOTE, ".ipsQuote", ".ipsQuote_citation", wrappers=".ipsQuote_contents"),
            Box(SPOILER, ".ipsSpoiler", ".ipsSpoiler_header", wrappers=".ipsSpoiler_contents"),
        ),
        attachments="a.ipsAttachLink",
        dropped="[data-role=memberSignature], [data-excludequote], .ipsTruncate_more, "
        ".ipsAttachLink_metaInfo, .ipsRepBadge, .cAuthorPane_author [class*=group] > b",
        withheld=".ipsModerated",
    ),
    Engine(
        "vBulletin 4",
        post="li:is(.postcontainer, .postbitdeleted)",
        content="[id^=post_message_]",
        speaker=(".username",),
        date=(".postdate",),
        title=(".threadtitle", "h1"),
        boxes=(
            Box(QUOTE, ".bbcode_quote", ".bbcode_postedby", "strong"),
            Box(CODE, ".bbcode_container:has(> .bbcode_code)", ".bbcode_description"),
            Box("div", "blockquote.postcontent"),
        ),
        attachments=_VBULLETIN_FILES,
        dropped=".signature, .lastedited, .inlineimg:not([class*=smil], [src*=smil])",
        withheld=".postbitdeleted, .moderated, .deleted",
    ),
    Engine(
        "vBulletin 3",
        post="table[id^=post]:has([id^=post_message_])",
        content="[id^=post_message_]",
        speaker=(".bigusername", "[id^=postmenu_]"),
        date=("td.thead :has(> a[name^=post])", "td.thead:has(> a[name^=post])", "td.thead"),
        title=("td.navbar:has(strong)",),
        site=("span.navbar a",),
        boxes=(
            Box(CODE, ".smallfont + pre", label_before=".smallfont"),
            Box(
                QUOTE,
                ".smallfont + table",
                f"{_VBULLETIN_CELL} > div:first-child:has(> strong, > b)"
                ":has(+ div[style*=italic], > a[href*='#post'])",
                "strong, b",
                f":scope > *, :scope > * > *, {_VBULLETIN_CELL}, "
                f"{_VBULLETIN_CELL} > div + [style*=italic]",
                label_before=".smallfont",
            ),
        ),
        attachments=_VBULLETIN_FILES,
        withheld="img[src*='misc/moderated'], img[src*='misc/trashcan']",
    ),
)
KNOWN = ", ".join(dict.fromkeys(sorted((each.name for each in ENGINES), key=str.casefold)))
