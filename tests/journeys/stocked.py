"""Running sites with a course in them.

Stocking a course costs more than most journeys do. So each kind of site is stocked once in a run,
by whichever process asks first, and then copied. A cluster keeps its data in its servers, so there
every site is stocked afresh.
"""

import fcntl
import os
import shutil
from contextlib import contextmanager

from tests.journeys.site import Site, eventually
from tests.servers import ON_CLUSTER

PLAYING = """SELECT id FROM jobs_job WHERE finished IS NULL
    AND kind IN ('simulated_class', 'simulated_student', 'grade')"""


def small_course(tmp_path_factory, cluster=ON_CLUSTER):
    """With the cast of tests/courseware/cast.py."""
    return _stocked(tmp_path_factory, _load_small_course, [], cluster)


def demonstration(tmp_path_factory):
    """`heldout up --demo`, once its simulated class has played."""
    return _stocked(tmp_path_factory, _let_the_class_play, ["--demo"], ON_CLUSTER)


def _load_small_course(site):
    site.python("from tests.courseware import cast; cast.create()")
    site.wait_until_idle()


def _let_the_class_play(site):
    eventually(lambda: not site.rows(PLAYING), 900)
    site.wait_until_idle()


@contextmanager
def _running(folder, options, cluster):
    with Site(folder, *options, cluster=cluster) as site:
        yield site
    assert "Traceback" not in site.output, site.output


def _original(tmp_path_factory, stock, options):
    """The data folder of a stopped site. It gets its name only when it is complete."""
    own = tmp_path_factory.getbasetemp()
    shared = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    original = shared / stock.__name__
    with original.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not original.exists():
            with _running(tmp_path_factory.mktemp("original"), options, cluster=False) as site:
                stock(site)
            site.data.rename(original)
    return original


@contextmanager
def _stocked(tmp_path_factory, stock, options, cluster):
    folder = tmp_path_factory.mktemp("site")
    if not cluster:
        shutil.copytree(_original(tmp_path_factory, stock, options), folder / "data")
    with _running(folder, options, cluster) as site:
        if cluster:
            stock(site)
        yield site
