import pytest

from stylex.evaluation.formality import FormalityScorer, fold, folded_bleu
from stylex.evaluation.rewrite_figures import chose_sense
from stylex.evaluation.style_figures import _f1
from stylex.training.style_rows import Row


def test_bleu_forgives_quotes_and_contractions_and_nothing_else():
    assert fold("I can’t say “it's Kim's”") == 'I cannot say "it is Kim\'s"'
    assert folded_bleu(["I do not think it is late."], ["I don’t think it’s late."]) == pytest.approx(100)
    assert folded_bleu(["i do not think it is late"], ["I don’t think it’s late."]) < 75


def test_a_sense_must_stand_as_often_as_in_the_reference():
    row = {"sense": "to", "formal": ["I want to go to bed."]}
    assert chose_sense("I want to go to bed.", row)
    assert not chose_sense("I want to go too bed.", row)


def test_neutral_counts_against_both_classes():
    style = {"name": "sentiment", "labels": ["positive", "negative"]}
    answers = [(1, "positive", 0.9), (1, "neutral", 0.55), (0, "negative", 0.1), (0.5, "positive", 0.9)]
    scored = [
        (Row("", {"sentiment": gold}, [], {}, None), {"styles": {"sentiment": {"label": label, "score": score}}})
        for gold, label, score in answers
    ]
    assert _f1(scored, style) == pytest.approx(
        {"present": 200 / 3, "absent": 100, "macro": 250 / 3, "present_at_half": 100}
    )


def test_the_scorer_learns_from_its_sentences():
    scorer = FormalityScorer(
        [f"Item {n} is ready." for n in range(9)] + [f"item {n} lol!!" for n in range(9)], [2] * 9 + [-2] * 9
    )
    formal, informal = scorer(["Item 12 is ready.", "item 12 lol!!"])
    assert formal > 1 > -1 > informal
