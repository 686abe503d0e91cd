"""A file as people save it gives the same result as a clean one, or a message."""

import csv
import gzip
import io
import zipfile

import pytest
from helpers import load
from hypothesis import given, settings
from hypothesis import strategies as st

import minineuron as mn

X, Y = [[1.5, 2.5], [3.5, 4.5]], [0, 1]
WITH_HEADER = {
    "clean": "a,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "trailing separators on the rows": "a,b,y\n1.5,2.5,0,\n3.5,4.5,1,\n",
    "trailing separators everywhere": "a,b,y,,\n1.5,2.5,0,,\n3.5,4.5,1,,\n",
    "a trailing separator on the header": "a,b,y,\n1.5,2.5,0\n3.5,4.5,1\n",
    "an empty first column": ",a,b,y\n,1.5,2.5,0\n,3.5,4.5,1\n",
    "decimal commas": "a;b;y\n1,5;2,5;0\n3,5;4,5;1",
    "quoted decimal commas": 'a,b,y\n"1,5","2,5",0\n"3,5","4,5",1',
    "tabs and old Mac line ends": "a\tb\ty\r1.5\t2.5\t0\r3.5\t4.5\t1\r",
    "runs of tabs": "a\tb\ty\n1.5\t\t2.5\t0\n3.5\t4.5\t1\n",
    "runs of spaces": "  a    b  y\n1.5  2.5  0 \n3.5  4.5  1\n",
    "spaces around cells": ' a , "b" , y\n 1.5 , "2.5" , 0 \n3.5, 4.5, 1\n',
    "blank rows": "\n\na,b,y\r\n\r\n1.5,2.5,0\r\n,,\r\n  \r\n3.5,4.5,1\r\n\r\n",
    "a title": "My results\na,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "a padded title": "My results;;\n;;\na;b;y\n1,5;2,5;0\n3,5;4,5;1\n",
    "a title with a comma": "Results, final\na,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "a title as wide as the table": "Results of 2024\na b y\n1.5 2.5 0\n3.5 4.5 1\n",
    "a year as a title": "2024\na,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "more title than table": "One\nTwo\nThree\nFour\na;b;y\n1,5;2,5;0\n3,5;4,5;1\n",
    "a comment": "# cm, cm, kind\na,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "Excel's hint": "sep=;\na;b;y\n1,5;2,5;0\n3,5;4,5;1\n",
    "pandas' index": ",a,b,y\n0,1.5,2.5,0\n1,3.5,4.5,1\n",
    "R's row names after a subset": '"a" "b" "y"\n"53" 1.5 2.5 0\n"51" 3.5 4.5 1\n',
    "the same, unquoted": "a b y\n53 1.5 2.5 0\n51 3.5 4.5 1\n",
    "NumPy's header": "# a,b,y\n1.5e+00,2.5e+00,0.0e+00\n3.5e+00,4.5e+00,1.0e+00",
    "the same, with spaces and a footer": "# run 7\n# a b y\n1.5 2.5 0\n3.5 4.5 1\n# done\n",
    "a row of totals": "a,b,y\n1.5,2.5,0\n3.5,4.5,1\nTotal,7,1\nMean,3.5,0\n",
    "NumPy's header with commas, above spaces": "# a,b,y\n1.5 2.5 0\n3.5 4.5 1\n",
    "a pasted code block": "```csv\na,b,y\n1.5,2.5,0\n3.5,4.5,1\n```\n",
    "ARFF": "% Fish\n@RELATION r\n@attribute a real\n@ATTRIBUTE 'b' NUMERIC\n@attribute y{0,1}\n"
    "@DATA\n1.5, 2.5, '0' % checked\n\n%\n3.5,4.5,1\n",
    "a row of units": "a,b,y\ncm,m2,\n1.5,2.5,0\n3.5,4.5,1\n",
    "rows of tickers": "a,b,y\nTicker,ABC,ABC\nDate,,\n1.5,2.5,0\n3.5,4.5,1\n",
    "NumPy's header under a title": "# my data\n# a b y\n1.5 2.5 0\n3.5 4.5 1\n",
    "the same, with commas": "# Fish, by size, 2024\n#\n# a,b,y\n1.5,2.5,0\n3.5,4.5,1\n",
    "ARFF with comments that end lines": "@relation r % one\n@attribute a real % two\n"
    "@attribute b real%three\n@attribute y {0,1}\n@data%four\n1.5,2.5,0%five, six\n3.5,4.5,1\n",
    "R's row names": '"a" "b" "y"\n"1" 1.5 2.5 0\n"2" 3.5 4.5 1\n',
}
WITHOUT_HEADER = {
    "a byte order mark": "\ufeff1.5,2.5,0\n3.5,4.5,1",
    "decimal commas": "1,5;2,5;0\n3,5;4,5;1",
    "decimal commas and spaces": "1,5 2,5 0\n3,5 4,5 1",
    "decimal commas and tabs": "1,5\t2,5\t0\n3,5\t4,5\t1",
    "trailing separators": "1.5,2.5,0,\n3.5,4.5,1,\n",
    "commas and spaces": "1.5, 2.5, 0\n3.5, 4.5, 1",
    "spaces before the commas": "1.5 ,2.5 ,0\n3.5 ,4.5 ,1",
    "runs of spaces, then a tab": "1.5   2.5\t0\n3.5   4.5\t1",
    "NumPy's notation": "1.5e+00,2.5e+00,0.0e+00\n3.5e+00,4.5e+00,1.0e+00",
    "NumPy's title": "# my data\n1.5 2.5 0\n3.5 4.5 1\n",
    "R's row numbers": '"1" 1.5 2.5 0\n"2" 3.5 4.5 1\n',
    "R's row numbers after a subset": '"53",1.5,2.5,0\n"7",3.5,4.5,1\n',
    "a title": "My results\n1.5,2.5,0\n3.5,4.5,1",
}


