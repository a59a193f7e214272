"""Answering cards from a phone, through ntfy. docs/notifications.md has the design and its limits.

What makes it safe is that the token behind an Allow button exists in two places: the panel's
memory, and a topic that nothing on this machine can read.
"""

from panel_app._notify.phone.exposure import ON_THIS_MACHINE, deny_alone, exposure, is_this_machine
from panel_app._notify.phone.ntfy import Ntfy, NtfyError
from panel_app._notify.phone.phone import Phone

__all__ = [
    "ON_THIS_MACHINE",
    "Ntfy",
    "NtfyError",
    "Phone",
    "deny_alone",
    "exposure",
    "is_this_machine",
]
