"""Forked workers that take one task at a time.

The standard pools read every task ahead or lose them all when one worker dies, and their workers
outlive a parent that is killed.
"""

import gc
import multiprocessing
import os
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, Generic, TypeVar

from threadpoolctl import threadpool_limits

from autograder.sandbox.forking import FORK_SETTINGS

Key = TypeVar("Key")
Task = TypeVar("Task")
Done = TypeVar("Done")

SLOW = 2.0
"""Seconds after which a task is no longer waited for."""
VERY_SLOW = 6.0
"""Seconds after which it is worth telling of. Loading a library on a busy machine takes less."""


class Pool(Generic[Task, Done]):
    """`do(task)` in a worker, or `lost` if the worker dies. A slow task frees a `spare` worker."""

    def __init__(self, do: Callable[[Task], Done], lost: Done, workers: int, spare: int) -> None:
        self._do, self._lost, self._workers, self._spare = do, lost, workers, spare
        self._processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
        self._busy: dict[Connection, tuple[Any, float]] = {}
        """Each task's key, and when it began."""

    def map(
        self, tasks: Iterator[tuple[Key, Task]], only_slow_left: Callable[[list[Key]], None]
    ) -> Iterator[tuple[Key, Done]]:
        """Yields results as they come. `only_slow_left` hears if some lag far behind the rest."""
        count = 0
        try:
            for key, task in tasks:
                count += 1
                finished = []
                while len(self._busy) >= self._workers + min(self._older_than(SLOW), self._spare):
                    finished += self._collect()
                # The free worker gets its next task before the caller gets the last one's result.
                self._assign(key, task)
                yield from finished
            while self._older_than(VERY_SLOW) < len(self._busy):
                yield from self._collect()
            if 0 < len(self._busy) < count:
                only_slow_left([key for key, _ in self._busy.values()])
            while self._busy:
                yield from self._collect()
        finally:
            for pipe in list(self._processes):
                self._dismiss(pipe)

    def _older_than(self, seconds: float) -> int:
        return sum(time.monotonic() - began >= seconds for _, began in self._busy.values())

    def _assign(self, key: object, task: Task) -> None:
        pipe = next((pipe for pipe in self._processes if pipe not in self._busy), None)
        if pipe is None:
            # Forked, because a homework holds functions that cannot be pickled.
            context = multiprocessing.get_context("fork")
            pipe, far = context.Pipe()
            arguments = self._do, far, [pipe, *self._processes]
            self._processes[pipe] = context.Process(target=_work, args=arguments, daemon=True)
            self._processes[pipe].start()
            far.close()
        self._busy[pipe] = key, time.monotonic()
        try:
            pipe.send(task)
        except OSError:
            self._processes[pipe].kill()

    def _collect(self) -> list[tuple[Any, Done]]:
        """One result, or none if it is time to see whether a task has turned slow."""
        ready: list[Any] = wait(list(self._busy), SLOW / 10)
        for pipe in ready[:1]:
            key, _ = self._busy.pop(pipe)
            try:
                return [(key, pipe.recv())]
            except (EOFError, OSError):
                self._dismiss(pipe)
                return [(key, self._lost)]
        return []

    def _dismiss(self, pipe: Connection) -> None:
        process = self._processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()


def _work(do: Callable[[Any], Any], pipe: Connection, others: Sequence[Connection]) -> None:
    # The parent decides what Ctrl-C means, and its end of the pipe closing says that it is gone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in others:
        other.close()
    gc.freeze()
    # Idle BLAS threads spin, on the cores of the other workers. The settings are for late imports.
    threadpool_limits(1)
    os.environ.update(FORK_SETTINGS)
    try:
        while True:
            pipe.send(do(pipe.recv()))
    except (EOFError, OSError):
        return
