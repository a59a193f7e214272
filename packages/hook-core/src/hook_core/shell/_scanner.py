"""Cutting a line into simple commands and the skeleton of operators and reserved words around them.

It knows only what lexing needs: where a command may start, and when a `)` ends a `case` pattern.
Whether the skeleton makes sense is for the grammar to say.
"""

import re
from typing import Literal

from hook_core._script.model import Assignment, Piece, Word
from hook_core._script.words import expand_braces, literal, make_word, tail, unknown
from hook_core.shell._lexer import Lexer, skip
from hook_core.shell._reading import DEEPEST, Block, Simple, Unreadable
from hook_core.shell._redirects import BLANKS, REDIRECT, Heredoc, read_body, read_redirect

_END = r"(?=(?:\\\n)*+(?:[ \t\n;&|()]|[<>](?!\()|\Z))"
_RESERVED = re.compile(r"(?:[a-z{}!\[\]](?:\\\n)*+){1,8}+" + _END)
_OPERATOR = re.compile(r";;&|;;|;&|&&|\|\||\|&|[;|()]|&(?!>)")
_COMMENT = re.compile(r"#[^\n]*")
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*+)(\[.*?\])?(\+?)=", re.A | re.S)
_PARENTHESES = re.compile(r"\([ \t]*\)")
_IN_CONDITION = re.compile(r"&&|\|\||[()|]|[<>](?!\()")
_COUNTING = re.compile(r"([a-z])=\d++;\1[<>]=?\d++;\1(?:\+\+|--|[-+]=\d++)", re.A)
_COMPOUND = rf"(?=\(|(?:\{{|!|\[\[|if|for|while|until|case|select|time|coproc){_END})"
_PREFIXED = {
    "time": re.compile(rf"(?:[ \t]+-[p-])*[ \t]*{_COMPOUND}"),
    "coproc": re.compile(rf"(?:[ \t]+\w+)??[ \t]*{_COMPOUND}"),
}
_OPENERS = frozenset({"{", "(", "if", "while", "until", "for", "case"})
_CLOSERS = frozenset({"}", ")", "fi", "done", "esac"})
_DIVIDERS = frozenset({"then", "elif", "else", "do"})


def scan(lexer: Lexer, block: Block, in_substitution: bool) -> None:
    """Fill `block` from the lexer's place to the end, or to the substitution's `)`."""
    _Scanner(lexer, block, in_substitution).run()


