"""Cutting a line into simple commands and the skeleton of operators and reserved words around them.

It knows only what lexing needs: where a command may start, and when a `)` ends a `case` pattern.
Whether the skeleton makes sense is for the grammar to say.
"""

import re

from hook_core._patterns import regex
from hook_core._script.model import Assignment, Piece, Word
from hook_core._script.words import blanked, literal, make_word, tail, unknown
from hook_core.shell import _zsh
from hook_core.shell._lexer import Lexer
from hook_core.shell._reading import DEEPEST, Block, Role, Simple, Unreadable
from hook_core.shell._redirects import (
    BLANKS,
    OpenHeredoc,
    braces_of,
    read_body,
    read_redirect,
    redirect_at,
)

_WORD_END = r"(?=(?:\\\n)*+(?:[ \t\n;&|()]|[<>](?!\()|\Z))"
_MAYBE_RESERVED = regex(r"(?:[a-z{}!\[\]](?:\\\n)*+){1,8}+" + _WORD_END)
_OPERATOR = regex(r";;&|;;|;&|&&|\|\||\|&|[;|()]|&(?!>)")
_BLANKS_AND_COMMENT = regex(BLANKS.pattern + r"(?:#[^\n]*)?")
_BASH_NAME = regex(r"[A-Za-z_]\w*", re.A)
_PARENTHESES = regex(r"\([ \t]*\)")
_CONDITION_OPERATOR = regex(r"&&|\|\||[()|]|[<>](?!\()")
_COUNTING = regex(r"([a-z])=\d++;\1[<>]=?\d++;\1(?:\+\+|--|[-+]=\d++)", re.A)
"""The head of a loop that only counts, without its spaces: `i=0;i<3;i++`."""
_COMPOUND = rf"(?=\(|(?:\{{|!|\[\[|if|for|while|until|case|select|time|coproc){_WORD_END})"
_BEFORE_COMPOUND = {
    "time": regex(rf"(?:[ \t]+-[p-])*[ \t]*{_COMPOUND}"),
    "coproc": regex(rf"(?:[ \t]+\w+)??[ \t]*{_COMPOUND}"),
}
"""What may stand between these words and a compound. Before a simple command they are wrappers."""
_OPENERS = frozenset({"{", "(", "if", "while", "until", "for", "case"})
_CLOSERS = frozenset({"}", ")", "fi", "done", "esac"})
_DIVIDERS = frozenset({"then", "elif", "else", "do"})


def scan(lexer: Lexer, block: Block, in_substitution: bool) -> None:
    """Fill `block` from the lexer's place to the end, or to the substitution's `)`."""
    _Scanner(lexer, block, in_substitution).run()


