"""What must hold when the drill is over, from what students were told and what is stored."""

import json
from collections import Counter
from math import isclose

from exam import lost_answers
from faults_task import right_score

RESULTS = """SELECT s.id, s.spent, r.status, r.metrics FROM grading_submission s
LEFT JOIN grading_result r ON r.id = s.result_id"""
HANDED_IN = "SELECT id FROM attempts_attempt WHERE ending = 'student'"


def _scored_rightly(number, status, metrics):
    metrics = json.loads(metrics) if isinstance(metrics, str) else metrics
    return status == "scored" and isclose(metrics["hidden"]["mse"], right_score(number))


def audit(site, room, poisoned, sitters, lost_files):
    stored = {id_: rest for id_, *rest in site.rows(RESULTS)}
    results = Counter(id_ for (id_,) in site.rows("SELECT submission_id FROM grading_result"))
    ids = set(room.accepted.values())
    found = {number: stored[id_] for number, id_ in room.accepted.items() if id_ in stored}
    good = {number: row for number, row in found.items() if number not in poisoned}
    paid = {id_ for id_, (spent, *_) in stored.items() if spent}
    owed = {room.accepted[number] for number in good}
    none_of = {
        "lost_answers": lost_answers(site, room.acknowledged),
        "lost_submissions": len(room.accepted) - len(ids & stored.keys()),
        "lost_files": lost_files,
        "doubled_submissions": len(stored.keys() - ids),
        "without_exactly_one_result": sum(results[id_] != 1 for id_ in ids),
        "wrong_results": sum(not _scored_rightly(n, *row[1:]) for n, row in good.items()),
        "attempts_wrongly_paid": len(paid - owed),
        "attempts_not_paid": len(owed - paid),
        "not_set_aside": sum(found[n][1] != "platform_error" for n in poisoned & found.keys()),
        "not_handed_in": sitters - len(site.rows(HANDED_IN)),
    }
    return {
        "accepted": len(room.accepted),
        "results": results.total(),
        "answers": len(room.acknowledged),
        **none_of,
        "statuses": Counter(status for _, status, _ in stored.values()),
        "resent_after_a_lost_reply": room.resent,
        "broken": [f"{name} is {n}" for name, n in (none_of | room.errors).items() if n],
    }
