"""Reading prose: what a final message asserts and owns up to, and what a prompt asks for.

A message goes from Markdown to passages, to sentences of classed words, to the named entries of a
lexicon. All that is particular to a language is data, in `languages/`.
"""

from done_gate._claims.admissions import excuses
from done_gate._claims.message import Reading
from done_gate._claims.prompt import read_prompt

__all__ = ["Reading", "excuses", "read_message", "read_prompt"]


def read_message(message: str) -> Reading:
    return Reading(message)
