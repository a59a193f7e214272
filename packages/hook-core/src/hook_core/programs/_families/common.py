"""Actions and forms that several families share."""

from hook_core.programs._effects import SHIPS, Effect
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Row, When


def _is_dry_run(found: Invocation) -> bool:
    """kubectl's `--dry-run=none` is a real run, and so is an option that comes after `--`."""
    modes = {word.text for word in found.values("--dry-run")}
    return found.has("--dry-run") and modes <= {"client", "server", "true"}


DRY_RUN = When(
    Effect.LOOKS_UP, "makes a dry run, which changes nothing", test=_is_dry_run, example="--dry-run"
)
FIXES = When(Effect.LINTS | Effect.FORMATS, option="--fix --write")
CHECKS_FORMAT = When(
    Effect.LINTS | Effect.CHECKS_FORMAT, "checks the formatting", option="--check --diff"
)
ONLY_INFORMS = "--help -h -help --version --init"
NO_RUN = f"{ONLY_INFORMS} -V"
"""Options with which a check runs nothing. To Maven, Gradle and ctest, `-V` means otherwise."""


def for_the_machine(options: str) -> When:
    return When(
        Effect.INSTALLS | Effect.SYSTEM, "changes packages for the whole machine", option=options
    )


def installs(names: str, *forms: When) -> Row:
    """Packages that its operands name run code as they install."""
    named = When(Effect.INSTALLS | Effect.RUNS_CODE, _INSTALLS, operand=".+", example="a")
    return Row(names, Effect.INSTALLS, _INSTALLS, forms=(*forms, named))


_INSTALLS = "downloads and installs packages"


def syncs(names: str) -> Row:
    """It installs what the project's own manifest names."""
    return Row(names, Effect.INSTALLS, _INSTALLS)


def removes(names: str, *forms: When) -> Row:
    return Row(names, Effect.WRITES, "removes packages", forms=forms)


def lists(names: str) -> Row:
    return Row(names, Effect.NONE, "lists packages")


def looks_up(names: str) -> Row:
    return Row(names, Effect.NETWORK, "looks up packages over the network")


def publishes(names: str, *, rehearses: bool = True) -> Row:
    """`rehearses` says that it honours `--dry-run`."""
    forms = (DRY_RUN,) if rehearses else ()
    return Row(names, SHIPS, "publishes to a package registry", forms=forms)


def clears_cache(names: str) -> Row:
    return Row(names, Effect.DELETES, "deletes cached or built files")


def configures(names: str) -> Row:
    effects = Effect.RUNS_CODE | Effect.READS_SECRETS
    return Row(names, effects, "shows or changes settings, which can hold credentials")
