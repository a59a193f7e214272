"""What Claude Code starts for every event: hand it to the resident, print the answer.

It runs under `python -IS`, and each import here is paid twice a tool call, so it uses built-in
modules only. Installed entries name this module, its folder and `main`: they cannot move.

A request is NUL-separated fields (the folder, the values of VARIABLES, the entry's arguments),
two newlines after a last NUL, and the payload. The resident answers TAKEN at once, and then
either DONE and the output, or nothing, which means "do it yourself".
"""

import _socket
import posix
import sys

VARIABLES = (
    "HOME",
    "PATH",
    "CDPATH",
    "TMPDIR",
    "XDG_CONFIG_HOME",
    "CLAUDE_CONFIG_DIR",
    "CLAUDE_PROJECT_DIR",
    "CLAUDE_PID",
    "CLAUDE_CODE_ENTRYPOINT",
    "CLAUDE_CODE_SESSION_ATTENDED",
    "CLAUDENEXT_HOME",
)
END_OF_FIELDS = b"\0\n\n"
TAKEN, DONE = b"+", b"="
BACKGROUND = "--background"

# A larger payload would swell the resident and hold up other sessions.
_LARGEST = 1 << 20
_SECONDS_TO_TAKE = 0.8
_SECONDS_TO_ANSWER = 15.0


def state_folder(chosen: str | None, home: str) -> str:
    return chosen or home + "/.claudenext"


def socket_name() -> str:
    """One resident for each environment. The interpreter's path is part of the name because
    editable installs share this file."""
    path = (sys.executable + __file__.rpartition("/")[0]).encode(errors="surrogateescape")
    return f"{int.from_bytes(path) % 0xFFFFFFFFFFFFFFC5:016x}.sock"


def _connect(link: _socket.socket, folder: str) -> None:
    # A socket's path holds about 100 bytes, so go to the folder and use the bare name.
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


def _ask_resident(folder: str, request: bytes) -> bytes | None:
    link = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
    try:
        link.settimeout(_SECONDS_TO_TAKE)
        _connect(link, folder)
        link.sendall(request)
        link.shutdown(_socket.SHUT_WR)
        if link.recv(1) != TAKEN:
            return None
        link.settimeout(_SECONDS_TO_ANSWER)
        reply = b""
        try:
            while chunk := link.recv(65536):
                reply += chunk
        except TimeoutError as error:
            raise ChildProcessError("the resident took the call and is stuck") from error
        # DONE closes the output too, so a resident that died half way is not believed.
        return reply[:-1] if reply.endswith(b"\n" + DONE) or reply == DONE else None
    finally:
        link.close()


def _run() -> int:
    arguments = sys.argv[2:]
    chunks = []
    while chunk := posix.read(0, 1 << 18):
        chunks.append(chunk)
    payload = b"".join(chunks)
    del chunks
    try:
        cwd = posix.getcwdb()
    except OSError:  # The folder was deleted under the session.
        cwd = b"/"
    values = [posix.environ.get(name.encode(), b"") for name in VARIABLES]
    fields = b"\0".join([cwd, *values, *(a.encode() for a in arguments)])
    failure: OSError | None = None
    if len(payload) <= _LARGEST and BACKGROUND not in arguments:
        home, chosen = (v.decode(errors="surrogateescape") for v in (values[0], values[-1]))
        try:
            request = fields + END_OF_FIELDS + payload
            output = _ask_resident(state_folder(chosen, home) + "/run", request)
        except OSError as error:
            failure = error
        else:
            if output is not None:
                while output:
                    output = output[posix.write(1, output) :]
                return 0

    import gc
    import site
    import time

    started = time.monotonic()
    gc.set_threshold(100_000)  # Collecting while we import and parse would only cost time.
    sys.path.remove(sys.argv[1])
    site.main()
    from hook_core._runtime.direct import run

    return run(fields, payload, failure, time.monotonic() - started)


def main() -> None:
    status = 0
    try:
        status = _run()
    except BaseException as error:
        print(f"ClaudeNext could not run: {error!r}", file=sys.stderr, flush=True)
    finally:
        posix._exit(status)  # Skipping the interpreter's clean-up saves a tenth of the call.
