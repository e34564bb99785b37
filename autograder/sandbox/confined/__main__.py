"""The template: load the libraries once, then fork a confined process for each request.

Arguments: its folder, the descriptor that requests come on, and a user id or nothing.
"""

import contextlib
import gc
import os
import selectors
import signal
import socket
import sys
import traceback
from pathlib import Path
from typing import NoReturn

# Collections during the imports free nothing, and slow the warm-up.
gc.disable()

from autograder.sandbox.confined import files  # noqa: E402

files.search_by_name()

from autograder.sandbox import libraries, scratch  # noqa: E402
from autograder.sandbox.confined import preload, session  # noqa: E402
from autograder.sandbox.confined.shell import Shell  # noqa: E402
from autograder.sandbox.confined.walls import CannotConfine, Walls  # noqa: E402


def main(folder: Path, requests: socket.socket, user: int | None) -> None:
    shell = Shell(folder)
    walls = Walls(folder, user)
    walls.prove()
    preload.load(shell, "numpy")
    print("ready", flush=True)
    nowhere = os.open(os.devnull, os.O_RDWR)
    lifeline = os.dup(0)
    for standard in (0, 1, 2):
        os.dup2(nowhere, standard)

    children: dict[int, int] = {}
    selector = selectors.PollSelector()
    selector.register(lifeline, selectors.EVENT_READ)
    selector.register(requests, selectors.EVENT_READ)
    try:
        while True:
            for key, _ in selector.select():
                if key.fd == lifeline:
                    return
                if key.fd in children:
                    _tell(key.fd, _end(children.pop(key.fd)))
                    selector.unregister(key.fd)
                    os.close(key.fd)
                    continue
                asked, descriptors, _, _ = socket.recv_fds(requests, 1, 3)
                if not asked:
                    return
                for library in libraries.requested(asked[0]):
                    preload.load(shell, library)
                leash, channel, progress = descriptors
                held = [lifeline, nowhere, requests.fileno(), leash, *children]
                # A child is not reaped until its leash is let go, so its id stays its own.
                children[leash] = pid = os.fork() or _child(shell, walls, channel, progress, held)
                os.close(channel)
                os.close(progress)
                selector.register(leash, selectors.EVENT_READ)
                _tell(leash, pid)
    finally:
        for pid in children.values():
            _end(pid)


def _child(shell: Shell, walls: Walls, channel: int, progress: int, held: list[int]) -> NoReturn:
    try:
        for descriptor in held:
            os.close(descriptor)
        gc.enable()
        session.serve(shell, walls, channel, progress)
    finally:
        os._exit(1)


def _end(pid: int) -> int:
    os.kill(pid, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _tell(leash: int, number: int) -> None:
    # Whoever asked may have been killed since.
    with contextlib.suppress(OSError):
        os.write(leash, number.to_bytes(4, signed=True))


if __name__ == "__main__":
    root, descriptor, user_id = sys.argv[1:]
    del sys.argv[1:]
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        main(Path(root), socket.socket(fileno=int(descriptor)), int(user_id) if user_id else None)
    except CannotConfine as error:
        print(error, flush=True)
    except Exception:
        traceback.print_exc()
    finally:
        scratch.remove(Path(root))
        # Taking the libraries apart would keep the grader waiting.
        os._exit(0)
