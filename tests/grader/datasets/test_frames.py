import datetime
import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pandas.testing import assert_frame_equal

from grader.datasets.frames import read_frame
from grader.datasets.limits import DATA, TableError
from grader.datasets.packing import FormatError, pack, pack_frame, unpack_frame
from grader.datasets.rows import read_rows
from grader.datasets.writing import write_csv
from tests.grader.datasets.test_rows import as_xlsx

CLEAN = """id,town,price,sold,garden
1,Zürich,1250000.5,2024-01-31,True
2,"Málaga, old town",-3.25,2024-02-01,False
3,,,2023-12-02,True
"""
EXPECTED = pd.read_csv(io.StringIO(CLEAN), parse_dates=["sold"])
SAVED = {
    "clean": CLEAN.encode(),
    "german": """Häuser;;;;

id;town;price;sold;garden
1;Zürich;1.250.000,5;31.01.2024;TRUE
;;;;
2;Málaga, old town;-3,25;01.02.2024;FALSE
3;;#DIV/0!;02.12.2023;TRUE
""".encode(),
    "french": """id\ttown\tprice\tsold\tgarden
1\tZürich \t1\u00a0250\u202f000,50 €\t31/01/2024\ttrue
2\tMálaga, old town\t−3,25 €\t01/02/2024\tfalse
3\t \t\t02/12/2023\ttrue
""".encode("utf-16"),
    "american": """id, town, price, sold, garden,\r
1, Zürich, "$1,250,000.50", 1/31/2024, True ,\r
2, "Málaga, old town", ($3.25), 2/1/2024, False ,,,\r
3, , n/a , 12/2/2023, True\r
\r
""".encode(),
    "xlsx": as_xlsx(
        [
            ("Houses",),
            ("id", "town", "price", "sold", "garden"),
            (1, "Zürich", 1250000.5, datetime.date(2024, 1, 31), True),
            (2, "Málaga, old town", -3.25, datetime.datetime.fromisoformat("2024-02-01"), False),
            (3, None, None, datetime.date(2023, 12, 2), True),
        ]
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_a_file_as_people_save_it_gives_the_same_frame(form):
    assert_frame_equal(read_frame(SAVED[form]), EXPECTED)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\n1.234,1\n2.500,1\n", [1.234, 2.5]),
        ("a;b\n1.234;0,5\n2.500;1\n", [1234, 2500]),
        ("a;b\n1.234;0.5\n2.500;1\n", [1.234, 2.5]),
        ("a;b\n1,234;0,5\n2,500;1\n", [1.234, 2.5]),
        ('a,b\n"1,234",0.5\n12,1\n', [1234, 12]),
        ("a;b\n" + "1;1\n" * 300 + "0,5;1\n", [1] * 300 + [0.5]),
        ("a\n1,5\n2\n", [1.5, 2]),
        ("a,b\n１２,1\n3-,1\n", [12, -3]),
        ("a,b\n(1),1\n(2),1\n", ["(1)", "(2)"]),
        ("a,b\n$1,1\n€2,1\n", ["$1", "€2"]),
        ("a,b\n10²,1\n3,1\n", ["10²", "3"]),
        ("a,b\n1.2.3,1\n4,1\n", ["1.2.3", "4"]),
        ("a,b\nAverage,1\nGood,2\nAverage,3\n", ["Average", "Good", "Average"]),
        ("a,b\n01/02/2024,13/02/2024\n", [pd.Timestamp("2024-02-01")]),
        ("a,b\n1/13/2024 1:05 PM,1\n", [pd.Timestamp("2024-01-13 13:05")]),
        ("a,b\n3 Feb 2024,1\n", [pd.Timestamp("2024-02-03")]),
        ("a,b\n31/02/2024,1\n", ["31/02/2024"]),
    ],
)
def test_a_spelling_means_what_the_rest_of_the_file_shows(text, expected):
    assert read_frame(text.encode())["a"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a;b\n7;1\n1.234;2\n", 'line 3, column "a": "1.234" could have a decimal mark'),
        ("a;b\n" + "7;1\n" * 300 + "1.234;2\n", 'line 302, column "a": "1.234"'),
        ('a,b\n"1,234",1\n', 'line 2, column "a": "1,234" could have'),
        ("a;b\n1,5;1\n2.5;1\n", 'has a decimal comma but "2.5" a point'),
        ("a,b\n01/01/2024,1\n01/02/2024,1\n", "line 3.* the day or the month"),
        ("a,b\n13/01/2024,1\n01/13/2024,1\n", "some start with the day"),
        ("a,b\n01/02/03,1\n", "year of two digits"),
        ("a,a\n1,2\n", 'line 1: two columns are called "a"'),
        ("a,b\n", "no values"),
        ("a,b\n" + "1,2\n" * 300 + "1,2,3\n", "line 302: this row has 3 cells"),
        ("a,b\n0,1,2\n1,3,4\n", "line 2: this row has 3 cells"),
        ('a,b\n1,2\n"3,4\n', "line 3: a quotation mark"),
        ("a,b\nkg,m\n1,2\n3,4\n5,6\n", "line 2: .* units"),
        ("a,b\nx,2\ny,4\nTotal,6\n", "line 4: .* summary"),
    ],
)
def test_what_could_be_misread_is_refused_with_its_place(text, message):
    with pytest.raises(TableError, match=message):
        read_frame(text.encode())


