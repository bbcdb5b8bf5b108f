"""The state of the site in a sentence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from courseware.operations.waits import in_words
from courseware.operations.workers import Sandbox, Worker

BEHIND_SECONDS = 60


@dataclass(frozen=True)
class Finding:
    tone: str
    title: str
    advice: str


WELL = Finding("good", "All is well", "Workers are running, and grading is keeping up.")


def _of_workers(alive: Sequence[Worker]) -> Iterator[Finding]:
    if not alive:
        advice = "Answers and submissions are kept, but nothing is graded. Start heldout worker."
        yield Finding("bad", "No worker is running", advice)
    if broken := sorted({each.host for each in alive if each.sandbox is Sandbox.BROKEN}):
        advice = "Submitted code can't be graded there. Run heldout doctor on that host."
        yield Finding("bad", f"The sandbox does not work on {', '.join(broken)}", advice)
    if any(each.broker_problem for each in alive):
        advice = "Nothing is lost, but a job may start a second late. Run heldout doctor."
        yield Finding("warn", "The broker is not answering", advice)
    if len({each.version for each in alive}) > 1:
        yield Finding("warn", "Workers run different versions", "Upgrade the older ones.")


def findings(alive: Sequence[Worker], oldest: float | None, failed: int) -> list[Finding]:
    """The worst first. `failed` counts the jobs given up in the last hour."""
    found = list(_of_workers(alive))
    if alive and oldest and oldest > BEHIND_SECONDS:
        advice = f"A job has waited {in_words(oldest)}. Add workers or slots if this goes on."
        found.append(Finding("warn", "Grading is falling behind", advice))
    if failed:
        title = f"{failed:,} job{'s' * (failed > 1)} failed in the last hour"
        found.append(Finding("warn", title, "The causes are listed below."))
    return found or [WELL]


def for_staff(alive: Sequence[Worker], oldest: float | None) -> Finding:
    """`oldest` is the longest present wait in their own course."""
    kept = "Every submission is kept, and counts from when it was sent."
    if all(each.sandbox is Sandbox.BROKEN for each in alive):
        return Finding("bad", "Grading has stopped", f"{kept} Tell the site's administrator.")
    if oldest and oldest > BEHIND_SECONDS:
        advice = f"{kept} Tell the site's administrator if this goes on."
        return Finding("warn", "Grading is falling behind", advice)
    return Finding("good", "Grading is keeping up", "Nothing in the queue is over a minute old.")