@pytest.mark.parametrize("name", WITH_HEADER)
def test_forms_with_a_header(name):
    data = load(WITH_HEADER[name])
    assert (data.X, data.y, data.feature_names, data.target_name) == (X, Y, ["a", "b"], "y")


@pytest.mark.parametrize("name", WITHOUT_HEADER)
def test_forms_without_a_header(name):
    data = load(WITHOUT_HEADER[name])
    assert (data.X, repr(data.y)) == (X, "[0, 1]")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("0,1,2\n1.5,2.5,0\n3.5,4.5,1\n5.5,6.5,1", ["0", "1"], 3),  # pandas' default names
        ("size,2019,2020,kind\n1,2,3,a\n4,5,6,b", ["size", "2019", "2020"], 2),
        ("0,1,2,3\n3,4,9,0\n5,6,0,1", ["0", "1", "2"], 2),
        (
            "town,1990,2000,2010\nAy,5,6,8\nBy,7,9,9\nAy,8,9,9",
            ["town=Ay", "town=By", "1990", "2000"],
            3,
        ),
        ("700.5,650,kind\n" + "0.1,0.2,a\n0.3,0.1,b\n" * 5, ["700.5", "650"], 10),
        (
            "shop,2022,2023,2024\nAy,900,3100,2500\nBy,4000,800,1700\nAy,1,2,3",
            ["shop=Ay", "shop=By", "2022", "2023"],
            3,
        ),
        ("0,1,2\n" + "4,1,a\n2,7,b\n" * 5, ["0", "1"], 10),
        ("leaf size   kind\n1.5   not ripe\n2.5\tripe", ["leaf size"], 2),
        ("1.5   2   not ripe\n2.5   3   very ripe", ["c1", "c2"], 2),
        ("0,1,2,3,0\n3,4,9,2,0\n5,6,0,2,1", ["0", "1", "2", "3"], 2),
        ("x1 x2 kind\n1.5 2 not ripe\n2.5 3 very ripe", ["x1", "x2"], 2),
        ("1 2 spam\n2 3 not spam\n3 3 not spam", ["c1", "c2"], 3),
        ("a k y\n1 5 red no\n2 6 red yes", ["a", "k=red"], 2),
        (",0,1\n0,5,5\n1,7,3", ["0"], 2),
        ("NO,b,y\n80,1,0\n12,2,1\n45,3,1", ["NO", "b"], 3),
        ("1,2,3\n4,5,6\n7,8,9", ["c1", "c2"], 3),
        ("170 ,65 ,1\n160 ,55 ,0", ["c1", "c2"], 2),
        ("1, 2, not ripe\n3, 4, very ripe", ["c1", "c2"], 2),
        ("# of rooms,y\n1,2\n3,4", ["# of rooms"], 2),
        (
            "@relation r\n@attribute 'a b' {4,6}\n@attribute y real\n@data\n4,1\n6,2",
            ["a b=4", "a b=6"],
            2,
        ),
        ("0,1,2\n3,4,0\n5,6,1\n7,8,1", ["c1", "c2"], 4),
        ("colour,kind\nred,a\nred,b\nblue,a", ["colour=blue", "colour=red"], 3),
        ("red,a\nred,b\nblue,a", ["c1=blue", "c1=red"], 3),
        ("?,2,0\n3,4,1\n5,6,0", ["c1", "c2"], 2),
        ("a,a,y\n1,2,0\n3,4,1", ["a", "a.2"], 2),
        ("3 May, 2024\na;y\n1,5;cod\n2,5;eel", ["a"], 2),
        ("1,5\tsea bass\n2,5\tsea bass\n3,5\tcod,eel", ["c1"], 3),
        ("red 3 A|B\nred 0 C|D", ["c1=red", "c2"], 2),
        ('7,5 "sea bass" 1,5\n8,5 "sea bass" 2,5', ["c1", "c2=sea bass"], 2),
        ("Results, final\n70,5\t4\t0\n29,5\t1\t1", ["c1", "c2"], 2),
        ('My data\n1,70.5,"a, b"\n3,33.5,"a, b"', ["c1", "c2"], 2),
        ("dark red,room 2\ndark red,room 1", ["c1=dark red"], 2),
        ("# run 7\nblue 1\nblue 5", ["c1=blue"], 2),
        ("room 1\t5\nroom 1\t6", ["c1=room 1"], 2),
        ("1,5;$;a\n2,5;€;a", ["c1", "c2=$", "c2=€"], 2),
        ("1,Iris setosa\n2,Iris virginica", ["c1"], 2),
    ],
)
def test_headers_are_told_from_data(text, names, rows):
    data = load(text)
    assert (data.feature_names, len(data.X)) == (names, rows)


