"""What becomes of each column, and each cell."""

import io
import tracemalloc

import pytest
from helpers import load

import minineuron as mn


def column(*cells, separator=";"):
    """Return a file with these cells in a column x."""
    return f"x{separator}y\n" + "".join(f"{c}{separator}{n % 2}\n" for n, c in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        ([".28", "+1", "1e3", "5."], [0.28, 1, 1000, 5]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1 234,5", "1\u00a0000"], [1234.5, 1000]),
        (["1,234", "2,500"], [1.234, 2.5]),  # semicolons are there to leave the comma free
        (["1.234", "0.500"], [1.234, 0.5]),
        (["12%", "7.5%"], [0.12, 0.075]),
        (["$2,750", " $-   ", "$900"], [2750, 0, 900]),
        (["5e1%", "1.2E+01 %", "(5%)"], [0.5, 0.12, -0.05]),
        (["$5", "-$1,200.50", "($3)", "$(3.00)", "$ -3", "3.00-"], [5, -1200.5, -3, -3, -3, -3]),
        (["−2", "２．５"], [-2, 2.5]),
    ],
)
def test_numbers_are_read_as_spreadsheets_show_them(cells, values):
    assert [row[0] for row in load(column(*cells)).X] == values


@pytest.mark.parametrize("separator", ";\t| ")
@pytest.mark.parametrize("cell", ["1.000", "1,234"])
def test_a_mark_that_could_be_either_is_not_guessed(cell, separator):
    with pytest.raises(mn.DataError, match=r"Line 2, column 'x'.* could be .*--decimal comma"):
        load(column(cell, "875", separator=separator))


def test_other_columns_can_settle_a_mark():
    assert load('a,b,y\n"1,234",0.5,0\n987,1.5,1').X == [[1234, 0.5], [987, 1.5]]


@pytest.mark.parametrize("bad", ["about 4.9", "inf", "1_0", "#DIV/0!", "5%", "1,5"])
@pytest.mark.parametrize("before", [2, 150])
def test_a_bad_cell_is_named_and_never_makes_categories(bad, before):
    with pytest.raises(mn.DataError, match=f"Line {before + 2}, column 'x': '{bad}'"):
        load(column(*["1.5"] * before, bad, "2.5"))


def test_a_word_that_fills_most_of_a_column_of_numbers_is_still_an_error():
    with pytest.raises(mn.DataError, match="'unknown' is not a number"):
        load(column(1, 2, 3, *["unknown"] * 5))


def test_rows_with_missing_values_are_left_out_with_a_warning():
    text = column(1, "", "NA", "n/a", "NaN", "?", 2, 3, 4, 5, 6)
    with pytest.warns(mn.DataWarning, match="5 of 11 rows.*lines 3, 4, 5, 6, 7"):
        data = mn.load_csv(io.BytesIO(text.encode()))
    assert (data.X, data.y) == ([[1], [2], [3], [4], [5], [6]], [0, 0, 1, 0, 1, 0])


def test_a_gap_in_a_column_that_is_not_in_use_costs_nothing():
    assert load("a,b,y\n1,,0\n2,5,1\n3,oops,1", features=["a"]).X == [[1], [2], [3]]


def test_none_is_a_class():
    assert load("a,y\n1,None\n2,Mild").y == ["None", "Mild"]
    assert load("a,y\n1,Na\n2,K").y == ["Na", "K"]


