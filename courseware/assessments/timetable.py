"""Students' windows for assessments, from a fixed number of queries however many are asked for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime

from courseware.assessments.models import Assessment, Extension, Sitting
from courseware.assessments.windows import Allowance, Window, window
from courseware.courses.models import Course, Enrolment
from courseware.prepared import Prepared

FEW = 200  # students, up to which it is cheaper to name them in a query

_granted = Prepared(
    lambda work, to: Extension.objects.filter(assessment=work, student=to), int, int
)
_held = Prepared(lambda exam: Sitting.objects.filter(assessment=exam), int)


def _extensions(
    assessments: Sequence[Assessment], students: Sequence[Enrolment]
) -> Iterable[Extension]:
    if len(assessments) == 1 and len(students) <= 1:
        return _granted(assessments[0].id, students[0].id) if students else []
    found = Extension.objects.filter(assessment__in=assessments)
    return found.filter(student__in=students) if len(students) <= FEW else found


def _sittings(exams: list[Assessment]) -> list[Sitting]:
    if len(exams) <= 1:
        return _held(exams[0].id) if exams else []
    return list(Sitting.objects.filter(assessment__in=exams))


def _candidates(named: list[Sitting], students: Sequence[Enrolment]) -> set[tuple[int, int]]:
    if not named:
        return set()
    found = Sitting.candidates.through.objects.filter(sitting__in=named)
    if len(students) <= FEW:
        found = found.filter(enrolment__in=students)
    return set(found.values_list("sitting_id", "enrolment_id"))


class Timetable:
    def __init__(
        self, course: Course, assessments: Sequence[Assessment], students: Sequence[Enrolment]
    ) -> None:
        self._zone = course.zone
        self._known: dict[tuple[int, int | None, Allowance], Window] = {}
        extensions = _extensions(assessments, students)
        self._extensions = {(e.assessment_id, e.student_id): e for e in extensions}
        self._sittings: dict[int, list[Sitting]] = defaultdict(list)
        sittings = _sittings([a for a in assessments if a.is_exam])
        for sitting in sittings:
            self._sittings[sitting.assessment_id].append(sitting)
        self._candidates = _candidates([s for s in sittings if not s.everyone], students)

    def _window(self, assessment: Assessment, sitting: Sitting | None, extra: Allowance) -> Window:
        sitting_id = sitting.id if sitting else None
        key = (assessment.id, sitting_id, extra)
        if key not in self._known:
            policy = assessment.policy
            if sitting:
                policy = policy.model_copy(
                    update={"opens": sitting.opens, "closes": sitting.closes}
                )
            self._known[key] = window(policy, assessment.is_exam, extra, self._zone, sitting_id)
        return self._known[key]

    def _allowance(
        self, assessment: Assessment, who: Enrolment, sitting: Sitting | None
    ) -> Allowance:
        granted = self._extensions.get((assessment.id, who.id))
        if granted is None or granted.sitting_id not in (None, sitting and sitting.id):
            return Allowance(who.time_factor)
        return Allowance(who.time_factor, granted.closes, granted.minutes, granted.attempts)

    def general(self, assessment: Assessment) -> list[Window]:
        """The window of each sitting, or the only one, for a student with no extra time."""
        sittings: Sequence[Sitting | None] = self._sittings[assessment.id] or [None]
        return [self._window(assessment, sitting, Allowance()) for sitting in sittings]

    def windows(self, assessment: Assessment, student: Enrolment) -> list[Window]:
        """In order of time. There are none for a student who is no candidate."""
        held: Sequence[Sitting | None] = self._sittings[assessment.id] or [None]
        return [
            self._window(assessment, sitting, self._allowance(assessment, student, sitting))
            for sitting in held
            if sitting is None or sitting.everyone or (sitting.id, student.id) in self._candidates
        ]

    def current(self, assessment: Assessment, student: Enrolment, now: datetime) -> Window | None:
        """The first window that has not ended, or else the last."""
        windows = self.windows(assessment, student)
        return next((w for w in windows if not w.has_ended(now)), windows[-1] if windows else None)

    def of_sitting(
        self, assessment: Assessment, student: Enrolment, sitting_id: int | None
    ) -> Window:
        """The window that work done in this sitting is held to."""
        sitting = next((s for s in self._sittings[assessment.id] if s.id == sitting_id), None)
        return self._window(assessment, sitting, self._allowance(assessment, student, sitting))


def timetable_of(assessment: Assessment, student: Enrolment) -> Timetable:
    return Timetable(student.course, [assessment], [student])
