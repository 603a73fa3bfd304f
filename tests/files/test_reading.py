import csv
import datetime
import gzip
import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import stylex
from stylex.files import open_table

ROWS = [["007", "Thanks, that was lovely!"], ["1234567890123456789", 'A "naïve" café; it’s\ntwo lines'], ["3", "NA"]]


def delimited(rows=(["id", "text"], *ROWS), **dialect):
    out = io.StringIO()
    csv.writer(out, **{"lineterminator": "\n", **dialect}).writerows(rows)
    return out.getvalue()


def workbook(path, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def read(path, **options):
    with open_table(path, **options) as table:
        rows = [[row.text(column) for column in table.columns] for row in table]
        assert table.size == len(rows)
        return [table.columns, *rows]


@pytest.fixture
def save(tmp_path):
    def write(content, name="in.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


SAVED = {
    "clean": delimited(),
    "semicolons": delimited(delimiter=";"),
    "tabs": delimited(delimiter="\t"),
    "pipes": delimited(delimiter="|"),
    "all quoted": delimited(quoting=csv.QUOTE_ALL),
    "all quoted with tabs": delimited(quoting=csv.QUOTE_ALL, delimiter="\t"),
    "crlf": delimited(lineterminator="\r\n"),
    "doubled cr": delimited(lineterminator="\r\r\n"),
    "sep line": "sep=;\r\n" + delimited(delimiter=";"),
    "title": "Comments\n" + delimited(),
    "title with a comma": "Survey, March 2024\n\n" + delimited(delimiter=";"),
    "padded title": "Survey,\n,\n" + delimited(),
    "notes above": "Exported,2024-03-01\nBy,Ann\n\n" + delimited(),
    "empty rows": delimited([[], ["id", "text"], ROWS[0], ["", ""], [], *ROWS[1:], [" ", ""]]),
    "trailing delimiters": delimited([[*row, ""] for row in (["id", "text"], *ROWS)]),
    "trailing delimiters below the header": delimited([["id", "text"], *([*row, ""] for row in ROWS)]),
    "empty first column": delimited([["", *row] for row in (["id", "text"], *ROWS)]),
    **{
        name: delimited().encode(name) for name in ("utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
    },
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
@pytest.mark.parametrize("name", ["in.csv", "in.TSV"])
def test_files_as_people_save_them(save, content, name):
    assert read(save(content, name)) == [["id", "text"], *ROWS]


def test_places_count_the_lines_of_the_file(save):
    with open_table(save("Title\n\n" + delimited())) as table:
        assert [row.place for row in table] == ["line 4", "line 5", "line 7"]


def test_spaces_after_delimiters(save):
    assert read(save('id, text\n1, "a, b"\n')) == [["id", "text"], ["1", "a, b"]]


def test_names_ignore_case_and_space(save):
    with open_table(save("ID, Text \n1,a\n")) as table:
        assert (table.find("text"), table.column(" id"), table.find("other")) == ("Text", "ID", None)
        with pytest.raises(ValueError, match=r"no column 'body'. Its columns are 'ID', 'Text'"):
            table.column("body")


def test_unnamed_and_repeated_columns_are_kept(save):
    path = save(",text,note,note\n0,a,b,c\n")
    assert read(path) == [["column 1", "text", "note (column 3)", "note (column 4)"], ["0", "a", "b", "c"]]
    with open_table(path) as table, pytest.raises(ValueError, match="several columns named 'note'"):
        table.find("note")


def test_notes_above_one_column(save):
    assert read(save("# Survey 2024\n# Source: shop\nComment\nfine\n")) == [["Comment"], ["fine"]]


def test_a_value_is_not_taken_for_the_header(save):
    assert read(save("who,kind,said\nann,comment,hello\nbob,review,bye\n"))[0] == ["who", "kind", "said"]


@pytest.mark.parametrize("header", ["text", "remarks"])
@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("Hi, you\nThanks, all\n", ["Hi, you", "Thanks, all"]),
        ('"a; b"\nc, d\n"e\nf"\n', ["a; b", "c, d", "e\nf"]),
        ('lovely\n\n \nNA\nnull\n42\n""\n\n\n', ["lovely", "", " ", "NA", "null", "42", ""]),
        ('"Great" service\nfine\n', ['"Great" service', "fine"]),
        ("it cost\n1,000 pounds\n2,000 euros\nin all\n", ["it cost", "1,000 pounds", "2,000 euros", "in all"]),
        ("a\nb;c\nd;e\n", ["a", "b;c", "d;e"]),
        ("", []),
    ],
)
def test_one_column(save, header, body, texts):
    assert read(save(f"{header}\n{body}")) == [[header], *([text] for text in texts)]


@pytest.mark.parametrize(
    "rows",
    [
        [['"hi" she said', '"Hello," she said.'], ["ok", "Yes."]],
        [['"never closed', "Open."], ["ok", "Yes."]],
        [['"whole cell"', '"Whole cell."']],
        [['"i know, dear"', "I know, dear."]],
        [['"opens here', 'closes here"'], ["ok", "Yes."]],
        [['"opens here', "A."], ['a foot is 12"', "B."]],
    ],
)
def test_bare_quotes_in_tsv_are_text(save, rows):
    rows = [["informal", "formal"], *rows]
    assert read(save("".join("\t".join(row) + "\n" for row in rows), "in.tsv")) == rows


def test_bare_quotes_in_one_column(save):
    assert read(save('text\n"hi"\nok\n', "in.tsv")) == [["text"], ['"hi"'], ["ok"]]


@pytest.mark.parametrize(("cell", "text"), [('"""hi"" you"', '"hi" you'), ('"a, b"', "a, b"), ('"a\tb\nc"', "a\tb\nc")])
def test_tsv_from_excel_is_unquoted(save, cell, text):
    assert read(save(f"id\ttext\r\n1\t{cell}\r\n2\tok\r\n", "in.tsv")) == [["id", "text"], ["1", text], ["2", "ok"]]


def test_the_packages_own_tables_are_read_literally():
    root = Path(stylex.__file__).parent
    paths = [*root.glob("cari/tables/*.tsv"), *root.glob("dataset_scripts/written/formality/train-*.tsv")]
    assert paths
    for path in paths:
        assert read(path) == [line.split("\t") for line in path.read_text("utf-8").splitlines() if line]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'2,"never closed,x', "a quote is not closed"),
        (b"2,hello, world,x", "it has 4 cells, and the header has 3"),
        (b"2,hello, world,", "it has 4 cells, and the header has 3"),
        (b"2,caf\xe9,x", "it holds bytes that are not utf-8"),
    ],
)
@pytest.mark.parametrize("last", ["last", '"last"'])
def test_a_damaged_row_is_named_and_spoils_no_other(save, line, cause, last):
    with open_table(save("id,text,note\n1,café,x\n".encode() + line + f"\n3,next,x\n4,{last},x\n".encode())) as table:
        assert [row.text("text") for row in table.rows() if not row.problem] == ["café", "next", "last"]
        with pytest.raises(ValueError, match=f"in.csv, line 3: {cause}"):
            list(table)


