"""The socket to the engine: JSON objects, each after its length."""

import json
import socket
from typing import Any

from pydantic_core import PydanticSerializationError, from_json, to_json

Frame = dict[str, Any]

VERSIONS = [2, 2]


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self._socket, self._reader = connection, connection.makefile("rb")
        self._waiting: list[bytes] = []

    def put(self, frame: Frame) -> None:
        """The frame goes with the next that is sent."""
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
        """Raises EOFError once the engine has closed its end."""
        length = int.from_bytes(self._reader.read(4))
        body = self._reader.read(length)
        if not body or len(body) < length:
            raise EOFError
        frame: Frame = from_json(body)
        return frame

    def greet(self, hello: Frame) -> None:
        self.send({"type": "hello", "versions": VERSIONS, **hello})
        self.receive()

    def close(self) -> None:
        self._reader.close()
        self._socket.close()
