"""`predict` and exported Python read new rows as the training file was read, or refuse them."""

from datetime import date, timedelta
from pathlib import Path

import pytest
from helpers import ROOT

from minineuron.storage import load_with_coding

REFUSED = None
SAVED = ROOT / "tests" / "storage"


@pytest.fixture
def trained(cli):
    """Train on rows of cells. Return a way to predict on a file, and the exported function."""

    def train(header, rows, *options):
        lines = [";".join(map(str, row)) for row in rows]
        Path("d.csv").write_text("\n".join([header, *lines] if header else lines), "utf-8")
        assert cli("train", "d.csv", "--save", "m.json", *options)[0] == 0
        scope = {}
        exec(cli("export", "m.json")[1], scope)
        return predict, scope.get("predict")

    def predict(text):
        Path("new.csv").write_text(text, "utf-8")
        status, out, _ = cli("predict", "m.json", "new.csv")
        return REFUSED if status == 2 else out.split()[-1]

    return train


@pytest.mark.parametrize(
    ("spell", "answers"),
    [
        ("{}%", {"5%": "low", "55 %": "high", "5": REFUSED, "$5": REFUSED}),
        ("${}", {"5": "low", "$55": "high", "$(55.00)": "low", "¥5": REFUSED}),
        ("{}", {"55": "high", "55%": REFUSED, "$55": REFUSED}),
        ("{},5", {"2,9": "low", "55,1": "high", "2.500": "high", "2.5": "low", "0.500": "low"}),
        ("{}.5", {"2.500": "low", "55.1": "high"}),
    ],
)
def test_a_number_keeps_its_unit_and_decimal_mark(trained, spell, answers):
    rows = [[spell.format(n), "low" if n <= 30 else "high"] for n in range(1, 61)]
    predict, exported = trained("x;y", rows)
    for cell, answer in answers.items():
        assert predict(f"x\n{cell}\n") == predict(cell) == answer
        if answer is REFUSED:
            with pytest.raises(ValueError, match="'x'"):
                exported([cell])
        else:
            assert exported([cell]) == answer


def test_a_header_is_never_skipped_to_make_room_for_a_split_number(trained):
    predict, _ = trained("x;y", [[n + 0.5, n // 10] for n in range(20)])
    assert predict("x\n2,1\n3,1\n") is REFUSED


def test_a_category_matches_in_another_spelling_if_only_one_fits(trained):
    kinds = ["TRUE", "1", "no", "No", "NA"]
    rows = [[kind, f"is-{kind}"] for kind in kinds] * 10
    predict, exported = trained("k;y", rows, "--categories", "k")
    for cell, kind in ("True", "TRUE"), ("1.0", "1"), ("No", "No"), ("NO", "NA"), ("new", "NA"):
        assert predict(f"k\n{cell}") == exported([cell]) == f"is-{kind}"
    assert [exported([True]), exported([None])] == ["is-TRUE", "is-NA"]


def test_a_date_is_read_as_the_same_number_of_days_but_is_not_exported(cli, trained):
    rows = [[date(2023, 12, 1) + timedelta(n), 100 + 5 * n] for n in range(120)]
    predict, _ = trained("day;riders", rows)
    # 1 February is 31 + 31 = 62 days after 1 December, and 29 February is 90.
    for cell, days in ("2024-02", 62), ("2024/2/29", 90), ("2024-03-01 06:00 UTC", 91.25):
        assert float(predict(f"day\n{cell}")) == pytest.approx(100 + 5 * days, abs=1)
    assert predict("2024-02-29 12:00") == predict("day\n2024-02-29T12:00:00.0-05:00")
    for cell in "2023-02-29", "01/02/2024", "2024-13", "19782", "2024":
        assert predict(f"day\n{cell}") is REFUSED
    status, output, errors = cli("export", "m.json")
    assert (status, output) == (2, "") and "cannot read the dates in 'day'" in errors


def test_a_coding_of_format_2_keeps_its_answers_and_its_two_lunches(cli):
    Path("new.csv").write_text("meal;share;mass\nLunch;12%;2,5\nLUNCH;12%;2,5\nBrunch;40%;NA\n")
    answers = cli("predict", SAVED / "version_2" / "with_coding.json", "new.csv")[1].split()[1:]
    released = [21.324566666375716, 27.90413392358165, 21.58937292234944]
    assert list(map(float, answers)) == pytest.approx(released, rel=1e-13)


@pytest.mark.parametrize("version", [1, 2])
def test_null_is_still_a_word_to_an_older_coding(version):
    coding = load_with_coding(SAVED / f"version_{version}" / "with_coding.json")[1]
    assert "NA" in coding.missing_marks and "null" not in coding.missing_marks


def test_a_gap_is_filled_alike_and_the_missing_marks_are_remembered(trained):
    rows = [[n, "mid" if 10 < n < 50 else "end"] for n in range(60)]
    predict, exported = trained("x;y", rows, "--missing-marks", "-999,none")
    assert {predict(f"id,x\n1,{cell}") for cell in ("", "none", "-999")} == {"mid"}
    assert {exported([cell]) for cell in (None, float("nan"), "none", -999.0, "-999.0")} == {"mid"}


@pytest.mark.parametrize(
    "labels", [("01", "1"), ("3.1", "3.10"), ("-1", "+1"), ("0.0", "1.0"), (2**53, 2**53 + 1)]
)
def test_labels_come_back_as_typed(trained, labels):
    predict, _ = trained("x;y", [[n, labels[n // 20]] for n in range(40)], "--task", "classify")
    assert [predict("2"), predict("38")] == list(map(str, labels))


@pytest.mark.parametrize("target", [lambda n: "pq"[n % 2], lambda n: n % 2, lambda n: n / 8])
def test_an_id_in_front_never_shifts_the_features(trained, target):
    predict, _ = trained("", [[5 + n / 16, n * 7 % 10 / 8, target(n)] for n in range(40)])
    assert predict("1,6.5,1") is REFUSED
    assert predict("5,6.5,1\n6,7,0\n7,5.5,1") is REFUSED
    assert predict(f"6.5,1,{target(1)}") == predict("6.5,1") is not REFUSED


def test_a_count_is_no_surprise_where_the_training_file_had_one(trained):
    predict, _ = trained("", [[n, 1 + n // 21] for n in range(1, 41)])
    assert predict("1,1\n2,1\n3,1") == "1"


def test_an_empty_column_is_passed_over_as_it_was_in_training(trained):
    predict, _ = trained("", [["", n / 4, "pq"[n // 20]] for n in range(40)])
    assert predict(";9;q") == "q"


def test_pandas_index_and_header_are_never_taken_for_data(trained):
    predict, _ = trained("", [[n + 10.5, "pq"[n // 20]] for n in range(40)])
    assert predict(",claims\n0,12\n1,48") == predict(",0,1\n0,12,p\n1,48,q") == "q"
    predict, _ = trained("", [[n + 10.5, n % 3, "pq"[n // 20]] for n in range(40)])
    assert predict("0,1\n12,1\n48,1") is REFUSED


def test_a_point_between_commas_is_not_taken_for_thousands(trained):
    predict, _ = trained("a;b;y", [[f"{n},5", n % 3, "pq"[n // 20]] for n in range(40)])
    assert predict("a,b\n2.500,1") is REFUSED
