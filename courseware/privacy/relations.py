"""What erasing a person does to every row that leads to them.

Each foreign key that can be reached from a person is named here with its fate. A test fails when a
new one is not, and so does erasing, if it can't tell from the key itself what to do.
"""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from django.db import models

from courseware.refusal import Refused


class Fate(Enum):
    GOES = auto()  # the row is the person's own
    STAYS = auto()  # what they did as staff stands, under a nameless stand-in
    UNLINKED = auto()  # the row stays, and the key is emptied


_GO = """
accounts.Authenticator.user accounts.Identity.user accounts.SignInCode.user
accounts.SignInCode.issued_by accounts.User_groups.user accounts.User_user_permissions.user
admin.LogEntry.user api.Token.user privacy.Export.person
courses.Enrolment.user
assessments.Extension.student assessments.Sitting_candidates.enrolment
assessments.TeamMember.student assessments.TeamMember.team
attempts.Attempt.student attempts.Slot.attempt attempts.Answer.slot attempts.Event.attempt
attempts.PracticeAnswer.student
grading.Submission.student grading.Submission.attempt grading.Submission.team
grading.Submission.result grading.Result.submission
gradebook.TypedMark.student gradebook.LockedMark.student
marking.Ticket.slot marking.Verdict.slot marking.Review.student marking.Review.slot
marking.RubricItem.rubric marking.Verdict.rubric marking.Rubric.first_slot
projects.Upload.student projects.Upload.team projects.Scorecard.student projects.Scorecard.team
invigilation.Device.attempt invigilation.ExamPass.student invigilation.Paper.student
invigilation.Paper.attempt
regrading.SlotChange.slot regrading.SlotChange.attempt regrading.ResultChange.submission
regrading.ResultChange.old regrading.ResultChange.new
rosters.Listing.enrolment editing.Trial.by
"""
_STAY = """
courses.AuditEntry.by gradebook.TypedMark.by marking.Ticket.marker marking.Review.replier
projects.Scorecard.marker regrading.Regrade.by rosters.Upload.by editing.Transfer.by
"""
_UNLINK = "accounts.User.vouched_by marking.Ticket.holder privacy.Erasure.person"

FATES = {
    name: fate
    for fate, names in ((Fate.GOES, _GO), (Fate.STAYS, _STAY), (Fate.UNLINKED, _UNLINK))
    for name in names.split()
}
Key = models.ForeignKey[Any, Any]


def name_of(key: Key) -> str:
    return f"{key.model._meta.label}.{key.name}"


def keys_to(model: type[models.Model]) -> Iterator[Key]:
    for relation in model._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):  # one-to-one and many-to-many tables too
            yield relation.field


def fate_of(key: Key) -> Fate:
    by_rule: dict[object, Fate] = {models.CASCADE: Fate.GOES, models.SET_NULL: Fate.UNLINKED}
    if fate := FATES.get(name_of(key)) or by_rule.get(key.remote_field.on_delete):
        return fate
    raise Refused(f"Nothing was erased: it is not known what to do with {name_of(key)}.")