def test_a_huge_cell_stays_whole(save):
    text = "long, long\n" * 50_000
    assert read(save(delimited([["id", "text"], ["1", text], ["2", "b"]])))[1:] == [["1", text], ["2", "b"]]


@pytest.mark.parametrize(("text", "encoding"), [("a café", "mac_roman"), ("a café", "cp850"), ("привет", "cp1251")])
def test_an_unclear_encoding_is_asked_for(save, text, encoding):
    path = save(f"id,text\n1,{text}\n".encode(encoding))
    with pytest.raises(ValueError, match=f"line 2 has .*{text}' in {encoding}.*--encoding"):
        read(path)
    assert read(path, encoding=encoding)[1] == ["1", text]


@pytest.mark.parametrize(
    ("content", "chosen"),
    [
        ("id,TEXT,comment\n1,a,one two three\n", "TEXT"),
        ("title,Review\nthe blue kettle,it boils very well\n", "Review"),
        ("comments,said\n12,it boils very well\n", "said"),
        ("id,name,said\n1,Ann Lee,it boils very well\n", "said"),
        ("said\nok\n", "said"),
    ],
)
def test_the_text_column_is_found(save, content, chosen):
    with open_table(save(content)) as table:
        assert table.text_column() == chosen


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("id,pros,cons\n1,it boils very well,it is too loud\n", "could be in 'pros', 'cons'. Choose one with --column"),
        ("comment,address\nnice,1 Old Mill Road\n", "could be in 'comment', 'address'"),
        ("That was lovely!\nSo was this.\n", "seems to have no header"),
        ("1,very nice\n2,it boils very well\n", "seems to have no header"),
    ],
)
def test_an_unclear_text_column_is_asked_for(save, content, cause):
    with open_table(save(content)) as table, pytest.raises(ValueError, match=cause):
        table.text_column()


def test_excel_cells(tmp_path):
    rows = [
        ["Survey"],
        [],
        [None, "id", "Text", "day"],
        [None, 1.0, "a_x000D_\nb", datetime.date(2024, 3, 1), "aside"],
        [],
        [None, 2.5, "=not computed", "#N/A"],
        [None, True, 42],
    ]
    path = workbook(tmp_path / "in.xlsx", Data=rows)
    assert read(path) == [
        ["id", "Text", "day", "column 5"],
        ["1", "a\r\nb", "2024-03-01", "aside"],
        ["2.5", "=not computed", "#N/A", ""],
        ["TRUE", "42", "", ""],
    ]
    with open_table(path) as table:
        assert [row.place for row in table] == ["row 4", "row 6", "row 7"]


