"""The real panel with a scripted person, who does what the last word of each command says.

`yes` allows it, with the second step if it takes one. `no` denies it. Any other is left waiting.
"""

import time

from hook_core.environment import Environment
from panel_app._model.entry import Action
from panel_app._model.queue import GUARD_SECONDS
from panel_app._start import serving

ACTIONS = {"yes": (Action.ALLOW, Action.CONFIRM), "no": (Action.DENY,)}

if __name__ == "__main__":
    with serving(Environment.current(), "terminal") as panel:
        while True:
            if entry := panel.queue.view().focused:
                panel.queue.mark_shown(entry)
            time.sleep(GUARD_SECONDS)
            for action in ACTIONS.get(entry.card.summary.split()[-1], ()) if entry else ():
                panel.queue.answer(entry, action)
