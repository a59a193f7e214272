"""No file of the state holds a credential, whichever package wrote it."""

import pytest

from support.gate import make_shop

pytestmark = pytest.mark.slow

SECRET = "swordfish77"
LINES = [
    f"docker login -u me -p {SECRET} && make test",
    f"SECRET_KEY_BASE={SECRET} pytest -k 'password={SECRET}'",
    f"aws configure set aws_secret_access_key {SECRET}; ./deploy.sh --token {SECRET}",
    f"npm test -- --token {SECRET}; pytest --api-key {SECRET}",
    f"git commit -m 'Use API_KEY={SECRET}' && git push https://{SECRET}@github.com/a/b.git main",
    f"""curl -d '{{"password": "{SECRET}"}}' localhost:8000""",
    f"cat > config.py <<E\nKEY = '{SECRET}'\nE",
]
OUTPUT = f"FAILED test_cart.py::test_login[token={SECRET}] - PASSWORD={SECRET}\n1 failed in 0.1s"


def test_a_session_full_of_secrets_leaves_none(machine):
    make_shop(machine)
    machine.install()
    machine.fire("SessionStart")
    machine.fire("UserPromptSubmit", prompt=f"Log in with DB_PASSWORD={SECRET} and fix the tests.")
    calls = [("Bash", {"command": line}) for line in LINES]
    calls.append(("WebFetch", {"url": f"https://me:{SECRET}@example.test/a"}))
    calls.append(("mcp__db__connect", {"password": SECRET}))
    endings = [
        ("PostToolUseFailure", {"error": f"Exit code 1\n{OUTPUT}"}),
        ("PostToolUse", {"tool_response": {"stdout": "", "backgroundTaskId": "b1"}}),
    ]
    for number, (tool, given) in enumerate(calls):
        for event, ending in endings:
            call = {"tool_name": tool, "tool_input": given, "tool_use_id": f"{event}{number}"}
            machine.fire("PreToolUse", **call)
            machine.fire(event, **call, **ending)
    machine.fire("PermissionRequest", tool_name="Bash", tool_input={"command": LINES[0]})
    machine.fire("Stop", last_assistant_message=f"All tests pass with SECRET_KEY_BASE={SECRET}.")

    files = [path for path in machine.state_dir.rglob("*") if path.is_file()]
    kinds = {row["kind"] for row in machine.session().rows()}
    assert kinds >= {"call", "result", "probe", "shipped", "verdict"}
    assert sum(b"[masked]" in path.read_bytes() for path in files) > 1
    lines = [line for path in files for line in path.read_bytes().splitlines()]
    assert [line for line in lines if SECRET.encode() in line] == []
