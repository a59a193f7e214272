"""Programs that run the command that follows their own options. One row adds one."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Wrapper:
    valued: str = ""
    """Its options that take a value. Here and below, names are separated by spaces."""
    skip: int = 0
    """Operands of its own before the command, such as timeout's duration."""
    folder: str = ""
    """Options whose value is the folder to run in."""
    script: str = ""
    """Options whose value is shell text."""
    inert: str = ""
    """Options with which it runs nothing."""
    attached: str = ""
    """Options that take a value only within their own word."""
    joins: bool = False
    """It joins its operands and gives them to a shell."""
    lines: bool = False
    """It gives each operand to a shell of its own."""
    gnu: bool = False
    """Long options may be cut short."""


_UV = Wrapper(
    "--with -w --with-editable --with-requirements --from --python -p --package --extra --no-extra "
    "--group --no-group --only-group --env-file --project --index --default-index --index-url -i "
    "--extra-index-url --find-links -f --index-strategy --keyring-provider --resolution "
    "--prerelease --exclude-newer --link-mode --cache-dir --config-file --color --python-platform "
    "--upgrade-package -P --reinstall-package --refresh-package --config-setting -C --constraints",
    folder="--directory",
)
_NPX = Wrapper(
    "--package -p --workspace -w --prefix --registry --cache --loglevel", script="-c --call"
)
_PNPM = Wrapper("--filter -F --package --reporter", folder="-C --dir")
_CONDA = Wrapper("-n --name -p --prefix", folder="--cwd")
_TIMEOUT = Wrapper("-s --signal -k --kill-after", skip=1, gnu=True)
_TRACE = Wrapper("-e -o -p -s -u -E -P -a -b -I -O -S -X -l -n --output --trace")
_XARGS = Wrapper(
    "-n -I -J -L -P -R -S -s -d -E -a --max-args --max-procs --max-chars --delimiter --arg-file "
    "--process-slot-var",
    attached="-i -l -e",
    gnu=True,
)
_PLAIN = Wrapper()

