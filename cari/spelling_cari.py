"""Spelling proposals from SymSpell and by sound, over the word list that is saved with the model."""

from collections import defaultdict
from functools import cached_property, lru_cache

import regex
from symspellpy import SymSpell, Verbosity

_SUGGESTED_WORDS = 35_000  # Rarer words count as correct, and are never proposed.
_EVERYDAY_WORDS = 12_000
_SOUNDS = [
    (regex.compile(spelling), sound)
    for spelling, sound in {
        r"^[wk](?=[rn])|(?<=[iu])gh|(?<=w)h|(?<=ou)l(?=d)": "",
        r"ph": "f",
        r"[ts]i(?=on)": "sh",
        r"c(?=[eiy])|z": "s",
        r"c(?!h)|q": "k",
        r"x": "ks",
        r"(?<=.)[aeiouy]": "",
        r"(.)\1+": r"\1",
    }.items()
]


def sound_key(word: str) -> str:
    """A word's first letter and its consonants as they sound: `nite`, `night` and `nght` share one."""
    for spelling, sound in _SOUNDS:
        word = spelling.sub(sound, word)
    return word


class Speller:
    def __init__(self, words: str) -> None:
        """`words` are separated by spaces, the most frequent first."""
        self._ranks = {word: rank for rank, word in enumerate(words.split())}
        self.suggest = lru_cache(maxsize=20_000)(self._suggest)

    def rank(self, word: str) -> int | None:
        return self._ranks.get(word)

    def knows(self, word: str) -> bool:
        return word in self._ranks

    @cached_property
    def _index(self) -> SymSpell:
        index = SymSpell(max_dictionary_edit_distance=2, prefix_length=6)
        for word, rank in self._ranks.items():
            if rank < _SUGGESTED_WORDS:
                index.create_dictionary_entry(word, _SUGGESTED_WORDS - rank)
        return index

    @cached_property
    def _by_sound(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for word in list(self._ranks)[:_EVERYDAY_WORDS]:
            index[sound_key(word)].append(word)
        return dict(index)

    def _alike(self, word: str) -> list[str]:
        """Everyday words that sound like `word`: first those that hold all its letters in order."""
        letters = regex.compile(".*?".join(word))
        return sorted(self._by_sound.get(sound_key(word), ()), key=lambda other: not letters.match(other))

    def _suggest(self, word: str) -> tuple[str, ...]:
        """Up to three words that look or sound alike, and a split into two common ones."""
        if len(word) < 3:
            return ()
        if (rank := self.rank(word)) is not None:  # A short, rare word is often a common one spelt by ear.
            rare = rank > 2 * _EVERYDAY_WORDS and len(word) < 6
            return tuple(other for other in self._alike(word)[:1] if rare and self._ranks[other] < 3000)
        nearest = self._index.lookup(word, Verbosity.CLOSEST, max_edit_distance=1 if len(word) < 5 else 2)
        alike, near = self._alike(word), [item.term for item in nearest]
        words = list(dict.fromkeys([*(other for other in alike if other in near), *near[:1], *alike[:1], *near[1:2]]))
        halves = [(word[:cut], word[cut:]) for cut in range(1, len(word) - 1)]
        splits = [
            f"{first} {second}"
            for first, second in halves
            if (len(first) > 1 or first in "ai")
            and all(self._ranks.get(half, 10**6) < (300 if len(half) < 3 else 3000) for half in (first, second))
        ]
        return (*words[: 3 if len(word) < 6 else 2], *splits[:1])


@lru_cache(maxsize=2)
def speller_for(words: str) -> Speller:
    """Building the index takes a second, so tokenizers with the same list share it."""
    return Speller(words)
