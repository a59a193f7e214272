"""JavaScript and TypeScript: the runtimes, their package managers, and their checks."""

from collections.abc import Iterator

from hook_core._script.words import literal
from hook_core.programs._effects import COMPILES, Effect
from hook_core.programs._families import common
from hook_core.programs._families.common import CHECKS_FORMAT, FIXES, NO_RUN
from hook_core.programs._inner import argv_of, words_from
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Inner, Row, Selection, Tasks, When, Wraps

_RUNS = Wraps()
_FETCHES = Wraps(fetches=True)
_ONE_TASK = Tasks()
_LISTS_TESTS = f"{NO_RUN} --list --listTests --showConfig --show-config --print-config --clearCache"


def _in_workspace(found: Invocation) -> Iterator[Inner]:
    """`yarn workspace NAME test` is `yarn test` in another package."""
    if found.operands[1:]:
        yield from argv_of(found, [literal("yarn"), *words_from(found.operands[1], found)])


def _workspace(found: Invocation) -> Selection:
    return Selection(packages=tuple(found.texts[:1]))


def _in_workspaces(found: Invocation) -> Iterator[Inner]:
    if found.operands:
        yield from argv_of(found, [literal("yarn"), *words_from(found.operands[0], found)])


def _no_names(found: Invocation) -> list[str]:
    return []


def _script_named(names: str) -> Row:
    """An action that runs the project's script of the same name."""
    return Row(names, tasks=Tasks(default=names.partition("|")[0], names=_no_names), targets=True)


_GLOBAL = common.for_the_machine("--global")
_MANAGER = (
    "--registry --loglevel --userconfig --cache --otp --tag --access --reporter -p|--package "
    "-F|--filter"
)
_NPX = Row("npx", wraps=_FETCHES, valued=f"{_MANAGER} -w|--workspace --prefix", script="-c|--call",
           example="-y -p a tool")  # fmt: skip
_VERSION = When(Effect.NONE, "prints the version of {program}", option="-v")

# fmt: off
_PACKAGE_ACTIONS = (
    common.installs("install|i update|up upgrade link create init", _GLOBAL),
    common.syncs("ci"),
    common.removes("uninstall|rm|un remove prune", _GLOBAL),
    common.lists("ls|list why"),
    common.looks_up("view info outdated search"),
    Row("audit", Effect.NETWORK, "looks up packages over the network",
        actions=[common.syncs("fix")]),
    common.publishes("publish unpublish deprecate"),
    common.configures("config set token login"),
    Row("cache store", actions=[common.clears_cache("clean prune rm")]),
    _script_named("start"),
)
_TEST_SCRIPT = _script_named("test|t|tst")
_RUN_SCRIPT = Row("run|run-script", tasks=_ONE_TASK, example="lint")
_RUN_SCRIPT_OR_TOOL = _RUN_SCRIPT._replace(starts_tools=True)
_ADD = common.installs("add", _GLOBAL)

_MANAGERS = (
    Row("npm", flags="-g|--global --workspaces|-ws", valued=f"{_MANAGER} -w|--workspace",
        folder="--prefix|-C", packages="-w", actions=[
            *_PACKAGE_ACTIONS, _TEST_SCRIPT, _RUN_SCRIPT,
            common.installs("install|i|add", _GLOBAL),
            _NPX._replace(names="exec|x"),
        ]),
    _NPX,
    Row("pnpm", flags="-g|--global", valued=_MANAGER, folder="-C|--dir|--prefix", packages="-F",
        tasks=_ONE_TASK, starts_tools=True, example="lint", actions=[
            *_PACKAGE_ACTIONS, _TEST_SCRIPT, _RUN_SCRIPT, _ADD,
            Row("exec", wraps=_RUNS, example="tool"),
            Row("dlx", wraps=_FETCHES, example="tool"),
        ]),
    Row("yarn", flags="-g|--global", valued=_MANAGER, folder="--cwd",
        tasks=_ONE_TASK, starts_tools=True, example="lint",
        forms=[When(Effect.INSTALLS, "downloads and installs packages",
                    test=lambda found: not found.operands, example="")],
        actions=[
            *_PACKAGE_ACTIONS, _TEST_SCRIPT, _RUN_SCRIPT_OR_TOOL, _ADD,
            Row("exec", wraps=_RUNS, example="tool"),
            Row("dlx", wraps=_FETCHES, example="tool"),
            Row("workspace", wraps=_in_workspace, selects=_workspace, example="a exec tool"),
            Row("workspaces", actions=[
                Row("foreach", wraps=_in_workspaces, valued="--include --exclude --from -j",
                    example="-A exec tool"),
            ]),
        ]),
    Row("bun", flags="-g|--global", valued=_MANAGER, folder="--cwd", code="-e|--eval --print",
        packages="-F", tasks=_ONE_TASK, starts_tools=True, example="lint", actions=[
            *_PACKAGE_ACTIONS, _RUN_SCRIPT_OR_TOOL, _ADD,
            Row("x", wraps=_FETCHES, example="tool"),
            Row("test", Effect.TESTS, targets=True, patterns=True, filters="-t --only",
                inert=NO_RUN, valued="-t|--test-name-pattern --timeout --preload"),
        ]),
    Row("pnpx bunx", wraps=_FETCHES, valued="-p|--package", example="tool"),
    Row("corepack", wraps=_RUNS, example="tool"),
    Row("c8 nyc", wraps=_RUNS, valued="-r|--reporter --include --exclude", example="-r text tool"),
    Row("concurrently", wraps=Wraps("each"), example="-n a,b ls tool",
        valued="-n|--names -c|--prefix-colors -p|--prefix -s -m"),
    Row("nodemon", Effect.RUNS_CODE, script="-x|--exec", example="-x tool"),
)

