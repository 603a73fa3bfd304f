import csv
import datetime
import json
import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from itertools import islice

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from stylex.files import open_table, process_table

STYLES = [
    {"name": "sentiment", "labels": ["positive", "negative"], "bipolar": True},
    {"name": "anger", "labels": ["anger", "not anger"], "bipolar": False},
]
WEIGHTS = {"lovely": 0.9, "nice": 0.5, "vile": -0.8, "meh": -0.2}


def explain(texts):
    for text in texts:
        weights = [(word, WEIGHTS.get(word, 0.0)) for word in text.split()]
        bad = "vile" in text
        yield {
            "text": text,
            "styles": {
                "sentiment": {"label": "negative" if bad else "positive", "score": 0.25 if bad else 0.75},
                "anger": {"label": "anger" if bad else "not anger", "score": 0.4 if bad else 0.01},
            },
            "words": [{"text": word, "scores": {"sentiment": w, "anger": max(0.0, -w)}} for word, w in weights],
            "warnings": [],
        }


def rewrite(texts):
    while batch := list(islice(texts, 10)):
        if "POISON" in batch:
            raise RuntimeError("out of\nmemory")
        yield from ({"text": text, "rewrite": text.upper(), "edits": [], "warnings": []} for text in batch)


def stopping_after(count):
    def process(texts):
        yield from islice(rewrite(texts), count)
        raise KeyboardInterrupt

    return process


def run(source, output, process=rewrite, *, opening=None, **options):
    options = {"styles": STYLES if process is explain else None, "fingerprint": {"model": "a"}, **options}
    with open_table(source, **(opening or {})) as table:
        return process_table(table, output, process, **options)


def save(path, rows):
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(rows)
    return path


def numbered(path, count):
    return save(path, [["id", "text"], *([n, "" if n % 50 == 7 else f"text {n}"] for n in range(count))])


def load(path):
    if path.suffix == ".jsonl":
        return [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    if path.suffix == ".xlsx":
        return [list(row) for row in openpyxl.load_workbook(path).active.values]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.fixture
def source(tmp_path):
    return numbered(tmp_path / "in.csv", 1000)


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out.csv"


@pytest.fixture
def unfinished(source, out):
    with pytest.raises(KeyboardInterrupt):
        run(source, out, stopping_after(600))
    return out.with_name("out.csv.parts")


def assert_complete(out, count=1000):
    assert [row[:3] for row in load(out)[1:]] == [
        [str(n), "", ""] if n % 50 == 7 else [str(n), f"text {n}", f"TEXT {n}"] for n in range(count)
    ]
    assert sorted(path.name for path in out.parent.iterdir()) == ["in.csv", out.name]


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


def test_resume_redoes_only_the_rest_and_shows_the_observer_all(source, out, unfinished):
    sent, seen = [], []
    summary = run(
        source,
        out,
        lambda texts: rewrite(sent.append(text) or text for text in texts),
        resume=True,
        observer=lambda row, result: seen.append((row.text("id"), result["status"])),
    )
    assert (summary.done, summary.blank, summary.resumed, len(sent)) == (980, 20, 512, 468)
    assert seen == [(str(n), "blank" if n % 50 == 7 else "done") for n in range(1000)]
    assert_complete(out)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"resume": False}, "Add --resume"),
        ({"fingerprint": {"model": "b"}}, "the model changed from 'a' to 'b'"),
        ({"max_chars": 5}, "the max_chars changed from 200000 to 5"),
        ({"opening": {"column": "id"}}, "the column changed"),
        ({"opening": {"limit": 5}}, "the limit changed"),
        ({"styles": STYLES}, "the styles changed"),
    ],
)
def test_resume_refuses_another_run(source, out, unfinished, options, cause):
    with pytest.raises(ValueError, match=cause):
        run(source, out, **{"resume": True, **options})
    assert run(source, out, resume=True).resumed == 512


def test_resume_refuses_a_changed_input(source, out, unfinished):
    source.write_bytes(source.read_bytes().replace(b"text 999", b"text 000"))
    with pytest.raises(ValueError, match="the input changed"):
        run(source, out, resume=True)


def test_resume_refuses_a_newer_format(source, out, unfinished):
    (unfinished / "run.json").write_text('{"format_version": 2}')
    with pytest.raises(ValueError, match="format_version 2"):
        run(source, out, resume=True)


def test_a_damaged_part_is_redone(source, out, unfinished):
    (unfinished / "000001.jsonl.gz").write_bytes((unfinished / "000001.jsonl.gz").read_bytes()[:50])
    with pytest.raises(ValueError, match=r"damaged. Run again with --resume"):
        run(source, out, resume=True)
    run(source, out, resume=True)
    assert_complete(out)


def test_an_input_that_changes_during_the_run(source, out):
    def process(texts):
        yield from rewrite(texts)
        source.write_bytes(source.read_bytes().replace(b"999,", b"000,"))

    with pytest.raises(ValueError, match="changed during the run"):
        run(source, out, process)
    assert not out.exists()


CHILD = """
import sys
from stylex.files import open_table, process_table

def process(texts):
    for text in texts:
        if text == sys.argv[3]:
            print("stuck", flush=True)
            sys.stdin.read()
        yield {"text": text, "rewrite": text.upper(), "edits": [], "warnings": []}

if sys.argv[3] == "small disk":
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
try:
    with open_table(sys.argv[1]) as table:
        process_table(table, sys.argv[2], process, styles=None, fingerprint={"model": "a"})
except OSError as error:
    print(error)
"""


def test_a_killed_run_resumes(source, out):
    out.write_text("older")
    command = [sys.executable, "-c", CHILD, source, out, "text 700"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "stuck\n"
        with pytest.raises(ValueError, match="Another run"):
            run(source, out, resume=True)
        child.kill()
    assert out.read_text() == "older"
    assert run(source, out, resume=True).resumed == 512
    assert_complete(out)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_a_full_disk_loses_nothing(source, suffix):
    out = source.with_name(f"out{suffix}")
    child = subprocess.run(
        [sys.executable, "-B", "-c", CHILD, source, out, "small disk"], capture_output=True, text=True
    )
    assert child.stdout.endswith("Free some space, and run again with --resume.\n")
    assert "Traceback" not in child.stderr
    assert not out.exists()
    assert run(source, out, resume=True).resumed == 980


@pytest.mark.parametrize("world_size", [2, 5])
@pytest.mark.parametrize("resume", [False, True])
def test_ranks_share_a_file_and_keep_its_order(request, source, out, world_size, resume):
    if resume:
        request.getfixturevalue("unfinished")
    barrier = threading.Barrier(world_size, timeout=120)
    sent = [[] for _ in range(world_size)]

    def work(rank):
        def process(texts):
            return rewrite(sent[rank].append(text) or text for text in texts)

        return run(source, out, process, resume=resume, rank=rank, world_size=world_size, barrier=barrier.wait)

    with ThreadPoolExecutor(world_size) as pool:
        summary, *others = pool.map(work, range(world_size))
    assert (summary.done, others) == (980, [None] * (world_size - 1))
    assert max(map(len, sent)) < sum(map(len, sent)) == (468 if resume else 980)
    assert_complete(out)


def test_memory_is_flat(tmp_path, out):
    peaks = []
    for count in (600, 3000):
        source = save(tmp_path / "in.csv", [["text"], *([f"{n} " + "x" * 2000] for n in range(count))])
        tracemalloc.start()
        run(source, out)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
