"""What a row becomes: its status, and the columns that its result adds to a table."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from .table import Row, Table, listing, name_key

Result = dict[str, Any]
Style = Mapping[str, Any]  # As in a StyLEx config: name, labels and bipolar.

_PREFIX = "stylex_"
WORDS_A_TEXT = 5
WEAKEST_WORD = 0.1
SURROGATE = re.compile("[\ud800-\udfff]")


def refusal(row: Row, column: str, max_chars: int) -> tuple[str, str] | None:
    """The code and cause of whatever keeps a row from the model."""
    if row.problem:
        return "damaged_row", row.problem
    if isinstance(row.cells.get(column), (list, dict)):
        return "not_text", f"{column!r} holds a list or an object. Put one string there."
    text = row.text(column)
    if len(text) > max_chars:
        return "too_long", f"it has {len(text):,} characters, over {max_chars:,}. Split it, or raise --max-chars."
    if SURROGATE.search(text):
        return "not_text", "it holds half of a character, such as an emoji cut in two. Delete that."
    return None


def empty_result(text: str, styles: Sequence[Style] | None, code: str | None = None, message: str = "") -> Result:
    """The result of a blank row or, given a code, of a refused one."""
    warnings = [{"code": code, "message": message, "start": 0, "end": len(text)}] if code else []
    if styles is None:
        return {"text": text, "rewrite": None if code else text, "edits": [], "warnings": warnings}
    return {"text": text, "styles": {}, "words": [], "warnings": warnings}


def added_columns(styles: Sequence[Style] | None) -> dict[str, type]:
    columns: dict[str, type] = {"rewrite": str} if styles is None else {}
    names = [style["name"] for style in styles or ()]
    for name in names:
        columns |= {name: float, f"{name}_label": str, f"{name}_words": str}
    if len(columns) < 3 * len(names) or {"status", "warnings"} & columns.keys():
        raise ValueError(f"The styles {listing(names)} give two columns one name. Write .jsonl instead.")
    return columns | {"status": str, "warnings": str}


def choose_prefix(table: Table, styles: Sequence[Style] | None, given: str | None) -> str:
    """`given`, else nothing, else `stylex_`: the first with which no added column has an input column's name."""
    existing = {name_key(name) for name in table.content.headings.values()}
    for prefix in ("", _PREFIX) if given is None else (given,):
        if not (taken := [prefix + name for name in added_columns(styles) if name_key(prefix + name) in existing]):
            return prefix
    raise ValueError(f"{table.name} already has a column {taken[0]!r}. Choose other names with --prefix.")


def strongest_words(result: Result, name: str, sign: int) -> list[dict[str, Any]]:
    """The distinct words that pull hardest in the direction of `sign`, if at least half as hard as the first."""
    words = sorted(result["words"], key=lambda word: -sign * word["scores"][name])
    chosen: dict[str, dict[str, Any]] = {}
    for word in words:
        weakest = max(WEAKEST_WORD, sign * words[0]["scores"][name] / 2)
        if len(chosen) == WORDS_A_TEXT or sign * word["scores"][name] < weakest:
            break
        chosen.setdefault(word["text"].casefold(), word)
    return list(chosen.values())


def telling_words(result: Result, style: Style) -> list[dict[str, Any]]:
    """The strongest words that pull the way the label does. A style that is absent or neutral has none."""
    present, absent = style["labels"]
    label = result["styles"][style["name"]]["label"]
    if label == present or (label == absent and style["bipolar"]):
        return strongest_words(result, style["name"], 1 if label == present else -1)
    return []


def added_cells(result: Result, styles: Sequence[Style] | None) -> list[Any]:
    """The cells of `added_columns`, for a result with its `status`."""
    cells = [result["rewrite"]] if styles is None else []
    for style in styles or ():
        if found := result["styles"].get(style["name"]):
            cells += [found["score"], found["label"], ", ".join(word["text"] for word in telling_words(result, style))]
        else:
            cells += [None, None, None]
    return [*cells, result["status"], " ".join(dict.fromkeys(warning["message"] for warning in result["warnings"]))]
