"""The shapes of credentials, one row each. `masking` applies them in order."""

from typing import NamedTuple


class SecretShape(NamedTuple):
    """One way in which a credential stands in text."""

    before: str
    """A pattern for the text in front of it, which is kept."""
    secret: str
    hints: str
    """Text of this shape holds one of these words, in some case. They spare most searches."""
    examples: tuple[str, ...]
    """`@@` stands for the secret."""


_NAME_HINTS = "token secret passw passphrase passcode key"
_NAME = (
    r"(?i:(?:token|secret|passw(?:or)?d|pass(?:phrase|code)"
    r"|(?:api|access|private|secret|master|signing|encryption|license|account)[_-]?key)"
    # It may go on, as in SECRET_KEY_BASE, unless it then says something about the secret.
    r"(?:[_-](?!(?:file|path|dir|name|id|ur[il]|arn|type|env|var|stdin|ttl|limit|count|len|size"
    r"|expir|header|prefix|budget|usage|policy|store|cmd|command|helper|reset|hash))"
    r"[a-z\d]{1,12}){0,3}+)"
)
_SHORT_NAME = r"(?i:\b(?:pass|pwd|credentials?))"
"""Too common in code to count, except as the key of a quoted value."""

# A value that starts with `$`, `<` or `*` names or stands for a secret and is not one.
_NO_STAND_IN = r"(?![$<*]|\[masked\])"
_QUOTED = (
    rf'''(?:"{_NO_STAND_IN}(?:[^"\\\n]|\\.){{3,512}}+"'''
    rf"""|'{_NO_STAND_IN}[^'\n]{{3,512}}+'"""
    rf"""|\\"{_NO_STAND_IN}[^"\n]{{3,512}}\\")"""
)
_BARE = r"""(?![$<*\[=\\-]|(?i:true|false|none|null)\b)[^\s"'&;|)]{4,}"""
_VALUE = f"(?:{_QUOTED}|{_BARE})"
_RANDOM = r"(?=[\w+/=.~-]{0,64}\d)(?=[\w+/=.~-]{0,64}[A-Za-z])[\w+=-][\w+/=.~-]{19,}"
_JUMBLED = r"(?=\w{0,64}\d)(?=\w{0,64}[a-z])(?=\w{0,64}[A-Z])[A-Za-z0-9]{10}[\w+/=.~%-]*"
"""Shorter than `_RANDOM`, and so told from a name by having capitals, small letters and digits."""
_COOKIE = r"""[\w.-]{1,64}=[^\s;"'\\]*+"""
_UP_TO_A_COOKIE = r"""(?:[\w.-]{1,64}=\$[^\s;"']*+; ?){0,20}[\w.-]{1,64}="""
"""The name of the first whose value is no variable."""
_SETTING = rf"[\w.-]{{1,64}}={_VALUE}"
_QUOTE = r"""\\?["']"""
_ARGUMENTS = r"(?:[^\n|;&]|(?<=\\)\n){0,300}?(?<=\s)"
"""The words between a program and one of its options."""
_READS_SECRET = r"(?:--password-stdin|--with-token|sudo -S|secret (?:set|put)|chpasswd)\b"

_TOKEN_FORMATS = {
    "gh": r"gh[pousr]_[A-Za-z0-9]{16,}",
    "_pat_": r"(?:github|dckr)_pat_[\w-]{20,}",
    "glpat": r"glpat-[\w-]{16,}",
    "sk-": r"sk-(?=[\w-]{0,64}\d)[\w-]{20,}",
    "k_": r"[sr]k_(?:live|test)_\w{12,}",
    "whsec_": r"whsec_\w{24,}",
    "xox": r"xox[abeprs]-[\w-]{10,}",
    "akia asia": r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "aiza": r"AIza[\w-]{30,}",
    "ya29.": r"ya29\.[\w-]{30,}",
    "npm_ hf_": r"(?:npm|hf)_[A-Za-z0-9]{30,}",
    "pypi-": r"pypi-[\w-]{40,}",
    "eyj": r"eyJ[\w-]{8,2000}\.[\w-]{8,}\.[\w-]{8,}",
}

