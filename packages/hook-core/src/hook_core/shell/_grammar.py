"""The grammar of a block's skeleton, such as `0 && ( 1 | 2 ; )`, read by recursive descent.

    statements = { chain [ ";" | "&" ] }
    chain      = pipeline { ( "&&" | "||" ) pipeline }
    pipeline   = command { "|" command }
    command    = SIMPLE | SIMPLE "()" compound | compound

The scanner reports a line that is nested too deep, so the recursion here is bounded.
"""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from hook_core._script.model import Operator
from hook_core.shell._reading import Unreadable

SYNTAX_ERROR = "it has a syntax error"
_END = ""
_ENDS_STATEMENTS = frozenset({_END, ")", "}", "then", "elif", "else", "fi", "do", "done", "esac"})

CompoundKind = Literal[
    "group", "subshell", "if", "branch", "while", "for", "loop body", "case", "function"
]


class Statement(NamedTuple):
    node: "Node"
    background: bool = False


class Chain(NamedTuple):
    """Two or more pipelines, with the `&&` or `||` between each pair."""

    members: list["Node"]
    operators: list[Operator]


class Pipeline(NamedTuple):
    members: list["Node"]


class Compound(NamedTuple):
    """Statements that belong together. A body or a branch is a compound of its own among them."""

    kind: CompoundKind
    statements: list[Statement]
    redirects: int | None = None
    """The index of the simple command that holds the redirects after it."""


Node = int | Chain | Pipeline | Compound
"""A number is the index of one of the block's simple commands."""


def tree_of(skeleton: Sequence[str | int], closers: Mapping[int, int]) -> Compound:
    """Raises `Unreadable` when the skeleton is not one that bash accepts."""
    parser = _Parser(skeleton, closers)
    statements = parser.statements()
    parser.expect(_END)
    return Compound("group", statements)


class _Parser:
    def __init__(self, skeleton: Sequence[str | int], closers: Mapping[int, int]) -> None:
        self.tokens = [*skeleton, _END]
        self.closers = closers
        self.at = 0

    @property
    def token(self) -> str | int:
        return self.tokens[self.at]

    def take(self, token: str) -> bool:
        if self.token != token:
            return False
        self.at += 1
        return True

    def expect(self, token: str) -> None:
        if not self.take(token):
            raise Unreadable(SYNTAX_ERROR)

    def statements(self, *, may_be_empty: bool = False) -> list[Statement]:
        found: list[Statement] = []
        while self.token not in _ENDS_STATEMENTS and self.token != ";;":
            node = self._chain()
            background = self.take("&")
            found.append(Statement(node, background))
            if not (background or self.take(";")):
                break
        if not (found or may_be_empty):
            raise Unreadable(SYNTAX_ERROR)
        return found

    def _until(self, closer: str) -> list[Statement]:
        statements = self.statements()
        self.expect(closer)
        return statements

    def _chain(self) -> Node:
        members = [self._pipeline()]
        operators: list[Operator] = []
        while self.token in ("&&", "||"):
            operators.append("&&" if self.token == "&&" else "||")
            self.at += 1
            members.append(self._pipeline())
        return Chain(members, operators) if operators else members[0]

    def _pipeline(self) -> Node:
        members = [self._command()]
        while self.take("|"):
            members.append(self._command())
        return Pipeline(members) if len(members) > 1 else members[0]

    def _command(self) -> Node:
        if isinstance(self.token, int):
            simple = self._simple()
            if not self.take("()"):
                return simple
            compound = Compound("function", [Statement(simple), Statement(self._compound())])
        else:
            compound = self._compound()
        return compound._replace(redirects=self.closers.get(self.at - 1))

    def _simple(self) -> int:
        index = self.token
        if not isinstance(index, int):
            raise Unreadable(SYNTAX_ERROR)
        self.at += 1
        return index

    def _compound(self) -> Compound:
        if self.take("{"):
            return Compound("group", self._until("}"))
        if self.take("("):
            return Compound("subshell", self._until(")"))
        if self.take("if"):
            return self._if()
        if self.take("while") or self.take("until"):
            return Compound("while", [*self.statements(), self._loop_body()])
        if self.take("for"):
            return Compound("for", [Statement(self._simple()), self._loop_body()])
        self.expect("case")
        return self._case()

    def _if(self) -> Compound:
        """Only the first condition is sure to run. All that follows it is one branch."""
        condition = self._until("then")
        rest = self.statements()
        while self.take("elif"):
            rest += self._until("then")
            rest += self.statements()
        if self.take("else"):
            rest += self.statements()
        self.expect("fi")
        return Compound("if", [*condition, Statement(Compound("branch", rest))])

    def _loop_body(self) -> Statement:
        self.expect("do")
        return Statement(Compound("loop body", self._until("done")))

    def _case(self) -> Compound:
        statements = [Statement(self._simple())]
        while not self.take("esac"):
            pattern = Statement(self._simple())
            branch = [pattern, *self.statements(may_be_empty=True)]
            statements.append(Statement(Compound("branch", branch)))
            if self.token != "esac":
                self.expect(";;")
        return Compound("case", statements)
