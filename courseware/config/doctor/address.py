"""Do the settings suit the address that people use? Nothing is sent to that address."""

from collections.abc import Iterator
from ipaddress import ip_address
from urllib.parse import urlsplit

from django.conf import settings
from django.core import checks

from courseware.config.doctor.findings import Finding, State, broken, ok, warning

HTTPS = "Put an HTTPS proxy in front, and set HELDOUT_PUBLIC_URL to https://YOUR.HOST."


def _proxies() -> Iterator[Finding]:
    mend = "In HELDOUT_TRUSTED_PROXIES, list only your proxies' IP addresses."
    for proxy in settings.TRUSTED_PROXIES:
        try:
            ip_address(proxy)
        except ValueError:
            yield broken(f"The trusted proxy {proxy} is not one IP address.", mend)


def check() -> Iterator[Finding]:
    url = urlsplit(settings.PUBLIC_URL)
    if not settings.PUBLIC_URL:
        yield Finding(State.OFF, "HELDOUT_PUBLIC_URL is not set, which suits a trial.")
    elif url.scheme not in ("http", "https") or not url.hostname or url.path or url.username:
        yield broken("The public URL must be a scheme and a host, with no path.", HTTPS)
    elif not settings.BEHIND_HTTPS:
        yield warning(f"{settings.PUBLIC_URL} sends passwords unencrypted.", HTTPS)
    else:
        yield ok(f"{settings.PUBLIC_URL} has secure cookies and HSTS.")
        for remark in checks.run_checks(tags=["security"], include_deployment_checks=True):
            if not remark.is_silenced():
                yield warning(remark.msg, "See `heldout manage check --deploy`.")
    if settings.PUBLIC_URL and "*" in settings.ALLOWED_HOSTS:
        yield warning("The site answers to any name.", "Take * out of HELDOUT_ALLOWED_HOSTS.")
    yield from _proxies()
