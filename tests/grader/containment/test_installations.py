"""The same tests under each choice of walls, as an ordinary user and from an installed wheel."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import venv
from contextlib import suppress
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow

CHECKOUT = Path(__file__).parents[3]
LIBRARIES = sysconfig.get_path("purelib")
NOBODY = 65534
SUBMISSIONS = "tests/grader/containment/test_submissions.py"
SAME_FOR_ANYONE = "without_the_sandbox or many_runs or not_charged"
PYTEST = ["-m", "pytest", "-q", "--import-mode=importlib", "-p", "no:cacheprovider"]


@pytest.fixture
def folder():
    """A copy of the tests, outside pytest's own folder, which only this user can enter."""
    with tempfile.TemporaryDirectory() as name:
        for part in ("tests/grader/containment", "tests/grader/sandbox", "tests/submissions"):
            copy(part, Path(name))
        yield Path(name)


def copy(part, folder):
    shutil.copytree(CHECKOUT / part, folder / part, ignore=shutil.ignore_patterns("__pycache__"))


def passes(python, folder, tests, env, **who):
    env = {"PATH": os.defpath, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", **env}
    command = [python, *PYTEST, "-x", "-m", "", "-k", f"not ({SAME_FOR_ANYONE})", tests]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, **who)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr


def python_for(who):
    """This interpreter may lie in a home that no one else can enter; the system's twin will do."""
    for python in (
        os.path.realpath(sys.executable),
        "/usr/bin/python{}.{}".format(*sys.version_info),
    ):
        with suppress(OSError, subprocess.CalledProcessError):
            subprocess.run([python, "-c", "import json"], cwd="/", check=True, **who)
            return python
    pytest.fail("No interpreter of this version can be run by an ordinary user.")


@pytest.mark.parametrize("tests", [SUBMISSIONS, "tests/grader/sandbox"], ids=["files", "calls"])
def test_containment_holds_for_an_ordinary_user(folder, tests):
    who = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
    copy("grader", folder)
    (folder / "courseware").mkdir()
    for name in ("courseware/__init__.py", "pyproject.toml"):
        shutil.copy(CHECKOUT / name, folder / name)
    if who:
        for path in (folder, *folder.rglob("*")):
            os.chown(path, NOBODY, NOBODY)
    env = {"HOME": str(folder), "PYTHONPATH": LIBRARIES}
    passes(python_for(who), folder, tests, env, **who)


def test_containment_holds_from_an_installed_wheel(folder):
    build = [sys.executable, "-m", "build", "--wheel", "--outdir", folder / "dist", CHECKOUT]
    subprocess.run(build, check=True)
    venv.create(folder / "venv", symlinks=True)
    python, (wheel,) = folder / "venv/bin/python", (folder / "dist").iterdir()
    install = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", wheel]
    subprocess.run(install, check=True)
    (site,) = folder.glob("venv/lib/*/site-packages")
    (site / "libraries.pth").write_text(LIBRARIES)

    where = "import courseware, grader; print(courseware.__path__[0], grader.__path__[0])"
    found = subprocess.check_output([python, "-c", where], cwd=folder, text=True)
    assert found.split() == [str(site / "courseware"), str(site / "grader")]
    passes(python, folder, SUBMISSIONS, {"HOME": str(folder)})
