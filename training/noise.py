"""A seeded noiser: from a clean sentence, an informal one and the formal one that it should become."""

import random
from collections import defaultdict
from collections.abc import Callable

import regex

from ..cari.rules_cari import Rules, replace_spans
from ..cari.spans_cari import protected_spans

_WORD = regex.compile(r"\p{L}++(?:'\p{L}++)*+|\s++|.")
_PERFECT = regex.compile(r" (?:(?:not|never|already|just|always) )?(?:been|got|had|(?<='d )better)\b")
_UNCLEAR = regex.compile(
    r" (?:(?:not|never|already|just|always|ever) )?(?:\w+(?:ed|en|ne|ght|wn)|made|lost|left|come|told|put|found|won"
    r"|become|cost|read|run|set|hit|cut|met|paid|said|sent|spent|kept|heard|felt|held|sold|built|begun|hurt|quit|slept)\b"
)
_CONTRACTIONS = {
    r"\b(do|does|did|is|are|was|were|has|have|had|could|would|should) not\b": r"\1n't",
    r"\b(c)annot\b": r"\1an't",
    r"\b(w)ill not\b": r"\1on't",
    r"\b(I) am (?=\w)": r"\1'm ",
    r"\b(you|we|they) are (?=\w)": r"\1're ",
    r"\b(he|she|it|that|there|what|who) (?:is (?=\w)|has (?=been|never|already))": r"\1's ",
    r"\b(I|you|we|they) have (?=been|never|already|\w+ed\b)": r"\1've ",
    r"\b(I|you|he|she|it|we|they) will (?=\w)": r"\1'll ",
    r"\b(I|you|he|she|we|they) (?:would (?=\w)|had (?=been|never|already|better))": r"\1'd ",
}
_DROPS = (
    # Only where the verb cannot be read as an order.
    r"^I (?=(?:need|want|hope|guess|love|hate|have|had|was|got|went|saw|just|cannot|did|never|\w+[^e]ed) \w)",
    r"^(?:I am|It is) (?=\w+ \w)",
    r"^The (?=\w+ \w)",
    r"^(?:Do|Are) (?=you )",
    r"(?<=^I .*, (?:and|but|so) )I (?=(?!am\b)\w+ \w)",
    r"(?<=\b(?:to|in|at|on) )the (?=\w)",
)
_CASUAL = regex.compile(
    r"(?i)\b(?:kids?|guys?|thanks|ok|stuff|pretty|hi|hey|lots|ain't|wanna|gotta|kinda|dude|mom|dad|cops?|bucks|awesome"
    r"|fuck\w*|shit\w*|damn\w*|ass|crap|sucks?)\b"
)
_ASKS = regex.compile(r"(?:Wh|How|Is|Are|Was|Do|Did|Can|Could|Would|Should|Will|Ha)")
_SOUNDS = (
    *(("ght", "te"), ("ph", "f"), ("ck", "k"), ("tion", "shun"), ("oo", "u"), ("ea", "ee"), ("ou", "u"), ("ie", "ei")),
    *(("wh", "w"), ("er", "a"), ("ance", "ence"), ("ent", "ant"), ("ly", "ley"), ("c", "k"), ("th", "d"), ("y", "i")),
)
_KEYS = "qwertyuiop asdfghjkl zxcvbnm"
_ONSETS = "b br d dr f g gr h j k kl kr l m n p pl qu r s sh sk st t th tr v w x y z zh".split()
_VOWELS = "a a e e i i o o u ai ea ou y".split()
_CODAS = ["", "", "", *"n r l s x k m th sk nd v z q".split()]
_OPENERS = ("lol ", "omg ", "um ", "haha ", "ugh ", "dude ", "uh, ", "bruh ")
_CLOSERS = (" lol", " lol", " haha", " lmao", " :)", " :(", " xD", " hehe")
_NOUN = regex.compile(
    r"(?<=\b(?:the|my|your|his|her|this|our) )\p{Ll}{3,}+(?= (?:is|was|in|on|to|for|at|and|with)\b|[.,?])"
)


