"""One request through `gh api -i`, and what each way of failing means for the user."""

import contextlib
import itertools
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from email.parser import BytesHeaderParser
from email.utils import parsedate_to_datetime
from typing import Any

import orjson

from gh_monitor._facts import Problem, UnreadableError
from hook_core.display import shorten
from hook_core.masking import mask

Json = dict[str, Any]

NO_GH = Problem(
    "The GitHub CLI (gh) is not installed, or not on PATH.",
    "Install it from https://cli.github.com, then run: gh auth login",
    "setup",
)

# These would make gh colour, page or annotate what we parse.
_UNWANTED = ("GH_FORCE_TTY", "CLICOLOR_FORCE", "GH_DEBUG", "DEBUG")
_QUIET = {"NO_COLOR": "1", "GH_NO_UPDATE_NOTIFIER": "1", "GH_PROMPT_DISABLED": "1"}
_LARGEST = 16 << 20
_LOGIN_NEEDED = 4
_STATUS_LINE = re.compile(rb"HTTP/[\d.]+ (\d{3})")
_ABOUT_A_LIMIT = re.compile(r"(?i)\brate[ _]limit|abuse detection")
_AGAIN = "Try again later; https://www.githubstatus.com reports outages."


@dataclass(frozen=True, slots=True)
class Response:
    """One HTTP answer. Header names are in lower case."""

    status: int
    headers: Mapping[str, str]
    body: bytes
    received: float

    @property
    def now(self) -> float:
        """GitHub's own time, so that a wrong clock here cannot end a grace period."""
        with contextlib.suppress(ValueError):
            return parsedate_to_datetime(self.headers.get("date", "")).timestamp()
        return self.received

    def number(self, header: str) -> int | None:
        value = self.headers.get(header, "")
        return int(value) if value.isdecimal() else None

    def json(self) -> Json:
        with contextlib.suppress(orjson.JSONDecodeError):
            if isinstance(content := orjson.loads(self.body), dict):
                return content
        return {}

    @property
    def wait(self) -> float:
        """Seconds for which GitHub has asked for no further request."""
        if (asked := self.number("retry-after")) is not None:
            return asked
        reset = self.number("x-ratelimit-reset")
        if not (self.is_spent and reset):
            return 0
        return min(max(reset - self.now + 1, 0), 3660)

    @property
    def is_spent(self) -> bool:
        return self.number("x-ratelimit-remaining") == 0

    def limit(self) -> Problem:
        """The rate limit that this answer reports."""
        wait = self.wait or 60
        until = time.strftime("%H:%M:%S", time.localtime(self.received + wait))
        cause = "GitHub's rate limit was hit."
        if self.is_spent:
            cause = "GitHub's hourly rate limit is spent."
        return Problem(cause, f"Wait until {until}, then try again.", "limit", wait)


