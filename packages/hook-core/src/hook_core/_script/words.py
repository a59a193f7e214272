"""Building a `Word` from its pieces, and the expansions that the text alone decides."""

import glob
import re
from collections.abc import Sequence

import bracex

from hook_core._script.model import Piece, Word

_GLOB = re.compile(r"[*?]|\[.")
_TILDE = re.compile(r"~[^/]*")
_BRACES = re.compile(r",|\.\.")
_MOST_WORDS = 200
_ANSI_ESCAPE = re.compile(
    r"\\(?:x([0-9a-fA-F]{1,2})|u([0-9a-fA-F]{1,4})|U([0-9a-fA-F]{1,8})|([0-7]{1,3})|c(.)|(.))", re.S
)
_ANSI_LETTERS = dict(zip("abeEfnrtv\\'\"?", "\a\b\x1b\x1b\f\n\r\t\v\\'\"?", strict=True))


def literal(text: str) -> Word:
    return Word(text, text, _pieces=(Piece(text, True),))


def unknown(text: str) -> Word:
    return Word(text, text, known=False, _pieces=(Piece(text, False, True),))


def make_word(pieces: Sequence[Piece], source: str, live: bool = False) -> Word:
    pieces = _with_tilde(pieces)
    text = "".join(piece.text for piece in pieces)
    known = not any(p.expands for p in pieces) and all(p.variable != "~" for p in pieces[1:])
    pattern = None
    if _GLOB.search(text):
        bare = "".join("_" if p.quoted or p.expands else p.text for p in pieces)
        if _GLOB.search(bare) and bare != "[[":
            pattern = "".join(glob.escape(p.text) if p.quoted else p.text for p in pieces)
    return Word(text, source, known, live, pattern, tuple(pieces))


def tail(word: Word, start: int) -> Word:
    """The word from its character `start` on, as in the value of `--name=value`."""
    pieces = []
    for piece in word._pieces:
        if start < len(piece.text):
            pieces.append(piece._replace(text=piece.text[start:]) if start else piece)
        start = max(0, start - len(piece.text))
    return make_word(pieces, "".join(piece.text for piece in pieces), word.live)


def _with_tilde(pieces: Sequence[Piece]) -> Sequence[Piece]:
    if not pieces or pieces[0].quoted or not (match := _TILDE.match(pieces[0].text)):
        return pieces
    rest = pieces[0].text[match.end() :]
    own = match[0] == "~" and (bool(rest) or len(pieces) == 1)
    tilde = Piece("~", True, False, "~") if own else Piece(match[0], True, True)
    return [tilde, *([Piece(rest, False)] if rest else []), *pieces[1:]]


def expand_braces(word: Word) -> list[Word]:
    """`a{b,c}` as two words. Where that would be too many, one word that cannot be known."""
    pieces = word._pieces
    # Quoted text and expansions take no part, so each waits between NULs, which no line holds.
    shape = "".join(
        f"\0{index}\0" if piece.quoted or piece.expands else piece.text
        for index, piece in enumerate(pieces)
    )
    if "{" not in shape or not _BRACES.search(shape):
        return [word]
    too_many = [make_word([Piece(word.text, False, True)], word.source, word.live)]
    if shape.count("{") > 8 or len(shape) > 1000 or re.search(r"\d{7}", shape):
        return too_many
    try:
        results = bracex.expand(shape, keep_escapes=True, limit=_MOST_WORDS)
    except bracex.ExpansionLimitException:
        return too_many
    words = []
    for result in filter(None, results):
        runs = enumerate(result.split("\0"))
        new = [pieces[int(run)] if n % 2 else Piece(run, False) for n, run in runs if run]
        words.append(make_word(new, word.source, word.live))
    return words


def decode_ansi(text: str) -> str:
    """The inside of `$'…'`. bash ends the string at a NUL."""
    return _ANSI_ESCAPE.sub(_ansi_character, text).partition("\0")[0]


def _ansi_character(match: re.Match[str]) -> str:
    if digits := match[1] or match[2] or match[3]:
        code = int(digits, 16)
        return chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd"
    if match[4]:
        return chr(int(match[4], 8) & 0xFF)
    if match[5]:
        return chr(ord(match[5]) & 0x1F)
    return _ANSI_LETTERS.get(match[6], match[0])
