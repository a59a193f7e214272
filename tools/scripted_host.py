"""Drive the real Claude Code client with a scripted model, offline. Linux, Python 3.11+.

    result = run(project, [bash("touch x"), "All done."], settings={...}, mode="default")
    result.calls[0].decision   # "allow" | "ask" | "deny" | "invalid" | "unfinished"

Each run gets a network namespace with only loopback, a scratch HOME and an environment built
from nothing. The mock Messages API, any sidecars and the client all run in that namespace.

With on_ask=None nobody can be asked: PermissionRequest hooks decide, or the call is refused.
With on_ask set, the instant answer beats those hooks, and AskUserQuestion becomes available.
The client waits for background commands before it exits, so keep them short.
The client is the binary that `npm install --prefix tools/client` brings, or SCRIPTED_HOST_CLIENT.
"""

from __future__ import annotations

import contextlib
import fcntl
import itertools
import json
import os
import pwd
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Literal

Json = dict[str, Any]
Step = str | Json | list[Json]  # a final text, an API error, one tool call, or several at once
Decision = Literal["allow", "ask", "deny", "invalid", "unfinished"]

_NPM = Path(__file__).resolve().parent / "client/node_modules/@anthropic-ai"
_CPU = "arm64" if os.uname().machine == "aarch64" else "x64"
CLIENT = os.environ.get("SCRIPTED_HOST_CLIENT", str(_NPM / f"claude-code-linux-{_CPU}/claude"))
API_KEY = "dummy-key-for-the-scripted-model"
OFFLINE = ["unshare", "--net", *(["--map-current-user", "--keep-caps"] if os.geteuid() else [])]
"""Put before a command, this runs it in a network namespace of its own."""


def call(tool: str, /, **tool_input: Any) -> Json:
    return {"name": tool, "input": tool_input}


def api_error(status: int, message: str, kind: str = "invalid_request_error") -> Json:
    """A step that the model's API refuses. The client retries a 429 or a 5xx, step by step."""
    return {"status": status, "error": {"type": kind, "message": message}}


def bash(command: str, **extra: Any) -> Json:
    return call("Bash", command=command, **extra)


@dataclass(frozen=True)
class Call:
    id: str
    name: str
    input: Json
    decision: Decision  # "ask": it reached the user; no rule, mode or hook settled it
    by_hook: bool  # a PreToolUse or PermissionRequest hook made the decision
    ran: bool  # got past validation and permissions (it may still have failed)
    is_error: bool
    output: str  # the tool result the model was sent
    ask: Json | None  # the client's can_use_tool request: reason, suggestions


@dataclass(frozen=True)
class Result:
    returncode: int
    timed_out: bool
    stderr: str
    calls: list[Call]
    events: list[Json]  # the client's stream-json output; "_t" is the arrival time
    requests: list[Json]  # request bodies the model received; "_thread" names the script
    home: Path

    @property
    def hooks(self) -> list[Json]:
        """One per finished hook: hook_event, exit_code, outcome, stdout, stderr."""
        return [e for e in self.events if e.get("subtype") == "hook_response"]

    @property
    def sent(self) -> str:
        """All non-assistant text in the main conversation's last request to the model."""
        main = [r for r in self.requests if r["_thread"] == ""]
        messages = main[-1]["messages"] if main else []
        return "\n".join(_text(m["content"]) for m in messages if m["role"] != "assistant")

    @property
    def transcripts(self) -> list[Path]:
        return sorted(self.home.glob(".claude/projects/**/*.jsonl"))


