import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from io import BytesIO

import pytest
from django.http import HttpResponse
from django.urls import reverse
from django.utils import timezone

from courseware.arrival import ARRIVED
from courseware.config.doctor.database import EACH
from courseware.config.lanes import LANES, Lanes, lane_of
from courseware.grading.models import Submission
from tests.courseware import doing
from tests.courseware.cast import STARTER
from tests.servers import eventually

SAVE, SUBMIT = "/c/1/attempts/1/1/save/", "/c/1/a/lab/tasks/line/submit/"


def send(lanes, path, body=b"", length=None):
    said = []
    environ = {
        "PATH_INFO": path,
        "CONTENT_LENGTH": str(len(body) if length is None else length),
        "wsgi.input": BytesIO(body),
    }
    content = b"".join(lanes(environ, lambda status, _: said.append(status[:3])))
    return said[0], content


def echo(environ, start_response):
    start_response("200 OK", [])
    return HttpResponse(environ["wsgi.input"].read())


@pytest.mark.parametrize(
    ("name", "arguments", "lane"),
    [
        ("save", [1, 2, 3], "sitting"),
        ("question", [1, 2, 3], "sitting"),
        ("pulse", [1, 2], "sitting"),
        ("healthz", [], "sitting"),
        ("submit", [1, "lab", "line"], "crowd"),
        ("submission_progress", [1, 2], "crowd"),
        ("start", [1, "exam"], "crowd"),
        ("sign_in", [], "password"),
        ("oidc_return", [], "provider"),
        ("teach:gradebook_file", [1, "xlsx"], "export"),
        ("teach:export", [1, "canvas"], "export"),
        ("api:export_gradebook", [1, "csv"], "export"),
        ("teach:gradebook", [1], "other"),
        ("teach:exports", [1], "other"),
        ("task", [1, "exports", "line"], "other"),
        ("task", [1, "lab", "line"], "other"),
        ("home", [], "other"),
    ],
)
def test_each_kind_of_request_has_its_lane(name, arguments, lane):
    assert lane_of(reverse(name, args=arguments)) == lane


def test_the_doctor_allows_a_connection_for_each_lane():
    assert len([*LANES.groupindex, "other", "heartbeat", "metrics"]) == EACH


def test_a_hand_in_never_overtakes_the_saves_before_it_nor_falls_behind_a_crowd():
    assert lane_of(reverse("hand_in", args=[1, 2])) == lane_of(SAVE)


def test_a_save_is_answered_while_a_submission_is_stuck():
    stuck, freed = threading.Event(), threading.Event()

    def site(environ, start_response):
        if environ["PATH_INFO"] == SUBMIT:
            stuck.set()
            assert freed.wait(30)
        return echo(environ, start_response)

    lanes = Lanes(site)
    with ThreadPoolExecutor(1) as browser:
        submitting = browser.submit(send, lanes, SUBMIT, b"code")
        assert stuck.wait(30)
        assert send(lanes, SAVE, b"0.5") == ("200", b"0.5")
        assert not submitting.done()
        freed.set()
        assert submitting.result() == ("200", b"code")


def test_an_answer_that_was_cut_short_is_not_taken_for_the_whole():
    assert send(Lanes(echo), SAVE, b"a=0.5", length=7)[0] == "400"


def test_a_submission_that_waited_its_turn_is_judged_by_when_it_arrived(world, as_):
    closed = timezone.now() - timedelta(minutes=1)
    doing.set_rules(world, world.lab, closes=closed)
    url = reverse("submit", args=[world.course.id, "lab", "line"])
    client, form = as_(world.student), {"code": STARTER.decode()}
    assert client.post(url, form).status_code == 403
    in_time = closed - timedelta(seconds=1)
    assert client.post(url, form, **{ARRIVED: in_time}).status_code == 302
    assert Submission.objects.get().created == in_time


def test_large_uploads_are_received_at_once_though_their_lane_is_busy():
    freed, upload, stamped = threading.Event(), bytes(300_000), []

    def site(environ, start_response):
        assert freed.wait(30)
        return echo(environ, start_response)

    class Noting(Lanes):
        def _receive(self, *arguments):
            stamped.append(body := super()._receive(*arguments))
            return body

    lanes = Noting(site)
    with ThreadPoolExecutor(40) as browsers:
        sending = [browsers.submit(send, lanes, SUBMIT, upload) for _ in range(40)]
        eventually(lambda: len(stamped) == 40, 30)
        freed.set()
        assert [each.result() for each in sending] == [("200", upload)] * 40


def test_uploads_past_the_room_for_them_are_refused_and_the_room_comes_back(monkeypatch):
    monkeypatch.setattr("courseware.config.lanes.MAX_HELD_BYTES", 512 * 1024)
    lanes = Lanes(echo)
    sizes = (600_000, 500_000, 500_000)
    assert [send(lanes, SUBMIT, bytes(size))[0] for size in sizes] == ["503", "200", "200"]
