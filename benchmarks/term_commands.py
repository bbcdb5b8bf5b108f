"""Every `heldout` command, each in a process of its own. A server is timed until it is of use."""

import os
import resource
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from http.client import HTTPConnection

from django.core.files.storage import default_storage
from django.db import connection
from django.utils import timezone
from term_imports import bank_file
from term_site import nobody_timed
from term_timing import Cost, jobs_wait, run_jobs

from courseware.api import tokens
from courseware.assessments.windows import Allowance
from courseware.attempts import scheduling
from courseware.config.cli import VERBS
from courseware.courses import people
from courseware.courses.models import Course
from courseware.editing import trials
from tests.courseware import cast
from tests.journeys.site import HELDOUT
from tests.servers import eventually, free_port


def _children_ms():
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return 1000 * (used.ru_utime + used.ru_stime)


class Shell:
    def __init__(self, folder):
        self.folder, self.costs = folder, {}

    def _note(self, label, seconds, cpu_ms):
        self.costs[label] = Cost(
            round(1000 * seconds, 1), round(cpu_ms, 1), round(1000 * seconds), 0
        )

    def run(self, label, *more, **env):
        """`label` is the start of the command."""
        command = [*HELDOUT, *label.split(), *map(str, more)]
        start, cpu = time.perf_counter(), _children_ms()
        done = subprocess.run(
            command, cwd=self.folder, env=os.environ | env, input="", text=True, capture_output=True
        )
        if done.returncode:
            raise RuntimeError(f"{label} failed: {done.stdout[-2000:]}{done.stderr[-2000:]}")
        self._note(label, time.perf_counter() - start, _children_ms() - cpu)

    @contextmanager
    def serving(self, verb, ready, *options):
        """Its CPU time is that of its whole life, and of whatever ran meanwhile."""
        start, cpu, log = time.perf_counter(), _children_ms(), self.folder / f"{verb}.log"
        with log.open("w") as out:
            process = subprocess.Popen([*HELDOUT, verb, *options], stdout=out, stderr=out)
        try:
            eventually(lambda: process.poll() is not None or ready())
            seconds = time.perf_counter() - start
            if process.poll() is not None:
                raise RuntimeError(f"{verb} stopped: {log.read_text()[-2000:]}")
            yield
        finally:
            process.send_signal(signal.SIGTERM)
            with suppress(subprocess.TimeoutExpired):
                process.wait(30)
            process.kill()
        self._note(verb, seconds, _children_ms() - cpu)


def _answers(port):
    site = HTTPConnection("127.0.0.1", port, timeout=5)
    with suppress(OSError):
        site.request("GET", "/healthz")
        return site.getresponse().read() == b"ok\n"
    return False


def _files(shell, teacher, course_folder):
    course, class_ = teacher.course, people.students(teacher.course)
    size = class_.count()
    names = (f"new{size}x{number}" for number in range(size))
    lines = ["First name,Last name,Username,Student ID,Email"]
    lines += [f"Test,{name},{name},{name},{name}@example.edu" for name in names]
    (shell.folder / "class.csv").write_text("\n".join(lines))
    (shell.folder / "bank.gift").write_bytes(bank_file(size))
    shell.run("--help")
    shell.run("grade", cast.FOLDER / "tasks/line", cast.FOLDER / "tasks/line/reference.py")
    shell.run("validate", course_folder)
    shell.run("convert", "bank.gift")
    shell.run("roster", "class.csv")
    shell.run("export", "exported", "--course", course.id)
    shell.run("load --course", course.id, "exported", "--yes")
    shell.run("load --instructor", teacher.user.username, course_folder)
    run_jobs()
    # Into the new course: an import replaces the rows from which the first one's class is copied.
    shell.run("roster --course", Course.objects.latest("id").id, "class.csv")
    run_jobs()


def _empty_site(folder):
    """The variables of another site, on the same servers."""
    env = {"HELDOUT_DATA": str(folder / "restored")}
    if connection.vendor == "postgresql":
        name = f"restored{time.time_ns()}"
        with connection.cursor() as cursor:
            cursor.execute(f"CREATE DATABASE {name}")
        default_storage.connection.create_bucket(Bucket=name)
        for variable in ("HELDOUT_DATABASE_URL", "HELDOUT_S3_URL"):
            env[variable] = f"{os.environ[variable].rpartition('/')[0]}/{name}"
    return env


def _operating(shell, course):
    # The model students have yet to be copied, so the small course loses a newcomer.
    copy = course.enrolments.filter(user__username="student0-1").first()
    leaver = copy or cast.enrol(course, "leaver")
    shell.run("manage check")
    shell.run("person --export", "person.zip", "student0")
    with nobody_timed():
        shell.run("person --erase", leaver.user.username, "--yes")
    shell.run("backup", "site.backup")
    shell.run("restore", "site.backup", **_empty_site(shell.folder))


def _submit(shell, teacher, port):
    course, now = teacher.course, timezone.now()
    student = course.enrolments.get(user__username="student0")
    lab, token = course.assessments.get(slug="lab-0"), tokens.issue(student.user, "Term", 1, now)
    scheduling.extend(teacher, lab, student, Allowance(minutes=600), "To submit", now)
    site = {"HELDOUT_SITE": f"http://127.0.0.1:{port}", "HELDOUT_TOKEN": token}
    shell.run(
        "submit",
        cast.FOLDER / "tasks/line/reference.py",
        "--course",
        course.id,
        "--task",
        "task-0",
        **site,
    )
    scheduling.extend(teacher, lab, student, Allowance(), "Submitted", timezone.now())


def _servers(shell, teacher):
    port = free_port()
    with shell.serving("web", lambda: _answers(port), f"--port={port}"):
        pass
    generator = teacher.course.questions.get(slug="add-two").latest.content
    trials.ask(teacher, generator)
    with shell.serving("worker", lambda: not jobs_wait()):
        pass
    with shell.serving("up", lambda: _answers(port), f"--port={port}"):
        trials.ask(teacher, generator)
        eventually(lambda: not jobs_wait())  # or `submit` would wait for the worker to start
        _submit(shell, teacher, port)
        shell.run("doctor")


def time_commands(folder, teacher, course_folder):
    shell = Shell(folder)
    _files(shell, teacher, course_folder)
    _operating(shell, teacher.course)
    _servers(shell, teacher)
    if missing := VERBS.keys() - {label.split()[0] for label in shell.costs}:
        raise SystemExit(f"The benchmark does not time these commands: {sorted(missing)}")
    return shell.costs
