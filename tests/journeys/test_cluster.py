"""Web servers and a worker that share no folder, on one PostgreSQL, Redis and S3."""

import os
import re
import signal
import subprocess
import urllib.request
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace

import psycopg
import pytest
from playwright.sync_api import expect

from tests.journeys.site import HELDOUT, PASSWORD, Site, descendants, eventually, free_port
from tests.servers import Cluster

MODEL = "from sklearn.linear_model import LinearRegression\nmodel = LinearRegression()\n"
# It reads nothing but its own process. No key is spelt out, or it would find its own text.
LOOK_AROUND = f"""
import ctypes, os, re, stat
from contextlib import suppress
from pathlib import Path

wanted = rb"{PASSWORD[:5]}[{PASSWORD[5]}]{PASSWORD[6:]}|HELDOU[T]_[A-Z0-9]+_URL|own-[m]arker"
marker, found, sockets = b"own-" + bytes([109]) + b"arker", set(), 0
for line in Path("/proc/self/maps").read_text().splitlines():
    span, rights, _, _, inode = line.split()[:5]
    if rights == "rw-p" and inode == "0":
        low, high = (int(end, 16) for end in span.split("-"))
        found.update(re.findall(wanted, (ctypes.c_char * (high - low)).from_address(low)))
found.update(re.findall(wanted, repr(os.environ).encode()))
for descriptor in range(1024):
    with suppress(OSError):
        sockets += stat.S_ISSOCK(os.fstat(descriptor).st_mode)
print("saw", *sorted(text.decode() for text in found), "and", sockets, "sockets")
{MODEL}"""


@contextmanager
def machine(folder, env, *arguments):
    """One command with a data folder of its own."""
    folder.mkdir()
    log = folder / "log"
    with log.open("w") as out:
        process = subprocess.Popen(
            [*HELDOUT, *arguments, f"--data={folder}/data"],
            env=env,
            stdout=out,
            stderr=out,
            process_group=0,
        )
    try:
        yield SimpleNamespace(process=process, log=log, data=folder / "data")
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def serves(web):
    assert web.process.poll() is None, web.log.read_text()
    with suppress(OSError), urllib.request.urlopen(f"{web.url}/healthz", timeout=30):
        return True
    return False


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """All three start at the same moment, on an empty database."""
    folder = tmp_path_factory.mktemp("cluster")
    with ExitStack() as stack:
        servers = stack.enter_context(Cluster())
        site = Site(folder, env=servers.env, cluster=False)  # never started: it only sets scenes
        webs = []
        for port in (free_port(), free_port()):
            call = ("web", f"--port={port}", "--processes=1")
            webs.append(stack.enter_context(machine(folder / f"web{port}", site.env, *call)))
            webs[-1].url = f"http://127.0.0.1:{port}"
        worker = stack.enter_context(machine(folder / "worker", site.env, "worker", "--slots=2"))
        eventually(lambda: all(map(serves, webs)), 300)
        servers.store.settle()
        site.python("from tests.courseware import cast; cast.create()")
        site.wait_until_idle()
        yield SimpleNamespace(servers=servers, site=site, webs=webs, worker=worker)


def submit(page, code):
    upload = {"name": "answer.py", "mimeType": "text/plain", "buffer": code.encode()}
    page.get_by_label("Or upload a file").set_input_files(upload)
    with page.expect_response("**/submit/"):
        page.get_by_role("button", name="Submit").click()
    expect(page.locator("#result [data-state]")).to_have_text("Scored", timeout=120_000)


def test_each_web_server_prints_a_link_for_the_first_administrator_that_works(cluster):
    for web in cluster.webs:
        link = re.search(r"works once\): (\S+)", web.log.read_text())[1]
        with urllib.request.urlopen(link) as reply:
            assert (link.startswith(web.url), reply.status) == (True, 200)


def test_a_student_moves_between_web_servers_and_the_dataset_is_fetched_once(cluster, visit):
    first, second = cluster.webs
    cookies = visit(first, "student").context.cookies()
    page = visit(second)
    page.context.add_cookies(cookies)
    page.goto("/c/1/a/lab/tasks/line/")
    submit(page, MODEL)

    ((dataset,),) = cluster.site.rows("SELECT prepared FROM bank_taskversion")
    assert [path.name for path in (cluster.worker.data / "cache").iterdir()] == [dataset]
    store = cluster.servers.store
    store.client().delete_object(Bucket=store.bucket, Key=f"{dataset[:2]}/{dataset}")
    for (slot,) in cluster.site.rows("SELECT worker FROM jobs_job WHERE kind = 'grade'"):
        pid = int(slot.rpartition(":")[2])
        assert pid in descendants(cluster.worker.process.pid)
        os.kill(pid, signal.SIGKILL)  # with the copy in its memory
    submit(page, f"{MODEL}# again\n")
    assert not any((each.data / "files").exists() for each in (first, second, cluster.worker))


def test_a_submission_sent_again_after_a_lost_reply_costs_once(cluster, visit):
    page = visit(cluster.webs[0], "classmate")
    page.goto("/c/1/a/lab/tasks/line/")
    page.route("**/submit/", lambda route: (route.fetch(), route.abort()), times=1)
    page.evaluate("code => document.querySelector('#workbench').code.value = code", MODEL)
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Your code is kept here")).to_be_visible()
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#result [data-state]")).to_have_text("Scored", timeout=120_000)
    expect(page.locator("#quota")).to_contain_text("9 submissions left today")
    visit.excuse("ERR_FAILED")


