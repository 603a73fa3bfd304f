import pytest

from stylex import StylexTokenizer
from stylex.words_stylex import split_units


def words(text):
    return [text[unit.start : unit.end] for unit in split_units(text) if unit.kind != "mark"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("What a well-known café, isn’t it?", ["What", "a", "well-known", "café", "isn’t", "it"]),
        ("   ugh 👩‍👩‍👧\t\tsuch   a\r\nvile smell", ["ugh", "👩‍👩‍👧", "such", "a", "vile", "smell"]),
        ("out😡😡 🇫🇷 1️⃣", ["out", "😡", "😡", "🇫🇷", "1️⃣"]),
        ("(@a_7) mail help@example.org.", ["@a_7", "mail", "help@example.org"]),
        ("see https://example.org/a_(b)?c=1, #SoSad", ["see", "https://example.org/a_(b)?c=1", "#SoSad"]),
        ("f**king 4,411.50 at 18:45 &amp; cafe\u0301", ["f**king", "4,411.50", "at", "18:45", "cafe\u0301"]),
        ("... !!! :-)", []),
    ],
)
def test_words(text, expected):
    assert words(text) == expected


@pytest.fixture(params=["bert", "roberta", "t5"])
def tokenizer(request, bases, tmp_path):
    StylexTokenizer.from_encoder_pretrained(bases[request.param]).save_pretrained(tmp_path)
    return StylexTokenizer.from_pretrained(tmp_path)


def test_a_special_token_in_the_text_stays_text(tokenizer):
    ids = tokenizer.encode("a </s> b [SEP] c <pad> [PAD]")
    assert ids.count(tokenizer.sep_token_id) == 1
    assert tokenizer.pad_token_id not in ids


def test_cleaning_survives_a_reload_and_every_way_of_calling(tokenizer):
    expected = tokenizer.encode("@user see http")
    assert tokenizer.encode("@Demo_Two  see\nhttps://example.org/x") == expected
    assert tokenizer(["@other see www.example.org"])["input_ids"] == [expected]
    assert tokenizer.encode("out😡") != tokenizer.encode("out😍")


@pytest.mark.parametrize("tensors", [None, "pt", "np"])
def test_offsets_index_the_text_as_given(tokenizer, tensors):
    text = "  @someone   is 😡"
    offsets = tokenizer(text, return_offsets_mapping=True, return_tensors=tensors)["offset_mapping"]
    offsets = offsets[0].tolist() if tensors else offsets
    assert list(dict.fromkeys(text[start:end] for start, end in offsets if end)) == ["@someone", "is", "😡"]
