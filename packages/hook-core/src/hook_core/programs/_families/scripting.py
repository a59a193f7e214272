"""Ruby, PHP, Elixir, Perl and other interpreted languages, with their tools."""

from collections.abc import Iterator

from hook_core.programs._effects import COMPILES, Effect, File
from hook_core.programs._families import common
from hook_core.programs._families.common import CHECKS_FORMAT, NO_RUN
from hook_core.programs._families.databases import deletes_a_database, migrates
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, Tasks, When, Wraps


def _edited_in_place(found: Invocation) -> Iterator[File]:
    """With `-i`, perl and ruby rewrite the files that follow their script."""
    if found.has("-i"):
        scripts = 0 if found.values_of_role("code") else 1
        yield from (File(word, "edit") for word in found.operands[scripts:])


_EXEC = Row("exec", wraps=Wraps(), example="tool")

# fmt: off
_RUBY = (
    Row("ruby", Effect.RUNS_CODE, interprets=True, starts_tools=True, files=_edited_in_place,
        code="-e", valued="-I -r", attached="-i", example="-pi -e 1 a",
        forms=[When(Effect.BUILDS, option="-c")]),
    Row("bundle", actions=[
        _EXEC, common.installs("add"), common.syncs("install update"), common.lists("list show"),
    ]),
    Row("gem", actions=[
        common.installs("install update"), common.removes("uninstall"), common.lists("list"),
        common.publishes("push yank", rehearses=False),
    ]),
    Row("rspec", Effect.TESTS, targets=True, filters="-e -t --only-failures --next-failure",
        valued="-e|--example -t|--tag -f|--format -r|--require -I --seed",
        inert=f"{NO_RUN} --dry-run"),
    Row("rails", tasks=Tasks(), in_project=True, example="db:migrate", actions=[
        Row("test", Effect.TESTS, targets=True, valued="-n", filters="-n", inert=NO_RUN),
        Row("runner console dbconsole", Effect.RUNS_CODE),
    ]),
    Row("rubocop standardrb", Effect.LINTS, targets=True, inert=NO_RUN, forms=[
        When(Effect.LINTS | Effect.FORMATS, option="-a -A --fix"),
    ]),
)

_PHPUNIT = Row(
    "phpunit pest", Effect.TESTS, targets=True, inert=f"{NO_RUN} --list-tests",
    valued="--filter --group --testsuite -c|--configuration",
    filters="--filter --group --testsuite --dirty",
)
_PHP = (
    Row("php", Effect.RUNS_CODE, interprets=True, starts_tools=True, versioned=True, code="-r",
        valued="-d -c", example="a.php", forms=[When(Effect.BUILDS, option="-l")]),
    Row("composer", tasks=Tasks(), example="lint", actions=[
        _EXEC, Row("run|run-script", tasks=Tasks(), example="lint"),
        common.installs("require"), common.syncs("install update"), common.removes("remove"),
        common.lists("show"), common.configures("config"),
    ]),
    _PHPUNIT,
    Row("artisan", Effect.UNKNOWN, by_name=True, in_project=True, actions=[
        _PHPUNIT._replace(names="test"), migrates("migrate"),
        deletes_a_database("migrate:fresh migrate:reset migrate:refresh db:wipe"),
    ]),
    Row("phpstan psalm", Effect.TYPES, inert=NO_RUN),
    Row("php-cs-fixer pint", Effect.FORMATS),
)

_OTHERS = (
    Row("mix", language="elixir", tasks=Tasks(), example="compile", actions=[
        Row("test", Effect.TESTS, also=COMPILES, targets=True, valued="--only",
            filters="--only --failed --stale --partitions"),
        Row("format", Effect.FORMATS, forms=[CHECKS_FORMAT._replace(option="--check-formatted")]),
        Row("run eval", Effect.RUNS_CODE),
    ]),
    Row("perl", Effect.RUNS_CODE, interprets=True, files=_edited_in_place, code="-e|-E",
        valued="-I", attached="-i -M -m -F", example="-pi -e s/a/b/ a"),
    Row("lua Rscript R julia elixir tclsh", Effect.RUNS_CODE, interprets=True, code="-e",
        example="a"),
    Row("pwsh|powershell nu", Effect.RUNS_CODE, interprets=True, code="-c|-Command|-command",
        bundles=False, example="a"),
)
# fmt: on

ROWS = (
    *(row._replace(language="ruby") for row in _RUBY),
    *(row._replace(language="php") for row in _PHP),
    *_OTHERS,
)
