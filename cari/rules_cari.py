"""Rules that propose edits. None of them decides: the model does, or `apply_rules` for the ones marked safe."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

import regex

from .spans_cari import protected_spans
from .spelling_cari import sound_key, speller_for

_WORD = regex.compile(r"(?i:\b(?:w/o|w/e|b/c|[wb]/(?!\w)))|(?<!\w)['’](?i:em|til|cause|bout)\b|\w++(?:['’]\w++)*+|&")
_STRETCH = regex.compile(r"(\p{L})\1+")
_PUNCTUATION = regex.compile(
    r"(?P<emoticon>(?<!\S)(?:>?[:;=]'?-?[()DPp/]++|\^_?\^|-_-"
    r"|(?::3|<3++)(?! \w)|xD++|XDD++|(?<!\p{Lu}\p{Ll}+ )XD)(?!\S))"  # Not those of "<3 years" and "Adobe XD".
    r"|(?P<run>[!?]{2,}+|\.{2,}+|,{2,}+|…)|(?P<space>(?<=\w) ++(?=[,.!?;:](?:\s|$)))|(?P<comma>(?<=\p{L}),(?=\p{L}))"
)
_MAX_PHRASE_WORDS = 6
_CLITICS = {"'m": ("am",), "'re": ("are",), "'ve": ("have",), "'ll": ("will",), "'d": ("would", "had")}
_NEGATIONS = {"can't": "cannot", "won't": "will not", "shan't": "shall not"}
_TAKES_IS = frozenset("he she it that there here what who where when why how".split())
_MAY_TAKE_IS = frozenset("everyone everybody someone somebody nobody anyone everything something nothing".split())
_QUESTION = regex.compile(
    r"(?i)(?:(?:who|what|where|when|why|how) (?:is|are|was|were|do|does|did|can|could|would|should|will)"
    r"|(?:is|are|was|were|does|did|can|could|would|should(?!.*,)|will) (?:i|you|he|she|it|we|they|there|anyone)"
    r"|(?:do|have) (?:i|you|we|they))\b"
)
_BEFORE_VERB = regex.compile(r"\b(?:i|you|u|we|they|would|to|not|don'?t|didn'?t|doesn'?t|really) $|'d $")
_DETERMINER = regex.compile(r"\b(?:an?|the|this|that|these|those|my|your|his|her|our|their|some|old|young) $")
_NOUNS = frozenset("man dude dudes guys bro mate buddy bud pal homie fellas lads babe wont cant".split())
_SUBJECT = regex.compile(r"(?i) (i|you|he|she|it|we|they)\b(?!['’])")
_WH = regex.compile(r"(?:\b(?:why|what|how|where|who)|,) $")
_CAPITALISED = frozenset(
    """monday tuesday wednesday thursday friday saturday sunday january february april june july september october
    november december english christmas""".split()
)


class Proposal(NamedTuple):
    """`text[start:end]` could be any of `alternatives`, or stay. An empty alternative deletes it."""

    start: int
    end: int
    alternatives: tuple[str, ...]
    source: str
    safe: bool = False  # The first alternative is right in nearly any context.


def rule_key(text: str) -> str:
    return " ".join(text.lower().replace("’", "'").split())


class Rules:
    """All rule sources of a model.

    Args:
        tables: For each source, informal forms with their alternatives joined by `|`. `-` deletes, and a leading `!`
            marks the first alternative as safe.
        spelling_words: The spelling word list, the most frequent word first.
        user_rules: A user's informal forms with their alternatives. A form that is its own alternative is protected.
    """

    def __init__(
        self,
        tables: Mapping[str, Mapping[str, str]],
        spelling_words: str = "",
        user_rules: Mapping[str, Sequence[str]] | None = None,
    ) -> None:
        self.speller = speller_for(spelling_words)
        self.entries = {
            informal: (
                tuple("" if x == "-" else x for x in formal.removeprefix("!").split("|")),
                source,
                formal[0] == "!",
            )
            for source, table in tables.items()
            for informal, formal in table.items()
        }
        # A misspelt negation ("shuldnt") is in no word list, and must not be lost.
        self._negations = {
            sound_key(form): alternatives[:1]
            for form, (alternatives, _, _) in self.entries.items()
            if form.endswith("nt") and alternatives[0].endswith("not")
        }
        user_rules = user_rules or {}
        self.protected_words = frozenset(word for word, formal in user_rules.items() if list(formal) == [word])
        self._user = {rule_key(word): tuple(x) for word, x in user_rules.items() if word not in self.protected_words}
        forms = [*self._user, *(form.replace("'", "’") for form in self._user)]
        self._user_pattern = regex.compile(r"(?<!\w)\L<forms>(?!\w|['’]\w)", regex.IGNORECASE, forms=forms)

    def propose(self, text: str) -> list[Proposal]:
        """Sorted proposals that overlap neither each other nor a protected span."""
        taken = bytearray(len(text))
        for start, end, _ in protected_spans(text, self.protected_words):
            taken[start:end] = b"\1" * (end - start)
        proposals = []
        for source in (self._user_rules, self._punctuation, self._words):
            for proposal in source(text):
                if not any(taken[proposal.start : proposal.end]):
                    taken[proposal.start : proposal.end] = b"\1" * (proposal.end - proposal.start)
                    proposals.append(proposal)
        return sorted(proposals)

    def _user_rules(self, text: str) -> Iterator[Proposal]:
        for match in self._user_pattern.finditer(text) if self._user else ():
            if alternatives := self._user.get(rule_key(match.group())):
                yield Proposal(match.start(), match.end(), alternatives, "user", len(alternatives) == 1)

    @staticmethod
    def _punctuation(text: str) -> Iterator[Proposal]:
        for match in _PUNCTUATION.finditer(text):
            found = match.group()
            if match.lastgroup == "run":
                mark = "?" if "?" in found else "," if "," in found else "."
                last = match.end() == len(text)
                yield Proposal(match.start(), match.end(), (mark,), "punctuation", last or mark != ".")
            else:
                yield Proposal(
                    match.start(), match.end(), (", " if match.lastgroup == "comma" else "",), "punctuation", True
                )

    def _words(self, text: str) -> Iterator[Proposal]:
        """For each word, the longest phrase first."""
        words = list(_WORD.finditer(text))
        for index, word in enumerate(words):
            start = word.start()
            joined = bool(regex.search(r"\w-$", text[max(0, start - 2) : start]))
            for last in reversed(words[index : index + _MAX_PHRASE_WORDS]):
                written = text[start : last.end()]
                if entry := self.entries.get(rule_key(written)) or (last is word and self._derive(written, index == 0)):
                    alternatives, source, safe = entry
                    if alternatives == (written,):
                        break  # A name that has its capitals already.
                    # A name, an acronym or a part of a compound may only look like slang.
                    named = written not in ("I", written.lower()) and (index > 0 or written.isupper())
                    compound = joined or bool(regex.match(r"-\w|\.\w", text[last.end() : last.end() + 2]))
                    safe = safe and not compound and (not named or "'" in rule_key(written))
                    if proposal := _in_context(text, Proposal(start, last.end(), alternatives, source, safe)):
                        yield proposal

    def _derive(self, written: str, first: bool) -> tuple[tuple[str, ...], str, bool] | None:
        """What the rules without a table make of one word."""
        word = rule_key(written)
        if "'" in word:
            return _contraction(written.replace("’", "'"))
        if written == "i" or written in _CAPITALISED:
            return (written.capitalize(),), "case", True
        if word == "&":
            return ("and",), "slang", False
        if not (word.isalpha() and word.isascii()):
            return None
        if word.endswith("in") and (rank := self.speller.rank(word + "g")) is not None and len(word) > 3:
            own = self.speller.rank(word)
            if own is None or own > 4 * rank:
                return (word + "g",), "clipped", own is None and written.islower()
        known = self.speller.knows(word)
        if known and written.isupper():
            return ((word,), "case", False) if len(word) > 3 else None
        if not known and (stretched := self._unstretch(word)):
            return stretched
        if written.islower() or (first and written.istitle()) or (written.isupper() and len(word) > 4):
            negation = (
                self._negations.get(sound_key(word), ())
                if word.endswith("nt") and (self.speller.rank(word) or 10**6) > 10_000
                else ()
            )
            suggestions = (*negation, *self.speller.suggest(word)[: 1 if negation else None])
            return (suggestions, "spelling", False) if suggestions else None
        return None

    def _unstretch(self, word: str) -> tuple[tuple[str, ...], str, bool] | None:
        if regex.fullmatch(r"a?(?:h++[ae]++){2,}h*+|l(?:o++l++)++|lmf?ao++", word):
            return ("",), "slang", True
        parts = _STRETCH.split(word)  # Text, then a stretched letter, in turn.
        if len(parts) > 9 or not regex.search(r"(.)\1\1|(.)\2$", word) or regex.fullmatch(r"[ivx]+|([^u])\1+", word):
            return None
        choices = [(part, 2 * part) if index % 2 else (part,) for index, part in enumerate(parts)]
        forms = ["".join(choice) for choice in product(*choices)]
        ranked = sorted((rank, form) for form in forms if (rank := self.speller.rank(form)) is not None)
        known = [form for _, form in ranked[:2]]
        slang = next(
            (self.entries[form] for form in forms if self.entries.get(form, ((), ""))[1] in ("slang", "informal")), None
        )
        if slang and (slang[2] or not known):
            return slang[0], "stretched", slang[2]
        alternatives = (*known, *(slang[0][:2] if slang else ()))
        return (alternatives, "stretched", bool(regex.search(r"(.)\1\1", word))) if alternatives else None


def _in_context(text: str, proposal: Proposal) -> Proposal | None:
    """Take from a word's proposal what its neighbours rule out."""
    start, end, alternatives, source, safe = proposal
    word, before, after = rule_key(text[start:end]), text[max(0, start - 12) : start].lower(), text[end : end + 12]
    if (word == "like" and _BEFORE_VERB.search(before)) or (word == "i" and after.startswith(")")):
        return None
    if _DETERMINER.search(before) and word in _NOUNS:
        alternatives, safe = tuple(filter(None, alternatives)), False
    elif (
        alternatives[0].endswith("not")
        and (subject := _SUBJECT.match(after))
        and (not before.strip() or _WH.search(before))
    ):
        # "Don't you" is "do you not".
        pronoun = "I" if subject.group(1).lower() == "i" else subject.group(1).lower()
        alternatives = tuple(f"{negation.removesuffix('not').strip()} {pronoun} not" for negation in alternatives)
        end, safe = end + subject.end(), safe and "?" in text[end:]
    elif not alternatives[0] and (
        regex.search(r"[*_~(\[]$|\d $", before) or regex.match(r"[*_~]| \p{Lu}\p{Ll}", after)
    ):
        safe = False
    elif source in ("clipped", "slang") and len(word) > 3 and regex.match(r"\. \p{Ll}", after):
        safe = False  # The stop may be the abbreviation's own.
    return Proposal(start, end, alternatives, source, safe) if alternatives else None


