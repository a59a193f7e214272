"""Terminals that are driven through AppleScript: iTerm2, Terminal and Ghostty.

The scripts are constants. What they look for is an argument, so it is never read as code.
Each activates its application only once it has found the tab.
"""

from hook_core.focus._seat import FocusError, Seat

_SECONDS = 30
"""The first time, macOS asks the person whether we may control the application."""

_ITERM2 = """
on run argv
  tell application id "com.googlecode.iterm2"
    repeat with aWindow in windows
      repeat with aTab in tabs of aWindow
        repeat with aSession in sessions of aTab
          if tty of aSession is (item 1 of argv) then
            select aSession
            select aTab
            select aWindow
            activate
            return "found"
          end if
        end repeat
      end repeat
    end repeat
  end tell
  return "absent"
end run
"""

_TERMINAL = """
on run argv
  tell application id "com.apple.Terminal"
    repeat with aWindow in windows
      repeat with aTab in tabs of aWindow
        if tty of aTab is (item 1 of argv) then
          set selected of aTab to true
          set miniaturized of aWindow to false
          set index of aWindow to 1
          activate
          return "found"
        end if
      end repeat
    end repeat
  end tell
  return "absent"
end run
"""

# Ghostty 1.3 knows only each terminal's folder, which two may share. Later ones know its device.
_GHOSTTY = """
on run argv
  tell application id "com.mitchellh.ghostty"
    set fitting to {}
    repeat with aTerminal in terminals
      try
        set fits to (tty of aTerminal is (item 1 of argv))
      on error
        set fits to (working directory of aTerminal is (item 2 of argv))
      end try
      if fits then set end of fitting to contents of aTerminal
    end repeat
    if (count of fitting) is 0 then return "absent"
    if (count of fitting) > 1 then return "several"
    focus (item 1 of fitting)
    activate
    return "found"
  end tell
end run
"""


def iterm2(seat: Seat) -> str | None:
    # Its shells are children of iTerm2 itself, or of a server such as iTermServer-3.5.0.
    return _go(seat, "iTerm2", _ITERM2) if seat.host.name.startswith("iTerm") else None


def terminal_app(seat: Seat) -> str | None:
    return _go(seat, "Terminal", _TERMINAL) if seat.host.name == "Terminal" else None


def ghostty(seat: Seat) -> str | None:
    is_on_macos = seat.host.name == "ghostty" and seat.find("osascript") is not None
    return _go(seat, "Ghostty", _GHOSTTY) if is_on_macos else None


def _go(seat: Seat, name: str, script: str) -> str:
    # Both arguments begin with a slash, so osascript takes neither for an option.
    answer = seat.run("osascript", "-", seat.tty, str(seat.cwd), given=script, seconds=_SECONDS)
    if answer == "several":
        raise FocusError(f"Several tabs of {name} are in the session's folder.")
    if answer != "found":
        raise FocusError(f"No tab of {name} holds the session.")
    return f"Went to its tab of {name}."
