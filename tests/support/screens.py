"""Real places for the panel to run in: an X display with a tray, and a terminal."""

import contextlib
import os
import shlex
import subprocess
import tempfile
import time

import psutil

from support.machine import wait_for
from support.programs import require, require_linux

BAR = 28


def stop(process):
    process.terminate()
    try:
        process.wait(5)
    except subprocess.TimeoutExpired:
        process.kill()
        process.wait()


class Display:
    """Xvfb with a window manager and, along its top edge, a tray."""

    def __init__(self, width=1280, height=1000, scale=1, tray="#202020"):
        require_linux("an X display")
        self.width, self.scale = width, scale
        self._stack = contextlib.ExitStack()
        home = self._stack.enter_context(tempfile.TemporaryDirectory())
        self.variables = {"HOME": home, "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        try:
            self._start(f"{width * scale}x{height * scale}x24", tray)
        except BaseException:
            self.close()
            raise

    def _start(self, size, tray):
        require("xdotool")
        argv = ["Xvfb", "-displayfd", "1", "-screen", "0", size, "-nolisten", "tcp", "-noreset"]
        server = self.start(*argv, stdout=subprocess.PIPE)
        with server.stdout:
            self.variables["DISPLAY"] = f":{int(server.stdout.readline())}"
        # A window that is mapped while openbox starts can be missed for good.
        ready = f"{self.variables['HOME']}/ready"
        self.start("openbox", "--sm-disable", "--startup", f"touch {ready}")
        wait_for(lambda: os.path.exists(ready))
        if tray:
            self.start_tray(tray)

    def start_tray(self, colour="#202020"):
        place = ["--edge", "top", "--align", "right", "--SetPartialStrut", "true"]
        size = ["--height", str(BAR * self.scale), "--widthtype", "percent"]
        look = ["--transparent", "true", "--alpha", "0", "--tint", f"0x{colour[1:]}"]
        self.start("trayer", *place, *size, *look, "--padding", str(12 * self.scale))
        wait_for(lambda: self.xdotool("search", "--onlyvisible", "--class", "trayer"))

    def start(self, program, *arguments, stdout=subprocess.DEVNULL):
        argv = [require(program), *arguments]
        process = subprocess.Popen(
            argv, env=self.variables, stdout=stdout, stderr=subprocess.DEVNULL
        )
        self._stack.callback(stop, process)
        return process

    def run(self, *argv):
        argv = [str(argument) for argument in argv]
        done = subprocess.run(argv, env=self.variables, capture_output=True, text=True, timeout=60)
        return done.stdout.strip()

    def xdotool(self, *arguments):
        return self.run("xdotool", *arguments)

    def keys(self, *keys):
        self.xdotool("key", *keys)

    def type(self, text):
        self.xdotool("type", "--delay", "2", text)

    def box(self, window):
        """x, y, width and height."""
        lines = self.xdotool("getwindowgeometry", "--shell", window).splitlines()
        found = dict(line.split("=") for line in lines)
        return tuple(int(found[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def _ours(self, is_icon):
        found = self.xdotool("search", "--onlyvisible", "--class", "^ClaudeNext").split()
        with contextlib.suppress(KeyError):  # It went between the two questions.
            return next((w for w in found if (self.box(w)[2] < 100 * self.scale) == is_icon), None)

    def window(self):
        return self._ours(is_icon=False)

    def icon(self):
        return self._ours(is_icon=True)

    def has_keyboard(self):
        return self.xdotool("getwindowfocus") == self.window()

    def click(self, window, x=None, y=None, button=1):
        left, top, width, height = self.box(window)
        x, y = width // 2 if x is None else x, height // 2 if y is None else y
        self.xdotool("mousemove", left + x % width, top + y % height, "click", button)

    def open_panel(self):
        self.click(wait_for(self.icon))
        wait_for(self.has_keyboard)

    def close(self):
        self._stack.close()


class Terminal:
    """A tmux server of its own. Running `server` first decides where its commands will run."""

    def __init__(self, variables):
        self._folder = tempfile.TemporaryDirectory()
        self._socket = f"{self._folder.name}/socket"
        self.tmux = [require("tmux"), "-u", "-f", os.devnull, "-S", self._socket]
        self.server = [*self.tmux, "-D"]
        self._variables = variables
        self._processes = []

    def wait_for_server(self):
        wait_for(lambda: os.path.exists(self._socket))

    def start(self, *argv, columns=100, rows=45):
        size = ["-x", str(columns), "-y", str(rows)]
        self._run("new-session", "-d", *size, "exec " + shlex.join(map(str, argv)))
        self.process = psutil.Process(int(self._run("display-message", "-p", "#{pane_pid}")))
        self._processes.append(self.process)

    def _run(self, *arguments):
        argv = [*self.tmux, *arguments]
        return subprocess.run(argv, env=self._variables, capture_output=True, text=True).stdout

    def text(self):
        return self._run("capture-pane", "-p")

    def styled_text(self):
        """The screen with its escape sequences for colours and attributes."""
        return self._run("capture-pane", "-p", "-e")

    def record(self, path):
        """From now on, add every byte that the program writes to this file."""
        path.touch()
        self._run("pipe-pane", f"cat >> {shlex.quote(str(path))}")

    def title(self):
        return self._run("display-message", "-p", "#{pane_title}")

    def wait_for(self, text):
        try:
            wait_for(lambda: text in self.text(), 40)
        except AssertionError:
            raise AssertionError(f"{text!r} is not in:\n{self.text()}") from None

    def keys(self, *keys):
        self._run("send-keys", *keys)

    def hold(self, key, first_repeat, seconds):
        """Send a key as a keyboard does while it is held: once, then a pause, then repeats."""
        attach = [*self.tmux, "-C", "attach"]
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL}
        with subprocess.Popen(attach, env=self._variables, bufsize=0, **pipes) as control:
            for pause in [first_repeat, *[0.03] * int(seconds / 0.03)]:
                control.stdin.write(f"send-keys {key}\n".encode())
                time.sleep(pause)

    def type(self, text):
        self._run("send-keys", "-l", text)

    def close(self):
        for process in self._processes:
            with contextlib.suppress(psutil.NoSuchProcess):
                for member in (*process.children(recursive=True), process):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        member.kill()
        self._run("kill-server")
        self._folder.cleanup()
