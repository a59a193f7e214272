"""The real panel with a scripted face, which answers cards in any order as their last word says."""

import random
import time

from hook_core.environment import Environment
from panel_app._model.entry import Action
from panel_app._model.queue import GUARD_SECONDS
from panel_app._start import serving

if __name__ == "__main__":
    with serving(Environment.current(), "terminal") as panel:
        while True:
            if not (entries := panel.queue.view().entries):
                time.sleep(0.05)
                continue
            entry = random.choice(entries)
            entry.message = command = entry.request.tool_input["command"]
            panel.queue.focus(entry)
            panel.queue.mark_shown(entry)
            time.sleep(GUARD_SECONDS)
            panel.queue.answer(entry, Action[command.split()[-1]])
