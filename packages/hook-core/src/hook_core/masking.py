"""Finding credentials in text, so that they reach no ledger, log, rule or report."""

import re

__all__ = ["has_secret", "mask", "without_heredocs"]

_MASK = "[masked]"
_HEREDOC = re.compile(r"(?<!<)<<-?[ \t]*\\?['\"]?([\w.-]{1,80})")
_NAME = r"(?:token|secret|passw(?:or)?d|passphrase|api[_-]?key|(?:access|private|secret)[_-]?key)"
# A value that starts with `$`, `<` or `*` names or stands for a secret and is not one.
_VALUE = r"""(?:"(?![$<*])[^"\n]{4,512}"|'(?![$<*])[^'\n]{4,512}'|(?![$<*"'\[=-])[^\s"'&;|)]{4,})"""
_RANDOM = r"(?=[\w+/=.~-]{0,64}\d)(?=[\w+/=.~-]{0,64}[A-Za-z])[\w+=-][\w+/=.~-]{19,}"

# In each pattern the group is the text to keep in front of the secret.
_PATTERNS = tuple(
    re.compile(pattern)
    for pattern in (
        r"()-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,20}KEY-----|\Z)",
        r"()\b(?:gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|glpat-[\w-]{16,}"
        r"|sk-(?=[\w-]{0,64}\d)[\w-]{20,}|[sr]k_(?:live|test)_\w{12,}|xox[abeprs]-[\w-]{10,}"
        r"|(?:AKIA|ASIA)[A-Z0-9]{16}\b|AIza[\w-]{30,}|npm_[A-Za-z0-9]{30,}|pypi-[\w-]{40,}"
        r"|hf_[A-Za-z0-9]{30,}|eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,})",
        r"(://[^\s/:@]{0,128}:)(?![$*\[])[^\s/@]{1,256}(?=@)",
        r"(?i)(\bauthorization[\"']?: ?[\"']?(?:basic|token) |\bbearer )(?=[\w.~+/=-]{8})"
        r"(?![a-z]+\b(?![.~+/=-]))[\w.~+/=-]+",
        rf"(?i)({_NAME}(?:=|\": ?)){_VALUE}",
        rf"(?i)(--[\w-]{{0,20}}{_NAME} ){_VALUE}",
        rf"(?i)({_NAME}: )(?=[\w.~+/=-]{{0,64}}\d)[\w.~+/=-]{{8,}}",
        r"(\bcurl\b[^\n|;&]{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{1,64}:)(?![$*\[])[^\s\"']+",
        r"(\b(?:mysql\w{0,8} [^\n|;&]{0,200}?(?<= )-p|sshpass -p ?))(?![$*\[])[^\s]{3,}",
        rf"((?:_KEY|_AUTH|_PAT|[?&](?:key|auth|sig|signature))=[\"']?){_RANDOM}",
        rf"(?i)(\b(?:authorization|x-[\w-]{{0,30}}key): ?|\bcookie: ?[\w.-]{{1,40}}=){_RANDOM}",
        r"((?:_PASS|MYSQL_PWD|SSHPASS)=[\"']?|\bredis-cli [^|;&]{0,200}?(?<= )-a [\"']?)"
        r"(?![$*<\[]|true\b|false\b)[^\s\"']{4,}",
        r"(hooks\.slack\.com/services/|discord\.com/api/webhooks/)[\w/-]{30,}",
    )
)
# Nearly all text has no secret, and one cheap search shows it.
_HINT = re.compile(
    r"(?i)key|token|secret|pass|bearer|basic|://|curl|mysql|gh[pousr]_|_pat_|glpat|[sr]k[-_]|xox"
    r"|a[ks]ia|aiza|npm_|pypi-|hf_|eyj|auth|_pat=|[?&]sig|cookie|redis-cli|hooks"
)


def mask(text: str) -> str:
    """`text` with each credential that we can recognise replaced by `[masked]`."""
    if _HINT.search(text):
        for pattern in _PATTERNS:
            text = pattern.sub(rf"\1{_MASK}", text)
    return text


def has_secret(text: str) -> bool:
    return mask(text) != text


def without_heredocs(command: str) -> str:
    """Their bodies are file contents, which the ledger does not keep. The rest still parses."""
    if "<<" not in command:
        return command
    kept: list[str] = []
    waiting: list[str] = []
    for line in command[:200_000].split("\n"):
        if not waiting:
            kept.append(line)
            waiting = _HEREDOC.findall(line)
        elif line.strip().partition(")")[0] == waiting[0]:
            kept.append(line)
            del waiting[0]
    return "\n".join(kept)