def test_excel_formulas_give_their_results_and_a_wrong_size_hides_nothing(tmp_path):
    source = workbook(tmp_path / "a.xlsx", Data=[["text", "sum"], ["a", 1], ["b", "=1+1"]])
    with zipfile.ZipFile(source) as old, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as new:
        for name in old.namelist():
            data = old.read(name).replace(b"A1:B3", b"A1:A1")
            new.writestr(name, data.replace(b"<v></v>", b"<v>2</v>").replace(b"<v />", b"<v>2</v>"))
    assert read(tmp_path / "b.xlsx") == [["text", "sum"], ["a", "1"], ["b", "2"]]


def test_excel_sheets(tmp_path):
    path = workbook(tmp_path / "a.xlsx", Empty=[], Notes=[["Read me"]], May=[["text"], ["a"]])
    assert read(path) == [["text"], ["a"]]
    path = workbook(tmp_path / "b.xlsx", May=[["text"], ["a"]], June=[["text"], ["b"]])
    assert read(path, sheet="june") == [["text"], ["b"]]
    with pytest.raises(ValueError, match=r"'May', 'June'. Choose one with --sheet"):
        read(path)
    with pytest.raises(ValueError, match=r"no sheet 'July'. Its sheets are 'May', 'June'"):
        read(path, sheet="July")


def test_json_lines(save):
    path = save('\ufeff{"text": "a\u2028b", "n": 1.0}\r\n\n{"text": null, "tags": ["é"]}\n"bare"', "in.jsonl")
    assert read(path) == [["text", "n", "tags"], ["a\u2028b", "1", ""], ["", "", '["é"]'], ["bare", "", ""]]
    with pytest.raises(ValueError, match="line 2: it is not valid JSON"):
        read(save('{"text": "a"}\n{"text": "b\n', "in.jsonl"))


def test_parquet(tmp_path):
    pq.write_table(pa.table({"id": [1, None, 3], "text": ["a", None, "c"]}), tmp_path / "in.parquet", row_group_size=2)
    assert read(tmp_path / "in.parquet") == [["id", "text"], ["1", "a"], ["", ""], ["3", "c"]]
    assert read(tmp_path / "in.parquet", limit=1) == [["id", "text"], ["1", "a"]]


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ('Hi, you\r\n\r\n"Thanks", all\r\n\r\n', [["text"], ["Hi, you"], [""], ['"Thanks", all']]),
        ("Thanks, comment\nFine, really\n", [["text"], ["Thanks, comment"], ["Fine, really"]]),
        (delimited(delimiter="\t").encode("utf-16"), [["id", "text"], *ROWS]),
        (delimited(), [["id", "text"], *ROWS]),
        ('{"text": "a"}\n', [["text"], ["a"]]),
    ],
)
def test_plain_text_and_standard_input_are_judged_by_content(save, monkeypatch, content, rows):
    path = save(content, "in.txt")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(path.read_bytes())))
    assert read(path) == read("-") == rows


def test_a_named_column_makes_text_a_table(save):
    assert read(save("Hi, you\n", "in.txt"), column="text") == [["text"], ["Hi, you"]]
    assert read(save("id,said\n1,a\n", "in.txt"), column="said") == [["id", "said"], ["1", "a"]]


@pytest.mark.parametrize(
    ("content", "name", "options", "cause"),
    [
        ("", "in.csv", {}, "is empty"),
        ("\n", "in.jsonl", {}, "is empty"),
        (json.dumps([{"text": "a"}]), "in.json", {}, "not JSON Lines"),
        (gzip.compress(b"text\na\n", mtime=0), "in.csv.gz", {}, "Unpack it"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "in.xls", {}, "Save it as .xlsx"),
        (b"PK\x03\x04cut", "in.xlsx", {}, "is damaged"),
        (b"PAR1cut", "in.parquet", {}, "cannot be read as Parquet"),
        (bytes(range(256)), "in.csv", {}, "not a text file"),
        ("text\na\n", "in.csv", {"sheet": "May"}, "Leave out --sheet"),
        ("text\na\n", "in.csv", {"encoding": "utf-9"}, "'utf-9' is no encoding"),
        ("text\na\n", "in.csv", {"limit": 0}, "at least 1"),
    ],
)
def test_what_cannot_be_read_is_refused_in_one_line(save, content, name, options, cause):
    with pytest.raises(ValueError, match=cause) as error:
        read(save(content, name), **options)
    assert "\n" not in str(error.value)


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(OSError, match="does not exist"):
        read(tmp_path / "missing.csv")
    with pytest.raises(OSError, match="is a folder"):
        read(tmp_path)


def test_importing_loads_nothing_heavy():
    code = "import sys, stylex.files; print({'torch', 'transformers', 'pyarrow', 'openpyxl', 'numpy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
