import json
import sys
from pathlib import Path

import pytest

from hook_core._runtime.entries import Place
from support.machine import SESSION, write_json

STORED = Path(__file__).parent / "stored"


@pytest.fixture(params=["1"])
def restore(machine, request):
    """Puts a stored file in its place, as if this machine had written it.

    The parameter is the folder under `stored`.
    """
    places = {
        "ledger.jsonl": machine.session(SESSION).ledger,
        "gate.json": machine.session(SESSION).folder / "gate.json",
        "origins.json": machine.session(SESSION).folder / "origins.json",
        "snapshot.json": machine.session(SESSION).folder / "snapshot.json",
        "told.json": machine.state_dir / "notify/told.json",
        "config.json": machine.state_dir / "config.json",
        "saved-rules.json": machine.state_dir / "saved-rules.json",
        "claudenext.json": machine.project / ".claude/claudenext.json",
        "settings.json": machine.settings_file,
    }
    moves = {
        "/opt/claudenext/lib/python3.11/site-packages/hook_core/_shim": Place.current().shim_dir,
        "/opt/claudenext": sys.prefix,
        "/home/user": str(machine.home),
    }

    def restore(name, place=None):
        place = place or places[name]
        text = (STORED / request.param / name).read_text()
        for old, new in moves.items():
            text = text.replace(old, new)
        write_json(place, text)
        return place

    return restore


@pytest.fixture
def printed(machine):
    """The lines of a command's `--json` output."""

    def printed(*argv):
        done = machine.run(*argv, "--json")
        assert done.stdout, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return printed
