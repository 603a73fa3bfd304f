"""Checks that a rewrite says what its source said. A sentence that fails one falls back to the safe rules."""

from collections import Counter
from collections.abc import Collection, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import pairwise

import regex

from .rules_cari import Proposal, Rules
from .spans_cari import PLACEHOLDER, protected_spans

_WORD = regex.compile(r"\d++(?:[.,:]\d++)*+|\p{L}[\p{L}\p{M}]*+(?:['’]\p{L}++)*+")
_Pieces = list[list[list[str]]]

_COMMON_WORDS = 4000  # One of these is taken as meant, and no look-alike may replace it.
_OPPOSING = ("un", "dis", "in", "im", "il", "ir", "non")
_NAME = regex.compile(r"(?<=[\p{Ll},] )\p{Lu}\p{Ll}++")
# Marks with a meaning, as in *this*, -3, 30°, 5+, C# and the grade A-.
_MARKUP = regex.compile(r"[*_~|`<>=^\\\p{Sc}%°]|(?<![\w-])-(?=\d)|(?<=\S)\+|\+(?=\S)|(?<=\w)#|(?<=\b[A-Fa-f])-(?!\w)")
_NEGATIONS = frozenset("no not never none nothing nobody nowhere neither nor cannot without".split())
_CONCORD = frozenset("any anything anybody anyone anywhere ever either anymore".split())
# Words that grammar may ask for, or do without.
FUNCTION_WORDS = frozenset(
    """a an the this that these those it its there here am is are was were be been being do does did doing done have has
    had having get gets got gotten getting will would shall to of in on at for with by from as about than and but so
    then which who whom whose what when while though although however well just also too very really up out into onto
    one s go going""".split()
)
PRONOUNS = frozenset(
    """i me my mine myself you your yours yourself he him his himself she her hers herself we us our ours ourselves
    they them their theirs themselves""".split()
)
_SAME_WORD = """i me my mine myself; you your yours yourself; he him his himself; she her hers herself;
    we us our ours ourselves; they them their theirs themselves themself; go went gone; see saw seen; come came;
    say said; take took taken; give gave given; eat ate eaten; write wrote written; speak spoke spoken;
    break broke broken; forget forgot forgotten; know knew known; run ran; drink drank drunk; drive drove driven;
    buy bought; bring brought; think thought; teach taught; catch caught; tell told; make made; feel felt; find found;
    keep kept; leave left; lose lost; meet met; pay paid; send sent; sit sat; stand stood; win won; begin began begun;
    choose chose chosen; fall fell fallen; grow grew grown; throw threw thrown; wear wore worn; steal stole stolen;
    wake woke woken; sing sang sung; ring rang rung; swim swam swum; ride rode ridden; freeze froze frozen;
    sleep slept; spend spent; sell sold; lie lay lying; show shown; less fewer; much many; man men; woman women;
    child children; person people; foot feet; okay ok; can could; if whether"""
WORD_FORMS = {word: group for group in map(str.split, _SAME_WORD.split(";")) for word in group}

FAULTS = {
    "lost_span": "lost or changed a protected span",
    "lost_number": "lost or changed a number",
    "lost_negation": "lost or gained a negation",
    "lost_ending": "lost its ending",
    "lost_word": "lost a word",
    "new_word": "gained a word from nowhere",
    "reordered": "changed the order of names or numbers",
}


@lru_cache(maxsize=50_000)
def _stem(word: str) -> str:
    word = WORD_FORMS.get(word, [word])[0]
    if len(word) > 3:
        word = regex.sub(r"(?<=\p{L}{2})(?:ies|ied|ily|(?<![su])s)$|(?<=\p{L}{3})(?:ing|ed|ly)$", "", word)
    return regex.sub(r"(?<=(\p{L}))\1$", "", regex.sub(r"(?<=\p{L}{2})(?<!^he)[ey]$", "", word))


def _words(text: str) -> list[str]:
    """Lower-cased words and numbers, with negations spelt out and other clitics left off."""
    words = []
    text = regex.sub(PLACEHOLDER, " ", text).lower().replace("’", "'")
    for word in _WORD.findall(regex.sub(r"(?<=\p{L}) n't\b", "n't", text)):  # Tokenised text has "ca n't".
        if word.endswith("n't") or word == "cannot":
            host = word.removesuffix("n't").removesuffix("not")
            words += [{"ca": "can", "wo": "will", "ai": "is", "sha": "shall"}.get(host, host), "not"]
        else:
            words.append(regex.sub(r"'(?:s|m|d|re|ve|ll)$", "", word))
    return list(filter(None, words))


def _content(words: Sequence[str]) -> list[str]:
    return [word for word in words if word not in FUNCTION_WORDS and word not in _NEGATIONS and word not in _CONCORD]


def _negations(words: Sequence[str]) -> int:
    return sum(word in _NEGATIONS for word in words)


def _pieces(source: str, proposals: Sequence[Proposal]) -> _Pieces:
    """The source piece by piece, each with the words that it may become: its own first."""
    pieces: _Pieces = []
    position = 0
    for start, end, alternatives, *_ in [*proposals, Proposal(len(source), len(source), (), "")]:
        pieces += [[[word]] for word in _words(source[position:start])]
        pieces.append([_words(option) for option in (source[start:end], *alternatives)])
        position = end
    return pieces


