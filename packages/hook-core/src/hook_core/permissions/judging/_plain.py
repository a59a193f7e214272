"""How much of a line's syntax Claude Code's own matcher takes, as measured on the real client."""

import re
from collections.abc import Iterator
from enum import IntEnum

from hook_core._patterns import regex
from hook_core.permissions.judging._read_only import SYNTAX, is_read_only
from hook_core.programs import Description, describe
from hook_core.shell import Command, Script, Word

_VARIABLE = regex(r"\$(?!(?:HOME|PWD)\b)[\w{?]")
_PLAIN_WORD = regex(
    r"""(?!=|['"]-)(?:[^\s'"\\$`{}()]|\\\S|\$(?:HOME|PWD)\b|'[^']*+'"""
    r"""|"(?:[^"\\$`]|\\.|\$(?:HOME|PWD)\b)*+")++""",
    re.S,
)
"""Bare text, globs, quotes and the two variables that the client knows."""
_QUOTED_HEREDOC = regex(r""""\$\(cat <<-? ?'\w+'\n""")
"""The start of a commit message as agents write it."""
_PROSE = regex(r"[\w\s.,:;()'/@<>+!?&-]*+", re.A)
"""Text in which the client finds nothing that looks like a trick."""
_COMMENT_IN_QUOTES = regex(r"\n\s{0,200}#")
_EXPANDING_HEREDOC = regex(r"""(?<!<)<<-?\s*[^<'"\\\s-]""")
_COMMENT_LINE = regex(r"\n[ \t]*+#[^\n]*")
_QUOTED = regex(r"""\\.|'[^']*+'|"(?:[^"\\]|\\.)*+\"""", re.S)
_LITERAL = regex(r"\\.|^'[^']*+'", re.S)
"""Where a `$` is only a character."""
_ODD_QUOTING = regex(r"""[^'"]*?(?:\\ |\$')""")
"""`a\\ b` and `$'a'`."""
_BRACES = regex(r"(?<!\$)\{[^{}]{0,200}(?:,|\.\.)[^{}]{0,200}\}")
_PLAIN_GAP = regex(r"(?:\n#[^\n]*+|\s|&&|\|\|?|[;!])*+")
_ASKED_GAP = regex(r"[(){#]|\|&")
_ASKED_DESPITE_A_RULE = frozenset({"tee", "pushd", "popd", "export"})


class Syntax(IntEnum):
    """What Claude Code makes of a line whose every command a rule covers."""

    PLAIN = 0
    """It matches the rules itself."""
    UNUSUAL = 1
    """It may ask."""
    ASKED = 2


def syntax_of(text: str, script: Script) -> Syntax:
    commands = [command for command in script.commands if not command.zsh_only]
    gaps = list(_gaps(text, script, commands))
    if any(map(_is_asked, commands)) or any(
        _ASKED_GAP.search(_COMMENT_LINE.sub("", g)) for g in gaps
    ):
        return Syntax.ASKED
    if all(map(_is_plain, commands)) and all(map(_PLAIN_GAP.fullmatch, gaps)):
        return Syntax.PLAIN
    return Syntax.UNUSUAL


def _gaps(text: str, script: Script, commands: list[Command]) -> Iterator[str]:
    """What stands between the commands, without the bodies of heredocs."""
    bodies = [(heredoc.start, _end_of_line(text, heredoc.end)) for heredoc in script.heredocs]
    at = 0
    for start, end in sorted([*bodies, *(command.span for command in commands)]):
        yield text[at:start] if at else "\n" + text[:start]
        at = max(at, end)
    yield text[at:]


def _end_of_line(text: str, start: int) -> int:
    end = text.find("\n", start + 1)
    return len(text) if end < 0 else end


def _named_words(command: Command) -> tuple[Word, ...]:
    files = (redirect.target for redirect in command.own_redirects if redirect.kind != "text")
    return (*command.words, *files)


def _is_asked(command: Command) -> bool:
    is_syntax = bool(command.words) and command.words[0].text in SYNTAX and not command.inner
    expands_a_heredoc = _EXPANDING_HEREDOC.search(_QUOTED.sub("''", command.text))
    if command.background or is_syntax or expands_a_heredoc:
        return True
    return any(map(_is_asked_word, _named_words(command)))


def _is_asked_word(word: Word) -> bool:
    if _QUOTED_HEREDOC.match(word.source):
        return False
    if _COMMENT_IN_QUOTES.search(word.source) or _BRACES.search(_QUOTED.sub("", word.source)):
        return True
    if _ODD_QUOTING.match(word.source):
        return True
    return bool(_VARIABLE.search(_LITERAL.sub("", word.source)))


def _is_plain(command: Command) -> bool:
    typed = " ".join(word.source for word in command.words)
    has_only_single_spaces = bool(typed) and typed in command.text
    starts_with_a_redirect = command.text[:1] in "<>&0123456789"
    if not has_only_single_spaces or starts_with_a_redirect or command.substituted:
        return False
    if command.name in _ASKED_DESPITE_A_RULE or _is_risky_after_cd(command):
        return False
    found = describe(command)
    if _has_a_script_to_vet(command, found):
        return False
    texts = [redirect.target.text for redirect in command.own_redirects if redirect.kind == "text"]
    if (texts and command.before) or not all(map(_PROSE.fullmatch, texts)):
        return False
    return all(_is_plain_word(word, found.action == ("commit",)) for word in _named_words(command))


def _has_a_script_to_vet(command: Command, found: Description) -> bool:
    """Claude Code vouches for fewer harmless sed and awk scripts than we understand."""
    if found.program not in ("sed", "awk"):
        return False
    has_a_glob = any(word.pattern for word in command.words)
    return has_a_glob or not is_read_only(command.words)


def _is_risky_after_cd(command: Command) -> bool:
    """Claude Code takes one `cd`, unless another, git, sed or a write follows it."""
    outputs = (each.target.text for each in command.redirects if each.kind == "write")
    writes = any(path != "/dev/null" for path in outputs)
    return bool(command.moves) and (writes or command.name in ("cd", "git", "sed"))


def _is_plain_word(word: Word, in_a_commit: bool) -> bool:
    if in_a_commit and word.known and _QUOTED_HEREDOC.match(word.source):
        return bool(_PROSE.fullmatch(word.text))
    return bool(_PLAIN_WORD.fullmatch(word.source))
