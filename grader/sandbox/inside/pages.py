"""Keeping the warm parent in huge pages. A fork then copies and drops far fewer page tables."""

from contextlib import suppress
from pathlib import Path

from grader.sandbox.kernel import call

MADV_COLLAPSE = 25
HUGE_PAGE = 2 << 20


def gather() -> None:
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, rights, _, _, inode, *_ = line.split()
        start, end = (int(address, 16) for address in span.split(b"-"))
        if rights == b"rw-p" and inode == b"0":
            for page in range(start + -start % HUGE_PAGE, end - HUGE_PAGE + 1, HUGE_PAGE):
                with suppress(OSError):  # it is untouched, or the host has none to give
                    call("madvise", page, HUGE_PAGE, MADV_COLLAPSE)
