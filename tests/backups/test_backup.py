import json
import resource
import shutil
import stat
import threading
import zipfile
from hashlib import sha256

import pytest

from courseware import files
from courseware.backups import saving, snapshot
from tests.backups.places import Place
from tests.journeys.site import Site, eventually

SENT = "SELECT file FROM grading_submission"


def table(path, name):
    with zipfile.ZipFile(path) as backup:
        columns = json.loads(backup.read("manifest.json"))["tables"][name]["columns"]
        batches = map(json.loads, backup.read(f"tables/{name}.jsonl").splitlines())
        return [dict(zip(columns, row, strict=True)) for batch in batches for row in batch]


def test_a_backup_is_private_and_any_zip_tool_reads_it(original):
    assert stat.S_IMODE(original.backup.stat().st_mode) == 0o600
    assert table(original.backup, "attempts_attempt")[0]["share"] == "1/2"
    with zipfile.ZipFile(original.backup) as backup:
        held = {n[6:]: backup.read(n) for n in backup.namelist() if n.startswith("files/")}
    assert held == original.place.files()


@pytest.mark.parametrize("database", ["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def test_a_backup_shows_one_moment_though_writes_go_on_and_one_is_left_open(
    database, site, original, tmp_path, request
):
    if database == "postgresql":
        site = Place.on_postgresql(tmp_path / "pg", request.getfixturevalue("cluster").database)
        site.heldout("restore", original.backup)
    over, written = threading.Event(), []

    def keep_writing():
        """To a table that is read early and one that is read late, always together."""
        with site.connect() as writer:
            while not over.is_set():
                writer.execute("BEGIN")
                writer.execute(f"UPDATE accounts_user SET failed_sign_ins = {len(written)}")
                writer.execute(f"UPDATE jobs_job SET subject = {len(written)}")
                writer.execute(f"UPDATE grading_submission SET turn = {len(written)}")
                writer.execute("COMMIT")
                written.append(True)

    thread = threading.Thread(target=keep_writing)
    thread.start()
    try:
        eventually(lambda: len(written) > 1)
        site.heldout("backup", tmp_path / "busy.zip")
    finally:
        over.set()
        thread.join()
    counters = {
        "accounts_user": "failed_sign_ins",
        "jobs_job": "subject",
        "grading_submission": "turn",
    }
    (moment,) = {r[c] for name, c in counters.items() for r in table(tmp_path / "busy.zip", name)}
    assert 0 < moment < len(written) - 1

    with site.connect() as writer:  # a backup that wanted the write lock would never get it
        writer.execute("BEGIN")
        writer.execute("UPDATE jobs_job SET subject = -1")
        site.heldout("backup", tmp_path / "busy.zip")
    assert {row["subject"] for row in table(tmp_path / "busy.zip", "jobs_job")} == {
        len(written) - 1
    }


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_a_backup_starts_again_if_a_file_goes_and_takes_those_that_come(tmp_path, monkeypatch):
    going, write, calls = files.put(b"erased during the backup"), snapshot.write, []

    def write_amid_changes(*arguments):
        calls.append(files.put(b"sent during try %d" % len(calls)))
        found = write(*arguments)
        files.delete(going)
        return found

    monkeypatch.setattr(snapshot, "write", write_amid_changes)
    saving.save(tmp_path / "backup.zip", lambda: "key")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        held = [f"files/{digest}" in backup.namelist() for digest in (going, *calls)]
    assert held == [False, True, True]


def test_a_full_disk_leaves_the_earlier_backup_and_nothing_else(site, original, tmp_path):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (40_000, 40_000))

    (folder := tmp_path / "backups").mkdir()
    earlier = shutil.copy(original.backup, folder / "backup.zip")
    assert "File too large" in site.refusal("backup", earlier, preexec_fn=small_disk)
    assert list(folder.iterdir()) == [earlier]
    assert earlier.read_bytes() == original.backup.read_bytes()


def test_a_slip_of_the_path_overwrites_nothing_and_backs_up_no_empty_folder(site, empty, tmp_path):
    before = site.dump()
    assert "is not a backup" in site.refusal("backup", site.database)
    assert site.dump() == before
    assert "no site here" in empty.refusal("backup", tmp_path / "backup.zip")
    assert not (tmp_path / "backup.zip").exists()


@pytest.mark.parametrize("loss", ["a file", pytest.param("all", marks=pytest.mark.slow)])
def test_a_site_that_has_lost_data_does_not_replace_the_backup_that_holds_it(
    loss, site, empty, original, tmp_path
):
    if loss == "a file":
        (site.data / "files" / files.name_of(min(site.sql(SENT))[0])).unlink()
    else:
        (site := empty).heldout("manage", "migrate")
    earlier = shutil.copy(original.backup, tmp_path / "Mon.zip")
    said = site.run("backup", earlier)
    assert earlier.read_bytes() == original.backup.read_bytes()
    assert said.returncode == 1
    assert f"{earlier} was kept" in said.stderr
    assert zipfile.is_zipfile(tmp_path / "Mon.incomplete.zip")


@pytest.mark.slow
def test_files_that_the_site_lost_are_named_and_the_rest_is_still_saved(site, tmp_path):
    (lost,), (rotten,) = site.sql(SENT)
    (site.data / "files" / files.name_of(lost)).unlink()
    (site.data / "files" / files.name_of(rotten)).write_bytes(b"rot")
    assert f"{lost}, {rotten}" in site.refusal("backup", tmp_path / "backup.zip")
    with zipfile.ZipFile(tmp_path / "backup.zip") as backup:
        damaged = json.loads(backup.read("manifest.json"))["damaged"]
    assert damaged == {rotten: sha256(b"rot").hexdigest()}


@pytest.mark.slow
@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_serving_site_with_the_whole_demonstration_is_backed_up_and_moved(
    on_cluster, tmp_path, empty, cluster
):
    with Site(tmp_path, "--demo", cluster=on_cluster) as serving:
        serving.heldout("backup", tmp_path / "early.zip")
        source = Place(serving.data, **{k: v for k, v in serving.env.items() if "HELDOUT_" in k})
        assert "already has accounts" in source.refusal("restore", tmp_path / "early.zip")
        serving.wait_until_idle()
        serving.stop()
        source.heldout("backup", tmp_path / "late.zip")
        rows = source.inside("rows")
    other = empty if on_cluster else Place.on_cluster(tmp_path / "other", cluster)
    other.heldout("restore", tmp_path / "late.zip")
    assert other.inside("rows") == rows
    Place(tmp_path / "early").heldout("restore", tmp_path / "early.zip")