class _Scanner:
    def __init__(self, lexer: Lexer, block: Block, in_substitution: bool) -> None:
        self.lexer = lexer
        self.reading = lexer.reading
        self.block = block
        self.in_substitution = in_substitution
        self.open: list[str] = []
        """The openers that are not closed yet."""
        self.heredocs: list[OpenHeredoc] = []
        self.ended = False
        """The last token ended a command or a group."""
        self.negated = False
        """A `!` waits for its command."""
        self.negated_from: int | None = None
        """How many openers there were before the outermost open one that follows a `!`."""

    def run(self) -> None:
        lexer = self.lexer
        while self._skip_blanks() < len(lexer.text):
            self.reading.step()
            if lexer.sees("\n"):
                self._newline()
                self._terminate()
            elif lexer.sees("((") and self._arithmetic():
                continue
            elif operator := lexer.take(_OPERATOR):
                if operator[0] == ")" and self.in_substitution and not self.open:
                    if self.heredocs:
                        raise Unreadable("a heredoc does not end inside its substitution")
                    return
                self._operator(operator[0])
            elif not self._reserved():
                self._command()
        self._newline()
        if self.in_substitution:
            raise Unreadable("a ) is missing")

    def _skip_blanks(self) -> int:
        """Move past blanks and a comment, and give the new place."""
        self.lexer.take(_BLANKS_AND_COMMENT)
        return self.lexer.at

    def _sees(self, start: str) -> bool:
        self._skip_blanks()
        return self.lexer.sees(start)

    def _newline(self) -> None:
        self.lexer.at = min(self.lexer.at + 1, len(self.lexer.text))
        heredocs, self.heredocs = self.heredocs, []
        for heredoc in heredocs:
            read_body(self.lexer, heredoc, self.in_substitution)

    def _skip_blank_lines(self) -> None:
        while self._sees("\n"):
            self.reading.step()
            self._newline()

    def _take_mark(self, mark: str) -> bool:
        """Move past one character of punctuation, if it is next."""
        if not self._sees(mark):
            return False
        self.lexer.at += 1
        return True

    def _take_reserved(self, word: str) -> bool:
        """Move past a reserved word, if it is next."""
        match = _MAYBE_RESERVED.match(self.lexer.text, self._skip_blanks())
        if not match or match[0].replace("\\\n", "") != word:
            return False
        self.lexer.at = match.end()
        return True

    def _word(self, owner: Simple) -> Word | None:
        self._skip_blanks()
        if word := self.lexer.word():
            owner.end = self.lexer.at
            if word.live and owner.role == "head":
                owner.caveat = "it holds a substitution"
        return word

    def _emit(self, token: str | int, *, ended: bool = False) -> None:
        self.block.skeleton.append(token)
        self.ended = ended

    def _terminate(self) -> None:
        if self.ended:
            self._emit(";")

    def _begin(self, role: Role = "command", start: int | None = None) -> Simple:
        """Add a simple command that starts here, or at `start`."""
        self.reading.count_command()
        if self.ended and role == "command":
            self.reading.note("a ; is missing")
        index, here = len(self.block.simples), self.lexer.at
        if role == "redirects":
            self.block.closers[len(self.block.skeleton) - 1] = index
        else:
            self._emit(index, ended=role == "command")
        negated = self.negated or self.negated_from is not None
        simple = Simple(here if start is None else start, role, here, negated=negated)
        self.block.simples.append(simple)
        self.lexer.nested = simple.nested
        self.negated = False
        return simple

    def _operator(self, operator: str) -> None:
        if operator in ("(", ")"):
            self._bracket(operator)
        elif operator in (";;", ";&", ";;&"):
            if self.open[-1:] != ["case"]:
                raise Unreadable(f"{operator} is outside a case")
            self._emit(";;")
            self._case_pattern()
        else:
            if not self.ended:
                self.reading.note(f"{operator} follows no command")
            self._emit("|" if operator == "|&" else operator)

    def _bracket(self, token: str) -> None:
        """Add a token that opens, divides or closes a compound."""
        if token in _OPENERS:
            if self.ended:
                self.reading.note(f"{token} is out of place")
            if self.negated and self.negated_from is None:
                self.negated_from = len(self.open)
            self.open.append(token)
            if len(self.open) > DEEPEST:
                self.reading.note(f"it is nested more than {DEEPEST} deep")
            self._emit(token)
            return
        self._terminate()
        self._emit(token, ended=token in _CLOSERS)
        if token in _CLOSERS:
            del self.open[-1:]
            if self.negated_from == len(self.open):
                self.negated_from = None
            self._trailing_redirects()

    def _trailing_redirects(self, owner: Simple | None = None) -> None:
        while match := self._next_redirect():
            owner = owner or self._begin("redirects")
            self._redirect(match, owner)

    def _next_redirect(self) -> re.Match[str] | None:
        self._skip_blanks()
        return redirect_at(self.lexer)

    def _redirect(self, match: re.Match[str], owner: Simple) -> None:
        if heredoc := read_redirect(self.lexer, match, owner):
            self.heredocs.append(heredoc)
        owner.end = self.lexer.at

    def _reserved(self) -> bool:
        """Read a reserved word and the head that it starts. False if none stands here."""
        lexer, start = self.lexer, self.lexer.at
        match = lexer.take(_MAYBE_RESERVED)
        word = match[0].replace("\\\n", "") if match else ""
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
        elif word in _BEFORE_COMPOUND and lexer.take(_BEFORE_COMPOUND[word]):
            if word == "coproc":
                self.reading.note("it starts a coprocess")
        else:
            lexer.at = start
            return self._tight_group()
        return True

    def _tight_group(self) -> bool:
        """Read the opening of zsh's `{command}`, which needs no spaces."""
        if not (self.lexer.sees("{") and not redirect_at(self.lexer) and self.reading.is_zsh()):
            return False
        self.lexer.at += 1
        self._bracket("{")
        return True

    def _command(self) -> None:
        lexer, simple = self.lexer, self._begin()
        while True:
            if match := self._next_redirect():
                self._redirect(match, simple)
                continue
            if not (word := lexer.word()):
                break
            if self._closes_tight_group(word):
                self._add_last_word(simple, word)
                return
            self._add_word(simple, word)
            if simple.words:
                simple.words += lexer.plain_arguments()
            simple.end = lexer.at
        if len(simple.words) == 1 and lexer.take(_PARENTHESES):
            self._define(simple)

    def _closes_tight_group(self, word: Word) -> bool:
        if not word.text.endswith("}") or self.open[-1:] != ["{"] or not word._pieces[-1].is_bare:
            return False
        bare = "".join(piece.text for piece in word._pieces if piece.is_bare)
        return bare.count("}") > bare.count("{") and self.reading.is_zsh()

    def _add_last_word(self, simple: Simple, word: Word) -> None:
        """Add a word without the `}` at its end, and close the group."""
        *pieces, last = word._pieces
        if word.text != "}":
            pieces.append(last._replace(text=last.text[:-1]))
            self._add_word(simple, make_word(pieces, word.source[:-1], word.live))
            simple.end = self.lexer.at - 1
        self._bracket("}")

    def _add_word(self, simple: Simple, word: Word) -> None:
        assignment = self._as_assignment(word, simple)
        if assignment and word.source.endswith("=") and self.lexer.sees("("):
            word = self._array(word, simple)
        if assignment and not simple.words:
            self._assign(simple, word, assignment)
        elif "{" in word.text:
            simple.words += self._braces(word)
        else:
            simple.words.append(word)

    def _braces(self, word: Word) -> list[Word]:
        words = braces_of(self.lexer, word)
        self.reading.step(len(words))
        if words != [word]:
            self.reading.step(len(word.text) // 10)
        return words

    def _as_assignment(self, word: Word, simple: Simple) -> re.Match[str] | None:
        if "=" not in word.source:
            return None
        match = _zsh.ASSIGNMENT.match(word.source.replace("\\\n", ""))
        if match is None or _BASH_NAME.fullmatch(match["name"]):
            return match
        return match if not simple.words and self.reading.is_zsh() else None

    def _assign(self, owner: Simple, word: Word, assignment: re.Match[str]) -> None:
        value = tail(word, word.text.index("=") + 1)
        if assignment["element"]:
            owner.caveat = "it sets an element of an array"
        if assignment["element"] or assignment["appends"]:
            earlier = Piece("", quoted=True, expands=True)
            value = make_word([earlier, *value._pieces], value.source, value.live)
        elif _zsh.RUNS_AT_START.match(word.source, assignment.end()) and self.reading.is_zsh():
            value = blanked(value)
        owner.assignments.append(Assignment(assignment["name"], (value,)))

    def _array(self, name: Word, owner: Simple) -> Word:
        """`name=` with the `(…)` that follows it."""
        start = self.lexer.at
        self.lexer.at += 1
        self._skip_blank_lines()
        while not self._take_mark(")"):
            if not self._word(owner):
                raise Unreadable("an array is not closed")
            self._skip_blank_lines()
        owner.caveat = "it sets an array"
        items = Piece(self.lexer.text[start : self.lexer.at], quoted=True, expands=True)
        return make_word([*name._pieces, items], name.source + items.text)

    def _function(self, start: int) -> None:
        head = self._begin("head", start)
        if not self._word(head):
            raise Unreadable("a function has no name")
        self._skip_blanks()
        self.lexer.take(_PARENTHESES)
        self._define(head)

    def _define(self, head: Simple) -> None:
        """Make a command that holds only a function's name the head of its definition."""
        head.role = "head"
        head.words = []
        head.end = self.lexer.at
        head.caveat = "it defines a function"
        self._emit("()")

    def _arithmetic(self) -> bool:
        """Read `((…))` as a command. False when it is two subshells."""
        start = self.lexer.at
        nested: list[Block] = []
        self.lexer.nested = nested
        if not (expression := self.lexer.arithmetic()):
            return False
        simple = self._begin(start=start)
        simple.nested += nested
        simple.words = [literal("(("), expression, literal("))")]
        self._trailing_redirects(simple)
        return True

    def _condition(self, start: int) -> None:
        """Read the rest of `[[ … ]]` as a command."""
        simple = self._begin(start=start)
        simple.words = [literal("[[")]
        self._skip_blank_lines()
        while not self._take_reserved("]]"):
            if operator := self.lexer.take(_CONDITION_OPERATOR):
                self.reading.step()
                simple.words.append(literal(operator[0]))
            elif word := self._word(simple):
                simple.words.append(word)
            else:
                raise Unreadable("a [[ is not closed")
            self._skip_blank_lines()
        simple.words.append(literal("]]"))
        simple.end = self.lexer.at
        self._trailing_redirects(simple)

    def _loop_head(self, start: int, keyword: str) -> None:
        self._bracket("for")
        head = self._begin("head", start)
        if self._sees("(("):
            self._counting_head(head)
        elif name := self._word(head):
            head.assignments.append(Assignment(name.text, self._loop_values(head, keyword)))
        self._take_mark(";")

    def _counting_head(self, head: Simple) -> None:
        expression = self.lexer.arithmetic()
        head.end = self.lexer.at
        if expression and (match := _COUNTING.fullmatch(expression.text.replace(" ", ""))):
            head.counter = match[1]
            head.assignments.append(Assignment(head.counter, (unknown(f"${head.counter}"),)))
        else:
            head.caveat = "it evaluates arithmetic"

    def _loop_values(self, head: Simple, keyword: str) -> tuple[Word, ...]:
        self._skip_blank_lines()
        if not self._take_reserved("in"):
            return (unknown("$@"),)
        # `select` also sets its variable to what is none of the choices.
        values = [unknown("$@")] if keyword == "select" else []
        while word := self._word(head):
            words = braces_of(self.lexer, word)
            self.reading.step(len(words))
            values += words
        return tuple(values)

    def _case_head(self, start: int) -> None:
        self._bracket("case")
        subject = self._word(self._begin("head", start))
        self._skip_blank_lines()
        if not (subject and self._take_reserved("in")):
            raise Unreadable("a case has no `in`")
        self._case_pattern()

    def _case_pattern(self) -> None:
        self._skip_blank_lines()
        if self._take_reserved("esac"):
            self._bracket("esac")
            return
        head = self._begin("head")
        self._take_mark("(")
        while self._word(head) and self._take_mark("|"):
            pass
        if not self._take_mark(")"):
            raise Unreadable("a case pattern is not closed")
