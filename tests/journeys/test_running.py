"""Starting, stopping and serving a site, and what survives its processes being killed."""

import os
import re
import signal
import subprocess
import urllib.error
import urllib.request
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.journeys.site import HELDOUT, ROOT, Site, descendants, eventually, free_port, is_alive
from tests.programs import program

SLOW = """
import time
from sklearn.linear_model import LinearRegression
time.sleep(4)
model = LinearRegression()
"""


def status(url, **headers):
    try:
        with urllib.request.urlopen(urllib.request.Request(url, headers=headers)) as reply:
            return reply.status
    except urllib.error.HTTPError as error:
        return error.code


def submit(page, code):
    upload = {"name": "answer.py", "mimeType": "text/plain", "buffer": code.encode()}
    page.get_by_label("Or upload a file").set_input_files(upload)
    with page.expect_response("**/submit/"):
        page.get_by_role("button", name="Submit").click()
    return page.locator("#result [data-state]")


def test_a_submission_is_graded_once_although_its_worker_is_killed_mid_run(small_site, visit):
    page = visit(small_site, "student")
    page.goto("/c/1/a/lab/tasks/line/")
    state = submit(page, SLOW)
    expect(state).to_have_text("Running")
    worker = small_site.service("worker")
    its_processes = descendants(worker)
    os.kill(worker, signal.SIGKILL)

    expect(state).to_have_text("Scored", timeout=120_000)
    assert small_site.rows("SELECT status FROM grading_result") == [("scored",)]
    assert small_site.rows("SELECT tries FROM jobs_job WHERE kind = 'grade'") == [(2,)]
    expect(page.locator("#quota")).to_contain_text("9 submissions left today")
    assert not any(map(is_alive, its_processes))


def test_misbehaving_code_is_stopped_by_the_real_worker_and_the_next_is_graded(small_site, visit):
    page = visit(small_site, "classmate")
    page.goto("/c/1/a/lab/tasks/line/")
    canary = small_site.data / "canary"
    canary.write_text("canary-text")
    for code, expected in [
        (f"print(open({str(canary)!r}).read())", "Error"),
        ("while True: pass", "Out of time"),
        ("hoard = [b'x' * 10**8 for _ in range(30)]", "Out of memory"),
        ("import os; os._exit(0)", "Error"),
        (SLOW.replace("4", "0"), "Scored"),
    ]:
        expect(submit(page, code)).to_have_text(expected, timeout=60_000)
        assert "canary-text" not in page.content()


def test_the_web_processes_have_loaded_no_numerical_library(small_site):
    web = small_site.service("web")
    maps = [Path(f"/proc/{pid}/maps").read_text() for pid in [web, *descendants(web)]]
    assert any("pydantic_core" in text for text in maps)
    assert not any(re.search("/(pandas|sklearn|numpy)/", text) for text in maps)


def test_it_answers_only_to_its_own_names_and_serves_no_data_file(small_site):
    assert status(f"{small_site.url}/healthz") == 200
    assert status(f"{small_site.url}/healthz", Host="elsewhere.example") == 400
    with urllib.request.urlopen(f"{small_site.url}/static/heldout/site.css") as reply:
        assert b"--accent" in reply.read()
    assert status(f"{small_site.url}/static/%2e%2e/secret-key") == 404
    key = small_site.data / "secret-key"  # a cluster's is in its database
    assert not key.exists() if small_site.servers else key.stat().st_mode & 0o077 == 0


def test_a_port_or_a_data_folder_in_use_is_refused_with_the_cause(small_site):
    for port, cause in [(small_site.port, "Can't listen"), (free_port(), "already running")]:
        call = [*HELDOUT, "up", f"--port={port}"]
        done = subprocess.run(call, env=small_site.env, text=True, capture_output=True, timeout=60)
        assert (done.returncode, cause in done.stderr) == (1, True)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_stopping_it_leaves_no_process_behind(tmp_path, how):
    with Site(tmp_path, "--slots=1") as site:
        eventually(lambda: len(descendants(site.service("worker"))) >= 2)
        processes = descendants(site.process.pid)
        site.process.send_signal(how)
        assert site.process.wait(30) == (0 if how == signal.SIGINT else -how)
        eventually(lambda: not any(map(is_alive, processes)), 30)
    assert site.output.endswith("Press Ctrl-C to stop.\n")


@pytest.fixture
def proxy(tmp_path):
    """nginx with the shipped configuration, changed only in its addresses and certificate."""
    nginx, port, running = program("nginx"), free_port(), []
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = [
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-subj",
        "/CN=localhost",
        "-days",
        "1",
    ]
    made = [program("openssl"), *request, "-keyout", key, "-out", certificate]
    subprocess.run(made, check=True, capture_output=True)

    def start(site):
        server = (ROOT / "deploy/nginx.conf").read_text()
        server = server.replace("443", f"127.0.0.1:{port}").replace(":8000", f":{site.port}")
        server = re.sub(r"\S+fullchain.pem", str(certificate), server)
        server = re.sub(r"\S+privkey.pem", str(key), server)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {tmp_path}/{kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid {tmp_path}/pid; events {{}}\n"
            f"http {{ access_log off; {scratch}\n{server} }}"
        )
        running.append(subprocess.Popen([nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf"]))
        eventually((tmp_path / "pid").exists)

    yield f"https://localhost:{port}", start
    for process in running:
        process.terminate()
        process.wait()


def test_behind_https_the_first_administrator_is_made_once_and_creates_a_course(
    tmp_path, visit, proxy
):
    public, start_proxy = proxy
    with Site(tmp_path, "--slots=1", f"--public-url={public}") as site:
        start_proxy(site)
        link = re.search(r"works once\): (\S+)", site.output)[1]
        assert link.startswith(f"{public}/welcome/")
        page = visit(site, base_url=public, ignore_https_errors=True)
        reply = page.goto(link)
        assert "max-age" in reply.headers["strict-transport-security"]
        page.get_by_label("Username").fill("administrator")
        for box in page.locator("[type=password]").all():
            box.fill("a long enough phrase")
        page.get_by_role("button", name="Save and sign in").click()
        page.get_by_role("link", name="Create a course").click()
        page.get_by_label("Title").fill("A real class")
        page.get_by_role("button", name="Create").click()
        expect(page.get_by_role("heading", name="A real class")).to_be_visible()
        page.get_by_role("link", name="Administration").click()
        page.get_by_role("link", name="Users").click()
        expect(page.get_by_role("link", name="administrator", exact=True)).to_be_visible()
        assert all(cookie["secure"] for cookie in page.context.cookies())
        assert page.request.get(link).status == 403
        site.stop()
        site.start()
        assert "first administrator" not in site.output
