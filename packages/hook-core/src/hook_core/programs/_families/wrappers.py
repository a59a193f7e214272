"""Programs that are there to run another command. A language's own launchers are with it."""

from collections.abc import Iterator

from hook_core._script.words import literal
from hook_core.programs._effects import Effect
from hook_core.programs._inner import after_markers, argv_of, requoted, via_of, with_blanks
from hook_core.programs._options import Invocation
from hook_core.programs._rows import Inner, Row, ShellText, When, Wraps

RUNS = Wraps()
AFTER_ONE = Wraps(skip=1)
JOINS = Wraps("joined")


def _env(found: Invocation) -> Iterator[Inner]:
    if split := found.values("--split-string"):
        yield ShellText("env", [literal("env"), *split, *map(requoted, found.operands)])
        return
    clears = found.texts[:1] == ["-"]
    yield from argv_of(found, found.operands[1:] if clears else found.operands)


def _only_assigns(found: Invocation) -> bool:
    return not found.has("--split-string") and all("=" in text for text in found.texts)


def _xargs(found: Invocation) -> Iterator[Inner]:
    marks = [mark.text for mark in found.values("-I", "-J", "-i")]
    if not marks and found.has("-i"):
        marks = ["{}"]
    yield from argv_of(found, with_blanks(found.operands, marks))


def _tmux_command(found: Invocation) -> Iterator[Inner]:
    """One word is shell text, and several are a command. `;` starts tmux's next command."""
    end = found.texts.index(";") if ";" in found.texts else len(found.operands)
    own = found.operands[:end]
    if len(own) == 1:
        yield ShellText(via_of(found), own)
    else:
        yield from argv_of(found, own)
    if following := found.operands[end + 1 :]:
        yield from argv_of(found, [literal("tmux"), *following])


def _tmux_keys(found: Invocation) -> Iterator[Inner]:
    """Text that is typed into a pane, which most likely holds a shell."""
    presses = {"Enter": "\n", "C-m": "\n", "KPEnter": "\n", "Space": " "}
    if not presses.keys().isdisjoint(found.texts):
        typed = [literal(presses[w.text]) if w.text in presses else w for w in found.operands]
        yield ShellText(via_of(found), typed, may_be_other=True)


def _launcher(names: str, action: str, valued: str = "") -> Row:
    """A program with an action that runs a command, and others that we do not know."""
    return Row(names, actions=[Row(action, wraps=RUNS, valued=valued, example="tool")])


_PRINTS_VARIABLES = When(
    Effect.READS_SECRETS, "prints environment variables", test=_only_assigns, example=""
)
_TMUX = Row(
    "tmux",
    valued="-L -S -f -T",
    script="-c",
    keeps_options=True,
    actions=[
        Row(
            "new-session|new new-window|neww split-window|splitw respawn-pane|respawnp "
            "respawn-window|respawnw display-popup|popup run-shell|run",
            Effect.STOPS_PROCESSES,
            "starts a program in tmux",
            valued="-e -F -f -l -n -p -s -t -x -y",
            folder="-c",
            wraps=_tmux_command,
            example="-d -t a tool",
        ),
        Row(
            "send-keys|send",
            Effect.RUNS_CODE,
            "types into a tmux pane",
            valued="-t -N -c",
            wraps=_tmux_keys,
            example="-t a tool Enter",
        ),
        Row("kill-server kill-session kill-window kill-pane", Effect.STOPS_PROCESSES),
    ],
)

