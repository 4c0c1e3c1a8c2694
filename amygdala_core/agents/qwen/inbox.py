"""The socket on which a running Qwen Code takes messages from its own hooks. A message starts a turn."""

import json
import socket
import uuid

from amygdala_core.model.errors import AmygdalaError
from amygdala_core.model.event import Event

_ADDRESS, _TOKEN = "QWEN_CODE_MESSAGING_SOCKET", "QWEN_CODE_MESSAGING_TOKEN"
_SECONDS = 10  # less than the silence after which the hook asks again


def is_open(stop: Event) -> bool:
    return bool(stop.env.get(_ADDRESS) and stop.env.get(_TOKEN))


def send(stop: Event, words: str) -> None:
    """Qwen Code marks the words as not the user's, and drops them if it has moved to another conversation."""
    message = {"msgId": str(uuid.uuid4()), "toSessionId": stop.conversation, "priority": "next"}
    frames = (
        {"msgV": 1, "type": "auth", "token": stop.env[_TOKEN]},
        {"msgV": 1, "type": "user", **message, "message": {"role": "user", "content": words}},
    )
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(_SECONDS)
            connection.connect(stop.env[_ADDRESS])
            connection.sendall("".join(f"{json.dumps(frame)}\n" for frame in frames).encode())
            connection.shutdown(socket.SHUT_WR)
            connection.recv(1)  # it closes once it has read them
    except OSError as error:
        raise AmygdalaError("conflict", f"Qwen Code took no message: {error}") from None
