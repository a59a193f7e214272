"""What a task checked, when its output says more than its name."""

import re

from done_gate._events import Kind
from done_gate._probes.effects import READERS, is_formatter
from done_gate._probes.recognise import Argv, Check, recognise, unwrap

# npm, pnpm, yarn, bun and mise print a script before they run it, some below `> name@1.0 task`.
_SCRIPT = re.compile(r"\n[>$] ([^\n]+)")
_HEADING = re.compile(r"\n> (?:@?[^\s@]*@\S* [^\n]*|[\w:-]+(?=\n> ))")
_TELLS_OF_TESTS = re.compile(
    r"(?i)(?<![\w/.-])(?:test(?:s|ing|suite)?|specs?|scenarios?|ok|pass|\d+ pass\w+)(?![\w/-]|\.\w)"
)


def _announced(text: str) -> list[Argv]:
    """The commands of the scripts that the output shows, where each must succeed."""
    scripts = _SCRIPT.findall(_HEADING.sub("", text))[:20]
    return [unwrap(tuple(part.split())) for script in scripts for part in script.split("&&")]


def with_scripts(check: Check, text: str, *, whole: bool) -> Check:
    """A script that runs `eslint . && vitest` is a lint run too, though ESLint prints nothing."""
    commands = _announced(text)
    if any(re.search(r"[|;&]", word) for argv in commands for word in argv):
        return check
    found = [inner for argv in commands for inner in recognise(argv) if inner.runner]
    kinds = [inner.kind for inner in found if inner.kind not in ("test", check.kind)]
    others = [argv for argv in commands if argv and not _is_no_test(argv)]
    doubted = whole and check.kind == "test" and not check.declared
    if doubted and kinds and not others and not _tells_of_tests(text):
        also = (*kinds, *(kind for inner in found for kind in inner.also))
        return check._replace(kind=kinds[0], also=tuple(dict.fromkeys(also)), vague=False)
    return check._replace(also=tuple(dict.fromkeys((*check.also, *kinds))))


def _is_no_test(argv: Argv) -> bool:
    if checks := recognise(argv):
        return all(check.kind != "test" for check in checks)
    return is_formatter(argv) or argv[0] in READERS


def without_tests(check: Check, text: str, seen: list[Kind]) -> Check | None:
    """What is left of a task such as `make check` whose whole output shows only other checks."""
    if not check.vague or check.declared or not seen or "test" in seen or _tells_of_tests(text):
        return None
    return check._replace(kind=seen[0], vague=False)


def _tells_of_tests(text: str) -> bool:
    """In the words of a runner that we do not know. `ruff check src tests` is only a command."""
    lines = (line for line in _HEADING.sub("", text).split("\n") if _TELLS_OF_TESTS.search(line))
    commands = (recognise(unwrap(tuple(line.lstrip(">$ ").split()))) for line in lines)
    return any(not checks or checks[0].kind == "test" for checks in commands)
