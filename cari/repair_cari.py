"""A second try for a rewrite that swapped one of the writer's words for another: put the writer's word back."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations

import regex

from .rules_cari import Proposal, apply_rules

_WORD = regex.compile(r"\w++(?:['’]\w++)*+")
_ARTICLE = regex.compile(r"(?i)\b(a)(n)? $")
_MAX_WORDS = 2  # Of one swap, on either side. A longer one is no slip, and the sentence falls back.
_MAX_SWAPS = 8


def repairs(source: str, output: str, proposals: Sequence[Proposal]) -> Iterator[str]:
    """`output` with one swap undone, then with two. The words come from the safe rules' rewrite."""
    safe = apply_rules(source, proposals)
    old, new = (list(_WORD.finditer(text)) for text in (safe, output))
    old_keys, new_keys = ([word.group().lower() for word in side] for side in (old, new))
    matcher = SequenceMatcher(None, old_keys, new_keys, autojunk=False)
    swaps = []
    for tag, first, last, new_first, new_last in matcher.get_opcodes():
        before, after = old[first:last], new[new_first:new_last]
        if tag == "replace" and len(before) == len(after):
            swaps += [
                ([one], [other]) for one, other in zip(before, after, strict=True) if one[0].lower() != other[0].lower()
            ]
        elif tag == "replace" and max(len(before), len(after)) <= _MAX_WORDS:
            swaps.append((before, after))
    for count in (1, 2):
        for undone in combinations(swaps[:_MAX_SWAPS], count):
            repaired, position = "", 0
            for before, after in undone:
                words = safe[before[0].start() : before[-1].end()]
                if regex.search(r"(?:^|[.?!] )$", output[: after[0].start()]):
                    words = words[0].upper() + words[1:]
                repaired += output[position : after[0].start()]
                repaired, position = _fit_article(repaired, safe[: before[0].start()], words) + words, after[-1].end()
            yield repaired + output[position:]


def _fit_article(start: str, written: str, words: str) -> str:
    """`start`, with a closing "a" or "an" made to suit `words`. The writer's own, ending `written`, knows best."""
    own = _ARTICLE.search(written)
    needs_n = bool(own[2]) if own else words[0].lower() in "aeiou"
    return _ARTICLE.sub(r"\1n " if needs_n else r"\1 ", start)