def _contraction(written: str) -> tuple[tuple[str, ...], str, bool] | None:
    word = written.lower()
    if word.endswith("n't") and len(word) > 4:
        return (_NEGATIONS.get(word, f"{word[:-3]} not"),), "contraction", True
    if word == "let's":
        return ("let us",), "contraction", True
    host, _, clitic = word.rpartition("'")
    verbs = ("is", "has") if clitic == "s" and host in _TAKES_IS | _MAY_TAKE_IS else _CLITICS.get(f"'{clitic}")
    if not verbs or not host:
        return None
    host = "I" if host == "i" else written[: len(host)] if written.istitle() else host
    return tuple(f"{host} {verb}" for verb in verbs), "contraction", len(verbs) == 1


def replace_spans(text: str, proposals: Sequence[Proposal]) -> str:
    """Put each proposal's first alternative in. A deleted word takes its space and its comma along."""
    result, position = "", 0
    for start, end, alternatives, *_ in proposals:
        result += text[position:start]
        position = max(position, end)
        if alternatives[0] or not text[start:end].strip():
            result += alternatives[0]
        elif not result.strip():
            position = len(text) - len(text[position:].lstrip(" ,.!?"))
        elif regex.match(r"\s*$|[,.!?;:)]", text[position : position + 8]):
            result = result.rstrip(" ,")
        else:
            position += text[position] == " "
    return result + text[position:]


def only_fillers(text: str, proposals: Sequence[Proposal]) -> bool:
    """Whether these proposals leave no word and no placeholder."""
    return not regex.search(r"[\w\[{]", replace_spans(text, proposals))


def apply_rules(text: str, proposals: Sequence[Proposal], *, safe_only: bool = True, finish: bool = True) -> str:
    """Rewrite by the rules alone, taking first alternatives. `finish` adds the opening capital and the closing stop."""
    taken = [proposal for proposal in proposals if proposal.safe or not safe_only]
    if only_fillers(text, taken):
        return text  # So that something is left.
    result = replace_spans(text, taken)
    if not finish:
        return result
    protected = protected_spans(result)
    if regex.match(r"\p{Ll}[\p{Ll}'’]*+(?!\w)", result) and not (protected and protected[0].start == 0):
        result = result[0].upper() + result[1:]
    if regex.search(r"[\w\])%]$", result[-1:]):
        result += "?" if _QUESTION.match(result) else "."
    return result
