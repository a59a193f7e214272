"""The toolchains of compiled languages: Go, Rust, the JVM, .NET, Swift, C and others."""

from collections.abc import Sequence

from hook_core._patterns import regex
from hook_core._script.model import Word
from hook_core._script.words import literal
from hook_core.programs._effects import COMPILES, SHIPS, Effect
from hook_core.programs._families import common
from hook_core.programs._families.common import CHECKS_FORMAT, FIXES, NO_RUN, ONLY_INFORMS
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, Selection, Task, Tasks, When, Wraps
from hook_core.programs._tasks import named_task

_MAVEN_GOALS = {
    goal: Task(goal, effects, also)
    for effects, also, goals in (
        (
            Effect.TESTS,
            COMPILES,
            "test verify install package surefire:test integration-test failsafe:integration-test",
        ),
        (Effect.LINTS, Effect.NONE, "checkstyle:check pmd:check spotbugs:check spotless:check"),
        (Effect.BUILDS, Effect.TYPES, "compile test-compile"),
        (Effect.RECORDS, Effect.NONE, "clean"),
    )
    for goal in goals.split()
}
_GRADLE_TASKS = (
    (regex(r"(?:assemble|compile|jar).*|.*[cC]lasses"), Effect.BUILDS, Effect.TYPES),
    (regex(r"(?i).*test.*|check|build"), Effect.TESTS, COMPILES | Effect.LINTS),
    (regex(r"(?i).*(?:lint|detekt|check).*"), Effect.LINTS, Effect.NONE),
    (regex(r"clean"), Effect.RECORDS, Effect.NONE),
)
_SKIPS_MAVEN_TESTS = r"-D(?:skipTests|maven\.test\.skip)(?:=true)?"


def _maven_goal(name: str) -> Task:
    return _MAVEN_GOALS.get(name) or _no_check(name)


def _gradle_task(name: str) -> Task:
    if named_task(name).effects != SHIPS:
        for pattern, effects, also in _GRADLE_TASKS:
            if pattern.fullmatch(name.rpartition(":")[2]):
                return Task(name, effects, also)
    return _no_check(name)


def _no_check(name: str) -> Task:
    """A task that the tool does not count among its checks may still deploy or format."""
    task = named_task(name)
    return task if task.effects in (SHIPS, Effect.FORMATS) else Task(name, Effect.RUNS_TASK)


def _only_builds(found: Invocation) -> bool:
    """Whether the tasks of Maven or Gradle include none that does more than check."""
    meaning = _maven_goal if found.program == "mvn" else _gradle_task
    beyond = SHIPS | Effect.RUNS_TASK | Effect.FORMATS
    return not any(meaning(name).effects & beyond for name in found.texts)


def _excludes_tests(found: Invocation) -> bool:
    excluded = {word.text for word in found.values("--exclude-task")}
    return not excluded.isdisjoint({"test", "check"}) and _only_builds(found)


def _go_runs_no_test(found: Invocation) -> bool:
    return found.has("-c") or any(word.text == "^$" for word in found.values("-run"))


def _go_packages(found: Invocation) -> Selection:
    """`./cart` is one folder, `./cart/...` takes in those below, and `shop/cart` is a name."""
    paths, packages = [], []
    for text in found.texts or ["."]:
        if text.startswith("-") or text.isdigit():
            continue
        if not text.startswith((".", "/", "$")) and not text.endswith(".go"):
            packages.append(text)
        elif text.endswith(("...", ".go")):
            paths.append(text.removesuffix("..."))
        else:
            paths.append(f"{text.rstrip('/')}/*")
    return Selection(tuple(paths), tuple(packages))


def _gotestsum_packages(found: Invocation) -> Selection:
    return _go_packages(found) if found.operands else Selection()


def _gradle_projects(found: Invocation) -> Selection:
    """`:app:test` runs in one project, and `test` in all."""
    projects = [text.rpartition(":")[0] for text in found.texts if text != "clean"]
    return Selection(packages=tuple(projects) if all(projects) else ())


def _xcode_tests(found: Invocation) -> Selection:
    """Its options hold their values after a colon: `-only-testing:AppTests/testTotal`."""
    given = [option.name.partition(":") for option in found.options]
    return Selection(
        names=tuple(value for name, _, value in given if name == "-only-testing"),
        excluded=tuple(value for name, _, value in given if name == "-skip-testing"),
    )


def _xcode_builds_nothing(found: Invocation) -> bool:
    chores = (
        "-resolvePackageDependencies",
        "-exportArchive",
        "-downloadPlatform",
        "-runFirstLaunch",
    )
    return found.texts == ["clean"] or found.has(*chores)