@dataclass(slots=True)
class Gh:
    """Requests to one host that share a time limit."""

    host: str
    variables: Mapping[str, str]
    seconds: float
    requests: int = 0
    last: Response | None = None
    _started: float = field(default_factory=time.monotonic)

    def graphql(self, query: str, variables: Json) -> Json:
        """The answer's `data` and `errors`. Raises `UnreadableError`."""
        body = orjson.dumps({"query": query, "variables": variables})
        response = self._request("graphql", "--input", "-", body=body)
        answer = response.json()
        if any(_is_limit(error) for error in errors_in(answer)):
            raise UnreadableError(response.limit())
        if not isinstance(answer.get("data"), dict) and not errors_in(answer):
            cause = f"{self.host} sent an answer that is not GraphQL."
            raise UnreadableError(Problem(cause, "Check your proxy and the host's name."))
        return answer

    def get(self, path: str) -> Response:
        """A REST read. Raises `UnreadableError`."""
        return self._request(path)

    def download(self, path: str) -> str:
        """The end of a text that may be large and coloured. Raises `UnreadableError`."""
        try:
            response = self._request(path, "--allow-escape-sequences")
        except UnreadableError as error:
            # Older versions of gh neither need nor know the flag, and say so before any request.
            if "unknown flag" not in error.problem.cause:
                raise
            response = self._request(path)
        return response.body.decode("utf-8-sig", errors="replace")

    def _request(self, *arguments: str, body: bytes = b"") -> Response:
        # A file, because a log can be far larger than we care to hold.
        with tempfile.TemporaryFile() as output:
            done = self._run(arguments, body, output.fileno())
            output.seek(0)
            if not (status := _STATUS_LINE.match(output.readline())):
                raise UnreadableError(self._no_answer(done))
            lines = itertools.takewhile(bytes.strip, output)
            parsed = BytesHeaderParser().parsebytes(b"".join(lines))
            headers = {name.lower(): str(value) for name, value in parsed.items()}
            output.seek(max(output.tell(), os.fstat(output.fileno()).st_size - _LARGEST))
            self.requests += 1
            self.last = Response(int(status[1]), headers, output.read(), time.time())
        if self.last.status >= 300:
            raise UnreadableError(self._refusal(self.last))
        return self.last

    def _run(
        self, arguments: tuple[str, ...], body: bytes, output: int
    ) -> subprocess.CompletedProcess[bytes]:
        kept = {name: value for name, value in self.variables.items() if name not in _UNWANTED}
        try:
            return subprocess.run(
                ["gh", "api", "-i", f"--hostname={self.host}", *arguments],
                input=body,
                stdout=output,
                stderr=subprocess.PIPE,
                env=kept | _QUIET,
                cwd="/",
                timeout=max(self._started + self.seconds - time.monotonic(), 0),
            )
        except subprocess.TimeoutExpired:
            self.requests += 1
            cause = f"{self.host} did not answer within {self.seconds:.0f} s."
            raise UnreadableError(Problem(cause, f"Check your network. {_AGAIN}")) from None
        except FileNotFoundError:
            raise UnreadableError(NO_GH) from None
        except OSError as error:
            cause = f"gh could not be started ({error.strerror})."
            raise UnreadableError(Problem(cause, NO_GH.fix, "setup")) from None

    def _no_answer(self, done: subprocess.CompletedProcess[bytes]) -> Problem:
        said = mask(done.stderr.decode(errors="replace")).strip()
        if done.returncode == _LOGIN_NEEDED or "gh auth login" in said:
            return no_login(self.host)
        detail = shorten(said.partition("\n")[0], 300) or f"exit status {done.returncode}"
        fix = "Check your network and proxy, then run: gh auth status"
        return Problem(f"gh could not reach {self.host} ({detail}).", fix)

    def _refusal(self, response: Response) -> Problem:
        status = response.status
        said = shorten(str(response.json().get("message", "")), 300)
        answer = f"{status} ({said})" if said else status
        cause = f"{self.host} answered {answer}."
        if status == 401:
            return replace(no_login(self.host), cause=f"The login is not valid: {cause}")
        speaks_of_limit = response.wait or _ABOUT_A_LIMIT.search(said)
        if status == 429 or (status == 403 and speaks_of_limit):
            return response.limit()
        if status >= 500:
            return Problem(cause, _AGAIN)
        fix = "Check the address, and that your login may read it: gh auth status"
        return Problem(cause, fix, "refused")


def no_login(host: str) -> Problem:
    fix = f"Log in: gh auth login --hostname {host}"
    return Problem(f"gh is not logged in to {host}.", fix, "setup")


def errors_in(answer: Json) -> list[Json]:
    errors = answer.get("errors")
    return [e for e in errors if isinstance(e, dict)] if isinstance(errors, list) else []


def _is_limit(error: Json) -> bool:
    text = f"{error.get('type')} {error.get('message')}"
    return bool(_ABOUT_A_LIMIT.search(text))
