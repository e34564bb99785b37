"""The trusted side's handle on the warm template, from which confined processes are forked."""

import atexit
import contextlib
import multiprocessing.connection
import os
import site
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from autograder.errors import LinmodError
from autograder.sandbox import scratch
from autograder.sandbox.forking import FORK_SETTINGS
from autograder.sandbox.libraries import named_in

GONE = "The template process has died."


class SandboxFailed(Exception):
    """Our fault or the machine's, and not the student's."""


def no_room(error: OSError) -> LinmodError:
    return LinmodError(
        f"The temporary folder cannot be written: {error}. Make room, or set TMPDIR."
    )


class Template:
    """Starts at once and warms up in the background.

    It watches a pipe that only this process holds, so it ends its children and removes its folder
    however this process ends.
    """

    def __init__(self, user: int | None = None) -> None:
        """With `user`, code runs under that id, and the kernel's other guards become optional."""
        try:
            self.folder = Path(tempfile.mkdtemp(prefix="linmod-")).resolve()
        except OSError as error:
            raise no_room(error) from error
        if user is not None:
            self.folder.chmod(0o711)
        self._requests, far = socket.socketpair()
        self._problem: str | None = None
        self._lock = threading.Lock()
        arguments = [str(self.folder), str(far.fileno()), "" if user is None else str(user)]
        with far:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-s", "-m", "autograder.sandbox.confined", *arguments],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                pass_fds=[far.fileno()],
                cwd=self.folder,
                env=_environment() | {"TMPDIR": str(self.folder)},
                # Out of reach of Ctrl-C, and with no terminal for a student to type into.
                start_new_session=True,
            )
        self.pid = self._process.pid
        assert self._process.stdin and self._process.stdout
        self._lifeline, self._verdict = self._process.stdin, self._process.stdout
        os.register_at_fork(after_in_child=self._lifeline.close)

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def wait(self) -> None:
        """Return once the template is warm and has proved that it can confine."""
        with self._lock:
            if self._problem is None:
                said = self._verdict.read().decode(errors="replace").strip()
                self._problem = "" if said.endswith("ready") else said[-2000:] or "It was killed."
        if self._problem:
            raise LinmodError(
                f"Students' code cannot be confined here, so none was run. {self._problem}"
            )

    def expect(self, sources: Iterable[str]) -> None:
        """Have it load the libraries that this code names, while we do something else."""
        # A template that has died is reported by `wait`.
        with contextlib.suppress(OSError):
            self._requests.send(bytes([named_in(sources)]))

    def fork(self, libraries: int, *files: socket.socket | IO[bytes], reply: socket.socket) -> None:
        """Ask for a confined process that has these files, and wait until `reply` can be read.

        Any process may ask.
        """
        try:
            socket.send_fds(self._requests, [bytes([libraries])], [f.fileno() for f in files])
        except OSError as error:
            raise SandboxFailed(GONE) from error
        # The template writes nothing to the requests, which wake us only by its death.
        if reply not in multiprocessing.connection.wait([reply, self._requests]):
            raise SandboxFailed(GONE)

    def close(self) -> None:
        if self._problem is None:
            # Still warming up: it has no children, and would not look at the pipe for a while.
            self._process.kill()
        self._lifeline.close()
        self._process.wait()
        self._verdict.close()
        self._requests.close()
        if self.folder.exists():
            scratch.remove(self.folder)


_shared: Template | None = None
_starting = threading.Lock()


def shared_template() -> Template:
    """This process's template. Call it early, and the warm-up overlaps whatever comes next."""
    global _shared
    with _starting:
        if _shared is None or not _shared.alive:
            _shared = Template()
            atexit.register(_shared.close)
        return _shared


def _environment() -> dict[str, str]:
    found_here = [*filter(_holds_libraries, sys.path), str(Path(__file__).parents[2])]
    # The first two find Matplotlib's list of fonts, which takes seconds to make again.
    kept = ("HOME", "XDG_CACHE_HOME", "LD_LIBRARY_PATH")
    return {
        **{name: os.environ[name] for name in kept if name in os.environ},
        **FORK_SETTINGS,
        "JOBLIB_MULTIPROCESSING": "0",
        "MALLOC_ARENA_MAX": "1",
        "MATPLOTLIBRC": os.devnull,
        "MPLBACKEND": "agg",
        "PYTHONBREAKPOINT": "0",
        "PYTHONHASHSEED": "0",
        "PYTHONPATH": os.pathsep.join(
            path for path in found_here if path not in site.getsitepackages()
        ),
        "PYTHONUTF8": "1",
    }


def _holds_libraries(entry: str) -> bool:
    return Path(entry).is_absolute() and any(Path(entry).glob("*.dist-info"))
