"""Sharing questions out among draws whose topics overlap, so that none appears twice."""

from collections import deque
from collections.abc import Hashable, Sequence


def share_out[T: Hashable](wants: Sequence[Sequence[T]]) -> list[T | None]:
    """For each place, one of its candidates, earlier ones preferred, or None if all are needed.

    When a place's candidates are all taken, an earlier place that has another gives way.
    """
    given: list[T | None] = [None] * len(wants)
    holder: dict[T, int] = {}
    for place in range(len(wants)):
        asker: dict[T, int] = {}
        queue: deque[int] = deque([place])
        free = None
        while queue and free is None:
            asking = queue.popleft()
            for candidate in wants[asking]:
                if candidate not in asker:
                    asker[candidate] = asking
                    if candidate not in holder:
                        free = candidate
                        break
                    queue.append(holder[candidate])
        while free is not None:
            taker = holder[free] = asker[free]
            given[taker], free = free, given[taker]
    return given
