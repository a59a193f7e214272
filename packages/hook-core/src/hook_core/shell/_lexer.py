"""Reading one word as the shell does: quotes, escapes, line continuations and every expansion."""

import re
from collections.abc import Callable

from hook_core._patterns import regex
from hook_core._script.model import Piece, Word
from hook_core._script.words import decode_ansi, make_word
from hook_core.shell import _zsh
from hook_core.shell._reading import Block, Reading, Unreadable

# Runs of text in which nothing is special: whole words, and then by where the run stands.
_BARE_WORD = regex(r"[^ \t\n'\"\\$`;&|<>()*?\[~=]++(?=[ \t\n;&|)]|\Z)")
_PLAIN_ARGUMENT = regex(
    r"""[ \t]++( [\w./:@%+,-][\w./:@%+,=-]*+ | '[^']*+' | "[^"\\$`]*+" )
        (?= [ \t\n;|)] | &(?!>) | \Z )""",
    re.X,
)
_UNQUOTED = regex(r"[^ \t\n'\"\\$`;&|<>()]+")
_ENDS_A_WORD = frozenset({"", *" \t\n;&|()"})
_IN_QUOTES = regex(r'[^"\\$`]+')
_IN_HEREDOC = regex(r"[^\\$`]+")
_IN_EXPANSION = regex(r"[^'\"\\$`(){}\[\]<>]+")

_CONTINUATIONS = regex(r"(?:\\\n)*+")
_NAME = regex(r"[A-Za-z_](?:(?:\\\n)*+[A-Za-z0-9_])*+|[0-9@*#?$!-]")
_ANSI_STRING = regex(r"'((?:[^'\\]++|\\.)*+)'", re.S)
_BACKTICKS = regex(r"`((?:[^`\\]++|\\.)*+)`", re.S)
_BACKTICK_ESCAPE = regex(r"\\(?:([$`\\])|\n)")
_QUOTED_BACKTICK_ESCAPE = regex(r'\\(?:([$`\\"])|\n)')
_PROCESS_SUBSTITUTIONS = ("<(", ">(")

# Forms of `${…}` and arithmetic that evaluate nothing. In the others bash evaluates a variable's
# content, and `a[$(command)]` there runs the command.
_PLAIN_PARAMETER = regex(
    r"""\#? (?: \w+ | [@*\#?$!-] )            # ${name}, ${#name}
        (?: \[ (?: \d+ | [@*] ) \] )?         # ${name[0]}
        (?: (?: :?[-+?] | [\#%/^,] ) .*       # ${name:-word}, ${name%.py}
          | :\ ?-?\d+ (?: :-?\d+ )? )?        # ${name:0:7}
    """,
    re.S | re.A | re.X,
)
_PLAIN_ARITHMETIC = regex(r"[\d\s()+*/%<>=!&|^~?:,-]*", re.A)

Scan = Callable[["Lexer", Block, bool], None]
"""Fills a block from the lexer's place. The flag says that the block ends at a `)`."""


