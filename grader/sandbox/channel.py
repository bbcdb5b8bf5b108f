"""The confined function's end of its conversation with the supervisor."""

import struct
from typing import BinaryIO

HEADER = struct.Struct("!Q")  # each message follows its length


class Channel:
    def __init__(self, incoming: BinaryIO, outgoing: BinaryIO) -> None:
        self._incoming = incoming
        self._outgoing = outgoing

    def send(self, message: bytes) -> None:
        self._outgoing.write(HEADER.pack(len(message)))
        self._outgoing.write(message)
        self._outgoing.flush()

    def receive(self) -> bytes:
        (size,) = HEADER.unpack(self._read(HEADER.size))
        return self._read(size)

    def _read(self, size: int) -> bytes:
        data = self._incoming.read(size)
        if len(data) < size:
            raise EOFError("the supervisor has gone")
        return data
