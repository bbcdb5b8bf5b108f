import json
import random
import zipfile

import pytest

from courseware.backups import archive
from courseware.refusal import Refused
from tests.backups.places import KEPT, MARKS, RECEIPTS, Place
from tests.servers import eventually

TABLES = "SELECT tablename FROM pg_tables WHERE schemaname = 'public'"


def altered(source, target, change):
    with zipfile.ZipFile(source) as old:
        members = {name: old.read(name) for name in old.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(members, manifest)
    with zipfile.ZipFile(target, "w") as new:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            new.writestr(name, content)
    return target


def assert_same(found, wanted):
    for part in ("rows", "pages"):  # one at a time, to say which differs
        for name, content in wanted[part].items():
            assert found[part][name] == content, name
    assert found == wanted


def test_a_course_moves_to_the_cluster_whole_and_work_goes_on(original, cluster, tmp_path):
    seen = original.seen
    assert (seen["receipts"], seen["waiting"], seen["password"]) == (RECEIPTS, 1, True)
    assert (len(seen["pages"]), len(seen["files"])) == (6, 9)
    moved = Place.on_cluster(tmp_path / "first-host", cluster)
    moved.heldout("restore", original.backup)

    moved.env["HELDOUT_DATA"] = str(tmp_path / "second-host")
    assert_same(moved.inside("everything"), seen)
    assert moved.inside("go_on_working") == {
        "marks": MARKS | {"quiz student": "4", "lab classmate": "10"},
        "status": "scored",
        "next id": 9001,
    }


@pytest.mark.slow
def test_a_course_moves_back_from_the_cluster_whole(original, cluster, tmp_path, empty):
    moved = Place.on_cluster(tmp_path / "moved", cluster)
    moved.heldout("restore", original.backup)
    moved.heldout("backup", tmp_path / "cluster.zip")
    empty.heldout("restore", tmp_path / "cluster.zip")
    assert_same(empty.inside("everything"), original.seen)
    assert (9000,) in empty.sql("SELECT seq FROM sqlite_sequence")


@pytest.mark.parametrize("database", ["postgresql", pytest.param("sqlite", marks=pytest.mark.slow)])
def test_a_backup_of_the_first_release_restores_as_that_folder_upgrades(
    database, cluster, tmp_path, empty, original
):
    if database == "postgresql":
        empty = Place.on_postgresql(tmp_path / "new", cluster.database)
    empty.heldout("restore", KEPT / "format-1.zip")
    seen = empty.inside("everything")
    assert (seen["marks"], seen["receipts"], seen["files"]) == (
        MARKS,
        RECEIPTS,
        original.seen["files"],
    )
    for model in ("bank.Variant", "bank.QuestionVersion", "bank.TaskVersion", "courses.Unit"):
        assert (
            seen["rows"][model] == original.seen["rows"][model]
        )  # with its JSON in the same order


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_site_that_was_started_but_never_used_is_filled_once_it_stops(
    database, original, cluster, tmp_path, empty
):
    if database == "postgresql":
        empty = Place.on_postgresql(tmp_path / "new", cluster.database)
    indexes = empty.inside("indexes")
    with empty.start("worker", "--slots=1") as worker:
        try:
            eventually(lambda: empty.sql("SELECT 1 FROM operations_workerslot"))
            assert "is running" in empty.refusal("restore", original.backup)
        finally:
            worker.terminate()
    assert empty.files() == {}
    empty.heldout("restore", original.backup)
    assert_same(empty.inside("everything"), original.seen)
    assert empty.inside("indexes") == indexes


@pytest.mark.slow
def test_what_sqlite_took_is_carried_to_postgresql_or_named(site, cluster, tmp_path):
    title = "x" * 200 + "   "  # PostgreSQL would drop the spaces without a word
    site.sql("UPDATE courses_course SET title = ? WHERE id = 1", title)
    site.sql("UPDATE jobs_job SET tries = 70000 WHERE id = 1")
    site.sql("UPDATE accounts_user SET last_name = ? WHERE id = 3", "be\0fore")
    site.sql("UPDATE jobs_job SET details = ? WHERE id = 1", json.dumps({"é": "\0"}))
    site.heldout("backup", tmp_path / "odd.zip")
    new = Place.on_postgresql(tmp_path / "new", cluster.database)

    assert "accounts_user.last_name (row 3)" in new.refusal("restore", tmp_path / "odd.zip")
    assert (new.sql(TABLES), new.files()) == ([], {})

    said = new.heldout("restore", tmp_path / "odd.zip", "--replace-nul")
    assert "Replaced NUL in accounts_user.last_name (row 3)" in said
    assert "Replaced NUL in jobs_job.details (row 1)" in said
    assert "Widened courses_course.title" in said
    assert new.sql("SELECT title FROM courses_course WHERE id = 1") == [(title,)]
    assert new.sql("SELECT tries FROM jobs_job WHERE id = 1") == [(70000,)]
    assert new.sql("SELECT last_name FROM accounts_user WHERE id = 3") == [("be\ufffdfore",)]


@pytest.mark.slow
def test_a_float_that_sqlite_would_turn_into_null_is_named(original, cluster, tmp_path, empty):
    moved = Place.on_postgresql(tmp_path / "moved", cluster.database)
    moved.heldout("restore", original.backup)
    moved.sql("UPDATE grading_result SET public_low = 'NaN' WHERE id = 1")
    moved.heldout("backup", tmp_path / "nan.zip")
    assert "grading_result.public_low (row 1)" in empty.refusal("restore", tmp_path / "nan.zip")


@pytest.mark.slow
@pytest.mark.parametrize("database", ["sqlite", "postgresql"])
def test_a_restore_that_cannot_store_a_file_leaves_the_site_as_it_was(
    database, original, cluster, tmp_path, empty
):
    if database == "postgresql":
        empty = Place.on_postgresql(tmp_path / "new", cluster.database)
    empty.heldout("manage", "migrate")
    (empty.data / "files").mkdir()
    (blocked := empty.data / "files" / max(original.seen["files"])[:2]).touch()
    empty.refusal("restore", original.backup)
    assert (empty.sql("SELECT count(*) FROM accounts_user"), empty.files()) == ([(0,)], {})
    blocked.unlink()
    empty.heldout("restore", original.backup)
    assert empty.files() == original.place.files()


def test_a_site_with_data_is_refused(site):
    before = site.dump()
    assert "already has accounts (5)" in site.refusal("restore", KEPT / "format-1.zip")
    assert site.dump() == before


def test_a_backup_with_later_migrations_is_refused(empty, tmp_path):
    def later(_, manifest):
        manifest["migrations"].append(["bank", "0099_later"])

    newer = altered(KEPT / "format-1.zip", tmp_path / "newer.zip", later)
    assert "newer release" in empty.refusal("restore", newer)
    assert not empty.database.exists()


def a_file(members):
    return min(name for name in members if name.startswith("files/"))


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda _, manifest: manifest.update(format=2), "its format is 2"),
        (lambda _, manifest: manifest.pop("secret_key"), "not a Heldout backup"),
        (lambda members, _: members.pop(a_file(members)), "not those that it lists"),
        (lambda members, _: members.update({a_file(members): b""}), "does not match its checksum"),
        (lambda members, _: members.pop("tables/jobs_job.jsonl"), "jobs_job"),
        (lambda members, _: members.update({"tables/jobs_job.jsonl": b""}), "jobs_job.jsonl does"),
    ],
)
def test_an_altered_backup_is_refused_with_the_cause(change, cause, tmp_path):
    path = altered(KEPT / "format-1.zip", tmp_path / "altered.zip", change)
    with pytest.raises(Refused, match=cause), archive.reading(path):
        pass


def test_a_cut_or_a_flipped_bit_is_refused_unless_it_changes_nothing(tmp_path):
    def contents(content):
        (tmp_path / "backup.zip").write_bytes(content)
        try:
            with archive.reading(tmp_path / "backup.zip") as backup:
                tables = [list(backup.rows(name)) for name in backup.manifest.tables]
                return backup.manifest, tables, [backup.file(d).read() for d in backup.digests]
        except Refused:
            return None

    whole, chance = (KEPT / "format-1.zip").read_bytes(), random.Random(0)
    right = contents(whole)
    assert right
    assert not any(contents(whole[:end]) for end in (0, 1, 30_000, len(whole) - 1))
    for at in chance.sample(range(len(whole)), 150):
        flipped = bytearray(whole)
        flipped[at] ^= 1 << chance.randrange(8)
        assert contents(flipped) in (None, right)
