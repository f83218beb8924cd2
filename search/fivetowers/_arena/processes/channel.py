"""Pickled messages over a socket. A quick bot's move costs little more than its round trip."""

import os
import pickle
import select
import socket
from typing import Any

_LENGTH_BYTES = 8
_USUAL_BYTES = 4096


class Channel:
    """The two ends take turns, so only one message is ever on its way."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        if connection.family == socket.AF_INET:
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def send(self, message: object) -> None:
        content = pickle.dumps(message)
        self.socket.sendall(len(content).to_bytes(_LENGTH_BYTES) + content)

    def receive(self) -> Any:
        """Raises ConnectionError once the other end has gone."""
        content, wanted = bytearray(), _LENGTH_BYTES
        while len(content) < wanted:
            while os.name == "nt" and not select.select([self.socket], [], [], 0.2)[0]:
                pass  # there, a wait with no timeout is deaf to Ctrl-C
            if not (more := self.socket.recv(max(wanted - len(content), _USUAL_BYTES))):
                raise ConnectionResetError
            content += more
            wanted = _LENGTH_BYTES + int.from_bytes(content[:_LENGTH_BYTES])
        return pickle.loads(content[_LENGTH_BYTES:])
