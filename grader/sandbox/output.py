"""Keeps the start and the end of what a run prints."""

KEPT_BYTES = 32_768  # at each end
FLOOD_BYTES = 32 << 20


class Output:
    def __init__(self) -> None:
        self._head = b""
        self._tail = b""
        self._total = 0
        self._text: str | None = None

    @property
    def flooded(self) -> bool:
        return self._total > FLOOD_BYTES

    def add(self, data: bytes) -> None:
        self._total += len(data)
        if self._text is None:
            room = KEPT_BYTES - len(self._head)
            self._head += data[:room]
            self._tail = (self._tail + data[room:])[-KEPT_BYTES:]

    def cut(self) -> str:
        """The text so far. Nothing added afterwards changes it, not even its count of bytes."""
        if self._text is None:
            lost = self._total - len(self._head) - len(self._tail)
            gap = f"\n[{lost:,} bytes of output left out]\n".encode() if lost else b""
            text = (self._head + gap + self._tail).decode(errors="replace")
            self._text = text.replace("\0", "\ufffd")  # PostgreSQL cannot store NUL
        return self._text
