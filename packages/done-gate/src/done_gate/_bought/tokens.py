"""Code with braces, as nested groups of tokens. Comments are dropped."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

_SLASH_COMMENT = r"//[^\n]*|/\*.*?(?:\*/|\Z)"
_DOUBLE = r'"(?:\\.|[^"\\\n])*+"'
_SINGLE = r"'(?:\\.|[^'\\\n])*+'"
_REGEX_LITERAL = r"(?:(?<=[(,=:])|(?<=[(,=:] ))/(?:\\.|\[[^]\n]*+\]|[^/\\\n])++/"
_COMMENTS = {
    "python": r'#[^\n]*|""".*?"""|\'\'\'.*?\'\'\'',
    "ruby": r"#[^\n]*",
    "shell": r"#[^\n]*",
}
_STRINGS = {
    "js": rf"{_DOUBLE}|{_SINGLE}|`(?:\\.|[^`\\])*+`|{_REGEX_LITERAL}",
    "go": rf"{_DOUBLE}|{_SINGLE}|`[^`]*+`",
    # A lifetime has one quotation mark.
    "rust": r"""r#+".*?"#+|"(?:\\.|[^"\\])*+"|'(?:\\.[^']{0,8}|[^'\\])\'""",
}
_OTHER_TOKENS = r"\d[\w.]*|[\w$]+|[=!]==?|[<>:]=|=>|&&|\|\||\S|\n"
_CLOSERS = {"(": ")", "[": "]", "{": "}"}
_VALUES = frozenset({"true", "false", "null", "nil", "undefined", "None"})
_CONTINUES_A_LINE = frozenset({"=", ":=", ",", ".", "+", "&&", "||", "=>", "?", ":", "==", "!="})


class Group(NamedTuple):
    opener: str
    items: list["Item"]


Item: TypeAlias = str | Group


def code_words(text: str, language: str) -> list[str]:
    comment = _COMMENTS.get(language, _SLASH_COMMENT)
    string = _STRINGS.get(language, f"{_DOUBLE}|{_SINGLE}")
    return re.findall(f"{comment}|({string}|{_OTHER_TOKENS})", text, re.DOTALL)


def parse(text: str, language: str) -> list[Item]:
    """Brackets that do not pair up are forgiven: the text of a JSX element may hold any."""
    open_groups = [Group("", [])]
    for token in filter(None, code_words(text, language)):
        if token in _CLOSERS:
            group = Group(token, [])
            open_groups[-1].items.append(group)
            open_groups.append(group)
        elif token == _CLOSERS.get(open_groups[-1].opener):
            open_groups.pop()
        else:
            open_groups[-1].items.append(token)
    return open_groups[0].items


def is_group(item: Item | None, opener: str) -> bool:
    return isinstance(item, Group) and item.opener == opener


def groups_in(items: Sequence[Item], opener: str) -> list[Group]:
    return [item for item in items if isinstance(item, Group) and item.opener == opener]


def flat(items: Sequence[Item]) -> list[str]:
    """Without what a formatter may change: line ends, commas, semicolons and kinds of quotes."""
    tokens = []
    for item in items:
        if isinstance(item, Group):
            tokens += [item.opener, *flat(item.items), _CLOSERS[item.opener]]
        elif is_string(item):
            tokens.append(f'"{item[1:-1]}"')
        elif item not in ("\n", ",", ";"):
            tokens.append(item)
    return tokens


def is_string(item: Item) -> bool:
    return isinstance(item, str) and len(item) > 1 and item[0] in "\"'`"


def is_value(token: str) -> bool:
    return token[0].isdigit() or is_string(token) or token in _VALUES


def shape(tokens: Sequence[str]) -> list[str]:
    return [token for token in tokens if not is_value(token) and token != "-"]


def arguments(group: Group) -> list[list[Item]]:
    found: list[list[Item]] = [[]]
    for item in group.items:
        if item == ",":
            found.append([])
        elif item != "\n":
            found[-1].append(item)
    return [each for each in found if each]


def argument(group: Group, number: int) -> list[Item]:
    """Empty if there are too few."""
    found = arguments(group)
    return found[number] if number < len(found) else []


def statements(items: Sequence[Item]) -> Iterator[list[Item]]:
    """A line's end is a statement's end, unless the line or the next shows that it goes on."""
    statement: list[Item] = []
    for at, item in enumerate(items):
        if item not in (";", "\n"):
            statement.append(item)
            continue
        if not statement:
            continue
        last, following = statement[-1], items[at + 1 : at + 2]
        is_unfinished = isinstance(last, str) and last in _CONTINUES_A_LINE
        goes_on = is_unfinished or following in (["."], ["catch"], ["else"])
        is_in_a_heading = statement[0] in ("if", "for") and not groups_in(statement, "{")
        has_own_brackets = len(statement) > 1 and is_group(statement[1], "(")
        if (item == "\n" and goes_on) or (is_in_a_heading and not has_own_brackets):
            continue
        yield statement
        statement = []
    if statement:
        yield statement
