"""Telling from a command's words whether it is a check, and of what."""

import functools
import itertools
import re
from typing import NamedTuple

from done_gate._events import KINDS, Kind
from done_gate._probes.runners import RUNNERS, Runner

Argv = tuple[str, ...]


class Check(NamedTuple):
    kind: Kind
    runner: Runner | None = None
    """None for a task or a script, whose output may be any runner's."""
    part: bool = False
    also: tuple[Kind, ...] = ()
    task: str = ""
    vague: bool = False
    """A name such as `check` or `ci`, which only suggests that tests are among what it runs."""
    declared: bool = False
    """The user gave its kind."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


_BY_WORDS = {
    tuple(spelling.split()): runner
    for runner in RUNNERS
    for spelling in runner.commands.split(", ")
}
_PROGRAMS = frozenset(words[0] for words in _BY_WORDS)
_STARTED_INSIDE = _PROGRAMS | {"turbo", "nx", "lerna"}
_LAUNCHERS = frozenset(
    tuple(spelling.split())
    for spelling in (
        *("npx", "bunx", "pnpx", "uvx", "time", "env", "xvfb-run", "cross-env", "c8", "nyc", "rtk"),
        *(f"{tool} run" for tool in ("uv", "poetry", "pipenv", "pdm", "rye", "pipx", "coverage")),
        *(f"{tool} exec" for tool in ("npm", "pnpm", "yarn", "bundle", "composer")),
        *("pnpm dlx", "yarn dlx", "bun x", "go tool", "conda run"),
    )
)
_DASHED = _words("nix nix-shell direnv devbox op doppler dotenv infisical dotenvx done-gate")
_TASK_RUNNERS = _words(
    "npm pnpm yarn bun make gmake just mise task rake turbo nx lerna composer deno poe hatch "
    "pixi invoke mage moon rush bazel bazelisk sbt stack cabal meson vp"
)
_TASK_VERBS = _words("run run-script r task run-many affected workspace workspaces foreach")
_NARROWING = _words("--filter -F --workspace -p --project --projects --scope")
_VALUED = _NARROWING | _words(
    "-C --dir --prefix --cwd -f --file -j --directory --with --python --group --extra --package "
    "--from --env-file -n --name --source --justfile -d"
)
_NO_CHECK = _words(
    "--help -h --version -V --collect-only --co --list --listTests -list --init "
    "--show-config --showConfig --print-config --dry-run --watch --fixtures --list-tests"
)
# A bare number is the value of an option, and so narrows nothing either.
_EVERYTHING = re.compile(
    r"(?:\./)?(?:\.|(?://)?\.\.\.|tests?|specs?|src|__tests__|discover|run|\d+|)/?"
)
_ALIASES = {"mvnw": "mvn", "gradlew": "gradle", "nodejs": "node", "gmake": "make"}
_PYTHON = re.compile(r"(?:python|pypy)[\d.]*$|py$")
_PYTHON_VERSION = re.compile(r"py\d*\b|3\.\d")
_INTERPRETERS = _words("python node bash sh zsh tsx ts-node bun deno ruby php perl")
_ALL: tuple[Kind, ...] = ("lint", "types", "build")
_TEST_NAMES = r"(?:run|unit|py|vi|smoke)?tests?(?:only)?|t|spec|e2e|cover(?:age)?|jest|integration"
_NAMES: tuple[tuple[re.Pattern[str], Kind, tuple[Kind, ...]], ...] = tuple(
    (re.compile(rf"(?:^|[^a-z])(?:{words})(?:$|[^a-z])"), kind, also)  # type: ignore[misc]
    for words, kind, also in (
        ("type-?checks?|types?|typing|tsc|mypy|pyright", "types", ("build",)),
        ("lint(?:ers?|ing)?|clippy|vet|eslint|ruff|biome|style|analy[sz]e", "lint", ("types",)),
        ("build|compile|bundle|dist|all", "build", ("types",)),
        (_TEST_NAMES, "test", ()),
        ("checks?|ci|verify|validate|pre-?(?:commit|push|flight)|qa|gate|quality", "test", _ALL),
    )
)
_NOT_A_CHECK = re.compile(
    r"(?:^|[^a-z])(?:watch|dev|clean|gen\w*|setup|install|fmt|format|docs?)\b"
)
_GRADLE = ((r"(?i)test|^check$|^build$", "test"), (r"(?i)lint|detekt|check", "lint"))
_EXCLUDES = ("-x", "--exclude-task")
_SEVERAL_TASKS = _words("make turbo task rake")
_COMPILING_TASKS = _words("bazel bazelisk sbt stack cabal meson")
_NX_MANY = (("run-many",), ("affected",))
_TASK_LIST = re.compile(r"--targets?=")


def program(word: str) -> str:
    name = word.rpartition("/")[2]
    name = name.partition("@")[0] or name
    return "python" if name[:2] == "py" and _PYTHON.match(name) else _ALIASES.get(name, name)


def unwrap(argv: Argv) -> Argv:
    """The command behind launchers such as `npx` and `python -m`, named without its folder."""
    while argv:
        # Without a folder, `build` is what `python -m build` starts.
        argv = ("pyproject-build" if argv[0] == "build" else program(argv[0]), *argv[1:])
        size = next((n for n in (1, 2) if argv[:n] in _LAUNCHERS), 0)
        if size:
            argv = _after_options(argv[size:])
        elif argv[0] == "python" and "-m" in argv[1:4]:
            argv = argv[argv.index("-m") + 1 :]
        elif argv[:2] == ("rustup", "run"):
            argv = argv[3:]
        elif argv[0] in _DASHED and "--" in argv:
            argv = argv[argv.index("--") + 1 :]
        elif inner := _inside(argv):
            argv = inner
        else:
            break
    return argv


def _inside(argv: Argv) -> Argv:
    """A known runner that a container, a package manager or an interpreter is told to start."""
    if argv[0] in ("docker", "podman", "docker-compose") and {"run", "exec"} & set(argv[1:5]):
        known = _PROGRAMS | _TASK_RUNNERS | {"python"}
        return next((argv[i:] for i in range(3, len(argv)) if argv[i] in known), ())
    if argv[0] in ("pnpm", "yarn", "bun", "python", "php", "node") and argv[:2] not in _BY_WORDS:
        rest = _after_options(argv[1:])
        rest = rest[1:] if rest[:1] in (("exec",), ("run",)) else rest
        return rest if rest and program(rest[0]) in _STARTED_INSIDE else ()
    return ()


def _after_options(argv: Argv) -> Argv:
    index = 0
    while index < len(argv) and (argv[index].startswith("-") or "=" in argv[index]):
        index += 2 if argv[index] in _VALUED else 1
    return argv[index:]


def recognise(argv: Argv) -> tuple[Check, ...]:
    """The checks that an unwrapped command runs: `make lint test` has two."""
    if not argv or not _NO_CHECK.isdisjoint(argv) or argv[1:2] in (("help",), ("version",)):
        return ()
    if argv[0] in _PROGRAMS and (check := _by_runner(argv)):
        return (check,)
    if argv[0] in _TASK_RUNNERS:
        return _tasks(argv)
    if argv[:2] in (("cargo", "xtask"), ("cargo", "make")) and argv[2:]:
        return _tasks(argv[1:])
    script = _after_options(argv[1:]) if argv[0] in _INTERPRETERS else argv
    if script and not {"-c", "-e", "-"} & set(argv[1:2]) and (check := script_check(script[0])):
        return (check,)
    return ()


def script_check(path: str) -> Check | None:
    """What a project's own script checks, going by its name."""
    stem, _, suffix = path.rpartition("/")[2].partition(".")
    own = "/" in path and not path.startswith("/") and not suffix
    if not (own or re.search(r"(?:^|\.)(?:sh|bash|py|[cm]?[jt]s|rb|php)$", suffix)):
        return None
    stem = f"{stem}.{suffix}".rpartition(".")[0]
    check = named_task(stem)
    plain = re.fullmatch(r"(?:(?:run|all)[_-]?)*[a-z]+(?:[_-]all)?", stem)
    if check is None or not (plain or (check.kind == "test" and not check.also)):
        return None
    return check._replace(part=not plain)


