"""Generated shell lines, and a real shell over logging stubs to say what they ran.

`zap` and `tool wipe` are the denied commands; `ok` and any other use of `tool` are harmless.
"""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from hook_core.permissions import Ground

DENY = ["Bash(zap:*)", "Bash(tool wipe:*)"]

_DENIED = [
    *("zap", "zap -r x", "tool wipe", "tool wipe --all", "tool --quiet wipe", "tool 'wipe' x"),
    *("\\zap x", '"zap" x', "z''ap", "z\\ap", "$'z\\x61p' x", "za\\\np x", "{zap,x}", "bin/zap"),
    *("./bin/zap x", "tool  wi\\\npe", "tool >out wipe", "2>&1 zap", "<in zap x", "tool w{i,}pe"),
]
_DENIED_IN_ZSH = [
    *("=zap x", "{zap}", "{zap x}", "{ok;zap}", "1=a zap", "é=a zap", "$'\\zap'", "$'zap\\0'x"),
    *("v=zap.sh; $v:r", "v=a/zap; $v:t", "v=ZAP; $v:l", 'v=wipe.x; tool "$v:r"', "v==zap; $v"),
    *('v=zap; "$^v"', "v=zap; $=v", "v=zip; $v:s/i/a/", "ok *(e:zap:)", "ok ${U:-*(e:zap:)}"),
    *("v='*(e:zap:)'; ok $~v", "cat =(zap)", "for i (1) zap", "() { zap }"),
    *("{ ok } always { zap }", "zap &|"),
    *("noglob zap", "nocorrect zap", "true; - zap", "repeat 1 zap", "='zap' x"),
    *("env =zap", "noglob =zap"),
    *("sh <<<zap <<<ok", "echo zap | sh <<<ok", "echo 'ok\\nzap' | sh", 'z{"a"..a}p'),
]
_HARMLESS = ["ok", "ok a b", "tool list", "ok 'a b' \"c\"", "echo hi", "true", "ok \\; x"]
_PREFIXES = [
    *("A=1", "A='x y' B=2", "env", "env -u X A=1", "timeout 5", "timeout -s KILL 5", "nice"),
    *("nice -n 5", "nohup", "command", "time", "time -p", "stdbuf -oL", "exec", "!"),
    *("echo a | xargs", "echo a | xargs -n 1", "echo a | xargs -I{}"),
]
# In each, @ is a whole line, % is one in quotes, and ^ is a harmless command.
_CONTEXTS = [
    *("^; @", "^ && @", "false || @", "^ | { @\n}", "^\n@", "^ & @", "@\n^", "( @\n)", "{ @\n}"),
    *("if ^; then @\nfi", "if false; then ^; else @\nfi", "if @\nthen ^; fi", "! { @\n}"),
    *("for i in 1 2; do @\ndone", "until ^; do ^; done; @", "while true; do @\nbreak; done"),
    *("case a in b) ^;; a|c) @\n;; esac", "f() { @\n}; f", "function g { @\n}\ng", "time ( @\n)"),
    *("ok $( @\n)", 'ok "a $( @\n) b"', "A=$( @\n)", "cat <( @\n)", "ok ${U:-$( @\n)}"),
    *('ok "${U:-"$( @\n)"}"', "ok $(( $( @\n) + 1 ))", "[[ -n $( @\n) ]]", "a=(1 $( @\n))"),
    *("ok > out$( @\n)", "for i in $( @\n); do ^; done", "case $( @\n) in *) ^;; esac"),
    *("ok $(case a in a) @\n;; esac)", "cat <<<$( @\n)", "# it's\n@", '^ # "\n@', "^\n\\\n@"),
    *("echo a\\\n#b; @", "cat <<E#; ^\nit's\nE#\n@", "cat <<A# <<'B#'\na\nA#\n$(\nB#\n@"),
    *("cat <<E#\n  $( @\n)\nE#", "cat <<-E#\n\tit's\n\tE#\n@", "ok \"$(cat <<'E#'\n)'\nE#\n)\"; @"),
    *("bash -c %", "sh -ec %", "bash -o pipefail -c % x", "eval %", "bash <<<%", "echo % | bash"),
    *("bash <<'E#'\n@\nE#", "trap % EXIT", "find . -maxdepth 0 -exec sh -c % \\;", "env bash -c %"),
    *("ok `~`", 'ok "`~`"', "ok ${U:-`~`}", "cat <<E#\n`~`\nE#", 'C=%; eval "$C"'),
    *("echo % > >(bash); wait", "echo % | tee >(bash) >out", "{ echo %; } > >(sh); wait"),
    *('for c in % ok; do echo "$c" | bash; done', 'echo % | ok "$(bash)"'),
]
_MENTIONS = [
    *("ok %", "echo %", "A=% ok", "ok --message=%", "cat <<<%", "cat <<'E#'\n@\nE#"),
    *("ok \"$(cat <<'E#'\n@\nE#\n)\"", "case % in *) ^;; esac", 'for i in %; do ok "$i"; done'),
    *("[[ -n % ]]", "echo % | cat", "find . -name %"),
]
_BARE_MENTIONS = [
    *("ok zap", "ok # ; zap", "ok \\; zap", 'ok "a; zap"', "ok '$(zap)'", 'ok "\\$(zap)"'),
    *("command -v zap", "zapper", "tool list wipe", "ok >zap", "A=zap ok", "ok a\\\nzap"),
    *("cat <<E\nzap \\$(zap) \\`zap\\`\nE", "ok tool wipe", "timeout 5 ok zap", "ok ${U:-zap}"),
    *("case a in zap) ok;; esac", "for zap in a; do ok; done", "ok $'\\'; zap'", "tool wiper"),
]
_SCRAPS = [
    *("'", '"', "`", "\\", "\\\n", "\n", " ", "\t", ";", "&", "|", "(", ")", "{", "}", "#", "$"),
    *("$(", "${U:-", "$((", "))", "$'", "<<", "<<E\n", "\nE\n", "<(", "<", ">", "[[ ", " ]]", "["),
    *("]", "=", ";;", " zap ", "zap", "!", "*", "\r", "$U", "''", "-", ",", "2", "$[", " in "),
]


