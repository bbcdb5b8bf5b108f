import pytest
from django.core.mail import mailers

from courseware.config.settings import addresses
from courseware.refusal import Refused

FORMS = [
    (addresses.postgresql, "postgresql://heldout:{}@127.0.0.1:5432/heldout"),
    (addresses.redis, "redis://:{}@127.0.0.1:6379/0"),
    (addresses.s3, "http://heldout:{}@127.0.0.1:8333/heldout"),
    (addresses.smtp, "smtp+tls://heldout:{}@127.0.0.1:587"),
]


@pytest.mark.parametrize(("read", "form"), FORMS)
@pytest.mark.parametrize("password", ["word/word", "word#word", "word?word", "12/word"])
def test_a_password_that_needs_escaping_is_refused_and_not_repeated(read, form, password):
    with pytest.raises(Refused, match="write / as %2F") as raised:
        read(form.format(password))
    assert password not in str(raised.value)


def test_an_escaped_password_is_read_whole():
    database, _, store, mail = (read(form.format("a%2Fb%23c")) for read, form in FORMS)
    assert {database["PASSWORD"], store["secret_key"], mail["password"]} == {"a/b#c"}


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("smtp", (25, False, False)),
        ("smtp+tls", (587, True, False)),
        ("smtp+ssl", (465, False, True)),
    ],
)
def test_a_mail_servers_scheme_sets_its_encryption_and_usual_port(settings, scheme, expected):
    settings.MAILERS = {"default": {"OPTIONS": addresses.smtp(f"{scheme}://127.0.0.1")}}
    mailer = mailers.default
    assert (mailer.port, mailer.use_tls, mailer.use_ssl) == expected


@pytest.mark.parametrize("url", ["mail.example.edu", "smtp://", "consolemail://"])
def test_an_address_that_names_no_mail_server_is_refused(url):
    with pytest.raises(Refused, match="HELDOUT_EMAIL_URL must look like smtp"):
        addresses.smtp(url)
