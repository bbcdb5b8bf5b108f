"""A term's kinds of work by one student. Whatever is theirs alone holds the word CANARY."""

import io
import zipfile
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

import openpyxl
from django.contrib.admin.models import CHANGE, LogEntry
from django.db import connection
from django.test import Client
from django.utils import timezone

from courseware import files
from courseware.accounts.models import Identity
from courseware.analysis import summaries
from courseware.api import tokens
from courseware.assessments import teams
from courseware.assessments.windows import Allowance
from courseware.attempts import practice, scheduling
from courseware.gradebook import columns, entering, locking
from courseware.jobs.models import Priority
from courseware.jobs.queue import enqueue
from courseware.jobs.runner import drain
from courseware.marking import overrides, piles, reviews, verdicts
from courseware.privacy import exporting
from courseware.projects import scoring, totals, uploading
from courseware.projects.parties import party_of
from tests.courseware import cast, doing
from tests.courseware.marking import scenes
from tests.courseware.regrading import steps as regrades
from tests.courseware.rosters import steps as rosters

CANARY, NUMBER, ADDRESS = "zqcanary", "90817263", "127.91.82.73"
ROSTER = (
    "First name,Last name,Username,Email,Student ID\n"
    f"Test,{CANARY.title()},{CANARY},{CANARY}@example.edu,{NUMBER}\n"
)
OWN_CODE = cast.REFERENCE + f"\nprint('{CANARY}')\n".encode()
now = timezone.now


def _workbook(*rows):
    book, out = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(out)
    return out.getvalue()


def mark(world, slot, comment):
    ticket = piles.ticket_for(slot)
    entry = verdicts.Entry(adjustment=Fraction(1, 2), comment=comment)
    client = Client(HTTP_HOST="localhost")
    client.force_login(world.instructor.user)
    stamp = client.get(scenes.answer_url(world, slot)).context["stamp"]
    verdicts.save(world.instructor, ticket, {0: entry}, stamp, now())


def _exam(world, me):
    allowance = Allowance(minutes=5)
    scheduling.extend(world.instructor, world.exam, me, allowance, f"{CANARY}itis", now())
    attempt = doing.start(world.exam, me)
    browser = Client(REMOTE_ADDR=ADDRESS, HTTP_USER_AGENT=f"{CANARY}-browser")
    browser.force_login(me.user)
    browser.get(scenes.url(world, "question", attempt.id, 1))
    doing.answer(attempt, scenes.OPEN, f"An essay on {CANARY}s")
    doing.hand_in(attempt)
    mark(world, attempt.slots.get(position=scenes.OPEN), f"Unreleased {CANARY}ish remark")
    other = scenes.essay(world, world.classmate, "The classmate's essay")
    mark(world, other, f"Much like that of {me}")


def _teamwork(world, me):
    items = [{"criterion": "Report", "points": 5}, {"criterion": "Talk", "points": 3}]
    items[1]["individual"] = True
    project = scenes.declare(world, "project", items, purpose="project", team_size=2)
    paired = scenes.declare(world, "paired", [{"task": "line", "points": 10}], team_size=2)
    for work in (project, paired):
        team = teams.create(work, me, f"{me} and friend", now())
        teams.join(work, world.classmate, team.code, now())
    doing.submit(paired, me, cast.REFERENCE + b"\n# the team's\n")
    uploading.hand_in(project, me, [uploading.Sent("report.pdf", b"The team's report")], now())
    scores = totals.scores_of(party_of(project, me))
    report, talk = (criterion.key for criterion in scores.criteria)
    entries = {
        None: scoring.Entry({report: Fraction(4, 5)}, "A sound report"),
        me.id: scoring.Entry({talk: Fraction(1, 3)}, f"Spoke of {CANARY}s"),
        world.classmate.id: scoring.Entry({talk: Fraction(1)}, "For the classmate alone"),
    }
    scoring.save(world.instructor, project, me, entries, scoring.stamp(scores), now())
    alone = scenes.declare(world, "essay", items, purpose="project", team_size=2)
    teams.create(alone, me, f"{CANARY}s", now())
    uploading.hand_in(alone, me, [uploading.Sent(f"{CANARY}.txt", CANARY.encode())], now())


def _homework(world, me):
    slot = doing.sit(world.quiz, me, {1: None, 2: "0.5"}).slots.get(position=1)
    doing.sit(world.quiz, world.classmate, {1: None, 2: "0.5"})
    regrades.applied(regrades.propose_key(world, "0.5"))
    asked = reviews.ask(doing.fresh(world.quiz), me, "whole", f"{CANARY}ly put", now())
    reviews.reply(world.instructor, asked, f"{CANARY}ly answered", now())
    overrides.set_points(world.instructor, slot, Fraction(1, 2), "None", f"{CANARY}osis", now())
    practice.answer(practice.next_question(me, "unit:sums", now()), {"s0-0": "1"}, now())
    doing.submit(world.lab, me, OWN_CODE, name=f"{CANARY}.py")
    for student in (me, world.classmate):  # one file, stored once
        doing.submit(world.lab, student, cast.REFERENCE + b"\n# alike\n")


def live_through(world):
    rosters.imported(world.instructor, ROSTER)
    me = rosters.place(world.instructor, student_id=NUMBER)
    rosters.previewed(world.outsider, ROSTER + "Test,Other,other,other@example.edu,1\n")
    scheduling.set_extra_time(world.instructor, me, Decimal("1.25"), now())
    _homework(world, me)
    _exam(world, me)
    _teamwork(world, me)
    essay = next(each for each in columns.columns_of(world.course) if each.key == "essay")
    entering.enter(world.instructor, essay, [entering.Change(me, Fraction(7), 0)], f"{CANARY}oma")
    locking.lock(world.instructor, [me], now(), unfinished_too=True)
    files.put(_workbook(["Student ID", "Mark"], [NUMBER, 7]))  # as an import of marks leaves it
    tokens.issue(me.user, f"{CANARY}-laptop", 30, now())
    Identity.objects.create(user=me.user, issuer="https://id.example.edu", subject=CANARY)
    LogEntry.objects.log_actions(world.instructor.user_id, [me.user], CHANGE)
    enqueue("password_reset", 1, Priority.HOMEWORK, name=CANARY, source=ADDRESS)
    summaries.current(world.course, "class", world.course.id, now())
    exporting.order(me.user, False, now())
    drain()
    return me


def holds_canary(content):
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        return any(holds_canary(archive.read(name)) for name in archive.namelist())
    return any(word.encode() in content.lower() for word in (CANARY, NUMBER, ADDRESS))


def tables_with_canaries():
    found = set()
    with connection.cursor() as cursor:
        for table in connection.introspection.table_names():
            cursor.execute(f'SELECT * FROM "{table}"')
            if holds_canary(repr(cursor.fetchall()).encode()):
                found.add(table)
    return found


def files_with_canaries():
    return {digest for digest in files.digests() if holds_canary(files.get(digest))}
