"""Reading an analysis page once its worker is done."""

from django.urls import reverse

from courseware.jobs.runner import drain
from tests.courseware import cast, doing

RIGHT = None
FALSE, THIRD = "1", "0.333"


def settled(client, name, *arguments, query=""):
    url = reverse(f"teach:{name}", args=arguments) + query
    client.post(url)
    drain()
    return client.get(url)


def more_students(world, count, prefix="student"):
    return [cast.enrol(world.course, f"{prefix}{number}") for number in range(count)]


def staircase(world):
    """Four students, who earn 1+1+2, 1+1+0, 1+0+0 and nothing."""
    students = [world.student, world.classmate, *more_students(world, 2)]
    papers = [
        {1: RIGHT, 2: RIGHT, 3: RIGHT},
        {1: RIGHT, 2: RIGHT, 3: "1"},
        {1: RIGHT, 2: THIRD},
        {1: FALSE, 2: THIRD, 3: "1"},
    ]
    return [doing.sit(world.quiz, *each) for each in zip(students, papers, strict=True)]
