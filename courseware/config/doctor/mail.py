"""Does the mail server let the site sign in, and send?"""

from collections.abc import Iterator
from typing import cast

from django.conf import settings
from django.core.mail import EmailMessage, mailers
from django.core.mail.backends.smtp import EmailBackend

from courseware.config.doctor.findings import Finding, State, broken, cause, ok, warning

EXAMPLE = "smtp+tls://USER:PASSWORD@HOST:587"


def check(to: str) -> Iterator[Finding]:
    if not settings.EMAIL_ENABLED:
        found, mend = "Mail is not set up.", f"To send mail, set HELDOUT_EMAIL_URL to {EXAMPLE}."
        yield (
            broken(found, mend) if to else Finding(State.OFF, f"{found} Printed codes do its job.")
        )
        return
    mailer = cast(EmailBackend, mailers.default)
    server = f"{mailer.host} port {mailer.port}"
    try:
        with mailer:
            yield ok(f"{'Signed in' if mailer.username else 'Connected'} to {server}.")
            if to:
                text = "This site can send mail."
                mailer.send_messages([EmailMessage("A test from Heldout", text, to=[to])])
                yield ok(f"It accepted a message for {to}.")
    except (OSError, ValueError) as error:
        yield broken(
            f"Mail through {server} failed: {cause(error)}.",
            f"Check HELDOUT_EMAIL_URL ({EXAMPLE}) and HELDOUT_EMAIL_FROM.",
        )
    if settings.DEFAULT_FROM_EMAIL.endswith("@localhost"):
        yield warning(
            f"The sender is {settings.DEFAULT_FROM_EMAIL}, which most servers refuse.",
            "Set HELDOUT_EMAIL_FROM.",
        )