def test_rows_past_the_limit_are_refused():
    assert len(read_frame(SAVED["clean"], replace(DATA, rows=3))) == 3
    with pytest.raises(TableError, match="limit of 2 rows"):
        read_frame(SAVED["clean"], replace(DATA, rows=2))


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(st.sampled_from([*'a1,,;"\n\n\r .-', "NA", "1.234", "01/02/2024"]), max_size=30))
def test_any_text_gives_a_frame_or_a_table_error(pieces):
    try:
        frame = read_frame("".join(pieces).encode())
    except TableError:
        return
    assert frame.columns.is_unique
    assert frame.index.equals(pd.RangeIndex(len(frame)))
    assert not frame.empty


CELLS = st.sampled_from(["a", " b c ", "", " ", '""', '"x\ny"', '"u""v"', '5"', '"p,;\tq"'])


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.lists(
        st.lists(CELLS, min_size=3, max_size=3) | st.lists(st.just(""), max_size=5), max_size=6
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_both_layers_find_the_same_cells(rows, separator, ending):
    content = ending.join(map(separator.join, ["hij", *rows, "xyz"])).encode()
    expected = [list(row.cells) for row in read_rows(content).rows]
    assert read_frame(content).astype(object).fillna("").to_numpy().tolist() == expected


AWKWARD = pd.DataFrame(
    {
        "whole": [1, -(2**62), 3],
        "huge": np.array([2**64 - 1, 0, 1], dtype=np.uint64),
        "real": [0.1 + 0.2, np.nan, -np.inf],
        "tiny": [5e-324, 1e22, 3.0],
        'a "name", quoted': ["a,b", 'say "NaN"\r\nagain', None],
        "flag": [True, False, True],
        "flag with gap": [True, np.nan, False],
        "nothing": [np.nan] * 3,
    }
)


@pytest.mark.parametrize("columns", [list(AWKWARD), ["real"], ["flag with gap"]])
def test_written_csv_reads_back_exactly_with_plain_pandas(columns):
    read = pd.read_csv(io.BytesIO(write_csv(AWKWARD[columns])))
    assert_frame_equal(read, AWKWARD[columns], check_exact=True)


def test_a_packed_frame_comes_back_exactly_and_can_be_changed():
    frame = unpack_frame(pack_frame(AWKWARD))
    assert_frame_equal(frame, AWKWARD, check_exact=True)
    frame.loc[0, "whole"] = 7
    assert frame["whole"].tolist()[0] == 7


def test_damaged_foreign_and_object_packs_are_refused():
    good = pack_frame(AWKWARD)
    objects = pack(good[:8], None, {"a": np.zeros(1)}).replace(b'"<f8"', b'"|O" ')
    for content in (b"", good[:40], good[:-8], good + b"x", b"HOFRAME2" + good[8:], objects):
        with pytest.raises(FormatError):
            unpack_frame(content)
