"""The socket to the engine: JSON objects, each after its length."""

import json
import os
import socket
from collections import deque
from typing import Any, Self

from pydantic_core import PydanticSerializationError, from_json, to_json

Frame = dict[str, Any]

VERSIONS = [3, 3]
_READ_BYTES = 64 * 1024


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        # The app may have given every new socket a timeout.
        connection.settimeout(None)
        self._socket = connection
        self._waiting: list[bytes] = []
        self._unread = bytearray()
        self._received: deque[Frame] = deque()

    @classmethod
    def connect(cls, address: str) -> Self:
        """Connects to the engine.

        No child inherits the socket: Python closes it on exec, and this closes it in a fork.
        """
        channel = cls(socket.socket(socket.AF_UNIX))
        channel._socket.connect("\0" + address[1:] if address.startswith("@") else address)
        os.register_at_fork(after_in_child=channel.close)
        return channel

    def put(self, frame: Frame) -> None:
        """Buffers a frame until the next flush."""
        try:
            body = to_json(frame)
        except PydanticSerializationError:
            # What a program prints or raises can hold half of a surrogate pair.
            body = json.dumps(frame, ensure_ascii=False).encode(errors="replace")
        self._waiting.append(len(body).to_bytes(4) + body)

    def send(self, frame: Frame) -> None:
        self.put(frame)
        self.flush()

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        self._socket.sendall(b"".join(waiting))

    def receive(self) -> Frame:
        """Returns the next frame. Raises EOFError once the engine has closed its end."""
        while not self._received:
            self._read()
        return self._received.popleft()

    def receive_all(self) -> list[Frame]:
        """Returns the next frame, and those that arrived with it."""
        frames = [self.receive(), *self._received]
        self._received.clear()
        return frames

    def _read(self) -> None:
        if not (more := self._socket.recv(_READ_BYTES)):
            raise EOFError
        unread = self._unread
        unread += more
        while (end := 4 + int.from_bytes(unread[:4])) <= len(unread):
            self._received.append(from_json(unread[4:end]))
            del unread[:end]

    def greet(self, hello: Frame) -> Frame:
        """Says hello, and returns the engine's welcome."""
        self.send({"type": "hello", "versions": VERSIONS, **hello})
        return self.receive()

    def close(self) -> None:
        self._socket.close()