SHAPES = (
    SecretShape(
        "",
        r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,20}KEY-----|\Z)",
        "-----begin",
        ("-----BEGIN RSA PRIVATE KEY-----\n@@",),
    ),
    SecretShape(
        r"\b",
        "|".join(_TOKEN_FORMATS.values()),
        " ".join(_TOKEN_FORMATS),
        ("x ghp_@@", "x glpat-@@", "x sk-@@", "x sk_live_@@", "x npm_@@0123456789"),
    ),
    SecretShape(
        r"://[^\s/:@]{0,128}:",
        r"(?![$*\[]|x-oauth-basic@)[^\s/]{1,256}(?=@)",
        "://",
        ("https://me:@@@host/a", "postgres://me:a@b@@@db/x"),
    ),
    SecretShape(
        r"https?://",
        # Bitbucket and Azure DevOps put the user's name there.
        r"(?![$*\[])[^\s/:@]{7,256}(?=(?::|:x-oauth-basic)?@(?!bitbucket\.org|dev\.azure\.com))",
        "://",
        ("git clone https://@@@host/a.git", "https://@@:x-oauth-basic@host"),
    ),
    SecretShape(
        r"""(?i:\bauthorization\\?["']?: ?\\?["']?(?:basic|token) |\bbearer )""",
        r"(?=[\w.~+/=-]{8})(?![A-Za-z]+\b(?![.~+/=-]))[\w.~+/=-]+",
        "authorization bearer",
        ("-H 'Authorization: Bearer @@'", '{"Authorization": "Basic @@"}'),
    ),
    SecretShape(
        rf"{_NAME}=",
        _VALUE,
        _NAME_HINTS,
        ("API_KEY=@@ make", "SECRET_KEY_BASE=@@ rails s", "--password='a @@'", "AccountKey=@@;"),
    ),
    SecretShape(
        rf"(?:{_NAME}(?:{_QUOTE})?|{_SHORT_NAME}{_QUOTE})\s{{0,4}}(?::|=>?)\s{{0,4}}",
        _QUOTED,
        rf"""{_NAME_HINTS} credential pwd pass" pass' pass\ """,
        (
            '{"client_secret": "@@"}',
            r'-d "{\"password\":\"@@\"}"',
            "{'pwd' : '@@'}",
            r'{"password": "a\"@@"}',
            'password = "@@"',
        ),
    ),
    SecretShape(rf'{_NAME}": ?', rf"(?![{{]){_BARE}", _NAME_HINTS, ('{"token": @@}',)),
    SecretShape(
        rf"{_NAME}(?::| =) ",
        r"(?=[\w.~+/=-]{0,64}\d)[\w.~+/=-]{8,}",
        _NAME_HINTS,
        ("X-Api-Key: @@", "aws_secret_access_key = @@"),
    ),
    SecretShape(
        rf"(?:--[\w-]{{0,20}}{_NAME}|(?<=\s)-(?:password|storepass|keypass)) +",
        _VALUE,
        f"{_NAME_HINTS} storepass",
        ("--password @@", "keytool -list -storepass @@"),
    ),
    SecretShape(
        rf"""\b(?:set|setenv|setx|config) (?:-\S{{1,20}} ){{0,3}}\S{{0,80}}?{_NAME}["']? +""",
        _VALUE,
        _NAME_HINTS,
        (
            "aws configure set aws_secret_access_key @@",
            "npm config set //host/:_authToken @@",
            "git config --global github.token @@",
        ),
    ),
    SecretShape(
        rf"\b(?:login|twine|mongo\w{{0,8}}|unlock-keychain) {_ARGUMENTS}-p[ =]?",
        _VALUE,
        "login twine mongo keychain",
        ("docker login -u me -p @@ host", "az login \\\n  -p '@@'", "mongosh -u me -p@@"),
    ),
    SecretShape(
        rf"\b(?:(?:mysql|mariadb)[\w-]{{0,8}}|7za?) {_ARGUMENTS}-p|\bsshpass -p ?",
        rf"{_QUOTED}|(?![$*\[\"'])\S{{3,}}",
        "mysql mariadb 7z sshpass",
        ("mysql -u a -p@@", "sshpass -p @@ ssh host"),
    ),
    SecretShape(
        rf"\b(?:(?:sqlcmd|zip|unzip|mosquitto_\w+) {_ARGUMENTS}-P|redis-cli {_ARGUMENTS}-a"
        rf"|(?:ldap\w+|add-\w+-password) {_ARGUMENTS}-w|nuget push {_ARGUMENTS}-k"
        rf"|secret set {_ARGUMENTS}(?:-b|--body|--value))"
        r"""(?:[ =]|(?=["']))""",
        _VALUE,
        "sqlcmd zip mosquitto redis-cli ldap password secret nuget",
        (
            "sqlcmd -U sa -P @@",
            "redis-cli -a @@",
            "gh secret set A --body @@",
            "az keyvault secret set --name a --value @@",
            "dotnet nuget push a.nupkg -k @@",
        ),
    ),
    SecretShape(
        rf"""\b(?:curl {_ARGUMENTS}(?:-u ?|--user[ =])|https? {_ARGUMENTS}(?:-a|--auth)[ =])"""
        r"""["']?[^\s:]{1,64}:""",
        r"""(?![$*\[])[^\s"']+""",
        "curl http",
        ("curl -u me:@@ host", "http -a me:@@ host"),
    ),
    SecretShape(
        r"\b(?:vault|cargo) login |(?<=\s)-pass(?:in|out|word)? pass:",
        _VALUE,
        "login pass:",
        ("vault login @@", "openssl rsa -passin pass:@@"),
    ),
    SecretShape(
        r"""\b(?:echo|printf)(?: -n| ["']?%s(?:\\n)?["']?)? """,
        rf"{_VALUE}(?= ?\|[^\n|;&]{{0,200}}?{_READS_SECRET})",
        "-stdin -token sudo secret chpasswd",
        ("echo @@ | docker login -u me --password-stdin", "printf %s '@@' | sudo -S ls"),
    ),
    SecretShape(
        rf"{_READS_SECRET}[^\n|;&<]{{0,200}}<<< ?",
        _VALUE,
        "-stdin -token sudo secret chpasswd",
        ("gh auth login --with-token <<< @@",),
    ),
    SecretShape(
        r"(?i:\bidentified by|\b(?:with|encrypted|login) password)\s|\bPASSWORD\s",
        _QUOTED,
        "identified password",
        ("CREATE USER a IDENTIFIED BY '@@'", "alter role a with password '@@'"),
    ),
    SecretShape(
        r"(?:_PASS|_PWD|_PW|SSHPASS|REDISCLI_AUTH|\b_auth|;\s?(?i:pwd))=",
        rf"(?!/){_VALUE}",
        "pass= pw= pwd= auth=",
        ("DB_PASS=@@ make", "Server=a;Pwd=@@", "npm config set _auth=@@"),
    ),
    SecretShape(
        r"""(?:_KEY|_AUTH|_PAT|_SALT|_CREDENTIALS?|[?&](?:key|auth|sig|signature))=["']?""",
        f"{_RANDOM}|{_JUMBLED}",
        "key= auth= pat= salt= credential sig",
        ("MAPS_KEY=@@", "https://host/a?sig=@@"),
    ),
    SecretShape(
        r"(?i:\b(?:authorization|x-[\w-]{0,30}key): ?)",
        f"{_RANDOM}|{_JUMBLED}",
        "authorization key:",
        ("-H 'Authorization: @@'",),
    ),
    SecretShape(
        rf"(?:(?i:\bcookie(?:{_QUOTE})?: ?)|\bcurl {_ARGUMENTS}(?:-b ?|--cookie[ =]))"
        rf"(?:{_QUOTE})?{_UP_TO_A_COOKIE}",
        rf"""{_NO_STAND_IN}[^\s;"'\\]++(?:; ?{_COOKIE}){{0,40}}""",
        "cookie curl",
        (
            "-H 'Cookie: id=@@'",
            '-H "Cookie: a=$A; theme=dark; id=@@"',
            '{"Cookie": "id=@@"}',
            "curl -b id=@@ host",
        ),
    ),
    SecretShape(
        rf"""\bcurl {_ARGUMENTS}(?:-u ?|--user[ =])["']?""",
        r"""(?![$*\[])[\w.-]{8,}(?=:["']?(?:\s|$))""",
        "curl",
        ("curl -u @@: host",),
    ),
    SecretShape(
        r"\bsecrets set (?:-[\w-]{1,20} (?:[\w.-]{1,64} )?){0,4}[\w.-]{1,64}=",
        rf"{_VALUE}(?: {_SETTING}){{0,40}}",
        "secrets",
        ("fly secrets set -a app DB=@@", "supabase secrets set A=abcd B=@@"),
    ),
    SecretShape(
        r"(?:\buser-secrets set \S{1,80}|\bconfig set --secret \S{1,80}"
        r"|\bconfig (?:pypi-token\.\S{1,64}|http-basic\.\S{1,64} \S{1,64})"
        r"|\bhtpasswd -\w{0,4}b\w{0,4} \S{1,200} \S{1,64}"
        rf"|\bput-parameter(?= [^\n|;&]{{0,300}}SecureString) {_ARGUMENTS}--value) ",
        _VALUE,
        "secret pypi-token http-basic htpasswd securestring",
        (
            "dotnet user-secrets set Db @@",
            "pulumi config set --secret db @@",
            "poetry config pypi-token.pypi @@",
            "poetry config http-basic.own me @@",
            "htpasswd -bc users me @@",
            "aws ssm put-parameter --name a --value @@ --type SecureString",
        ),
    ),
    SecretShape(
        r"hooks\.slack\.com/services/|discord\.com/api/webhooks/",
        r"[\w/-]{20,}",
        "hooks",
        ("https://hooks.slack.com/services/T0000/B0000/@@",),
    ),
    SecretShape(
        rf"\bsecret {_ARGUMENTS}--from-literal[ =][\w.-]{{1,64}}=",
        _VALUE,
        "from-literal",
        ("kubectl create secret generic a --from-literal=db=@@",),
    ),
    SecretShape(  # Apprise's URLs for the commonest services, where even a topic is a secret.
        r"\b(?:ntfys?|tgram|slack|discord|pover|pbul|gotifys?|mmosts?|mailtos?)://",
        r"""(?!\[masked\])[^\s"'\\]{8,}""",
        "ntfy tgram: slack: discord: pover: pbul: gotify mmost mailto",
        ("apprise -b done ntfys://ntfy.example.org/@@", '"urls": ["tgram://@@"]'),
    ),
)