def _by_runner(argv: Argv) -> Check | None:
    argv = _usual_order(argv)
    size = next((n for n in (3, 2, 1) if argv[:n] in _BY_WORDS), 0)
    if not size or (argv[0] == "ruff" and size == 1 and argv[1:2] != (".",)):
        return None
    runner, rest = _BY_WORDS[argv[:size]], argv[size:]
    if argv[:2] == ("go", "install") and any("@" in word for word in rest):
        return None
    if runner.check == "test" and _only_compiles(argv):
        return Check("build", runner._replace(silent=True, empty=""), also=("types",))
    if argv[0] in ("tox", "nox"):
        return _environments(runner, rest)
    lints = argv[0] == "mvn" and any(_goal_kind(word) == "lint" for word in rest)
    also: tuple[Kind, ...] = (*runner.also, "lint") if lints else runner.also
    return Check(runner.check, runner, _is_part(runner, rest), also)


def _goal_kind(word: str) -> str:
    return _BY_WORDS["mvn", word].check if ("mvn", word) in _BY_WORDS else ""


def _environments(runner: Runner, arguments: Argv) -> Check:
    """`tox -e py312,lint` runs the tests and more."""
    own = itertools.takewhile(lambda word: word != "--", arguments)
    names = [n for word in own for n in re.sub(r"^-e|^-.*?(=|$)", "", word).split(",") if n]
    tasks = [named_task(name) or (_PYTHON_VERSION.match(name) and Check("test")) for name in names]
    known = sorted(filter(None, tasks), key=lambda task: task.kind != "test")
    also = dict.fromkeys(kind for task in known[1:] for kind in (task.kind, *task.also))
    first = known[0] if known else Check("test")
    return first._replace(runner=runner, also=(*first.also, *also))


