"""The spans of a text that must pass through byte for byte."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, NamedTuple

import regex

from .common_cari import ADDRESS, EMOJI, HANDLE, HASHTAG, LINK

PLACEHOLDER = r"\[\d{1,3}\]|\{\d{1,3}\}"

_OTHER_SCRIPT = r"[[\p{L}\p{N}]--[\p{Latin}\p{Common}]][[\p{L}\p{N}\p{M}\u200c\u200d]--\p{Latin}]*+"
_CODE = "|".join(
    (
        r"(?<!`)(?P<ticks>`{1,3}+)(?:(?!(?P=ticks)).){1,2000}+(?P=ticks)",
        # A Markdown link, then tags and templates, paths, file names, commands and identifiers.
        r"!?\[[^\[\]\n]{0,300}+\](?:\((?:[^()\n]|\([^()\n]{0,200}+\)){0,2000}+\)|\[[^\[\]\n]{0,100}+\])",
        r"</?[A-Za-z][^<>\n]{0,300}+>|&#?\w{2,10}+;|\{[^{}\n]{1,200}+\}++|\[(?:\^\w{1,20}|\d{1,3}|[A-Z]{2,10})\]",
        r"(?<![\w/.~])(?:~|\.{1,2})?(?:/[\w-]++(?:\.[\w-]++)*+){2,}+/?|\b[A-Za-z]:\\[\w\\-]*+(?:\.[\w\\-]++)*+",
        r"(?<![\w/.-])[\w/-]{1,200}+\.(?:py|js|ts|txt|md|csv|json|ya?ml|pdf|docx?|xlsx?|pptx?|png|jpe?g|exe|zip|sh|html?|log)\b",
        r"(?<![\w/])/?[ru]/\w{3,}+|(?<!\S)--[a-z][\w-]*+|(?<![\w.])\w{1,100}+(?:\.\w{1,100}+){0,5}\(\)",
        r"\b[^\W_]++(?:_++[^\W_]++)++|\b\w{41,}+",
    )
)
_PATTERN = regex.compile(
    r'(?P<quotation>(?<=(?:^|[\s(\[])")[^\s"][^"\n]{0,600}?(?=[.,!?]{0,3}"(?!\w))'
    r"|(?<=“)[^\s“”][^“”\n]{0,600}?(?=[.,!?]{0,3}”))"
    rf"|(?P<code>{_CODE})|(?P<link>{ADDRESS}|{LINK}|{HANDLE}|(?!#\d){HASHTAG})"
    rf"|(?P<emoji>(?:{EMOJI})(?:[ ]?{EMOJI})*+)"
    rf"|(?P<script>{_OTHER_SCRIPT}(?:[\p{{Zs}}\p{{P}}]{{1,3}}{_OTHER_SCRIPT})*+[\u3001-\u303f\uff01-\uff1f؟।]*+"
    r"|[\p{C}--\s]++)"
    r"|(?P<amount>\p{Sc}[ ]?\d++(?:[.,]\d++)*+(?:[kKmM]\b|bn\b)?"
    r"|(?<![\w.,:/])\d++(?:(?:[.,:/]\d++)*+(?:[ ]?(?i:[ap]m)\b|%|\p{Sc})|(?:[.,:/]\d++)++))",
    regex.V1 | regex.MULTILINE,
)


class Span(NamedTuple):
    """The model reads an `amount` (a sum, time or date) as it is, and every other kind as a placeholder."""

    start: int
    end: int
    kind: str


@lru_cache(maxsize=8)
def _words_pattern(words: frozenset[str]) -> Any:
    return regex.compile(r"(?<!\w)\L<words>(?!\w)", regex.IGNORECASE, words=words)


def protected_spans(text: str, words: Iterable[str] = ()) -> list[Span]:
    """Sorted spans that never overlap. `words` are a user's own protected words, in any case."""
    spans = [Span(match.start(), match.end(), str(match.lastgroup)) for match in _PATTERN.finditer(text)]
    if not (words := frozenset(words)):
        return spans
    merged: list[Span] = []
    for span in sorted(
        [*spans, *(Span(match.start(), match.end(), "word") for match in _words_pattern(words).finditer(text))]
    ):
        if merged and span.start < merged[-1].end:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end), "word")
        else:
            merged.append(span)
    return merged


def mask(text: str, spans: list[Span]) -> tuple[str, dict[str, str]]:
    """The text with numbered placeholders, `{1}` for emoji and `[1]` for the rest, and what each stands for."""
    parts, position = [], 0
    hidden: dict[str, str] = {}
    for start, end, kind in spans:
        if kind != "amount":
            placeholder = ("{%d}" if kind == "emoji" else "[%d]") % (len(hidden) + 1)
            hidden[placeholder] = text[start:end]
            parts += [text[position:start], placeholder]
            position = end
    return "".join([*parts, text[position:]]), hidden
