import pytest

from stylex.dataset_scripts import PairTable, StyleTable

HEADER = ("Text", "sentiment", "sentiment_words", "Anger", "anger_words")


def test_labels_and_marked_words(write_csv):
    rows = [
        ("Great view, VILE food", "0.5", "great -vile", "yes", "vile"),
        ("Dull and slow", "Negative", "dull, slow", "no", ""),
        ("So cross", "", "", "anger", ""),
    ]
    first, second, third = StyleTable(write_csv("mine.csv", [HEADER, *rows], delimiter=";")).load()["train"]
    assert (first["sentiment"], first["sentiment_scores"], first["anger_scores"]) == (0.5, [1, 0, -1, 0], [0, 0, 1, 0])
    assert (second["sentiment"], second["sentiment_scores"], second["anger_scores"]) == (0, [-1, 0, -1], [0, 0, 0])
    assert (third["sentiment"], third["anger"], third["anger_scores"]) == (None, 1, None)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("a b", "2", "", "", ""), "line 3: '2' is no label for sentiment"),
        (("a b", "1", "c", "", ""), "line 3: sentiment_words names 'c'"),
        (("", "1", "", "", ""), "line 3: the text is empty"),
        (("a b", "", "", "", ""), "line 3: the text has no label"),
    ],
)
def test_a_bad_row_is_named(write_csv, row, message):
    with pytest.raises(ValueError, match=message):
        StyleTable(write_csv("mine.csv", [HEADER, ("fine", "1", "", "0", ""), row])).load()


def test_a_table_without_a_label_column_lists_its_columns(write_csv):
    with pytest.raises(ValueError, match="its columns are text, label"):
        StyleTable(write_csv("mine.csv", [("text", "label"), ("a", "1")]), ["irony"])


def test_pairs(write_csv):
    rows = [("Informal", "Formal"), ("u ok", "Are you well?")]
    assert PairTable(write_csv("pairs.csv", rows)).load()["train"][0] == {
        "informal": "u ok",
        "formal": ["Are you well?"],
    }
    with pytest.raises(ValueError, match="line 3: one side is empty"):
        PairTable(write_csv("pairs.csv", [*rows, ("hi", "")])).load()
