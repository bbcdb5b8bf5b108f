"""Mailing a one-time code. Only workers send mail."""

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.base import BaseEmailBackend
from django.urls import reverse

from courseware.accounts import codes
from courseware.accounts.models import User


def send_code(
    server: BaseEmailBackend, user: User, to: str, subject: str, text: str, terms: codes.Terms
) -> None:
    """`text` has a place for `{way_in}`. The code is stored once the server has taken the mail."""
    code = codes.new_code()
    way_in = f'On the site\'s sign-in page, choose "Enter a code" and type {code}'
    if settings.PUBLIC_URL:
        way_in = f"Open {settings.PUBLIC_URL}{reverse('welcome', args=[code])}"
    head, _, tail = text.rpartition("{way_in}")
    one_line = " ".join(subject.split())
    server.send_messages([EmailMessage(one_line, head + way_in + tail, to=[to])])
    codes.store([(user, code)], terms)
