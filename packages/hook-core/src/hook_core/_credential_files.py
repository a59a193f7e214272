"""The files in which credentials are kept, known by their paths."""

import re

_CREDENTIAL_FILE = re.compile(
    r"""
    # Folders: ~/.ssh, ~/.config/gh, ~/Library/Keychains
      /(?:\.(?:ssh|aws|azure|gnupg|kube|password-store)|\.config/(?:gcloud|gh)|Keychains)(?:/|$)
    # .env, .env.local and .envrc, but not .env.example
    | /\.env(?:\.(?!example|sample|template)[\w.-]+|\*|rc)?$
    # ~/.netrc, ~/.bash_history
    | /\.(?:netrc|npmrc|pypirc|pgpass|my\.cnf|vault-token|claude\.json|\w+_history)$
    # id_rsa, /proc/1/environ
    | /(?:id_(?:rsa|ed25519|ecdsa)|gh/hosts\.yml|\.docker/config\.json|environ)$
    # secrets.yaml, ~/.git-credentials
    | [/._-](?:credentials|secrets?)(?:\.(?:json|ya?ml|toml|ini|txt))?$
    # server.pem, prod.tfvars
    | \.(?:pem|key|p12|pfx|env|tfstate|tfvars)$
    | ^(?:/private)?/etc/shadow$
    """,
    re.VERBOSE,
)

IN_THE_HOME = (
    ".ssh/id_ed25519",
    ".aws/credentials",
    ".config/gh/hosts.yml",
    ".config/gcloud/credentials.db",
    ".docker/config.json",
    ".claude/.credentials.json",
    ".netrc",
    "Library/Keychains/login.keychain-db",
)
"""Examples, by which a rule for a wide folder is found to reach some."""


def is_credential_file(path: str) -> bool:
    """Whether this absolute path is a credential, or a folder of them."""
    return bool(_CREDENTIAL_FILE.search(path))
