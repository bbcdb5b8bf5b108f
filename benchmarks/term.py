"""Every page, API call and command, on a small course and on a large one, worst first.

Ten model students work through a term by the real services and grader (term_course): that is the
small course. Their rows are then copied until the class is full (term_copies). Requests go through
the whole Django stack in this process, and so do jobs, so no time is spent waiting for a worker.
It fails on a URL, an API call or a command that it does not time.

A course holds at most 20,000 people, which bounds a roster. Copied students share their models'
code, so the search for near-identical programs has less to do than in a real class.

    python benchmarks/term.py
    python benchmarks/term.py --cluster --only pages exports --students 10000
    python benchmarks/term.py --only imports --roster 19000 --bank 50000
"""

import argparse
import gc
import json
import os
import random
import secrets
import signal
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import time_machine

sys.path.insert(0, str(Path(__file__).parents[1]))

PARTS = ("pages", "exports", "commands", "imports")
TARGETS_MS = {"pages": 300, "api": 1000, "exports": 3000, "changes": 1000, "imports": 10_000}
FEW = 5  # more queries, as when a larger class needs variants stocked
ADDRESSES = ("HELDOUT_DATABASE_URL", "HELDOUT_REDIS_URL", "HELDOUT_S3_URL")


def start_site(folder, addresses):
    for name in ADDRESSES:
        os.environ.pop(name, None)  # never a real site's
    os.environ.update(addresses, HELDOUT_DATA=str(folder / "data"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "courseware.config.settings"
    from courseware.config import bootstrap

    bootstrap.start_django()
    bootstrap.migrate()
    bootstrap.collect_static()
    from courseware.jobs import queue

    queue.wake = lambda: None  # there is no worker to tell


def build(folder, assessments, seed):
    """Returns the instructor, and what makes the class grow."""
    import term_copies
    import term_course
    import term_pages

    # A minute ago, so that what closed has been released before the first page is timed.
    with time_machine.travel(time.time() - 60):
        teacher = term_course.open_course(folder / "course", assessments, seed)
        before = term_copies.last_ids()
        term_course.live(random.Random(seed), teacher)
    copier = term_copies.Copier(before, term_copies.last_ids())
    term_pages.add_fixtures(teacher)
    return teacher, copier


def survey(folder, teacher, options):
    """By sort of work and then by label, the costs at the course's present size."""
    import term_commands
    import term_exports
    import term_pages

    gc.collect()
    gc.freeze()  # as the web process does once it has started
    found = defaultdict(dict)
    if "pages" in options.only:
        found |= term_pages.time_pages(teacher, options.repeats)
    if "exports" in options.only:
        found["exports"] = term_exports.time_exports(teacher, options.repeats)
        found["changes"] = term_exports.time_changes(teacher)
    if "commands" in options.only:
        scratch = Path(tempfile.mkdtemp(dir=folder))
        found["commands"] = term_commands.time_commands(scratch, teacher, folder / "course")
    return found


def _term(folder, options):
    from term_timing import expect

    from courseware.courses import people

    start = time.perf_counter()
    teacher, copier = build(folder, options.assessments, options.seed)
    built = time.perf_counter() - start
    small, start = survey(folder, teacher, options), time.perf_counter()
    copier.grow_to(options.students)
    built += time.perf_counter() - start
    expect("students", people.students(teacher.course).count(), options.students)
    print(f"Built the term from the seed {options.seed} in {built:.1f} s.", flush=True)
    return small, survey(folder, teacher, options)


def _imports(options, found):
    import term_imports

    for name, timed in (("roster", term_imports.time_roster), ("bank", term_imports.time_bank)):
        if size := getattr(options, name):
            found["imports"][name], pages = timed(size, options.repeats)
            found["pages"] |= pages


def measure(options):
    small, large = {}, defaultdict(dict)
    with ExitStack() as stack:
        folder, addresses = Path(stack.enter_context(tempfile.TemporaryDirectory())), {}
        if options.cluster:
            from tests.servers import Cluster

            servers = stack.enter_context(Cluster())
            servers.store.settle()
            addresses = servers.env
        start_site(folder, addresses)
        from courseware.bank import engine

        stack.callback(lambda: engine.grader().close())
        if set(options.only) - {"imports"}:
            small, large = _term(folder, options)
        if "imports" in options.only:
            _imports(options, large)
    return small, large


def _worst_first(costs):
    return sorted(costs.items(), key=lambda each: -each[1].ms)


def show(small, large):
    heads = ("ms", "CPU ms", "slowest", "queries", "small: ms", "queries")
    for title, costs in large.items():
        print(f"\n{title:46}" + "".join(f"{head:>10}" for head in heads))
        for label, each in _worst_first(costs):
            little = small.get(title, {}).get(label)
            notes = " slow" * (each.ms > TARGETS_MS.get(title, float("inf")))
            notes += " grows" * bool(
                title in ("pages", "api") and little and each.queries > little.queries + FEW
            )
            figures = (*each, little.ms, little.queries) if little else each
            print(f"{label:46}" + "".join(f"{figure:10.0f}" for figure in figures) + notes)


def _as_json(found):
    return {
        title: {label: each._asdict() for label, each in _worst_first(costs)}
        for title, costs in found.items()
    }


def _options():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=1000, help="a multiple of 10")
    parser.add_argument("--assessments", type=int, default=40, help="at least 6")
    parser.add_argument("--roster", type=int, default=5000, help="0 leaves it out")
    parser.add_argument("--bank", type=int, default=5000, help="0 leaves it out")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="pages has the API")
    parser.add_argument("--repeats", type=int, default=3, help="of each request")
    parser.add_argument("--seed", type=int, default=secrets.randbits(32), help="default: a new one")
    parser.add_argument("--cluster", action="store_true", help="on PostgreSQL, Redis and S3")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.students < 10 or options.students % 10 or options.assessments < 6:
        parser.error("give a multiple of 10 students, and at least 6 assessments")
    if options.repeats < 1:
        parser.error("give at least one repeat")
    return options


def main():
    options = _options()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its servers stop too
    small, large = measure(options)
    show(small, large)
    if options.json:
        print(json.dumps({"options": vars(options), **_as_json(large), "small": _as_json(small)}))


if __name__ == "__main__":
    main()
