"""Can this machine confine code? A real run, set up as a worker's is, tries to get out."""

import tempfile
from collections.abc import Iterator
from importlib.util import find_spec

from django.conf import settings

from courseware.config.doctor import disk
from courseware.config.doctor.findings import Finding, broken, cause, ok
from grader.sandbox import Sandbox, SandboxFailure, Walls

STANDING = {
    Walls.BOTH: "Landlock, namespaces and seccomp",
    Walls.LANDLOCK: "Landlock and seccomp, without namespaces",
    Walls.NAMESPACES: "namespaces and seccomp, without Landlock",
}


def check() -> Iterator[Finding]:
    try:
        with Sandbox(hidden=[settings.DATA_DIR]) as sandbox:
            walls = sandbox.check()
    except SandboxFailure as error:
        yield broken(
            f"{cause(error)}.",
            "Model tasks can't be graded on this machine until that is mended; quizzes and exams "
            "work. docs/security.md says what the sandbox needs.",
        )
        return
    yield ok(f"A test run was confined by {STANDING[walls]}.")
    yield disk.room(tempfile.gettempdir(), "Free some, or point TMPDIR at a larger disk.")
    for name in settings.EXTRA_LIBRARIES:
        if not find_spec(name.partition(".")[0]):
            yield broken(
                f"The library {name} is not installed.",
                "Install it in Heldout's environment, or take it out of HELDOUT_LIBRARIES.",
            )
