"""Students' windows for assessments, from a fixed number of queries however many are asked for."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from courseware.assessments.models import Assessment, Extension, Sitting
from courseware.assessments.windows import Allowance, Window, window
from courseware.courses.models import Course, Enrolment

FEW = 200  # students, up to which it is cheaper to name them in a query


class Timetable:
    def __init__(
        self, course: Course, assessments: Sequence[Assessment], students: Sequence[Enrolment]
    ) -> None:
        self._zone = course.zone
        self._known: dict[tuple[int, int | None, Allowance], Window] = {}
        extensions = Extension.objects.filter(assessment__in=assessments)
        candidates = Sitting.candidates.through.objects.all()
        if len(students) <= FEW:
            extensions = extensions.filter(student__in=students)
            candidates = candidates.filter(enrolment__in=students)
        self._extensions = {(e.assessment_id, e.student_id): e for e in extensions}
        self._sittings: dict[int, list[Sitting]] = defaultdict(list)
        sittings = list(
            Sitting.objects.filter(assessment__in=[a for a in assessments if a.is_exam])
        )
        for sitting in sittings:
            self._sittings[sitting.assessment_id].append(sitting)
        named = candidates.filter(sitting__in=[s for s in sittings if not s.everyone])
        self._candidates = set(named.values_list("sitting_id", "enrolment_id"))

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
