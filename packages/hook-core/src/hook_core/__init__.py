"""The ground that every ClaudeNext package stands on.

The public API is what the modules without a leading underscore list in `__all__`. This file
imports none of them, because a hook pays for every import.
"""
