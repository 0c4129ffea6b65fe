"""Starts and stops servers, all on 127.0.0.1."""

import contextlib
import math
import os
import signal
import socket
import subprocess
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


@contextlib.contextmanager
def serving(
    command: Sequence[str | Path],
    folder: Path,
    is_ready: Callable[[], bool],
    env: Mapping[str, str] | None = None,
    user: str | None = None,
    stop: signal.Signals = signal.SIGKILL,
) -> Iterator[None]:
    """The server sees nothing of the environment but PATH."""
    log = folder / "server.log"
    environment = {"PATH": os.environ["PATH"], "HOME": str(folder), **(env or {})}
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, env=environment, user=user, stdout=output, stderr=output) as server,
    ):
        try:
            deadline = time.monotonic() + 120
            while not is_ready():
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                time.sleep(0.05)
            yield
        finally:
            server.send_signal(stop)


class Relay:
    """Stands before a server, and goes away for good once `budget` bytes have passed in either direction.

    What is sent within `delay` seconds arrives in one piece.
    """

    def __init__(self, server_port: int, budget: float = math.inf, delay: float = 0) -> None:
        self.server_port = server_port
        self.budget = budget
        self.delay = delay
        self.listener = socket.create_server((HOST, 0))
        self.port = int(self.listener.getsockname()[1])
        self.sockets = [self.listener]
        threading.Thread(target=self._accept, daemon=True).start()

    @property
    def went_away(self) -> bool:
        return self.budget < 0

    def close(self) -> None:
        for end in self.sockets:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()

    def _accept(self) -> None:
        with contextlib.suppress(OSError):
            while True:
                client = self.listener.accept()[0]
                server = socket.create_connection((HOST, self.server_port))
                self.sockets += [client, server]
                for ends in ((client, server), (server, client)):
                    threading.Thread(target=self._pass_on, args=ends, daemon=True).start()

    def _pass_on(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while source.recv(1, socket.MSG_PEEK):
                time.sleep(self.delay)
                piece = source.recv(1 << 16)
                self.budget -= len(piece)
                if self.went_away:
                    return self.close()
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_WR)