WRAPPERS: dict[tuple[str, ...], Wrapper] = {
    ("sudo",): Wrapper(
        "-u --user -g --group -h --host -p --prompt -C --close-from -r --role -t --type "
        "-T --command-timeout -U --other-user -R --chroot",
        folder="-D --chdir",
        inert="-l --list -e --edit -V --version -K",
        gnu=True,
    ),
    ("doas",): Wrapper("-u -a", inert="-C -L"),
    ("pkexec",): Wrapper("--user"),
    ("runuser",): Wrapper("-u --user -g -G -s", script="-c --command"),
    ("env",): Wrapper("-u --unset -P -a --argv0", folder="-C --chdir", gnu=True),
    ("timeout",): _TIMEOUT,
    ("gtimeout",): _TIMEOUT,
    ("time",): Wrapper("-f --format -o --output", gnu=True),
    ("nice",): Wrapper("-n --adjustment", gnu=True),
    ("ionice",): Wrapper("-c --class -n --classdata", inert="-p -P"),
    ("stdbuf",): Wrapper("-i --input -o --output -e --error", gnu=True),
    ("command",): Wrapper(inert="-v -V"),
    ("exec",): Wrapper("-a"),
    ("xargs",): _XARGS,
    ("gxargs",): _XARGS,
    ("chrt",): Wrapper(skip=1, inert="-p"),
    ("taskset",): Wrapper(skip=1, inert="-p"),
    ("chroot",): Wrapper("--userspec --groups", skip=1),
    ("repeat",): Wrapper(skip=1),
    ("flock",): Wrapper("-w --timeout --wait -E --conflict-exit-code", 1, script="-c --command"),
    ("watch",): Wrapper("-n --interval -q --equexit", attached="-d", joins=True),
    ("parallel",): Wrapper("-j --jobs -n -N -I -a --colsep --delay --timeout --halt", joins=True),
    ("strace",): _TRACE,
    ("ltrace",): _TRACE,
    ("caffeinate",): Wrapper("-t -w"),
    ("unshare",): Wrapper("-S --setuid -G --setgid -R --root", folder="-w --wd"),
    ("xvfb-run",): Wrapper("-n --server-num -s --server-args -e --error-file -f --auth-file -w"),
    ("dotenv",): Wrapper("-e -v -f"),
    ("dotenv", "run"): Wrapper("-f --file"),
    ("dotenvx", "run"): Wrapper("-e --env -f --env-file"),
    ("aws-vault", "exec"): Wrapper("-d --duration --region", skip=1),
    ("nvm", "exec"): Wrapper(skip=1),
    ("gosu",): Wrapper(skip=1),
    ("faketime",): Wrapper(skip=1),
    ("sshpass",): Wrapper("-p -f -d -P"),
    ("proxychains",): Wrapper("-f"),
    ("proxychains4",): Wrapper("-f"),
    ("numactl",): Wrapper("-N -C -m -i -p"),
    ("nsenter",): Wrapper("-t --target -S -G"),
    ("systemd-run",): Wrapper("-u --unit -p --property -E --setenv --uid --gid --slice"),
    ("perf", "stat"): Wrapper("-e --event -o -r --repeat -x"),
    ("perf", "record"): Wrapper("-e --event -o -F -c --call-graph"),
    ("watchexec",): Wrapper("-e --exts -w --watch -i --ignore -f --filter -d -s", joins=True),
    ("hyperfine",): Wrapper(
        "-w --warmup -r --runs -m --min-runs -M --max-runs -n --command-name -S --shell "
        "--export-json --export-csv --export-markdown",
        script="-p --prepare -s --setup -c --cleanup",
        lines=True,
    ),
    ("concurrently",): Wrapper("-n --names -c --prefix-colors -p --prefix -s -m", lines=True),
    **dict.fromkeys(
        [
            *[(name,) for name in ("nohup", "builtin", "setsid", "coproc", "busybox", "toybox")],
            *[(name,) for name in ("unbuffer", "chronic", "fakeroot", "valgrind", "cross-env")],
            *[(name,) for name in ("noglob", "nocorrect", "corepack", "entr", "arch", "xcrun")],
            *[(name, "run") for name in ("pipenv", "hatch", "rye", "devbox", "op", "doppler")],
            *[(name, "exec") for name in ("bundle", "pyenv", "rbenv", "asdf", "composer", "yarn")],
        ],
        _PLAIN,
    ),
    ("uv", "run"): _UV,
    ("uv", "tool", "run"): _UV,
    ("uvx",): _UV,
    ("pipx", "run"): Wrapper("--spec --python --index-url --pip-args"),
    ("poetry", "run"): Wrapper("-P --project", folder="-C --directory"),
    ("pdm", "run"): Wrapper("-p --project --venv"),
    ("pixi", "run"): Wrapper("-e --environment --manifest-path"),
    ("conda", "run"): _CONDA,
    ("mamba", "run"): _CONDA,
    ("micromamba", "run"): _CONDA,
    ("npx",): _NPX,
    ("bunx",): Wrapper("--package -p"),
    ("bun", "x"): Wrapper("--package -p"),
    ("npm", "exec"): _NPX,
    ("npm", "x"): _NPX,
    ("pnpm", "exec"): _PNPM,
    ("pnpm", "dlx"): _PNPM,
    ("pnpx",): _PNPM,
    ("yarn", "dlx"): Wrapper("--package -p"),
    ("direnv", "exec"): Wrapper(skip=1),
    ("rustup", "run"): Wrapper(skip=1),
    ("done-gate", "probe"): Wrapper("--kind"),
}

SCRIPT_OPTIONS: dict[str, tuple[str, ...]] = {
    "su": ("-c", "--command", "--session-command"),
    "sg": ("-c",),
    "script": ("-c", "--command"),
    "nodemon": ("-x", "--exec"),
    "nix-shell": ("--run", "--command"),
}
"""Programs that take shell text as an option, wherever it stands."""

AFTER_MARKER: dict[str, tuple[str, ...]] = {
    "mise": ("--",),
    "nix": ("-c", "--command"),
    "fd": ("-x", "--exec", "-X", "--exec-batch"),
    "fdfind": ("-x", "--exec", "-X", "--exec-batch"),
    "find": ("-exec", "-execdir", "-ok", "-okdir"),
    "gfind": ("-exec", "-execdir", "-ok", "-okdir"),
}
"""Programs that run the words after a marker, up to a `;` or the end."""

SHELLS = frozenset("sh bash zsh dash ksh ash mksh rbash fish csh tcsh".split())

GIT_VALUED = frozenset(
    {"-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source"}
)
"""git's global options that take a value."""
