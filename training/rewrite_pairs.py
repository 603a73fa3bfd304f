"""Pairs for CARI: loading a recipe's sources, noising clean sentences, and leaving out pairs that the guards reject."""

import logging
import random
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import regex

from ..cari.document_cari import plain
from ..cari.guards_cari import find_fault
from ..cari.rules_cari import Rules, apply_rules
from ..cari.spans_cari import mask, protected_spans
from ..dataset_scripts import PairTable
from .noise import Noiser
from .parallel import map_parts
from .rewrite_recipe import RewriteRecipe, RewriteSource
from .sentences import formalize, sift
from .sources import hold_out, load_split

logger = logging.getLogger(__name__)

_RUN_ON_SHARE = 0.15
_UNMASKED_SHARE = 0.15  # So that a plain `generate`, which masks nothing, also learns to copy links and emoji.


class Pair(NamedTuple):
    informal: str
    formal: list[str]


def source_records(source: RewriteSource, split: str, seed: int) -> list[dict[str, Any]]:
    dataset = PairTable(source.path).load()["train"] if source.path is not None else load_split(source, split)
    records = [{"formal": [record.get("text")], **record} for record in dataset.to_list()]
    if source.max_rows:
        random.Random(seed).shuffle(records)
    return [record for record in records if source.takes(record["formal"][0])]


def formal_sentences(source: RewriteSource, seed: int) -> list[str]:
    return [record["formal"][0] for record in source_records(source, "train", seed)[: source.max_rows]]


def _noised(records: Sequence[dict[str, Any]], source: RewriteSource, rules: Rules, seed: str) -> Iterator[Pair]:
    chance, noiser = random.Random(seed), Noiser(rules, seed)
    texts = [record["formal"][0] for record in records]
    if source.sift:
        texts = [sentence for text in texts for sentence in sift(text, rules, chance)]
    # Only bare sentences need formalizing: the formal side of a pair is already what a rewrite should be.
    sentences = filter(None, (formalize(text, rules) if "text" in records[0] else text for text in texts))
    for sentence in sentences:
        run_on = len(sentence.split()) < 16 and chance.random() < _RUN_ON_SHARE
        informal, formal = noiser.pair(sentence, *islice(sentences, chance.choice((1, 1, 1, 2)) if run_on else 0))
        yield Pair(informal, [formal])


def _polished(pair: Pair, rules: Rules) -> Pair | None:
    """Give a lower-cased normalisation its capitals and stop. One with a rare word may hide a name, and is left out."""
    formal = pair.formal[0]
    words = regex.findall(r"\p{L}++(?:'\p{L}++)?", formal)
    if any(
        ("'" not in word and (rules.speller.rank(word) or 0) > 6000) or not rules.speller.knows(word) for word in words
    ):
        return None
    proposals = rules.propose(formal)
    if any(proposal.source in ("slang", "informal") and not proposal.safe for proposal in proposals):
        return None
    cleaned = formalize(
        apply_rules(formal, [proposal for proposal in proposals if proposal.source != "contraction"]), rules
    )
    return Pair(pair.informal, [cleaned]) if cleaned else None


def _guarded(pair: Pair, rules: Rules, chance: random.Random) -> Pair | None:
    """The pair as the pipeline would show it to the model, or None if the pipeline would refuse its rewrite."""
    (informal, hidden), (formal, kept) = (
        mask(text, protected_spans(text, rules.protected_words))
        for text in (plain(pair.informal), plain(pair.formal[0]))
    )
    if hidden != kept or find_fault(informal, formal, rules.propose(informal), rules):
        return None
    return pair if hidden and chance.random() < _UNMASKED_SHARE else Pair(informal, [formal])


def load_pairs(source: RewriteSource, split: str, rules: Rules, seed: int = 0) -> list[Pair]:
    return _pairs(source_records(source, split, seed), source, split, rules, seed)


def _pairs(records: list[dict[str, Any]], source: RewriteSource, split: str, rules: Rules, seed: int) -> list[Pair]:
    if not source.noise and records and "informal" not in records[0]:
        raise ValueError(f"{source.name} has sentences and no pairs. Add noise: true, or use it for back_translation.")

    def prepare(number: int, part: Sequence[dict[str, Any]]) -> list[Pair | None]:
        stream = f"{seed} {number}"
        chance = random.Random(stream)
        pairs = (
            _noised(part, source, rules, stream) if source.noise else (Pair(r["informal"], r["formal"]) for r in part)
        )
        polished = (_polished(pair, rules) if source.polish else pair for pair in pairs)
        return [_guarded(pair, rules, chance) if pair and source.guarded else pair for pair in polished]

    found: list[Pair] = []
    left_out = 0
    for part in map_parts(prepare, records):
        found += filter(None, part)
        left_out += part.count(None)
        if source.max_rows and len(found) >= source.max_rows:
            break
    found = found[: source.max_rows]
    logger.info("%s: %d %s pairs, and %d left out by polish or guarded.", source.name, len(found), split, left_out)
    return found


def _origin(source: RewriteSource) -> object:
    return Path(source.path).resolve() if source.path else (source.corpus, source.config or "default")


def _hold_out(recipe: RewriteRecipe, index: int, rules: Rules) -> tuple[list[Pair], list[Pair]]:
    """One source's pairs for training and for validation."""
    source, seed = recipe.data[index], recipe.seed + index
    if list(map(_origin, recipe.data)).count(_origin(source)) == 1:
        return hold_out(load_pairs(source, "train", rules, seed), lambda pair: pair.formal[0], recipe.seed)
    # Noise hides where a pair came from, so a corpus that is listed twice holds out the same rows both times.
    whole = RewriteSource(corpus=source.corpus, config=source.config, path=source.path)
    _, rows = hold_out(source_records(whole, "train", seed), lambda record: record["formal"][0], recipe.seed)
    held, records = {record["formal"][0] for record in rows}, source_records(source, "train", seed)
    train, validation = (
        _pairs([record for record in records if (record["formal"][0] in held) == lent], source, split, rules, seed)
        for split, lent in (("train", False), ("validation", True))
    )
    return train, validation[: 1 + len(train) // 5]


def load_data(recipe: RewriteRecipe, rules: Rules) -> tuple[list[Pair], list[Pair]]:
    """Training and validation pairs. Without `validation`, some of each source are held out."""
    train: list[Pair] = []
    validation = [pair for source in recipe.validation for pair in load_pairs(source, "validation", rules, recipe.seed)]
    for index, source in enumerate(recipe.data):
        if recipe.validation:
            pairs = load_pairs(source, "train", rules, recipe.seed + index)
        else:
            pairs, held = _hold_out(recipe, index, rules)
            validation += held
        train += pairs
        # A source that has lent pairs to validation is repeated as it is: new noise would bring their sentences back.
        for turn in range(1, source.repeat):
            fresh = source.noise and recipe.validation
            train += load_pairs(source, "train", rules, recipe.seed + index + 1000 * turn) if fresh else pairs
    if not train or not validation:
        raise ValueError("There are too few pairs to train on and to validate with. Add more.")
    return train, validation
