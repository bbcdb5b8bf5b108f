import re
import resource
import signal
import stat
import subprocess
import sys

import pytest

from tests.backups.places import MARKS, RECEIPTS, Place
from tests.journeys.site import ROOT

COUNT = (
    "manage",
    "shell",
    "-v0",
    "-c",
    "from courseware.accounts.models import User as U; print(U.objects.count())",
)


@pytest.fixture
def released(tmp_path):
    return Place.released(tmp_path / "data")


def together(places):
    running = [place.start(*COUNT) for place in places]
    said = [process.communicate(timeout=200) for process in running]
    assert [process.returncode for process in running] == [0] * len(places), said
    return said


def test_processes_that_start_together_upgrade_once_and_keep_every_mark_and_file(released):
    before, files, kept = released.dump(), released.files(), released.data / "upgrades"
    kept.mkdir()
    for year in (2001, 2002, 2003):
        (kept / f"before-{year}.sqlite3").touch()

    said = together([released] * 3)

    assert [out for out, _ in said] == ["5\n"] * 3
    *earlier, copy = sorted(kept.iterdir())
    assert [path.stem for path in earlier] == ["before-2002", "before-2003"]
    assert "".join(err for _, err in said).count(str(copy)) == 1
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    seen = released.inside("everything")
    assert (seen["marks"], seen["receipts"], seen["waiting"]) == (MARKS, RECEIPTS, 1)
    assert released.files() == files

    going_back = re.findall(r"```sh\n(.*?)```", (ROOT / "docs/backups.md").read_text(), re.DOTALL)
    subprocess.run(["sh", "-ec", going_back[-1]], env=released.env, check=True)
    assert released.dump() == before


@pytest.mark.slow
def test_hosts_that_start_together_set_postgresql_up_once(cluster, tmp_path):
    first = Place.on_postgresql(tmp_path / "host-0", cluster.database)
    url = first.env["HELDOUT_DATABASE_URL"]
    hosts = [Place(tmp_path / f"host-{n}", HELDOUT_DATABASE_URL=url) for n in range(3)]
    assert [out for out, _ in together(hosts)] == ["0\n"] * 3
    assert (
        first.sql("SELECT app FROM django_migrations GROUP BY app, name HAVING count(*) > 1") == []
    )


def test_nothing_is_migrated_if_the_copy_does_not_fit(released):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    before = released.dump()
    assert "could not first be copied" in released.refusal(*COUNT, preexec_fn=small_disk)
    assert released.dump() == before
    assert list(released.data.glob("upgrades/*")) == []


@pytest.mark.slow
def test_an_upgrade_that_fails_half_way_is_undone(released):
    released.sql("CREATE TABLE operations_workerslot (in_the_way)")
    before = released.dump()
    assert "put back as it was" in released.refusal(*COUNT)
    assert released.dump() == before


def test_an_upgrade_that_is_killed_half_way_changes_nothing(released):
    code = """
import os, signal
from courseware.config import bootstrap
bootstrap.start_django()
from django.db.migrations.executor import MigrationExecutor as Executor
apply = Executor.apply_migration
Executor.apply_migration = lambda *a, **k: (apply(*a, **k), os.kill(os.getpid(), signal.SIGKILL))
bootstrap.migrate()
"""
    before = released.dump()
    env = released.env | {"DJANGO_SETTINGS_MODULE": "courseware.config.settings"}
    assert subprocess.run([sys.executable, "-c", code], env=env).returncode == -signal.SIGKILL
    assert released.dump() == before


@pytest.mark.slow
def test_the_database_is_not_upgraded_beneath_an_earlier_release(released):
    before = released.dump()
    with released.connect() as earlier:
        earlier.execute("SELECT * FROM jobs_job").fetchall()
        assert "Stop Heldout" in released.refusal(*COUNT)
    assert released.dump() == before


def test_code_older_than_the_database_refuses_it(site, tmp_path):
    site.sql("INSERT INTO django_migrations VALUES (999, 'grading', '0099_later', '2030-01-01')")
    for command in (["worker"], ["backup", tmp_path / "backup.zip"]):
        assert "lacks the migration grading.0099_later" in site.refusal(*command)
