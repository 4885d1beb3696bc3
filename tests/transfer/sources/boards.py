"""Topic pages as each forum engine lays them out. Every word in them is ours."""

import json
from dataclasses import dataclass
from datetime import datetime

FORUM = "Salt Marsh"


@dataclass(frozen=True)
class Said:
    number: int
    name: str
    user: int
    sent: datetime  # In UTC.
    html: str


@dataclass(frozen=True)
class Board:
    """Templates. A post's has a signature and a “last edited” line, both with the word JUNK."""

    page: str
    post: str
    quote: str
    spoiler: str
    hidden: str
    attached: str = ""  # A picture at t_files/map.jpg and rules.pdf, with JUNK for their sizes.
    withheld: tuple[str, str] = ("", "")  # What to replace, and with what, to withhold a post.

    def topic(self, number, title, *posts, attached=""):
        def shown(post):
            quoted = json.dumps({"userid": post.user, "username": post.name})
            unix = int(post.sent.timestamp())
            return self.post.format(p=post, unix=unix, quoted=quoted, attached=attached)

        body = "".join(map(shown, posts))
        return self.page.format(topic=number, title=title, forum=FORUM, posts=body).encode()


def _page(address, body):
    return (
        '<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title} - Page 2 | {forum}</title>'
        f'<link rel="canonical" href="https://forum.example/{address}"></head><body>{body}'
        "</body></html>"
    )


_PHPBB_POST = """<dl class="postprofile"><dt>
<a class="username" href="./memberlist.php?mode=viewprofile&amp;u={p.user}">{p.name}</a></dt>
<dd>Joined: <span class="timestamp">Mon Jan 01, 2001 1:00 am</span></dd></dl>
<div class="postbody"><div id="post_content{p.number}">%s<div class="content">{p.html}</div>
{attached}<div class="notice">JUNK</div><div class="signature">JUNK</div></div></div>"""
_PHPBB = {
    "page": _page(
        "viewtopic.php?t={topic}",
        """<div id="page-body"><h2 class="topic-title"><a href="./viewtopic.php?f=2&amp;t={topic}">
        {title}</a></h2>{posts}</div><p>All times are <span title="UTC">UTC</span></p>""",
    ),
    "quote": """<blockquote><div><cite><a href="./memberlist.php?u=9">{name}</a> wrote:
    <a href="#p1">↑</a><div class="responsive-hide">JUNK</div></cite>{html}</div></blockquote>""",
    "spoiler": """<div style="margin:20px"><div><b>Spoiler:</b> {title}
    <input type="button" value="JUNK"></div><div class="quotecontent">
    <div style="display: none;">{html}</div></div></div>""",
    "hidden": '<dl class="hidebox"><dd>{html}</dd></dl>',
    "attached": """<dl class="attachbox"><dt>JUNK</dt><dd><dl class="file">
    <dt class="attach-image"><img src="t_files/map.jpg" alt="map.jpg"></dt><dd>JUNK</dd></dl>
    <dl class="file"><dt><img src="t_files/clip.gif"> <a class="postlink" href="./download">
    rules.pdf</a></dt><dd>JUNK</dd></dl></dd></dl>""",
    "withheld": ('<div class="content">', '<p class="post-notice">Wait</p><div class="content">'),
}
_PHPBB_DATE = "{p.sent:%a %b %d, %Y %I:%M %p}"
_HAND_MADE = """<div><div class="smallfont"><b>Spoiler</b> for <i>{title}</i>:
<input type="button" value="JUNK"></div><div class="alt2"><div style="display: none;">{html}</div>
</div></div>"""
_VBULLETIN_FILES = """<fieldset><legend>JUNK</legend><a href="attachment.php?attachmentid=1">
<img class="thumbnail" src="t_files/map.jpg"></a><img class="inlineimg" src="t_files/clip.gif">
<a href="attachment.php?attachmentid=2">rules.pdf</a> JUNK</fieldset>"""

