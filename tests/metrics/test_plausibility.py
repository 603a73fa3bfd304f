import itertools
import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import pearsonr
from sklearn.metrics import average_precision_score, f1_score

from stylex.metrics.plausibility.plausibility import Plausibility

GOOD = {"predictions": [[3, 0, 1], [2, 0]], "references": [[1, 0, 1], [0, 0]]}


@pytest.fixture(scope="module")
def compute():
    return Plausibility(keep_in_memory=True).compute


def test_a_case_worked_out_on_paper(compute):
    # Covariance 1.6 over sqrt(6.8 * 1.2). The marked words rank first and third. k = round(0.75) finds one of the two.
    result = compute(**GOOD, words=[["Vile", "a", "b"], ["c", "grim"]], lexicon={"vile\n", "grim"})
    assert result == pytest.approx(
        {"pearson": 1.6 / 8.16**0.5, "average_precision": (1 + 2 / 3) / 2, "top_k_f1": 2 / 3, "lexicon_overlap": 0.5}
    )
    assert {type(value) for value in result.values()} == {float}
    assert compute(**GOOD, k=99)["top_k_f1"] == pytest.approx(0.8)


def test_signed_and_tied_scores_agree_with_scipy_and_scikit_learn(compute):
    random = np.random.default_rng(0)
    human = [random.integers(-2, 4, size) / 3 for size in random.integers(1, 20, 50)]
    scores = [(text + random.normal(size=len(text))).round(1) for text in human]
    result = compute(predictions=scores, references=human)
    flat, flat_human = np.concatenate(scores), np.concatenate(human)
    assert result["pearson"] == pytest.approx(pearsonr(flat, flat_human).statistic)
    assert result["average_precision"] == pytest.approx(average_precision_score(flat_human > 0, flat))
    assert result == compute(predictions=scores, references=human, k=round(0.3 * len(flat) / 50))
    assert result == pytest.approx(compute(predictions=[text * 1e-200 for text in scores], references=human))


def test_a_tie_at_the_cut_gives_the_mean_over_every_way_to_break_it(compute):
    marked, words = [0, 1, 0, 0, 1, 1], list("abcdef")
    tops = [{0, *pair} for pair in itertools.combinations(range(1, 5), 2)]
    result = compute(predictions=[[1, 0, 0, 0, 0, -2]], references=[marked], words=[words], lexicon=list("bcf"), k=3)
    assert result["top_k_f1"] == pytest.approx(
        np.mean([f1_score(marked, [i in top for i in range(6)]) for top in tops])
    )
    assert result["lexicon_overlap"] == pytest.approx(np.mean([bool(top & {1, 2, 5}) for top in tops]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"predictions": [], "references": []}, "predictions is empty"),
        ({"predictions": [[3, 0, 1], []]}, "predictions[1] is empty"),
        ({"references": None}, "references must be a list, not NoneType"),
        ({"references": [[1, 0, 1]]}, "references has length 1, but predictions has length 2"),
        ({"references": [[1, 0], [1, 0, 0]]}, "references[0] has length 2, but predictions[0] has length 3"),
        ({"predictions": [0.1, 0.2]}, "predictions[0] must be a list, not float"),
        ({"predictions": [[3, 0, 1], [2, "0"]]}, "predictions[1][1] must be a number, not str"),
        ({"references": [[1, None, 1], [0, 0]]}, "references[0][1] must be a number, not NoneType"),
        ({"predictions": [[3, 0, np.nan], [2, 0]]}, "predictions[0][2] must be a finite number, not nan"),
        ({"predictions": [[0.1] * 3, [0.1] * 2]}, "predictions is constant"),
        ({"references": [[0] * 3, [0] * 2]}, "references is constant"),
        ({"references": [[0, -1, 0], [0, 0]]}, "references marks no word"),
        ({"k": 0}, "k must be a whole number"),
        ({"k": 0.3}, "k must be a whole number"),
        ({"lexicon": ["a"]}, "needs both words and lexicon"),
        ({"words": [list("abc"), list("de")], "lexicon": "words.txt"}, "lexicon must be a list, not str"),
        ({"words": [list("abc"), list("de")], "lexicon": pd.DataFrame({"word": ["a"]})}, "lexicon is a table"),
        ({"words": [list("abc"), list("de")], "lexicon": set()}, "lexicon is empty"),
        ({"words": [list("abc"), ["d"]], "lexicon": ["a"]}, "words[1] has length 1, but predictions[1]"),
    ],
)
def test_bad_input_is_named(compute, change, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        compute(**GOOD | change)