def test_null_is_a_gap_unless_other_marks_are_given():
    assert load(column(1, "null", 2, "NULL", 3)).X == [[1], [2], [3]]
    assert load("a,y\n1,null\n2,full", missing_marks=["?"]).y == ["null", "full"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_category_is_the_same_in_any_letter_case_and_takes_its_commonest_spelling(order):
    data = load(column(*["LUNCH", "Lunch", "tea", "Lunch", "lunch", "tea"][::order]))
    assert data.feature_names == ["x=Lunch", "x=tea"]
    assert [row[0] for row in data.X] == [1, 1, 0, 1, 1, 0][::order]
    assert "'Lunch' and 'LUNCH', 'Lunch' and 'lunch' are read as one" in data.notes[0]


def test_a_column_named_in_categories_keeps_its_letter_case():
    genes = column(*["AA", "Aa", "aa"] * 2)
    assert load(genes, categories=["x"]).feature_names == ["x=AA", "x=Aa", "x=aa"]


@pytest.mark.parametrize(
    "form",
    [
        "2024-01-{:02}",
        "2024-01-{:02}T10:30:00Z",
        "20{:02}-11",
        "{}/1/2024",
        "1/{}/24 10:30",
        "{:02}.01.2024",
        "{}-Jan-24",
        "January {}, 2024",
        "2024年1月{}日",
    ],
)
def test_a_date_is_called_a_date(form):
    data = load("when;x;y\n" + "".join(f"{form.format(n)};{n % 3};{n % 2}\n" for n in range(1, 9)))
    assert data.feature_names == ["x"]
    assert "'when': it holds dates" in data.notes[0]


@pytest.mark.parametrize("words", [("1.2.3", "1.2.4"), ("18-25", "26-35"), ("May", "June")])
def test_versions_ranges_and_months_are_not_dates(words):
    assert len(load(column(*words * 3)).feature_names) == 2


def test_an_iso_date_is_days_since_1970_if_it_is_alone_or_asked_for():
    # From 1970 to 2000 there are 30 years, 7 of them leap years: 30 * 365 + 7 = 10957 days.
    text = "id,when,y\n1,2000-01-01,0\n2,2000-03,1\n3,2000-01-02 18:00,0\n4,NA,1\n"
    days = [[10957], [10957 + 31 + 29], [10958.75]]
    assert load(text).X == load(text.replace("id", "x"), features=["when"]).X == days


@pytest.mark.parametrize("cell", ["01/02/2024", "2024-02-30"])
def test_a_date_that_is_unclear_or_impossible_is_never_made_a_number(cell):
    with pytest.raises(mn.DataError, match=f"Line 3, column 'x': '{cell}' must be a date like"):
        load(column("2024-01-01", cell, "2024-01-03"))


def test_spaces_are_trimmed_but_the_letter_case_of_a_label_is_kept_with_a_note():
    data = load("a,y\n1,no\n2,No\n3,no \n")
    assert data.y == ["no", "No", "no"]
    assert "'no' and 'No' are kept apart" in data.notes[0]


def test_labels_that_look_identical_are_one_class():
    assert load("a,y\n1,a\u00a0b\n2,a b").y == ["a b"] * 2
    assert len(set(load("a,y\n1,café\n2,cafe\u0301").y)) == 1


PASSENGERS = "PassengerId,name,sex,ticket,cabin,age,lived\n" + "".join(
    f'{n},"Name, {n}",{"fm"[n % 2]},{n if n % 3 else f"PC {n}"},'
    f"{'C1' if n < 5 else ''},{n % 9},{n % 2}\n"
    for n in range(1, 91)
)


def test_what_cannot_be_learned_from_is_left_out_with_a_note_each():
    data = load(PASSENGERS)
    assert (data.feature_names, data.X[0], len(data.X)) == (
        ["sex=f", "sex=m", "age"],
        [0, 1, 1],
        90,
    )
    reasons = [
        "'PassengerId': it only numbers",
        "'name': it is free",
        "'ticket': it is free",
        "86 of 90",
    ]
    assert all(reason in note for reason, note in zip(reasons, data.notes))


def test_features_brings_a_column_back_by_name_or_index():
    assert load(PASSENGERS, features=["passengerid", -2]).X[0] == [1, 1]
    assert len(load(PASSENGERS, features=["NAME"]).feature_names) == 90


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("id,y\n1,0\n2,1\n3,1", ["id"]),  # never the only feature
        ("acid,b,y\n1,5,0\n2,6,1\n3,7,1", ["acid", "b"]),
        ("NO,b,y\n0.1,5,0\n0.2,6,1\n0.3,7,1", ["NO", "b"]),
        (",Id,b,y\n0,1,5,0\n1,2,6,1\n2,3,7,1", ["b"]),
        ("b,row_id,y\n5,1,0\n6,2,1\n7,3,1", ["b"]),
        ("".join(f"{n},{n % 3},{n > 5}\n" for n in range(1, 13)), ["c2"]),
    ],
)
def test_row_numbers_are_told_from_features(text, names):
    assert load(text).feature_names == names


