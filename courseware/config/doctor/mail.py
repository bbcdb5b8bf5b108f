"""Does the mail server let the site sign in, and send?"""

from collections.abc import Iterator

from django.conf import settings
from django.core import mail

from courseware.config.doctor.findings import Finding, State, broken, cause, ok, warning

EXAMPLE = "smtp+tls://USER:PASSWORD@HOST:587"


def check(to: str) -> Iterator[Finding]:
    if not settings.EMAIL_ENABLED:
        found, mend = "Mail is not set up.", f"To send mail, set HELDOUT_EMAIL_URL to {EXAMPLE}."
        yield (
            broken(found, mend) if to else Finding(State.OFF, f"{found} Printed codes do its job.")
        )
        return
    if not settings.EMAIL_BACKEND.endswith("smtp.EmailBackend"):
        yield warning("Mail goes to no server.", f"Set HELDOUT_EMAIL_URL to {EXAMPLE}.")
        return
    server = f"{settings.EMAIL_HOST} port {settings.EMAIL_PORT or 25}"
    try:
        with mail.get_connection() as connection:
            yield ok(f"{'Signed in' if settings.EMAIL_HOST_USER else 'Connected'} to {server}.")
            if to:
                text = "This site can send mail."
                mail.send_mail("A test from Heldout", text, None, [to], connection=connection)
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
