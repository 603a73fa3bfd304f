import itertools
import json
import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stylex
from stylex.common_stylex import looks_english, sentence_ends
from stylex.pipeline_stylex import StyleExplanationPipeline, _label

TEXTS = ["ok then", "Thanks, that was lovely!", "What a mess. " * 60, "", "no"]


@pytest.fixture(scope="module")
def explain(stylex_folder):
    return stylex.load(stylex_folder)


def numbers(result):
    return [found["score"] for found in result["styles"].values()] + [
        score for word in result["words"] for score in word["scores"].values()
    ]


def test_the_result_has_the_documented_shape(explain):
    result = explain("Thanks, that!")
    assert json.loads(json.dumps(result)) == result
    assert list(result) == ["text", "styles", "words", "warnings"]
    assert list(result["styles"]) == list(result["words"][0]["scores"])
    assert [(w["text"], w["start"], w["end"]) for w in result["words"]] == [("Thanks", 0, 6), ("that", 8, 12)]
    assert explain(" \n") == {"text": " \n", "styles": {}, "words": [], "warnings": []}


@pytest.mark.parametrize("container", [list, tuple, np.array, lambda texts: pd.Series(texts, index=range(9, 4, -1))])
def test_a_collection_gives_a_list_in_order(explain, container):
    results = explain(container(TEXTS))
    assert [result["text"] for result in results] == TEXTS
    assert all(type(result["text"]) is str for result in results)


def test_an_empty_list_gives_an_empty_list(explain):
    assert explain([]) == []


def test_an_endless_iterator_answers_at_once_and_reads_a_bounded_way_ahead(explain):
    counter = itertools.count()
    results = explain(f"text {number}" for number in counter)
    assert next(results)["text"] == "text 0"
    assert next(counter) == 1
    assert [result["text"] for result in itertools.islice(results, 2000)] == [f"text {n}" for n in range(2, 2002)]
    assert next(counter) < 2002 + 1024


def test_wrong_inputs_are_named(explain):
    with pytest.raises(TypeError, match="index 1 is NoneType"):
        explain(["a", None])
    for wrong in (b"a", 5, None, {"text": "a"}, pd.DataFrame({"text": ["a"]})):
        with pytest.raises(TypeError, match="Pass a string"):
            explain(wrong)
    with pytest.raises(ValueError, match=r"200,001 characters.*max_chars"):
        explain("a" * 200_001)
    with pytest.raises(TypeError, match="top_k"):
        explain("a", top_k=2)


def test_an_iterator_gives_the_results_before_a_bad_text(explain):
    results = explain(iter(["a", "b", "c", 4]))
    assert [next(results)["text"] for _ in range(3)] == ["a", "b", "c"]
    with pytest.raises(TypeError, match="index 3"):
        next(results)


def test_scores_depend_on_neither_batch_nor_thread(explain):
    together = explain(TEXTS)
    with ThreadPoolExecutor(8) as pool:
        alone = list(pool.map(explain, TEXTS * 4))
    for first, second in zip(together * 4, alone, strict=True):
        assert numbers(first) == pytest.approx(numbers(second), abs=1e-4)


def test_all_encoders_give_the_same_words(make_stylex):
    text = "What an unforgivably slapdash café, isn't it? 日本 😡"
    for encoder in ("bert", "roberta", "xlnet", "t5"):
        found = StyleExplanationPipeline(*make_stylex(encoder))(text)["words"]
        assert [word["text"] for word in found] == "What an unforgivably slapdash café isn't it 日本 😡".split()
        assert all(any(word["scores"].values()) for word in found)


def test_windows_follow_sentences_and_combine_as_documented(explain):
    sentences = [
        f"We have sent the report number {n} to your office, and we will call you about it on the next day."
        for n in "123456"
    ]
    (prepared,) = explain.preprocess([" ".join(sentences)])
    assert prepared.windows == [explain.preprocess([sentence])[0].windows[0] for sentence in sentences]
    whole, parts = explain(" ".join(sentences))["styles"], [result["styles"] for result in explain(sentences)]
    strongest = max(part["anger"]["score"] for part in parts)
    assert whole["anger"]["score"] == pytest.approx(strongest ** (1 + 0.5 * math.log(6)), abs=1e-4)
    mean = np.average([part["sentiment"]["score"] for part in parts], weights=[len(ids) for ids in prepared.windows])
    assert whole["sentiment"]["score"] == pytest.approx(mean, abs=1e-4)


@pytest.mark.parametrize("text", ["x" * 3000, "word " * 1000, "!" * 3000, "\u200b", "a\ud83d"])
def test_text_without_boundaries_is_scored_to_its_end(explain, text):
    result = explain(text)
    assert len(result["styles"]) == 8
    assert all(any(word["scores"].values()) for word in result["words"])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.text(max_size=200))
def test_words_index_the_text_and_scores_are_in_range(explain, text):
    result = explain(text)
    assert all(text[word["start"] : word["end"]] == word["text"] for word in result["words"])
    assert all(first["end"] <= second["start"] for first, second in itertools.pairwise(result["words"]))
    for word in result["words"]:
        assert all(-(name in ("politeness", "sentiment")) <= score <= 1 for name, score in word["scores"].items())


def test_neutral_lies_between_two_thresholds():
    style = {"labels": ["polite", "impolite"], "thresholds": [0.3, 0.6]}
    assert [_label(style, score) for score in (0.29, 0.3, 0.59, 0.6)] == ["impolite", "neutral", "neutral", "polite"]
    assert [_label(style | {"thresholds": [0.5]}, score) for score in (0.49, 0.5)] == ["impolite", "polite"]


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Das ist eine Frechheit ich will mein Geld zurück", False),
        ("Je ne suis pas content du tout", False),
        ("Gracias por todo muy amable", False),
        ("Это ужасно", False),
        ("We flew from Los Angeles to Las Vegas", True),
        ("naïve café décor", True),
        ("lol ok", True),
        ("He wrote 你好 on the card", True),
    ],
)
def test_the_guess_at_english(text, english):
    assert looks_english(text.split()) == english


def test_titles_and_initials_end_no_sentence():
    text = "Ask dr. Lane, e.g. today. J. Roe is in the U.S. now! So am I. Fine"
    assert [text[:end].split()[-1] for end in sentence_ends(text)] == ["today.", "now!", "I."]