BOARDS = {
    "phpBB": Board(
        post='<div id="p{p.number}" class="post">'
        + _PHPBB_POST % f'<p class="author">by <strong>{{p.name}}</strong> » {_PHPBB_DATE}</p>'
        + "</div>",
        **_PHPBB,
    ),
    "phpBB with the id on an anchor": Board(
        post='<div class="post"><a id="p{p.number}"></a>'
        + _PHPBB_POST % f'<p class="author"><span class="timestamp">{_PHPBB_DATE}</span></p>'
        + "</div>",
        **_PHPBB,
    ),
    "phpBB with no class": Board(
        post='<div id="p{p.number}"><article>'
        + _PHPBB_POST
        % f'<div class="timepost"><a>#7</a> by <b>{{p.name}}</b><br>{_PHPBB_DATE}</div>'
        + "</article></div>",
        **_PHPBB,
    ),
    "phpBB in subsilver2": Board(
        page=_page(
            "",
            """<h2><a class="titles" href="./viewtopic.php?f=2&amp;t={topic}">{title}</a></h2>
            {posts}<p class="datetime">All times are UTC</p>""",
        ),
        post="""<table class="tablebg"><tr><td><a name="p{p.number}"></a>
        <b class="postauthor">{p.name}</b></td><td><table><tr><td class="gensmall"><div>JUNK</div>
        <div><b>Posted:</b> {p.sent:%a %b %d, %Y %I:%M %p}&nbsp;</div></td></tr></table></td></tr>
        <tr><td><div class="postbody">{p.html}</div><div class="postbody"><br>____<br>JUNK</div>
        <span class="gensmall">JUNK</span></td></tr></table>""",
        quote='<div class="quotetitle">{name} wrote:</div><div class="quotecontent">{html}</div>',
        spoiler=_PHPBB["spoiler"],
        hidden=_PHPBB["hidden"],
    ),
    "mybb": Board(
        page=_page(
            "",
            """<div id="pun-viewtopic" data-topic-id="{topic}"><div id="pun-main">
            <h1><span>{title}</span></h1>{posts}</div></div>""",
        ),
        post="""<div id="p{p.number}" class="post"><h3><span><a href="#p{p.number}">Поделиться</a>
        <a class="permalink" href="#p{p.number}">{p.sent:%Y-%m-%d %H:%M:%S}</a></span></h3>
        <ul><li class="pa-author"><span class="acchide">Автор:&nbsp;</span><a>{p.name}</a></li></ul>
        <div class="post-content">{p.html}<p class="lastedit">JUNK</p>
        <dl class="post-sig"><dd>JUNK</dd></dl></div></div>""",
        quote="""<div class="quote-box"><cite>{name} написал(а):</cite>
        <blockquote>{html}</blockquote></div>""",
        spoiler="""<div class="quote-box spoiler-box"><div>{title}</div>
        <blockquote>{html}</blockquote></div>""",
        hidden="""<div class="quote-box hide-box"><cite>Скрытый текст:</cite>
        <blockquote>{html}</blockquote></div>""",
    ),
    "FluxBB": Board(
        page=_page(
            "viewtopic.php?id={topic}",
            '<ul class="crumbs"><li>Index</li><li>» <strong>{title}</strong></li></ul>{posts}',
        ),
        post="""<div id="p{p.number}" class="blockpost"><h2><span>#1</span>
        <a href="#p{p.number}">{p.sent:%Y-%m-%d %H:%M:%S}</a></h2><div class="postbody">
        <div class="postleft"><dl><dt><a href="profile.php?id={p.user}">{p.name}</a></dt></dl></div>
        <div class="postmsg">{p.html}<p class="postedit">JUNK</p></div>
        <div class="postsignature postmsg">JUNK</div></div></div>""",
        quote="""<div class="quotebox"><cite>{name} wrote:</cite>
        <blockquote><div>{html}</div></blockquote></div>""",
        spoiler="<details><summary>{title}</summary>{html}</details>",
        hidden='<div class="hidden">{html}</div>',
    ),
    "XenForo 1": Board(
        page=_page(
            "threads/a-topic.{topic}/page-2",
            """<div class="titleBar"><h1><span class="prefix">IC</span> {title}</h1></div>
            <ol class="messageList">{posts}</ol>""",
        ),
        post="""<li id="post-{p.number}" class="message" data-author="{p.name}">
        <h3 class="userText"><a class="username" href="members/a.{p.user}/">{p.name}</a></h3>
        <div class="messageContent"><article><blockquote class="messageText">{p.html}
        <div class="messageTextEndMarker">&nbsp;</div></blockquote></article>{attached}</div>
        <div class="editDate">JUNK <span class="DateTime" title="Jan 1, 2001 at 1:00 AM">
        </span></div>
        <div class="signature">JUNK</div><div class="messageMeta"><a class="datePermalink">
        <span class="DateTime" title="{p.sent:%b %d, %Y at %I:%M %p}">{p.sent:%b %d, %Y}</span></a>
        </div></li>""",
        quote="""<div class="bbCodeBlock bbCodeQuote" data-author="{name}"><aside>
        <div class="attribution type">{name} said: <a>↑</a></div><blockquote class="quoteContainer">
        <div class="quote">{html}</div><div class="quoteExpand">JUNK</div></blockquote>
        </aside></div>""",
        spoiler="""<div class="bbCodeSpoilerContainer"><button class="bbCodeSpoilerButton">
        <span>Spoiler: <span class="SpoilerTitle">{title}</span></span></button>
        <div class="SpoilerTarget bbCodeSpoilerText" style="display: none">{html}</div></div>""",
        hidden="""<div class="bbCodeBlock"><div class="type">Hidden Content:</div>{html}</div>""",
        attached="""<div class="attachedFiles"><h4>JUNK</h4><ul class="attachmentList">
        <li><a href="attachments/1/"><img src="t_files/map.jpg"></a><dl>JUNK</dl></li>
        <li><a href="attachments/2/"></a><h6><a href="attachments/2/">rules.pdf</a></h6>JUNK</li>
        </ul></div>""",
        withheld=('<div class="messageContent">', '<p class="moderatedNotice"></p><div>'),
    ),
    "XenForo 2": Board(
        page=_page(
            "threads/a-topic.{topic}/page-2",
            '<h1 class="p-title-value"><span class="label">IC</span> {title}</h1>{posts}',
        ),
        post="""<article class="message message--post" data-author="{p.name}"
        id="js-post-{p.number}">
        <h4 class="message-name"><a class="username" href="/members/a.{p.user}/">{p.name}</a></h4>
        <header class="message-attribution"><time data-time="{unix}">Today</time></header>
        <article class="message-body"><div class="bbWrapper">{p.html}</div>
        <div class="samCodeUnit">JUNK</div>
        </article>{attached}<div class="message-lastEdit">JUNK</div>
        <aside class="message-signature"><div class="bbWrapper">JUNK</div></aside></article>""",
        quote="""<blockquote class="bbCodeBlock bbCodeBlock--quote"><div class="bbCodeBlock-title">
        <a>{name} said:</a></div><div class="bbCodeBlock-content"><div>{html}</div>
        <div class="bbCodeBlock-expandLink">JUNK</div></div></blockquote>""",
        spoiler="""<div class="bbCodeSpoiler"><button class="bbCodeSpoiler-button">Spoiler:
        <span class="bbCodeSpoiler-button-title">{title}</span></button>
        <div class="bbCodeSpoiler-content"><div class="bbCodeBlock bbCodeBlock--spoiler">
        <div class="bbCodeBlock-content">{html}</div></div></div></div>""",
        hidden="""<div class="bbCodeBlock bbCodeBlock--hide"><div class="bbCodeBlock-content">{html}
        </div></div>""",
        attached="""<section class="message-attachments"><h4>JUNK</h4><ul class="attachmentList">
        <li class="file"><a href="/attachments/1/"><img src="t_files/map.jpg"></a>JUNK</li>
        <li class="file"><a href="/attachments/2/"></a><span class="file-name">rules.pdf</span>JUNK
        </li></ul></section>""",
        withheld=("<header", '<p class="messageNotice--moderated"></p><header'),
    ),
    "Invision 4": Board(
        page=_page(
            "topic/{topic}-a-topic/page/2/",
            """<h1 class="ipsType_pageTitle"><span>{title}</span></h1>{posts}
            <article class="cPost ipsComment"><h3>Advertisement</h3></article>""",
        ),
        post="""<article class="cPost ipsComment" id="elComment_{p.number}">
        <aside class="ipsComment_author"><h3 class="cAuthorPane_author"><strong>
        <a href="https://forum.example/profile/{p.user}-a/">{p.name}</a></strong>
        <span class="ipsRepBadge">12</span></h3></aside><div data-quotedata='{quoted}'>
        <div class="ipsComment_meta">Posted
        <time datetime="{p.sent:%Y-%m-%dT%H:%M:%SZ}">May 1</time>
        </div><div data-role="commentContent">{p.html}{attached}<span data-excludequote>JUNK</span>
        </div><div data-role="memberSignature">JUNK</div></div></article>""",
        quote="""<blockquote class="ipsQuote"><div class="ipsQuote_citation">
        On 2/2/2020 at 5:03 PM, {name} said:</div><div class="ipsQuote_contents">{html}</div>
        </blockquote>""",
        spoiler="""<div class="ipsSpoiler"><div class="ipsSpoiler_header"><span>Spoiler: {title}
        </span></div>
        <div class="ipsSpoiler_contents ipsHide" style="display: none">{html}</div></div>""",
        hidden="<fieldset><legend>Private to: Ann</legend>{html}</fieldset>",
        attached="""<p><a class="ipsAttachLink">
        <img src="/spacer.png" data-src="t_files/map.jpg"></a>
        <a class="ipsAttachLink">rules.pdf <span class="ipsAttachLink_metaInfo">JUNK</span>
        </a></p>""",
        withheld=('class="cPost ipsComment" id', 'class="cPost ipsComment ipsModerated" id'),
    ),
    "vBulletin 3": Board(
        page=_page(
            "showthread.php?t={topic}",
            """<table><tr><td><span class="navbar"><a href="index.php">{forum}</a></span></td>
            <td class="navbar"><a href="showthread.php?t={topic}"></a><strong>{title}</strong></td>
            </tr></table>{posts}<div>All times are GMT. The time now is 12:18 PM.</div>""",
        ),
        post="""<table id="post{p.number}"><tr><td class="thead"><a name="post{p.number}"></a>
        {p.sent:%m-%d-%Y, %I:%M %p}</td><td class="thead">#<a><strong>2</strong></a></td></tr>
        <tr><td><div id="postmenu_{p.number}"><a class="bigusername" href="member.php?u={p.user}">
        {p.name}</a></div></td><td><div id="post_message_{p.number}">{p.html}</div>{attached}
        <div>__________<br>JUNK</div><div class="smallfont"><em>JUNK</em></div></td></tr>
        </table>""",
        quote="""<div><div class="smallfont">Quote:</div><table><tr><td class="alt2">
        <div>Originally Posted by <strong>{name}</strong><a><img class="inlineimg" src="v.gif"></a>
        </div><div style="font-style:italic">{html}</div></td></tr></table></div>""",
        spoiler=_HAND_MADE,
        hidden="""<div><div class="smallfont">Hidden text:</div><table><tr><td>{html}</td></tr>
        </table></div>""",
        attached=_VBULLETIN_FILES,
        withheld=(
            '<div id="post_message',
            '<img src="images/misc/moderated.gif"><div id="post_message',
        ),
    ),
    "vBulletin 4": Board(
        page=_page(
            "showthread.php?{topic}-A-topic/page2",
            """<h1>Thread: <span class="threadtitle">{title}</span></h1><ol>{posts}</ol>
            <div>All times are GMT +0.</div>""",
        ),
        post="""<li class="postbitlegacy postcontainer" id="post_{p.number}"><span class="postdate">
        <span class="date">{p.sent:%d.%m.%Y},&nbsp;<span class="time">{p.sent:%H:%M}</span></span>
        </span><a class="username" href="member.php?{p.user}-a"><strong>{p.name}</strong></a>
        <div id="post_message_{p.number}">
        <blockquote class="postcontent">{p.html}</blockquote></div>
        {attached}<blockquote class="postcontent lastedited">JUNK</blockquote>
        <blockquote class="signature">JUNK</blockquote></li>""",
        quote="""<div class="bbcode_container"><div class="bbcode_quote">
        <div class="quote_container">
        <div class="bbcode_postedby">
        <img src="quote.png"> Originally Posted by <strong>{name}</strong>
        </div><div class="message">{html}</div></div></div></div>""",
        spoiler=_HAND_MADE,
        hidden='<div class="hidden_content">{html}</div>',
        attached=_VBULLETIN_FILES,
        withheld=(
            '<span class="postdate">',
            '<span class="moderated"></span><span class="postdate">',
        ),
    ),
}
