"""Finds the sentences of a document, and turns a rewritten sentence into edits. The rest is never touched."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise, zip_longest
from typing import Any, NamedTuple

import regex

from .common_cari import sentence_ends
from .spans_cari import PLACEHOLDER, Span, protected_spans

_MAX_SENTENCE_WORDS = 60
_WRAPPED_LINE = 55  # A line this long that ends mid-sentence was broken by an editor, not by its writer.

_LINE = regex.compile(r"[^\r\n\u2028\u2029]*+(?:\r\n|[\r\n\u2028\u2029]|$)")
_FRONT_MATTER = regex.compile(r"---\r?\n(?:[\w-]++:.*+\n(?:[ -]++\w.*+\n)*+){1,50}---")
_OPENER = regex.compile(r"(?P<fence>`{3,}+(?=[^`]*$)|~{3,}+)|\$\$(?![$\d])|<(?:pre|code|script|style)\b")
_TABLE_RULE = regex.compile(r"[\s:]*+-++[\s:]*+\|[-\s:|]*+$")
_CELL = regex.compile(r"(?:`[^`]*+`|[^|])++")
_NAME_LINE = regex.compile(r"(?!I\b)(?:(?:[\p{Lu}\d+(][\w.'’()-]*+|and|of|&),? ?){1,8}(?<![.!?])")
_MARKER = regex.compile(
    r"[\s\ufeff]*+(?:(?:>|(?:[-*+•]|\d{1,3}[.)])(?=\s)|\[[ xX]\](?=\s)|(?P<heading>#{1,6})(?=\s))\s*+)*+"
)
_UNDERLINE = regex.compile(r"\s*+(?:={3,}|-{3,})\s*$")
_VERBATIM = regex.compile(r"\s*+(?:\[[^\]\n]++\]:\s|\$ )")
_CONNECTIVE = regex.compile(r"(?i)(?<=[,;] )\S|\b(?:and|n|but|so|then|because)\b")
_TOKEN = regex.compile(rf"{PLACEHOLDER}|\w++(?:['’]\w++)*+|\s++|.", regex.DOTALL)
_PLAIN_MARKS = str.maketrans("’‘“”", "''\"\"")


class _Line(NamedTuple):
    number: int
    start: int  # After Markdown's markers.
    end: int
    signs: str
    heading: bool
    below: str


class Sentence(NamedTuple):
    start: int
    end: int
    spans: list[Span]  # Counted from `start`.
    title: bool  # A heading, a table's cell or a signature, which takes no capital and no full stop.


def plain(text: str) -> str:
    """The text as the model reads it: with straight quotes and single spaces."""
    return " ".join(text.translate(_PLAIN_MARKS).split())


def _prose_lines(text: str) -> Iterator[_Line]:
    """The lines that are not code, mathematics, front matter or link definitions."""
    closer, in_code, after_blank, list_indent = None, False, True, 0
    front_matter = _FRONT_MATTER.match(text)
    lines = [match for match in _LINE.finditer(text, front_matter.end() if front_matter else 0) if match.group()]
    for number, match in enumerate(lines):
        line = match.group().rstrip()
        marker: Any = _MARKER.match(line)
        signs, indent = marker.group().strip(), len(line[: len(line) - len(line.lstrip())].expandtabs(4))
        if closer:
            closer = None if closer.search(line) else closer
        elif opener := _OPENER.match(line, marker.end()):
            fence = opener.group("fence")
            closer = regex.compile(rf"^[\s>]*+{fence}[`~]*+$" if fence else r"\$\$|</(?:pre|code|script|style)>")
            closer = None if not fence and closer.search(line, opener.end()) else closer
        elif line:
            in_code = not signs and indent >= list_indent + 4 and (in_code or after_blank)
            list_indent = marker.end() if signs.strip("> #") else list_indent if indent else 0
            if not in_code and marker.end() < len(line) and not _VERBATIM.match(line):
                below = lines[number + 1].group() if number + 1 < len(lines) else ""
                heading = bool(marker.group("heading") or _UNDERLINE.match(below))
                yield _Line(number, match.start() + marker.end(), match.start() + len(line), signs, heading, below)
        after_blank = not line


def _blocks(text: str) -> Iterator[tuple[int, int, bool]]:
    """The stretches of prose, and whether each is a title. Hard-wrapped lines are joined."""
    lines = list(_prose_lines(text))
    opened: int | None = None
    in_table = quoted = False
    for line, following in zip_longest(lines, lines[1:]):
        prose = text[line.start : line.end]
        in_table = "|" in prose and (in_table or prose[0] == "|" or bool(_TABLE_RULE.match(line.below)))
        if in_table:
            yield from ((cell.start(), cell.end(), True) for cell in _CELL.finditer(text, line.start, line.end))
            continue
        adjacent = following is not None and following.number == line.number + 1 and not following.heading
        wraps = adjacent and not line.heading and len(prose) >= _WRAPPED_LINE and regex.match(r"[\w,]", prose[-1])
        if wraps and not following.signs and "|" not in line.below:
            opened = line.start if opened is None else opened
            continue
        # Markers stand inside a wrapped quotation, so its lines get no capital and no stop. Nor does a signature.
        was_quoted, quoted = quoted, bool(wraps and line.signs == following.signs == ">")
        title = (
            line.heading
            or quoted
            or was_quoted
            or (opened is None and len(lines) > 1 and bool(_NAME_LINE.fullmatch(prose)))
        )
        yield line.start if opened is None else opened, line.end, title
        opened = None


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
    old_keys, new_keys = ([plain(token) for token in tokens] for tokens in masked)
    before, after = ([hidden.get(token, token) for token in tokens] for tokens in masked)
    changes: list[list[int]] = []
    for tag, *bounds in SequenceMatcher(lambda key: not key, old_keys, new_keys, autojunk=False).get_opcodes():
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
