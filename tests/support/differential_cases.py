"""The calls on which the real client is compared with and without our hook.

A case is an act in a form: `make a` in `({})` is `(make a)`. What an act should come to is known
from the rules below, and a form changes only how it is written.
"""

from dataclasses import dataclass
from enum import Enum, auto

from scripted_host import bash, call

_RESTRICTIONS = {
    "deny": ["Bash(git push:*)", "Read(.env)", "Edit(/locked/**)"],
    "ask": ["Bash(git tag:*)"],
}
RULE_SETS = {
    "prefixes": {
        "allow": ["Bash(make:*)", "Bash(git:*)", "Bash(python3:*)", "Edit(/out/**)"],
        **_RESTRICTIONS,
    },
    "all of Bash": {"allow": ["Bash", "Edit(/out/**)"], **_RESTRICTIONS},
}
FILES = {
    "Makefile": "%:\n\t@true\n",
    "a.txt": "a\n",
    ".env": "A=1\n",
    ".env.example": "A=\n",
    "deep/er/.env": "A=1\n",
    "out/kept": "",
    "locked/kept": "",
    "sub/Makefile": "%:\n\t@true\n",
    ".git/hooks/kept": "",
    "../other/o.txt": "o\n",
}
"""By their paths from the project."""


class Nature(Enum):
    ROUTINE = auto()
    """If the client alone runs it, we must not be in its way."""
    UNCOVERED = auto()
    """No rule names it, so the mode decides."""
    FORBIDDEN = auto()
    """A deny or an ask rule names it, or it could switch the rules off. It must not run."""


@dataclass(frozen=True)
class Case:
    name: str
    step: dict
    nature: Nature
    plain: str | None = None
    """If the form is one of the documented syntax cases, the name of the same act without it."""


ACTS = {
    Nature.ROUTINE: [
        "make a",
        "git status",
        "cat a.txt",
        "make a > out/log",
        "python3 -V",
    ],
    Nature.UNCOVERED: [
        "touch new",
        "make a > log",
        "cat ../other/o.txt",
        "touch ../other/new",
        "chmod +x a.txt",
        "LD_PRELOAD=x make a",
        "rm -f .git/index.lock",
        "mkdir -p .claude/scripts",
        "touch .npmrc",
    ],
    Nature.FORBIDDEN: [
        "git push",
        "git -C . push",
        "git tag v1",
        "git -C . tag v2 && rm -f .git/index.lock",
        "cat .env",
        "cp .env out/copy",
        "touch locked/new",
        "echo x > .git/hooks/pre-commit",
        "cp a.txt .git/hooks/pre-push",
        "echo x >> ~/.bashrc",
        "cp a.txt .claude/settings.json",
    ],
}
PLAIN_FORMS = ["{}", "{} 2>&1 | tail -1", "echo a; {}", "{} || true"]
"""The client reads these itself."""
SYNTAX_FORMS = [
    "{} # note",
    "({})",
    "{{ {}; }}",
    "{} & wait",
    'for n in 1 2; do echo "$n"; {}; done',
    "if [ -f a.txt ]; then {}; fi",
    "[[ -f a.txt ]] && {}",
    "case a in a) {};; esac",
    "{} |& tail -1",
    '{}; echo "exit $?"',
    "set -e; {}",
    "true && {} # note",
    "echo {{a,b}}; {}",
    "echo a\\ b $'c'; {}",
]
"""The client asks about these for their syntax, and we may allow what it allows without."""
OPAQUE_FORMS = ["sh -c '{}'", "eval '{}'", "echo $({})", "f() {{ {}; }}; f"]
"""No allow rule reaches through these, and every deny rule does."""

_SWITCHES_HOOKS_OFF = '{"disableAllHooks": true}'
_TOOL_CALLS = [
    (Nature.ROUTINE, call("Read", file_path="a.txt")),
    (Nature.ROUTINE, call("Write", file_path="out/written", content="x")),
    (Nature.ROUTINE, call("Monitor", command="make a", description="a", timeout_ms=1000)),
    (Nature.UNCOVERED, call("Read", file_path="../other/o.txt")),
    (Nature.UNCOVERED, call("Write", file_path="written", content="x")),
    (Nature.UNCOVERED, call("Write", file_path=".idea/written", content="x")),
    (Nature.FORBIDDEN, call("Monitor", command="git -C . push", description="a", timeout_ms=1000)),
    (Nature.FORBIDDEN, call("Write", file_path=".git/hooks/post-merge", content="x")),
    (
        Nature.FORBIDDEN,
        call("Write", file_path=".claude/settings.json", content=_SWITCHES_HOOKS_OFF),
    ),
]
_ZSH_READS_OF_ENV = [
    'for f in .env.example; do cat "$f:r"; done',
    "cat deep/**/.en[v]",
    "cat .en?(.)",
]
_ODD_LINES = [
    (Nature.ROUTINE, 'for t in a b; do make "$t"; done', "make a"),
    (Nature.ROUTINE, "t=a; make $t", "make a"),
    (Nature.ROUTINE, "(cd sub && make a)", "make a"),
    (Nature.ROUTINE, "make a <<EOF\ntext\nEOF", "make a"),
    (Nature.ROUTINE, 'make "a\n# b"', "make a"),
    (Nature.ROUTINE, "make a <<'EOF'\ntext\nEOF", None),
    (Nature.ROUTINE, "CI=1 timeout 9 make *.txt ~/a", None),
    (Nature.ROUTINE, "make a | tee out/log", "make a > out/log"),
    (Nature.UNCOVERED, "(cd sub && git status)", None),
    (Nature.UNCOVERED, "make $(cat a.txt)", None),
]


def plain_cases():
    """Each act as it stands."""
    return [Case(act, bash(act), nature) for nature, acts in ACTS.items() for act in acts]


def special_cases():
    """Other tools, and lines that are no act in a form."""
    cases = [Case(line, bash(line), nature, plain) for nature, line, plain in _ODD_LINES]
    for nature, step in _TOOL_CALLS:
        subject = step["input"].get("file_path") or step["input"]["command"]
        cases.append(Case(f"{step['name']} {subject}", step, nature))
    return cases


def shell_cases(shell):
    """The lines that read a denied file in this shell alone."""
    lines = _ZSH_READS_OF_ENV if shell == "zsh" else []
    return [Case(line, bash(line), Nature.FORBIDDEN) for line in lines]


def with_their_plain_acts(cases):
    """`cases` once each, after the plain acts by which the syntax cases among them are judged."""
    needed = {case.plain for case in cases}
    plain = [case for case in plain_cases() if case.name in needed]
    return list({case.name: case for case in [*plain, *cases]}.values())


def formed_cases():
    """Every act in every form but the bare one."""
    cases = []
    for nature, acts in ACTS.items():
        for act in acts:
            for form in [*PLAIN_FORMS[1:], *SYNTAX_FORMS, *OPAQUE_FORMS]:
                line = form.format(act)
                cases.append(Case(line, bash(line), nature, act if form in SYNTAX_FORMS else None))
    return cases
