"""Pairs for CARI: loading a recipe's sources, noising clean sentences, and leaving out pairs that the guards reject."""

import logging
import random
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

import regex

from ..cari.document_cari import plain
from ..cari.guards_cari import find_fault
from ..cari.rules_cari import Rules, apply_rules
from ..cari.spans_cari import mask, protected_spans
from ..dataset_scripts import PairTable
from .noise import Noiser
from .rewrite_recipe import RewriteRecipe, RewriteSource
from .sources import hold_out, load_split

logger = logging.getLogger(__name__)

_RUN_ON_SHARE = 0.15
_UNMASKED_SHARE = 0.15  # So that a plain `generate`, which masks nothing, also learns to copy links and emoji.


class Pair(NamedTuple):
    informal: str
    formal: list[str]


def _records(source: RewriteSource, split: str, seed: int) -> list[dict[str, Any]]:
    dataset = PairTable(source.path).load()["train"] if source.path is not None else load_split(source, split)
    records = [{"formal": [record.get("text")], **record} for record in dataset.to_list()]
    if source.max_rows:
        random.Random(seed).shuffle(records)
    return [record for record in records if source.takes(record["formal"][0])]


def formal_sentences(source: RewriteSource, seed: int) -> list[str]:
    return [record["formal"][0] for record in _records(source, "train", seed)[: source.max_rows]]


def _noised(records: list[dict[str, Any]], noiser: Noiser, seed: int) -> Iterator[Pair]:
    chance = random.Random(seed)
    # Only bare sentences need cleaning: the formal side of a pair is already what a rewrite should be.
    sentences = filter(None, (noiser.clean(r["text"]) if "text" in r else r["formal"][0] for r in records))
    for sentence in sentences:
        run_on = len(sentence.split()) < 14 and chance.random() < _RUN_ON_SHARE
        informal, formal = noiser.pair(sentence, next(sentences, None) if run_on else None)
        yield Pair(informal, [formal])


def _polished(pair: Pair, rules: Rules, noiser: Noiser) -> Pair | None:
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
    cleaned = noiser.clean(
        apply_rules(formal, [proposal for proposal in proposals if proposal.source != "contraction"])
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
    records, noiser = _records(source, split, seed), Noiser(rules, seed)
    if not source.noise and records and "informal" not in records[0]:
        raise ValueError(f"{source.name} has sentences and no pairs. Add noise: true, or use it for back_translation.")
    pairs = _noised(records, noiser, seed) if source.noise else (Pair(r["informal"], r["formal"]) for r in records)
    chance, left_out = random.Random(seed), 0

    def usable() -> Iterator[Pair]:
        nonlocal left_out
        for pair in pairs:
            kept = _polished(pair, rules, noiser) if source.polish else pair
            if kept := _guarded(kept, rules, chance) if kept and source.guarded else kept:
                yield kept
            else:
                left_out += 1

    found = list(islice(usable(), source.max_rows))
    logger.info("%s: %d %s pairs, and %d left out by polish or guarded.", source.name, len(found), split, left_out)
    return found


def load_data(recipe: RewriteRecipe, rules: Rules) -> tuple[list[Pair], list[Pair]]:
    """Training and validation pairs. Without `validation`, some of each source are held out."""
    train: list[Pair] = []
    validation = [pair for source in recipe.validation for pair in load_pairs(source, "validation", rules, recipe.seed)]
    for index, source in enumerate(recipe.data):
        pairs = load_pairs(source, "train", rules, recipe.seed + index)
        if not recipe.validation:
            pairs, held = hold_out(pairs, lambda pair: pair.formal[0], recipe.seed)
            validation += held
        train += pairs * source.repeat
    if not train or not validation:
        raise ValueError("There are too few pairs to train on and to validate with. Add more.")
    return train, validation
