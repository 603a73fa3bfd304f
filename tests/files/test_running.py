import datetime
import json
from decimal import Decimal
from itertools import islice

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from table_helpers import assert_complete, explain, load, rewrite, run, save

from stylex.files import open_table


def test_explained_columns(tmp_path, out, capsys):
    rows = [["id", "text"], ["007", "nice lovely lovely"], ["008", "meh vile nice"], ["009", " "]]
    summary = run(save(tmp_path / "in.csv", rows), out, explain)
    added = ["sentiment", "sentiment_label", "sentiment_words", "anger", "anger_label", "anger_words"]
    assert load(out) == [
        [*rows[0], *added, "status", "warnings"],
        [*rows[1], "0.75", "positive", "lovely, nice", "0.01", "not anger", "", "done", ""],
        [*rows[2], "0.25", "negative", "vile", "0.4", "anger", "vile", "done", ""],
        [*rows[3], "", "", "", "", "", "", "blank", ""],
    ]
    assert str(summary) == f"Wrote {out} from column 'text' of {tmp_path / 'in.csv'}: 2 done, 1 blank, 0 refused."
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "3/3" in printed.err


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".parquet"])
def test_cells_pass_through_unchanged(tmp_path, suffix):
    rows = [
        ["id", "text", "note"],
        ["007", 'a, "b"\r\nc\td', "@demo"],
        ["1234567890123456789", "i <3 this & <b>that</b> — naïve 🙂", "+1 (555) 0100"],
        ["-5", "  bell\x07 _x000D_ ", "#N/A"],
    ]
    run(save(tmp_path / "in.csv", rows), tmp_path / f"out{suffix}")
    with open_table(tmp_path / f"out{suffix}") as table:
        assert table.columns == [*rows[0], "rewrite", "status", "warnings"]
        assert [[row.text(name) for name in table.columns] for row in table] == [
            [*row, row[1].upper(), "done", ""] for row in rows[1:]
        ]


def test_json_lines_output(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "a\\u2028", "status": [1, NaN]}\n{"text": null}\n{"text": ["a"]}\n')
    summary = run(tmp_path / "in.jsonl", tmp_path / "out.jsonl")
    done, blank, refused = load(tmp_path / "out.jsonl")
    common = {"edits": [], "warnings": []}
    row = {"text": "a\u2028", "status": [1, None]}
    assert done == {"text": "a\u2028", "rewrite": "A\u2028", **common, "status": "done", "row": row}
    assert blank == {"text": "", "rewrite": "", **common, "status": "blank", "row": {"text": None}}
    assert (refused["status"], refused["rewrite"], refused["warnings"][0]["code"]) == ("refused", None, "not_text")
    assert summary.prefix == ""


def test_plain_text_is_rewritten_line_for_line(tmp_path):
    (tmp_path / "in.txt").write_text("a\n\nfar too long\nb\n")
    run(tmp_path / "in.txt", tmp_path / "out.txt", max_chars=5)
    assert (tmp_path / "out.txt").read_text() == "A\n\nfar too long\nB\n"


def test_words_for_missing_values_are_text(tmp_path, out):
    texts = ["lovely", "", " ", "NA", "null", "42"]
    summary = run(save(tmp_path / "in.csv", [["text"], *([text] for text in texts)]), out)
    assert [row[0] for row in load(out)[1:]] == texts
    assert (summary.done, summary.blank, summary.refused) == (4, 2, 0)