def _has_no_source(found: Invocation) -> bool:
    """A compiler then only tells about itself, as with `gcc -v` and `javac -version`."""
    return not found.operands


def _toolchain_as_option(words: Sequence[Word]) -> Sequence[Word]:
    """`cargo +nightly` chooses a toolchain."""
    if words and words[0].text.startswith("+"):
        return [literal(f"--toolchain={words[0].text[1:]}"), *words[1:]]
    return words


_RUNS_THE_PROJECT = Row("run", Effect.RUNS_TASK)
_BUILD = Row("build", Effect.BUILDS, also=Effect.TYPES, targets=True, inert=NO_RUN)
_GO_VALUED = (
    "-run -skip -bench -fuzz -tags -timeout -count -p -parallel -coverprofile -covermode "
    "-coverpkg -cpu -ldflags -gcflags -benchtime --format -f"
)
_CARGO_FILTERS = "--test --lib --bin --bins --doc --example --examples --benches --ignored -E"

# fmt: off
_GO_TEST = Row(
    "test", Effect.TESTS, also=COMPILES, targets=True, valued=_GO_VALUED, writes="-o",
    filters="-run -bench -fuzz", excludes="-skip -short", selects=_go_packages,
    inert=f"{NO_RUN} -list -n",
    forms=[When(Effect.BUILDS, test=_go_runs_no_test, example="-run '^$'")],
)
_GO = (
    Row("go", bundles=False, folder="-C", actions=[
        _GO_TEST,
        _BUILD._replace(valued=_GO_VALUED, writes="-o"),
        _BUILD._replace(names="install", forms=[
            When(Effect.INSTALLS | Effect.RUNS_CODE, "downloads and installs packages",
                 operand=".+@.+", example="a.test/b@latest"),
        ]),
        Row("vet", Effect.LINTS, also=COMPILES, targets=True, valued="-tags", inert=NO_RUN),
        Row("fmt fix", Effect.FORMATS),
        Row("run", Effect.RUNS_CODE, "builds and runs a Go program"),
        Row("generate", Effect.RUNS_TASK),
        Row("tool", wraps=Wraps(), example="tool"),
        Row("mod", actions=[
            Row("tidy", Effect.INSTALLS | Effect.FORMATS, "downloads and installs packages"),
            common.syncs("download vendor"), common.lists("graph why verify"),
        ]),
        Row("env", does="prints Go's settings", forms=[
            When(Effect.SYSTEM, "changes Go's settings", option="-w -u"),
        ]),
        common.installs("get"), common.lists("list version doc"), common.clears_cache("clean"),
    ]),
    _GO_TEST._replace(names="gotestsum", bundles=False, selects=_gotestsum_packages),
    Row("staticcheck", Effect.LINTS, also=COMPILES, targets=True, bundles=False, inert=NO_RUN),
    Row("golangci-lint", actions=[
        Row("run", Effect.LINTS, also=COMPILES, targets=True, inert=NO_RUN, forms=[FIXES],
            valued="-c|--config --timeout"),
        Row("fmt", Effect.FORMATS),
    ]),
    Row("gofmt gofumpt goimports", does="checks the formatting",
        forms=[When(Effect.FORMATS, option="-w")]),
)

_CARGO_TEST = Row(
    "test|t llvm-cov", Effect.TESTS, also=COMPILES, targets=True, filters=_CARGO_FILTERS,
    patterns=True, excludes="--skip --exclude", inert=f"{NO_RUN} --list",
    forms=[
        When(Effect.BUILDS, option="--no-run"),
        When(Effect.BUILDS, operand="--list", example="-- --list"),
    ],
)
_RUST = (
    Row("cargo", prepare=_toolchain_as_option, folder="-C", packages="-p",
        manifest="--manifest-path",
        valued="-Z --config --color --manifest-path -p|--package -F|--features --target -j|--jobs "
        "--profile --target-dir --test-threads --exclude --message-format --test --bin --example "
        "-E --skip",
        actions=[
            _CARGO_TEST,
            Row("nextest", actions=[_CARGO_TEST._replace(names="run|r"), common.lists("list")]),
            Row("check|c", Effect.TYPES, also=Effect.BUILDS, inert=NO_RUN),
            _BUILD._replace(names="build|b"),
            Row("clippy", Effect.LINTS, also=COMPILES, inert=NO_RUN, forms=[FIXES]),
            Row("fmt", Effect.FORMATS, forms=[CHECKS_FORMAT._replace(
                option="", argument="--check", example="-- --check")]),
            Row("run|r bench doc", Effect.RUNS_TASK),
            Row("xtask make", tasks=Tasks(), example="lint"),
            common.installs("install add",
                            When(Effect.BUILDS, option="--path", example="--path .")),
            common.syncs("update fetch"), common.removes("remove|rm uninstall"),
            common.lists("tree metadata"), common.looks_up("search info"),
            common.publishes("publish yank"), common.clears_cache("clean"),
        ]),
    Row("rustup", actions=[Row("run", wraps=Wraps(skip=1), example="nightly tool")]),
    Row("rustfmt", Effect.FORMATS, forms=[CHECKS_FORMAT]),
)

