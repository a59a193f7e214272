"""Input at and past the hook's limits, for the tests and the benchmark. `rm` is denied."""

import sys

BURIED_DENIES = {
    "after a 1 MB heredoc": lambda: "cat > a <<'E'\n" + "it's $(text)\n" * 80_000 + "E\nrm x",
    "after a 1 MB heredoc that expands": lambda: "cat <<E\n" + "a $b `c`\n" * 115_000 + "E\nrm x",
    "after 5,000 commands": lambda: "".join(f"cat -n 'a {n}' b{n}\n" for n in range(5000)) + "rm x",
    "after 5,000 in a chain": lambda: "cd a && " * 5000 + "rm x",
    "after 5,000 in a pipeline": lambda: "timeout 5 make a | " * 5000 + "rm x",
    "after 5,000 with substitutions": lambda: "echo $(date)\n" * 5000 + "sudo rm x",
    "inside 1,000 groups": lambda: "{ " * 1000 + "rm x" + "; }" * 1000,
}
PAST_LIMITS = {
    "substitutions 1,000 deep": lambda: "echo " + "$(echo " * 1000 + ")" * 1000,
    "subshells 1,000 deep": lambda: "(" * 1000 + "ls" + " )" * 1000,
    "groups 1,000 deep": lambda: "{ " * 1000 + "ls" + "; }" * 1000,
    "eval 1,000 deep": lambda: "eval " * 1000 + "ls",
    "20,000 unclosed ${": lambda: "echo " + "${" * 20_000,
    "a 40 MB line": lambda: "echo " + "a " * 20_000_000,
    "a million words": lambda: "echo " + "a " * 1_000_000,
    "a long pipeline with an error": lambda: "if " + "ls | " * 9000 + "ls; fi",
    "100,000 commands": lambda: "ls;" * 100_000,
}
SLOW_PATTERNS = [
    ("Bash(" + "*a" * 200 + "*b)", "Bash", "a" * 10_000),
    ("Bash(a " + "* a " * 100 + "b)", "Bash", "a " * 1500),
    ("Edit(" + "*a" * 100 + "*b)", "Write", "a" * 250),
    ("Edit(" + "**/a/" * 100 + "b)", "Write", "a/" * 1000),
    ("WebFetch(domain:" + "*a" * 30 + "b)", "WebFetch", "https://" + "a" * 900),
    ("mcp__" + "*a" * 200 + "*b", "mcp__" + "a" * 10_000, ""),
]


def capped(argv):
    """`argv` under a 2 GB limit on memory, where the system can set one."""
    cap = ["sh", "-c", 'ulimit -v 2000000 && exec "$@"', "sh"]
    return [*cap, *argv] if sys.platform == "linux" else argv
