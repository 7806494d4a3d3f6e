import csv
import json

import pytest
from support import shared

from earsay import EarsayError
from earsay.api.classifying import labelled_table


@pytest.fixture
def published():
    return shared("tabular/as-published")


def test_predictions_keep_the_rows_and_their_other_columns(run, published, tmp_path):
    table = published / "bank-additional-head.csv"
    assert run("qcnn fit --target Y --out model", table)[0] == 0
    assert run("qcnn predict model --out p.csv", table)[0] == 0
    before = list(csv.reader(table.open(), delimiter=";"))
    after = list(csv.reader((tmp_path / "p.csv").open()))
    assert [row[:21] for row in after] == before
    assert after[0][21:] == ["predicted", "probability_no", "probability_yes"]
    assert sum(row[20] == row[21] for row in after) > 280


def test_predictions_keep_text_as_text(run, tmp_path):
    notes = ["=1+1", "-2.5", 'a "b", c', "", "日本語"] * 4
    rows = [
        ("x", "note", "class"),
        *((n, note, "@hi" if n > 9 else "lo") for n, note in enumerate(notes)),
    ]
    with (tmp_path / "t.csv").open("w") as file:
        csv.writer(file).writerows(rows)
    assert run("qcnn fit t.csv --target class --out m")[0] == 0
    assert run("qcnn predict m t.csv --out p.csv")[0] == 0
    after = list(csv.reader((tmp_path / "p.csv").open()))
    assert [row[1] for row in after[1:6]] == ["'=1+1", *notes[1:5]]
    assert after[-1][2:4] == ["'@hi", "'@hi"]


def test_a_table_without_a_header_is_read_when_the_user_says_so(run, published):
    table = published / "HTRU_2-head.csv"
    assert "--no-header" in run("qcnn evaluate --target class", table)[2]
    found = json.loads(run("qcnn evaluate --target 9 --no-header --json", table)[1])
    assert [sum(row) for row in found["confusion"]] == [283, 17]
    assert found["scores"][0]["accuracy"] > found["scores"][2]["accuracy"]


def test_a_corrupt_number_is_named(run, published):
    table = published / "dataset-har-PUC-Rio-ugulino-excerpt.csv"
    status, _, message = run("qcnn fit --target class --out model", table)
    assert status == 2
    assert 'row 300 under the header: z4 is "-14420' in message


@pytest.mark.parametrize(
    "text",
    [
        "a,Class\n1234.5,NA\n?,01\n",
        "My table\n\nA;class\r\n1.234,5;NA\r\n;\r\n;01\r\n",
        "a;class;\n１ ２３４,５;NA;\n#DIV/0!;01;\n",
        'a\tclass\r"1,234.5"\t NA\rN/A\t01',
    ],
)
def test_a_table_as_people_save_it_is_read_alike(tmp_path, text):
    (tmp_path / "t.csv").write_text(text, newline="")
    table, targets = labelled_table(tmp_path / "t.csv", "class")
    assert table.fillna(0).to_numpy().tolist() == [[1234.5], [0]]
    assert targets.tolist() == ["NA", "01"]


def test_an_ambiguous_comma_is_named(tmp_path):
    (tmp_path / "t.csv").write_text('a,class\n"1,234",x\n987,y\n')
    with pytest.raises(EarsayError, match="decimals or thousands"):
        labelled_table(tmp_path / "t.csv", "class")
