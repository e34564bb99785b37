"""The confined end of the connection to the trusted side."""

import contextlib
import os
import pickle
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from autograder.sandbox import protocol, scratch
from autograder.sandbox.faults import OUT_OF_MEMORY


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._incoming = os.fdopen(descriptor, "rb")

    def send(self, report: protocol.Report, raw: bytes | bytearray = b"") -> None:
        data = memoryview(protocol.frame(msgspec.msgpack.encode(report), raw))
        while data:
            data = data[os.write(self._descriptor, data) :]

    @contextlib.contextmanager
    def owning_failures(self) -> Iterator[None]:
        """An exception in our own code ends the run as our fault, not as the student's."""
        try:
            yield
        except MemoryError:
            os._exit(protocol.EXITS[OUT_OF_MEMORY])
        except Exception as error:
            self.mind_the_disk(repr(error))
            self._give_up(traceback.format_exc()[-500:])

    def mind_the_disk(self, error: str) -> None:
        """End the run as our fault, if a full disk explains this error."""
        if scratch.disk_is_full(Path(), error):
            self._give_up(scratch.DISK_FULL)

    def _give_up(self, problem: str) -> NoReturn:
        try:
            self.send(protocol.Broken(protocol.clip(problem)))
        finally:
            os._exit(1)

    def receive(self) -> Any:
        if not (header := self._incoming.read(protocol.HEADER.size)):
            os._exit(0)
        size, _ = protocol.HEADER.unpack(header)
        return pickle.loads(self._incoming.read(size))
