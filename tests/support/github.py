"""A fake GitHub on a Unix socket, for the real `gh`. It executes queries on the published schema.

    with FakeGitHub(machine) as github:     # or the `github` fixture
        github.put(pull(commit(check("test", "FAILURE"))))
        machine.run("gh-monitor", "status", URL)

A socket file can also be reached from the real client's network namespace: pass
`env=github.variables` to `client`. `support.github_data` builds what it serves.
"""

import contextlib
import functools
import json
import os
import re
import shutil
import socketserver
import tempfile
import threading
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler
from pathlib import Path

import graphql

from support import github_data as data
from support.programs import missing, require

SCHEMA = Path(__file__).parents[2] / "tools/github/node_modules/@octokit/graphql-schema/schema.json"
ENTERPRISE = "git.example.test"
NO_LOGIN = {"GH_TOKEN": "", "GH_ENTERPRISE_TOKEN": ""}

_BLANKS = {"Boolean": False, "Int": 0}


@dataclass
class Request:
    at: float
    host: str
    path: str
    query: str = ""
    variables: dict = field(default_factory=dict)

    @property
    def ours(self):
        """Sent by gh-monitor, and not by one of gh's own commands."""
        return self.query.startswith("query Monitor") or "/repos/" in self.path


@functools.cache
def _schema(lacking=frozenset()):
    """`lacking` names the types, fields and enum values that an older server does not have."""
    content = json.loads(SCHEMA.read_text())
    content = content.get("data", content)
    for kind in content["__schema"]["types"]:
        for key in ("fields", "enumValues", "possibleTypes"):
            if kind.get(key):
                kind[key] = [
                    each
                    for each in kind[key]
                    if not {each["name"], f"{kind['name']}.{each['name']}"} & lacking
                ]
    return graphql.build_client_schema(content, assume_valid=True)


@functools.cache
def _validated(query, lacking):
    document = graphql.parse(query)
    return document, graphql.validate(_schema(lacking), document)


