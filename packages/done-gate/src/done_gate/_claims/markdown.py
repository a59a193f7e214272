"""A Markdown message as passages of the writer's own prose, each with what introduces it."""

import functools
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

Form = Literal["paragraph", "heading", "item", "row"]

_BOLD_LINE = re.compile(r"\*\*[^*]{1,60}\*\*:?")
_INLINE_MARKUP = re.compile(r"[*\\<]|~~|\]\(|``|&\w+;|(?<!\w)_")
_FENCED = re.compile(r"^```[^`\n]*\n.*?^```", re.MULTILINE | re.DOTALL)
_LINE_MARKER = re.compile(r"^\s*(?:[-*+]\s|\d+[.)]\s|#+\s|\|)?\s*")
_CODE_SPAN = re.compile(r"`[^`]+`")
_WRAPPED_LINE = re.compile(r"(?<=[a-z,])\n(?=[a-z])")
COLONS = (":", "\N{FULLWIDTH COLON}")
_ENDS_A_LEAD = frozenset(
    {
        "fence",
        "code_block",
        "hr",
        "bullet_list_close",
        "ordered_list_close",
        "table_close",
        "blockquote_close",
    }
)
_UNTICKED = "[ ]"


class Passage(NamedTuple):
    source: str
    """One line, or one row of a table with colons between its cells. It still has inline markup."""
    form: Form
    leads: tuple[str, ...] = ()
    """The heading, the line with a colon, the outer items or the table's head that it is under."""


@functools.cache
def _parser() -> "MarkdownIt":
    """It leaves inline markup to `plain`, since most passages are never read."""
    from markdown_it import MarkdownIt  # Slow to import, and only an ending needs it.

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    return parser.disable(["lheading", "reference", "html_block"]).disable(["inline", "text_join"])


def passages_of(message: str) -> list[Passage]:
    """Without code blocks, block quotes, the heads of tables and unticked tasks."""
    outline = _Outline()
    return [passage for token in _parser().parse(message) for passage in outline.take(token)]


def rough_lines(message: str) -> list[str]:
    """Much the same lines as those of its passages, without the cost of parsing."""
    prose = _WRAPPED_LINE.sub(" ", _FENCED.sub("", message))
    lines = (_LINE_MARKER.sub("", line, count=1).rstrip("| ") for line in prose.split("\n"))
    return [line for line in lines if line.strip("-|: ")]


class _Outline:
    """Where in the document the next token stands."""

    def __init__(self) -> None:
        self._open: list[str] = []
        self._heading = ""
        self._under_heading = False
        """No paragraph has come since the heading."""
        self._lead = ""
        self._items: list[str] = []
        """The latest line of each open list item."""
        self._head = ""
        self._cells: list[str] = []

    def take(self, token: "Token") -> list[Passage]:
        if token.type == "inline":
            return [] if "blockquote_open" in self._open else list(self._text(token.content))
        if token.nesting > 0:
            self._open.append(token.type)
        elif token.nesting < 0:
            self._open.pop()
        match token.type:
            case "list_item_open":
                self._items.append("")
            case "list_item_close":
                self._items.pop()
            case "tr_close":
                return self._row()
            case kind if kind in _ENDS_A_LEAD and not self._items:
                self._lead = ""
        return []

    def _row(self) -> list[Passage]:
        row = ": ".join(filter(None, self._cells))
        self._cells = []
        if "thead_open" in self._open:
            self._head = row
            return []
        return [Passage(row, "row", (self._heading, self._lead, self._head))]

    def _text(self, text: str) -> Iterator[Passage]:
        if self._open[-1] in ("th_open", "td_open"):
            self._cells.append(text)
            return
        for line in _WRAPPED_LINE.sub(" ", text).split("\n"):
            if line.startswith(_UNTICKED):
                continue
            if self._items:
                outer = [item for item in self._items[:-1] if item.rstrip("*").endswith(":")]
                yield Passage(line, "item", (self._heading, self._lead, *outer))
                self._items[-1] = line
            elif self._open[-1] == "heading_open":
                yield Passage(line, "heading")
                self._heading, self._lead, self._under_heading = line, "", True
            else:
                yield self._paragraph(line.strip())

    def _paragraph(self, line: str) -> Passage:
        leads = (self._heading if self._under_heading else "", self._lead)
        self._under_heading = False
        self._lead = ""
        if _BOLD_LINE.fullmatch(line):
            self._heading, self._under_heading = line, True
            return Passage(line, "paragraph")
        if line.rstrip("*").endswith(COLONS):
            self._lead = line
        return Passage(line, "paragraph", leads)


def plain(source: str) -> str:
    """Without emphasis, links' targets and what is struck out. Code keeps its backticks."""
    unbolded = source.replace("**", "")  # CommonMark keeps some that no writer means.
    if not _INLINE_MARKUP.search(_CODE_SPAN.sub("", unbolded)):
        return unbolded
    parser = _parser()
    parts = []
    struck = False
    for token in parser.inline.parse(unbolded, parser, {}, []):
        if token.type in ("s_open", "s_close"):
            struck = token.type == "s_open"
        elif struck:
            continue
        elif token.type == "code_inline":
            parts.append(f"`{token.content.replace('`', '')}`")
        elif token.type in ("text", "text_special"):
            parts.append(token.content)
    return "".join(parts)