_RUNTIMES = (
    Row("node|nodejs tsx ts-node", Effect.RUNS_CODE, interprets=True, starts_tools=True,
        code="-e|--eval -p|--print", flags="-c|--check", example="a.js",
        valued="-r|--require --import --loader --test-reporter --test-name-pattern --env-file "
        "--test-skip-pattern --test-concurrency --test-timeout",
        filters="--test-name-pattern --test-only --test-shard", excludes="--test-skip-pattern",
        targets=True,
        forms=[When(Effect.TESTS, option="--test"), When(Effect.BUILDS, option="-c"), _VERSION]),
    Row("deno", Effect.RUNS_CODE, interprets=True, example="a.ts", actions=[
        Row("run eval", Effect.RUNS_CODE, interprets=True),
        Row("task", tasks=_ONE_TASK, example="lint"),
        Row("test", Effect.TESTS, also=COMPILES, targets=True, valued="--filter",
            filters="--filter", forms=[When(Effect.TYPES, option="--no-run")]),
        Row("check", Effect.TYPES, also=Effect.BUILDS, targets=True),
        Row("lint", Effect.LINTS, targets=True, forms=[FIXES]),
        Row("fmt", Effect.FORMATS, forms=[CHECKS_FORMAT]),
        Row("compile", Effect.BUILDS),
        common.installs("install add"), common.publishes("publish deploy"),
    ]),
)

_UPDATES_SNAPSHOTS = When(
    Effect.TESTS | Effect.WRITES, "runs the project's tests, and rewrites snapshots through `-u`",
    option="-u",
)
_JEST = Row(
    "jest", Effect.TESTS, targets=True, inert=_LISTS_TESTS, forms=[_UPDATES_SNAPSHOTS],
    flags="-o|--onlyChanged -f|--onlyFailures -u|--updateSnapshot",
    filters="-t --testPathPattern -o -f --shard --changedSince --lastCommit",
    valued="-t|--testNamePattern --testPathPattern|--testPathPatterns -c|--config -w|--maxWorkers "
    "--reporters --testTimeout --testPathIgnorePatterns --selectProjects --shard",
    excludes="--testPathIgnorePatterns", packages="--selectProjects", patterns=True,
)
_VITEST = Row(
    "vitest", Effect.TESTS, targets=True, inert=_LISTS_TESTS, forms=[_UPDATES_SNAPSHOTS],
    flags="-u|--update", filters="-t --project --changed --shard", excludes="--exclude",
    valued="-t|--testNamePattern --project -c|--config --reporter --root --pool --environment "
    "--testTimeout --exclude --shard",
    manifest="--root", patterns=True,
)
_LINT = Row("lint", Effect.LINTS, targets=True, inert=_LISTS_TESTS, forms=[FIXES])
_BUILD = Row("build", Effect.BUILDS, also=Effect.TYPES, targets=True, inert=NO_RUN)

_CHECKS = (
    _JEST,
    _VITEST._replace(actions=[
        _VITEST._replace(names="run"), Row("list watch dev bench init", Effect.RUNS_TASK),
    ]),
    Row("react-scripts", actions=[_JEST._replace(names="test"), _BUILD]),
    Row("mocha", Effect.TESTS, targets=True, inert=f"{NO_RUN} --dry-run",
        filters="-g -f", excludes="--ignore",
        valued="-g|--grep -f|--fgrep -r|--require -R|--reporter -t|--timeout --config "
        "--ignore|--exclude"),
    Row("playwright", actions=[
        Row("test", Effect.TESTS, targets=True, inert=_LISTS_TESTS,
            filters="-g --last-failed --only-changed --shard",
            valued="-g|--grep -c|--config --reporter -j|--workers --project --timeout --retries "
            "--grep-invert --shard", excludes="--grep-invert", patterns=True),
        common.syncs("install"),
    ]),
    Row("cypress", actions=[Row("run", Effect.TESTS, valued="--spec", filters="--spec")]),
    Row("tsc vue-tsc tsgo svelte-check", Effect.TYPES, also=Effect.BUILDS, targets=True,
        inert=f"{_LISTS_TESTS} -v", valued="-p|--project --outDir --target --lib",
        manifest="-p", bundles=False),
    _LINT._replace(names="eslint oxlint stylelint ultracite", inert=f"{_LISTS_TESTS} -v",
                   valued="-c|--config --ext -f|--format"),
    Row("biome", actions=[
        _LINT._replace(names="check lint ci"),
        Row("format", Effect.FORMATS, in_place="--write --fix"),
    ]),
    Row("prettier", Effect.FORMATS, flags="-w|--write -c|--check -l|--list-different",
        in_place="--write", forms=[
            When(Effect.FORMATS, option="--write"),
            CHECKS_FORMAT._replace(option="--check --list-different"),
        ]),
    Row("dprint oxfmt", Effect.FORMATS, forms=[CHECKS_FORMAT]),
    Row("next vite nuxt ng astro", Effect.RUNS_TASK, actions=[
        _BUILD, _LINT, Row("check", Effect.TYPES, also=Effect.BUILDS),
    ]),
    _BUILD._replace(names="webpack tsup esbuild rollup"),
    Row("lint-staged", Effect.LINTS | Effect.FORMATS, also=Effect.TYPES),
)
# fmt: on

ROWS = tuple(row._replace(language="js") for row in (*_MANAGERS, *_RUNTIMES, *_CHECKS))
