"""Runs the program in a folder of the test's own."""

import os
import shlex
import shutil
import subprocess
import tempfile
import threading
import unittest
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 300


@dataclass
class Outcome:
    code: int  # the negated signal, for a run that was killed
    messages: str
    peak_mb: int


class Run:
    def __init__(
        self,
        folder: Path,
        command: str,
        variables: Mapping[str, str] | None = None,
        prepare: Callable[[], None] | None = None,
        output: int = subprocess.DEVNULL,
    ) -> None:
        self.process = subprocess.Popen(
            [os.environ["TREEFOLD"], *shlex.split(command)],
            cwd=folder,
            env={**os.environ, **(variables or {})},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=subprocess.PIPE,
            preexec_fn=prepare,
        )
        self.watchdog = threading.Timer(PATIENCE_SECONDS, self.process.kill)
        self.watchdog.daemon = True
        self.watchdog.start()

    def has_stopped(self) -> bool:
        """Waits until it stops or ends."""
        change = os.waitid(os.P_PID, self.process.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
        return change is not None and change.si_code == os.CLD_STOPPED

    def finish(self) -> Outcome:
        assert self.process.stderr is not None
        with self.process.stderr as stream:
            messages = stream.read().decode(errors="replace")
        _, status, usage = os.wait4(self.process.pid, 0)
        self.watchdog.cancel()
        self.watchdog.join()
        self.process.returncode = os.waitstatus_to_exitcode(status)
        return Outcome(self.process.returncode, messages, usage.ru_maxrss // 1024)


class ProgramTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="treefold-test-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def write(self, name: str, content: str | bytes) -> None:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)

    def succeed(self, command: str) -> Outcome:
        outcome = Run(self.folder, command).finish()
        self.assertEqual(outcome.code, 0, outcome.messages[:2000])
        return outcome
