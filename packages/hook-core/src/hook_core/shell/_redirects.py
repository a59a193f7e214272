"""Reading redirections, and the bodies of heredocs."""

import re
from dataclasses import dataclass

from hook_core._script.model import Redirect, Word
from hook_core._script.words import expand_braces, literal, unknown
from hook_core.shell._lexer import Lexer, skip
from hook_core.shell._reading import Simple, Unreadable

BLANKS = re.compile(r"(?:[ \t]++|\\\n)*+")
REDIRECT = re.compile(
    r"(?:(?P<number>(?:[0-9](?:\\\n)*+){1,9})|(?P<name>\{(?:\w|\\\n)++\}(?:\\\n)*+))?"
    r"(?P<operator><<<|<<-|<<|<>|<&|>&|>>|>\||[<>](?!\())|&>>?"
)
_CONTINUED_LINE = re.compile(r"(?:[^\\\n]++|\\.)*+\\?", re.S)


@dataclass(frozen=True, slots=True)
class Heredoc:
    """One whose body is still to come, after the end of the line."""

    owner: Simple
    index: int
    delimiter: str
    quoted: bool
    strip_tabs: bool


def read_redirect(lexer: Lexer, match: re.Match[str], owner: Simple) -> Heredoc | None:
    operator, nested = match["operator"] or "&>", len(owner.nested)
    lexer.at = skip(BLANKS, lexer.text, match.end())
    target = None if lexer.text.startswith("#", lexer.at) else lexer.word()
    if target is None:
        raise Unreadable(f"{operator} has no target")
    if match["name"]:
        owner.caveat = "it stores a file descriptor in a variable"
    default = 0 if operator.startswith("<") else 1
    descriptors: tuple[int, ...] = (int((match["number"] or "").replace("\\\n", "") or default),)
    if operator.startswith("<<"):
        owner.redirects.append(Redirect("text", descriptors, target))
        if operator == "<<<":
            return None
        if not target.known or target.live or len(owner.nested) > nested or "\n" in target.text:
            lexer.reading.note("a heredoc's delimiter is not a plain word")
        quoted = any(mark in target.source.replace("\\\n", "") for mark in "'\"\\")
        return Heredoc(owner, len(owner.redirects) - 1, target.text, quoted, operator == "<<-")
    if operator in ("<&", ">&") and re.fullmatch(r"[0-9]+-?|-", target.text):
        owner.redirects.append(Redirect("duplicate", descriptors, target))
        return None
    if operator in ("&>", ">&"):
        descriptors = (1, 2)
    for file in expand_braces(target) or [target]:
        owner.redirects.append(
            Redirect("read" if operator in ("<", "<&") else "write", descriptors, file)
        )
    return None


def read_body(lexer: Lexer, heredoc: Heredoc, in_substitution: bool) -> None:
    body = _cut_body(lexer, heredoc, in_substitution)
    if heredoc.strip_tabs:
        body = re.sub(r"(?m)^\t+", "", body)
    owner, descriptors = heredoc.owner, heredoc.owner.redirects[heredoc.index].descriptors

    def store(text: Word) -> None:
        owner.redirects[heredoc.index] = Redirect("text", descriptors, text)

    def expand() -> None:
        inner = lexer.another(body)
        inner.nested = owner.nested
        store(inner.heredoc())

    if heredoc.quoted or not re.search(r"[$`\\]", body):
        store(literal(body))
    else:
        store(unknown(body))
        lexer.reading.later.append(expand)


def _cut_body(lexer: Lexer, heredoc: Heredoc, in_substitution: bool) -> str:
    """Move past the body and its delimiter. Without a delimiter, bash takes all that is left."""
    text, start = lexer.text, lexer.at
    tabs = r"\t*+" if heredoc.strip_tabs else ""
    # Inside `$(`, bash also ends the body at a line that starts with the delimiter and has a `)`.
    ending = r"(?=$|(?P<early>[^\n)]*+)\))" if in_substitution else "$"
    last_line = re.compile(f"^{tabs}{re.escape(heredoc.delimiter)}{ending}", re.M)
    match = last_line.search(text, start)
    end, after = match.span() if match else (len(text), len(text))
    if not heredoc.quoted and text.find("\\\n", start, end) >= 0:
        end = start
        while end < len(text):  # A backslash joins lines before they are held to the delimiter.
            lexer.reading.step()
            after = skip(_CONTINUED_LINE, text, end)
            line = text[end:after].replace("\\\n", "")
            if match := last_line.match(line):
                after -= len(line) - match.end()
                break
            end = after = min(after + 1, len(text))
    if match and (match.groupdict().get("early") or "").strip():
        lexer.reading.note("shells disagree on where a heredoc ends")
    lexer.at = after + text.startswith("\n", after)
    return text[start:end]