class _Scanner:
    def __init__(self, lexer: Lexer, block: Block, in_substitution: bool) -> None:
        self.lexer, self.text, self.block = lexer, lexer.text, block
        self.in_substitution = in_substitution
        self.open: list[str] = []
        self.heredocs: list[Heredoc] = []
        self.ended = False
        """The last token ended a command or a group."""
        self.negated = False

    def run(self) -> None:
        lexer, text = self.lexer, self.text
        while self._blanks() < len(text):
            lexer.reading.step()
            if text[lexer.at] == "\n":
                self._newline()
                self._terminate()
            elif text.startswith("((", lexer.at) and self._arithmetic():
                continue
            elif match := _OPERATOR.match(text, lexer.at):
                lexer.at = match.end()
                if match[0] == ")" and self.in_substitution and not self.open:
                    if self.heredocs:
                        raise Unreadable("a heredoc does not end inside its substitution")
                    return
                self._operator(match[0])
            elif not self._reserved():
                self._command()
        self._newline()
        if self.in_substitution:
            raise Unreadable("a ) is missing")

    def _blanks(self) -> int:
        """Move past blanks and a comment."""
        lexer = self.lexer
        lexer.at = skip(BLANKS, self.text, lexer.at)
        if self.text.startswith("#", lexer.at):
            lexer.at = skip(_COMMENT, self.text, lexer.at)
        return lexer.at

    def _newline(self) -> None:
        self.lexer.at = min(self.lexer.at + 1, len(self.text))
        heredocs, self.heredocs = self.heredocs, []
        for heredoc in heredocs:
            read_body(self.lexer, heredoc, self.in_substitution)

    def _blank_lines(self) -> None:
        while self.text.startswith("\n", self._blanks()):
            self.lexer.reading.step()
            self._newline()

    def _emit(self, token: str | int, *, ended: bool = False) -> None:
        self.block.skeleton.append(token)
        self.ended = ended

    def _terminate(self) -> None:
        if self.ended:
            self._emit(";")

    def _begin(self, role: Literal["command", "head", "redirects"] = "command") -> Simple:
        self.lexer.reading.count_command()
        if self.ended and role == "command":
            self.lexer.reading.note("a ; is missing")
        simple = Simple(self.lexer.at, role, self.lexer.at, negated=self.negated)
        if role == "redirects":
            self.block.closers[len(self.block.skeleton) - 1] = len(self.block.simples)
        else:
            self._emit(len(self.block.simples), ended=role == "command")
        self.block.simples.append(simple)
        self.lexer.nested, self.negated = simple.nested, False
        return simple

    def _take(self, token: str) -> bool:
        """Consume `token` if it is next: a reserved word, or one character of punctuation."""
        at = self._blanks()
        if not token.isalpha() and len(token) == 1:
            self.lexer.at += (found := self.text.startswith(token, at))
            return found
        match = _RESERVED.match(self.text, at)
        if match and match[0].replace("\\\n", "") == token:
            self.lexer.at = match.end()
        return self.lexer.at > at

    def _word(self, owner: Simple) -> Word | None:
        self._blanks()
        if word := self.lexer.word():
            owner.end = self.lexer.at
            if word.live and owner.role == "head":
                owner.caveat = "it holds a substitution"
        return word

    def _operator(self, operator: str) -> None:
        if operator in "()":
            self._bracket(operator)
        elif operator in (";;", ";&", ";;&"):
            if self.open[-1:] != ["case"]:
                raise Unreadable(f"{operator} is outside a case")
            self._emit(";;")
            self._pattern()
        else:
            if not self.ended:
                self.lexer.reading.note(f"{operator} follows no command")
            self._emit("|" if operator == "|&" else operator)

    def _bracket(self, token: str) -> None:
        if token in _OPENERS:
            if self.ended:
                self.lexer.reading.note(f"{token} is out of place")
            self.open.append(token)
            if len(self.open) > DEEPEST:
                self.lexer.reading.note(f"it is nested more than {DEEPEST} deep")
            self._emit(token)
            return
        self._terminate()
        self._emit(token, ended=token in _CLOSERS)
        if token in _CLOSERS:
            del self.open[-1:]
            self._trailing_redirects()

    def _trailing_redirects(self, owner: Simple | None = None) -> None:
        while match := REDIRECT.match(self.text, self._blanks()):
            owner = owner or self._begin("redirects")
            self._redirect(match, owner)

    def _redirect(self, match: re.Match[str], owner: Simple) -> None:
        if heredoc := read_redirect(self.lexer, match, owner):
            self.heredocs.append(heredoc)
        owner.end = self.lexer.at

    def _reserved(self) -> bool:
        lexer = self.lexer
        match = _RESERVED.match(self.text, lexer.at)
        if not match:
            return False
        word, start, lexer.at = match[0].replace("\\\n", ""), lexer.at, match.end()
        if word in ("for", "select"):
            self._loop_head(start, word)
        elif word == "case":
            self._case_head(start)
        elif word in _OPENERS or word in _CLOSERS or word in _DIVIDERS:
            self._bracket(word)
        elif word == "!":
            self.negated = True
        elif word == "[[":
            self._condition(start)
        elif word == "function":
            self._function(start)
        elif word in _PREFIXED and (prefix := _PREFIXED[word].match(self.text, lexer.at)):
            lexer.at = prefix.end()
            if word == "coproc":
                lexer.reading.note("it starts a coprocess")
        else:
            lexer.at = start
            return False
        return True

    def _command(self) -> None:
        lexer, text, simple = self.lexer, self.text, self._begin()
        while True:
            at = self._blanks()
            if match := REDIRECT.match(text, at):
                self._redirect(match, simple)
                continue
            if not (word := lexer.word()):
                break
            assigned = "=" in word.source and _ASSIGNMENT.match(word.source.replace("\\\n", ""))
            if assigned and text.startswith("(", lexer.at) and word.source.endswith("="):
                word = self._array(word, simple)
            if assigned and not simple.words:
                self._assign(simple, word, assigned)
            elif "{" in word.text:
                simple.words += (words := expand_braces(word))
                lexer.reading.step(len(words) + len(word.text) // 10 * (words != [word]))
            else:
                simple.words.append(word)
            simple.end = lexer.at
        if len(simple.words) == 1 and (match := _PARENTHESES.match(text, lexer.at)):
            lexer.at = match.end()
            self._define(simple)

    def _assign(self, owner: Simple, word: Word, match: re.Match[str]) -> None:
        value = tail(word, word.text.index("=") + 1)
        if match[2]:
            owner.caveat = "it sets an element of an array"
        if match[2] or match[3]:
            value = make_word([Piece("", True, True), *value._pieces], value.source, value.live)
        owner.assignments.append(Assignment(match[1], (value,)))

    def _array(self, name: Word, owner: Simple) -> Word:
        start = self.lexer.at
        self.lexer.at += 1
        self._blank_lines()
        while not self._take(")"):
            if not self._word(owner):
                raise Unreadable("an array is not closed")
            self._blank_lines()
        owner.caveat = "it sets an array"
        items = self.text[start : self.lexer.at]
        return make_word([*name._pieces, Piece(items, True, True)], name.source + items)

    def _function(self, start: int) -> None:
        head = self._begin("head")
        head.start = start
        if not self._word(head):
            raise Unreadable("a function has no name")
        self.lexer.at = skip(_PARENTHESES, self.text, self._blanks())
        self._define(head)

    def _define(self, head: Simple) -> None:
        head.role, head.words, head.end = "head", [], self.lexer.at
        head.caveat = "it defines a function"
        self._emit("()")

    def _arithmetic(self) -> bool:
        start = self.lexer.at
        nested: list[Block] = []
        self.lexer.nested = nested
        if not (expression := self.lexer.arithmetic()):
            return False
        simple = self._begin()
        simple.start = start
        simple.nested += nested
        simple.words = [literal("(("), expression, literal("))")]
        self._trailing_redirects(simple)
        return True

    def _condition(self, start: int) -> None:
        simple = self._begin()
        simple.start, simple.words = start, [literal("[[")]
        self._blank_lines()
        while not self._take("]]"):
            if match := _IN_CONDITION.match(self.text, self.lexer.at):
                self.lexer.at = match.end()
                self.lexer.reading.step()
            if not (word := literal(match[0]) if match else self._word(simple)):
                raise Unreadable("a [[ is not closed")
            simple.words.append(word)
            self._blank_lines()
        simple.words.append(literal("]]"))
        simple.end = self.lexer.at
        self._trailing_redirects(simple)

    def _loop_head(self, start: int, keyword: str) -> None:
        self._bracket("for")
        head = self._begin("head")
        head.start = start
        if self.text.startswith("((", self._blanks()):
            expression = self.lexer.arithmetic()
            head.end = self.lexer.at
            if expression and (match := _COUNTING.fullmatch(expression.text.replace(" ", ""))):
                head.counter = match[1]
                head.assignments.append(Assignment(match[1], (unknown(f"${match[1]}"),)))
            else:
                head.caveat = "it evaluates arithmetic"
        elif name := self._word(head):
            self._blank_lines()
            values = [] if (listed := self._take("in")) and keyword == "for" else [unknown("$@")]
            while listed and (word := self._word(head)):
                values += (words := expand_braces(word))
                self.lexer.reading.step(len(words))
            head.assignments.append(Assignment(name.text, tuple(values)))
        self._take(";")

    def _case_head(self, start: int) -> None:
        self._bracket("case")
        head = self._begin("head")
        head.start = start
        subject = self._word(head)
        self._blank_lines()
        if not (subject and self._take("in")):
            raise Unreadable("a case has no `in`")
        self._pattern()

    def _pattern(self) -> None:
        self._blank_lines()
        if self._take("esac"):
            self._bracket("esac")
            return
        head = self._begin("head")
        self._take("(")
        while self._word(head) and self._take("|"):
            pass
        if not self._take(")"):
            raise Unreadable("a case pattern is not closed")
