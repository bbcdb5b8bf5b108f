"""What a transfer's page says."""

from collections.abc import Iterable, Mapping
from typing import Any

from courseware.editing.models import Transfer
from courseware.storable import storable

Line = tuple[str, str]  # and its detail


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def report(
    transfer: Transfer,
    state: Transfer.State,
    summary: str,
    lists: Mapping[str, Iterable[Line]] | None = None,
    **fields: Any,
) -> None:
    """Call it in the transaction that ends the job."""
    shown = [(title, list(lines)) for title, lines in (lists or {}).items()]
    told = storable({"summary": summary, "lists": shown})
    Transfer.objects.filter(id=transfer.id).update(state=state, report=told, **fields)
