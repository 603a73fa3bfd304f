import pytest
import torch

import stylex
from stylex.cari import decoding_cari
from stylex.cari.decoding_cari import _draft, _own_tokens, can_draft, draft_and_verify


def test_a_draft_goes_on_from_the_best_match_in_the_input():
    row = [0, 5, 6, 7, 5, 8, 9, 2]
    assert _draft(row, [2, 0, 5], 2) == [6, 7]
    assert _draft(row, [2, 0, 5, 6, 7, 5], 4) == [8, 9, 2, 2]


@pytest.mark.parametrize("drafts", ["from the input", "right", "right at times"])
def test_drafting_gives_what_greedy_generate_gives(cari_folder, monkeypatch, drafts):
    pipeline = stylex.load(cari_folder)
    model, texts = (
        pipeline.model,
        ["pls wait", "u r late for the van", "ok", "we sent the report b4 noon", "no", "hi all"],
    )
    inputs = dict(pipeline.tokenizer(texts, padding=True, return_tensors="pt"))
    with torch.inference_mode():
        # An untrained model never ends, so a token that it does write is made its end token.
        model.generation_config.eos_token_id = int(model.generate(**inputs, max_length=8)[0, -1])
        limits = [30, 30, 5, 256, 12, 20]
        rows = [pipeline.tokenizer(text, return_tensors="pt") for text in texts]
        expected = [
            model.generate(**row, max_length=limit)[0].tolist() for row, limit in zip(rows, limits, strict=True)
        ]
        answers = {tuple(row.input_ids[0].tolist()): ids for row, ids in zip(rows, expected, strict=True)}

        def known(row, output, size):
            draft = (answers[tuple(row)][len(output) :] + [7] * size)[:size]
            return [7 if drafts != "right" and (len(output) + i) % 3 == 0 else x for i, x in enumerate(draft)]

        if drafts != "from the input":
            monkeypatch.setattr(decoding_cari, "_draft", known)
        assert can_draft(model)
        assert draft_and_verify(model, pipeline.tokenizer, list(map(list, answers)), limits, [[]] * 6) == expected
    assert len({len(ids) for ids in expected}) > 2


def test_a_row_takes_rare_tokens_from_its_own_words_alone(cari_folder, monkeypatch):
    pipeline = stylex.load(cari_folder)
    model, tokenizer = pipeline.model, pipeline.tokenizer
    monkeypatch.setattr(decoding_cari, "_COMMON_TOKENS", 1)
    rows = tokenizer(["pls wait", "we sent the report b4 noon"])["input_ids"]
    with torch.inference_mode():
        outputs = draft_and_verify(model, tokenizer, rows, [12, 12], [[], []])
        for row, output in zip(rows, outputs, strict=True):
            others = sorted(set(range(model.config.decoder.vocab_size)) - set(_own_tokens(tokenizer, row)))
            assert output == model.generate(torch.tensor([row]), max_length=12, suppress_tokens=others)[0].tolist()
        assert outputs[0] != model.generate(torch.tensor(rows[:1]), max_length=12)[0].tolist()
    own = set(_own_tokens(tokenizer, rows[1]))
    assert own >= set(tokenizer(text_target="Report NOON reporting")["input_ids"])


@pytest.mark.parametrize("setting", [{"num_beams": 2}, {"repetition_penalty": 1.2}])
def test_other_ways_of_decoding_go_through_generate(cari_folder, setting):
    pipeline = stylex.load(cari_folder)
    pipeline.model.generation_config.update(**setting)
    assert not can_draft(pipeline.model)
    assert pipeline("pls wait")["rewrite"] == "Please wait."
