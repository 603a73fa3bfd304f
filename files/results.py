"""What a row becomes: its status, and the columns that its result adds to a table."""

import re
from collections.abc import Sequence
from typing import Any

from .table import Row, Table, listing, name_key

Result = dict[str, Any]

_PREFIX = "stylex_"
_MOST_WORDS = 5
_WEAKEST_WORD = 0.1
_SURROGATE = re.compile("[\ud800-\udfff]")


def refusal(row: Row, column: str, max_chars: int) -> tuple[str, str] | None:
    """The code and cause of whatever keeps a row from the model."""
    if row.problem:
        return "damaged_row", row.problem
    if isinstance(row.cells.get(column), (list, dict)):
        return "not_text", f"{column!r} holds a list or an object. Put one string there."
    text = row.text(column)
    if len(text) > max_chars:
        return "too_long", f"it has {len(text):,} characters, over {max_chars:,}. Split it, or raise --max-chars."
    if _SURROGATE.search(text):
        return "not_text", "it holds half of a character, such as an emoji cut in two. Delete that."
    return None


def empty_result(text: str, styles: Sequence[str] | None, code: str | None = None, message: str = "") -> Result:
    """The result of a blank row or, given a code, of a refused one."""
    warnings = [{"code": code, "message": message, "start": 0, "end": len(text)}] if code else []
    if styles is None:
        return {"text": text, "rewrite": None if code else text, "edits": [], "warnings": warnings}
    return {"text": text, "styles": {}, "words": [], "warnings": warnings}


def added_columns(styles: Sequence[str] | None) -> dict[str, type]:
    columns: dict[str, type] = {"rewrite": str} if styles is None else {}
    for style in styles or ():
        columns |= {style: float, f"{style}_label": str, f"{style}_words": str}
    if len(columns) < 3 * len(styles or ()) or {"status", "warnings"} & columns.keys():
        raise ValueError(f"The styles {listing(styles or ())} give two columns one name. Write .jsonl instead.")
    return columns | {"status": str, "warnings": str}


def choose_prefix(table: Table, styles: Sequence[str] | None, given: str | None) -> str:
    """`given`, else nothing, else `stylex_`: the first with which no added column has an input column's name."""
    existing = {name_key(name) for name in table.content.headings.values()}
    for prefix in ("", _PREFIX) if given is None else (given,):
        if not (taken := [prefix + name for name in added_columns(styles) if name_key(prefix + name) in existing]):
            return prefix
    raise ValueError(f"{table.name} already has a column {taken[0]!r}. Choose other names with --prefix.")


def telling_words(result: Result, style: str) -> list[dict[str, Any]]:
    """The strongest words that pull the way the label does, if they are at least half as strong as the first."""
    label, score = result["styles"][style]["label"], result["styles"][style]["score"]
    if label == "neutral" or label.startswith("not "):
        return []
    sign = -1 if score < 0.5 and any(word["scores"][style] < 0 for word in result["words"]) else 1
    words = sorted(result["words"], key=lambda word: -sign * word["scores"][style])
    chosen: dict[str, dict[str, Any]] = {}
    for word in words:
        weakest = max(_WEAKEST_WORD, sign * words[0]["scores"][style] / 2)
        if len(chosen) == _MOST_WORDS or sign * word["scores"][style] < weakest:
            break
        chosen.setdefault(word["text"].casefold(), word)
    return list(chosen.values())


def added_cells(result: Result, styles: Sequence[str] | None) -> list[Any]:
    """The cells of `added_columns`, for a result with its `status`."""
    cells = [result["rewrite"]] if styles is None else []
    for style in styles or ():
        if result["styles"]:
            words = ", ".join(word["text"] for word in telling_words(result, style))
            cells += [result["styles"][style]["score"], result["styles"][style]["label"], words]
        else:
            cells += [None, None, None]
    return [*cells, result["status"], " ".join(dict.fromkeys(warning["message"] for warning in result["warnings"]))]