def test_a_row_of_units_is_passed_over_with_a_note_but_a_row_of_gaps_is_data():
    assert "Skipped line 2, with words" in load("a,y\ncm,kind\n1,p\n2,q").notes[0]
    assert "give skip=1" in load("My fish data\na b y\n1.5 2.5 0\n3.5 4.5 1\n").notes[0]
    for gap in "", "NA":
        assert load(f"a,y\n{gap},r\n1,p\n2,q", missing="fill").y == ["r", "p", "q"]


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ('"a" "y"\n"1" 1.5 "a 5\\" nail"\n"2" 2.5 "\\"big\\""\n', ['a 5" nail', '"big"']),
        ('a,y\n1.5,"C:\\one\\"\n2.5,"say \\""hi"""\n', ["C:\\one\\", 'say \\"hi"']),
    ],
)
def test_a_backslash_escapes_a_quote_only_where_r_would_have_written_it(text, labels):
    assert load(text).y == labels


def test_every_guess_can_be_overridden():
    assert load("1,2\n3,4\n5,6", header=True).feature_names == ["1"]
    assert load("a,b\nc,d\ne,f", header=False).y == ["b", "d", "f"]
    assert load("1:2\n3:4", separator=":").X == [[1], [3]]
    assert load("7,8\n1,2\n3,4", skip=1).X == [[1], [3]]
    assert load("1.234;0\n2.500;1", decimal=",").X == [[1234], [2500]]
    assert load("n,y\n1,0\n3+,1\n1,1", categories=["n"]).feature_names == ["n=1", "n=3+"]
    assert load("密度,好\n1,是\n2,否".encode("gbk"), encoding="gbk").y == ["是", "否"]
    assert load("a\ty\n1\té\n2\tb".encode("utf-16"), encoding="utf-16").y == ["é", "b"]


def zipped(name):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo(name), "a,y\n1,2")
    return file.getvalue()


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "no rows"),
        ("a,b,y\n", "no rows"),
        ("a,b,y\n1,2,0\n3,4\n5,6,1", "Line 3 has 2 cells, but the header has 3"),
        ("a,b,y\n1,2,0\n3,4,1,9\n5,6,1", "Line 3 has 4 cells"),
        ("a,y\n1.5,2.5,0\n3.5,4.5,1\n3.5,4.5,1", "Line 2 has 3 cells"),
        ("1,2\n3,4,1\n5,6,0\n7,8,1", "Line 1 has 2 cells"),
        ("cod,2\ncod,4,1\neel,6,0\neel,8,1", "Line 1 has 2 cells"),
        ('a,y\n1,"open\n2,b\n3,c\n', "Line 2 opens a quote"),
        ("2022,2023\n9,10\n18,20\n27,31", "Line 1 stands out.*--header.*--no-header"),
        ("a b kind\n1 2 not ripe\n3 4 very ripe", "Line 2 has 4 cells"),
        ("@relation r\n@attribute a real\n@data\n{0 1}", "Line 4 is sparse ARFF"),
        ("about 4.9,2,0\n3,4,1\n5,6,0", "Line 1 has 'about 4.9'"),
        ("a,y\n1,é".encode("cp1252"), "line 2.*--encoding gbk.*cp932.*cp1251.*cp1252.*utf-16"),
        ("a,y\n1,2".encode("utf-16-le"), "zero bytes.*utf-16"),
        (zipped("xl/workbook.xml"), "is a workbook.*Save it as CSV"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "is a workbook"),
        (zipped("data.csv"), "an archive.*unpack it"),
        (gzip.compress(b"a,y\n1,2", mtime=0), "an archive"),
        ("@relation r\n@attribute a real\n@attribute y real\n@data\nx,1\nx,2", "'x' is not a"),
        ("a,k,y\nfive,cod,\n1,cod,0\n3,eel,1", "Line 2, column 'a': 'five' is not a number"),
    ],
)
def test_a_faulty_file_gets_its_cause(contents, message):
    with pytest.raises(mn.DataError, match=message):
        load(contents)