def _respelt(word: str, source: list[str], spare: Collection[str], rules: Rules) -> list[str]:
    """The spare words that are `word` joined to its neighbour, or split, or spelt correctly."""
    if word[0].isdigit():
        return []
    joined = [first + second for first, second in pairwise(source) if word in (first, second)]
    halves = [[word[:cut], word[cut:]] for cut in range(1, len(word))]
    for words in [*([whole] for whole in joined), *halves]:
        if any(part in spare for part in words) and all(part in spare or part in FUNCTION_WORDS for part in words):
            return words
    rank = rules.speller.rank(word)
    if rank is not None and rank < _COMMON_WORDS:
        return []
    likeness, nearest = max(((SequenceMatcher(None, word, other).ratio(), other) for other in spare), default=(0, ""))
    shorter, longer = sorted((word, nearest), key=len)
    opposite = longer.removesuffix(shorter) in _OPPOSING or (
        rank is not None and word[:4] != nearest[:4] and len(word) > 6
    )
    return [nearest] if likeness >= (0.6 if rank is None else 0.8) and not opposite else []


def _viable(options: list[list[str]], source: list[str], output: list[str]) -> list[list[str]]:
    """A number may become a function word ("2" as "to") only if the output has gained that word."""
    if not (options[0] and options[0][0].isdigit()):
        return options
    return [x for x in options if _content(x) or all(output.count(word) > source.count(word) for word in x)]


def _unmatched(source: list[str], output: list[str], pieces: _Pieces) -> tuple[list[tuple[int, str]], Counter[str]]:
    """The source's content words that the output lacks, by piece, and the output's stems that nothing explains."""
    left = Counter(map(_stem, _content(output)))
    # Grammar may add a pronoun, and one that the source repeats need not be repeated.
    pronouns = {_stem(word) for word in output if word in PRONOUNS}
    lost = []
    # Plain words first, so that an alternative cannot claim a word that is needed elsewhere.
    for index, options in sorted(enumerate(pieces), key=lambda piece: len(piece[1])):
        stems = (map(_stem, _content(option)) for option in _viable(options, source, output))
        needs = [Counter(stem for stem in option if stem not in pronouns) for option in stems]
        if met := [need for need in needs if need <= left]:
            left -= max(met, key=lambda need: need.total())
        elif index == 0 or options != pieces[index - 1] or options[0][0].isdigit():  # A doubled word may go.
            lost += [(index, word) for word in _content(options[0]) or options[0]]
    return lost, Counter({stem: count for stem, count in left.items() if stem not in pronouns})


def _word_fault(source: str, output: list[str], pieces: _Pieces, rules: Rules) -> tuple[str, str] | None:
    """Account for every content word on both sides."""
    words = _words(source)
    lost, left = _unmatched(words, output, pieces)
    names = {word.lower() for word in _NAME.findall(source)} if source != source.title() else set()
    fixed = [options[0][0] for options in pieces if len(options) == 1 and options[0]]
    if changed := [word for word in fixed if word in names and word not in output and not rules.speller.knows(word)]:
        return "lost_word", changed[0]
    anchors = {word for word in _content(words) if word in names or word[0].isdigit()}
    anchors = {word for word in anchors if words.count(word) == output.count(word) == 1}
    if [word for word in words if word in anchors] != [word for word in output if word in anchors]:
        return "reordered", ""
    spare = {word for word in _content(output) if left[_stem(word)]}
    last = max((index for index, options in enumerate(pieces) if all(map(_content, options))), default=-1)
    for index, word in sorted(lost, reverse=True):
        found = _respelt(word, words, spare, rules)
        if not found and not rules.speller.knows(word):
            found = _respelt(word, words, FUNCTION_WORDS.intersection(output), rules)
        if not found:
            return ("lost_number" if word[0].isdigit() else "lost_ending" if index == last else "lost_word"), word
        left -= Counter(map(_stem, found))
    gained = next((word for word in _content(output) if left[_stem(word)]), None)
    return None if gained is None else ("lost_number" if gained[0].isdigit() else "new_word", gained)


def _negation_changed(source: list[str], output: list[str], pieces: _Pieces, rules: Rules) -> bool:
    stems = set(map(_stem, output))
    least = most = 0
    for own, *alternatives in pieces:
        # "dont" has no negation as written, so a word that is not English counts by its alternatives alone.
        english = all(rules.speller.knows(word) and not rules.entries.get(word, ((), "", False))[2] for word in own)
        shown = [option for option in alternatives if stems.issuperset(map(_stem, _content(option)))]
        counts = [_negations(option) for option in ([own, *shown] if english else shown or [own, *alternatives])]
        least, most = least + min(counts), most + max(counts)
    found = _negations(output)
    # "Don't want nothing" becomes "do not want anything".
    concord = sum(word in _CONCORD for word in output) - sum(word in _CONCORD for word in source) if found else 0
    return found > most or found + max(0, concord) < least


def find_fault(source: str, rewrite: str, proposals: Sequence[Proposal], rules: Rules) -> tuple[str, str] | None:
    """The key in `FAULTS` of the first check that fails, with the word at fault, or None."""
    before, after = (
        [text[start:end] for start, end, kind in protected_spans(text) if kind != "quotation"]
        for text in (source, rewrite)
    )
    kept = source
    for start, end, *_ in reversed(proposals):
        kept = f"{kept[:start]}x{kept[end:]}"
    marks = Counter(_MARKUP.findall(rewrite))
    if before != after or not Counter(_MARKUP.findall(kept)) <= marks <= Counter(_MARKUP.findall(source)):
        return "lost_span", ""
    if regex.findall(PLACEHOLDER, source) != regex.findall(PLACEHOLDER, rewrite):
        return "lost_span", ""
    output, pieces = _words(rewrite), _pieces(source, proposals)
    if not output and _words(source):
        return "lost_ending", ""
    if _negation_changed(_words(source), output, pieces, rules):
        return "lost_negation", ""
    return _word_fault(source, output, pieces, rules)
