"""The real client in bypassPermissions, where only a person's allow lets a guarded call run."""

import sys

import pytest

from scripted_host import bash
from support import differential, scripted_face
from support.panel import free_port
from support.programs import missing, require_client

pytestmark = pytest.mark.client


def test_of_three_writes_to_git_hooks_only_the_one_that_was_allowed_runs():
    require_client()
    user = differential.Session("bypassPermissions", "bash", {}).user
    if user and not differential.interpreter_for(user):
        missing("needs a Python that a user other than root may run")
    with differential.open_machine() as machine:
        differential.install_for(machine, user)
        python = str(machine.home.parent / "venv/bin/python") if user else sys.executable
        assert machine.run(python, "-m", "panel_app", "install").returncode == 0
        machine.config(port=(port := free_port()), timeout=6)
        (hooks := machine.project / ".git/hooks").mkdir(exist_ok=True)
        result = machine.client(
            [bash(f"echo x > .git/hooks/{word} # {word}") for word in ("yes", "no", "away")],
            mode="bypassPermissions",
            user=user,
            sidecars=[[python, "-P", scripted_face.__file__]],
            wait_ports=[port],
        )
        assert [made.ran for made in result.calls] == [True, False, False]
        assert [path.name for path in hooks.iterdir()] == ["yes"]
        assert machine.errors() == ""
