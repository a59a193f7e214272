"""The little that the ledger keeps of what the person and the agent say."""

from hook_core.config import load_config
from hook_core.display import shorten
from hook_core.environment import Environment
from hook_core.masking import mask

_LONGEST_EXCERPT = 300
_MOST_MASKED = 8000


def excerpt(env: Environment, text: str) -> str:
    """The start of the text on one line. It is masked first: a cut could hide a secret's form."""
    if not text or not load_config(env).keep_excerpts:
        return ""
    return shorten(" ".join(mask(text[:_MOST_MASKED]).split()), _LONGEST_EXCERPT)
