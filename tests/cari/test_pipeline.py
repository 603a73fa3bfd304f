"""The pipeline around an untrained model, whose every output fails the guards, and around scripted outputs."""

import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import stylex
from stylex.cari.document_cari import split_sentences
from stylex.cari.rules_cari import apply_rules

SPANS = [
    "https://example.org/u/b4?r=2",
    "u@example.org",
    "@u2",
    "`u  r`",
    "£4.50",
    "18:45",
    "日本語",
    "🎉",
    "[7]",
    "{1}",
]
WORDS = "u r i dont pls lol ok the van b4 Zorvane café it’s 2 sooo n't".split()
GAPS = [" ", " ", " ", "  ", ", ", ". ", "!! ", "\n", "\r\n", "\n\n- ", "\n# ", "\t"]


@pytest.fixture(scope="module")
def rewrite(cari_folder):
    return stylex.load(cari_folder)


def script(pipeline, monkeypatch, change):
    monkeypatch.setattr(pipeline, "_generate", lambda sentences, rows: [change(found.source) for found in sentences])


def check_edits(result):
    rebuilt = result["text"]
    for edit in reversed(result["edits"]):
        assert result["text"][edit["start"] : edit["end"]] == edit["before"] != edit["after"]
        rebuilt = rebuilt[: edit["start"]] + edit["after"] + rebuilt[edit["end"] :]
    assert rebuilt == result["rewrite"]
    assert all(first["end"] <= second["start"] for first, second in itertools.pairwise(result["edits"]))


@settings(max_examples=200, deadline=None, derandomize=True, database=None)
@given(st.lists(st.tuples(st.sampled_from(WORDS * 2 + SPANS), st.sampled_from(GAPS)), max_size=40), st.integers(0, 3))
def test_edits_rebuild_the_rewrite_and_protected_spans_survive_any_model(rewrite, parts, model):
    text = "".join(word + gap for word, gap in parts)
    changes = [
        lambda source: apply_rules(source, rewrite.tokenizer._rules.propose(source), safe_only=False),
        lambda source: " ".join(reversed(source.split())),
        lambda source: source[: len(source) // 2],
        str.upper,
    ]
    with pytest.MonkeyPatch.context() as patch:
        script(rewrite, patch, changes[model])
        result = rewrite(text)
    check_edits(result)
    assert [result["rewrite"].count(span) for span in SPANS] == [text.count(span) for span in SPANS]
    assert result["rewrite"].count("\n") == text.count("\n")


@settings(max_examples=100, deadline=None, derandomize=True, database=None)
@given(st.text(max_size=80))
def test_any_text_gives_consistent_edits(rewrite, text):
    with pytest.MonkeyPatch.context() as patch:
        script(rewrite, patch, str.capitalize)
        check_edits(rewrite(text))


def test_a_failed_sentence_falls_back_with_a_warning(rewrite, monkeypatch):
    outputs = {"ur late": "You are late.", "i dont mind": "I mind."}
    script(rewrite, monkeypatch, outputs.get)
    result = rewrite("ur late\ni dont mind")
    assert result["rewrite"] == "You are late.\nI do not mind."
    assert [(found["code"], found["start"], found["end"]) for found in result["warnings"]] == [("lost_negation", 8, 19)]
    assert result["edits"][0] == {"start": 0, "end": 2, "before": "ur", "after": "You are"}


@pytest.mark.parametrize(
    ("output", "expected", "codes"),
    [
        ("Your cup is late, again.", "Your zorp is late, again.", []),
        ("Your cup is early, again.", "Your zorp is late, again.", []),
        ("Your zorp is, again.", "Ur zorp is late again.", ["lost_word"]),
        ("Your cup was early, today.", "Ur zorp is late again.", ["lost_ending"]),
    ],
)
def test_up_to_two_swapped_words_are_put_back(rewrite, monkeypatch, output, expected, codes):
    script(rewrite, monkeypatch, lambda source: output)
    result = rewrite("ur zorp is late again")
    assert (result["rewrite"], [found["code"] for found in result["warnings"]]) == (expected, codes)


@pytest.mark.parametrize(
    ("text", "output", "expected"),
    [
        ("it is an odd idea", "It is a strange idea.", "It is an odd idea."),
        ("what a big mess", "What an enormous mess.", "What a big mess."),
        ("we sat for an hour", "We sat for a week.", "We sat for an hour."),
        ("we saw the owl", "We saw a bird.", "We saw an owl."),
    ],
)
def test_a_word_that_is_put_back_gets_its_article(rewrite, monkeypatch, text, output, expected):
    script(rewrite, monkeypatch, lambda source: output)
    assert rewrite(text)["rewrite"] == expected


def test_a_closing_colon_takes_the_place_of_the_models_mark(rewrite, monkeypatch):
    script(rewrite, monkeypatch, lambda source: "Do you want these?")
    assert rewrite("do u want these:")["rewrite"] == "Do you want these:"


def test_a_sentence_that_would_only_gain_commas_stays(rewrite, monkeypatch):
    script(rewrite, monkeypatch, lambda source: "On Monday, we met.")
    assert rewrite("On Monday we met.")["edits"] == []


@pytest.mark.parametrize(("text", "expected"), [("tell him so", "Tell him so."), ("hope so", "I hope so.")])
def test_an_order_gains_no_subject(rewrite, monkeypatch, text, expected):
    script(rewrite, monkeypatch, lambda source: f"I {source}.")
    assert rewrite(text)["rewrite"] == expected


def test_markdown_keeps_its_shape(rewrite):
    kept = "---\ntitle: u\n---\n\n```sh\npls run\n```\n\n    u = 1\n\n[u]: https://example.org\n\n"
    text = kept + "## todo tmrw\n\n1. pls call\r\n  - [x] u can\n> i know 🎉\n\n| b4 | `u` |\n| -- | -- |\n"
    expected = (
        kept
        + "## todo tomorrow\n\n1. Please call.\r\n  - [x] You can.\n> I know. 🎉\n\n| before | `u` |\n| -- | -- |\n"
    )
    assert rewrite(text)["rewrite"] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- ```\n  im code\n  ```\npls wait", "- ```\n  im code\n  ```\nPlease wait."),
        ("$$\nu = 3\n$$\n<pre>\nu r\n</pre>\npls wait", "$$\nu = 3\n$$\n<pre>\nu r\n</pre>\nPlease wait."),
        ("who | when\n--|--\nkim | tmrw", "who | when\n--|--\nkim | tomorrow"),
        ("- pls wait\n\n    pls call", "- Please wait.\n\n    Please call."),
        ("pls wait\n\nKim Roe\n12 Mill Lane, Leeds", "Please wait.\n\nKim Roe\n12 Mill Lane, Leeds"),
        (f"> {'we wait ' * 8}for\n> u to call.", f"> {'we wait ' * 8}for\n> you to call."),
    ],
)
def test_each_kind_of_block(rewrite, text, expected):
    assert rewrite(text)["rewrite"] == expected


