"""`python -m panel_app`, which autostart entries run."""

from panel_app._command import main

main()
