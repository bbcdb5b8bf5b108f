from courseware.marking import piles
from tests.courseware.marking import scenes
from tests.courseware.permissions.table import MEMBERS, STAFF, Row


def _about_an_essay(name):
    return lambda scene: [scene.course.id, name(scenes.essay(scene, scene.student))]


def _review(scene):
    return [scene.course.id, scene.student.reviews.create(assessment=scene.quiz).id]


def _pile(scene):
    return [scene.course.id, "exam", "why-a-baseline"]


ROWS = [
    Row("reviews", MEMBERS),
    Row("ask_review", MEMBERS, lambda scene: [scene.course.id, "quiz"]),
    Row("teach:marking", STAFF),
    Row("teach:pile", STAFF, _pile),
    Row("teach:pile", STAFF, _pile, method="post"),
    Row("teach:mark", STAFF, _about_an_essay(lambda slot: piles.ticket_for(slot).code)),
    Row("teach:mark_slot", STAFF, _about_an_essay(lambda slot: slot.id)),
    Row("teach:override_slot", STAFF, _about_an_essay(lambda slot: slot.id)),
    Row("teach:rubric", STAFF, _about_an_essay(lambda slot: scenes.rubric_of(slot).id)),
    Row("teach:reviews", STAFF),
    Row("teach:review", STAFF, _review),
]
