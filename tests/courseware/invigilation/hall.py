"""What candidates and invigilators do through the site, in a line each."""

from django.urls import reverse

from tests.courseware import doing

JSON = {"HTTP_ACCEPT": "application/json"}


def url(world, name, *args):
    return reverse(name, args=[world.course.id, *args])


def of(attempt, name, *args):
    return reverse(name, args=[attempt.assessment.course_id, attempt.id, *args])


def begin(world, client, **meta):
    client.post(url(world, "start", "exam"), follow=True, **meta)
    return world.exam.attempts.latest("id")


def save(client, attempt, text, **meta):
    """An answer to question 2."""
    fields = {f"a-{name}": value for name, value in doing.typed(attempt, 2, text).items()}
    fields["replaces"] = attempt.slots.get(position=2).revision
    return client.post(of(attempt, "save", 2), fields, **JSON, **meta)


def standing(attempt):
    return list(attempt.slots.get(position=2).raw.values())


def pulse(client, attempt, **meta):
    return client.get(of(attempt, "pulse"), **JSON, **meta)


def events(attempt):
    return [event.what for event in attempt.events.all()]
