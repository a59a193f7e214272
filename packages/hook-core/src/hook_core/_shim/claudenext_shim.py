"""What Claude Code starts for every event: hand it to the resident, print the answer.

It runs under `python -IS`, and each import here is paid twice a tool call, so it uses built-in
modules only. Installed entries name this module, its folder and `main`: they cannot move.

A request is NUL-separated fields (the folder, the values of VARIABLES, the entry's arguments),
two newlines after a last NUL, and the payload. The resident answers TAKEN at once. Then it sends
the output and DONE, or else DECLINED, which means "do it yourself".
"""

import _socket
import posix
import sys
import time

VARIABLES = (
    "HOME",
    "PATH",
    "CDPATH",
    "SHELL",
    "COLUMNS",
    "TMPDIR",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_PID",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDE_CODE_SHELL",
    "CLAUDENEXT_HOME",
)
END_OF_FIELDS = b"\0\n\n"
TAKEN, DONE, DECLINED = b"+", b"=", b"-"
BACKGROUND = "--background"

# A larger payload would swell the resident and hold up other sessions.
_LARGEST = 1 << 20
_SECONDS_TO_TAKE = 0.8
_SECONDS_TO_ANSWER = 15.0


def state_folder(chosen: str | None, home: str) -> str:
    """Our own folder, given `CLAUDENEXT_HOME`. No shell expands that in a settings file."""
    if not chosen:
        return home + "/.claudenext"
    first, slash, rest = chosen.partition("/")
    if first in ("~", "$HOME", "${HOME}"):
        return home + slash + rest
    if first.startswith("~"):
        import posixpath

        return posixpath.expanduser(chosen)
    return chosen


def socket_name() -> str:
    """The name of this environment's socket.

    The interpreter's path is part of it because editable installs share this file.
    """
    path = (sys.executable + __file__.rpartition("/")[0]).encode(errors="surrogateescape")
    return f"{int.from_bytes(path) % 0xFFFFFFFFFFFFFFC5:016x}.sock"


def _variable(name: str) -> str:
    return posix.environ.get(name.encode(), b"").decode(errors="surrogateescape")


def _connect(link: _socket.socket) -> None:
    # A socket's path holds about 100 bytes, so go to the folder and use the bare name.
    folder = state_folder(_variable("CLAUDENEXT_HOME"), _variable("HOME")) + "/run"
    start = posix.open(".", posix.O_RDONLY)
    try:
        posix.chdir(folder)
        about = posix.stat(".")
        if about.st_uid != posix.geteuid() or about.st_mode & 0o077:
            raise PermissionError(folder)
        link.connect(socket_name())
    finally:
        posix.fchdir(start)
        posix.close(start)


def _ask_resident(request: bytes) -> bytes | None:
    """The output, or None if the resident declines.

    Raises `ChildProcessError` if it took the call and is stuck, `ConnectionAbortedError` if it
    took the call and died, and another `OSError` if it never took it.
    """
    link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        link.settimeout(_SECONDS_TO_TAKE)
        _connect(link)
        link.sendall(request)
        link.shutdown(_socket.SHUT_WR)
        if link.recv(1) != TAKEN:
            return None
        link.settimeout(_SECONDS_TO_ANSWER)
        reply = b""
        # An output ends in a newline, so one that was cut short is never taken for whole.
        while reply not in (DONE, DECLINED) and not reply.endswith(b"\n" + DONE):
            try:
                chunk = link.recv(65536)
            except TimeoutError as error:
                raise ChildProcessError("the resident took the call and is stuck") from error
            if not chunk:
                raise ConnectionAbortedError("the resident took the call and died")
            reply += chunk
        return None if reply == DECLINED else reply[:-1]
    finally:
        link.close()


def _read_payload() -> bytes:
    chunks = []
    while chunk := posix.read(0, 1 << 18):
        chunks.append(chunk)
    return b"".join(chunks)


def _fields(arguments: list[str]) -> bytes:
    try:
        cwd = posix.getcwdb()
    except OSError:  # The folder was deleted under the session.
        cwd = b"/"
    values = [posix.environ.get(name.encode(), b"") for name in VARIABLES]
    words = [argument.encode(errors="surrogateescape") for argument in arguments]
    return b"\0".join([cwd, *values, *words])


def _do_it_here(fields: bytes, payload: bytes, failure: OSError | None, asked_at: float) -> int:
    import gc
    import site

    started = time.monotonic()
    gc.set_threshold(100_000)  # Collecting while we import and parse would only cost time.
    sys.path.remove(sys.argv[1])
    site.main()
    from hook_core._runtime.direct import Attempt, run

    return run(fields, payload, Attempt(asked_at, failure, time.monotonic() - started))


def _run() -> int:
    arguments = sys.argv[2:]
    payload = _read_payload()
    fields = _fields(arguments)
    asked_at = time.time()
    if len(payload) > _LARGEST or BACKGROUND in arguments:
        return _do_it_here(fields, payload, None, asked_at)
    output, failure = None, None
    try:
        output = _ask_resident(fields + END_OF_FIELDS + payload)
    except OSError as error:
        failure = error
    if output is None:
        return _do_it_here(fields, payload, failure, asked_at)
    while output:
        output = output[posix.write(1, output) :]
    return 0


def main() -> None:
    status = 0
    try:
        status = _run()
    except BaseException as error:
        print(f"ClaudeNext could not run: {error!r}", file=sys.stderr, flush=True)
    finally:
        posix._exit(status)  # Skipping the interpreter's clean-up saves a tenth of the call.