def _usual_order(argv: Argv) -> Argv:
    """With the word that chooses the runner straight after the program."""
    name, rest = argv[0], argv[1:]
    if name == "gradle":
        wanted = (word for before, word in itertools.pairwise(argv) if before not in _EXCLUDES)
        tasks = [word.rpartition(":")[2] for word in wanted if not word.startswith("-")]
        goal = next((g for pattern, g in _GRADLE if any(re.search(pattern, t) for t in tasks)), "")
        builds = any(re.match("assemble|compile|jar|classes", task) for task in tasks)
        return (name, goal or ("assemble" if builds else ""), *rest)
    if name in ("mvn", "xcodebuild", "node", "tsx"):
        goals = [word for word in reversed(rest) if (name, word) in _BY_WORDS]
        goal = min(goals, key=lambda word: _BY_WORDS[name, word].check != "test", default="")
        return (name, goal, *(word for word in rest if word != goal)) if goal else argv
    if name in ("cargo", "go"):
        return (name, *_after_options(tuple(word for word in rest if not word.startswith("+"))))
    return argv


def _only_compiles(argv: Argv) -> bool:
    if argv[0] == "go":
        return "-c" in argv or any(word.endswith("^$") for word in argv)
    skips = ("--no-run", "-DskipTests", "-Dmaven.test.skip")
    excluded = (word for before, word in itertools.pairwise(argv) if before in _EXCLUDES)
    return any(word.startswith(skips) and not word.endswith("=false") for word in argv) or (
        argv[0] == "gradle" and not {"test", "check"}.isdisjoint(excluded)
    )


def _is_part(runner: Runner, arguments: Argv) -> bool:
    filters, valued = runner.filters.split(), runner.valued.split()
    for previous, word in zip(("", *arguments), arguments, strict=False):
        if word.startswith("-"):
            if re.split("[=:]", word)[0] in filters:
                return True
        elif runner.targets and previous not in valued and not _EVERYTHING.fullmatch(word):
            return True
    return False


def _tasks(argv: Argv) -> tuple[Check, ...]:
    cut = argv.index("--") if "--" in argv else len(argv)
    own, extra = argv[:cut], argv[cut + 1 :]
    if argv[0] in ("nx", "sbt"):  # `--targets=lint,test`, and `"testOnly a.B"`.
        own = tuple(part for word in own for part in re.split("[, ]", _TASK_LIST.sub("", word)))
    if argv == ("rake",):
        return (Check("test", also=_ALL, task="default", vague=True),)
    words = [
        word
        for previous, word in itertools.pairwise(own)
        if not (word.startswith("-") or "=" in word or word.isdigit() or word in _TASK_VERBS)
        and previous not in _VALUED | {"workspace"}
        and (previous, argv[0]) != ("-w", "npm")
    ]
    if argv[0] == "make" and not words:
        return () if "-n" in argv else (Check("build", also=("types",), task="all"),)
    if argv[0] in ("npm", "bun") and argv[1:2] == ("ci",):
        return ()
    several = argv[0] in _SEVERAL_TASKS or (argv[0] == "nx" and own[1:2] in _NX_MANY)
    several = several or (argv[0] == "sbt" and "testOnly" not in own)
    names, arguments = (words, []) if several else (words[:1], words[1:])
    narrowed = any(word.partition("=")[0] in _NARROWING for word in own) or any(
        word in ("-k", "-t", "-run") or not (word.startswith("-") or _EVERYTHING.fullmatch(word))
        for word in (*arguments, *extra)
    )
    checks = (named_task(name) or ("." in name and script_check(name)) for name in names)
    builds: tuple[Kind, ...] = ("build", "types") if argv[0] in _COMPILING_TASKS else ()
    return tuple(
        check._replace(part=check.part or narrowed, also=check.also or builds)
        for check in checks
        if check
    )


@functools.lru_cache(maxsize=512)
def named_task(name: str) -> Check | None:
    """What a task checks, going by its name. The first word that tells decides."""
    lowered = name.lower()
    found = [
        (match.start(), kind, also)
        for pattern, kind, also in _NAMES
        if (match := pattern.search(lowered))
    ]
    if not found or _NOT_A_CHECK.search(lowered) or "/" in name:
        return None
    # `check:types` and `ci-lint` are what their more exact word says.
    _, kind, also = min(found, key=lambda each: (each[2] == _ALL, each[0]))
    return Check(kind, also=also, task=name, vague=also == _ALL)


def declared(argv: Argv, kind: str) -> Check:
    """An unwrapped command that the user says is a check, of this kind if one is given."""
    known = next(iter(recognise(argv)), None)
    if known and kind in (known.kind, ""):
        return known._replace(declared=bool(kind))
    named: Kind = next((each for each in KINDS if each == kind), "run")
    return Check(named, task=" ".join(argv), declared=True)
