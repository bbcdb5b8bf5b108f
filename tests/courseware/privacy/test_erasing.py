import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.utils import timezone

from courseware import files
from courseware.accounts.models import User
from courseware.assessments.models import Team
from courseware.attempts.models import Answer
from courseware.gradebook.ledger import Ledger
from courseware.grading.models import Submission
from courseware.marking.models import Rubric, Verdict
from courseware.privacy import erasing, relations, stored
from courseware.privacy.names import names_of
from courseware.privacy.preview import preview
from courseware.projects.models import Upload
from courseware.refusal import Refused
from courseware.regrading import effects
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.privacy import term
from tests.courseware.regrading import steps as regrades


def marks(student):
    return Ledger(student.course, [student], timezone.now()).account(student).cells


def test_every_key_that_leads_to_a_person_has_a_fate():
    reached, models = set(), [User, Team]
    for model in models:
        for key in relations.keys_to(model):
            reached.add(name := relations.name_of(key))
            if relations.FATES.get(name) is relations.Fate.GOES and key.model not in models:
                models.append(key.model)
    assert reached == set(relations.FATES), "Decide in privacy/relations.py, and in the export."
    assert not list(relations.keys_to(Answer)), "Answers are deleted unlisted: see `Plan.answers`."


def test_a_student_leaves_no_trace_and_nobody_elses_marks_or_files_change(world, erase, as_):
    before = term.files_with_canaries()
    me = term.live_through(world)
    assert len(term.tables_with_canaries()) >= 20
    assert len(term.files_with_canaries() - before) >= 4
    held, needed = marks(world.classmate), stored.in_use() & set(files.digests())
    theirs = {result.predictions for s in me.submissions.all() for result in s.results.all()}
    shown = preview(me.user)
    assert dict(shown.going)["Submissions"] == 2
    saves = Answer.objects.filter(slot__attempt__student=me).count()
    assert dict(shown.going)["Saved answers"] == saves > 0
    assert dict(shown.staying) == {
        "Places in teams": 2,
        "Project files of their teams": 1,
        "Submissions that count for team-mates": 1,
    }
    assert held["project"].earned == 4 + 3
    assert held["paired"].earned > 0

    erase(me.user)

    assert term.tables_with_canaries() == set()
    assert term.files_with_canaries() - before == set()
    assert marks(world.classmate) == held
    assert stored.in_use() & needed <= set(files.digests())
    assert all(files.get(each.file) for each in [*Submission.objects.all(), *Upload.objects.all()])
    assert not (theirs - stored.in_use()) & set(files.digests())
    assert str(me.user_id) not in [s.get_decoded()["_auth_user_id"] for s in Session.objects.all()]
    assert Verdict.objects.get().comment == "Much like that of [erased]"
    assert Rubric.objects.get().first_slot.attempt.student == world.classmate
    regrade = world.course.regrades.get()
    assert [move.student for move in effects.stored(regrade).moves] == [world.classmate.id]
    pages = ["teach:gradebook", "teach:people", "teach:marking", "teach:audit"]
    for address in [scenes.pile_url(world), *(scenes.url(world, page) for page in pages)]:
        assert as_(world.instructor).get(address).status_code == 200
    regrades.undone(regrade)

    erase(world.classmate.user)  # the last of each team

    assert not any(model.objects.exists() for model in (Team, Upload, Submission, Rubric))


def test_what_an_erased_marker_did_stands(world, erase, as_):
    slot = scenes.essay(world, world.student)
    scenes.mark(as_(world.assistant), scenes.answer_url(world, slot), [0])
    erase(world.assistant.user)
    assert doing.cell(world.exam, world.student).earned == 4
    assert str(apps.get_model("marking.Ticket").objects.get().marker) == "Erased person"


def test_erasing_is_refused_where_it_would_do_harm(world):
    doing.start(world.exam, world.student)
    for user, reason in [
        (cast.account("administrator", is_superuser=True), "an administrator"),
        (world.instructor.user, "only instructor of A small course"),
        (world.student.user, "sitting a timed attempt"),
    ]:
        with pytest.raises(Refused, match=reason):
            erasing.order(user)


def test_ordinary_words_and_longer_names_are_not_taken_for_the_person(world):
    me = cast.enrol(world.course, "mark").user
    User.objects.filter(id=world.student.user_id).update(first_name="Other Test", last_name="Mark")
    text = "The mark of TEST MARK (mark), Other Test Mark and Test Marker."
    expected = "The mark of [erased] ([erased]), Other Test Mark and Test Marker."
    assert names_of(me).without(text) == expected


def test_a_file_that_is_handed_in_during_an_erasure_is_put_back(world):
    digest = files.put(cast.STARTER + b"# at the same moment")
    submission = doing.submit(world.lab, world.classmate, cast.STARTER, grade=False)
    with stored.deleting([digest]):
        assert digest not in set(files.digests())
        Submission.objects.filter(id=submission.id).update(file=digest)
    assert files.get(digest).endswith(b"same moment")
