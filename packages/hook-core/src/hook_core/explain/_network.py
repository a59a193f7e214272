"""Programs that talk to another machine: to which one, and whether they send it data."""

import re
from collections.abc import Sequence

from hook_core.explain import _effect as risks
from hook_core.explain._effect import Effect, listed
from hook_core.permissions.rules import host_of
from hook_core.shell import Command, Word
from hook_core.shell._options import split_options

_SENDING = {
    "curl": "-d --data --data-raw --data-binary --data-ascii --data-urlencode --json -F --form "
    "--form-string -T --upload-file",
    "wget": "--post-data --post-file --body-data --body-file",
}
_VALUED = {
    "curl": "-X --request -H --header -o --output -u --user -A -e -b -c -m --max-time -w -x "
    "--write-out --retry --connect-timeout",
    "wget": "--method -O --output-document -o -P --header -t -T -U",
    "ssh": "-p -i -o -l -F -J -L -R -D -b -c -E",
    "scp": "-P -i -o -F -J -l -c",
    "rsync": "-e --exclude --include",
    "nc": "-w -p -s -q -e -c",
}
_RAW = frozenset({"nc", "ncat", "netcat", "socat", "telnet", "ftp", "sftp"})
_THIS_MACHINE = frozenset({"localhost", "127.0.0.1", "[::1]", "0.0.0.0"})
_REMOTE_PATH = re.compile(r"(?:rsync://)?(?:[^/@:]+@)?([^/@:]+):")


def network_effect(command: Command) -> Effect | None:
    name = command.name
    if name not in _VALUED and name not in _RAW:
        return None
    sending = _SENDING.get(name, "").split()
    valued = [*sending, *_VALUED.get(name, "").split()]
    found = split_options(command.words[1:], valued, anywhere=name != "ssh")
    names = [word.text for word in found.operands]
    if sending:
        methods = [word.text.upper() for word in found.values("-X", "--request", "--method")]
        return _request([*found.operands, *found.values("--url")], found.values(*sending), methods)
    if name in ("scp", "rsync"):
        return _copy(names)
    host = listed(names[:1]) or "another machine"
    if name == "ssh":
        return Effect(f"runs commands on {host} over SSH", risks.REMOTE)
    if found.has("-z"):
        return Effect(f"checks whether a port is open on {host}", risks.NETWORK)
    return Effect(f"opens a raw network connection to {host}", risks.UPLOADS)


def _request(urls: Sequence[Word], data: Sequence[Word], methods: Sequence[str]) -> Effect:
    texts = [word.text if "://" in word.text else f"http://{word.text}" for word in urls]
    hosts = [host_of(text) or text for text in texts]
    where = listed(hosts) or "a server"
    risk = risks.LOCAL if hosts and _THIS_MACHINE.issuperset(hosts) else None
    if data:
        files = [m[1] for word in data if (m := re.match(r"(?:\w*=)?@([^-].*)", word.text))]
        return Effect(f"sends {listed(files) or 'data'} to {where}", risk or risks.UPLOADS)
    if changing := [method for method in methods if method not in ("GET", "HEAD")]:
        return Effect(f"sends a {listed(changing)} request to {where}", risk or risks.REMOTE)
    if any(word.live for word in urls):
        return Effect(f"sends a command's output to {where}", risk or risks.UPLOADS)
    return Effect(f"downloads from {where}", risk or risks.NETWORK)


def _copy(names: Sequence[str]) -> Effect | None:
    remote = [_REMOTE_PATH.match(name) for name in names]
    if len(names) > 1 and remote[-1]:
        return Effect(f"sends {listed(names[:-1])} to {listed([remote[-1][1]])}", risks.UPLOADS)
    hosts = [match[1] for match in remote if match]
    return Effect(f"downloads from {listed(hosts)}", risks.NETWORK) if hosts else None


def is_remote_path(word: Word) -> bool:
    return bool(_REMOTE_PATH.match(word.text[:300]))
