"""The `formality-rewrite` pipeline: a document in, its formal rewrite and the edits out."""

from typing import Any, NamedTuple

import regex

from .common_cari import TextPipeline, looks_english, token_batches, warning
from .decoding_cari import can_draft, draft_and_verify
from .document_cari import find_edits, plain, split_sentences
from .guards_cari import FAULTS, find_fault
from .repair_cari import repairs
from .rules_cari import Proposal, apply_rules, only_fillers, replace_spans
from .spans_cari import mask

_TOKENS, _DRAFT_TOKENS, _GPU_TOKENS = 2048, 6144, 16384  # Of one batch's padded input.
_MAX_PLACEHOLDERS = 99
_REPAIRABLE = ("lost_word", "new_word", "lost_ending")
_IMPERATIVE = regex.compile(
    r"(?i)(?:tell|ask|give|send|call|try|take|make|stop|look|check|go|come|use|buy|bring|leave)\b"
)


_Input = tuple[str, list[Proposal]]


class _Sentence(NamedTuple):
    start: int
    end: int
    masked: str
    hidden: dict[str, str]
    source: str  # What the model reads: masked, plain, and with the user's own rules applied.
    proposals: list[Proposal]
    route: str  # "model", "rules", "too_long" or "not_english"


class _Verdict(NamedTuple):
    output: str
    fault: tuple[str, str] | None


