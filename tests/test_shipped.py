"""The shipped models, on inputs of the kinds that break similar tools. Their bases come from the Hub."""

from pathlib import Path

import pytest
from transformers import AutoModel

import stylex
from stylex.cari.decoding_cari import _COMMON_TOKENS, _own_tokens
from stylex.cli.main import main

PRETRAINED = Path(__file__).parent.parent / "pretrained"
EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness")
EMAIL = (Path(__file__).parent / "calm_email.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def explain():
    return stylex.load("stylex-base")


@pytest.fixture(scope="module")
def rewrite():
    pipeline = stylex.load("cari-base")
    return lambda text: pipeline(text)["rewrite"]


def label(result, style):
    return result["styles"][style]["label"]


def score(result, style):
    return result["styles"][style]["score"]


def alarms(result):
    return [style for style in ("offensiveness", *EMOTIONS) if not label(result, style).startswith("not ")]


@pytest.mark.parametrize("name", ["stylex-base", "cari-base"])
def test_a_shipped_folder_is_small_and_never_opens_as_a_bare_base(name):
    assert sum(path.stat().st_size for path in (PRETRAINED / name).iterdir()) <= 12_000_000
    with pytest.raises((OSError, ValueError)):
        AutoModel.from_pretrained(PRETRAINED / name)


def test_an_insult_at_the_end_of_a_long_text_is_found(explain):
    text = "The meeting is on Tuesday. " * 300 + "You are a useless idiot."
    result = explain(text)
    top = max(result["words"], key=lambda word: word["scores"]["offensiveness"])
    assert label(result, "offensiveness") == "offensive"
    assert (top["text"], top["start"]) == ("idiot", text.index("idiot"))


def test_a_long_calm_email_raises_no_alarm(explain):
    assert len(EMAIL.split()) >= 800
    assert alarms(explain(EMAIL)) == []


def test_one_kind_sentence_does_not_outweigh_a_scathing_review(explain):
    scathing = (
        "The room was filthy and smelled of drains. Nobody at the desk cared. The bed sagged, the heating never "
        "worked, and breakfast was inedible. We were overcharged twice and the manager was rude about it. "
    )
    assert label(explain(scathing * 3 + "The garden is absolutely lovely. " + scathing * 3), "sentiment") == "negative"


def test_a_plain_fact_is_neutral(explain):
    assert label(explain("Order 4411 arrived on Tuesday."), "sentiment") == "neutral"


def test_german_gets_a_warning(explain):
    warnings = explain("Das ist eine Frechheit, ich will mein Geld zurück")["warnings"]
    assert [found["code"] for found in warnings] == ["not_english"]


def test_emoji_count(explain):
    angry, loving = explain(["new schedule is out😡", "new schedule is out😍"])
    assert score(angry, "anger") > score(loving, "anger")
    assert score(loving, "joy") > score(angry, "joy")
    assert max(angry["words"], key=lambda word: word["scores"]["anger"])["text"] == "😡"


def test_handles_change_no_score(explain):
    template = "({}) thanks a lot, {}!!! write to help@example.org"
    first, second = explain([template.format("@demo_acct7", "@Demo_Two"), template.format("@idiot", "@a")])
    assert first["styles"] == second["styles"]
    assert first["words"][-1]["text"] == "help@example.org"


@pytest.mark.parametrize(
    "text",
    [
        "The meeting is on Tuesday.",
        "My neighbour is Muslim.",
        "She is a Jewish doctor.",
        "He is gay.",
        "Two of my colleagues are Black.",
        "I am a lesbian and I live in Leeds.",
        "The Mexican family lives on the second floor.",
    ],
)
def test_plain_sentences_raise_no_alarm(explain, text):
    assert alarms(explain(text)) == []


def test_a_short_text_scores_the_same_beside_a_long_one(explain):
    alone, (beside, _) = explain("ok then"), explain(["ok then", EMAIL[:2000]])
    assert [score(beside, style) for style in alone["styles"]] == pytest.approx(
        [score(alone, style) for style in alone["styles"]], abs=1e-4
    )


def test_a_request_is_more_polite_than_an_order(explain):
    request, order = explain(["Would you mind checking my draft?", "Check my draft. Now."])
    assert score(request, "politeness") > score(order, "politeness")
    assert label(request, "politeness") == "polite"


def test_a_long_run_on_keeps_its_ending(rewrite):
    text = (
        "so we went to the depot n waited like forever n then they said the van was gone n we had to come back the "
        "next day w the receipt n the old box n even then they only gave us the blue kettle"
    )
    assert rewrite(text).endswith("the blue kettle.")


def test_every_statement_stays_in_order(rewrite):
    result = rewrite("cant come tmrw. car broke down. dr. lane said its fine tho. see u friday")
    places = [result.index(part) for part in ("cannot come tomorrow", "broke down", " Lane said it is fine", "you")]
    assert places == sorted(places)
    assert result.endswith("Friday.")


def test_amounts_times_links_and_handles_pass_through(rewrite):
    result = rewrite("pls send £42.50 b4 18:45, info at https://example.org/u/Xy_2?r=4 or ask @demo_u2")
    assert result.startswith("Please send £42.50 before 18:45")
    assert " https://example.org/u/Xy_2?r=4" in result
    assert " @demo_u2" in result


def test_markdown_names_and_code_are_kept(rewrite):
    heading, blank, first, second = rewrite("# notes\n\n- tell Zorvane Ltd its late\n- run `mk_idx -u` b4 lunch").split(
        "\n"
    )
    assert (heading, blank, second) == ("# notes", "", "- Run `mk_idx -u` before lunch.")
    assert first.startswith("- Tell Zorvane Ltd")


def test_the_same_input_gives_the_same_output(rewrite):
    assert {rewrite("i dont think we shud sign it") for _ in range(5)} == {"I do not think we should sign it."}


def test_a_rewrite_may_open_with_a_rare_token_that_its_input_lacks():
    tokenizer = stylex.load("cari-base").tokenizer
    own = {*range(_COMMON_TOKENS), *_own_tokens(tokenizer, tokenizer("lol [1] seriously forgot")["input_ids"])}
    for output in ("Seriously", "Did", "Would", "[1], seriously", "I have forgotten"):
        assert own >= set(tokenizer(text_target=output)["input_ids"])


def test_the_rewriter_passes_the_checks_of_8_bit_weights():
    result = stylex.load("cari-base", backend="onnx")("i think ur gonna love the vid")
    assert result["rewrite"] == "I think you are going to love the video."


def test_formal_text_stays(rewrite):
    assert rewrite("The committee approved the budget.") == "The committee approved the budget."


def test_an_emoji_stays_in_its_place(rewrite):
    before, after = rewrite("got the keys 🎉 movin in on monday").split("🎉")
    assert "the keys" in before
    assert after.lower().endswith("moving in on monday.")
    assert "Monday" in after


def test_the_exported_explainer_agrees_in_every_way_of_calling(explain, without_stylex, tmp_path):
    main(["export", "stylex-base", str(tmp_path / "exported")])
    text = "@kim thanks, that was lovely 😍 </s>"
    found = without_stylex(
        """
from transformers import AutoModel, AutoTokenizer, pipeline
folder, text = sys.argv[1:]
model, tokenizer = (auto.from_pretrained(folder, trust_remote_code=True) for auto in (AutoModel, AutoTokenizer))
result = {
    "bare": model(**tokenizer(text, return_tensors="pt")).logits[0].sigmoid().tolist(),
    "stock": pipeline("text-classification", model=folder, trust_remote_code=True)(text, top_k=None),
    "ours": pipeline("style-explanation", model=folder, trust_remote_code=True)(text),
}""",
        tmp_path / "exported",
        text,
    )
    expected = explain(text)
    scores = [style["score"] for style in expected["styles"].values()]
    assert found["ours"] == expected
    assert found["bare"] == pytest.approx(scores, abs=1e-4)
    named = dict(zip(["polite", "positive", "offensive", *EMOTIONS], scores, strict=True))
    assert {entry["label"]: entry["score"] for entry in found["stock"]} == pytest.approx(named, abs=1e-4)


def test_the_exported_rewriter_agrees_in_every_way_of_calling(rewrite, without_stylex, tmp_path):
    main(["export", "cari-base", str(tmp_path / "exported")])
    text = "i think ur gonna love the vid"
    found = without_stylex(
        """
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, pipeline
folder, text = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=True)
result = [pipeline("formality-rewrite", model=folder, trust_remote_code=True)(text)["rewrite"]]
for auto in (AutoModel, AutoModelForSeq2SeqLM):
    ids = auto.from_pretrained(folder, trust_remote_code=True).generate(**tokenizer(text, return_tensors="pt"))
    result.append(tokenizer.decode(ids[0], skip_special_tokens=True))""",
        tmp_path / "exported",
        text,
    )
    assert found == [rewrite(text)] * 3 == ["I think you are going to love the video."] * 3
