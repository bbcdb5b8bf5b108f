"""Requests at the same moment, each with its own connection, as on several web hosts."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError
from django.db import connection

from courseware.accounts import codes, two_factor
from courseware.accounts.identities import Visitor
from courseware.accounts.models import Identity, SignInCode, User
from courseware.refusal import Refused
from courseware.rosters import claiming, recognising
from tests.courseware.accounts.ways import ADDRESS, guarded, listed, shown

pytestmark = pytest.mark.django_db(transaction=True)


def at_once(times, work):
    """How often each thing happened: `done`, or a refusal's first three words."""
    start = Barrier(times)

    def run(number):
        start.wait(60)
        try:
            work(number)
        except (Refused, ValidationError) as refusal:
            return " ".join(refusal.args[0].split()[:3])
        finally:
            connection.close()
        return "done"

    with ThreadPoolExecutor(times) as pool:
        return Counter(pool.map(run, range(times)))


def test_guesses_sent_together_get_no_more_answers_than_one_by_one(school):
    User.objects.update(failed_sign_ins=7)
    passwords = at_once(8, lambda n: authenticate(username="student", password=f"guess {n}"))
    assert passwords == {"done": 3, "Too many wrong": 5}
    guarded(user := school.instructor.user)
    guesses = at_once(8, lambda n: two_factor.check(user, f"guess {n}"))
    assert guesses == {"That code is": 5, "Too many wrong": 3}


def test_of_several_requests_with_one_code_one_succeeds(school):
    user = school.instructor.user
    recovery, current = guarded(user), shown()
    assert at_once(4, lambda n: two_factor.check(user, current))["done"] == 1
    assert at_once(4, lambda n: two_factor.check(user, recovery[0]))["done"] == 1
    assert at_once(4, lambda n: codes.issue([user])) == {"done": 4}
    assert SignInCode.objects.count() == 1
    _, printed = listed(school.instructor)
    redeemed = at_once(4, lambda n: claiming.choose_password(codes.find(printed), f"hash {n}"))
    assert redeemed == {"done": 1, "That code is": 3}


def test_a_waiting_account_goes_to_one_of_those_who_come_for_it_together(school):
    user, _ = listed(school.instructor)
    came = at_once(4, lambda n: recognising.open_accounts(Visitor(str(n), ADDRESS), [user.id]))
    assert (came, Identity.objects.count()) == ({"done": 1, "That is no": 3}, 1)


def test_each_hosts_link_can_make_the_first_administrator_but_only_one_does():
    printed = [codes.find(codes.issue_for_first_administrator()) for _ in range(4)]
    assert SignInCode.objects.count() == 4
    made = at_once(4, lambda n: codes.redeem(printed[n], User(username=f"administrator{n}")))
    assert made == {"done": 1, "That code is": 3}
    assert (User.objects.get().is_superuser, SignInCode.objects.count()) == (True, 0)