class FormalityRewritePipeline(TextPipeline):
    """Rewrites informal English as formal English, sentence by sentence.

    A result holds `text`, `rewrite`, `edits` (`start`, `end`, `before` and `after`) and `warnings`.
    """

    _task, _auto_model = "formality-rewrite", "AutoModelForSeq2SeqLM"
    _buffer_texts = 256
    _buffer_chars = 30_000

    def preprocess(self, texts: list[str]) -> list[tuple[str, list[_Sentence]]]:  # type: ignore[override]
        words = self.tokenizer._rules.protected_words
        return [(text, [self._prepare(text, *sentence) for sentence in split_sentences(text, words)]) for text in texts]

    def _prepare(self, text: str, start: int, end: int, spans: list[Any], title: bool) -> _Sentence:
        rules = self.tokenizer._rules
        if len(spans) > _MAX_PLACEHOLDERS or end - start > 20 * self.tokenizer.model_max_length:
            return _Sentence(start, end, "", {}, "", [], "too_long")
        masked, hidden = mask(text[start:end], spans)
        source = plain(masked)
        if not looks_english(regex.findall(r"[\p{L}'’]++", source)):
            return _Sentence(start, end, masked, hidden, source, [], "not_english")
        proposals = rules.propose(source)
        # A user's rule with one alternative is an order: its result is put in, and then protected.
        if orders := [proposal for proposal in proposals if proposal.source == "user" and proposal.safe]:
            for index, order in enumerate(orders):
                formal = order.alternatives[0]
                if formal:
                    placeholder = f"[{len(hidden) + 1}]"
                    first = not replace_spans(source[: order.start], orders[:index]).strip()
                    opening = first and not title and formal.split()[0].islower()
                    hidden[placeholder] = formal[0].upper() + formal[1:] if opening else formal
                    orders[index] = order._replace(alternatives=(placeholder,))
            source = replace_spans(source, orders)
            proposals = rules.propose(source)
        # The model would delete a sentence of nothing but fillers, which the rules leave.
        fillers = only_fillers(source, [x for x in proposals if x.safe])
        return _Sentence(start, end, masked, hidden, source, proposals, "rules" if title or fillers else "model")

    def _forward(self, documents: Any, batch_size: int | None = None) -> Any:  # type: ignore[override]
        """The documents, and the verdict on each distinct sentence that fits into the model."""
        sentences = {s.source: s for _, found in documents for s in found if s.route == "model"}
        verdicts = self._try({source: (source, s.proposals) for source, s in sentences.items()}, sentences, batch_size)
        # The messier a sentence, the more the model invents. So where it failed, it reads the safe rules' rewrite.
        tidied = {x: apply_rules(x, sentences[x].proposals) for x, verdict in verdicts.items() if verdict.fault}
        again = {
            source: (text, self.tokenizer._rules.propose(text)) for source, text in tidied.items() if text != source
        }
        second = self._try(again, sentences, batch_size)
        return documents, verdicts | {source: verdict for source, verdict in second.items() if not verdict.fault}

    def _try(
        self, inputs: dict[str, _Input], sentences: dict[str, _Sentence], batch_size: int | None
    ) -> dict[str, _Verdict]:
        """For each sentence's source, the verdict on what the model makes of its input."""
        encoded = {source: self.tokenizer._input_ids(*found) for source, found in inputs.items()}
        limit = min(self.tokenizer.model_max_length, self.model.config.encoder.max_position_embeddings)
        waiting = [source for source, ids in encoded.items() if len(ids) <= limit]
        verdicts: dict[str, _Verdict] = {}
        max_tokens = _GPU_TOKENS if self.device.type != "cpu" else _DRAFT_TOKENS if can_draft(self.model) else _TOKENS
        max_rows = batch_size or max_tokens // 32  # Even a short row needs room for its output.
        for batch in token_batches([len(encoded[source]) for source in waiting], max_tokens, max_rows):
            chosen = [sentences[waiting[index]] for index in batch]
            outputs = self._generate(chosen, [encoded[sentence.source] for sentence in chosen])
            verdicts |= {s.source: self._judge(s, output) for s, output in zip(chosen, outputs, strict=True)}
        return verdicts

    def _generate(self, sentences: list[_Sentence], rows: list[list[int]]) -> list[str | None]:
        """The output of each row. None is one that overran the row's own limit, whatever its batch."""
        positions = self.model.config.decoder.max_position_embeddings
        limits = [min(positions, row.index(self.tokenizer.sep_token_id) * 3 // 2 + 24) for row in rows]
        if can_draft(self.model):
            texts = [apply_rules(s.source, s.proposals, safe_only=False) for s in sentences]
            guesses = self.tokenizer(text_target=texts)["input_ids"]
            generated = draft_and_verify(self.model, self.tokenizer, rows, limits, guesses)
        else:
            inputs = self.tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(self.device)
            generated = self.model.generate(**inputs, max_length=max(limits), do_sample=False).tolist()
        return [
            self.tokenizer.decode(ids, skip_special_tokens=True)
            if self.tokenizer.sep_token_id in ids[1:limit]
            else None
            for ids, limit in zip(generated, limits, strict=True)
        ]

    def _judge(self, sentence: _Sentence, output: str | None) -> _Verdict:
        if output is None:
            return _Verdict("", ("lost_ending", ""))
        source, proposals, rules = sentence.source, sentence.proposals, self.tokenizer._rules
        output = _keep_imperative(source, _keep_ending(source, plain(output)))
        fault = find_fault(source, output, proposals, rules)
        for repaired in repairs(source, output, proposals) if fault and fault[0] in _REPAIRABLE else ():
            if find_fault(source, repaired, proposals, rules) is None:
                output, fault = repaired, None
                break
        return _Verdict(source, None) if _only_gains_commas(source, output) else _Verdict(output, fault)

    def postprocess(self, scored: Any) -> list[dict[str, Any]]:  # type: ignore[override]
        documents, verdicts = scored
        return [_result(text, sentences, verdicts) for text, sentences in documents]


def _result(text: str, sentences: list[_Sentence], verdicts: dict[str, _Verdict]) -> dict[str, Any]:
    edits, warnings = [], []
    for sentence in sentences:
        rewrite, code, message = _choose(sentence, verdicts)
        if rewrite is not None:
            edits += find_edits(sentence.masked, rewrite, sentence.hidden, sentence.start)
        if code:
            warnings.append(warning(code, message, sentence.start, sentence.end))
    parts, position = [], 0
    for edit in edits:
        parts += [text[position : edit["start"]], edit["after"]]
        position = edit["end"]
    return {"text": text, "rewrite": "".join([*parts, text[position:]]), "edits": edits, "warnings": warnings}


def _choose(sentence: _Sentence, verdicts: dict[str, _Verdict]) -> tuple[str | None, str, str]:
    """The masked rewrite, or None to leave the sentence, and a warning's code and message if there is one."""
    source, proposals = sentence.source, sentence.proposals
    if sentence.route == "not_english":
        return None, "not_english", "This sentence does not look like English, so it was left as it is."
    if sentence.route == "too_long":
        return None, "too_long", "This sentence is too long for the model, so it was left as it is."
    if sentence.route == "rules":
        return apply_rules(source, proposals, finish=False), "", ""
    if source not in verdicts:
        message = "This sentence is too long for the model, so only the safe rules were applied."
        return apply_rules(source, proposals), "too_long", message
    output, fault = verdicts[source]
    if fault is None:
        return output, "", ""
    code, word = fault
    message = (
        f"The model's rewrite {FAULTS[code]}{f' ({word!r})' if word else ''}, so only the safe rules were applied."
    )
    return apply_rules(source, proposals), code, message


def _only_gains_commas(source: str, output: str) -> bool:
    """A sentence that needs no other change is formal already, and where its commas go is its writer's choice."""
    return output.replace(",", "") == source.replace(",", "") and output.count(",") >= source.count(",")


def _keep_imperative(source: str, output: str) -> str:
    """People drop "I" before a verb, but a sentence that may be an order must not become a statement."""
    verb = _IMPERATIVE.match(source)
    return output[2].upper() + output[3:] if verb and output.startswith(f"I {verb.group().lower()} ") else output


def _keep_ending(source: str, output: str) -> str:
    """A greeting, a line before a list or a piece of a long sentence keeps its comma, colon or semicolon.

    A question stays a question.
    """
    if regex.search(r"\w[,:;]$", source[-2:]) or (source.endswith("?") and "?" not in output):
        return output.rstrip(".,:;!?") + source[-1]
    return output
