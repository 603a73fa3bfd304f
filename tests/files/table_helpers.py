"""Stand-ins for the two pipelines, and tables to run them on."""

import csv
import json
from itertools import islice

import openpyxl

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


def assert_complete(out, count=1000):
    assert [row[:3] for row in load(out)[1:]] == [
        [str(n), "", ""] if n % 50 == 7 else [str(n), f"text {n}", f"TEXT {n}"] for n in range(count)
    ]
    assert sorted(path.name for path in out.parent.iterdir()) == ["in.csv", out.name]
