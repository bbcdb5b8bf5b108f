"""One person's work in one course, for an export.

Unless it is `whole`, it holds what their own pages would show them now and no more, by asking the
same rules. Keys and solutions are in no export, and nor is anybody else's work or name.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import datetime
from fractions import Fraction

from courseware.assessments.listing import assessments_of, published
from courseware.assessments.models import Assessment, Purpose
from courseware.attempts.models import Attempt, Event, Slot
from courseware.bank.models import Variant
from courseware.courses.models import AuditEntry, Enrolment
from courseware.exact import rounded
from courseware.gradebook.book import Book
from courseware.gradebook.cells import Cell, State
from courseware.gradebook.ledger import Ledger
from courseware.grading import submitting, withholding
from courseware.grading.models import Submission
from courseware.invigilation.models import Device
from courseware.marking.notes import notes
from courseware.privacy.records import Chapter, Record, plain
from courseware.projects.parties import party_of
from courseware.projects.totals import scores_of
from courseware.refusal import Refused
from grader import questions
from grader.contract import Standing

LISTING = "first_name last_name email username student_id canvas_id section"


def _points(value: Fraction | None) -> str | None:
    return None if value is None else f"{rounded(value):f}"


def _mark(cell: Cell) -> Record:
    state = cell.state.replace("_", " ") + ", provisional" * cell.provisional
    return {"State": state, "Mark": _points(cell.mark), "Out of": _points(cell.possible)}


def _as_read(variant: Variant, seed: int, raw: Mapping[str, str]) -> str:
    """With each option that was chosen in its own words."""
    lines = []
    for section in questions.form(variant.parsed, seed):
        for field in section.fields:
            if text := raw.get(field.name, ""):
                options = {option.value: option.label for option in field.options}
                said = "; ".join(options.get(v, v) for v in text.split(",")) if options else text
                lines.append(f"{field.label}: {said}" if field.label else said)
    return "\n".join(lines)


def _answered(variant: Variant, seed: int, raw: Mapping[str, str]) -> Record:
    asked = "\n\n".join(section.prompt for section in questions.form(variant.parsed, seed))
    return {"Question": asked, "Answer": _as_read(variant, seed, raw)}


def _comments(slot: Slot) -> str:
    said = (
        text
        for note in notes(slot)
        for text in (*(line.text for line in note.lines if line.ticked), note.comment)
    )
    return "\n".join(filter(None, said))


def _scores(standing: Standing | None) -> str:
    if standing is None:
        return ""
    scores = {name: score.value for name, score in standing.scores.items()}
    scores |= {} if standing.mark is None else {"mark": standing.mark}
    return ", ".join(f"{name} {value:.4g}" for name, value in scores.items())


class Coursework:
    def __init__(self, me: Enrolment, whole: bool, now: datetime) -> None:
        self.me, self.whole, self.now = me, whole, now
        self.works = list((assessments_of if whole else published)(me.course))
        self.book = Book(me.course, self.works, [me], now, as_student=not whole)
        self.chapter = Chapter(me.course.title)

    def _marks(self) -> Iterator[Record]:
        ledger = Ledger(self.me.course, [self.me], self.now, not self.whole, self.works)
        account = ledger.account(self.me)
        for column in ledger.layout.columns:
            yield {"For": column.title} | _mark(account.cells[column.key])
        if final := account.locked:
            cell = Cell(State.MARKED, final.possible, final.mark)
            yield {"For": "Final mark"} | _mark(cell) | {"State": final.label or "locked"}

    def _slots(self, work: Assessment, attempt: Attempt) -> Iterator[Record]:
        shown = self.book.shown(work, attempt.sitting_id)
        in_the_room = work.is_exam and not (shown.keys or shown.solutions)
        on_paper = attempt.ending == Attempt.Ending.PAPER and attempt.waiting
        if not self.whole and (in_the_room or on_paper or not attempt.handed_in):
            return
        for slot in attempt.slots.select_related("variant").prefetch_related("answers"):
            marked = shown.keys and (not slot.waiting or slot.override is not None)
            commented = marked and (self.whole or slot.override is None)
            saves = (
                f"{save.at:%Y-%m-%d %H:%M:%S}: {_as_read(slot.variant, slot.seed, save.raw)}"
                for save in slot.answers.all()
            )
            yield _answered(slot.variant, slot.seed, slot.raw) | {
                "Mark": _points(slot.earned if marked and not slot.dropped else None),
                "Out of": _points(slot.points),
                "Comments": _comments(slot) if commented else "",
                "Every save": "\n".join(saves),
            }

    def _attempts(self, work: Assessment) -> None:
        for attempt in self.book.attempts[self.me.id, work.id]:
            times = {"Started": attempt.started, "Handed in": attempt.handed_in}
            record = {"Assessment": work.title, "Attempt": attempt.number} | times
            cell = self.book.attempt_cell(work, self.me, attempt)
            self.chapter.add("Attempts", [record | {"Receipt": attempt.receipt} | _mark(cell)])
            self.chapter.add(f"{work}: attempt {attempt.number}", self._slots(work, attempt))

    def _private_released(self, work: Assessment, submission: Submission) -> bool:
        if not self.whole and submission.task_id in [item.task_id for item in work.task_items]:
            with suppress(Refused):
                at = submitting.desk(work, submission.task, self.me, self.now)
                return bool(at.closed) and self.book.shown(work).private
        return self.whole

    def _submissions(self, work: Assessment) -> Iterator[Record]:
        for each in self.me.submissions.filter(assessment=work).select_related("task", "result"):
            record: Record = {"Task": each.task.title, "Sent": each.created, "State": each.state}
            record["File"] = self.chapter.attach("submission", each.id, each.name, each.file)
            if result := each.result:
                private = self._private_released(work, each)
                report = result.report if private else withholding.told(each, result)[0]
                record |= {
                    "On public rows": _scores(report.public),
                    "On private rows": _scores(result.private if private else None),
                    "Message": report.message,
                    "Advice": "\n".join(f"{d.title}: {d.advice}" for d in report.diagnoses),
                    "Output": f"{report.log}\n{report.traceback}".strip(),
                }
            yield record

    def _project(self, work: Assessment) -> Iterator[Record]:
        for each in self.me.uploads.filter(assessment=work):
            path = each.file and self.chapter.attach("project", each.id, each.name, each.file)
            yield {"Name": each.name, "Sent": each.at} | ({"File": path} if path else {})
        marked = self.book.cell(work, self.me).state is State.MARKED
        if self.whole or (marked and self.book.shown(work).marks):
            scores = scores_of(party_of(work, self.me))
            yield {criterion.text: _points(earned) for criterion, earned in scores.earned(self.me)}
            cards = (
                scores.cards.get(key) for key in dict.fromkeys([scores.shared_key, self.me.id])
            )
            yield from ({"Comment": card.comment} for card in cards if card and card.comment)

    def _practice(self) -> Iterator[Record]:
        for each in self.me.practice.exclude(answered=None).select_related("variant"):
            marked = {"Credit": _points(each.credit), "Answered": each.answered}
            yield _answered(each.variant, each.seed, each.raw) | marked

    def _staff_notes(self) -> None:
        add, me = self.chapter.add, self.me
        typed = "assessment__title column__title value reason at"
        add("Marks typed by staff", plain(me.typed_marks.all(), typed))
        events = Event.objects.filter(attempt__student=me)
        add("Events", plain(events, "attempt__assessment__title what at"))
        done = AuditEntry.objects.filter(course=me.course, by=me.user)
        add("Changes made as staff", plain(done, "at"))

    def gather(self) -> Chapter:
        add, me = self.chapter.add, self.me
        add("Marks", self._marks())
        for work in self.works:
            self._attempts(work)
            add(f"{work}: submissions", self._submissions(work))
            if work.purpose == Purpose.PROJECT:
                add(f"{work}: files and comments", self._project(work))
        add("Practice", self._practice())
        seen = {"assessment__in": self.works}
        add("Reviews", plain(me.reviews.filter(**seen), "subject message asked reply replied"))
        add("Teams", plain(me.teams.filter(**seen), "assessment__title team__name"))
        extensions = me.extensions.filter(**seen)
        add("Extensions", plain(extensions, "assessment__title closes minutes attempts"))
        add("Sittings", plain(me.sittings.filter(**seen), "assessment__title title opens closes"))
        add("Printed papers", plain(me.papers.filter(**seen), "assessment__title printed"))
        devices = Device.objects.filter(attempt__student=me)
        add("Devices", plain(devices, "attempt__assessment__title addresses browser first_seen"))
        add("On the roster", plain(me.listings.all(), LISTING))
        if self.whole:
            self._staff_notes()
        return self.chapter
