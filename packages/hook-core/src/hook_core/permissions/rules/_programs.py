"""What deny rules need to know about how common programs take their options."""

import re

from hook_core.shell._wrapper_table import GIT_VALUED

_NODE = (
    "--prefix -C --dir --cwd --workspace --filter -F --registry --loglevel --userconfig --cache "
    "--otp --tag --access"
)
_PIP = "--python --log --proxy --retries --timeout --cert --cache-dir --trusted-host"
_DOCKER = (
    "-H --host --context --config --log-level --tlscacert --tlscert --tlskey --url --connection "
    "--file --project-name --project-directory --profile --env-file"
)
_KUBE = (
    "-n --namespace --context --kube-context --kubeconfig --cluster --user -s --server --token "
    "--as --as-group --request-timeout -v -o --output -l --selector"
)

VALUED: dict[str, frozenset[str]] = {
    name: frozenset(options.split())
    for names, options in {
        "git": " ".join(GIT_VALUED),
        "git commit": "-m --message -F --file -C -c --author --date",
        "git tag": "-m --message -F --file",
        "git merge": "-m -F -s -X",
        "git stash": "-m --message",
        "git push": "-o --push-option --repo",
        "git log": "--grep --author -S -G -n",
        "git clean": "-e --exclude",
        "gh": "-R --repo --hostname -t --title -b --body -X --method",
        "npm": f"{_NODE} -w",
        "pnpm,yarn,bun": _NODE,
        "pip,pip3": _PIP,
        "uv": "--directory --project --cache-dir --config-file --color --python -p",
        "poetry": "-C --directory -P --project",
        "cargo": "-C -Z --config --color --manifest-path -p --package",
        "go": "-C",
        "make": "-C --directory -f --file --makefile -I -o -W",
        "just": "-f --justfile -d --working-directory",
        "mvn": "-f --file -pl -P -s",
        "gradle,gradlew": "-p --project-dir -x",
        "docker,podman": f"{_DOCKER} -c -l",
        "docker compose,podman compose,docker-compose": f"{_DOCKER} -f -p",
        "kubectl,helm,oc": _KUBE,
        "terraform,tofu": "",
        "aws": "--profile --region --output --endpoint-url --query --color --ca-bundle",
        "gcloud": "--project --account --configuration --format --verbosity",
        "az": "--subscription -o --output --query",
        "systemctl": "-H --host -M --machine -t --type",
        "apt,apt-get": "-o -c -t",
        "brew,rm,chmod,chown,cp,mv,ls,cat": "",
        "curl": "-X --request -H --header -d --data -o --output -u --user -A -F",
    }.items()
    for name in names.split(",")
}
"""The options that take a value, by program, or by program and subcommand."""

SYNONYMS: dict[str, dict[str, str]] = {
    "rm": {"-R": "-r", "--recursive": "-r", "--force": "-f"},
    "chmod": {"--recursive": "-R"},
    "chown": {"--recursive": "-R"},
    "curl": {"--request": "-X", "--insecure": "-k"},
    "gh": {"--method": "-X", "--repo": "-R"},
    "git push": {"--force": "-f", "--delete": "-d"},
    "git clean": {"--force": "-f"},
    "git checkout": {"--force": "-f"},
    "git commit": {"--no-verify": "-n", "--all": "-a"},
    "git add": {"--all": "-A", "--force": "-f"},
    "git branch": {"--delete": "-d", "--force": "-f"},
    "git tag": {"--delete": "-d", "--force": "-f"},
    "npm": {"--global": "-g"},
    "sed": {"--in-place": "-i"},
}

COMPOUND_FLAGS = {"git branch": {"-D": ("-d", "-f")}}
"""Flags that are short for several others."""

ALIASES = {"npm": {"i": "install", "add": "install", "run-script": "run", "rm": "uninstall"}}
"""Other names of a subcommand."""

TAKE_PATHS = frozenset("rm rmdir cat".split())
UNORDERED = TAKE_PATHS | frozenset("make gradle gradlew mvn dd".split())
"""Programs that act on each of their operands, wherever it stands."""

INTERPRETER = re.compile(r"python[\d.]*|node|ruby|perl|php|(?:ba|z|da|k)?sh")
"""The options after their script are the script's."""

NO_BUNDLES = frozenset(
    "find go terraform tofu java javac mvn gcc g++ clang cc openssl ffmpeg xcodebuild "
    "swiftc sqlite3 kill pkill killall".split()
)
"""Programs for which `-race` is one option and not four."""

HARMLESS_VARIABLES = frozenset(
    "CI NODE_ENV TZ TERM NO_COLOR FORCE_COLOR RUST_BACKTRACE RUST_LOG GOOS GOARCH "
    "CGO_ENABLED PYTHONUNBUFFERED PYTHONDONTWRITEBYTECODE LANG LC_ALL".split()
)
"""What Claude Code lets stand in front of an allowed command."""
