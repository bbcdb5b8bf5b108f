"""What a regrade changes, in words for the instructor who is to decide on it."""

from dataclasses import dataclass, field

from courseware.attempts.models import Slot
from courseware.bank.models import TaskVersion, Variant
from courseware.regrading import keys
from courseware.regrading.models import Regrade
from grader import questions
from grader.questions.quoting import literal
from grader.scoring.catalogue import METRICS


@dataclass(frozen=True)
class Description:
    changes: list[tuple[str, str, str]] = field(default_factory=list)  # what, and Markdown twice
    notes: list[str] = field(default_factory=list)


def _of_variant(variant: questions.Variant) -> dict[str, str]:
    facts: dict[str, str] = {}
    for number, section in enumerate(questions.solution(variant, 0).sections):
        part = f" of part {number}" if number else ""
        facts |= {f"Key{part}": section.key, f"Explanation{part}": section.explanation}
    return facts


def _of_version(version: TaskVersion) -> dict[str, str]:
    task = version.card.task
    limits = task.thresholds
    return {
        "Metrics": ", ".join(METRICS[key].label for key in task.metrics),
        "Positive class": literal(task.positive or ""),
        "Marks from nothing to full": (
            f"{limits.zero:g} to {limits.full:g}" if limits else "Baseline to reference"
        ),
        "Limits": f"{task.limits.seconds:g} s, {task.limits.memory_mb} MB",
    }


def _differences(old: dict[str, str], new: dict[str, str]) -> list[tuple[str, str, str]]:
    return [(what, old[what], new[what]) for what in old if old[what] != new[what]]


def _task(old: TaskVersion, new: TaskVersion) -> Description:
    files = sorted({path for path, _ in old.sources.items() ^ new.sources.items()})
    notes = [f"Files that differ: {', '.join(files) or 'none'}."]
    if old.downloads.get("train.csv") != new.downloads.get("train.csv"):
        notes.append("The training data that students download changes too.")
    notes += [finding["message"] for finding in new.findings]
    return Description(_differences(_of_version(old), _of_version(new)), notes)


def _key(regrade: Regrade, change: Regrade) -> Description:
    assert change.base
    assert change.corrected
    old, new = _of_variant(change.base.parsed), _of_variant(questions.load(change.corrected))
    if regrade.undoes:
        old, new = new, old
    if not keys.changes_bank(regrade):
        notes = ["The question has been edited since, so later attempts are not affected."]
        return Description(_differences(old, new), notes)
    notes = ["Later attempts, in any assessment, get this key."]
    kept = [what for what in old if what.startswith("Explanation") and old[what] == new[what] != ""]
    if kept and not regrade.undoes:
        notes.append("The explanation stays as it was. Edit the question if it no longer fits.")
    variants = Variant.objects.filter(version__question=regrade.question_id)
    dealt = Slot.objects.filter(variant__in=variants).values("attempt__assessment")
    others = regrade.course.assessments.filter(id__in=dealt).exclude(id=regrade.assessment_id or 0)
    if titles := ", ".join(others.values_list("title", flat=True)):
        notes.append(f"Answers in {titles} keep their marks until you regrade them there.")
    return Description(_differences(old, new), notes)


def describe(regrade: Regrade) -> Description:
    if regrade.task_current and regrade.target:
        return _task(regrade.task_current, regrade.target)
    if regrade.action == Regrade.Action.KEY:
        return _key(regrade, regrade.undoes or regrade)
    if regrade.action == Regrade.Action.LATEST:
        back = "Answers go back to the version that they had. Later attempts still get the latest."
        return Description(notes=[back] if regrade.undoes else [])
    dropped = "It counts for nobody, in later attempts too. The other questions share its points."
    return Description(notes=["It counts again." if regrade.undoes else dropped])
