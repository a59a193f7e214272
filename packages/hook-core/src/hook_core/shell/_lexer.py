"""Reading one word as bash does: quotes, escapes, line continuations and every expansion."""

import re
from collections.abc import Callable

from hook_core._script.model import Piece, Word
from hook_core._script.words import decode_ansi, make_word
from hook_core.shell._reading import Block, Reading, Unreadable

_BARE_WORD = re.compile(r"[^ \t\n'\"\\$`;&|<>()*?\[~=]++(?=[ \t\n;&|)]|\Z)")
_UNQUOTED = re.compile(r"[^ \t\n'\"\\$`;&|<>()]+")
_IN_QUOTES = re.compile(r'[^"\\$`]+')
_IN_HEREDOC = re.compile(r"[^\\$`]+")
_IN_EXPANSION = re.compile(r"[^'\"\\$`(){}\[\]<>]+")
_CONTINUATIONS = re.compile(r"(?:\\\n)*+")
_NAME = re.compile(r"[A-Za-z_](?:(?:\\\n)*+[A-Za-z0-9_])*+|[0-9@*#?$!-]")
_ANSI_STRING = re.compile(r"'((?:[^'\\]++|\\.)*+)'", re.S)
_BACKTICKS = re.compile(r"`((?:[^`\\]++|\\.)*+)`", re.S)
# Forms of `${…}` and arithmetic that evaluate nothing. In the others bash evaluates a variable's
# content, and `a[$(command)]` there runs the command.
_PLAIN_PARAMETER = re.compile(
    r"#?(?:\w+|[@*#?$!-])(?:\[(?:\d+|[@*])\])?(?:(?::?[-+?]|[#%/^,]).*|: ?-?\d+(?::-?\d+)?)?",
    re.S | re.A,
)
_PLAIN_ARITHMETIC = re.compile(r"[\d\s()+*/%<>=!&|^~?:,-]*", re.A)


