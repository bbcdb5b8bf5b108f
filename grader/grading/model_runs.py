"""The two phases of a model task, from outside the sandbox."""

import json
from dataclasses import replace

from grader.contract import Kind, Mode, Report, Result, Status
from grader.grading import messages, runs, sealed
from grader.grading.prepared import Prepared
from grader.harness import orders
from grader.harness.source import Program
from grader.sandbox import Sandbox
from grader.scoring import predictions
from grader.scoring.catalogue import needs_probabilities
from grader.scoring.predictions import PredictionError, Predictions

CHECKED = "Your code ran and its predictions have the right form. No attempt was used."
_AWKWARD = "It failed on some awkward rows: see the hints."
_BYTES_A_ROW = 32  # a number, or a cluster's name
_SPARE_BYTES = 2 * 1024**2  # so that a table of the wrong shape can be described, not just refused


def grade(sandbox: Sandbox, prepared: Prepared, program: Program, mode: Mode) -> Result:
    shown, train, hidden = predict(sandbox, prepared, program, mode)
    if hidden is not None:
        return score(prepared, shown, hidden, train)
    report = replace(shown, train=prepared.scorer.train_scores(train))
    weak = prepared.scorer.open_diagnosis(train)
    hints = (*report.diagnoses, weak) if weak else report.diagnoses
    if mode is Mode.CHECK:
        message = f"{CHECKED} {_AWKWARD}" if shown.traceback else CHECKED
        return Result(replace(report, status=Status.CHECKED, message=message, diagnoses=hints))
    message = "Your model is no better than the baseline on its own training rows."
    return Result(replace(report, status=Status.INVALID, message=message, diagnoses=hints))


def predict(
    sandbox: Sandbox, prepared: Prepared, program: Program, mode: Mode
) -> tuple[Report, Predictions, Predictions | None]:
    """What may be shown, and the predictions of each phase that the mode allows. Raises Halt."""
    task, dataset = prepared.task, prepared.dataset
    order = orders.ModelOrder(
        program,
        prepared.facts.run_seed,
        task.forbid,
        kind=task.kind,
        target=task.target,
        probabilities=needs_probabilities(task),
        check=mode is Mode.CHECK,
        gapped=prepared.gapped if mode is Mode.CHECK else (),
    )
    opening = [orders.pack(order), prepared.sample_message]
    files = {orders.TRAIN_FILE: dataset.train_csv}
    with runs.begin(sandbox, "models", task.limits, opening, _room(prepared), files) as run:
        message = run.receive()
        if isinstance(message, messages.Signal):
            run.send(prepared.train_message)
            message = run.receive()
        answer = run.expect(messages.Opened, message).answer
        train = _read(run, prepared, answer, len(dataset.sample))
        # A forecaster always looks past its training rows, so it can't be judged on them.
        guarded = mode is Mode.GUARDED and not task.split.time
        if mode is Mode.CHECK or (guarded and prepared.scorer.open_diagnosis(train)):
            return run.shown, train, None

        run.send_hidden(prepared.hidden_message)
        message = run.receive()
        if isinstance(message, messages.HiddenFailed):
            words = sealed.describe(message, program, "the hidden rows")
            raise run.halt(sealed.status(message), f"{words} {sealed.ADVICE}")
        answer = run.expect(messages.Hidden, message).answer
        return run.shown, train, _read(run, prepared, answer, len(dataset.hidden_features))


def score(
    prepared: Prepared, shown: Report, hidden: Predictions, train: Predictions | None
) -> Result:
    scored = prepared.scorer.score(hidden, train)
    report = replace(
        shown,
        status=Status.SCORED,
        train=scored.train,
        public=scored.public,
        diagnoses=(*shown.diagnoses, *scored.diagnoses),
    )
    return Result(
        report,
        reached_hidden=True,
        metrics=scored.metrics,
        private=scored.private,
        predictions=predictions.to_bytes(hidden, train),
    )


def _read(
    run: runs.Run, prepared: Prepared, answer: messages.Answer | None, rows: int
) -> Predictions:
    if answer is None:
        raise run.garbled()
    try:
        return prepared.scorer.read(answer.values, rows, answer.probabilities, answer.classes)
    except PredictionError as error:
        words = error.sealed if run.hidden else messages.storable(error.message)
        raise run.halt(Status.INVALID, words) from None


def _room(prepared: Prepared) -> int:
    dataset = prepared.dataset
    classes = prepared.scorer.classes
    labels = classes.labels if classes and prepared.task.kind is Kind.CLASSIFICATION else ()
    longest = max((len(json.dumps(str(label))) for label in labels), default=0)
    rows = max(len(dataset.sample), len(dataset.hidden_features))
    return _SPARE_BYTES + rows * (_BYTES_A_ROW + longest + 8 * len(labels))