class Lexer:
    """A place in a text, from which words are read."""

    def __init__(self, text: str, reading: Reading, scan: Scan) -> None:
        self.text = text
        self.at = 0
        self.reading = reading
        self.nested: list[Block] = []
        """Where the substitutions that are met go."""
        self._scan = scan
        self._live_expansions = 0
        """How many expansions so far may run a command."""
        self._bare_parentheses = 0
        """How many unquoted `(` have stood inside a `${…}`."""

    def sees(self, start: str | tuple[str, ...]) -> bool:
        return self.text.startswith(start, self.at)

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Move past what `pattern` matches here, if it does."""
        if match := pattern.match(self.text, self.at):
            self.at = match.end()
        return match

    def sees_number_glob(self) -> bool:
        return bool(_zsh.NUMBER_GLOB.match(self.text, self.at)) and self.reading.is_zsh()

    def word(self) -> Word | None:
        """The word that starts here, if one does."""
        start, live_before = self.at, self._live_expansions
        self.reading.step()
        if match := self.take(_BARE_WORD):
            return _plain_word(match[0])
        pieces: list[Piece] = []
        while self.text[self.at : self.at + 1] not in _ENDS_A_WORD and self._unquoted(pieces):
            self.reading.step()
        if not pieces:
            return None
        if _zsh.RUNS_AT_START.match(self.text[start : self.at].replace("\\\n", "")):
            self._live_expansions += 1
            if pieces[0].text.startswith("=") and self.reading.is_zsh():
                pieces[:1] = _zsh.on_the_path(pieces[0])
        return make_word(pieces, self.text[start : self.at], self._live_expansions > live_before)

    def plain_arguments(self) -> list[Word]:
        """The words from here on in which nothing is special. Most are, and this is quicker."""
        words = []
        while match := _PLAIN_ARGUMENT.match(self.text, self.at):
            self.at = match.end()
            self.reading.step()
            words.append(_plain_word(match[1]))
        return words

    def heredoc(self) -> Word:
        """All of the text, as the body of a heredoc whose delimiter is not quoted."""
        pieces: list[Piece] = []
        self._quoted(pieces, _IN_HEREDOC, escapable="$`\\")
        return make_word(pieces, self.text, self._live_expansions > 0)

    def arithmetic(self) -> Word | None:
        """`((…))` from here. None, with nothing consumed, when it is two subshells after all."""
        start, nested_before, live_before = self.at, len(self.nested), self._live_expansions
        self.at += 2
        inside = self._enclosed("(", ")", quoted=True)
        if not self.sees(")"):
            self.at = start
            self._live_expansions = live_before
            del self.nested[nested_before:]
            return None
        self.at += 1
        if not _PLAIN_ARITHMETIC.fullmatch(inside):
            self._live_expansions += 1
        piece = Piece(inside, quoted=True, expands=True)
        return make_word([piece], inside, self._live_expansions > live_before)

    def another(self, text: str) -> "Lexer":
        """A lexer for text that the shell reads again, whose substitutions count as this word's."""
        lexer = Lexer(text, self.reading, self._scan)
        lexer.nested = self.nested
        return lexer

    def _unquoted(self, pieces: list[Piece]) -> bool:
        """Add the word's next piece. False at the word's end."""
        if match := self.take(_UNQUOTED):
            _add_bare(pieces, match[0])
        elif self.sees("'"):
            pieces.append(Piece(self._single_quoted(), quoted=True))
        elif self.sees('"'):
            self._double_quoted(pieces)
        elif self.sees("\\"):
            escaped = self._escaped()
            if not escaped and not self.reading.is_zsh():
                escaped = "\\"  # At the end of the text, only bash keeps it.
            if escaped != "\n":
                pieces.append(Piece(escaped, quoted=True))
        elif self.sees(("$", "`", *_PROCESS_SUBSTITUTIONS)):
            self._expansion(pieces, quoted=False)
        elif self.sees_number_glob():
            self.take(_zsh.NUMBER_GLOB)
            _add_bare(pieces, "[0-9]*")
        else:
            return False
        return True

    def _escaped(self) -> str:
        """Move past a backslash, and give the character after it. Nothing at the text's end."""
        following = self.text[self.at + 1 : self.at + 2]
        self.at += 1 + len(following)
        return following

    def _single_quoted(self) -> str:
        start = self.at + 1
        end = self.text.find("'", start)
        if end < 0:
            raise Unreadable("a ' is not closed")
        self.at = end + 1
        return self.text[start:end]

    def _double_quoted(self, pieces: list[Piece]) -> None:
        self.at += 1
        count = len(pieces)
        self._quoted(pieces, _IN_QUOTES, escapable='$`\\"')
        if self.at >= len(self.text):
            raise Unreadable('a " is not closed')
        self.at += 1
        if len(pieces) == count:
            pieces.append(Piece("", quoted=True))

    def _quoted(self, pieces: list[Piece], plain: re.Pattern[str], *, escapable: str) -> None:
        while self.at < len(self.text):
            self.reading.step()
            if match := self.take(plain):
                pieces.append(Piece(match[0], quoted=True))
            elif self.sees('"'):
                return
            elif not self.sees("\\"):
                self._expansion(pieces, quoted=True, in_quotes=plain is _IN_QUOTES)
            elif (following := self._escaped()) != "\n":
                is_escape = following and following in escapable
                pieces.append(Piece(following if is_escape else "\\" + following, quoted=True))

    def _expansion(self, pieces: list[Piece], *, quoted: bool, in_quotes: bool = False) -> None:
        """`quoted` holds in a heredoc too, and `in_quotes` only between double quotes."""
        start = self.at
        if self.sees("$"):
            self._dollar(pieces, quoted)
            return
        if self.sees("`"):
            self._backticks(in_quotes)
        else:
            reads_output = self.sees(">")
            self.at += 1
            self._substitution(reads_output=reads_output)
        pieces.append(Piece(self.text[start : self.at], quoted, expands=True))

    def _dollar(self, pieces: list[Piece], quoted: bool) -> None:
        start = self.at
        self.at += 1
        self.take(_CONTINUATIONS)
        variable = modifiers = ""
        if name := self.take(_NAME):
            variable, modifiers = self._variable(name[0])
        elif self.sees("{"):
            variable = self._parameter(quoted)
            modified = _zsh.MODIFIED.fullmatch(self.text, start, self.at)
            if modified and self.reading.is_zsh():
                variable, modifiers = modified["name"], modified["modifiers"].replace(":", "")
        elif self.sees("["):
            self.at += 1
            self._enclosed("[", "]", quoted=True)
            self._live_expansions += 1
        elif not self.sees("("):
            self._dollar_literal(pieces, quoted)
            return
        elif not (self.sees("((") and self.arithmetic()):
            block = self._substitution()
            if quoted and (plain := _catted_heredoc(block)) is not None:
                self.nested.pop()
                self._live_expansions -= 1
                pieces.append(Piece(plain.rstrip("\n"), quoted=True))
                return
        pieces.append(Piece(self.text[start : self.at], quoted, True, variable, modifiers))

    def _variable(self, name: str) -> tuple[str, str]:
        """The variable and zsh's modifiers, after `$name`. Neither, if its value does not tell."""
        name = name.replace("\\\n", "")
        if self.sees("["):
            self._live_expansions += 1  # zsh evaluates `$name[…]`.
        rest = _zsh.AFTER_NAME.match(self.text, self.at)
        if not (rest and self.reading.is_zsh()):
            return name, ""
        self.at = rest.end()
        if rest["modifiers"]:
            return name, rest["modifiers"].replace(":", "")
        return "", ""

    def _dollar_literal(self, pieces: list[Piece], quoted: bool) -> None:
        """`$'…'`, `$"…"`, or a dollar sign that starts nothing in bash."""
        if not quoted and self.sees("'"):
            pieces.append(self._ansi_string())
            return
        if not quoted and self.sees('"') and not self.reading.is_zsh():
            self._double_quoted(pieces)
            return
        if not quoted and self.sees(("=", "~", "^")):
            self._live_expansions += 1  # zsh may take the value for a glob, with its qualifiers.
        rest = _zsh.AFTER_DOLLAR.match(self.text, self.at)
        if rest and self.reading.is_zsh():
            self.at = rest.end()
            if not quoted and "~" in rest[0]:
                self.reading.note("zsh takes a variable for a glob, which can run a command")
            pieces.append(Piece("$" + rest[0], quoted, expands=True))
        else:
            pieces.append(Piece("$", quoted=True))

    def _ansi_string(self) -> Piece:
        if not (match := self.take(_ANSI_STRING)):
            raise Unreadable("a $' is not closed")
        self.reading.step(match[1].count("\\"))
        text, nul, _ = decode_ansi(match[1]).partition("\0")  # Only bash ends the string there.
        if (nul or _zsh.OWN_ESCAPE.search(match[1])) and self.reading.is_zsh():
            return Piece("$" + match[0], quoted=True, expands=True)
        return Piece(text, quoted=True)

    def _parameter(self, quoted: bool) -> str:
        """Read `{…}` after a dollar sign. Gives the variable, if it is no more than that."""
        self.at += 1
        parentheses_before = self._bare_parentheses
        inside = self._enclosed("", "}", quoted=quoted)
        if not _PLAIN_PARAMETER.fullmatch(inside):
            self._live_expansions += 1
        may_qualify = not quoted and self._bare_parentheses > parentheses_before
        if may_qualify and _zsh.DEFAULT_VALUE.match(inside):
            self.reading.note("zsh takes a default value for a glob, which can run a command")
        if inside.startswith((" ", "\t", "\n", "|")):  # From bash 5.3, `${ command; }` runs it.
            self._reread(inside[1:])
        return inside if _NAME.fullmatch(inside) else ""

    def _enclosed(self, opener: str, closer: str, *, quoted: bool) -> str:
        """Read on to the matching `closer`, noting the substitutions on the way."""
        start, depth = self.at, 1
        with self.reading.deeper():
            while depth:
                self.reading.step()
                self.take(_IN_EXPANSION)
                if self.at >= len(self.text):
                    raise Unreadable(f"a {closer} is missing")
                if self._quote_or_expansion(quoted):
                    continue
                character = self.text[self.at]
                self.at += 1
                if character == opener:
                    depth += 1
                elif character == closer:
                    depth -= 1
                elif character == "(":
                    self._bare_parentheses += 1
        return self.text[start : self.at - 1]

    def _quote_or_expansion(self, quoted: bool) -> bool:
        """Move past one inside `${…}` or arithmetic. False if none starts here."""
        if self.sees("'"):
            inside = self._single_quoted()
            if quoted and ("$" in inside or "`" in inside):
                # In double quotes these hide the closer but do not stop expansion.
                self._live_expansions += 1
                with self.reading.noting_problems():
                    self.another(inside).heredoc()
        elif self.sees('"'):
            self._double_quoted([])
        elif self.sees("\\"):
            self._escaped()
        elif self.sees("$'"):
            if quoted:
                self._live_expansions += 1
            self._expansion([], quoted=False)
        elif self.sees(("$", "`")) or (not quoted and self.sees(_PROCESS_SUBSTITUTIONS)):
            self._expansion([], quoted=quoted)
        else:
            return False
        return True

    def _substitution(self, *, reads_output: bool = False) -> Block:
        """Read the commands from a `(` to its `)`."""
        self.at += 1
        self.reading.step(4)
        block = Block(self.text, reads_output=reads_output)
        nested, live_before = self.nested, self._live_expansions
        nested.append(block)
        try:
            with self.reading.deeper():
                self._scan(self, block, True)
        finally:
            self.nested = nested
            self._live_expansions = live_before + 1
        return block

    def _backticks(self, in_quotes: bool) -> None:
        if not (match := self.take(_BACKTICKS)):
            raise Unreadable("a ` is not closed")
        self._live_expansions += 1
        self.reading.step(match[1].count("\\"))
        escape = _QUOTED_BACKTICK_ESCAPE if in_quotes else _BACKTICK_ESCAPE
        self._reread(escape.sub(r"\1", match[1]))

    def _reread(self, text: str) -> None:
        """Read `text` as the commands of a substitution."""
        self.reading.step(8)
        block = Block(text)
        self.nested.append(block)
        with self.reading.noting_problems(), self.reading.deeper():
            self._scan(self.another(text), block, False)


def _plain_word(source: str) -> Word:
    """A word in which nothing is special, bare or in one pair of quotes."""
    quoted = source[0] in "'\""
    text = source[1:-1] if quoted else source
    return Word(text, source, _pieces=(Piece(text, quoted),))


def _add_bare(pieces: list[Piece], text: str) -> None:
    """Text on both sides of a line continuation is one piece."""
    if pieces and pieces[-1].is_bare:
        text = pieces.pop().text + text
    pieces.append(Piece(text, quoted=False))


def _catted_heredoc(block: Block) -> str | None:
    """The text of `$(cat <<'EOF' … EOF)`, which is how agents quote a commit message."""
    if len(block.simples) != 1 or not block.is_one_command:
        return None
    [cat] = block.simples
    if [word.source for word in cat.words] != ["cat"] or len(cat.redirects) != 1:
        return None
    [given] = cat.redirects
    if cat.assignments or cat.nested or cat.caveat or given.target.live:
        return None
    is_known_input = given.kind == "text" and given.descriptors == (0,) and given.target.known
    return given.target.text if is_known_input else None
