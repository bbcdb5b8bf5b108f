"""The jobs of authoring: trying a generator, copying a course, importing and exporting."""

from courseware.bank import engine
from courseware.courses.models import Course
from courseware.editing import copying, exporting, importing
from courseware.editing.models import Transfer, Trial
from courseware.editing.reports import counted, report
from courseware.editing.trials import SEEDS, SHOWN
from courseware.jobs.models import Job
from courseware.jobs.queue import Lease
from courseware.jobs.registry import handler
from courseware.refusal import Refused
from grader import questions
from grader.authoring import course as authored
from grader.authoring import variants
from grader.authoring.banks import BankError
from grader.authoring.proofreading import slips
from grader.contract import AuthorError
from grader.sandbox import Unavailable

TRANSFERS = {
    Transfer.Sort.BANK_IN: importing.import_bank,
    Transfer.Sort.ZIP_IN: importing.load_zip,
    Transfer.Sort.BANK_OUT: exporting.write_moodle,
    Transfer.Sort.ZIP_OUT: exporting.write_zip,
}


def _tried(trial: Trial) -> tuple[list[questions.Variant], list[str]]:
    question = authored.Question("generator", "", "", authored.Use.BOTH, True, trial.content)
    try:
        drawn = variants.outcomes(question, range(SEEDS), engine.grader().sandbox)
    except (AuthorError, Unavailable) as problem:
        return [], [str(problem)]
    made = [each for _, each in drawn if isinstance(each, questions.Variant)]
    distinct = list({questions.identity(each): each for each in made}.values())
    faults = {fault.key: str(fault) for each in made for fault in slips(each, generated=True)}
    problems = list(faults.values())
    if len(made) < SEEDS / 2:
        why = next(each for _, each in drawn if isinstance(each, str))
        problems.append(f"{SEEDS - len(made)} of {SEEDS} draws were discarded: {why}.")
    elif len(distinct) < len(made) / 2:
        problems.append(
            f"{len(made)} draws gave only {counted(len(distinct), 'distinct variant')}."
        )
    return distinct[:SHOWN], problems


def _trial_failed(job: Job) -> None:
    Trial.objects.filter(id=job.subject).update(outcome={"variants": [], "problems": [job.error]})


@handler("try_generator", give_up=_trial_failed)
def try_generator(lease: Lease) -> None:
    rows = Trial.objects.filter(id=lease.job.subject)
    made, problems = _tried(trial) if (trial := rows.first()) else ([], [])
    with lease.finishing():
        rows.update(outcome={"variants": list(map(questions.dump, made)), "problems": problems})


@handler("copy_course")
def copy_course(lease: Lease) -> None:
    details = lease.job.details
    source, course = (Course.objects.get(id=n) for n in (details["source"], lease.job.subject))
    copying.copy(source, course, details["days"], lease)


def _transfer_failed(job: Job) -> None:
    summary = f"Something went wrong on our side, and nothing was changed. {job.error}"
    report(Transfer.objects.get(id=job.subject), Transfer.State.FAILED, summary)


@handler("transfer", give_up=_transfer_failed)
def transfer(lease: Lease) -> None:
    row = Transfer.objects.select_related("course", "by").get(id=lease.job.subject)
    try:
        TRANSFERS[Transfer.Sort(row.sort)](row, lease)
    except (Refused, BankError) as refusal:
        with lease.finishing():
            report(row, Transfer.State.FAILED, f"Nothing was changed. {refusal}")
    except AuthorError as error:
        errors = [(", ".join(filter(None, [p.file, p.place])), p.message) for p in error.problems]
        summary = f"Nothing was changed. It has {counted(len(errors), 'error')}."
        with lease.finishing():
            report(row, Transfer.State.FAILED, summary, {"Errors": errors})
