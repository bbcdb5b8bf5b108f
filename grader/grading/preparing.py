"""Make a task's data, run its reference solution and audit both."""

import hashlib
from dataclasses import replace

from grader.authoring.course import TaskFolder
from grader.contract import AuthorError, Kind, Limits, Mode, Problem, TaskCard
from grader.datasets.build import build_dataset
from grader.datasets.dataset import Dataset
from grader.grading import cases as splitting
from grader.grading import function_runs, limits, messages, model_runs, runs
from grader.grading.cases import Cases
from grader.grading.libraries import STANDARD
from grader.grading.prepared import Facts, Prepared
from grader.harness import orders, wire
from grader.harness.source import Program
from grader.sandbox import Sandbox
from grader.scoring import predictions
from grader.scoring.audit import audit

REFERENCE = "reference.py"
GENERATOR_LIMITS = Limits(seconds=300, memory_mb=4096)
MAX_GENERATED_BYTES = 512 * 1024**2
MAX_CASES_BYTES = 16 * 1024**2

_NOT_DATA = ("task.toml", "prompt.md", "starter.py", REFERENCE)


def prepare(
    sandbox: Sandbox,
    folder: TaskFolder,
    seed: int,
    libraries: dict[str, str],
    previous: Prepared | None,
) -> Prepared:
    task, recipe = folder.task, _recipe(folder, seed)
    kept = previous.data if previous and previous.facts.recipe == recipe else None
    data = kept or _make_data(sandbox, folder, seed)
    allowed = {name: v for name, v in libraries.items() if name not in _installed_as(task.forbid)}
    facts = Facts(
        TaskCard(task, libraries=allowed), data.hash, recipe, _derive(seed, "run") % 2**31
    )
    try:
        if isinstance(data, Cases):
            return _with_expected(sandbox, folder, facts, Cases(data.arguments))
        return _with_reference(sandbox, folder, facts, data)
    except runs.Halt as halt:
        raise halt.blaming(REFERENCE) from None


def _make_data(sandbox: Sandbox, folder: TaskFolder, seed: int) -> Dataset | Cases:
    task = folder.task
    generated = _generate(sandbox, folder, task.generate, seed) if task.generate else None
    if task.kind is not Kind.FUNCTION:
        return build_dataset(task, folder.files, seed, generated)
    made = wire.loads(generated or b"")
    return splitting.split(made, task.functions, task.split.public, task.generate or "")


def _generate(sandbox: Sandbox, folder: TaskFolder, file: str, seed: int) -> bytes:
    table = folder.task.kind is not Kind.FUNCTION
    order = orders.GenerateOrder(
        _program(folder, file), _derive(seed, "globals"), table=table, entropy=_derive(seed, "rng")
    )
    beside = {name: content for name, content in _sources(folder).items() if "/" not in name}
    room = MAX_GENERATED_BYTES if table else MAX_CASES_BYTES
    opening = [orders.pack(order)]
    try:
        with runs.begin(sandbox, "generators", GENERATOR_LIMITS, opening, room, beside) as run:
            return run.expect(messages.Opened).data
    except runs.Halt as halt:
        raise halt.blaming(file) from None


def _with_reference(
    sandbox: Sandbox, folder: TaskFolder, facts: Facts, dataset: Dataset
) -> Prepared:
    prepared, reference = Prepared(facts, dataset), None
    if REFERENCE in folder.files:
        program = _program(folder, REFERENCE)
        reference = model_runs.predict(sandbox, prepared, program, Mode.SCORE)[2]
    stored = b"" if reference is None else predictions.to_bytes(reference)
    scorer = Prepared(facts, dataset, stored).scorer
    card = replace(
        facts.card,
        columns=dataset.columns(),
        train_rows=len(dataset.train_features),
        public_rows=int(dataset.public.sum()),
        private_rows=int((~dataset.public).sum()),
        anchors=scorer.public_anchors,
    )
    findings = audit(folder.task, dataset, reference)
    private = scorer.anchors("private", reference)
    return Prepared(
        replace(facts, card=card, findings=findings, private_anchors=private), dataset, stored
    )


def _with_expected(sandbox: Sandbox, folder: TaskFolder, facts: Facts, cases: Cases) -> Prepared:
    task = replace(folder.task, forbid=())  # the author may check against a library
    program = _program(folder, REFERENCE)
    attempts = function_runs.attempt_all(sandbox, task, cases, program, facts.run_seed, hidden=True)
    problems = [
        Problem(REFERENCE, name, fault)
        for name, attempt in attempts.items()
        if (fault := " ".join(attempt.faults.values()) or splitting.unusable(attempt.values))
    ]
    if problems:
        raise AuthorError(*problems)
    card = replace(
        facts.card, public_rows=cases.count("public"), private_rows=cases.count("private")
    )
    expected = {name: attempt.values for name, attempt in attempts.items()}
    return Prepared(replace(facts, card=card), replace(cases, expected=expected))


def _program(folder: TaskFolder, file: str) -> Program:
    if file not in folder.files:
        raise AuthorError(Problem(file, "", "this file is missing"))
    try:
        return limits.read_program(file, folder.files[file])
    except limits.Refused as refusal:
        raise AuthorError(Problem(file, "", str(refusal))) from None


def _sources(folder: TaskFolder) -> dict[str, bytes]:
    """The files that the data may come from. A generator can read any that lies beside it."""
    task = folder.task
    named = (task.data, task.train, task.hidden, task.generate)
    return {
        name: content
        for name, content in sorted(folder.files.items())
        if name in named or (task.generate and name not in _NOT_DATA and "/" not in name)
    }


def _recipe(folder: TaskFolder, seed: int) -> str:
    task = folder.task
    keys = (task.kind.value, task.target, task.functions, task.split, seed)
    named = (task.data, task.train, task.hidden, task.generate)
    files = {name: hashlib.sha256(data).hexdigest() for name, data in _sources(folder).items()}
    return hashlib.sha256(repr((keys, named, files)).encode()).hexdigest()


def _derive(seed: int, purpose: str) -> int:
    """One way only: whoever learns a derived seed can't remake the data from it."""
    return int.from_bytes(hashlib.sha256(f"{purpose}:{seed}".encode()).digest()[:16])


def _installed_as(forbidden: tuple[str, ...]) -> set[str]:
    return {STANDARD.get(name, name) for name in forbidden}
