"""A category's path, and the way Moodle writes one."""

import re
from collections.abc import Iterable

from grader.authoring.banks.bank import BankError
from grader.authoring.banks.limits import MAX_CATEGORY
from grader.authoring.banks.text.plain import one_line


def path(names: Iterable[str]) -> tuple[str, ...]:
    names = list(names)
    if sum(map(len, names)) > MAX_CATEGORY:
        raise BankError(f"the path of one of its categories is over {MAX_CATEGORY:,} characters")
    return tuple(filter(None, (one_line(name, MAX_CATEGORY) for name in names)))


def from_moodle(written: str) -> tuple[str, ...]:
    """Two slashes are one within a name. The context and the "top" above it all are dropped."""
    rest = re.sub(r"^(?:\$\w+\$(?:/|$))?(?:top(?:/(?!/)|$))?", "", written.strip())
    return path(name.replace("//", "/") for name in re.split(r"(?<!/)/(?!/)", rest))


def to_moodle(names: Iterable[str]) -> str:
    # A space keeps a name's own slash apart from the one that parts it from the next.
    doubled = (re.sub(r"^(?=/)|(?<=/)$", " ", name.replace("/", "//")) for name in names)
    return "/".join(["$course$", "top", *doubled])
