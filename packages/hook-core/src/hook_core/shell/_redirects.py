"""Reading redirections, and the bodies of heredocs."""

import re
from dataclasses import dataclass, replace

from hook_core._patterns import regex
from hook_core._script.model import Redirect, Word
from hook_core._script.words import blanked, expand_braces, literal, unknown
from hook_core.shell import _zsh
from hook_core.shell._lexer import Lexer
from hook_core.shell._reading import Body, Simple, Unreadable

BLANKS = regex(r"(?:[ \t]++|\\\n)*+")
_REDIRECT = regex(
    r"""(?: (?P<number> (?: [0-9] (?:\\\n)*+ ){1,9} )         # 2>
          | (?P<name> \{ (?:\w|\\\n)++ \} (?:\\\n)*+ ) )?     # {fd}>
        (?P<operator> <<< | <<- | << | <> | <& | >& | >> | >\| | [<>](?!\() )
      | &>>?
    """,
    re.X,
)
_DESCRIPTOR = regex(r"[0-9]+-?|-")
_LEADING_TABS = regex(r"^\t+", re.M)
_MAY_EXPAND = regex(r"[$`\\]")
_CONTINUED_LINE = regex(r"(?:[^\\\n]++|\\.)*+\\?", re.S)


@dataclass(frozen=True, slots=True)
class OpenHeredoc:
    """A heredoc whose body is still to come, after the end of the line."""

    owner: Simple
    index: int
    """Its place among the owner's redirects."""
    delimiter: str
    quoted: bool
    strip_tabs: bool

    def store(self, text: Word) -> None:
        self.owner.redirects[self.index] = replace(self.owner.redirects[self.index], target=text)


def redirect_at(lexer: Lexer) -> re.Match[str] | None:
    """The operator of the redirect that starts at the lexer's place, if one does."""
    match = _REDIRECT.match(lexer.text, lexer.at)
    if match and match["operator"] == "<":
        is_glob = _zsh.NUMBER_GLOB.match(lexer.text, match.start("operator"))
        if is_glob and lexer.reading.is_zsh():
            return None
    return match


def read_redirect(lexer: Lexer, match: re.Match[str], owner: Simple) -> OpenHeredoc | None:
    """Add the redirect that `redirect_at` found to its owner."""
    operator = match["operator"] or "&>"
    nested_before = len(owner.nested)
    lexer.at = match.end()
    target = _target(lexer, operator)
    if match["name"]:
        owner.caveat = "it stores a file descriptor in a variable"
    descriptors = (_descriptor(match, operator),)
    if operator.startswith("<<"):
        owner.redirects.append(Redirect("text", descriptors, target))
        if operator == "<<<":
            return None
        expands = not target.known or target.live or len(owner.nested) > nested_before
        if expands or "\n" in target.text:
            lexer.reading.note("a heredoc's delimiter is not a plain word")
        quoted = any(mark in target.source.replace("\\\n", "") for mark in "'\"\\")
        return OpenHeredoc(owner, len(owner.redirects) - 1, target.text, quoted, operator == "<<-")
    if operator in ("<&", ">&") and _DESCRIPTOR.fullmatch(target.text):
        owner.redirects.append(Redirect("duplicate", descriptors, target))
        return None
    for file in braces_of(lexer, target) or [target]:
        if operator in ("<", "<&"):
            owner.redirects.append(Redirect("read", descriptors, file))
        elif operator in ("&>", ">&"):
            owner.redirects.append(Redirect("write", (1, 2), file))
        else:
            owner.redirects.append(Redirect("write", descriptors, file))
    return None


def braces_of(lexer: Lexer, word: Word) -> list[Word]:
    """The words that brace expansion makes of one."""
    if _zsh.has_own_range(word) and lexer.reading.is_zsh():
        return [blanked(word)]
    return expand_braces(word)


def _target(lexer: Lexer, operator: str) -> Word:
    if ">" in operator and lexer.sees("!") and lexer.reading.is_zsh():
        lexer.at += 1  # `>! file` overwrites the file, where bash writes one named `!`.
    lexer.take(BLANKS)
    target = None if lexer.sees("#") else lexer.word()
    if target is None:
        raise Unreadable(f"{operator} has no target")
    return target


def _descriptor(match: re.Match[str], operator: str) -> int:
    if match["number"]:
        return int(match["number"].replace("\\\n", ""))
    return 0 if operator.startswith("<") else 1


def read_body(lexer: Lexer, heredoc: OpenHeredoc, in_substitution: bool) -> None:
    """Read the body that starts at the lexer's place, and move past its delimiter."""
    body = Body(lexer.text, lexer.at, end=_pass_body(lexer, heredoc, in_substitution))
    lexer.reading.bodies.append(body)
    text = body.text[body.start : body.end]
    if heredoc.strip_tabs:
        text = _LEADING_TABS.sub("", text)
    if heredoc.quoted or not _MAY_EXPAND.search(text):
        heredoc.store(literal(text))
        return

    def expand() -> None:
        inner = lexer.another(text)
        inner.nested = heredoc.owner.nested
        body.expanded = inner.heredoc()
        heredoc.store(body.expanded)

    heredoc.store(unknown(text))
    lexer.reading.later.append(expand)


def _pass_body(lexer: Lexer, heredoc: OpenHeredoc, in_substitution: bool) -> int:
    """Where the body ends. Without a delimiter, bash takes all that is left."""
    text, start = lexer.text, lexer.at
    last_line = _last_line(heredoc, in_substitution)
    match = last_line.search(text, start)
    end, after = match.span() if match else (len(text), len(text))
    if not heredoc.quoted and text.find("\\\n", start, end) >= 0:
        match, end, after = _among_joined_lines(lexer, last_line)
    if match and (match.groupdict().get("early") or "").strip():
        lexer.reading.note("shells disagree on where a heredoc ends")
    lexer.at = after
    if lexer.sees("\n"):
        lexer.at += 1
    return end


def _last_line(heredoc: OpenHeredoc, in_substitution: bool) -> re.Pattern[str]:
    tabs = r"\t*+" if heredoc.strip_tabs else ""
    # Inside `$(`, bash also ends the body at a line that starts with the delimiter and has a `)`.
    ending = r"(?=$|(?P<early>[^\n)]*+)\))" if in_substitution else "$"
    return re.compile(f"^{tabs}{re.escape(heredoc.delimiter)}{ending}", re.M)


def _among_joined_lines(
    lexer: Lexer, last_line: re.Pattern[str]
) -> tuple[re.Match[str] | None, int, int]:
    """The delimiter with its start and end, where a backslash joins lines before it is sought."""
    while lexer.at < len(lexer.text):
        lexer.reading.step()
        start = lexer.at
        lexer.take(_CONTINUED_LINE)
        line = lexer.text[start : lexer.at].replace("\\\n", "")
        if match := last_line.match(line):
            return match, start, lexer.at - (len(line) - match.end())
        lexer.at += 1
    return None, len(lexer.text), len(lexer.text)
