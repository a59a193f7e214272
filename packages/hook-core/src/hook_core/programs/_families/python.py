"""Python: the interpreter, its package managers, and its checks."""

from collections.abc import Iterator, Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal, tail
from hook_core.programs._effects import Effect
from hook_core.programs._families import common
from hook_core.programs._families.common import CHECKS_FORMAT, FIXES, NO_RUN
from hook_core.programs._families.databases import deletes_a_database, migrates
from hook_core.programs._inner import argv_of, words_from
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Inner, Row, Selection, Task, Tasks, When, Wraps
from hook_core.programs._tasks import named_task

_MODULE_OPTION = regex(r"-[BbdEIOqSsuvP]*m")
_PYTHON_VERSION = regex(r"(?:py|pypy)\d*\b|3\.\d")
"""The name of an environment such as `py312` or `3.12`."""
_RUNS = Wraps()
_FETCHES = Wraps(fetches=True)


def _module_apart(words: Sequence[Word]) -> Sequence[Word]:
    """`-mpytest` as `-m pytest`."""
    for index, word in enumerate(words[:8]):
        match = _MODULE_OPTION.match(word.text)
        if match and match.end() < len(word.text):
            module = tail(word, match.end())
            return [*words[:index], literal(match[0]), module, *words[index + 1 :]]
        is_a_value = index > 0 and words[index - 1].text in ("-W", "-X")
        if match or not (word.text.startswith("-") or is_a_value):
            break
    return words


def _module(found: Invocation) -> Iterator[Inner]:
    if found.has("-m") and found.operands and not found.has("-c"):
        via = "coverage run" if found.action else "python -m"
        yield from argv_of(found, words_from(found.operands[0], found), via)


def _environments(found: Invocation) -> list[str]:
    lists = [*found.values("-e", "-s"), *found.operands[: found.dashes]]
    return [name for word in lists for name in word.text.split(",") if name]


def _environment(name: str) -> Task:
    task = named_task(name)
    is_plain = task.effects == Effect.RUNS_TASK
    return Task(name, Effect.TESTS) if is_plain and _PYTHON_VERSION.match(name) else task


def _start_folder(found: Invocation) -> Selection:
    folders = [*found.values("--start-directory"), *found.operands[:1]]
    return Selection(paths=tuple(word.text for word in folders))


_UV_RUN = (
    "-w|--with --with-editable --with-requirements --from --package --extra --no-extra "
    "--group --no-group --only-group --env-file --index --default-index -i|--index-url "
    "--extra-index-url -f|--find-links --index-strategy --keyring-provider --resolution "
    "--prerelease --exclude-newer --link-mode --python-platform -P|--upgrade-package "
    "--reinstall-package --refresh-package -C|--config-setting --constraints"
)
_UV = "--project --cache-dir --config-file --color -p|--python"
_WHOLE_MACHINE = common.for_the_machine("--system --break-system-packages")
_BUILD = Row("build", Effect.BUILDS)

# fmt: off
_PIP_ACTIONS = (
    common.installs("install download wheel sync", _WHOLE_MACHINE),
    common.removes("uninstall", _WHOLE_MACHINE),
    common.lists("list show freeze check tree"),
    common.configures("config"),
    Row("cache", actions=[common.lists("list dir info"), common.clears_cache("purge remove")]),
)
_PROJECT_ACTIONS = (
    common.installs("add"), common.syncs("install sync lock update"), common.removes("remove"),
    common.lists("show list"), common.publishes("publish"), common.configures("config"), _BUILD,
)

_MANAGERS = (
    Row("pip", versioned=True, abbreviates=True, actions=_PIP_ACTIONS,
        valued="--python --log --proxy --retries --timeout --cert --cache-dir --trusted-host "
        "-r|--requirement"),
    Row("uv", valued=_UV, folder="--directory", actions=[
        Row("run", wraps=_RUNS, valued=_UV_RUN, example="--with a tool"),
        Row("tool", actions=[
            Row("run", wraps=_FETCHES, valued=_UV_RUN, example="--from a tool"),
            common.installs("install upgrade"), common.removes("uninstall"), common.lists("list"),
        ]),
        Row("pip", actions=_PIP_ACTIONS),
        Row("cache", actions=[common.clears_cache("clean prune")]),
        common.installs("add"), common.syncs("sync lock venv"), common.removes("remove"),
        common.lists("tree"), common.publishes("publish"), _BUILD,
    ]),
    Row("uvx", wraps=_FETCHES, valued=f"{_UV} {_UV_RUN}", folder="--directory",
        example="--from a tool@1.2"),
    Row("pipx", actions=[
        Row("run", wraps=_FETCHES, valued="--spec --python --index-url --pip-args",
            example="--spec a tool"),
        common.installs("install upgrade"), common.removes("uninstall"), common.lists("list"),
    ]),
    Row("poetry", valued="-P|--project", folder="-C|--directory",
        actions=[Row("run", wraps=_RUNS, example="tool"), *_PROJECT_ACTIONS]),
    Row("pdm pipenv rye", valued="-p|--project --venv",
        actions=[Row("run", wraps=_RUNS, example="tool"), *_PROJECT_ACTIONS]),
    Row("hatch", valued="-e|--env", actions=[
        Row("run", wraps=_RUNS, example="tool"),
        Row("test", Effect.TESTS, targets=True, valued="-k -m", filters="-k -m"),
        Row("fmt", Effect.FORMATS, forms=[When(Effect.LINTS, option="--check")]),
        common.publishes("publish", rehearses=False), _BUILD,
    ]),
    Row("pixi", valued="-e|--environment --manifest-path",
        actions=[Row("run", wraps=_RUNS, example="-e a tool"), *_PROJECT_ACTIONS]),
    Row("conda mamba micromamba", valued="-n|--name -p|--prefix", folder="--cwd", actions=[
        Row("run", wraps=_RUNS, example="-n a tool"),
        common.installs("install create update upgrade"), common.removes("remove uninstall"),
        common.lists("list info"), common.configures("config"),
    ]),
    Row("twine", actions=[common.publishes("upload", rehearses=False)]),
)

