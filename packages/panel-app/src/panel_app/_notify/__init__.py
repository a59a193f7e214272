"""Reaching the person: at the desk, away from it, and with buttons on a phone.

`news` says what is worth telling, `outbox` when, and `wording` how. `at_hooks` tells a terminal
and starts the notifier, which is the process of `away`. `in_panel` tells the desktop, and runs
`phone`. Nothing is imported here, so that each process loads only the part that is switched on.
"""
