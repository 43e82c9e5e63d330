import numpy as np
import pandas as pd
import pytest

from txlib import tables
from txlib.errors import TxlibError

COLUMNS = tables.Columns({"a": ("a",), "b": ("b",)}, units=("ppm",))


def read(tmp_path, contents):
    path = tmp_path / "table.csv"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return tables.read(path, COLUMNS)


def numbers(*cells):
    values, remarks = tables.numbers(pd.DataFrame([cells]))
    return [remark or value for value, remark in zip(values[0], remarks[0], strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\n007,1.5,2\nNA,3,4\n",
        "\ufeffid,a,b\r\n007,1.5,2\r\nNA,3,4",
        "id;A;B\r007;1,5;2\rNA;3;4\r",
        "id\ta (ppm)\tb [PPM]\n007\t1.5\t2\nNA\t3\t4\n",
        'Report, with commas\n"of two\nlines"\n\nid;a;b\n\n007;1,5;2\n;;\nNA;3;4\n\n',
        'id,a,b,\n"007","1,5", 2 ,\nNA,3,4,\n',
    ],
)
def test_every_spelling_of_a_file_reads_the_same(tmp_path, text):
    table = read(tmp_path, text)
    assert list(table["id"]) == ["007", "NA"]
    assert table.shape == (2, 3)
    values, _ = tables.numbers(table.iloc[:, COLUMNS.positions(table.columns)])
    assert values.tolist() == [[1.5, 2], [3, 4]]


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("id,a\n1,2\n", "No column for b"),
        ("1,2\n3,4\n", "No column for a, b"),
        ("a,b,A (ppm)\n1,2,3\n", "More than one column holds a"),
        ("a,b\n1,2\n1,5,2\n", "line 3"),
        ('a,b\n"1,2\n', "Close every quote"),
        (" \n", "is empty"),
        ("a,b\n1\x002,3\n", "NUL character on line 2"),
        ("a,b\n1,2\n".encode("utf-16"), "not UTF-8"),
        ("a,b" + ",c" * 1000, "more than 1000 columns"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, contents, message):
    with pytest.raises(TxlibError, match=rf"table\.csv.*{message}"):
        read(tmp_path, contents)


def test_missing_and_oversized_files(tmp_path):
    with pytest.raises(TxlibError, match="cannot be read"):
        tables.read(tmp_path / "absent.csv", COLUMNS)
    with (tmp_path / "huge.csv").open("wb") as huge:
        huge.truncate(tables.MAX_BYTES + 1)
    with pytest.raises(TxlibError, match="limit of 250 MB"):
        tables.read(tmp_path / "huge.csv", COLUMNS)


def test_spellings_of_numbers():
    assert numbers("1e3", ".5", "−2", "1\u00a0234", "1'234", "1,234,567", 7) == [
        1e3,
        0.5,
        -2,
        1234,
        1234,
        1234567,
        7,
    ]
    assert numbers("<1", "n.d.", "-") == [tables.BELOW_DETECTION] * 3
    assert numbers("1 2", "1.2.3", "e5", ".", "nan", True) == [tables.UNREADABLE] * 6
    assert numbers(" ", np.nan) == [tables.EMPTY] * 2


def test_other_cells_settle_a_doubtful_mark_or_it_is_not_guessed():
    assert numbers("1,234", "1.234", "0.5") == [1234, 1.234, 0.5]
    assert numbers("1,234", "1.234", "0,5") == [1.234, 1234, 0.5]
    assert numbers("1.234", "12") == [tables.AMBIGUOUS, 12]
    assert numbers("1.234", "0,5", "0.5") == [tables.AMBIGUOUS, 0.5, 0.5]


def test_formulas_stay_text(tmp_path):
    tables.write(
        pd.DataFrame({"=h": ["=1+1", "@x", "-1+1", " +a", "-2.5", "-", "007"]}), tmp_path / "out.csv"
    )
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines == ["'=h", "'=1+1", "'@x", "'-1+1", "' +a", "-2.5", "-", "007"]


def test_an_unwritable_output_is_named(tmp_path):
    with pytest.raises(TxlibError, match="not an ordinary file"):
        tables.check_output(tmp_path, tmp_path / "in.csv")
    (tmp_path / "file").touch()
    with pytest.raises(TxlibError, match="cannot be written"):
        tables.write(pd.DataFrame({"a": [1]}), tmp_path / "file" / "out.csv")