def prepare(
    project: Path,
    script: Sequence[Step],
    *,
    settings: Json | None = None,  # passed as --settings; write other sources as files
    mode: str | None = "default",
    home: Path | None = None,  # default: a new temporary folder, which the caller removes
    on_ask: Literal["allow", "deny"] | None = None,  # a user who answers at once (see above)
    prompts: Sequence[str] = ("Follow the script.",),  # each is sent when a turn ends
    subagents: Mapping[str, Sequence[Step]] | None = None,  # Agent prompt -> its script
    trusted: bool = True,  # as if the workspace trust dialog had been accepted
    program: str = CLIENT,  # another version of the client
    args: Sequence[str] = (),
    env: Mapping[str, str] | None = None,
    sidecars: Sequence[Sequence[str]] = (),  # servers to start inside the namespace
    wait_ports: Sequence[int] = (),
    linger: float = 0,  # keep the idle session open this long after the last prompt's turn
    timeout: float = 120,
    user: str | None = None,  # root only: chown project and home to this user, run as them
    interactive: bool = False,  # run the returned argv in a terminal yourself
) -> tuple[list[str], Path]:
    """Write a job file; return the argv that runs it and the folder its logs go to."""
    project = project.resolve()
    home = (home or Path(tempfile.mkdtemp(prefix="scripted-host-"))).resolve()
    for name in (".claude", "tmp"):
        (home / name).mkdir(parents=True, exist_ok=True)
    state = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
        "projects": {str(project): {"hasTrustDialogAccepted": trusted}},
    }
    if not (state_file := home / ".claude/.claude.json").exists():
        state_file.write_text(json.dumps(state))
    argv = [program, *args, *(["--permission-mode", mode] if mode else [])]
    argv += ["--settings", json.dumps(settings)] if settings else []
    if not interactive:
        argv += ["-p", "--verbose", "--include-hook-events", "--output-format", "stream-json"]
        argv += ["--input-format", "stream-json"]
        argv += ["--permission-prompt-tool", "stdio"] if on_ask else []
    clean = {
        "PATH": "/usr/local/bin:/usr/bin:/bin", "LANG": "C.UTF-8", "SHELL": "/bin/bash",
        "TERM": "xterm-256color", "HOME": str(home), "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "TMPDIR": f"{home}/tmp", "CLAUDE_CODE_TMPDIR": f"{home}/tmp",
        "XDG_RUNTIME_DIR": f"{home}/tmp", "ANTHROPIC_API_KEY": API_KEY,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "DISABLE_AUTOUPDATER": "1", **(env or {}),
    }  # fmt: skip
    logs = Path(tempfile.mkdtemp(prefix="run-", dir=home / "tmp"))
    job = {
        "argv": argv, "env": clean, "cwd": str(project), "prompts": prompts, "on_ask": on_ask,
        "scripts": {"": script, **(subagents or {})}, "sidecars": sidecars, "ports": wait_ports,
        "linger": linger, "timeout": timeout, "user": user, "interactive": interactive,
    }  # fmt: skip
    (logs / "job.json").write_text(json.dumps(job))
    if user:
        subprocess.run(["chown", "-RhP", f"{user}:", project, home], check=True)
    inner = [sys.executable, "-I", str(Path(__file__).resolve()), str(logs)]
    return ["env", "-i", "PATH=/usr/bin:/bin", *OFFLINE, *inner], logs


def run(project: Path, script: Sequence[Step], **options: Any) -> Result:
    """Play `script` through the real client in `project`. Options are those of `prepare`."""
    argv, logs = prepare(project, script, **options)
    done = subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if not (logs / "exit.json").exists():
        raise RuntimeError(f"the scripted host did not start:\n{done.stderr}")
    events, requests = read_jsonl(logs / "events.jsonl"), read_jsonl(logs / "requests.jsonl")
    returncode, timed_out = json.loads((logs / "exit.json").read_text())
    stderr, calls = (logs / "stderr").read_text(), _calls(events, requests)
    return Result(returncode, timed_out, stderr, calls, events, requests, logs.parents[1])


