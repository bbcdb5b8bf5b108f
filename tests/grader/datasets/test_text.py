import pytest

from grader.datasets.text import NotText, decode

WORDS = "# Größe und Gewicht der Äpfel, für die Übung gemessen\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_is_read_in_the_encodings_that_editors_save(encoding):
    assert decode(WORDS.encode(encoding)) == WORDS


def test_a_picture_is_not_text():
    with pytest.raises(NotText):
        decode(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
