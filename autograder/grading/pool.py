"""Forked workers that take one task at a time.

The standard pools read every task ahead or lose them all when one worker dies, and their workers
outlive a parent that is killed.
"""

import gc
import multiprocessing
import os
import signal
from collections.abc import Callable, Iterator, Sequence
from multiprocessing.connection import Connection, wait
from typing import Any, TypeVar

from threadpoolctl import threadpool_limits

Key = TypeVar("Key")
Task = TypeVar("Task")
Done = TypeVar("Done")


def in_workers(
    do: Callable[[Task], Done], tasks: Iterator[tuple[Key, Task]], workers: int, lost: Done
) -> Iterator[tuple[Key, Done]]:
    """Yield `do(task)` for each task as it finishes, or `lost` if its worker died."""
    # Forked, because a homework holds functions that cannot be pickled.
    context = multiprocessing.get_context("fork")
    processes: dict[Connection, multiprocessing.process.BaseProcess] = {}
    busy: dict[Connection, Key] = {}

    def assign(key: Key, task: Task) -> None:
        pipe = next((pipe for pipe in processes if pipe not in busy), None)
        if pipe is None:
            pipe, far = context.Pipe()
            process = context.Process(target=_work, args=(do, far, [pipe, *processes]), daemon=True)
            process.start()
            far.close()
            processes[pipe] = process
        busy[pipe] = key
        try:
            pipe.send(task)
        except OSError:
            processes[pipe].kill()

    def dismiss(pipe: Connection) -> None:
        process = processes.pop(pipe)
        process.kill()
        process.join()
        pipe.close()

    def collect() -> tuple[Key, Done]:
        pipe: Any = wait(list(busy))[0]
        key = busy.pop(pipe)
        try:
            return key, pipe.recv()
        except (EOFError, OSError):
            dismiss(pipe)
            return key, lost

    try:
        for key, task in tasks:
            # The free worker gets its next task before the caller gets the last one's result.
            finished = [collect()] if len(busy) == workers else []
            assign(key, task)
            yield from finished
        while busy:
            yield collect()
    finally:
        for pipe in list(processes):
            dismiss(pipe)


def _work(do: Callable[[Any], Any], pipe: Connection, others: Sequence[Connection]) -> None:
    # The parent decides what Ctrl-C means, and its end of the pipe closing says that it is gone.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for other in others:
        other.close()
    gc.freeze()
    # Idle BLAS threads spin, on the cores of the other workers. The variable is for late imports.
    threadpool_limits(1)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    try:
        while True:
            pipe.send(do(pipe.recv()))
    except (EOFError, OSError):
        return