class Noiser:
    """Each call draws from one seeded stream, so the same sentences in the same order give the same pairs."""

    def __init__(self, rules: Rules, seed: int) -> None:
        self._rules, self._random = rules, random.Random(seed)
        self._forms: dict[str, dict[str, float]] = defaultdict(dict)
        for informal, (alternatives, source, safe) in rules.entries.items():
            # Slang such as "dump" suits only some uses of its plain word, which a noiser cannot tell apart.
            if (source != "informal" or safe) and alternatives[0] and informal != "1":
                # A form that is also an ordinary word ("site" for "sight") mostly means itself.
                rare = 0.15 if not safe and len(informal) > 1 and rules.speller.knows(informal) else 1
                for rank, formal in enumerate(alternatives):
                    if formal not in ("", "two", "four"):
                        forms = self._forms[formal.lower()]
                        forms[informal] = rare / (rank + 1) / (len(forms) + 1) ** 1.5  # Tables list common forms first.

    def clean(self, sentence: str) -> str | None:
        """The sentence with contractions written out, or None if it is not plainly formal."""
        if _CASUAL.search(sentence) or regex.search(r"n't (?:you\b|.*\?)", sentence):
            return None
        proposals = []
        for proposal in self._rules.propose(sentence):
            if proposal.source == "contraction":
                perfect = _PERFECT.match(sentence, proposal.end)
                if not proposal.safe and not perfect and _UNCLEAR.match(sentence, proposal.end):
                    return None
                expansion = proposal.alternatives[-1 if perfect else 0]
                capital = sentence[proposal.start].isupper()
                proposals.append(
                    proposal._replace(alternatives=(expansion[0].upper() + expansion[1:] if capital else expansion,))
                )
            elif proposal.safe:
                return None
        return replace_spans(sentence, proposals)

    def pair(self, sentence: str, following: str | None = None) -> tuple[str, str]:
        """An informal and a formal text. With `following`, two sentences run into each other."""
        level = self._random.choice((0, 0.15, 0.15, 0.3, 0.3, 0.3, 0.5, 0.5, 0.5, 0.8, 0.8))
        formal = [self._plant(text) for text in filter(None, (sentence, following))]
        joint = " 🙂 " if following and self._chance(0.15) else " "
        if level == 0:
            return joint.join(formal), joint.join(formal)
        informal = [self._noise(text, level) for text in formal]
        if following:
            informal[0] = informal[0].rstrip(".?!") + self._random.choice(("", "", ",", "..."))
        text = joint.join(informal)
        if self._chance(0.03):
            text = self._outside_spans(text, str.upper)
        return text, joint.join(formal)

    def _chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def _invent(self, syllables: int | None = None) -> str:
        parts = [
            self._random.choice(sounds)
            for _ in range(syllables or self._random.choice((1, 2, 2, 3)))
            for sounds in (_ONSETS, _VOWELS)
        ]
        word = "".join(parts) + self._random.choice(_CODAS)
        return self._invent(syllables) if self._rules.speller.knows(word) or word in self._rules.entries else word

    def _unknown(self) -> str:
        """Something to copy. Short ones are often a letter away from a real word, and so draw a wrong proposal."""
        letters = "".join(self._random.choices("bcdfghklmnprstvxz", k=self._random.choice((3, 3, 4))))
        word = self._invent()
        short = self._invent(1)
        kinds = (
            word,
            word,
            short,
            short,
            letters.upper(),
            letters.upper(),
            f"{word.title()} {self._random.randint(5, 990)}",
        )
        rare = (
            f"`{word}`",
            f"`{word}`",
            f"*{word}*",
            f"**{word}**",
            f'"{word}"',
            f"{word.title()}{letters.title()}",
            "🙂",
        )
        return self._random.choice((*kinds, *kinds, *rare))

    def _plant(self, sentence: str) -> str:
        """Put in names, jargon, handles and links that neither the rules nor the model know."""
        for name in ("Tom", "Mary", "John", "Boston"):
            if name in sentence:
                new = f"@{self._invent()}" if self._chance(0.15) else self._invent().title()
                sentence = regex.sub(rf"\b{name}\b", new, sentence)
        if (nouns := list(_NOUN.finditer(sentence))) and self._chance(0.4):
            noun = self._random.choice(nouns)
            sentence = sentence[: noun.start()] + self._unknown() + sentence[noun.end() :]
        if sentence.endswith(".") and self._chance(0.05):
            place = self._random.choice((" at {}.", " (see {}).", " on {}.", ": {}"))
            sentence = sentence[:-1] + place.format(f"https://example.org/{self._invent()}")
        return sentence

    @staticmethod
    def _outside_spans(text: str, change: Callable[[str], str]) -> str:
        parts, position = [], 0
        for start, end, _ in protected_spans(text):
            parts += [change(text[position:start]), text[start:end]]
            position = end
        return "".join([*parts, change(text[position:])])

    def _noise(self, sentence: str, level: float) -> str:
        text = sentence
        for pattern in _DROPS:
            if self._chance(0.35 * level):
                text = regex.sub(pattern, "", text, count=1)
        dropped = text != sentence
        text = self._outside_spans(text, lambda part: self._noise_words(self._contract(part, level), level))
        if self._chance(0.4 + level) and not regex.match(r"\p{Lu}\p{Lu}", text):
            text = text[0].lower() + text[1:]
        if self._chance(0.4 + level) and text[-1] in ".?":
            asks = ("?", "??", "???", " ?", *([""] * 3 if _ASKS.match(sentence) and not dropped else []))
            endings = ("", "", "", "", "", "", "...", "..", "!!", "!!!") if text[-1] == "." else asks
            text = text[:-1] + self._random.choice(endings)
        if self._chance(0.08 * level):
            text = self._random.choice(_OPENERS) + text
        if self._chance(0.15 * level):
            text += self._random.choice(_CLOSERS)
        return text

    def _contract(self, text: str, level: float) -> str:
        for pattern, short in _CONTRACTIONS.items():
            if self._chance(0.85):
                bare = short.replace("'", "") if self._chance(0.2 + level) else short
                text = regex.sub(pattern, bare, text, flags=regex.IGNORECASE)
        return regex.sub(r"(?<=\w)'(?=s\b)", "", text) if self._chance(0.5 * level) else text

    def _noise_words(self, text: str, level: float) -> str:
        tokens, noised, index = _WORD.findall(text), [], 0
        lower, commas = self._chance(level + 0.1), not self._chance(level + 0.3)
        while index < len(tokens):
            token, size = tokens[index], 1
            named = token[0].isupper() and token != "I" and (index > 0 or not self._rules.speller.knows(token.lower()))
            for length in (9, 7, 5, 3, 1):
                phrase = "".join(tokens[index : index + length]).lower()
                forms = self._forms.get(phrase, {}) if index + length <= len(tokens) else {}
                if self._chance(level * (0.45 if length == 1 else 0.9) * min(1, sum(forms.values()))):
                    token, size = self._random.choices(list(forms), list(forms.values()))[0], length
                    break
            else:
                if token.isalpha() and not named and self._rules.speller.knows(token.lower()):
                    token = self._misspell(token, level)
            if token != "," or commas:
                noised.append(token.lower() if lower and (not named or self._chance(0.6)) else token)
            index += size
        return "".join(noised)

    def _misspell(self, word: str, level: float) -> str:
        if word.endswith("ing") and len(word) > 4 and self._chance(0.3 * level):
            return word[:-1]
        if len(word) < 4 or not self._chance(0.14 * level):
            return word
        at = self._random.randrange(1, len(word) - 1)
        key = _KEYS.find(word[at].lower())
        sounds = [word.replace(*pair, 1) for pair in _SOUNDS if pair[0] in word]
        typos = [
            word[:at] + word[at + 1] + word[at] + word[at + 2 :],
            word[:at] + word[at + 1 :],
            word[:at] + word[at] + word[at:],
            word[:at] + (_KEYS[key - 1].strip() or word[at]) + word[at + 1 :],
            word[0] + regex.sub(r"[aeiou]", "", word[1:], count=2),
            regex.sub(r"(.)\1", r"\1", word),
            word + word[-1] * self._random.randint(2, 4),
            *sounds[:3],
        ]
        typo = self._random.choice(typos)
        return word.upper() if self._chance(0.08) else word if self._rules.speller.knows(typo.lower()) else typo