def test_a_hard_wrapped_sentence_stays_one_sentence_with_its_line_break(rewrite):
    line = "We have read the long report about the delivery vans and"
    assert rewrite(f"{line}\nthink u should call")["rewrite"] == f"{line}\nthink you should call."


def test_a_greeting_keeps_its_comma_and_a_quotation_its_words(rewrite, monkeypatch):
    script(rewrite, monkeypatch, lambda source: source.rstrip(",.").capitalize() + ".")
    assert rewrite("dear all,\nshe wrote “c u. ok” today")["rewrite"] == "Dear all,\nShe wrote “c u. ok” today."


def test_a_run_on_is_cut_where_a_clause_starts():
    text = " ".join(["we waited at the old depot and"] * 30) + " left"
    pieces = [text[sentence.start : sentence.end] for sentence in split_sentences(text)]
    assert " ".join(pieces) == text
    assert all(piece.startswith("and ") and len(piece.split()) <= 60 for piece in pieces[1:])


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("", []),
        (" \n", []),
        ("🎉 42", []),
        ("haha lol", []),
        ("das ist nicht mein problem", ["not_english"]),
        ("A" + "-" * 9000, ["too_long"]),
    ],
)
def test_what_cannot_be_rewritten_stays(rewrite, monkeypatch, text, codes):
    script(rewrite, monkeypatch, lambda source: "")
    result = rewrite(text)
    assert (result["rewrite"], result["edits"], [found["code"] for found in result["warnings"]]) == (text, [], codes)


def test_a_users_rules_are_applied_and_protect(cari_folder, write_csv):
    rules = write_csv("rules.csv", [("informal", "formal"), ("tmrw", "tmrw"), ("wh2", "the second warehouse")])
    result = stylex.load(cari_folder, rules=rules)("wh2 opens tmrw, pls tell @u")
    assert result["rewrite"] == "The second warehouse opens tmrw, please tell @u."
    check_edits(result)


def test_a_users_word_opens_with_a_capital_after_a_deleted_one(cari_folder, write_csv):
    rules = write_csv("rules.csv", [("informal", "formal"), ("meh", "-"), ("po", "purchase order")])
    assert stylex.load(cari_folder, rules=rules)("meh po is late")["rewrite"] == "Purchase order is late."


def test_half_of_a_character_passes_through(rewrite):
    assert rewrite("pls wait \ud83d")["rewrite"] == "Please wait \ud83d."


def test_after_a_fault_the_model_reads_the_safe_rules_rewrite(rewrite, monkeypatch):
    def generate(sentences, rows):
        tidy = rewrite.tokenizer.decode(rows[0], skip_special_tokens=True).startswith("Please tell ur")
        return ["Please tell your son." if tidy else "Tell."]

    monkeypatch.setattr(rewrite, "_generate", generate)
    result = rewrite("pls tell ur son")
    assert (result["rewrite"], result["warnings"]) == ("Please tell your son.", [])
