"""Real pi on a real screen: a tmux server of the test's own."""

import subprocess
import uuid
from pathlib import Path

import psutil

from .files import CHECKOUT, write_files
from .model import ScriptedModel
from .pi import PI, WITH_MODEL, pi_environment, survivors, wait_until


class Terminal:
    def __init__(self, cwd, home, args=(), columns=100, rows=40):
        self.cwd, self.agent_dir = Path(cwd), Path(home, "agent")
        self.model = ScriptedModel()
        self.written = Path(home, f"{uuid.uuid4().hex}.log")  # every byte that pi sends to the terminal
        self._tmux = ["tmux", "-u", "-f", "/dev/null", "-L", f"pi-code-bridge-{self.written.stem[:12]}"]
        write_files(self.agent_dir, {"models.json": self.model.settings()})
        self._environment = pi_environment(home) | {"PI_TUI_WRITE_LOG": str(self.written)}
        size = ["-x", str(columns), "-y", str(rows)]
        command = [*PI, *WITH_MODEL, "--extension", str(CHECKOUT), *args]
        pid = self.tmux("new-session", "-dP", "-F", "#{pane_pid}", "-c", str(cwd), *size, *command)
        self._process = psutil.Process(int(pid))

    def tmux(self, *arguments):
        command = [*self._tmux, *arguments]
        return subprocess.run(command, env=self._environment, check=True, capture_output=True, text=True).stdout

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def see(self, *texts, without=None):
        """The screen, once it shows all the texts."""

        def shown():
            screen = self.screen()
            return all(text in screen for text in texts) and not (without and without in screen) and screen

        try:
            return wait_until(shown)
        except AssertionError:
            raise AssertionError(f"{texts} without {without} never held on:\n{self.screen()}") from None

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def submit(self, line):
        """Pasted, so that no completion list opens."""
        self.type(f"\x1b[200~{line}\x1b[201~")
        self.see(line)
        self.press("Enter")

    def close(self):
        processes = [self._process, *self._process.children(recursive=True)]
        self.tmux("kill-server")
        wait_until(lambda: not survivors(processes))
        self.model.close()