_JVM = (
    Row("mvn|mvnw", tasks=Tasks(many=True, meaning=_maven_goal), bundles=False, unordered=True,
        valued="-f|--file -pl|--projects -P -s", flags="-q|--quiet", filters="-Dtest -Dgroups",
        packages="-pl", manifest="-f",
        inert=ONLY_INFORMS, in_project=True, example="test",
        forms=[When(Effect.BUILDS, argument=_SKIPS_MAVEN_TESTS, test=_only_builds,
                    example="package -DskipTests")]),
    Row("gradle|gradlew", tasks=Tasks(many=True, meaning=_gradle_task), unordered=True,
        valued="-x|--exclude-task --tests", folder="-p|--project-dir", flags="-q|--quiet",
        filters="--tests", selects=_gradle_projects,
        inert=f"{ONLY_INFORMS} --dry-run -m", in_project=True, example="test",
        forms=[When(Effect.BUILDS, test=_excludes_tests, example="build -x test")]),
    Row("java groovy kotlin scala", Effect.RUNS_CODE, bundles=False, stops=True),
)

_SWIFT_TEST = Row("test", Effect.TESTS, also=COMPILES, valued="--filter --skip", filters="--filter",
                  excludes="--skip", inert=f"{NO_RUN} --list-tests")
_SWIFT = (
    Row("swift", actions=[
        _SWIFT_TEST, _BUILD._replace(inert=f"{NO_RUN} --show-bin-path"), _RUNS_THE_PROJECT,
    ]),
    Row("xcodebuild", Effect.BUILDS, also=COMPILES, bundles=False, selects=_xcode_tests,
        valued="-scheme -project -workspace -destination -configuration -sdk -target "
        "-derivedDataPath -resultBundlePath -testPlan",
        inert="-version -list -showsdks -showBuildSettings -showdestinations -showTestPlans "
        "-help -usage",
        forms=[
            When(Effect.TESTS, operand="test|test-without-building", example="test"),
            When(Effect.RUNS_TASK, test=_xcode_builds_nothing, example="clean"),
        ]),
    Row("swiftlint", Effect.LINTS, forms=[FIXES]),
    Row("swiftformat", Effect.FORMATS),
)

_OTHERS = (
    Row("dotnet", language="dotnet", actions=[
        _SWIFT_TEST, _BUILD, _RUNS_THE_PROJECT, Row("format", Effect.FORMATS),
        Row("publish", SHIPS), common.installs("add"), common.syncs("restore"),
    ]),
    Row("ctest", Effect.TESTS, language="c", valued="-R -L -E -I -j --test-dir",
        filters="-R -L -I --rerun-failed", excludes="-E", inert=f"{ONLY_INFORMS} -N --show-only"),
    Row("cmake", Effect.RUNS_TASK, also=Effect.TYPES,
        forms=[When(Effect.BUILDS, option="--build")]),
    _BUILD._replace(names="ninja", valued="-j -f -t", folder="-C", inert=f"{NO_RUN} -n",
                    forms=[When(Effect.RUNS_TASK, option="-t", example="-t clean")]),
    _BUILD._replace(names="gcc g++ cc clang clang++ javac rustc swiftc", bundles=False,
                    writes="-o", example="a.c",
                    forms=[When(Effect.UNKNOWN, test=_has_no_source, example="-v")]),
    Row("clang-format", Effect.FORMATS, in_place="-i", bundles=False),
    Row("zig", actions=[
        _BUILD._replace(targets=False, forms=[When(Effect.TESTS, operand="test", example="test")]),
        _SWIFT_TEST, Row("fmt", Effect.FORMATS),
    ]),
    Row("flutter dart", language="dart", actions=[
        Row("test", Effect.TESTS, also=COMPILES, targets=True, valued="--name", filters="--name"),
        Row("analyze", Effect.LINTS, also=COMPILES, targets=True),
        Row("format", Effect.FORMATS), _BUILD,
    ]),
)
# fmt: on

ROWS = (
    *(row._replace(language="go") for row in _GO),
    *(row._replace(language="rust") for row in _RUST),
    *(row._replace(language="jvm") for row in _JVM),
    *(row._replace(language="swift") for row in _SWIFT),
    *_OTHERS,
)
