"""Trying a task's settings: audit the data, choose a reference, and write the folder's files.

The standard models compete in a rehearsal, which is a task made from the training rows alone and
split by the same rule. So no hidden row has a say in the choice, and the winner has no luck on the
private rows that students would then have to match. All of them run in the sandbox.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from statistics import fmean

import pandas as pd

from grader.authoring.proposing import profiling, prompts, scripts
from grader.authoring.proposing.choices import Choices
from grader.authoring.proposing.folders import folder
from grader.authoring.proposing.outcome import Outcome, Tried
from grader.contract import AuthorError, Owner, Result, Status
from grader.datasets.dataset import Dataset
from grader.datasets.writing import write_csv
from grader.grading import Grader, Prepared
from grader.scoring.catalogue import METRICS

MOST_REHEARSED = 10_000  # rows
REPEAT_BELOW = 2_000  # rows, where one split is too noisy to choose by
REPEATS = 3
FREE_MARK = 0.3  # the most that the starter may earn unchanged, on public or on private rows

Progress = Callable[[float], None]


def _cleaned(frame: pd.DataFrame, choices: Choices) -> tuple[bytes, Outcome]:
    needed = [name for name in (choices.target, choices.split.group, choices.split.time) if name]
    whole = frame.drop(columns=list(choices.left_out)).dropna(subset=needed)
    kept = whole.drop_duplicates() if choices.drop_repeats else whole
    target = kept[choices.target]
    if target.dtype.kind == "f" and ((target % 1 == 0) & (target.abs() < 2**53)).all():
        kept = kept.astype({choices.target: "int64"})  # its gaps had made floats of it
    lost = Outcome(incomplete_rows=len(frame) - len(whole), repeated_rows=len(whole) - len(kept))
    return write_csv(kept), lost


def _graded(grader: Grader, prepared: Prepared, code: str) -> Result:
    result = grader.grade(prepared, "model.py", code.encode())
    if result.status.owner is Owner.PLATFORM:
        raise RuntimeError(result.report.message)
    return result


def _rehearsals(grader: Grader, choices: Choices, data: Dataset, seed: int) -> list[Prepared]:
    rows = pd.concat([data.train_features, data.train_labels], axis=1)
    if len(rows) > MOST_REHEARSED:
        timed = choices.split.time
        rows = rows.tail(MOST_REHEARSED) if timed else rows.sample(MOST_REHEARSED, random_state=0)
    usual = replace(choices, split=replace(choices.split, hidden=0.3, public=0.5))
    inner = folder("rehearsal", "Rehearsal", usual, write_csv(rows), {})
    repeats = REPEATS if len(rows) < REPEAT_BELOW and not choices.split.time else 1
    return [grader.prepare(inner, seed + n) for n in range(1, repeats + 1)]


def _tried(grader: Grader, rehearsals: list[Prepared], model: scripts.Model, code: str) -> Tried:
    scores = []
    for rehearsal in rehearsals:
        result = _graded(grader, rehearsal, code)
        if result.status is not Status.SCORED:
            return Tried(model.key, model.label, None, result.report.message)
        scores.append(result.metrics["hidden"][rehearsal.task.metrics[0]])
    return Tried(model.key, model.label, fmean(scores))


def _in_order(models: tuple[Tried, ...], choices: Choices) -> list[Tried]:
    """The best first, and the simpler of two equals."""
    wanted = [m for m in models if m.score is not None and choices.reference in ("", m.key)]
    return sorted(wanted, key=lambda model: METRICS[choices.metric].gain(0, model.score or 0))


class _Trial:
    """Keeps what is known so far, so that a fault is reported beside it."""

    def __init__(self, grader: Grader, frame: pd.DataFrame, choices: Choices, seed: int) -> None:
        self.grader, self.choices, self.seed = grader, choices, seed
        self.data, self.outcome = _cleaned(frame, choices)

    def _prepare(self, texts: Mapping[str, str], previous: Prepared | None = None) -> Prepared:
        made = folder("trial", "Trial", self.choices, self.data, texts)
        ready = self.grader.prepare(made, self.seed, previous)
        findings = tuple(found for found in ready.findings if found.code != "no_reference")
        self.outcome = replace(self.outcome, findings=findings, card=ready.card)
        return ready

    def _adopt(self, bare: Prepared, codes: Mapping[str, str]) -> Prepared | None:
        """The best model that also copes with all the training rows."""
        for model in _in_order(self.outcome.models, self.choices):
            result = _graded(self.grader, bare, codes[model.key])
            if result.status is Status.SCORED:
                self.outcome = replace(self.outcome, reference=model.key)
                return self._prepare({"reference.py": codes[model.key]}, bare)
            failed = replace(model, failure=f"On all the training rows: {result.report.message}")
            models = tuple(failed if each is model else each for each in self.outcome.models)
            self.outcome = replace(self.outcome, models=models)
        return None

    def run(self, progress: Progress) -> None:
        choices, bare = self.choices, self._prepare({})
        if any(finding.blocks for finding in self.outcome.findings):
            return
        progress(0.2)
        features = profiling.describe(bare.dataset.train_features).columns
        classes = bare.scorer.classes.known if bare.scorer.classes else 0
        rehearsals = _rehearsals(self.grader, choices, bare.dataset, self.seed)
        floor = fmean(each.scorer.anchors("hidden", None).baseline for each in rehearsals)
        standard, codes, tried = scripts.STANDARD[choices.kind], {}, []
        for model in standard:
            codes[model.key] = scripts.script(model, choices, features, classes)
            tried.append(_tried(self.grader, rehearsals, model, codes[model.key]))
            progress(0.2 + 0.6 * len(tried) / len(standard))
        self.outcome = replace(self.outcome, baseline=floor, models=tuple(tried))
        ready = self._adopt(bare, codes)
        if ready is None:
            error = "No model could serve as the reference. See why below, and change the settings."
            self.outcome = replace(self.outcome, error=error)
            return
        for starter in scripts.starters(choices, features):
            result = _graded(self.grader, ready, starter)
            public, private = result.report.public, result.private
            if public and private and max(public.mark or 0, private.mark or 0) <= FREE_MARK:
                break
        texts = {
            "reference.py": codes[self.outcome.reference],
            "starter.py": starter,
            "starter.ipynb": scripts.notebook(starter),
            "prompt.md": prompts.prompt(choices, features),
        }
        self.outcome = replace(self.outcome, texts=texts, starter_mark=public.mark if public else 0)


def try_out(
    grader: Grader, frame: pd.DataFrame, choices: Choices, seed: int, progress: Progress
) -> tuple[bytes, Outcome]:
    """The task's data file, and all else. `seed` is the one that the published task will have."""
    trial = _Trial(grader, frame, choices, seed)
    try:
        trial.run(progress)
    except AuthorError as error:
        return trial.data, replace(trial.outcome, error=_in_words(error))
    return trial.data, trial.outcome


def _in_words(error: AuthorError) -> str:
    """Without the names of files that the instructor never wrote, or advice on their keys."""
    said = []
    for problem in error.problems:
        place = f"{problem.place}: " if problem.place.startswith(("column", "line")) else ""
        text = place + problem.message.replace(", or set [thresholds]", " or change the target")
        said.append(text[0].upper() + text[1:])
    return "\n".join(said)