def test_line_numbers_count_blank_lines_and_breaks_inside_cells():
    with pytest.raises(mn.DataError, match="Line 6, column 'a'"):
        load('a,y\n\n1,"two\nlines"\n2,b\nx,b\n')


def test_a_missing_or_oversized_file_is_refused(tmp_path):
    with pytest.raises(ValueError, match="Cannot read"):
        mn.load_csv(tmp_path / "absent.csv")
    with open(tmp_path / "huge.csv", "wb") as file:
        file.truncate(256 * 2**20 + 1)
    with pytest.raises(ValueError, match="256 MB"):
        mn.load_csv(tmp_path / "huge.csv")


numbers = st.integers(-(10**6), 10**6).map(lambda n: n / 100)
labels = st.sampled_from(["cod", "sea bass", "山鸢尾", 'the "one"', "a,b", "c;d", "None"])
tables = st.integers(1, 4).flatmap(
    lambda n: st.lists(st.tuples(st.lists(numbers, min_size=n, max_size=n), labels), min_size=2)
)


@settings(max_examples=400)
@given(tables, st.sampled_from(",;\t "), st.sampled_from(["\n", "\r\n", "\r"]), st.data())
def test_any_table_in_any_form_reads_back_equal(table, separator, line_end, data):
    comma, header, title, blank, trailing, quoted, bom = (
        data.draw(st.booleans()) for _ in range(7)
    )
    rows = [[*(f"{v:.2f}".replace(".", ".,"[comma]) for v in row), label] for row, label in table]
    file = io.StringIO()
    if bom:
        file.write("\ufeff")
    if header:
        rows.insert(0, [*"abcd"[: len(table[0][0])], "kind"])
    if header and title:
        file.write(f"Results{line_end}")
    quoted |= separator == " "  # there, an unquoted a,b could as well be two cells
    quoting = csv.QUOTE_ALL if quoted else csv.QUOTE_MINIMAL
    writer = csv.writer(
        file, delimiter=separator, lineterminator=line_end * (2 if blank else 1), quoting=quoting
    )
    writer.writerows([*row, ""] if trailing and separator != " " else row for row in rows)
    found = load(file.getvalue())
    assert list(zip(found.X, found.y)) == table


pieces = st.sampled_from([*',;\t "\n\r#-.?', "1", "2,5", "1.234", "a", "id", "NA", "1e999", "\n\n"])


@settings(max_examples=600)
@given(st.binary() | st.lists(pieces, max_size=40).map("".join))
def test_any_bytes_give_a_dataset_or_our_own_error(contents):
    try:
        data = load(contents)
    except mn.DataError:
        return
    assert len(data.X) == len(data.y) > 0
    assert {len(row) for row in data.X} == {len(data.feature_names)}


def test_what_arff_declares_is_obeyed():
    top = "@relation r\n@attribute area {NA,EU}\n@attribute y {0.50,1.5}\n@data\n"
    data = load(top + "NA,0.50\nEU,1.5\n?,1.5")
    assert (data.X, data.y) == ([[0, 1], [1, 0]], ["0.50", "1.5"])


def test_a_nominal_column_may_mix_numbers_and_words_and_be_a_feature_at_the_end():
    top = "@relation r\n@attribute x real\n@attribute grade {1,2,U}\n@data\n"
    assert load(top + "5,1\n6,2\n7,1\n8,U").y == ["1", "2", "1", "U"]
    assert load(top + "5,1\n6,2", target="x").feature_names == ["grade=1", "grade=2"]
