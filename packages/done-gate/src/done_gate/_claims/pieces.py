"""Plain text cut into sentences, and a sentence into the pieces that words are made of."""

import re
from collections.abc import Iterator

_LETTER = "[0-9A-Za-z_À-ÖØ-öø-ɏ]"
_CODE_SPAN = r"`[^`]*+`"
_QUOTATION = (
    r'"[^"]*+"|“[^”]*+”|„[^“”]*+[“”]|«[^»]*+»|「[^」]*+」|『[^』]*+』'
    r"|(?<!\w)'[^' ]*+ [^']*+'(?!\w)"
)
_PIECE = re.compile(
    "|".join(
        (
            r"[A-Za-z]++(?= |$)",  # The usual case first, for speed.
            _CODE_SPAN,
            _QUOTATION,
            r"\d{1,3}(?:,\d{3})++(?!\d)",  # 1,204
            rf"(?:[-.]*+(?:{_LETTER}++[-.]*+)*+/)++(?:{_LETTER}|-)*+(?:\.++{_LETTER}*+)(?<!\b\.)",
            rf"(?:#|--)?{_LETTER}++(?:[-.]{_LETTER}++)*+",  # re-ran, cart.py, #12, --no-verify
            r"[^\s\ufe0f]",  # A mark, or one character of a script without spaces.
        )
    )
)
_BARE_WORD = re.compile(r"[a-z0-9ß-öø-ɏ]+|[^\x00-\x7f]")
_ONLY_ALPHANUMERIC = bytes(code if chr(code).isalnum() else ord(" ") for code in range(256))
_MAY_END_EARLY = re.compile(r"[.!?](?:\s|(?<=\?)$)|[。\uff01\uff1f]")
_SENTENCE_END = re.compile(
    rf"{_CODE_SPAN}|{_QUOTATION}|\b(?:e\.g|i\.e|vs|z\. ?B|etc)\."
    r"|(?P<end>[.!?]++(?=\s)|[。\uff01\uff1f]++| [—–] (?=[^.—–]{1,200}\?$))"
)
QUOTATION_MARKS = "\"“„«「『'"
LONGEST_LINE = 4000


def pieces_of(sentence: str) -> list[str]:
    return _PIECE.findall(sentence.replace("’", "'"))


def bare_words(text: str) -> list[str]:
    """A cruder and quicker cut, for deciding whether a text is worth reading."""
    if text.isascii():  # The same, in a third of the time.
        return text.lower().encode().translate(_ONLY_ALPHANUMERIC).decode().split()
    return _BARE_WORD.findall(text.lower())


def sentences_of(text: str) -> Iterator[str]:
    """A line's end is a sentence's end. Of a very long line, only both ends are read."""
    for line in text.split("\n"):
        line = both_ends(line, LONGEST_LINE)
        start = 0
        for match in _SENTENCE_END.finditer(line) if _MAY_END_EARLY.search(line) else ():
            if match["end"]:
                yield line[start : match.end()].strip(" —–")
                start = match.end()
        if rest := line[start:].strip():
            yield rest


def both_ends(text: str, most: int) -> str:
    if len(text) <= most:
        return text
    return f"{text[: most // 2]} … {text[-most // 2 :]}"
