"""What an instructor does to regrade, in a line each."""

from dataclasses import replace

from courseware.bank import versions
from courseware.jobs.runner import drain
from courseware.regrading import dealt, deciding, effects, proposing, task_files
from courseware.regrading.unattended import carry_out
from tests.courseware import doing


def question(world, slug="two-thirds"):
    return world.course.questions.get(slug=slug)


def propose_key(world, text, slug="two-thirds", assessment=None, **options):
    work = assessment or world.quiz
    base = dealt.wordings(work, question(world, slug))[0]
    return proposing.new_key(world.instructor, work, base, 0, {"s0-0": text}, **options)


def propose_task(world, keys=None, **files):
    task = world.course.tasks.get()
    new = {f"{name}.py": content for name, content in files.items()}
    sources = task_files.changed(task.current, keys or {}, new)
    return proposing.changed_task(world.instructor, task, sources)


def edit(world, slug, **content):
    old = versions.authored_question(question(world, slug).latest)
    new = replace(old, content=old.content | content)
    versions.switch_questions(versions.stage_questions(world.course, [new]))
    drain()


def previewed(regrade):
    drain()
    regrade.refresh_from_db()
    return regrade


def confirmed(regrade):
    """Apply the preview that it has now, once."""
    deciding.apply(regrade.by, regrade, regrade.edition, "It was wrong")
    return previewed(regrade)


def applied(regrade):
    return carry_out(regrade, "It was wrong", drain)


def undone(regrade):
    return applied(proposing.undo(regrade.by, regrade))


def moves(regrade):
    names = dict(regrade.course.enrolments.values_list("id", "user__username"))
    return {names[m.student]: (m.before, m.after) for m in effects.stored(regrade).moves}


def marks(world, assessment=None):
    work = assessment or world.quiz
    return [doing.cell(work, who).earned for who in (world.student, world.classmate)]