_UNITTEST = Row(
    "unittest", Effect.TESTS, targets=True, patterns=True, filters="-k", inert=NO_RUN,
    valued="-k -s|--start-directory -p|--pattern -t|--top-level-directory",
)
_CHECKS = (
    Row("pytest|py.test", Effect.TESTS, targets=True,
        filters="-k -m --lf --sw --testmon --picked --splits",
        excludes="--deselect --ignore --ignore-glob",
        flags="--lf|--last-failed --sw|--stepwise --co|--collect-only",
        inert=f"{NO_RUN} --co --fixtures --markers --setup-plan --setup-only --cache-show",
        valued="-k -m --deselect -n|--numprocesses -p -c -o -W -r --tb --cov --cov-report "
        "--maxfail --timeout --rootdir --ignore --ignore-glob --durations --junitxml --color "
        "--dist --basetemp --cov-fail-under --import-mode --log-level --log-cli-level "
        "--reruns --cov-config --capture --ds --junit-prefix --junit-xml --log-file "
        "--log-format --log-file-level --override-ini --confcutdir "
        "--config-file --show-capture --durations-min --html"),
    _UNITTEST._replace(actions=[_UNITTEST._replace(names="discover", selects=_start_folder)]),
    Row("manage.py django-admin", Effect.UNKNOWN, by_name=True, in_project=True, actions=[
        Row("test", Effect.TESTS, targets=True, patterns=True, filters="-k --tag", inert=NO_RUN,
            excludes="--exclude-tag", valued="-k --tag --exclude-tag -p --parallel --verbosity "
            "--settings"),
        migrates("migrate makemigrations",
                 When(Effect.DESTROYS, "undoes every migration", operand="zero", example="a zero")),
        deletes_a_database("flush reset_db"),
    ]),
    Row("tox nox", valued="-e|--env -s|--session -c -p", inert=f"{NO_RUN} -l --list --notest",
        tasks=Tasks(many=True, default="test", names=_environments, meaning=_environment),
        example="-e py312"),
    Row("coverage", actions=[
        Row("run", Effect.RUNS_CODE, interprets=True, wraps=_module,
            valued="--source --rcfile --omit --include --data-file", example="-m tool"),
        Row("report", does="prints a coverage report"),
    ]),
    Row("ruff", valued="--config --select --ignore --extend-select --output-format --line-length",
        inert=NO_RUN, forms=[When(Effect.LINTS, operand=r"\.", example=".")], actions=[
            Row("check", Effect.LINTS, targets=True, forms=[FIXES], filters="--select",
                inert=f"{NO_RUN} --show-settings --show-files"),
            Row("format", Effect.FORMATS, forms=[CHECKS_FORMAT]),
        ]),
    Row("flake8 pylint", Effect.LINTS, targets=True, inert=NO_RUN),
    Row("dmypy", actions=[Row("run check recheck", Effect.TYPES, targets=True, inert=NO_RUN)]),
    Row("mypy pyright basedpyright", Effect.TYPES, targets=True, inert=NO_RUN,
        valued="--config-file --python-version -p|--package --project", packages="-p"),
    Row("ty", actions=[Row("check", Effect.TYPES, targets=True, inert=NO_RUN)]),
    Row("black isort", Effect.FORMATS, flags="--check|--check-only", forms=[CHECKS_FORMAT]),
    Row("autopep8 yapf", Effect.FORMATS, flags="-i|--in-place", in_place="-i",
        forms=[CHECKS_FORMAT]),
    Row("py_compile compileall", Effect.BUILDS, targets=True),
    Row("pyproject-build|build", Effect.BUILDS),
)

_INTERPRETER = Row(
    "python|pypy|py|ipython", Effect.RUNS_CODE, versioned=True, interprets=True, starts_tools=True,
    wraps=_module, prepare=_module_apart, valued="-W -X", code="-c", example="-W ignore -m tool",
    forms=[When(Effect.NONE, "prints the version of {program}", option="-V")],
)
# fmt: on

ROWS = tuple(row._replace(language="python") for row in (_INTERPRETER, *_MANAGERS, *_CHECKS))