def test_types_are_kept(tmp_path):
    moment = datetime.datetime(2024, 3, 1, 12)
    columns = {
        "text": ["a"],
        "id": [1234567890123456789],
        "n": pa.array([7], pa.int8()),
        "price": [Decimal("1.50")],
        "at": [moment],
        "zoned": [moment.replace(tzinfo=datetime.UTC)],
        "tags": [["x"]],
        "kind": pa.array(["k"]).dictionary_encode(),
    }
    pq.write_table(pa.table(columns), source := tmp_path / "in.parquet")
    run(source, tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(list(columns)).equals(pq.read_table(source))
    run(source, tmp_path / "out.xlsx")
    cells = ["a", "1234567890123456789", 7, 1.5, moment, "2024-03-01 12:00:00+00:00", '["x"]', "k"]
    assert load(tmp_path / "out.xlsx")[1][:8] == cells


def test_parquet_types_are_found_from_every_row(tmp_path):
    rows = [{"text": "a", "n": 1, "x": 1, "mixed": 1}] * 3000 + [{"text": "b", "x": 0.5, "mixed": "one"}]
    (tmp_path / "in.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    run(tmp_path / "in.jsonl", tmp_path / "out.parquet")
    table = pq.read_table(tmp_path / "out.parquet", columns=["n", "x", "mixed"])
    assert table.to_pylist()[-2:] == [{"n": 1, "x": 1.0, "mixed": "1"}, {"n": None, "x": 0.5, "mixed": "one"}]


def test_text_never_becomes_a_formula(tmp_path, out):
    texts = ["=1+1", "+a1", "- a point", "@demo hi", " =1"]
    others = ["=1+1", "+SUM(A1)", "-LOG10(2)", "@SUM(A1)", "-a|b"]
    source = save(tmp_path / "in.csv", [["text", "=note"], *zip(texts, others, strict=True), ["-1.5", "-"]])
    run(source, out)
    guarded = [[f"'{text}", f"'{other}", f"'{text.upper()}"] for text, other in zip(texts, others, strict=True)]
    assert [row[:3] for row in load(out)] == [["text", "'=note", "rewrite"], *guarded, ["-1.5", "-", "-1.5"]]
    run(source, tmp_path / "out.xlsx")
    cells = [cell for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active["A:C"] for cell in row]
    assert {cell.data_type for cell in cells} == {"s"}
    assert [cell.value for cell in cells[1:6]] == texts


def test_a_cell_too_long_for_excel_is_reported(tmp_path):
    summary = run(save(tmp_path / "in.csv", [["text"], ["a" * 40_000], ["b"]]), tmp_path / "out.xlsx")
    long, short = load(tmp_path / "out.xlsx")[1:]
    assert (len(long[0]), summary.cut, short) == (32_767, 1, ["b", "B", "done", None])
    assert "'text' is cut" in long[3]


def test_a_taken_name_prefixes_all(tmp_path, out):
    source = save(tmp_path / "in.csv", [["text", "Status"], ["a", "open"]])
    assert run(source, out).prefix == "stylex_"
    assert load(out)[0] == ["text", "Status", "stylex_rewrite", "stylex_status", "stylex_warnings"]
    with pytest.raises(ValueError, match=r"already has a column 'stylex_rewrite'.*--prefix"):
        run(out, tmp_path / "again.csv")
    assert "start with 'new_'" in str(run(out, tmp_path / "again.csv", prefix="new_"))


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_bad_rows_end_nothing(tmp_path, suffix):
    bad = [b"1,POISON", b"2,far too long", b"3,a, b", b'4,"open', b"5,\xff"]
    (tmp_path / "in.csv").write_bytes(b"\n".join([b"id,text", "0,é".encode(), *bad, *[b"6,ok"] * 20]))
    seen = []
    summary = run(tmp_path / "in.csv", tmp_path / f"out{suffix}", max_chars=9, observer=lambda _, r: seen.append(r))
    assert [result["rewrite"] for result in seen] == ["É", *[None] * 5, *["OK"] * 20]
    assert [result["warnings"][0]["code"] for result in seen[1:6]] == ["failed", "too_long", *["damaged_row"] * 3]
    assert seen[3]["text"] == "a, b"
    assert (summary.done, summary.refused) == (21, 5)
    assert summary.first_refusal.startswith("Line 3: the model failed on this text (RuntimeError: out of memory)")


def test_a_broken_model_ends_the_run(source, out):
    with pytest.raises(ZeroDivisionError):
        run(source, out, lambda texts: (1 / 0 for _ in texts))
    with pytest.raises(RuntimeError, match="fewer results"):
        run(source, out, lambda texts: islice(rewrite(texts), 5))
    assert list(out.parent.iterdir()) == [source]


def test_limit(source, out):
    assert run(source, out, opening={"limit": 10}).done == 9
    assert_complete(out, 10)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet"])
def test_a_header_alone(tmp_path, suffix):
    run(save(tmp_path / "in.csv", [["text"]]), tmp_path / f"out{suffix}")
    with open_table(tmp_path / f"out{suffix}") as table:
        assert (table.columns, table.size) == (["text", "rewrite", "status", "warnings"], 0)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("in.csv", "is the input"),
        ("link.csv", "is the input"),
        ("out.txt", "names no format"),
        ("missing/out.csv", "does not exist"),
        (".", "is a folder"),
        ("mine.csv", "is in the way"),
    ],
)
def test_bad_outputs_are_refused(tmp_path, source, name, cause):
    (tmp_path / "link.csv").hardlink_to(source)
    (tmp_path / "mine.csv.parts").mkdir()
    (tmp_path / "mine.csv.parts" / "notes.txt").write_text("mine")
    before = {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")}
    with pytest.raises((ValueError, OSError), match=cause):
        run(source, tmp_path / name)
    assert {path: path.is_file() and path.read_bytes() for path in tmp_path.rglob("*")} == before
