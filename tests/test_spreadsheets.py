import csv

import pytest

from patience_app.spreadsheets import write_csv


def _read(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, **dialect))


def test_plain_text_and_numbers_come_back_as_they_were(tmp_path):
    write_csv(tmp_path / "a.csv", ["who", "gain", "none"], [['Zoë, "Z"', -0.5, None]])
    assert _read(tmp_path / "a.csv") == [["who", "gain", "none"], ['Zoë, "Z"', "-0.5", ""]]


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("text", ["=1+1", " +1", "\t-1", "@SUM(A1)", "a;=1", "a\n=1", "a\t=1", "\uff1d1"])
def test_no_cell_starts_a_formula(tmp_path, text, delimiter):
    write_csv(tmp_path / "a.csv", [text], [[1, text]])
    cells = [cell for row in _read(tmp_path / "a.csv", delimiter=delimiter) for cell in row]
    assert not [cell for cell in cells if cell.strip().startswith(tuple("=+-@\uff1d"))]