def read_jsonl(path: Path) -> list[Json]:
    return [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []


def _text(content: Any) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(b.get("text") or _text(b.get("content", "")) for b in content)


def _calls(events: list[Json], requests: list[Json]) -> list[Call]:
    messages = [e["message"] for e in events if e["type"] == "user"]
    messages += [m for r in requests for m in r["messages"]]
    blocks = [b for m in messages if isinstance(m["content"], list) for b in m["content"]]
    results = {b["tool_use_id"]: b for b in blocks if b["type"] == "tool_result"}
    asks = {e["request"].get("tool_use_id"): e["request"] for e in events if "request" in e}
    denied = {d["tool_use_id"] for e in events for d in e.get("permission_denials", [])}
    metas = {m["id"]: m for e in events for m in e.get("tool_result_meta", [])}
    calls = []
    for use in (b for r in requests for b in r["_reply"] if b["type"] == "tool_use"):
        key, result = use["id"], results.get(use["id"], {})
        output, failed = _text(result.get("content", "")), bool(result.get("is_error"))
        invalid = failed and output.startswith("<tool_use_error>")
        meta, ask = metas.get(key, {}), asks.get(key)
        by_hook = meta.get("permission_decision", {}).get("source") == "hook"
        asked = not by_hook and (ask or meta.get("non_execution_kind") == "user-rejected")
        refused = key in denied or ("non_execution_kind" in meta and not invalid)
        fits = {"ask": asked, "deny": refused, "invalid": invalid, "allow": result}
        verdict = next((decision for decision, holds in fits.items() if holds), "unfinished")
        ran = bool(result) and not invalid and not refused
        name, given = use["name"], use["input"]
        calls.append(Call(key, name, given, verdict, by_hook, ran, failed, output, ask))
    return calls


# Everything below runs inside the namespace.


def _sse(model: str, blocks: list[Json]) -> Iterator[Json]:
    message: Json = {"id": f"msg_{time.time_ns()}", "type": "message", "role": "assistant"}
    message |= {"model": model, "content": [], "usage": {"input_tokens": 10, "output_tokens": 1}}
    yield {"type": "message_start", "message": message}
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            start, delta = {**block, "text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = {**block, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = "tool_use" if blocks[-1]["type"] == "tool_use" else "end_turn"
    yield {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 1}}
    yield {"type": "message_stop"}


def _blocks(step: Step, ids: Iterator[str]) -> list[Json]:
    """The content of the model's message. An API error has none."""
    if isinstance(step, str):
        return [{"type": "text", "text": step}]
    if isinstance(step, dict) and "error" in step:
        return []
    uses = step if isinstance(step, list) else [step]
    return [{"type": "tool_use", "id": next(ids), **use} for use in uses]


def _serve(scripts: dict[str, list[Step]], log: Path) -> int:
    """Answer each conversation with its next step ("Done." once its script has run out)."""
    lock, ids = threading.Lock(), (f"toolu_{os.getpid()}_{n:04}" for n in itertools.count(1))

    class Model(BaseHTTPRequestHandler):
        def log_message(self, format: str, *args: Any) -> None: ...

        def do_POST(self) -> None:
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path.split("?")[0] != "/v1/messages":
                self.send_error(404)
                return
            opening = _text(body["messages"][0]["content"])
            tools = [t["name"] for t in body.get("tools", [])]  # none: a title or other side query
            thread = next((k for k in scripts if k and k in opening), "") if tools else None
            with lock, log.open("a") as out:
                step = scripts[thread].pop(0) if thread is not None and scripts[thread] else "Done."
                blocks = _blocks(step, ids)
                note = {"tools": tools, "_thread": thread, "_reply": blocks, "_t": time.time()}
                print(json.dumps(body | note), file=out)
            if not blocks:
                refusal = {"type": "error", "error": step["error"]}
                self._reply(step["status"], "application/json", json.dumps(refusal))
                return
            events = list(_sse(body["model"], blocks))
            kind = "text/event-stream"
            reply = "".join(f"event: {e['type']}\ndata: {json.dumps(e)}\n\n" for e in events)
            if not body.get("stream"):
                whole = events[0]["message"] | events[-2]["delta"] | {"content": blocks}
                kind, reply = "application/json", json.dumps(whole)
            self._reply(200, kind, reply)

        def _reply(self, status: int, kind: str, reply: str) -> None:
            self.send_response(status)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(reply.encode())

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port


def _converse(client: subprocess.Popen[str], job: Json, logs: Path) -> None:
    stdin, stdout = client.stdin, client.stdout
    assert stdin
    assert stdout

    def send(message: Json) -> None:
        with contextlib.suppress(BrokenPipeError, ValueError):  # the client has gone
            print(json.dumps(message), file=stdin, flush=True)

    prompts = [{"type": "user", "message": {"role": "user", "content": p}} for p in job["prompts"]]
    send(prompts.pop(0))
    with (logs / "events.jsonl").open("w") as out:
        for line in stdout:
            event: Json = json.loads(line) if line[0] == "{" else {"type": "raw", "text": line}
            print(json.dumps(event | {"_t": time.time()}), file=out, flush=True)
            if event["type"] == "control_request" and "input" in event["request"]:
                answer = {"behavior": "deny", "message": "The scripted user said no."}
                if job["on_ask"] == "allow":
                    answer = {"behavior": "allow", "updatedInput": event["request"]["input"]}
                reply = {"subtype": "success", "request_id": event["request_id"]}
                send({"type": "control_response", "response": reply | {"response": answer}})
            elif event["type"] == "result" and prompts:
                send(prompts.pop(0))
            elif event["type"] == "result":
                closer = threading.Timer(job["linger"], stdin.close)
                closer.daemon = True
                closer.start()


def _main(logs: Path) -> None:
    job = json.loads((logs / "job.json").read_text())
    with socket.socket() as sock:  # SIOCSIFFLAGS: bring loopback up
        fcntl.ioctl(sock, 0x8914, struct.pack("16sH14x", b"lo", 0x41))
    port = _serve(job["scripts"], logs / "requests.jsonl")
    env = job["env"] | {"ANTHROPIC_BASE_URL": f"http://127.0.0.1:{port}"}
    spawn: Json = {"cwd": job["cwd"], "env": env}
    if user := job["user"]:
        spawn |= {"user": user, "group": pwd.getpwnam(user).pw_gid, "extra_groups": []}
    with contextlib.ExitStack() as stack:
        errors = stack.enter_context((logs / "stderr").open("w"))
        for argv in job["sidecars"]:
            side = subprocess.Popen(argv, stdout=errors, stderr=errors, process_group=0, **spawn)
            stack.callback(os.killpg, side.pid, signal.SIGTERM)
        deadline = time.monotonic() + 15
        for wanted in job["ports"]:
            with socket.socket() as sock:
                while sock.connect_ex(("127.0.0.1", wanted)):
                    if time.monotonic() > deadline:
                        sys.exit(f"no sidecar listens on port {wanted}; see {logs}/stderr")
                    time.sleep(0.02)
        if not job["interactive"]:
            spawn |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": errors}
        client = subprocess.Popen(job["argv"], encoding="utf-8", **spawn)
        talk = threading.Thread(target=_converse, args=(client, job, logs), daemon=True)
        if not job["interactive"]:
            talk.start()
        timed_out = False
        for patience, stop in ((job["timeout"], client.terminate), (5, client.kill)):
            try:
                client.wait(patience)
            except subprocess.TimeoutExpired:
                timed_out = True
                stop()
        if talk.is_alive():
            talk.join(5)
        (logs / "exit.json").write_text(json.dumps([client.wait(), timed_out]))


if __name__ == "__main__":
    _main(Path(sys.argv[1]))
