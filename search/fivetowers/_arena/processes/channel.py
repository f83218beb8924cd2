"""Messages between two processes. A quick bot's move costs little more than its round trip."""

import io
import os
import pickle
import select
import socket
from typing import Any, Self

PICKLED = pickle.PROTO[0]  # the first byte of a pickle, and of no other message
_LENGTH_BYTES = 8
_USUAL_BYTES, _MOST_BYTES = 2**12, 2**20


class Channel:
    """The two ends take turns, so only one message is ever on its way."""

    def __init__(self, reader: io.RawIOBase, writer: io.RawIOBase) -> None:
        self._reader, self._writer = reader, writer
        self._read: Any = self._read_attentively if os.name == "nt" else reader.read

    @classmethod
    def of_pipes(cls, reading: int, writing: int) -> Self:
        """They are quicker than sockets."""
        for descriptor in (reading, writing):
            os.set_inheritable(descriptor, False)
        return cls(io.FileIO(reading), io.FileIO(writing, "w"))

    @classmethod
    def of_socket(cls, connection: socket.socket) -> Self:
        """The connection stays open until the channel is closed too."""
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return cls(connection.makefile("rb", 0), connection.makefile("wb", 0))

    def send(self, content: bytes) -> None:
        rest: Any = len(content).to_bytes(_LENGTH_BYTES) + content
        while (written := self._writer.write(rest)) < len(rest):
            rest = memoryview(rest)[written:]

    def receive(self) -> bytes:
        """Raises ConnectionError once the other end has gone."""
        first: bytes = self._read(_USUAL_BYTES)
        if len(first) == _LENGTH_BYTES + int.from_bytes(first[:_LENGTH_BYTES]):
            return first[_LENGTH_BYTES:]
        content = bytearray(first)
        while lacking := _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES]) - len(content):
            if not (more := self._read(min(lacking, _MOST_BYTES))):
                raise ConnectionResetError
            content += more
        return bytes(content[_LENGTH_BYTES:])

    def close(self) -> None:
        self._reader.close()
        self._writer.close()

    def _read_attentively(self, most: int) -> bytes | None:
        """On Windows, a wait with no timeout is deaf to Ctrl-C."""
        while not select.select([self._reader], [], [], 0.2)[0]:
            pass
        return self._reader.read(most)
