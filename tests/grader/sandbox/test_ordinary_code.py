"""What data-science code does every day must work inside."""

import re
import tomllib
from textwrap import dedent

import pytest

from grader.contract import Limits
from tests.grader.sandbox.driving import CHECKOUT, new_sandbox, run

CASES = {
    "threads": (
        """
        from concurrent.futures import ThreadPoolExecutor
        result = sum(ThreadPoolExecutor(32).map(abs, range(-100, 0)))
        """,
        5050,
    ),
    "n_jobs": (
        """
        from sklearn.linear_model import LinearRegression
        from sklearn.model_selection import cross_val_score
        X, y = [[n] for n in range(9)], range(9)
        result = cross_val_score(LinearRegression(), X, y, cv=3, n_jobs=-1).round(6).tolist()
        """,
        [1, 1, 1],
    ),
    "threadpoolctl": (
        """
        import threadpoolctl
        from sklearn.cluster import KMeans
        result = [KMeans(1).fit([[1], [3]]).inertia_, len(threadpoolctl.threadpool_info()) > 0]
        """,
        [2, True],
    ),
    "files": (
        """
        import pathlib, shutil, tempfile
        with tempfile.TemporaryDirectory() as folder:
            pathlib.Path(folder, "a").touch()
            shutil.copytree(folder, "copy")
        shutil.move("copy/a", pathlib.Path.home() / "b")
        result = sorted(os.listdir())
        """,
        ["b", "copy"],
    ),
    "sqlite": (
        """
        import sqlite3
        with sqlite3.connect("notes.db") as db:
            db.execute("create table t as select 7")
        result = db.execute("select * from t").fetchall()
        """,
        [[7]],
    ),
    "spreadsheets": (
        """
        import pandas as pd
        pd.DataFrame({"a": [4]}).to_excel("a.xlsx", index=False)
        result = pd.read_excel("a.xlsx").a.tolist()
        """,
        [4],
    ),
    "memory maps": (
        """
        import joblib, numpy as np
        joblib.dump(np.arange(4), "a.joblib")
        result = int(joblib.load("a.joblib", mmap_mode="r+").sum())
        """,
        6,
    ),
    "zones": (
        """
        import datetime, zoneinfo
        result = datetime.datetime(2024, 7, 1, tzinfo=zoneinfo.ZoneInfo("Europe/London")).tzname()
        """,
        "BST",
    ),
    "devices": (
        "result = [open(os.devnull, 'w').write('ab'), len(open('/dev/urandom', 'rb').read(3))]",
        [2, 3],
    ),
    "system libraries": (
        """
        import bz2, getpass, hashlib, lzma, platform, ssl, uuid
        result = [hashlib.md5(b"").hexdigest()[:8], getpass.getuser(), platform.system()]
        """,
        ["d41d8cd9", "student", "Linux"],
    ),
    "alarms": (
        """
        import signal, time
        signal.signal(signal.SIGALRM, lambda *_: sys.exit())
        try:
            signal.setitimer(signal.ITIMER_REAL, 0.01)
            time.sleep(10)
        except SystemExit:
            result = "rang"
        """,
        "rang",
    ),
}


@pytest.fixture(scope="module")
def warm(walls):
    with new_sandbox(warm="guest:warm", walls=walls) as sandbox:
        yield sandbox


@pytest.mark.parametrize("case", CASES)
def test_ordinary_code_works_without_a_warning(warm, case):
    code, expected = CASES[case]
    strict = "import warnings; warnings.simplefilter('error', UserWarning)\n"
    assert run(warm, strict + dedent(code)) == expected


def test_workbooks_are_read_by_a_library_that_every_site_installs(warm):
    code = dedent(CASES["spreadsheets"][0]) + "result = pd.ExcelFile('a.xlsx').engine"
    needed = tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["dependencies"]
    names = [re.split("[<>=]", each)[0].removeprefix("python-") for each in needed]
    assert run(warm, code) in names


def test_the_parents_libraries_are_not_charged_as_memory(warm):
    assert run(warm, "result = len(b'x' * (8 << 20))", Limits(memory_mb=16)) == 8 << 20


def test_matplotlib_can_be_imported_late_and_draw_text(warm):
    code = """
        import matplotlib.pyplot as plt
        plt.title("Residuals $x^2$")
        plt.savefig("plot.png")
        result = open("plot.png", "rb").read(4)[1:].decode()
    """
    assert run(warm, code) == "PNG"
