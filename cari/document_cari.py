"""Finds the sentences of a document, and turns a rewritten sentence into edits. The rest is never touched."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import Any, NamedTuple

import regex

from .common_cari import sentence_ends
from .spans_cari import PLACEHOLDER, Span, protected_spans

_MAX_SENTENCE_WORDS = 60
_WRAPPED_LINE = 55  # A line this long that ends mid-sentence was broken by an editor, not by its writer.

_LINE = regex.compile(r"[^\r\n\u2028\u2029]*+(?:\r\n|[\r\n\u2028\u2029]|$)")
_FENCE = regex.compile(r"[\s>]*+(`{3,}+(?=[^`]*$)|~{3,}+)")
_MARKER = regex.compile(
    r"[\s\ufeff]*+(?:(?:>|(?:[-*+•]|\d{1,3}[.)])(?=\s)|\[[ xX]\](?=\s)|(?P<heading>#{1,6})(?=\s))\s*+)*+"
)
_UNDERLINE = regex.compile(r"\s*+(?:={3,}|-{3,})\s*$")
_VERBATIM = regex.compile(r"\s*+(?:\[[^\]\n]++\]:\s|\$ )")
_CONNECTIVE = regex.compile(r"(?i)(?<=[,;] )\S|\b(?:and|n|but|so|then|because)\b")
_TOKEN = regex.compile(rf"{PLACEHOLDER}|\w++(?:['’]\w++)*+|\s++|.", regex.DOTALL)
_PLAIN_MARKS = str.maketrans("’‘“”", "''\"\"")


class Sentence(NamedTuple):
    start: int
    end: int
    spans: list[Span]  # Counted from `start`.
    title: bool  # A heading or a table's cell, which takes no capital and no full stop.


def plain(text: str) -> str:
    """The text as the model reads it: with straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN_MARKS).split())


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """The stretches of prose, without Markdown's markers and code. Hard-wrapped lines are joined."""
    lines = [match for match in _LINE.finditer(text) if match.group()]
    fence, in_code, after_blank = "", False, True
    held: tuple[int, int, bool] | None = None
    if text.startswith(("---\n", "---\r\n")) and any(line.group().rstrip() == "---" for line in lines[1:50]):
        lines = lines[next(i for i, line in enumerate(lines) if i and line.group().rstrip() == "---") :]  # Front matter
    for index, match in enumerate(lines):
        line = match.group().rstrip()
        marker: Any = _MARKER.match(line)
        start, end = match.start() + marker.end(), match.start() + len(line)
        opener = _FENCE.match(line)
        indented = line.startswith(("    ", "\t")) and not marker.group().strip()
        in_code = indented and (in_code or after_blank)
        after_blank = not line
        prose = not (fence or opener or in_code or _VERBATIM.match(line)) and start < end
        if opener and (not fence or opener.group(1).startswith(fence)):
            fence = "" if fence else opener.group(1)
        if held and prose and not marker.group().strip() and not line.lstrip().startswith("|"):
            start = held[0]
        elif held:
            yield held
        held = None
        if not prose:
            continue
        if text[start] == "|":
            yield from (
                (*cell.span(), True) for cell in regex.finditer(r"(?:`[^`]*+`|[^|])++", text, pos=start, endpos=end)
            )
            continue
        title = bool(
            marker.group("heading") or (lines[index + 1 : index + 2] and _UNDERLINE.match(lines[index + 1].group()))
        )
        if not title and len(line) >= _WRAPPED_LINE and regex.search(r"[\w,]$", line[-1]):
            held = (start, end, False)
        else:
            yield start, end, title
    if held:
        yield held


def _cuts(block: str, spans: list[Span]) -> list[int]:
    """Where sentences end, never inside a protected span. A very long run-on is cut where a clause starts."""
    flat = block.replace("\n", " ")
    starts = [span.start for span in spans]

    def free(position: int) -> bool:
        index = bisect_left(starts, position) - 1
        return index < 0 or spans[index].end <= position

    # Before a small letter, an ellipsis or a closing quote or bracket is a pause and not an end.
    pause = regex.compile(r"(?<=\.\.|[…\"'”’)\]]|\d\.)\s++\p{Ll}|(?<=\bNo\.) \d|\s*+\p{Extended_Pictographic}++\s*+$")
    ends = [end for end in sentence_ends(flat) if free(end) and not pause.match(flat, end)]
    cuts = [0]
    for start, end in pairwise([0, *ends, len(block)]):
        words = [word.start() for word in regex.finditer(r"\S++", flat, pos=start, endpos=end) if free(word.start())]
        first = 0
        while len(words) - first > _MAX_SENTENCE_WORDS:
            options = range(first + _MAX_SENTENCE_WORDS * 2 // 3, first + _MAX_SENTENCE_WORDS // 4, -1)
            first = next((index for index in options if _CONNECTIVE.match(flat, words[index])), options[0])
            cuts.append(words[first])
        cuts.append(end)
    return cuts


def split_sentences(text: str, protected_words: Iterable[str] = ()) -> Iterator[Sentence]:
    """The sentences that hold a word to rewrite. Space and emoji at their edges stay outside."""
    for offset, block_end, title in _blocks(text):
        block = text[offset:block_end]
        spans = protected_spans(block, protected_words)
        starts = [span.start for span in spans]
        for start, end in pairwise(_cuts(block, spans)):
            inside = spans[bisect_left(starts, start) : bisect_right(starts, end - 1)]
            while True:
                piece = block[start:end]
                start, end = end - len(piece.lstrip()), start + len(piece.rstrip())
                if inside and inside[0].kind == "emoji" and inside[0].start == start:
                    start = inside.pop(0).end
                elif inside and inside[-1].kind == "emoji" and inside[-1].end == end:
                    end = inside.pop().start
                else:
                    break
            edges = [start, *(edge for span in inside for edge in span[:2]), end]
            if any(regex.search(r"\p{L}", block[a:b]) for a, b in zip(edges[::2], edges[1::2], strict=True)):
                moved = [Span(span.start - start, span.end - start, span.kind) for span in inside]
                yield Sentence(offset + start, offset + end, moved, title)


def find_edits(source: str, rewrite: str, hidden: dict[str, str], offset: int) -> list[dict[str, Any]]:
    """Edits of whole words between two masked texts, for the unmasked source that starts at `offset`.

    The source's own quotes, spacing and line breaks stay wherever they can.
    """
    masked = [_TOKEN.findall(text) for text in (source, rewrite)]
    keys = ([plain(token) for token in tokens] for tokens in masked)
    before, after = ([hidden.get(token, token) for token in tokens] for tokens in masked)
    changes: list[list[int]] = []
    for tag, *bounds in SequenceMatcher(lambda key: not key, *keys, autojunk=False).get_opcodes():
        if tag == "equal":
            continue
        if changes and before[changes[-1][1] : bounds[0]] == [" "]:  # Neighbouring words make one edit.
            changes[-1][1], changes[-1][3] = bounds[1], bounds[3]
        else:
            changes.append(bounds)
    edits = []
    for first, last, new_first, new_last in changes:
        old, new = "".join(before[first:last]), "".join(after[new_first:new_last])
        for line_break in regex.findall(r"[ \t]*+[\r\n\u2028\u2029]\s*+", old):
            head, space, tail = new.rpartition(" ")
            new = head + line_break + tail if space else new + line_break
        start = offset + sum(map(len, before[:first]))
        if old != new:
            edits.append({"start": start, "end": start + len(old), "before": old, "after": new})
    return edits
