"""Shells, and the commands that are built into them."""

import itertools
from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal, unknown
from hook_core.programs._effects import Effect, File
from hook_core.programs._files import STANDARD_INPUT
from hook_core.programs._inner import argv_of
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Inner, Row, ShellText, When, Wraps

_SHELL_BUNDLE = regex(r"[-+][A-Za-z]+")


def _one_option_a_word(words: Sequence[Word]) -> list[Word]:
    """A shell also has `+x`, and in `-oc pipefail` each `o` takes the next word as its value."""
    plain: list[Word] = []
    rest = iter(words)
    for word in rest:
        if word.text in ("--rcfile", "--init-file"):
            plain += [word, next(rest, literal(""))]
        elif word.text.startswith("--") and word.text != "--":
            plain.append(word)
        elif _SHELL_BUNDLE.fullmatch(word.text):
            for letter in word.text[1:200]:
                plain.append(literal(_shell_option(word.text[0], letter)))
                if letter in "oO":
                    plain.append(next(rest, literal("")))
        else:
            return [*plain, word, *rest]
    return plain


def _shell_option(sign: str, letter: str) -> str:
    """Only `+n` differs from its `-` form in what runs."""
    return "--exec-again" if (sign, letter) == ("+", "n") else f"-{letter}"


def _only_checks_syntax(found: Invocation) -> bool:
    switches = [option.name for option in found.options if option.name in ("-n", "--exec-again")]
    return switches[-1:] == ["-n"]


def _shell_text(found: Invocation) -> Iterator[Inner]:
    if _only_checks_syntax(found):
        return
    first = found.operands[0] if found.operands else None
    if found.has("-c"):
        yield ShellText(found.program, [first or unknown("$1")])
    elif first is None or first.text in STANDARD_INPUT or found.has("-s"):
        yield ShellText(found.program, None)
    elif first.source.startswith("<("):
        yield ShellText(found.program, [unknown("$(…)")])


def _script_file(found: Invocation) -> Iterator[File]:
    if found.operands and not any(_shell_text(found)):
        yield File(found.operands[0], "read")


def _trap(found: Invocation) -> Iterator[Inner]:
    """zsh also runs text that starts with a dash, so only trap's own options are passed over."""
    words = list(itertools.dropwhile(lambda w: w.text in ("-l", "-p", "-P", "--"), found.arguments))
    if len(words) > 1 and words[0].text != "-":
        yield ShellText("trap", words[:1])


def _eval(found: Invocation) -> Iterator[Inner]:
    ends_options = found.dashes == 0 and not found.options
    yield ShellText("eval", found.operands if ends_options else found.arguments)


def _zargs(found: Invocation) -> Iterator[Inner]:
    """zsh's xargs takes its input first, and the command after the last `--`."""
    command = itertools.takewhile(lambda word: word.text != "--", reversed(found.arguments))
    yield from argv_of(found, list(command)[::-1])


def _has_no_arguments(found: Invocation) -> bool:
    return not found.arguments


_PRINTS_VARIABLES = When(
    Effect.READS_SECRETS, "prints environment variables", test=_has_no_arguments, example=""
)
_CHANGES_THE_SHELL = "changes the shell's environment for later commands"

# fmt: off
ROWS = (
    Row("sh bash zsh dash ksh ash mksh rbash fish csh tcsh", Effect.RUNS_CODE, language="shell",
        interprets=True, wraps=_shell_text, files=_script_file, prepare=_one_option_a_word,
        flags="-c|--command", valued="-o -O --rcfile --init-file", inert="--version --help",
        also=Effect.BUILDS, example="-lc tool",
        forms=[When(Effect.LINTS, test=_only_checks_syntax, example="-n a.sh")]),
    Row("source|.", Effect.RUNS_CODE | Effect.SETS_SHELL, language="shell", interprets=True,
        wraps=_shell_text, files=_script_file, example="/dev/stdin <<< tool"),
    Row("eval", Effect.RUNS_CODE, language="shell", wraps=_eval, example="tool"),
    Row("trap", Effect.SETS_SHELL, wraps=_trap, example="tool EXIT"),
    Row("command", wraps=Wraps(), inert="-v -V", example="-p tool"),
    Row("exec", Effect.SETS_SHELL, wraps=Wraps(), valued="-a", example="-a name tool"),
    Row("builtin coproc noglob nocorrect -", wraps=Wraps(), example="tool"),
    Row("repeat", wraps=Wraps("joined", skip=1), example="3 tool"),
    Row("emulate", Effect.SETS_SHELL, script="-c", example="sh -c tool"),
    Row("zargs", wraps=_zargs, example="-- a b -- tool"),

    Row("cd pushd", use="list", verb="goes to", example="src"),
    Row("popd dirs jobs true false : test [ [[ break continue return exit wait shift"),
    Row("read", valued="-d -n -N -t -p -u -a"),
    Row("echo printf", does="prints text", stops=True),
    Row("pwd", does="prints the current folder"),
    Row("type which whereis"),
    Row("set", forms=[_PRINTS_VARIABLES], stops=True, example="-e"),
    Row("export declare typeset", Effect.SETS_SHELL, _CHANGES_THE_SHELL, forms=[_PRINTS_VARIABLES],
        example="A=1"),
    Row("unset local readonly alias unalias shopt setopt umask ulimit", Effect.SETS_SHELL,
        _CHANGES_THE_SHELL),
    Row("shellcheck", Effect.LINTS, language="shell", also=Effect.BUILDS, targets=True,
        valued="-e|--exclude -f|--format -s|--shell -S|--severity -P"),
    Row("shfmt", Effect.FORMATS, language="shell", valued="-i -ln", in_place="-w --write",
        bundles=False),
    Row("bats", Effect.TESTS, language="shell", targets=True, valued="-f|--filter -j|--jobs",
        filters="-f"),
)
# fmt: on
