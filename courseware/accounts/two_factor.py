"""The second factor: codes from an authenticator app (RFC 6238), and recovery codes.

All that a check reads or changes is in one row, which it locks. So a code works once, and a wrong
one is counted, whichever web process it reaches. Recovery codes are too long to guess, so they
work during a pause: somebody who has the password can't keep the owner out by guessing.
"""

import logging
import math
import re
from datetime import datetime, timedelta

import pyotp
from django.db import transaction
from django.utils import timezone
from django.utils.crypto import constant_time_compare

from courseware.accounts import codes
from courseware.accounts.models import Authenticator, User
from courseware.refusal import Refused

STEP = 30  # seconds; the steps before and after count too, for clocks that are a little out
FREE_TRIES = 5
LONGEST_PAUSE = 60  # minutes
RECOVERY_CODES = 10
WRONG = "That code is wrong or was used already. Wait for the app's next code, and try again."

log = logging.getLogger(__name__)


def new_secret() -> str:
    return pyotp.random_base32()


def address(user: User, secret: str, site: str) -> str:
    """What the QR code says."""
    return pyotp.TOTP(
        secret, name=f"{user.username} at {site}", issuer="Heldout"
    ).provisioning_uri()


def _step_of(secret: str, typed: str, now: datetime, after: int = 0) -> int | None:
    digits, current = re.sub(r"[\s-]", "", typed), int(now.timestamp()) // STEP
    app = pyotp.TOTP(secret)
    for step in (current + 1, current, current - 1):
        if step > after and constant_time_compare(app.generate_otp(step), digits):
            return step
    return None


def _set(user: User, on: bool) -> None:
    user.two_factor = on
    user.save(update_fields=["two_factor"])
    user.end_sessions()
    log.info("Two-factor sign-in is %s for account %s", "on" if on else "off", user.id)


def renew_recovery_codes(user: User) -> list[str]:
    fresh = [codes.new_code(groups=4) for _ in range(RECOVERY_CODES)]
    digests = [codes.digest(code) for code in fresh]
    if not Authenticator.objects.filter(user=user).update(recovery_digests=digests):
        raise Refused("Two-factor sign-in is off.")
    return fresh


def recovery_codes_left(user: User) -> int:
    found = Authenticator.objects.filter(user=user).first()
    return len(found.recovery_digests) if found else 0


@transaction.atomic
def turn_on(user: User, secret: str, typed: str) -> list[str]:
    """The code shows that the app holds the secret. Returns the recovery codes."""
    step = _step_of(secret, typed, timezone.now())
    if step is None:
        raise Refused("That is not the app's code. Check the phone's clock, and try the next one.")
    codes.lock(user)
    if Authenticator.objects.filter(user=user).exists():
        raise Refused("Two-factor sign-in is on already.")
    Authenticator.objects.create(user=user, secret=secret, last_step=step)
    _set(user, on=True)
    return renew_recovery_codes(user)


@transaction.atomic
def turn_off(user: User) -> None:
    _set(user, on=False)
    Authenticator.objects.filter(user=user).delete()


def _spend(app: Authenticator, typed: str, now: datetime) -> bool:
    if (digest := codes.digest(typed)) in app.recovery_digests:
        app.recovery_digests.remove(digest)
        app.locked_until = None
    elif app.locked_until and app.locked_until > now:
        minutes = math.ceil((app.locked_until - now).total_seconds() / 60)
        wait = "a minute" if minutes == 1 else f"{minutes} minutes"
        raise Refused(f"Too many wrong codes. Wait {wait}, or use a recovery code.")
    elif step := _step_of(app.secret, typed, now, after=app.last_step):
        app.last_step = step
    else:
        return False
    return True


def check(user: User, typed: str) -> None:
    """Use up a code, or refuse. The transaction is its own, so a refusal can't undo the count."""
    with transaction.atomic(durable=True):
        app = Authenticator.objects.select_for_update().filter(user=user).first()
        now = timezone.now()
        if app is None:
            raise Refused("Two-factor sign-in was turned off meanwhile. Start again.")
        app.failures = 0 if _spend(app, typed, now) else app.failures + 1
        if app.failures >= FREE_TRIES:
            pause = min(2 ** (app.failures - FREE_TRIES), LONGEST_PAUSE)
            app.locked_until = now + timedelta(minutes=pause)
        app.save()
    if app.failures:
        raise Refused(WRONG)
