"""Building a `Word` from its pieces, and the expansions that the text alone decides."""

import glob
import re
from collections.abc import Sequence

import bracex

from hook_core._patterns import regex
from hook_core._script.model import Piece, Word

_GLOB = regex(r"[*?]|\[.")
_TILDE = regex(r"~[^/]*")
_LIST_OR_RANGE = regex(r",|\.\.")
_HUGE_NUMBER = regex(r"\d{7}")
_UNSURE_BRACES = regex(r"\{[^{}]*\.\.[^{}]*\{|\{[^{}]*\{.*\}[^{}]*\.\.[^{}]*\}")
"""Braces inside what may be a range, as in `{a..{b,c}}`. The shells differ from bracex there."""
_NAME_RUNS_ON = regex(r"\$\w*+[{,}]")
"""bash expands braces first, so `$f{a,b}` and `{$,x}f` use the variables `fa`, `fb` and `f`."""
_MOST_BRACES = 8
_LONGEST_WITH_BRACES = 1000
_MOST_WORDS = 200
_ANSI_ESCAPE = regex(
    r"\\(?:(?P<hex>x[0-9a-fA-F]{1,2}|u[0-9a-fA-F]{1,4}|U[0-9a-fA-F]{1,8})"
    r"|(?P<octal>[0-7]{1,3})|c(?P<control>.)|(?P<letter>.))",
    re.S,
)
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def literal(text: str) -> Word:
    return Word(text, text, _pieces=(Piece(text, quoted=True),))


def unknown(text: str) -> Word:
    return Word(text, text, known=False, _pieces=(Piece(text, quoted=False, expands=True),))


def pieces(word: Word) -> tuple[Piece, ...]:
    """The runs of literal text and the expansions that a word is made of."""
    return word._pieces


def joined(folder: Word, name: str) -> Word:
    """The path of `name` in `folder`."""
    runs = (*folder._pieces, Piece(f"/{name}", quoted=True))
    return Word(f"{folder.text}/{name}", folder.source, folder.known, _pieces=runs)


def make_word(runs: Sequence[Piece], source: str, live: bool = False) -> Word:
    runs = _with_tilde(runs)
    text = "".join(piece.text for piece in runs)
    expands = any(piece.expands for piece in runs)
    home_inside = any(piece.variable == "~" for piece in runs[1:])
    pattern = _pattern(runs) if _GLOB.search(text) else None
    return Word(text, source, not (expands or home_inside), live, pattern, tuple(runs))


def _pattern(runs: Sequence[Piece]) -> str | None:
    bare = "".join(piece.text if piece.is_bare else "_" for piece in runs)
    if not _GLOB.search(bare) or bare == "[[":
        return None
    return "".join(glob.escape(piece.text) if piece.quoted else piece.text for piece in runs)


def tail(word: Word, start: int) -> Word:
    """The word from its character `start` on, as in the value of `--name=value`."""
    runs = []
    for piece in word._pieces:
        if start < len(piece.text):
            runs.append(piece._replace(text=piece.text[start:]) if start else piece)
        start = max(0, start - len(piece.text))
    return make_word(runs, "".join(piece.text for piece in runs), word.live)


def blanked(word: Word) -> Word:
    """The same text, as a word whose value cannot be known."""
    return make_word([Piece(word.text, quoted=False, expands=True)], word.source, word.live)


def _with_tilde(runs: Sequence[Piece]) -> Sequence[Piece]:
    """With a leading `~` or `~user` as a piece of its own."""
    if not runs or runs[0].quoted or not (match := _TILDE.match(runs[0].text)):
        return runs
    rest = runs[0].text[match.end() :]
    is_own_home = match[0] == "~" and (bool(rest) or len(runs) == 1)
    if is_own_home:
        start = [Piece("~", quoted=True, variable="~")]
    else:
        start = [Piece(match[0], quoted=True, expands=True)]
    if rest:
        start.append(Piece(rest, quoted=False))
    return [*start, *runs[1:]]


def expand_braces(word: Word) -> list[Word]:
    """`a{b,c}` as two words. Where they are too many or unsure, one that cannot be known."""
    # Quoted text and expansions take no part, so each waits between NULs, which no line holds.
    shape = "".join(
        piece.text if piece.is_bare else f"\0{index}\0" for index, piece in enumerate(word._pieces)
    )
    if "{" not in shape or not _LIST_OR_RANGE.search(shape):
        return [word]
    is_large = shape.count("{") > _MOST_BRACES or len(shape) > _LONGEST_WITH_BRACES
    if is_large or _HUGE_NUMBER.search(shape) or _UNSURE_BRACES.search(shape):
        return [blanked(word)]
    if _NAME_RUNS_ON.search(word.source.replace("${", "")):
        return [blanked(word)]
    try:
        shapes = bracex.expand(shape, keep_escapes=True, limit=_MOST_WORDS)
    except bracex.ExpansionLimitException:
        return [blanked(word)]
    return [_from_shape(each, word) for each in shapes if each]


def _from_shape(shape: str, original: Word) -> Word:
    runs = []
    for count, text in enumerate(shape.split("\0")):
        is_index = count % 2 == 1
        if is_index:
            runs.append(original._pieces[int(text)])
        elif text:
            runs.append(Piece(text, quoted=False))
    return make_word(runs, original.source, original.live)


def decode_ansi(text: str) -> str:
    """The inside of `$'…'`, with its escapes worked out."""
    return _ANSI_ESCAPE.sub(_ansi_character, text)


def _ansi_character(escape: re.Match[str]) -> str:
    if escape["hex"]:
        code = int(escape["hex"][1:], 16)
        is_character = code < 0xD800 or 0xDFFF < code < 0x110000
        return chr(code) if is_character else "\ufffd"
    if escape["octal"]:
        return chr(int(escape["octal"], 8) & 0xFF)
    if escape["control"]:
        return chr(ord(escape["control"]) & 0x1F)
    return _ANSI_LETTERS.get(escape["letter"], escape[0])
