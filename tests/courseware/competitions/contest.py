"""A competition on coin flips, entered with files of predictions, and what its pages say."""

import re

import numpy as np
from django.urls import reverse
from django.utils.html import strip_tags

from courseware.assessments import declaring
from courseware.bank import engine, versions
from courseware.jobs.runner import drain
from grader.authoring.assessment import Assessment, Item
from grader.authoring.tasks import parse_task
from tests.courseware import doing

HIDDEN = 600  # half of them public
TASK = b"""
title = "Coins"
kind = "classification"
target = "side"
data = "coins.csv"
metrics = ["accuracy", "f1"]
predictions_file = true
split = { hidden = 0.75, public = 0.5 }
thresholds = { zero = 0.4, full = 0.9 }
"""
UNLIMITED = {"submissions_a_day": None, "submissions_a_minute": 10_000}


class Contest:
    def __init__(self, world, **rules):
        course = world.course
        course.secret = "the same split in every run"
        course.save()
        sides = np.random.default_rng(0).permutation(800) % 2
        table = "x,side\n" + "".join(f"{n / 8},{side}\n" for n, side in enumerate(sides))
        folder = parse_task("coins", {"task.toml": TASK, "coins.csv": table.encode()})
        versions.store_task_files(folder)
        self.task = versions.switch_task(course, folder).task
        drain()
        self.task.refresh_from_db()
        rules = {"leaderboard": "aliases"} | UNLIMITED | rules
        items = (Item(task="coins", points=100),)
        spec = Assessment(slug="cup", title="Cup", published=True, items=items, **rules)
        self.work = declaring.store(course, spec)
        data = engine.prepared(self.task.current.prepared).dataset
        self.labels, self.public = data.hidden_labels.to_numpy(), data.public

    def right_on(self, public, private):
        """Predictions that are right on so many of the 300 rows of each side."""
        guess = 1 - self.labels
        for side, count in ((self.public, public), (~self.public, private)):
            guess[np.flatnonzero(side)[:count]] ^= 1
        return guess

    def enter(self, student, guess, grade=True):
        content = "".join(f"{side}\n" for side in ["prediction", *guess]).encode()
        return doing.submit(self.work, student, content, name="guess.csv", grade=grade)

    def url(self, name):
        return reverse(name, args=[self.work.course_id, "cup", "coins"])


def text(response):
    assert response.status_code == 200
    return " ".join(strip_tags(response.content.decode().replace("<", " <")).split())


def table(response):
    """Each row of a leaderboard, as text."""
    rows = re.findall(r"<tr class.*?</tr>", response.content.decode(), re.S)
    return [" ".join(strip_tags(row.replace("<", " <")).split()) for row in rows]


def result_page(client, submission):
    return client.get(reverse("submission", args=[submission.student.course_id, submission.id]))
