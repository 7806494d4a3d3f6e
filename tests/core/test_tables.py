import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from earsay import EarsayError
from earsay.core.tables import as_csv, read_table, write_table


def read(tmp_path, content, **options):
    (tmp_path / "t.csv").write_bytes(content)
    return read_table(tmp_path / "t.csv", "file", **options)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"file,label\n\n", "no rows"),
        (b"flie,label\na,b\n", 'Did you mean "flie"'),
        (b"file,label,Label\na,b,c\n", 'two columns "label"'),
        (b"file,start\na,0,5\n", "line 2: 3 cells under 2 columns"),
        ("file,label\na,い\n".encode("cp932"), "encoding"),
    ],
)
def test_a_broken_table_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(EarsayError, match=cause):
        read(tmp_path, content)


def test_a_named_encoding_is_followed(tmp_path):
    (row,) = read(tmp_path, "file,label\na,い\n".encode("cp932"), encoding="cp932")
    assert row.cells["label"] == "い"


@pytest.mark.parametrize("text", ["soon", "nan", "inf", "1.2.3"])
def test_what_is_no_number_is_named_with_its_line(tmp_path, text):
    (row,) = read(tmp_path, f"title\n\nfile,end\na,{text}\n".encode())
    with pytest.raises(EarsayError, match=f'line 4: end is "{text}"'):
        row.number("end")


@given(st.text(st.characters(codec="utf-8", exclude_characters="\0")))
def test_no_text_becomes_a_formula(text):
    _, (cell, number) = csv.reader(io.StringIO(as_csv("ab", [[text, -1.5]]).decode(), newline=""))
    assert cell in (text, f"'{text}")
    assert not cell.lstrip().startswith(("=", "+", "-", "@")) or cell.strip()[-1] in "0123456789.,"
    assert number == "-1.5"


def test_a_table_is_never_written_over_a_model(tmp_path):
    with pytest.raises(EarsayError, match=r"should end in \.csv"):
        write_table(tmp_path / "space.safetensors", ["a"], [])
