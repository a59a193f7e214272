"""Database clients, and the tools that migrate a database."""

from hook_core.programs._effects import SHIPS, Effect
from hook_core.programs._rows import Row, When

_DROPS = r"(?is).*\b(?:drop\s+\w+|truncate|delete\s+from|flush(?:all|db)|dropDatabase)\b.*"
_CLIENT_FORMS = (
    When(Effect.DESTROYS, "deletes data in a database", argument=_DROPS, example="'drop table a'"),
)
_RUNS = "runs statements in a database"
_MIGRATES = "changes a database's schema"
_DELETES = "deletes a database"
_LOOKS = "looks at a database or its schema"
_GENERATES = "generates files from a schema"


def deletes_a_database(names: str) -> Row:
    return Row(names, Effect.DESTROYS, _DELETES)


def migrates(names: str, *forms: When) -> Row:
    return Row(names, Effect.RUNS_TASK, _MIGRATES, forms=forms)


_LOSES_DATA = When(Effect.DESTROYS, _DELETES, option="--force-reset --accept-data-loss --force")

# fmt: off
ROWS = (
    Row("psql mysql mariadb mongosh mongo redis-cli", Effect.RUNS_CODE, _RUNS, forms=_CLIENT_FORMS),
    Row("sqlite3 duckdb", Effect.RUNS_CODE, _RUNS, forms=_CLIENT_FORMS, bundles=False),
    deletes_a_database("dropdb"),
    Row("prisma", language="js", valued="--schema --name", actions=[
        Row("generate format", Effect.WRITES, _GENERATES),
        Row("validate", does=_LOOKS),
        Row("migrate", actions=[
            migrates("dev resolve"),
            Row("deploy", SHIPS, _MIGRATES),
            Row("status diff", Effect.LOOKS_UP, _LOOKS),
            deletes_a_database("reset"),
        ]),
        Row("db", actions=[
            migrates("push", _LOSES_DATA),
            migrates("seed"),
            Row("pull", Effect.WRITES, _GENERATES),
            Row("execute", Effect.RUNS_CODE, _RUNS),
        ]),
    ]),
    Row("drizzle-kit", language="js", actions=[
        Row("generate", Effect.WRITES, _GENERATES),
        migrates("migrate"),
        migrates("push", _LOSES_DATA),
        deletes_a_database("drop"),
    ]),
    Row("supabase", Effect.UNKNOWN, language="js", by_name=True, actions=[
        Row("db", actions=[
            Row("diff lint", Effect.RUNS_TASK, _LOOKS),
            Row("push", SHIPS, _MIGRATES),
            deletes_a_database("reset"),
        ]),
    ]),
    Row("alembic", language="python", valued="-c|--config -n|--name -x", actions=[
        migrates("upgrade stamp"),
        Row("revision", Effect.WRITES | Effect.RUNS_TASK, _GENERATES),
        Row("current history heads check", Effect.RUNS_TASK, _LOOKS),
        Row("downgrade", Effect.DESTROYS, "undoes migrations, and deletes their data"),
    ]),
)
# fmt: on
