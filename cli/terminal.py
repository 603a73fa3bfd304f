"""Users' text on a terminal, where it must stay text."""

import re

_CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|\r(?!\n)")


def printable(text: str) -> str:
    """Write out the characters that would move the cursor, change colours or reverse the line."""
    return _CONTROL.sub(lambda match: match.group().encode("unicode_escape").decode(), text)