def _tcp_sockets(pid):
    table = Path("/proc/net/tcp").read_text().splitlines()[1:]
    held = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(str(descriptor.readlink()))
    return held & {f"socket:[{line.split()[9]}]" for line in table}


def test_no_address_key_or_connection_reaches_a_submission_or_its_warm_parent(cluster, visit):
    page = visit(cluster.webs[0], "student")
    page.goto("/c/1/a/lab/tasks/line/")
    submit(page, LOOK_AROUND)
    expect(page.locator("#result")).to_contain_text("saw own-marker and 0 sockets")

    worker = cluster.worker.process.pid
    ours = [pid for pid in descendants(worker) if os.getpgid(pid) == worker]
    slots = [pid for pid in ours if descendants(pid)]
    inside = [pid for slot in slots for pid in descendants(slot)]
    assert inside
    assert all(map(_tcp_sockets, slots))
    assert PASSWORD in Path(f"/proc/{worker}/environ").read_text()
    for pid in inside:
        with suppress(FileNotFoundError, ProcessLookupError):  # the run itself, as it ends
            given = "".join(Path(f"/proc/{pid}/{x}").read_text() for x in ("environ", "cmdline"))
            assert (PASSWORD in given, "127.0.0.1" in given) == (False, False)
            assert _tcp_sockets(pid) == set()


def test_postgresql_compiles_none_of_our_queries(cluster):
    ask = "from django.db import connection as c; print(c.cursor().execute('SHOW jit').fetchone())"
    assert cluster.site.python(ask) == "('off',)\n"


def test_a_worker_that_freezes_inside_a_transaction_loses_its_locks(cluster):
    said = cluster.site.python("""
import psycopg
from datetime import timedelta
from django.conf import settings
from django.db import connection
from courseware.config.starting import drop_locks_when_frozen
drop_locks_when_frozen(timedelta(seconds=0.2))
connection.close()
connection.cursor().execute("BEGIN; SELECT 1 FROM bank_task FOR UPDATE")
with psycopg.connect(settings.DATABASE_URL, options="-c lock_timeout=30s") as other:
    print(other.execute("SELECT slug FROM bank_task FOR UPDATE").fetchone()[0])
""")
    assert said == "line\n"


def test_an_answer_waits_in_the_browser_while_the_database_is_away(cluster, visit, inspect):
    page = visit(cluster.webs[0], "student")
    page.goto("/c/1/a/quiz/")
    with page.expect_response("**/paper/"):
        page.get_by_role("button", name="Start").click()
        page.wait_for_url("**/attempts/*/1/")
        page.locator(".navigator a").nth(1).click()
    cluster.servers.database.stop()
    try:
        with page.expect_response("**/save/") as saving:
            page.locator("form:visible .entry input").fill("2/3")
        assert saving.value.status == 503
        expect(page.locator("#save-status")).to_have_text("Not saved yet")
        other = page.context.new_page()
        assert other.goto("/").status == 503
        expect(other.get_by_role("heading")).to_have_text("The database is not answering")
        inspect(other, "unavailable")
    finally:
        cluster.servers.database.start()
    expect(page.locator("#save-status")).to_have_text("Saved")
    with psycopg.connect(cluster.servers.database.url) as database:
        assert "2/3" in str(database.execute("SELECT raw FROM attempts_slot").fetchall())
    visit.excuse("503")


def test_without_redis_and_s3_a_web_server_says_so_and_serves(cluster, tmp_path):
    port = free_port()
    env = cluster.site.env | {
        "HELDOUT_REDIS_URL": cluster.servers.broker.url.replace(PASSWORD, "mistyped"),
        "HELDOUT_S3_URL": cluster.servers.store.url.replace(PASSWORD, "mistyped"),
    }
    with machine(tmp_path / "web", env, "web", f"--port={port}", "--processes=1") as web:
        web.url = f"http://127.0.0.1:{port}"
        eventually(lambda: serves(web), 300)
    redis, s3, *_ = lines = web.log.read_text().splitlines()
    assert ("HELDOUT_REDIS_URL" in redis, "HELDOUT_S3_URL" in s3) == (True, True), lines
    assert not re.search("mistyped|Traceback", "".join(lines))


@pytest.mark.parametrize("verb", ["web", "worker"])
def test_without_its_database_a_command_gives_one_line_and_no_password(tmp_path, verb):
    url = f"postgresql://heldout:{PASSWORD}@127.0.0.1:{free_port()}/heldout"
    call = [verb, *[f"--port={free_port()}"] * (verb == "web")]
    with machine(tmp_path / verb, os.environ | {"HELDOUT_DATABASE_URL": url}, *call) as started:
        assert started.process.wait(120) == 1
    (line,) = started.log.read_text().splitlines()
    assert ("database can't be used" in line, PASSWORD in line) == (True, False)


def test_on_ctrl_c_a_worker_finishes_its_job_and_stops_without_a_word(cluster, visit):
    page = visit(cluster.webs[0], "classmate")
    page.goto("/c/1/a/lab/tasks/line/")
    code = f"import time\ntime.sleep(2)\n{MODEL}"
    page.evaluate("code => document.querySelector('#workbench').code.value = code", code)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#result [data-state]")).to_have_text("Running")
    before = cluster.worker.log.read_text()
    os.killpg(cluster.worker.process.pid, signal.SIGINT)
    cluster.worker.process.wait(120)
    expect(page.locator("#result [data-state]")).to_have_text("Scored")
    assert cluster.worker.log.read_text() == before
