import pytest
import torch
from transformers import AutoModel, AutoModelForSeq2SeqLM, AutoTokenizer, BartForConditionalGeneration

from stylex import CariConfig, CariModel, CariTokenizer
from stylex.cari.injection_cari import inject
from stylex.cari.rules_cari import Rules
from stylex.hub.export import save_model
from stylex.hub.rules import cari_from_base

FIGURE_1 = "always, always they think I an extro, but Im a big intro actually"
FIGURE_1_TABLES = {"paper": {"extro": "extra|extrovert", "im": "I am", "intro": "introduction|introvert"}}


def test_injection_matches_figure_1():
    proposals = Rules(FIGURE_1_TABLES).propose(FIGURE_1)
    by_rules = "Always, always they think I an extra, but I am a big introduction actually."
    assert inject(FIGURE_1, proposals, "nr", 2) == [FIGURE_1]
    assert inject(FIGURE_1, proposals, "rb", 2) == [by_rules]
    assert inject(FIGURE_1, proposals, "rcat", 2) == [FIGURE_1, by_rules]
    others = ["I an extrovert, but", "a big introvert actually"]
    assert inject(FIGURE_1, proposals, "hybrid", 2) == [FIGURE_1, by_rules, *others]
    assert inject(FIGURE_1, proposals, "cari", 0) == [
        FIGURE_1,
        "extra",
        "extrovert",
        "I am",
        "introduction",
        "introvert",
    ]
    assert inject(FIGURE_1, proposals, "cari", 2) == [
        FIGURE_1,
        "I an extra, but",
        "I an extrovert, but",
        ", but I am a big",
        "a big introduction actually",
        "a big introvert actually",
    ]


@pytest.fixture(params=["bert", "bart"])
def tokenizer(request, bases, tmp_path):
    options = {"rule_tables": FIGURE_1_TABLES, "spelling_words": ""}
    CariTokenizer.from_base_pretrained(bases[request.param], **options).save_pretrained(tmp_path)
    return CariTokenizer.from_pretrained(tmp_path)


def test_every_way_of_calling_injects_except_for_targets(tokenizer):
    ids = tokenizer(FIGURE_1)["input_ids"]
    assert ids.count(tokenizer.sep_token_id) == 6
    both = tokenizer([FIGURE_1], text_target=[FIGURE_1])
    assert (
        both["input_ids"]
        == [ids]
        == [tokenizer.encode(FIGURE_1)]
        == tokenizer(FIGURE_1, return_tensors="pt").input_ids.tolist()
    )
    assert both["labels"] == [ids[: ids.index(tokenizer.sep_token_id) + 1]]


def test_plain_text_is_tokenised_as_by_the_base(bases, cari_folder):
    text = "The committee approved the café."
    assert CariTokenizer.from_pretrained(cari_folder).encode("The team met.") == AutoTokenizer.from_pretrained(
        bases["bart"]
    ).encode("The team met.")
    tokenizer = CariTokenizer.from_pretrained(cari_folder)
    assert tokenizer.decode(tokenizer(text_target=text)["input_ids"], skip_special_tokens=True) == text


def test_a_users_separator_stays_text(tokenizer):
    assert tokenizer.encode("a </s> b [SEP] c").count(tokenizer.sep_token_id) == 1


def test_overflow_drops_proposals_and_never_the_sentence(tokenizer):
    ids = tokenizer.encode(FIGURE_1)
    first, second = [index + 1 for index, token in enumerate(ids) if token == tokenizer.sep_token_id][:2]
    assert tokenizer.encode(FIGURE_1, truncation=True, max_length=second + 1) == ids[:second]
    assert tokenizer.encode(FIGURE_1, truncation=True, max_length=first) == ids[:first]
    with pytest.raises(ValueError, match="is not cut"):
        tokenizer.encode(FIGURE_1, truncation=True, max_length=first - 1)


def test_the_halves_of_bart_give_barts_logits_after_a_reload(bases, cari_folder):
    inputs = AutoTokenizer.from_pretrained(bases["bart"])(
        ["a short one", "a rather longer one"], padding=True, return_tensors="pt"
    )
    inputs = {
        "input_ids": inputs.input_ids,
        "attention_mask": inputs.attention_mask,
        "decoder_input_ids": torch.tensor([[2, 0, 9]] * 2),
    }
    expected = BartForConditionalGeneration.from_pretrained(bases["bart"])(**inputs).logits
    for auto in (AutoModel, AutoModelForSeq2SeqLM):
        model = auto.from_pretrained(cari_folder, trust_remote_code=False)
        assert isinstance(model, CariModel)
        torch.testing.assert_close(model(**inputs).logits, expected)
        assert not model.generation_config.no_repeat_ngram_size


def test_two_berts_stay_apart_and_survive_a_reload(bases, tmp_path):
    model, tokenizer = cari_from_base(bases["bert"], None, {}, {})
    with torch.no_grad():
        model.decoder.get_input_embeddings().weight += 1
    assert not torch.equal(model.decoder.get_input_embeddings().weight, model.encoder.get_input_embeddings().weight)
    save_model(tmp_path, model, tokenizer)
    torch.testing.assert_close(CariModel.from_pretrained(tmp_path).state_dict(), model.state_dict())
    assert isinstance(CariModel.from_encoder_decoder_pretrained(bases["bert"], bases["bert"]).config, CariConfig)


def test_what_does_not_fit_is_refused(bases, cari_folder):
    with pytest.raises(ValueError, match="formality-rewrite pipeline"):
        CariModel.from_pretrained(cari_folder).generate(torch.full((1, 257), 5))
    with pytest.raises(ValueError, match="starts from a BART or a BERT"):
        CariModel.from_base_pretrained(bases["t5"])
    with pytest.raises(ValueError, match="format_version 2"):
        CariConfig(format_version=2)
