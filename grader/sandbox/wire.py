"""Packets between our own processes. Confined code never holds a socket that carries them."""

import json
import socket
from array import array
from collections.abc import Sequence
from typing import Any

from grader.sandbox.errors import SandboxFailure, Unavailable

MAX_PACKET = 32_768
MAX_DESCRIPTORS = 8


def pair() -> tuple[socket.socket, socket.socket]:
    return socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)


def tell(line: socket.socket, descriptors: Sequence[int] = (), **fields: object) -> None:
    rights = array("i", descriptors)
    extra = [(socket.SOL_SOCKET, socket.SCM_RIGHTS, rights)] if rights else []
    line.sendmsg([json.dumps(fields).encode()], extra, socket.MSG_NOSIGNAL)


def failure(error: BaseException) -> dict[str, Any]:
    """The fields that make `hear` raise at the other end."""
    if isinstance(error, Unavailable):
        return {"unavailable": error.reason}
    return {"failed": f"{type(error).__name__}: {error}"[:2000]}


def hear(line: socket.socket, seconds: float | None) -> tuple[dict[str, Any], list[int]]:
    """The next packet and its descriptors. Raises EOFError when the other end has gone."""
    line.settimeout(seconds)
    packet, descriptors, _, _ = socket.recv_fds(line, MAX_PACKET, MAX_DESCRIPTORS)
    if not packet:
        raise EOFError("the other process has gone")
    fields = json.loads(packet)
    if "unavailable" in fields:
        raise Unavailable(fields["unavailable"])
    if "failed" in fields:
        raise SandboxFailure(f"The sandbox could not start: {fields['failed']}")
    return fields, descriptors
