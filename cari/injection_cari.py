"""Section 3 of the paper: the ways to turn a sentence and its proposals into the model's input."""

from collections.abc import Sequence

import regex

from .rules_cari import Proposal, apply_rules

METHODS = ("nr", "rb", "rcat", "cari", "hybrid")

_TOKEN = regex.compile(r"\[\d+\]|\{\d+\}|\w++(?:['’.:]\w++)*+|[^\w\s]++")


def inject(text: str, proposals: Sequence[Proposal], method: str, window: int) -> list[str]:
    """The segments of the input, which the tokenizer joins with its separator. The sentence is always first.

    `nr` uses no rules, `rb` the rules' rewrite in place of the sentence, and `rcat` both. `cari` adds every
    alternative between `window` tokens of its context on each side. `hybrid` is not in the paper: it is `rcat`, whose
    rewrite shows each proposal's first alternative, and then the other alternatives as `cari` shows them.
    """
    if method == "nr":
        return [text]
    if method == "cari":
        return [text, *_in_context(text, proposals, window)]
    rewritten = apply_rules(text, proposals, safe_only=False)
    if method == "hybrid":
        others = [proposal._replace(alternatives=proposal.alternatives[1:]) for proposal in proposals]
        return [text, rewritten, *_in_context(text, others, window)]
    return [rewritten] if method == "rb" else [text, rewritten]


def _in_context(text: str, proposals: Sequence[Proposal], window: int) -> list[str]:
    tokens = [match.span() for match in _TOKEN.finditer(text)]
    segments = []
    for start, end, alternatives, source, _ in proposals:
        if source in ("case", "punctuation") and not text[start:end].strip(" i"):
            continue  # A model needs no help with these, and they would fill its input.
        before = [span[0] for span in tokens if span[1] <= start][-window:] if window else []
        after = [span[1] for span in tokens if span[0] >= end][:window]
        left, right = text[min(before, default=start) : start], text[end : max(after, default=end)]
        segments += [" ".join((left + alternative + right).split()) for alternative in alternatives]
    return segments
