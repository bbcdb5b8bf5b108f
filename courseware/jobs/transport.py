"""The embedded broker: kombu's filesystem transport, with messages that appear whole."""

import os
import time
import uuid
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

MAX_WAITING = 64  # every message says the same, so more than one for each worker adds nothing


class Channel(filesystem.Channel):
    def _put(self, queue: str, message: Any, **kwargs: Any) -> None:  # type: ignore[override]
        folder = Path(self.data_folder_out)
        if self._size(queue) < MAX_WAITING:
            name = f"{time.time_ns()}_{uuid.uuid4().hex}"
            draft = folder / f"{name}.draft"
            draft.write_text(dumps(message))
            draft.rename(folder / f"{name}.{queue}.msg")

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        for name in sorted(os.listdir(self.data_folder_in)):  # noqa: PTH208
            if name.endswith(f".{queue}.msg"):
                message = Path(self.data_folder_in, name)
                try:
                    text = message.read_text()
                    message.unlink()  # only one reader succeeds
                    return loads(text)
                except FileNotFoundError, ValueError:  # taken, or cut short by a power loss
                    continue
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
