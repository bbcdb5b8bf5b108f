"""Instructor pages, exports and imports at the size of a large course.

Ten model students work through a term by the real services and grader (term_course), and their
rows are copied until the class is full (term_copies). Every page is requested through the whole
Django stack, first with a tenth of the class, to count its queries. It fails if a page of the
`teach` namespace is not timed. Jobs run in this process, so no time is spent waiting for a worker.

A course holds at most 20,000 people, which bounds a roster. Copied students share their models'
code, so the search for near-identical programs has less to do than in a real class.

    python benchmarks/term.py
    python benchmarks/term.py --only pages --students 10000
    python benchmarks/term.py --only imports --roster 19000 --bank 50000
"""

import argparse
import gc
import json
import os
import random
import sys
import tempfile
import time
from pathlib import Path

import time_machine

sys.path.insert(0, str(Path(__file__).parents[1]))

PARTS = ("pages", "exports", "imports")
TARGETS_MS = {"pages": 300, "exports": 3000, "imports": 10_000}  # at the default sizes


def start_site(folder):
    os.environ["HELDOUT_DATA"] = str(folder / "data")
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

    # An hour ago, so that what closed has been released before the first page is timed.
    with time_machine.travel(time.time() - 3600):
        teacher = term_course.open_course(folder / "course", assessments)
        before = term_copies.last_ids()
        term_course.live(random.Random(seed), teacher)
    return teacher, term_copies.Copier(before, term_copies.last_ids())


def _term(folder, options, found):
    import term_exports
    import term_pages
    from term_timing import cost

    start = time.perf_counter()
    teacher, copier = build(folder, options.assessments, options.seed)
    found["build_seconds"] = time.perf_counter() - start
    gc.collect()
    gc.freeze()  # as the web process does once it has started
    if "pages" in options.only:
        copier.grow_to(options.students // 10)
        tenth, _ = term_pages.time_pages(teacher, repeats=1)
        found["queries_at_a_tenth"] = {label: each.queries for label, each in tenth.items()}
    found["build_seconds"] += cost(lambda: copier.grow_to(options.students)).ms / 1000
    found["build_seconds"] = round(found["build_seconds"], 1)
    term_exports.expect("people", teacher.course.enrolments.count(), options.students + 1)
    if "pages" in options.only:
        found["pages"], found["jobs"] = term_pages.time_pages(teacher, options.repeats)
    if "exports" in options.only:
        term_pages.add_fixtures(teacher)
        found["exports"] = term_exports.time_exports(teacher, (options.repeats + 1) // 2)
        found["changes"] = term_exports.time_changes(teacher)


def _imports(options, found):
    import term_imports

    for name, timed in (("roster", term_imports.time_roster), ("bank", term_imports.time_bank)):
        if size := getattr(options, name):
            found["imports"][name], pages = timed(size, options.repeats)
            found["pages"] |= pages


def _print(title, costs, tenth):
    print(f"\n{title:44}{'ms':>9}{'CPU ms':>9}{'slowest':>9}{'queries':>9}{'at a tenth':>12}")
    for label, each in costs.items():
        notes = " slow" * (each.ms > TARGETS_MS.get(title, float("inf")))
        notes += " grows" * (each.queries > tenth.get(label, each.queries))
        figures = "".join(f"{figure:9.0f}" for figure in each)
        print(f"{label:44}{figures}{tenth.get(label, ''):>12}{notes}")


def _options():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--students", type=int, default=1000, help="a multiple of 100")
    parser.add_argument("--assessments", type=int, default=40, help="at least 6")
    parser.add_argument("--roster", type=int, default=5000, help="0 leaves it out")
    parser.add_argument("--bank", type=int, default=5000, help="0 leaves it out")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--repeats", type=int, default=5, help="of each page")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    if options.students < 100 or options.students % 100 or options.assessments < 6:
        parser.error("give a multiple of 100 students, and at least 6 assessments")
    return options


def main():
    options = _options()
    tables = ("pages", "jobs", "exports", "changes", "imports")
    found = {title: {} for title in (*tables, "queries_at_a_tenth")}
    with tempfile.TemporaryDirectory() as folder:
        start_site(Path(folder))
        from courseware.bank import engine

        try:
            if {"pages", "exports"} & set(options.only):
                _term(Path(folder), options, found)
                print(f"Built the term in {found['build_seconds']} s.")
            if "imports" in options.only:
                _imports(options, found)
        finally:
            engine.grader().close()
    for title in tables:
        if costs := dict(sorted(found[title].items(), key=lambda each: -each[1].ms)):
            _print(title, costs, found["queries_at_a_tenth"])
        found[title] = {label: each._asdict() for label, each in costs.items()}
    if options.json:
        print(json.dumps({"options": vars(options)} | found))


if __name__ == "__main__":
    main()