class Lexer:
    def __init__(self, text: str, reading: Reading, scan: Callable[["Lexer", Block, bool], None]):
        self.text, self.at, self.reading = text, 0, reading
        self.nested: list[Block] = []
        """Where the substitutions that are met go."""
        self._scan = scan
        self._lives = 0

    def word(self) -> Word | None:
        """The word that starts here, if one does."""
        text, start, lives = self.text, self.at, self._lives
        self.reading.step()
        if match := _BARE_WORD.match(text, start):
            self.at = match.end()
            return Word(match[0], match[0], _pieces=(Piece(match[0], False),))
        pieces: list[Piece] = []
        while self._unquoted(pieces):
            self.reading.step()
        if not pieces:
            return None
        if not pieces[0].quoted and re.match(r"=\w|~\[", pieces[0].text):
            self._lives += 1  # zsh turns `=rm` into the path of rm, and `~[x]` calls a function.
        return make_word(pieces, text[start : self.at], self._lives > lives)

    def heredoc(self) -> Word:
        """All of the text, as the body of a heredoc whose delimiter is not quoted."""
        pieces: list[Piece] = []
        self._quoted(pieces, _IN_HEREDOC, "$`\\")
        return make_word(pieces, self.text, self._lives > 0)

    def arithmetic(self) -> Word | None:
        """`((…))` from here. None, with nothing consumed, when it is two subshells after all."""
        start, nested, lives = self.at, len(self.nested), self._lives
        self.at += 2
        inside = self._enclosed("(", ")", quoted=True)
        if not self.text.startswith(")", self.at):
            self.at, self._lives = start, lives
            del self.nested[nested:]
            return None
        self.at += 1
        self._lives += not _PLAIN_ARITHMETIC.fullmatch(inside)
        return make_word([Piece(inside, True, True)], inside, self._lives > lives)

    def another(self, text: str) -> "Lexer":
        """A lexer for text that bash reads again, whose substitutions count as this word's."""
        lexer = Lexer(text, self.reading, self._scan)
        lexer.nested = self.nested
        return lexer

    def _unquoted(self, pieces: list[Piece]) -> bool:
        text, at = self.text, self.at
        if match := _UNQUOTED.match(text, at):
            self.at = match.end()
            joined = pieces and not (pieces[-1].quoted or pieces[-1].expands)
            pieces.append(Piece((pieces.pop().text if joined else "") + match[0], False))
        elif text.startswith("'", at):
            pieces.append(Piece(self._single_quoted(), True))
        elif text.startswith('"', at):
            self._double_quoted(pieces)
        elif text.startswith("\\", at):
            self.at = min(at + 2, len(text))
            if not text.startswith("\n", at + 1):
                pieces.append(Piece(text[at + 1 : at + 2] or "\\", True))
        elif text.startswith(("$", "`", "<(", ">("), at):
            self._expansion(pieces, quoted=False)
        else:
            return False
        return True

    def _single_quoted(self) -> str:
        start, end = self.at + 1, self.text.find("'", self.at + 1)
        if end < 0:
            raise Unreadable("a ' is not closed")
        self.at = end + 1
        return self.text[start:end]

    def _double_quoted(self, pieces: list[Piece]) -> None:
        self.at += 1
        count = len(pieces)
        self._quoted(pieces, _IN_QUOTES, '$`\\"')
        if self.at >= len(self.text):
            raise Unreadable('a " is not closed')
        self.at += 1
        if len(pieces) == count:
            pieces.append(Piece("", True))

    def _quoted(self, pieces: list[Piece], plain: re.Pattern[str], escapable: str) -> None:
        text = self.text
        while self.at < len(text):
            self.reading.step()
            if match := plain.match(text, self.at):
                pieces.append(Piece(match[0], True))
                self.at = match.end()
            elif text[self.at] == '"':
                return
            elif text[self.at] == "\\":
                following = text[self.at + 1 : self.at + 2]
                self.at += 1 + len(following)
                if following != "\n":
                    escaped = following and following in escapable
                    pieces.append(Piece(following if escaped else "\\" + following, True))
            else:
                self._expansion(pieces, quoted=True, in_quotes=plain is _IN_QUOTES)

    def _expansion(self, pieces: list[Piece], *, quoted: bool, in_quotes: bool = False) -> None:
        text, start = self.text, self.at
        variable = ""
        if text[start] == "`":
            self._backticks(in_quotes)
        elif text[start] != "$":
            self.at += 1
            self._substitution()
        else:
            self.at = at = skip(_CONTINUATIONS, text, start + 1)
            if match := _NAME.match(text, at):
                self.at, variable = match.end(), match[0].replace("\\\n", "")
                self._lives += text.startswith("[", self.at)  # zsh evaluates `$name[…]`.
            elif text.startswith("{", at):
                variable = self._parameter(quoted)
            elif text.startswith("[", at):
                self.at += 1
                self._enclosed("[", "]", quoted=True)
                self._lives += 1
            elif not text.startswith("(", at):
                self._dollar_literal(pieces, quoted)
                return
            elif not (text.startswith("((", at) and self.arithmetic()):
                block = self._substitution()
                if quoted and (plain := _catted_heredoc(block)) is not None:
                    self.nested.pop()
                    self._lives -= 1
                    pieces.append(Piece(plain.rstrip("\n"), True))
                    return
        pieces.append(Piece(text[start : self.at], quoted, True, variable))

    def _dollar_literal(self, pieces: list[Piece], quoted: bool) -> None:
        """`$'…'`, `$"…"`, or a dollar sign that starts nothing."""
        if not quoted and self.text.startswith("'", self.at):
            if not (match := _ANSI_STRING.match(self.text, self.at)):
                raise Unreadable("a $' is not closed")
            self.at = match.end()
            self.reading.step(match[1].count("\\"))
            pieces.append(Piece(decode_ansi(match[1]), True))
        elif not quoted and self.text.startswith('"', self.at):
            self._double_quoted(pieces)
        else:
            # zsh expands `$=name`, `$~name` and `$^name`.
            self._lives += not quoted and self.text.startswith(("=", "~", "^"), self.at)
            pieces.append(Piece("$", True))

    def _parameter(self, quoted: bool) -> str:
        self.at += 1
        inside = self._enclosed("", "}", quoted=quoted)
        self._lives += not _PLAIN_PARAMETER.fullmatch(inside)
        if inside[:1] in (" ", "\t", "\n", "|"):  # From bash 5.3, `${ command; }` runs it.
            self._reread(inside[1:])
        return inside if _NAME.fullmatch(inside) else ""

    def _enclosed(self, opener: str, closer: str, *, quoted: bool) -> str:
        """Read on to the matching `closer`, noting the substitutions on the way."""
        text, start, depth = self.text, self.at, 1
        with self.reading.deeper():
            while depth:
                self.reading.step()
                self.at = skip(_IN_EXPANSION, text, self.at)
                if self.at >= len(text):
                    raise Unreadable(f"a {closer} is missing")
                character = text[self.at]
                if character == "'":
                    inside = self._single_quoted()
                    if quoted and ("$" in inside or "`" in inside):
                        # In double quotes these hide the closer but do not stop expansion.
                        self._lives += 1
                        with self.reading.noting_problems():
                            self.another(inside).heredoc()
                elif character == '"':
                    self._double_quoted([])
                elif text.startswith("$'", self.at):
                    self._lives += quoted
                    self._expansion([], quoted=False)
                elif character in "$`" or (not quoted and text.startswith(("<(", ">("), self.at)):
                    self._expansion([], quoted=quoted)
                else:
                    depth += (character == opener) - (character == closer)
                    self.at += 1 + (character == "\\")
        return text[start : self.at - 1]

    def _substitution(self) -> Block:
        self.at += 1
        self.reading.step(4)
        block, nested, lives = Block(self.text), self.nested, self._lives
        nested.append(block)
        try:
            with self.reading.deeper():
                self._scan(self, block, True)
        finally:
            self.nested, self._lives = nested, lives + 1
        return block

    def _backticks(self, in_quotes: bool) -> None:
        if not (match := _BACKTICKS.match(self.text, self.at)):
            raise Unreadable("a ` is not closed")
        self.at = match.end()
        self._lives += 1
        self.reading.step(match[1].count("\\"))
        escape = r'\\(?:([$`\\"])|\n)' if in_quotes else r"\\(?:([$`\\])|\n)"
        self._reread(re.sub(escape, r"\1", match[1]))

    def _reread(self, text: str) -> None:
        self.reading.step(8)
        self.nested.append(block := Block(text))
        with self.reading.noting_problems(), self.reading.deeper():
            self._scan(self.another(text), block, False)


def skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    match = pattern.match(text, at)
    return match.end() if match else at


def _catted_heredoc(block: Block) -> str | None:
    """The text of `$(cat <<'EOF' … EOF)`, which is how agents quote a commit message."""
    if len(block.simples) != 1 or not block.is_one_command:
        return None
    [cat] = block.simples
    if [word.source for word in cat.words] != ["cat"] or len(cat.redirects) != 1:
        return None
    [given] = cat.redirects
    plain = not (cat.assignments or cat.nested or cat.caveat or given.target.live)
    text = given.kind == "text" and given.descriptors == (0,) and given.target.known
    return given.target.text if plain and text else None