def test_the_target_can_be_any_column_or_none():
    assert load("Kind,a\nx,1\nz,2", target="KIND").y == ["x", "z"]
    data = load("a,b\n1,2\n3,4", target=None)
    assert (data.X, data.y, data.target_name) == ([[1, 2], [3, 4]], [], None)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "z"}, "no column 'z'. The columns are: a, b, y"),
        ({"target": 3}, "no column 3"),
        ({"features": ["a", "y"]}, "Take the target 'y' out of the features"),
        ({"encoding": "klingon"}, "no text encoding"),
    ],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(mn.DataError, match=message):
        load("a,b,y\n1,2,0\n3,4,1", **options)


def test_a_gap_can_be_filled_but_a_row_with_no_target_is_still_left_out():
    data = load("a,k,y\n1,p,0\n,q,1\n2,,0\n10,p,1\n99,p,\n4,q,0", missing="fill")
    # The median of 1, 2, 4 and 10 is 3. A missing category is neither p nor q.
    assert data.X == [[1, 1, 0], [3, 0, 1], [2, 0, 0], [10, 1, 0], [4, 0, 1]]
    assert list(data.lines) == [2, 3, 4, 5, 7]


def test_missing_marks_replace_the_usual_ones_and_may_be_numbers():
    text = "-,NA,0\n1,EU,1\n-999.0,EU,0\n2,NA,1\n3,NA,0\n,EU,1\n4,EU,1"
    data = load(text, missing_marks=["-", -999])
    assert (data.feature_names, [x[0] for x in data.X]) == (["c1", "c2=EU", "c2=NA"], [1, 2, 3, 4])


def test_text_with_many_values_is_a_category_if_they_repeat():
    assert len(load(column(*[f"land {n % 41}" for n in range(200)])).feature_names) == 41


@pytest.mark.parametrize(
    ("labels", "y"),
    [
        (["1.0", "+2", "1"], [1, 2, 1]),
        (["01", "02", "01"], ["01", "02", "01"]),
        (["9007199254740993", "9007199254740992"], [2**53 + 1, 2**53]),
    ],
)
def test_labels_lose_nothing_in_becoming_numbers(labels, y):
    assert load("x,y\n" + "".join(f"5,{label}\n" for label in labels)).y == y


def test_the_limit_is_on_the_whole_table_after_one_hot_encoding(monkeypatch):
    text = "a,b,y\n" + "".join(f"k{n % 5},k{n % 6},{n % 2}\n" for n in range(20))
    monkeypatch.setattr("minineuron.data.dataset.MOST_CELLS", 20 * 11)
    assert len(load(text).X[0]) == 11
    monkeypatch.setattr("minineuron.data.dataset.MOST_CELLS", 20 * 11 - 1)
    with pytest.raises(mn.DataError, match=r"20 rows of 11 columns.*categories"):
        load(text)


def test_repeated_values_take_about_twenty_bytes_a_cell():
    text = "".join(",".join(str(n * k % 7 % 2) for k in range(100)) + "\n" for n in range(2000))
    tracemalloc.start()
    load(text.encode())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak / (2000 * 100) < 25


@pytest.mark.parametrize(
    ("name", "typed"), [("leaf size", '"leaf size"'), ("a&b", '"a&b"'), ("$ or %", "NAME")]
)
def test_advice_can_be_pasted_into_any_shell(name, typed):
    with pytest.raises(mn.DataError) as caught:
        load(f"{name},y\n1,0\n2,1\nx,0")
    assert f"(--categories {typed})" in str(caught.value)


def test_one_note_lists_the_one_hot_columns_with_their_values():
    notes = load("k,size,y\np,big,0\nq,big,1\np,small,1\nq,small,0").notes
    listing = "'k' ('p', 'q'), 'size' ('big', 'small')"
    assert notes == [f"One-hot encoded, with a feature for each value: {listing}."]
