"""Times whole processes, and the explorer on a pseudo-terminal. Times are in milliseconds."""

from __future__ import annotations

import os
import select
import signal
import statistics
import subprocess
import termios
import time
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BINARY = str(ROOT / "target/installed/fieldguide")

Command = list[str]
Timer = Callable[[], float]


def output(command: Command) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def since(start: float) -> float:
    return 1000 * (time.perf_counter() - start)


def process(command: Command, stdin: str = os.devnull, expected: int = 0) -> Timer:
    """From just before the process is made until it has ended."""
    streams = [(os.POSIX_SPAWN_OPEN, 0, stdin, os.O_RDONLY, 0)]
    streams += [(os.POSIX_SPAWN_OPEN, out, os.devnull, os.O_WRONLY, 0) for out in (1, 2)]
    environment = dict(os.environ)

    def timer() -> float:
        start = time.perf_counter()
        _, status = os.waitpid(os.posix_spawnp(command[0], command, environment, file_actions=streams), 0)
        if os.waitstatus_to_exitcode(status) != expected:
            raise RuntimeError(f"{command} ended with status {status}")
        return since(start)

    return timer


def medians(*timers: Timer, rounds: int = 5, runs: int = 9) -> list[float]:
    """They take turns, so that a busy moment of the machine hits all of them."""
    times: list[list[float]] = [[] for _ in timers]
    for _ in range(rounds):
        for timer, own in zip(timers, times):
            own += [timer() for _ in range(runs)]
    return [statistics.median(own) for own in times]


def peak_megabytes(command: Command) -> float:
    timed = ["time", "-f", "%M", *command]
    ran = subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return int(ran.stderr.split()[-1]) / 1024


def peak_of(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


class Explorer:
    """The explorer at 160x50, once its first frame with `text` in it has come."""

    def __init__(self, arguments: Command, text: bytes = b"help") -> None:
        self.terminal, inner = os.openpty()
        termios.tcsetwinsize(inner, (50, 160))
        streams = [(os.POSIX_SPAWN_OPEN, fd, os.ttyname(inner), os.O_RDWR, 0) for fd in range(3)]
        command, environment = [BINARY, *arguments], dict(os.environ)
        start, seen = time.perf_counter(), b""
        self.pid = os.posix_spawn(BINARY, command, environment, file_actions=streams, setsid=True)
        os.close(inner)
        while text not in seen:
            seen += os.read(self.terminal, 1 << 16)
        self.first_frame, self.first_frame_bytes = since(start), len(seen)

    def __enter__(self) -> Explorer:
        return self

    def __exit__(self, *_: object) -> None:
        os.kill(self.pid, signal.SIGKILL)
        os.waitpid(self.pid, 0)
        os.close(self.terminal)

    def drain(self, quiet: float) -> int:
        """Counts the bytes that come until there have been none for `quiet` seconds."""
        count = 0
        while select.select([self.terminal], [], [], quiet)[0]:
            count += len(os.read(self.terminal, 1 << 16))
        return count

    def settle(self) -> None:
        """Waits until nothing is worked out behind the frames."""
        before = -1.0
        while self.drain(0.1) or before + 1 < self.processor_time():
            before = self.processor_time()

    def press(self, key: str) -> float:
        """From the key to its frame, which the explorer writes in one piece."""
        self.drain(0.01)
        start = time.perf_counter()
        os.write(self.terminal, key.encode())
        select.select([self.terminal], [], [])
        return since(start)

    def peak_megabytes(self) -> float:
        return peak_of(self.pid)

    def processor_time(self) -> float:
        # Linux's name for the processor clock of another process.
        return 1000 * time.clock_gettime(~self.pid << 3 | 2)
