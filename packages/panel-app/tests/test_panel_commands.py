"""`panel-app` and its subcommands."""

import configparser
import json
import plistlib
import socket
import tomllib
from pathlib import Path

from hook_core.environment import Environment
from panel_app._autostart import entry_content, entry_path
from panel_app._handlers import PACKAGE


def test_install_gives_the_hook_a_day_and_says_how_to_start(machine):
    assert "Start the panel with `claudenext panel`" in machine.run("claudenext", "install").stdout
    [group] = json.loads(machine.settings_file.read_text())["hooks"]["PermissionRequest"]
    assert group["hooks"][0]["timeout"] == 86400
    machine.run("panel-app", "uninstall")
    assert "panel_app" not in machine.settings_file.read_text()


def test_a_second_start_points_to_the_first(machine, panel):
    done = machine.run("panel-app")
    assert (done.returncode, done.stderr) == (0, "")
    assert "already running" in done.stdout
    assert f"port {panel.port}" in done.stdout


def test_a_taken_port_is_named_with_its_setting(machine, port):
    with socket.create_server(("127.0.0.1", port)):
        done = machine.run("panel-app")
        [finding] = PACKAGE.diagnose(machine.env)
    assert done.returncode == 2
    assert f"port {port}" in done.stderr
    assert '"port"' in done.stderr
    assert (finding.status, '"port"' in finding.fix) == ("problem", True)


def test_with_no_display_and_no_terminal_it_says_so(machine, port):
    done = machine.run("panel-app", SSH_CONNECTION="a b c d")  # A Mac has a display otherwise.
    assert (done.returncode, "needs a display or a terminal" in done.stderr) == (2, True)


def test_a_display_that_qt_cannot_open_points_to_the_terminal_face(machine, port):
    machine.variables["QT_QPA_PLATFORM"] = "absent"
    done = machine.run("panel-app")
    assert done.returncode == 2
    assert '"absent"' in done.stderr
    assert done.stderr.endswith("run the panel with `--terminal`.\n")


def test_a_panel_that_fails_in_the_background_is_reported(machine, port):
    done = machine.run("claudenext", "panel", QT_QPA_PLATFORM="absent")
    assert (done.returncode, "cannot open the display" in done.stderr) == (2, True)


def test_without_qt_only_the_desktop_face_is_missed(machine, port, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['PySide6'] = None")
    machine.variables["PYTHONPATH"] = str(tmp_path)
    done = machine.run("panel-app", QT_QPA_PLATFORM="offscreen")
    assert (done.returncode, "needs Qt" in done.stderr) == (2, True)
    assert "needs a display or a terminal" in machine.run("panel-app", "--terminal").stderr


def test_qt_is_told_to_leave_the_keyboard_alone_on_a_mac(machine):
    code = (
        "import os; from panel_app._faces.desktop import app;"
        "real = app.QApplication;"
        "app.QApplication = lambda argv: print(dict(os.environ)) or real(argv);"
        "app.make_application()"
    )
    at_start = machine.run("python", "-c", code, QT_QPA_PLATFORM="offscreen").stdout
    assert "'QT_MAC_SET_RAISE_PROCESS': '0'" in at_start
    assert "'QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM': '1'" in at_start


def test_the_locked_qt_installs_on_macos_13():
    lock = tomllib.loads((Path(__file__).parents[3] / "uv.lock").read_text())
    versions = [package for package in lock["package"] if package["name"] == "pyside6-essentials"]
    assert any("macosx_13_0" in wheel["url"] for qt in versions for wheel in qt["wheels"])


def test_uninstalling_removes_the_autostart_entry(machine):
    machine.run("panel-app", "autostart", "on")
    assert entry_path(machine.env).exists()
    machine.install("panel-app")
    machine.run("claudenext", "uninstall")
    assert not entry_path(machine.env).exists()


def test_the_doctor_tells_a_running_panel_from_none(machine, panel):
    machine.config(port=panel.port)
    assert [finding.status for finding in PACKAGE.diagnose(machine.env)] == ["ok"]
    panel.close()
    assert [finding.status for finding in PACKAGE.diagnose(machine.env)] == ["note"]


def test_autostart_goes_on_and_off(machine):
    path = entry_path(machine.env)
    for switch, exists in (("on", True), ("on", True), ("off", False), ("off", False)):
        assert machine.run("panel-app", "autostart", switch).returncode == 0
        assert path.exists() == exists
    assert path.is_relative_to(machine.home)


def test_the_entries_carry_an_awkward_path_and_our_home(tmp_path):
    env = Environment({"HOME": "/h", "CLAUDENEXT_HOME": "/state"}, tmp_path)
    python = "/my $50% env/python"
    agent = plistlib.loads(entry_content(env, python, "darwin"))
    assert agent["ProgramArguments"] == [python, "-I", "-m", "panel_app"]
    assert agent["EnvironmentVariables"] == {"CLAUDENEXT_HOME": "/state"}
    assert str(entry_path(env, "darwin")) == f"/h/Library/LaunchAgents/{agent['Label']}.plist"
    entry = configparser.RawConfigParser()
    entry.read_string(entry_content(env, python, "linux").decode())
    command = r'env CLAUDENEXT_HOME=/state "/my \\$50%% env/python" -I -m panel_app'
    assert entry["Desktop Entry"]["Exec"] == command


def test_the_process_that_stays_loads_no_command_line_library_and_no_matcher(machine):
    code = (
        "import sys, panel_app._run, panel_app._faces.desktop.app;"
        "assert not {'rich', 'typer', 'hook_core.permissions'} & set(sys.modules)"
    )
    done = machine.run("python", "-c", code)
    assert (done.returncode, done.stderr) == (0, "")


def test_the_hook_and_the_terminal_face_load_no_qt(machine):
    code = (
        "import sys, panel_app._handlers, panel_app._hook.ask;"
        "assert not {'rich', 'typer', 'textual'} & set(sys.modules);"
        "import panel_app._command, panel_app._faces.terminal.app;"
        "assert 'PySide6' not in sys.modules"
    )
    done = machine.run("python", "-c", code)
    assert (done.returncode, done.stderr) == (0, "")
