import pytest

from courseware.config.settings import addresses
from courseware.refusal import Refused

FORMS = [
    (addresses.postgresql, "postgresql://heldout:{}@127.0.0.1:5432/heldout"),
    (addresses.redis, "redis://:{}@127.0.0.1:6379/0"),
    (addresses.s3, "http://heldout:{}@127.0.0.1:8333/heldout"),
]


@pytest.mark.parametrize(("read", "form"), FORMS)
@pytest.mark.parametrize("password", ["word/word", "word#word", "word?word", "12/word"])
def test_a_password_that_needs_escaping_is_refused_and_not_repeated(read, form, password):
    with pytest.raises(Refused, match="write / as %2F") as raised:
        read(form.format(password))
    assert password not in str(raised.value)


def test_an_escaped_password_is_read_whole():
    database, _, store = (read(form.format("a%2Fb%23c")) for read, form in FORMS)
    assert (database["PASSWORD"], store["secret_key"]) == ("a/b#c", "a/b#c")
