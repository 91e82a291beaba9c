"""The words that a message shows. Apps show its HTML, which may hold more than its plain body, as a spoiler does."""

import re
from html.parser import HTMLParser

from bot.matrix.rooms import text_at

WORD = re.compile(r"\w+")
SPOILER_MARK = re.compile(r"\[Spoiler[^\[\]]{0,200}\](?:\(mxc://[^()\s]{0,400}\))?", re.IGNORECASE)
BLOCKS = {"br", "p", "div", "li", "tr", "pre", "hr", "details", "summary", "blockquote", *(f"h{n}" for n in "123456")}


class _Text(HTMLParser):
    """Leaves out the quotation that a reply starts with, and marks other quotations as a plain body would."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.has_spoiler = False
        self.words: list[str] = []
        """Without the names in mentions, which a plain body may spell otherwise."""
        self._lines: list[list[str]] = [[]]
        self._quotes = 0
        self._in_mention = False
        self.feed(html.partition("</mx-reply>")[2] if html.startswith("<mx-reply>") else html)
        self.close()

    @property
    def lines(self) -> list[str]:
        return ["".join(line).strip() for line in self._lines if line]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = dict(attrs)
        self._quotes += tag == "blockquote"
        if tag in BLOCKS:
            self._lines.append([])
        elif tag == "a":
            self._in_mention = (values.get("href") or "").startswith("https://matrix.to/")
        elif tag in ("td", "th", "img"):
            self.handle_data(f" {values.get('alt') or ''} ")
        if "data-mx-spoiler" in values:
            self.has_spoiler = True
            self.handle_data(f"{reason}: " if (reason := values["data-mx-spoiler"]) else "")

    def handle_endtag(self, tag: str) -> None:
        self._quotes = max(0, self._quotes - (tag == "blockquote"))
        self._in_mention &= tag != "a"
        if tag in BLOCKS:
            self._lines.append([])

    def handle_data(self, data: str) -> None:
        line = self._lines[-1]
        if line or data.strip():
            line += ["> "] if self._quotes and not line else []
            line.append(data.replace("\n", " "))
        self.words += [] if self._in_mention else _words(data)


def _words(text: str) -> list[str]:
    return WORD.findall(text.casefold().replace("_", " "))


def shown_text(body: str, content: object) -> str:
    """The body, if it has all the words of the HTML. Otherwise the HTML's text, and the body's lines that add to it."""
    formatted = text_at(content, "formatted_body")
    if not formatted:
        return body
    html = _Text(formatted)
    remaining = iter(_words(body))
    if not html.has_spoiler and all(word in remaining for word in html.words):
        return body
    shown = set(_words("\n".join(html.lines)))
    besides = [line for line in SPOILER_MARK.sub("", body).splitlines() if not shown.issuperset(_words(line))]
    return "\n".join((*html.lines, *besides))