class FakeGitHub:
    def __init__(self, machine):
        self.gh = os.environ.get("TEST_GH") or require("gh")
        if not SCHEMA.exists():
            missing("needs GitHub's schema: run `npm install --prefix tools/github`")
        self.machine = machine
        self.clock = time.time
        self.pulls = {}
        self.commits = {}
        self.branches = {}
        self.parents = {}
        """A fork's `host/owner/name`, and its parent's."""
        self.workflow_runs = []
        """What the REST API lists for any commit, the newest first."""
        self.permissions = {}
        """Each login's access. For any other, GitHub refuses to say."""
        self.lacking = frozenset()
        self.requests = []
        self.faults = []
        """What GitHub would have refused. Leaving the context asserts that there is none."""
        self.headers = {}
        self.intercept = lambda request: None
        """May answer in our place, with `(status, headers, body)`."""
        self.on_create = lambda given: data.pull(headRefName=given["headRefName"])
        """Makes the pull request for a real `gh pr create`."""

    def __enter__(self):
        _schema()
        # Not under the test's own folder: a socket's path holds only about 100 bytes.
        self._folder = Path(tempfile.mkdtemp(prefix="gh-", dir="/tmp"))
        self.socket = self._folder / "socket"
        self._server = _Server(str(self.socket), _Handler)
        self._server.github = self
        self._thread = threading.Thread(target=self._server.serve_forever, args=(0.01,))
        self._thread.start()
        (self._folder / "config.yml").write_text(f'version: "1"\nhttp_unix_socket: {self.socket}\n')
        (self._folder / "gh").symlink_to(self.gh)
        self.variables = {
            "PATH": f"{self._folder}{os.pathsep}{self.machine.variables['PATH']}",
            "GH_CONFIG_DIR": str(self._folder),
            "GH_TOKEN": "dummy",
            "GH_ENTERPRISE_TOKEN": "dummy",
            "GH_NO_UPDATE_NOTIFIER": "1",
            "GH_TELEMETRY": "0",
        }
        self.machine.variables |= self.variables
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
        self._thread.join()
        shutil.rmtree(self._folder)
        assert not self.faults

    def put(self, pull):
        """Add or replace a pull request."""
        heads = [node["commit"] for node in pull["commits"]]
        for commit in (*heads, pull.get("mergeCommit"), pull.get("potentialMergeCommit")):
            if commit:
                self.commits[commit["oid"]] = commit
        self.pulls[pull["url"]] = self._fix_times(pull)
        return pull

    def put_commit(self, commit, branch=None):
        self.commits[commit["oid"]] = self._fix_times(commit)
        if branch:
            self.branches[branch] = commit["oid"]

    def fail(self, status, body="", **headers):
        """Answer every request so, until `recover`. Underscores in a header's name are dashes."""
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        self.intercept = lambda request: (status, named, body)

    def recover(self):
        self.intercept = lambda request: None

    def add_remote(self, name="origin", url="https://github.com/acme/app.git"):
        """A remote with GitHub's address, whose pushes really go to a bare repository here."""
        bare = self.machine.home / f"{name}.git"
        self.machine.git("init", "-q", "--bare", "--template=", str(bare))
        self.machine.git("remote", "add", name, url)
        self.machine.git("config", f"url.{bare}.insteadOf", url)
        return bare

    def answer(self, request):
        self.requests.append(request)
        if request.ours and request.query and not request.query.startswith("query "):
            self.faults.append(f"a write: {request.query}")
        if answer := self.intercept(request):
            return answer
        if request.query:
            return 200, {}, self.execute(request)
        if found := re.search(r"/(actions/jobs|download|check-runs)/(\d+)", request.path):
            return self._about_run(found[1], int(found[2]))
        if found := re.search(r"/collaborators/([^/]+)/permission", request.path):
            if found[1] in self.permissions:
                return 200, {}, {"permission": self.permissions[found[1]]}
            return 403, {}, {"message": "Must have push access to view collaborator permission."}
        if "/actions/runs?head_sha=" in request.path:
            return 200, {}, {"workflow_runs": self.workflow_runs}
        return (200, {}, {}) if "/pulls/" in request.path else (404, {}, {"message": "Not Found"})

    def execute(self, request):
        document, errors = _validated(request.query, self.lacking)
        if errors:
            self.faults += errors if not self.lacking else ()
            return {"errors": [error.formatted for error in errors]}
        host = request.host.removeprefix("api.")
        root = {
            "repository": lambda owner, name, **_: self._repository(f"{host}/{owner}/{name}"),
            "viewer": data.user("acme"),
            "createPullRequest": lambda input: {"pullRequest": self.put(self.on_create(input))},
            "enablePullRequestAutoMerge": lambda input: self._enqueue(input["pullRequestId"]),
        }
        result = graphql.execute_sync(
            _schema(self.lacking),
            document,
            root,
            context_value=request,
            variable_values=request.variables,
            field_resolver=self._resolve,
        )
        errors = result.errors or ()
        self.faults += [e for e in errors if not isinstance(e.original_error, _RefusedError)]
        errors = [e.formatted | {"type": getattr(e.original_error, "kind", "")} for e in errors]
        return {"data": result.data} | ({"errors": errors} if errors else {})

    def _enqueue(self, pull_id):
        [pull] = [pull for pull in self.pulls.values() if pull["id"] == pull_id]
        pull |= data.QUEUED
        return {}

    def _repository(self, name):
        if name.rpartition("/")[2] != "app":
            raise _RefusedError("NOT_FOUND", f"Could not resolve to a Repository named '{name}'.")
        pulls = [pull for url, pull in self.pulls.items() if url.startswith(f"https://{name}/")]

        def one(number):
            for pull in pulls:
                if pull["number"] == number:
                    return pull
            message = f"Could not resolve to a PullRequest with the number of {number}."
            raise _RefusedError("NOT_FOUND", message)

        def named(headRefName, states=None, **_):
            found = [pull for pull in reversed(pulls) if pull["headRefName"] == headRefName]
            return [pull for pull in found if not states or pull["state"] in states]

        def ref(qualifiedName):
            oid = self.branches.get(qualifiedName.removeprefix("refs/heads/"))
            return oid and {"target": self.commits[oid]}

        return {
            "id": "R_app",
            "name": "app",
            "owner": data.user(name.split("/")[1]),
            "viewerPermission": "WRITE",
            "defaultBranchRef": {"name": "main"},
            "parent": self._repository(self.parents[name]) if name in self.parents else None,
            "pullRequest": one,
            "pullRequests": named,
            "ref": ref,
            "object": lambda oid: self.commits.get(oid),
        }

    def _resolve(self, source, info, **arguments):
        value = source.get(info.field_name)
        value = value(**arguments) if callable(value) else value
        kind = graphql.get_named_type(info.return_type)
        if isinstance(value, data.Forbidden):
            raise _RefusedError("FORBIDDEN", value.message)
        if isinstance(value, data.Ago):
            return datetime.fromtimestamp(value.at, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        required = graphql.is_non_null_type(info.return_type)
        if kind.name.endswith("Connection") and (value is not None or required):
            return _page(value or [], **arguments)
        if value is None and required and not info.context.ours:
            return _blank(kind)  # gh's own commands ask for much that no test cares about.
        return value

    def _about_run(self, what, number):
        rollups = [commit["statusCheckRollup"] or {} for commit in list(self.commits.values())]
        runs = [
            run for each in rollups for run in each.get("contexts", ()) if isinstance(run, dict)
        ]
        log = next((run["_log"] for run in runs if run.get("databaseId") == number), None)
        if log is None:
            return 404, {}, {"message": "Not Found"}
        if what == "actions/jobs":
            return 302, {"Location": f"https://logs.example.test/download/{number}"}, ""
        return 200, {}, log if what == "download" else {"output": {"summary": log}}

    def _fix_times(self, value):
        if isinstance(value, data.Ago) and value.at is None:
            value.at = self.clock() - value.seconds
        for inner in value.values() if isinstance(value, dict) else ():
            self._fix_times(inner)
        for inner in value if isinstance(value, list) else ():
            self._fix_times(inner)
        return value


class _RefusedError(Exception):
    def __init__(self, kind, message):
        super().__init__(message)
        self.kind = kind


def _page(items, first=None, last=None, after=None, **_):
    assert 1 <= (first or last or 0) <= 100, "GitHub wants `first` or `last`, from 1 to 100"
    start = max(len(items) - last, 0) if last else int(after or 0)
    end = start + (first or last)
    refusal = _RefusedError("FORBIDDEN", data.Forbidden.message)
    return {
        "nodes": [refusal if isinstance(i, data.Forbidden) else i for i in items[start:end]],
        "totalCount": len(items),
        "pageInfo": {"hasNextPage": end < len(items), "endCursor": str(end)},
    }


def _blank(kind):
    if graphql.is_enum_type(kind):
        return next(iter(kind.values))
    return _BLANKS.get(kind.name, "") if graphql.is_scalar_type(kind) else {}


class _Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_): ...

    def date_time_string(self, timestamp=None):
        return super().date_time_string(self.server.github.clock())

    def do_GET(self):
        self._reply({})

    def do_POST(self):
        self._reply(json.loads(self._body()))

    def _body(self):
        if length := self.headers["Content-Length"]:
            return self.rfile.read(int(length))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:-2])
        self.rfile.readline()
        return b"".join(chunks)

    def _reply(self, sent):
        github = self.server.github
        query, variables = sent.get("query", ""), sent.get("variables") or {}
        request = Request(github.clock(), self.headers["Host"], self.path, query, variables)
        status, headers, body = github.answer(request)
        kind = "text/plain" if isinstance(body, str) else "application/json"
        content = (body if isinstance(body, str) else json.dumps(body)).encode()
        usual = {"Content-Type": f"{kind}; charset=utf-8", "Content-Length": len(content)}
        with contextlib.suppress(ConnectionError):  # gh may have been given up on.
            self.send_response(status)
            for name, value in (usual | github.headers | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(content)