# fmt: off
ROWS = (
    # As another user.
    Row("sudo", Effect.ROOT, wraps=RUNS, abbreviates=True, example="-u a tool",
        valued="-u|--user -g|--group -h|--host -p|--prompt -C|--close-from -r|--role -t|--type "
        "-T|--command-timeout -U|--other-user -R|--chroot",
        flags="-l|--list -e|--edit -V|--version -i|--login", folder="-D|--chdir",
        inert="-l -e -V -K"),
    Row("doas", Effect.ROOT, wraps=RUNS, valued="-u -a", inert="-C -L", example="-u a tool"),
    Row("pkexec", Effect.ROOT, wraps=RUNS, valued="--user", example="--user a tool"),
    Row("runuser", Effect.ROOT, wraps=RUNS, valued="-u|--user -g -G -s", script="-c|--command",
        example="-u a -- tool"),
    Row("su", Effect.ROOT, valued="-s|--shell -g", script="-c|--command|--session-command",
        example="root -c tool"),
    Row("sg", Effect.RUNS_CODE, script="-c", example="staff -c tool"),
    Row("gosu su-exec", wraps=AFTER_ONE, example="a tool"),

    # With other limits, variables or surroundings.
    Row("env", wraps=_env, abbreviates=True, forms=[_PRINTS_VARIABLES], example="-u A B=1 tool",
        valued="-u|--unset -P -a|--argv0 -S|--split-string", folder="-C|--chdir"),
    Row("timeout|gtimeout", wraps=AFTER_ONE, valued="-s|--signal -k|--kill-after",
        abbreviates=True, example="-s KILL 5 tool"),
    Row("time|gtime", wraps=RUNS, valued="-f|--format", writes="-o|--output", abbreviates=True,
        example="-p tool"),
    Row("nice|gnice", wraps=RUNS, valued="-n|--adjustment", abbreviates=True, example="-n 5 tool"),
    Row("ionice", wraps=RUNS, valued="-c|--class -n|--classdata", inert="-p -P",
        example="-c 3 tool"),
    Row("stdbuf|gstdbuf", wraps=RUNS, valued="-i|--input -o|--output -e|--error",
        abbreviates=True, example="-o L tool"),
    Row("chrt taskset", wraps=AFTER_ONE, inert="-p", example="1 tool"),
    Row("chroot", wraps=AFTER_ONE, valued="--userspec --groups", example="/srv tool"),
    Row("faketime", wraps=AFTER_ONE, example="3 tool"),
    Row("flock", wraps=AFTER_ONE, valued="-w|--timeout|--wait -E|--conflict-exit-code",
        script="-c|--command", example="-w 1 lock tool"),
    Row("caffeinate", wraps=RUNS, valued="-t -w", example="-t 5 tool"),
    Row("unshare", wraps=RUNS, valued="-S|--setuid -G|--setgid -R|--root", folder="-w|--wd",
        example="-n tool"),
    Row("nsenter", wraps=RUNS, valued="-t|--target -S -G", example="-t 1 tool"),
    Row("numactl", wraps=RUNS, valued="-N -C -m -i -p", example="-N 0 tool"),
    Row("systemd-run", wraps=RUNS, example="-u a tool",
        valued="-u|--unit -p|--property -E|--setenv --uid --gid --slice"),
    Row("xvfb-run", wraps=RUNS, example="-a -s '-screen 0' tool",
        valued="-n|--server-num -s|--server-args -e|--error-file -f|--auth-file -w|--wait"),
    Row("sshpass", wraps=RUNS, valued="-p -f -d -P", example="-f a tool"),
    Row("proxychains|proxychains4", wraps=RUNS, valued="-f", example="-q tool"),
    Row("xcrun", wraps=RUNS, valued="--sdk|-sdk --toolchain|-toolchain", flags="-f|--find|-find",
        bundles=False, inert="-f", example="--sdk macosx tool"),
    Row("arch", wraps=RUNS, valued="-arch -d -e", bundles=False, example="-arch arm64 tool"),
    Row("sandbox-exec", wraps=RUNS, valued="-f -n -p -D", example="-f a.sb tool"),
    Row("script", Effect.RUNS_CODE, wraps=AFTER_ONE, script="-c|--command",
        valued="-T -I -O -B -m -E", example="-q /dev/null tool"),
    Row("nohup setsid busybox toybox unbuffer chronic fakeroot valgrind entr torsocks "
        "firejail prlimit catchsegv eatmydata dbus-run-session winpty",
        wraps=RUNS, example="tool"),
    Row("ssh-agent", wraps=RUNS, valued="-a -t", sets_up_shell=True, example="-t 60 tool"),
    Row("rtk", wraps=RUNS, example="-v tool",
        actions=[Row("proxy test err summary", wraps=RUNS, example="tool")]),

    # Again and again, or watched.
    Row("xargs|gxargs", wraps=_xargs, abbreviates=True, example="-n 1 tool",
        valued="-n|--max-args -I -J -L -P|--max-procs -R -S -s|--max-chars -d|--delimiter -E "
        "-a|--arg-file --process-slot-var", attached="-i|--replace -l -e"),
    Row("retry", wraps=RUNS, valued="-t|--times -d|--delay -u|--until -w|--while",
        example="-t 3 -- tool"),
    Row("watch", wraps=JOINS, valued="-n|--interval -q|--equexit", attached="-d",
        example="-n 1 tool"),
    Row("parallel", wraps=JOINS, valued="-j|--jobs -n -N -I -a --colsep --delay --timeout --halt",
        example="-j 2 tool"),
    Row("watchexec", wraps=JOINS, valued="-e|--exts -w|--watch -i|--ignore -f|--filter -d -s",
        example="-e py tool"),
    Row("hyperfine", wraps=Wraps("each"), script="-p|--prepare -s|--setup -c|--cleanup",
        valued="-w|--warmup -r|--runs -m|--min-runs -M|--max-runs -n|--command-name -S|--shell "
        "--export-json --export-csv --export-markdown", example="-w 1 ls tool"),
    Row("strace ltrace", wraps=RUNS, example="-e open tool",
        valued="-e|--trace -o|--output -p -s -u -E -P -a -b -I -O -S -X -l -n"),
    Row("perf", actions=[
        Row("stat record", wraps=RUNS, valued="-e|--event -o -r|--repeat -x -F -c --call-graph",
            example="-e cycles tool"),
    ]),
    _TMUX,
    Row("screen", Effect.STOPS_PROCESSES, wraps=RUNS, valued="-S -t -c -h -p -T -Logfile",
        flags="-ls|-list -wipe", inert="-ls -wipe -r -X", example="-dmS a tool"),

    # In a project's environment, or with its secrets.
    Row("cross-env", wraps=RUNS, language="js", example="A=1 tool"),
    Row("dotenv|dotenv-cli", wraps=RUNS, valued="-e -v -f|--file", language="js",
        example="-e a.env -- tool", actions=[Row("run", wraps=RUNS, example="tool")]),
    _launcher("dotenvx", "run", "-e|--env -f|--env-file"),
    _launcher("infisical", "run", "--env --path --projectId"),
    _launcher("devbox", "run", "-c|--config"),
    _launcher("doppler", "run", "-p|--project -c|--config"),
    _launcher("pyenv rbenv asdf nodenv", "exec"),
    _launcher("volta", "run", "--node --npm --pnpm --yarn"),
    Row("aws-vault", actions=[
        Row("exec", wraps=AFTER_ONE, valued="-d|--duration --region", example="prod -- tool"),
    ]),
    Row("nvm direnv", actions=[Row("exec", wraps=AFTER_ONE, example="a tool")]),
    Row("nix-shell", Effect.RUNS_CODE, script="--run|--command", example="-p a --run tool"),
    Row("nix", actions=[
        Row("develop shell", Effect.RUNS_CODE, example=".#a -c tool",
            wraps=lambda found: after_markers(found, "-c", "--command")),
    ]),

    # Our own. With these the agent could change what it is allowed.
    Row("claude claudenext hook-core panel-app", Effect.RUNS_CODE | Effect.UNKNOWN),
    Row("done-gate", Effect.RUNS_CODE | Effect.UNKNOWN, actions=[
        Row("probe", wraps=RUNS, valued="-k|--kind", example="--kind test -- tool"),
    ]),
)
# fmt: on
