"""The terminals that cannot be run here. These tests show what is sent to them, and no more."""

import json
import sys
from pathlib import Path

import pytest

from hook_core.focus._seat import FocusError, Process, Seat
from hook_core.focus._terminals import bring_up

TTY = "/dev/ttys003"
ODD = Path('/work/a" & (do shell script "touch x") & "$(b)')
CODE_STATUS = f"""
CPU %\tMem MB\t   PID\tProcess
    0\t   131\t    40\tcode main
    0\t    66\t    41\tptyHost

Workspace Stats:
{{windows}}
|    Folder (api): 3 files
|      File types: py(3)
|    Folder ({ODD.name}): 12 files
{{more}}"""
"""As `formatWorkspaceMetadata` in VS Code's diagnosticsService.ts lays it out."""


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Puts a program on PATH that prints a fixed answer. Its calls gather in the list."""
    monkeypatch.setenv("PATH", str(tmp_path))
    log = tmp_path / "calls"
    log.touch()

    def put(**answers):
        for name, answer in answers.items():
            (tmp_path / name).write_text(
                f"#!{sys.executable} -IS\nimport json, os, sys\n"
                f"call = [{name!r}, *sys.argv[1:]], sys.stdin.read(), dict(os.environ)\n"
                f"print(json.dumps(call), file=open({str(log)!r}, 'a'))\nprint({answer!r})\n"
            )
            (tmp_path / name).chmod(0o700)
        return lambda: [json.loads(line) for line in log.read_text().splitlines()]

    return put


def seat(host, cwd=ODD, **variables):
    variables["ANTHROPIC_API_KEY"] = "secret"
    return Seat(TTY, frozenset({42}), Process(41, 40, "", host), variables, cwd)


@pytest.mark.parametrize(
    ("host", "application"),
    [
        ("iTermServer-3.5.0", "com.googlecode.iterm2"),
        ("Terminal", "com.apple.Terminal"),
        ("ghostty", "com.mitchellh.ghostty"),
    ],
)
def test_applescript_gets_text_as_arguments_and_no_secret(programs, host, application):
    calls = programs(osascript="found")
    assert bring_up(seat(host)).startswith("Went to its tab")
    [(argv, script, variables)] = calls()
    assert argv == ["osascript", "-", TTY, str(ODD)]
    assert application in script
    assert "touch" not in script
    assert "ANTHROPIC_API_KEY" not in variables


@pytest.mark.parametrize(("answer", "words"), [("absent", "No tab"), ("several", "Several tabs")])
def test_a_tab_that_is_not_found_for_sure_gives_a_message(programs, answer, words):
    programs(osascript=answer)
    with pytest.raises(FocusError, match=words):
        bring_up(seat("ghostty"))


@pytest.mark.parametrize(("other_window", "raised"), [(0, [["open", "-b", "wez"]]), (1, [])])
def test_wezterm_is_raised_only_when_it_has_one_window(programs, other_window, raised):
    panes = [{"window_id": 0, "pane_id": 5}, {"window_id": other_window, "pane_id": 6}]
    calls = programs(wezterm=json.dumps(panes), open="")
    bring_up(seat("wezterm-gui", WEZTERM_PANE="5", __CFBundleIdentifier="wez"))
    activate = ["wezterm", "cli", "--no-auto-start", "activate-pane", "--pane-id", "5"]
    assert [argv for argv, *_ in calls()[1:]] == [activate, *raised]


def test_a_pane_of_wezterm_on_another_device_is_left_alone(programs):
    calls = programs(wezterm=json.dumps([{"window_id": 0, "pane_id": 5, "tty_name": "/dev/x"}]))
    with pytest.raises(FocusError, match="has closed"):
        bring_up(seat("wezterm-gui", WEZTERM_PANE="5"))
    assert len(calls()) == 1


def code_status(*titles, more=""):
    windows = "\n".join(f"|  Window ({title})" for title in titles)
    return CODE_STATUS.replace("{windows}", windows).replace("{more}", more)


def test_vs_code_finds_one_of_several_windows_whatever_their_titles(programs):
    calls = programs(code=code_status("Mine", "Also mine"))
    bring_up(seat("code", Path("/work/api"), TERM_PROGRAM="vscode"))
    assert calls()[-1][0] == ["code", "/work/api"]


def test_vs_code_is_given_only_a_folder_that_one_window_has_open(programs):
    titles = f"cart.py - {ODD.name} - Visual Studio Code", "two (Workspace) - Visual Studio Code"
    calls = programs(code=code_status(*titles, more="|    Folder (web): 3 files"))
    bring_up(seat("code", ODD / "src", TERM_PROGRAM="vscode"))
    assert calls()[-1][0] == ["code", str(ODD)]
    with pytest.raises(FocusError, match="No one window"):
        bring_up(seat("code", Path("/work/api"), TERM_PROGRAM="vscode"))
    assert calls()[-1][0] == ["code", "--status"]
