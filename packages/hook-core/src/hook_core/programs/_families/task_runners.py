"""Programs that run what a project defines, in any language."""

import re

from hook_core.programs._effects import COMPILES, Effect
from hook_core.programs._families import common
from hook_core.programs._families.common import NO_RUN
from hook_core.programs._inner import after_markers
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, Selection, Tasks

_ONE = Tasks()
_MANY = Tasks(many=True)


def _nx_targets(found: Invocation) -> list[str]:
    """`-t lint test`, and `--targets=lint,test`."""
    lists = [*found.values("--targets"), *found.operands[: found.dashes]]
    return [name for word in lists for name in re.split("[, ]", word.text) if name]


def _nx_project(found: Invocation) -> Selection:
    """`nx test app`."""
    return Selection(packages=tuple(found.texts[1:2]))


def _nx_run_project(found: Invocation) -> Selection:
    """`nx run app:test`."""
    return Selection(packages=tuple(text.partition(":")[0] for text in found.texts[:1]))


def _sbt_tests(found: Invocation) -> Selection:
    _, _, tests = " ".join(found.texts).partition("testOnly ")
    return Selection(names=tuple(tests.split()))


def _sbt_commands(found: Invocation) -> list[str]:
    """Each operand is a command with its arguments, as in `"testOnly a.B"`."""
    commands = [text.partition(" ")[0] for text in found.texts]
    return commands[:1] if commands[:1] == ["testOnly"] else commands


# fmt: off
ROWS = (
    Row("make|gmake", tasks=Tasks(many=True, default="all"), unordered=True, example="lint test",
        valued="-f|--file|--makefile -I -o -W", folder="-C|--directory", attached="-j",
        flags="-n|--dry-run|--just-print", inert=f"{NO_RUN} -n -v -q -t"),
    Row("just", tasks=Tasks(default="default"), valued="-f|--justfile", example="lint",
        folder="-d|--working-directory", inert=f"{NO_RUN} -l --list -n --dry-run"),
    Row("task", tasks=Tasks(many=True, default="default"), valued="-t|--taskfile", example="lint",
        folder="-d|--dir", inert=f"{NO_RUN} -l --list --list-all --dry"),
    Row("rake", tasks=Tasks(many=True, default="ci"), valued="-f", inert=f"{NO_RUN} -T",
        example="test"),
    Row("mise", tasks=_ONE, folder="-C|--cd", inert=NO_RUN, example="lint", actions=[
        Row("run|r", tasks=_ONE, inert=f"{NO_RUN} --dry-run", example="lint"),
        Row("exec|x", Effect.RUNS_CODE, wraps=lambda found: after_markers(found, "--"),
            script="-c|--command", example="node@20 -- tool"),
        common.installs("install|i use upgrade"), common.lists("ls|list tasks current"),
    ]),
    Row("turbo", language="js", tasks=_MANY, valued="-F|--filter --scope", packages="-F --scope",
        inert=f"{NO_RUN} --dry-run", example="lint",
        actions=[Row("run", tasks=_MANY, inert=f"{NO_RUN} --dry-run", example="lint test")]),
    Row("nx", language="js", tasks=_ONE, valued="-p|--projects|--project -t|--targets|--target",
        packages="-p", selects=_nx_project, inert=NO_RUN, example="lint app", actions=[
            Row("run", tasks=_ONE, selects=_nx_run_project, example="app:lint"),
            Row("run-many affected", tasks=Tasks(many=True, names=_nx_targets), example="-t lint"),
        ]),
    Row("lerna", language="js", valued="--scope", packages="--scope", actions=[
        Row("run", tasks=_ONE, example="lint"), common.publishes("publish", rehearses=False),
    ]),
    Row("poe invoke mage moon rush vp", tasks=_ONE, inert=NO_RUN, example="lint",
        actions=[Row("run", tasks=_ONE, example="lint")]),
    Row("bazel|bazelisk stack cabal meson", tasks=_ONE, also=COMPILES, valued="-C", inert=NO_RUN,
        example="test"),
    Row("sbt", language="jvm", tasks=Tasks(many=True, names=_sbt_commands), also=COMPILES,
        selects=_sbt_tests, inert=NO_RUN, example="test"),
    Row("pre-commit prek lefthook", actions=[
        Row("run", Effect.LINTS | Effect.FORMATS, "checks the code", also=Effect.TYPES,
            targets=True, inert=NO_RUN),
    ]),
)
# fmt: on
