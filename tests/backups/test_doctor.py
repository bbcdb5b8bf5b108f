"""Each check meets a part that is really broken."""

import json
import socket
from contextlib import contextmanager
from datetime import UTC, datetime

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.backups.places import Place
from tests.journeys.site import Site
from tests.servers import PASSWORD, ObjectStore, PostgreSQL, eventually, free_port

WRONG = "not-the-password"


def examine(place, *options, **more):
    done = place.run("doctor", "--json", *options, **more)
    assert "Traceback" not in done.stderr, done.stderr
    assert not [word for word in (PASSWORD, WRONG) if word in done.stdout + done.stderr]
    report = json.loads(done.stdout)
    faults = [part for part in report["checks"] if part["state"] == "broken"]
    assert (done.returncode, report["ok"]) == ((1, False) if faults else (0, True))
    assert all(part["mend"] for part in faults)
    return {part["name"]: f"{part['state']}: {part['found']}" for part in report["checks"]}


def states(report):
    return {name: text.partition(":")[0] for name, text in report.items()}


@contextmanager
def mail_server():
    class Inbox(list):
        async def handle_DATA(self, server, session, envelope):
            self.append(envelope.rcpt_tos)
            return "250 OK"

    def sign_in(server, session, envelope, mechanism, given):
        return AuthResult(success=given.password == PASSWORD.encode(), handled=False)

    options = {"authenticator": sign_in, "auth_require_tls": False, "ready_timeout": 60}
    server = Controller(inbox := Inbox(), "127.0.0.1", free_port(), **options)
    server.start()
    try:
        yield server.port, inbox
    finally:
        server.stop()


def test_a_sound_cluster_passes_and_a_test_message_arrives(cluster, tmp_path):
    place = Place.on_cluster(tmp_path, cluster)
    with mail_server() as (port, inbox):
        place.env["HELDOUT_EMAIL_URL"] = f"smtp://site:{PASSWORD}@127.0.0.1:{port}"
        place.env["HELDOUT_EMAIL_FROM"] = "heldout@example.edu"
        place.env["HELDOUT_PUBLIC_URL"] = "https://heldout.example.edu"
        report = examine(place, "--mail-to=operator@example.edu")
    assert inbox == [["operator@example.edu"]]
    unused = {"database": "warning", "workers": "warning"}
    sound = dict.fromkeys(["sandbox", "broker", "storage", "mail", "address"], "ok")
    assert states(report) == sound | unused
    assert place.sql("SELECT 1 FROM pg_tables WHERE tablename = 'django_migrations'") == []


def test_wrong_passwords_and_a_stopped_server_are_named_and_no_secret_is(cluster, tmp_path):
    with mail_server() as (port, _):
        place = Place(
            tmp_path,
            HELDOUT_DATABASE_URL=f"postgresql://heldout:{WRONG}@127.0.0.1:{free_port()}/heldout",
            HELDOUT_REDIS_URL=cluster.broker.url.replace(PASSWORD, WRONG),
            HELDOUT_S3_URL=cluster.store.url.replace(PASSWORD, WRONG),
            HELDOUT_EMAIL_URL=f"smtp://site:{WRONG}@127.0.0.1:{port}",
            HELDOUT_PUBLIC_URL="https://heldout.example.edu/marks",
            HELDOUT_LIBRARIES="not_installed",
        )
        report = examine(place)
    assert states(report) == dict.fromkeys(report, "broken") | {"workers": "warning"}
    assert "Connection refused" in report["database"]
    assert "password" in report["broker"]
    assert "could not be written" in report["storage"]
    assert "535" in report["mail"]
    assert "not_installed" in report["sandbox"]


