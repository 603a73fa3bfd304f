"""Reads files with one row a line: plain text and JSON Lines."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .decoding import decoding_problem, read_lines
from .grid import Record, with_gaps
from .table import Content, Row


def read_plain(path: Path, encoding: str, limit: int | None) -> Content:
    """One column, `text`. Empty lines between texts are rows, so that the output lines up with the input."""

    def rows() -> Iterator[Row]:
        texts = (line.rstrip("\r\n") for line in read_lines(path, encoding))
        for number, cells, _ in with_gaps(Record(n, [text] if text else []) for n, text in enumerate(texts, 1)):
            text = "".join(cells)
            yield Row(f"line {number}", {"text": text}, decoding_problem(text, encoding))

    return Content({"text": "text"}, rows, sum(1 for _ in islice(rows(), limit)), plain=True)


def _json_row(place: str, line: str, encoding: str) -> Row:
    try:
        value = json.loads(line, strict=True)
    except json.JSONDecodeError as error:
        return Row(place, {}, f"it is not valid JSON at character {error.pos + 1}. Write one whole object a line.")
    except (ValueError, RecursionError):
        return Row(place, {}, "it holds a number too long or a value too deeply nested to read. Write it as a string.")
    if not isinstance(value, (dict, str)):
        return Row(place, {}, 'it is not a JSON object. Write each line like {"text": "..."}.')
    return Row(place, value if isinstance(value, dict) else {"text": value}, decoding_problem(line, encoding))


def _first_line(path: Path, encoding: str) -> str:
    return next((line.strip() for line in read_lines(path, encoding) if line.strip()), "")


def looks_like_json(path: Path, encoding: str) -> bool:
    first = _first_line(path, encoding)
    return first in ("[", "{") or "".join(first[:20].split()).startswith(('{"', '[{"'))


def read_json_lines(path: Path, name: str, encoding: str, limit: int | None) -> Content:
    """The columns are the keys of all lines, in the order of their first use."""

    def rows() -> Iterator[Row]:
        for number, line in enumerate(read_lines(path, encoding), 1):
            if line.strip():
                yield _json_row(f"line {number}", line, encoding)

    first = _first_line(path, encoding)
    if first == "{" or first.startswith("["):
        raise ValueError(
            f"{name} is a JSON document, not JSON Lines. Write one object on each line; for a list, jq -c '.[]' does."
        )
    headings: dict[str, str] = {}
    size = 0
    for row in islice(rows(), limit):
        size += 1
        headings.update((key, key) for key in row.cells)
    if not headings:
        cause = next((f", {row.place}: {row.problem}" for row in islice(rows(), 1) if row.problem), None)
        raise ValueError(name + (cause or ' is empty. Write each line like {"text": "..."}.'))
    return Content(headings, rows, size)
