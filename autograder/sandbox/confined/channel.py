"""The confined end of the connection to the trusted side."""

import os
import pickle
from typing import Any

import msgspec

from autograder.sandbox import protocol


class Channel:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._incoming = os.fdopen(descriptor, "rb")

    def send(self, report: protocol.Report, raw: bytes | bytearray = b"") -> None:
        data = memoryview(protocol.frame(msgspec.msgpack.encode(report), raw))
        while data:
            data = data[os.write(self._descriptor, data) :]

    def receive(self) -> Any:
        if not (header := self._incoming.read(protocol.HEADER.size)):
            os._exit(0)
        size, _ = protocol.HEADER.unpack(header)
        return pickle.loads(self._incoming.read(size))
