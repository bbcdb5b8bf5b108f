from courseware import files
from courseware.editing.models import Transfer
from tests.courseware.permissions.table import INSTRUCTOR, STAFF, Row


def named(slug):
    return lambda scene: [scene.course.id, slug]


def trial(scene):
    return [scene.course.id, scene.instructor.trials.create(content={}).id]


def transfer(scene):
    made = scene.course.transfers.create(
        by=scene.instructor,
        sort=Transfer.Sort.ZIP_OUT,
        state=Transfer.State.DONE,
        name="course.zip",
        file=files.put(b"zip"),
    )
    return [scene.course.id, made.id]


ROWS = [
    Row("teach:bank", INSTRUCTOR),
    Row("teach:new_question", INSTRUCTOR),
    Row("teach:question", INSTRUCTOR, named("two-thirds")),
    Row("teach:try_question", INSTRUCTOR, method="post"),
    Row("teach:trial", INSTRUCTOR, trial),
    Row("teach:units", INSTRUCTOR),
    Row("teach:new_unit", INSTRUCTOR),
    Row("teach:unit", INSTRUCTOR, named("sums")),
    Row("teach:schedule", INSTRUCTOR),
    Row("teach:new_assessment", INSTRUCTOR),
    Row("teach:assemble", INSTRUCTOR, named("quiz")),
    Row("teach:rehearse", STAFF, named("exam")),
    Row("teach:transfers", INSTRUCTOR),
    Row("teach:transfer", INSTRUCTOR, transfer),
    Row("teach:transfer_file", INSTRUCTOR, transfer),
]
