"""Splits a text into words, and writes it as the encoder reads it. The words do not depend on the encoder."""

import html
import unicodedata
from functools import lru_cache
from typing import NamedTuple

import regex

from .common_stylex import ADDRESS, EMOJI, HANDLE, HASHTAG, LINK

_LETTERS = r"(?:(?![0-9]\ufe0f?\u20e3)[\p{L}\p{N}]\p{M}*+)++"
_JOINER = r"(?:['’_\u00ad\u200c\u200d\u2060-]|\*{1,6}|(?<=\d)[.,:/](?=\d))"
_UNIT = regex.compile(
    rf"(?P<address>{ADDRESS})|(?P<link>{LINK})|(?P<handle>{HANDLE})|(?P<emoji>{EMOJI})|(?P<hashtag>{HASHTAG})"
    rf"|(?P<word>{_LETTERS}(?:{_JOINER}{_LETTERS})*+)"
    r"|(?P<entity>&(?:amp|lt|gt|quot|apos|nbsp|#\d{2,7});)|(?P<mark>[^\s\p{C}\p{M}])"
)
_IS_EMOJI = regex.compile(EMOJI)
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe0e\ufe0f]")
_HASHTAG_BREAK = regex.compile(r"(?<=\p{Ll})(?=\p{Lu})|_")
_PLACEHOLDERS = {"address": "email", "link": "http", "handle": "@user"}
_PLAIN_MARKS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "…": "..."})

# Encoders know English words far better than emoji. Unicode's names serve for the rest, but hide what these mean.
_EMOJI_MEANINGS = {
    emoji: meaning
    for meaning, group in {
        "angry": "😡😠🤬👿💢😾",
        "annoyed": "😤😒🙄😑🤦",
        "disgusted": "🤢🤮💩",
        "scared": "😱😨😰😧🙀",
        "nervous": "😬😟😳😓",
        "sad": "😞😔☹🙁😕😥😿",
        "crying": "😢😭",
        "upset": "😩😫😣😖",
        "heartbroken": "💔",
        "love": "😍🥰😘😻❤♥💕💖💗💓💞💘💙💚💛💜🧡",
        "happy": "😀😃😄😁😊☺🙂😇🤗😋😌🤩😎",
        "laughing": "😂🤣😆😹",
        "hooray": "🎉🎊🥳🙌👏",
        "good": "👍👌💯",
        "bad": "👎",
        "thanks": "🙏",
        "screw you": "🖕",
    }.items()
    for emoji in group
}


class Unit(NamedTuple):
    """A word or a punctuation mark: `text[start:end]`, which the encoder reads as `piece`."""

    start: int
    end: int
    piece: str  # Starts with a space where it stands apart from the unit before it.
    kind: str


@lru_cache(maxsize=4096)
def _emoji_name(emoji: str) -> str:
    if "\U0001f1e6" <= emoji[0] <= "\U0001f1ff":
        return "flag"
    return _EMOJI_MEANINGS.get(emoji[0]) or unicodedata.name(emoji[0], "emoji").lower()


def split_units(text: str) -> list[Unit]:
    """The units of a text in order. Every kind but `mark` is a word."""
    units = []
    previous_end = -1
    for match in _UNIT.finditer(text):
        kind, piece = str(match.lastgroup), match.group()
        if kind == "entity":
            piece = html.unescape(piece).strip()
            if not piece:
                continue
            kind = "emoji" if _IS_EMOJI.match(piece) else "mark"
        if kind == "emoji":
            piece = f"[ {_emoji_name(piece)}]"
        elif kind == "hashtag":
            piece = "# " + _HASHTAG_BREAK.sub(" ", piece[1:])
        else:
            piece = _PLACEHOLDERS.get(kind, piece)
        if not piece.isascii():
            piece = unicodedata.normalize("NFKC", _INVISIBLE.sub("", piece).translate(_PLAIN_MARKS))
        start, end = match.span()
        # A Unigram vocabulary lists `</s>` as a piece like any other, so only a space keeps it from matching.
        attached = start == previous_end and kind != "emoji" and piece != ">"
        units.append(Unit(start, end, piece if attached else " " + piece, kind))
        previous_end = -1 if kind == "emoji" else end
    return units
