"""The client against servers on loopback that misbehave on purpose."""

import json
import subprocess
import sys
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import requests

import heldout
from heldout import naming, site, work

TOKEN = "hld_" + "a1" * 20
STORED = {"id": 7, "done": False, "wait_ms": 900, "page": "/c/1/submissions/7/", "state": "waiting"}
HANG_UP = None


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    for name in ("SITE", "TOKEN", "TASK", "COURSE", "ALLOW_HTTP"):
        monkeypatch.delenv(f"HELDOUT_{name}", raising=False)
    slept = []
    for module in (site, work):
        clock = type("time", (), {"sleep": slept.append, "monotonic": lambda: 0})
        monkeypatch.setattr(module, "time", clock)
    return slept


@pytest.fixture
def serve():
    """`serve(*replies)` gives an address, and a list of the requests that it gets."""

    def start(*replies):
        waiting, heard = list(replies), []

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                heard.append(
                    (self.headers, self.rfile.read(int(self.headers["Content-Length"] or 0)))
                )
                if (reply := waiting.pop(0)) is not HANG_UP:
                    status, body, *location = reply
                    self.send_response_only(status)
                    self.send_header("Location", "".join(location))
                    self.end_headers()
                    self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

            do_POST = do_GET

        server = stack.enter_context(HTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}", heard

    with ExitStack() as stack:
        yield start


@pytest.fixture
def submit(tmp_path):
    file = tmp_path / "solution.py"
    file.write_text(f"model = None  # {TOKEN}\n")
    usual = {"task": "1/lab/line", "token": TOKEN, "wait": False}
    return lambda address, **more: heldout.submit(file, site=address, **usual | more)


def test_a_lost_reply_is_resent_under_one_key_and_a_new_call_has_another(serve, submit):
    address, heard = serve(HANG_UP, (503, {"error": "Away"}), (202, STORED), (202, STORED))
    assert [submit(address).status for _ in range(2)] == ["waiting"] * 2
    keys = [headers["Idempotency-Key"] for headers, _ in heard]
    assert keys[0] == keys[1] == keys[2] != keys[3]
    assert all(b"model = None" in body and TOKEN.encode() not in body for _, body in heard)


def test_it_waits_as_long_as_the_site_asks(serve, submit, pauses):
    address, _ = serve((202, STORED), (200, STORED | {"done": True, "state": "scored"}))
    assert submit(address, wait=True).status == "scored"
    assert max(pauses) == 0.9


@pytest.mark.parametrize(
    ("replies", "said"),
    [
        ([HANG_UP] * 4, "It may have arrived"),
        ([(202, STORED), *[HANG_UP] * 4], "It is stored, .*/c/1/submissions/7/"),
        ([(409, {"error": "It has closed."})], "^It has closed.$"),
        ([(401, {"error": "No."})], "/account/tokens/"),
        ([(200, b"<html>")], "not as Heldout does"),
    ],
)
def test_a_failure_says_what_became_of_the_work(replies, said, serve, submit):
    with pytest.raises(heldout.Problem, match=said):
        submit(serve(*replies)[0], wait=True)


def test_the_token_follows_no_redirect_and_meets_no_proxy(serve, submit, monkeypatch):
    elsewhere, overheard = serve((202, STORED))
    for name, value in {"http_proxy": elsewhere, "no_proxy": "", "NO_PROXY": ""}.items():
        monkeypatch.setenv(name, value)
    address, heard = serve((307, {}, elsewhere))
    with pytest.raises(heldout.Problem, match="was not sent there"):
        submit(address)
    assert (heard[0][0]["Authorization"], overheard) == (f"Bearer {TOKEN}", [])


def test_a_plain_site_named_without_its_scheme_is_explained(serve, submit, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    address, heard = serve()
    with pytest.raises(heldout.Problem, match=r"\([a-z ]+\)\. Your token .* starts with http://"):
        submit(address.removeprefix("http://"))
    assert heard == []


class Sent(Exception):
    pass


@pytest.mark.parametrize(
    ("address", "options", "outcome"),
    [
        ("http://site.invalid", {}, "--allow-http"),
        ("http://localhost.invalid", {}, "--allow-http"),
        ("http://localhost@site.invalid", {}, "must look like"),
        ("http://site.invalid\\@localhost", {}, "must look like"),
        ("http://localhost:port", {}, "must look like"),
        ("ftp://site.invalid", {}, "must look like"),
        ("", {}, "Name the site"),
        ("site.invalid", {"token": TOKEN[:-1]}, "not a whole token"),
        ("site.invalid", {"token": None}, "HELDOUT_TOKEN"),
        ("http://site.invalid", {"allow_http": True}, "^http://site.invalid/api/v1/"),
        ("site.invalid/c/1/", {}, "^https://site.invalid/api/v1/"),
    ],
)
def test_where_a_token_may_go(address, options, outcome, submit, monkeypatch):
    def request(self, method, url, **_):  # nothing leaves this process
        raise Sent(url)

    monkeypatch.setattr(requests.Session, "request", request)
    with pytest.raises((heldout.Problem, Sent), match=outcome):
        submit(address, **options)


def listed(course, assessment, slug, closed=""):
    titles = {"title": slug.title(), "assessment_title": assessment, "course_title": "A course"}
    return {"course": course, "assessment": assessment, "slug": slug, "closed": closed} | titles


HOUSES, OLD = listed(2, "lab-3", "house-prices"), listed(1, "lab-3", "house-prices", "Closed.")
MORE, RESIT = listed(2, "lab-4", "house-prices-2"), listed(2, "resit", "house-prices")


@pytest.mark.parametrize(
    ("name", "stem", "tasks", "meant"),
    [
        ("House Prices", "", [HOUSES, MORE, OLD], "2/lab-3/house-prices"),
        ("house prices", "", [OLD, MORE], "1/lab-3/house-prices"),
        ("Lab 4", "", [HOUSES, MORE], "2/lab-4/house-prices-2"),
        (None, "house_prices", [HOUSES, MORE], "2/lab-3/house-prices"),
        ("house", "", [OLD, MORE], None),
        ("house prices", "", [HOUSES, RESIT], None),
        (None, "solution", [OLD, MORE], None),
    ],
)
def test_a_task_is_named_loosely_but_never_guessed(name, stem, tasks, meant, serve):
    pages = [{"items": tasks[:1], "next_page": 2}, {"items": tasks[1:], "next_page": None}]
    address, _ = serve(*((200, page) for page in pages))
    with site.Site(address, TOKEN, False) as there:
        if meant:
            assert str(naming.find(there, name, None, stem)) == meant
        else:
            with pytest.raises(heldout.Problem, match=r"Give one of these as the task:\n  2/lab-"):
                naming.find(there, name, None, stem)


def test_only_a_notebook_can_leave_out_the_file(tmp_path):
    with pytest.raises(heldout.Problem, match="Name the file"):
        heldout.submit()
    with pytest.raises(heldout.Problem, match="No such file"):
        heldout.submit(tmp_path / "absent.py")


def test_the_client_and_its_command_import_nothing_heavy():
    code = "import sys, courseware.config.commands.submit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"django", "pandas", "numpy", "pydantic", "requests"} & set(loaded)


def test_a_token_that_was_pasted_short_is_blanked_too(serve, submit, tmp_path):
    (tmp_path / "solution.py").write_text(f"hld_rows = 1\nfirst_try = '{TOKEN[:-1]}'\n")
    address, heard = serve((202, STORED))
    submit(address)
    assert b"hld_rows = 1" in heard[0][1]
    assert b"a1a1" not in heard[0][1].partition(b"first_try")[2][:60]
