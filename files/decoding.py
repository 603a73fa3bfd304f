"""Finds a text file's encoding, and reads its lines."""

import codecs
import re
from collections.abc import Iterator
from pathlib import Path

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_OTHERS = ("cp1252", "mac_roman", "cp850", "cp1250", "cp1251", "shift_jis", "gbk")
_UNDECODED = re.compile("[\udc00-\udcff]")
_DECODED = re.compile("[^\x00-\x7f\udc00-\udcff]")
# What other encodings look like when read as cp1252: a capital or a symbol inside a word, or a run of accents.
_NOT_WESTERN = re.compile(
    r"[\ufffd]|(?<=[a-z])[À-ÖØ-ÞŠŽŒŸ‚ƒ„†‡ˆ‰‹˜¤¦¨¬¯¸]|(?<=[a-z])[¡¢£¥§©±¹³¼½¾¿¶](?=[a-z])|[À-ÿ]{3,}|[ÒÓ](?=[A-Z][a-z])"
)


def _keep_bytes(error: UnicodeError) -> tuple[str, int]:
    """Like `surrogateescape`, but for every byte, as UTF-16 needs."""
    assert isinstance(error, UnicodeDecodeError)
    return "".join(chr(0xDC00 + byte) for byte in error.object[error.start : error.end]), error.end


codecs.register_error("stylex.keep", _keep_bytes)


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Lines with their endings. Bytes that cannot be decoded stay, for `decoding_problem` to find."""
    with path.open(encoding=encoding, errors="stylex.keep", newline="") as file:
        for line in file:
            # Files that were joined have a byte-order mark at each seam. Ctrl-Z ends a file from DOS.
            if (line := line.lstrip("\ufeff")) and line != "\x1a":
                yield line


def decoding_problem(text: str, encoding: str) -> str | None:
    if text.isascii() or not _UNDECODED.search(text):
        return None
    return f"it holds bytes that are not {encoding}. Retype them, or name the file's encoding with --encoding."


def find_encoding(path: Path, name: str, given: str | None) -> str:
    """What a byte-order mark says, else `given`, else UTF-16, UTF-8 or cp1252, where the bytes leave little doubt."""
    with path.open("rb") as file:
        head = file.read(4096)
    if given is not None:
        try:
            "".encode(given)
        except LookupError:
            raise ValueError(f"{given!r} is no encoding. Try utf-8, utf-16, {', '.join(_OTHERS)}.") from None
    for mark, encoding in _MARKS:
        if head.startswith(mark):
            return encoding
    even, odd = head[::2].count(0), head[1::2].count(0)
    if given is not None:
        given = codecs.lookup(given).name
        return f"{given}-{'be' if head.startswith(bytes(1)) else 'le'}" if given in ("utf-16", "utf-32") else given
    if max(even, odd) > len(head) / 8 and min(even, odd) < len(head) / 32:
        return "utf-16-be" if even > odd else "utf-16-le"
    if len(re.findall(rb"[\x00-\x08\x0e-\x19]", head)) > max(4, len(head) / 50):
        raise ValueError(f"{name} is not a text file. Save it as CSV in UTF-8, or name its encoding with --encoding.")
    return _utf8_or_western(path, name)


def _utf8_or_western(path: Path, name: str) -> str:
    good = bad = odd = 0
    example = None
    for number, line in enumerate(read_lines(path, "utf-8"), 1):
        if line.isascii():
            continue
        if not _UNDECODED.search(line):
            good += 1
            continue
        bad += 1
        raw = line.encode(errors="surrogateescape")
        if match := _NOT_WESTERN.search(raw.decode("cp1252", "replace")):
            odd += 1
            example = example or (number, raw[max(0, match.start() - 8) : match.start() + 8].strip())
        elif len(_DECODED.findall(line)) > len(_UNDECODED.findall(line)):
            good += 1
    # Other encodings seldom make valid UTF-8 by chance, so such a file is UTF-8 with some damaged rows.
    if not bad or 4 * good >= bad:
        return "utf-8"
    if good:
        raise ValueError(f"{name} mixes UTF-8 with another encoding. Save it as UTF-8, or choose with --encoding.")
    if example and 5 * odd > bad:
        readings = ", ".join(f"{example[1].decode(other, 'replace')!r} in {other}" for other in _OTHERS)
        raise ValueError(
            f"{name} is not UTF-8, and its encoding is unclear: line {example[0]} has {readings}. "
            "Choose with --encoding, or save the file as UTF-8."
        )
    return "cp1252"