def test_servers_that_never_answer_do_not_hang_it(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        at = f"site:{WRONG}@127.0.0.1:{silent.getsockname()[1]}"
        place = Place(tmp_path, HELDOUT_EMAIL_URL=f"smtp://{at}", HELDOUT_S3_URL=f"http://{at}/b")
        report = examine(place, "--timeout=1", "--only=mail", "--only=storage")
    assert set(report.values()) == {"broken: The check did not finish in 1 s."}


def test_a_damaged_embedded_site_and_an_unsafe_sandbox_are_found(site, tmp_path):
    ((page,),) = site.sql("SELECT rootpage FROM sqlite_master WHERE name = 'attempts_answer'")
    site.sql(f"INSERT INTO attempts_heartbeat VALUES (1, '{datetime.now(UTC):%Y-%m-%d %X}')")
    with site.database.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    (site.data / "files").rename(tmp_path / "elsewhere")
    (site.data / "files").touch()
    (readable := tmp_path / "site-packages").mkdir()  # so a run could read other runs' folders
    site.env |= {"TMPDIR": str(readable), "PYTHONPATH": str(readable)}
    report = examine(site)
    assert "is damaged" in report["database"]
    assert "could not be written" in report["storage"]
    assert "Point TMPDIR elsewhere" in report["sandbox"]
    assert "no worker is alive" in report["workers"]
    assert [name for name, state in states(report).items() if state != "broken"] == [
        "broker",
        "mail",
        "address",
    ]


@pytest.mark.slow
def test_a_folder_not_yet_upgraded_is_reported_and_left_alone(tmp_path):
    place = Place.released(tmp_path)
    before = place.dump()
    said = " ".join(place.heldout("doctor", "--only=database", "--only=workers").split())
    assert "Migrations not yet applied" in said
    assert "To mend: Start `heldout up`" in said
    assert place.dump() == before


def test_a_setting_that_cannot_be_read_is_reported(tmp_path):
    report = examine(Place(tmp_path, HELDOUT_DATABASE_URL=f"mysql://site:{WRONG}@127.0.0.1/x"))
    assert report["settings"].startswith("broken: HELDOUT_DATABASE_URL must look like")


@pytest.mark.slow
def test_postgresql_that_could_lose_answers_is_a_fault(tmp_path):
    with PostgreSQL(durable=False) as server:
        place = Place(
            tmp_path, HELDOUT_DATABASE_URL=f"{server.url}?options=-csynchronous_commit%3Doff"
        )
        found = examine(place, "--only=database")["database"]
    assert found.startswith("broken")
    assert "fsync is off" in found
    assert "synchronous_commit is off" in found


@pytest.mark.slow
def test_a_bucket_that_anyone_can_read_is_a_fault(tmp_path):
    class OpenStore(ObjectStore):
        def prepare(self):
            super().prepare()
            keys = json.loads((self.folder / "keys.json").read_text())
            keys["identities"].append({"name": "anonymous", "actions": ["Read", "List"]})
            (self.folder / "keys.json").write_text(json.dumps(keys))

    with OpenStore() as store:
        found = examine(Place(tmp_path, HELDOUT_S3_URL=store.url), "--only=storage")["storage"]
        assert store.client().list_objects_v2(Bucket=store.bucket)["KeyCount"] == 0
    assert found.startswith("broken: Anyone can read its files, without a key. Anyone can list")


@pytest.mark.slow
def test_a_full_disk_is_a_fault_of_the_database_the_broker_and_the_files(tmp_path):
    fill = (
        'mount -t tmpfs -o size=1m,mode=700 none "$0" && echo key > "$0/secret-key" '
        '&& { head -c 2000000 /dev/zero > "$0/filler"; exec "$@"; }'
    )
    own_disk = ["unshare", "--map-root-user", "--mount", "sh", "-c", fill, str(tmp_path)]
    parts = ["database", "broker", "storage"]
    report = examine(Place(tmp_path), *(f"--only={part}" for part in parts), before=own_disk)
    assert states(report) == dict.fromkeys(parts, "broken")
    assert "only 0 MB free" in report["database"]
    assert "No space left" in report["broker"]


@pytest.mark.slow
@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_running_site_is_healthy(on_cluster, tmp_path):
    with Site(tmp_path, "--slots=1", cluster=on_cluster) as site:
        place = Place(site.data, **{k: v for k, v in site.env.items() if "HELDOUT_" in k})
        eventually(lambda: examine(place, "--only=workers")["workers"].startswith("ok"))
        report = examine(place)
    assert states(report) == dict.fromkeys(report, "ok") | {"mail": "off", "address": "off"}
