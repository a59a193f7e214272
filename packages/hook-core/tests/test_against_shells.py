"""Seeded lines, run in real bash and zsh over logging stubs."""

import random
import shlex
import subprocess

import pytest

from hook_core.shell import parse
from support import shell_lines
from support.programs import require

pytestmark = pytest.mark.slow

ALLOWS = {
    "everything": ["Bash"],
    "names": [f"Bash({name}:*)" for name in "ok tool zap cat echo bash sh env find xargs".split()],
}


@pytest.fixture
def shell(machine, name):
    require(name)
    return shell_lines.Shell(name, machine.project)


def hooks(verdict, lines, allow):
    verdict("", allow=allow, deny=shell_lines.DENY)
    return [(shell_lines.answer(verdict(line)), line) for line in lines]


@pytest.mark.parametrize(
    ("name", "make", "least_run"),
    [
        ("bash", "running", 270),
        ("bash", "damaged", 15),
        ("zsh", "running", 220),
        ("zsh", "running_in_zsh", 150),
        ("zsh", "damaged", 15),
    ],
)
def test_a_line_that_ran_a_denied_stub_is_stopped(shell, verdict, make, least_run):
    rng = random.Random(1)
    lines = [getattr(shell_lines, make)(rng) for _ in range(300)]
    ran = [line for line in lines if shell.runs_denied(line)]
    assert len(ran) >= least_run
    for allow in ALLOWS.values():
        found = hooks(verdict, ran, allow)
        assert [line for hook, line in found if hook == "allow"] == []
        if make == "running":
            assert [line for hook, line in found if hook != "deny"] == []


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_a_line_that_only_mentions_it_is_not_denied(shell, verdict):
    rng = random.Random(2)
    lines = [shell_lines.mentioning(rng) for _ in range(200)]
    assert [line for line in lines if shell.runs_denied(line)] == []
    assert [line for hook, line in hooks(verdict, lines, ["Bash"]) if hook == "deny"] == []


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_a_line_that_ran_an_uncovered_stub_is_not_allowed(shell, verdict):
    rng = random.Random(3)
    makers = (shell_lines.running, shell_lines.running_in_zsh, shell_lines.damaged)
    lines = [make(rng) for make in makers for _ in range(200)]
    verdict("", allow=["Bash(ok:*)", "Bash(tool list)", "Bash(cat:*)", "Bash(echo:*)"])
    allowed = [line for line in lines if shell_lines.answer(verdict(line)) == "allow"]
    assert allowed
    assert [line for line in allowed if shell.runs_denied(line)] == []


WORD_SCRAPS = [
    *"abrehtlsu/.:,{}\\ 01=+^#%!@-é",
    *("$f", "$f", "$g", "${f}", '"$f"', '"$g', '"', "'", "$", "$'", "..", ":r", ":h", ":t", ":e"),
    *("{a,b}", "{1..3}", "{a..", "\\x41", "''"),
]
VALUES = ["a/B.c.d", ".env.x", "a b", "/", "/a/", "a.", "a.b/c", ""]


def exact_readings(line):
    """The arguments of `show` in each reading, if we claim to know them all."""
    script = parse(line)
    shows = [command for command in script.commands if command.name == "show"]
    words = [word for command in shows for word in command.words]
    if script.problem or not all(w.known and not w.live and not w.pattern for w in words):
        return None
    return [[text for text in command.argv[1:] if text] for command in shows]


def received(name, lines, folder):
    """The arguments that the shell gives `show` in each line. None where it reports an error."""
    show = r"""show() { for a in "$@"; do printf '%s\037' "$a"; done; printf ran; }"""
    calls = [rf"(eval {shlex.quote(line)}); printf '\036'" for line in lines]
    script = "\n".join([show, *calls]).encode()
    env = {"LC_ALL": "C.UTF-8"}
    done = subprocess.run([require(name)], input=script, cwd=folder, env=env, capture_output=True)
    outputs = done.stdout.decode(errors="replace").split("\036")[:-1]
    return [list(filter(None, text.split("\037")[:-1])) if text else None for text in outputs]


@pytest.mark.parametrize("name", ["bash", "zsh"])
def test_words_that_we_claim_to_know_are_what_the_shell_passes(name, tmp_path):
    rng = random.Random(4)
    lines = [
        f"f='{rng.choice(VALUES)}'; g='{rng.choice(VALUES)}'; show "
        + "".join(rng.choices(WORD_SCRAPS, k=rng.randint(1, 5)))
        for _ in range(1500)
    ]
    claims = {line: readings for line in lines if (readings := exact_readings(line))}
    passed = dict(zip(claims, received(name, claims, tmp_path), strict=True))
    ran = {line: words for line, words in passed.items() if words is not None}
    assert len(ran) > 500
    assert {line: words for line, words in ran.items() if words not in claims[line]} == {}