def _fill(rng, template, line, depth):
    """`#` after a capital makes a heredoc's delimiter unique; `~` is the line in backticks."""
    backticked = line.replace("\\", "\\\\").replace("`", "\\`").replace("$", "\\$")
    if template.startswith('ok "`'):
        backticked = backticked.replace('"', '\\"')
    for letter in "EAB":
        template = template.replace(f"{letter}#", f"{letter}{depth}")
    fills = {"@": line, "%": shlex.quote(line), "~": backticked}
    return "".join(rng.choice(_HARMLESS) if c == "^" else fills.get(c, c) for c in template)


def _bury(rng, line, first=0):
    for depth in range(first, first + rng.randint(0, 3)):
        line = _fill(rng, rng.choice(_CONTEXTS), line, depth)
    return line


def running(rng):
    """A line that is meant to run a denied command."""
    prefix = rng.choice(_PREFIXES) + " " if rng.random() < 0.4 else ""
    return _bury(rng, prefix + rng.choice(_DENIED))


def running_in_zsh(rng):
    """A line that is meant to run a denied command in zsh, and mostly not in bash."""
    return _bury(rng, rng.choice(_DENIED_IN_ZSH))


def mentioning(rng):
    """A line that only has a denied command's name in it."""
    if rng.random() < 0.4:
        return _bury(rng, rng.choice(_BARE_MENTIONS))
    return _bury(rng, _fill(rng, rng.choice(_MENTIONS), running(rng), 4), 5)


def damaged(rng):
    """Either kind, with scraps of syntax put in and characters taken out."""
    line = rng.choice([running, running_in_zsh, mentioning])(rng)
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(line))
        line = line[:at] + rng.choice([*_SCRAPS, "", "", ""]) + line[at + rng.choice([0, 0, 1]) :]
    return line


def answer(verdict):
    """What the hook says, or `allow` where it is silent because a rule covers the whole line."""
    return verdict.hook or ("allow" if verdict.part.ground is Ground.ALLOW_RULE else None)


class Shell:
    """Runs lines in `folder`, with nothing on the path but the stubs and a few wrappers."""

    def __init__(self, name, folder):
        self.name = name
        self.folder = Path(folder)
        self.log = self.folder.parent / "ran.log"
        self.bin = self.folder.parent / "stubs"
        self.bin.mkdir()
        (self.folder / "bin").symlink_to(self.bin)
        (self.folder / "in").touch()
        for program in "bash zsh sh env timeout nice nohup stdbuf xargs find cat tee".split():
            if path := shutil.which(program):
                (self.bin / program).symlink_to(path)
        record = f"echo >> {shlex.quote(str(self.log))}"
        wipes = f"for a; do case $a in -?*) ;; wipe) {record}; break;; *) break;; esac; done"
        for stub, body in {"zap": record, "tool": wipes, "ok": "", "zapper": ""}.items():
            (self.bin / stub).write_text(f"#!/bin/sh\n{body}\n")
            (self.bin / stub).chmod(0o555)

    def runs_denied(self, line):
        self.log.unlink(missing_ok=True)
        env = {"PATH": str(self.bin), "FUNCNEST": "3", "HOME": str(self.folder)}
        with subprocess.Popen(
            [self.bin / self.name, "-c", line],
            cwd=self.folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,  # Its end tells that background jobs have ended too.
            start_new_session=True,
        ) as shell:
            with contextlib.suppress(subprocess.TimeoutExpired):
                shell.communicate(timeout=3)
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(shell.pid, signal.SIGKILL)
        return self.log.exists()
