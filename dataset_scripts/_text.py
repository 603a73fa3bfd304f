"""Undoing what corpora did to their text, and matching a sentence across corpora."""

import hashlib
import html
import re

_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}", "\\/": "/", "\\*": "*"}
_SPACE_BEFORE = re.compile(r" (?=(?:n't|'(?:s|re|ve|ll|d|m))\b|[.,;:!?%)\]]|'')", re.IGNORECASE)
_SPACE_AFTER = re.compile(r"(?<=[(\[$`]) ")


def detokenize(text: str) -> str:
    """Undo Penn Treebank tokenisation."""
    for token, character in _BRACKETS.items():
        text = text.replace(token, character)
    text = _SPACE_AFTER.sub("", _SPACE_BEFORE.sub("", text))
    return text.replace("``", '"').replace("''", '"').replace("`", "'").replace("\xa0", " ")


def unescape_tweet(text: str) -> str:
    return html.unescape(text.replace("\\n", "\n")).strip()


def match_key(text: str) -> str:
    """Equal for copies of a sentence that differ in case, spacing, punctuation, escapes or emoji."""
    return re.sub(r"[^a-z0-9]", "", detokenize(unescape_tweet(text)).lower())


def stable_split(text: str) -> str:
    """A 90/5/5 split for a corpus that has none. Copies of a text share a split, whatever else the file holds."""
    bucket = int.from_bytes(hashlib.sha256((match_key(text) or text).encode()).digest()[:4], "big") % 20
    return {0: "test", 1: "validation"}.get(bucket, "train")
