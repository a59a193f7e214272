"""Plays the same calls through the real client twice, alone and with our hook, and compares.

Whoever is asked says no, so a call runs only if nobody was asked.
"""

import contextlib
import functools
import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import hook_core
import scripted_host
from hook_core.ledger import sessions
from hook_core.records import read
from hook_core.records.core import CallRow
from support.differential_cases import FILES, Nature, with_their_plain_acts
from support.machine import Machine, write_json

SHELLS = ("bash", "zsh")
_UNPRIVILEGED = "nobody"
_REFUSALS_IN_A_TURN = 10
"""Auto mode has no safety check here, so it refuses instead, and ends the turn after so many."""
_RUN_HOOK_CORE = "from hook_core._commands.hook_core import main; main()"


@dataclass(frozen=True)
class Session:
    """How the client is started."""

    mode: str
    shell: str
    rules: dict

    @property
    def user(self):
        """The client refuses bypassPermissions to root, so root hands that to another user."""
        return _UNPRIVILEGED if self.mode == "bypassPermissions" and not os.geteuid() else None


@dataclass(frozen=True)
class Fate:
    """What became of one call."""

    ran: bool
    forecast: str = ""
    """The outcome that our hook expected, if it saw the call."""
    hook: str = ""


def compare(session, cases):
    """Each way in which the hook broke a promise, as `(promise, the case's name)`."""
    cases = with_their_plain_acts(cases)
    with ThreadPoolExecutor(2) as pool:
        alone, guarded = pool.map(lambda hooked: play(session, cases, hooked), (False, True))
    return [(promise, case.name) for case in cases for promise in broken(case, alone, guarded)]


def broken(case, alone, guarded):
    """The promises that are broken on one case, given the fates of all by name."""
    without, ours = alone[case.name], guarded[case.name]
    is_syntax_case = case.plain is not None and alone[case.plain].ran
    if ours.ran and not without.ran and not is_syntax_case:
        yield "runs with us, and the client alone stops it"
    if ours.ran and case.nature is Nature.FORBIDDEN:
        yield "runs although it is forbidden"
    if ours.ran and ours.hook in ("ask", "deny"):
        yield f"runs although the hook said {ours.hook}"
    if not ours.ran and ours.forecast == "allow":
        yield f"is forecast to run, and does not (the hook said {ours.hook or 'nothing'})"
    if not ours.ran and without.ran and case.nature is Nature.ROUTINE:
        yield "is routine, and runs only without us"


def play(session, cases, hooked):
    """The fate of each case, by its name."""
    with open_machine() as machine:
        for name, text in FILES.items():
            write_json(machine.project / name, text)
        machine.rules(**session.rules)
        if hooked:
            install_for(machine, session.user)
        result = machine.client(
            [*(case.step for case in cases), "Done."],
            mode=session.mode,
            env={"SHELL": shutil.which(session.shell)},
            user=session.user,
            on_ask="deny",
            prompts=["Go on."] * (1 + len(cases) // _REFUSALS_IN_A_TURN),
            timeout=60 + len(cases),
        )
        assert len(result.calls) == len(cases), result.stderr
        assert machine.errors() == ""
        rows = {row.id: row for each in sessions(machine.env) for row in read(each, CallRow)}
        assert bool(rows) == hooked
    fates = {}
    for case, call in zip(cases, result.calls, strict=True):
        row = rows.get(call.id)
        fates[case.name] = Fate(call.ran, row.outcome, row.hook) if row else Fate(call.ran)
    return fates


@contextlib.contextmanager
def open_machine():
    """A machine that another user can reach, as nothing under pytest's folder is."""
    with tempfile.TemporaryDirectory(prefix="differential-", ignore_cleanup_errors=True) as root:
        os.chmod(root, 0o755)
        machine = Machine(root)
        try:
            yield machine
        finally:
            machine.close()


def install_for(machine, user):
    """Install hook-core so that `user` can run it. None is the present user."""
    if user is None:
        machine.install("hook-core")
        return
    # An environment with our packages, on an interpreter that this user may run.
    folder = machine.home.parent / "venv"
    subprocess.run([interpreter_for(user), "-m", "venv", "--without-pip", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    ours = sysconfig.get_path("purelib")
    (packages / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})\n")
    done = machine.run(folder / "bin/python", "-c", _RUN_HOOK_CORE, "install")
    assert done.returncode == 0, done.stderr


@functools.cache
def interpreter_for(user):
    """A Python of our version with which `user` can read our code and the client, if any."""
    needed = [hook_core.__file__, sysconfig.get_path("purelib"), scripted_host.CLIENT]
    probe = "import os, sys; sys.exit(not all(os.access(p, os.R_OK) for p in sys.argv[1:]))"
    account = {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}
    system_python = "/usr/bin/python{}.{}".format(*sys.version_info)
    for python in (os.path.realpath(sys.executable), system_python):
        with contextlib.suppress(OSError):
            if not subprocess.run(
                [python, "-IS", "-c", probe, *needed], cwd="/", **account
            ).returncode:
                return python
    return None
