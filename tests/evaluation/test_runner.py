import json
import re
from pathlib import Path

import pytest

from stylex.cli import evaluate
from stylex.cli.main import main
from stylex.evaluation.lab import Lab
from stylex.evaluation.runner import EXPERIMENTS
from stylex.evaluation.scale import read_scale


@pytest.fixture
def run(scale_file, tmp_path):
    def run(experiment, *flags, record=None):
        main(["evaluate", experiment, "--scale", scale_file, "--folder", str(tmp_path / "lab"), *map(str, flags)])
        return record and json.loads((tmp_path / f"lab/records/{record}.json").read_text())["tables"]

    return run


def refusal(capsys, run, *arguments):
    with pytest.raises(SystemExit, match="2"):
        run(*arguments)
    return capsys.readouterr().err.splitlines()[-1]


def test_the_command_offers_every_experiment_and_both_scales_are_valid():
    assert list(EXPERIMENTS) == evaluate._EXPERIMENTS
    assert [read_scale(name).name for name in ("small", "paper")] == ["small", "paper"]


def test_every_experiment_runs_resumes_and_leaves_a_record(run, tmp_path, capsys):
    run("all")
    lab = tmp_path / "lab"
    records = {path.stem: json.loads(path.read_text()) for path in lab.glob("records/*.json")}
    assert records.keys() == EXPERIMENTS.keys()
    for record in records.values():
        assert record["seed"] == 0
        assert record["data"]
        assert record["machines"][0]["hardware"]["cores"]
    # Only "grim" is ever marked, so the lookup is perfect.
    assert records["plausibility"]["tables"]["word r"]["anger"]["lookup"] == {"value": 1, "low": 1, "high": 1}
    assert records["plausibility"]["tables"]["lexicon overlap"]["anger"]["lookup"]["value"] == 100
    assert records["injection"]["tables"]["BLEU"]["safe rules"]["own"]["value"] == 100
    assert list(records["size"]["tables"]["own"]) == ["4", "8"]
    assert list(records["window"]["tables"]["BLEU"]) == ["0", "2"]
    rewrites = [json.loads(path.read_text())["result"] for path in lab.glob("results/rewriter-*")]
    assert {(found["pairs"], len(found["outputs"]["own"])) for found in rewrites} == {(4, 5), (8, 8)}
    assert not [path for path in lab.glob("work/*") if path.is_dir()]

    results = {path: path.stat().st_mtime_ns for path in lab.glob("results/*")}
    lost = next(path for path in results if path.name.startswith("plain-anger"))
    lost.unlink()
    assert run("encoders", record="encoders") == records["encoders"]["tables"]
    assert [path for path, time in results.items() if path.stat().st_mtime_ns != time] == [lost]

    key = json.loads((lab / "study/key.json").read_text())["pages"]
    page = (lab / "study/pages/anger-1.html").read_text()
    assert not re.search("StyLEx|baseline|gradients", page)
    assert len({json.dumps(found["order"]) for found in key.values()}) == len(key) == 6
    (tmp_path / "answers").mkdir()
    for name, found in key.items():  # Two of three judges prefer StyLEx for anger, and one does for joy.
        wanted = "StyLEx" if name.startswith(("anger-1", "anger-2", "joy-3")) else "baseline"
        choices = ["AB"[methods.index(wanted)] for _, methods in found["order"]]
        (tmp_path / f"answers/{name}.json").write_text(json.dumps({"page": name, "choices": choices}))
    preference = run("study", "--answers", tmp_path / "answers", record="study-answers")["preference"]
    anger, joy = (preference[style]["texts"] for style in ("anger", "joy"))
    shares = [preference[style]["StyLEx preferred, %"]["value"] for style in ("anger", "joy", "all")]
    assert shares == pytest.approx([100, 0, 100 * anger / (anger + joy)], abs=1e-3)
    (tmp_path / "answers/short.json").write_text(json.dumps({"page": name, "choices": ["A"]}))
    assert "short.json does not hold all" in refusal(capsys, run, "study", "--answers", tmp_path / "answers")


def test_someone_elses_explanations_are_scored(run, data_dir, tmp_path, capsys, caplog):
    texts, mine = tmp_path / "texts.jsonl", tmp_path / "mine.jsonl"
    run("plausibility", "--texts", texts)
    lines = []
    for row in map(json.loads, texts.read_text().splitlines()):
        words = re.finditer(r"\w+", row["text"])
        scored = [{"start": w.start(), "end": w.end(), "scores": {"anger": int(w[0].lower() != "grim")}} for w in words]
        lines.append(json.dumps(row | {"words": scored}))
    mine.write_text("\n".join(lines))
    table = run("plausibility", "--explanations", mine, record="plausibility-mine")["word r"]
    assert list(table) == ["anger", "mean"]
    assert (table["anger"]["yours"]["value"], table["anger"]["yours − lookup"]["value"]) == (-1, -2)
    assert "lexicon overlap" in run("plausibility", "--explanations", mine, record="plausibility-mine")
    (data_dir / "nrc_emolex/nrc_en.json").unlink()
    assert list(run("plausibility", "--explanations", mine, record="plausibility-mine")) == ["word r", "ranking"]
    assert "word list is left out for anger" in caplog.text
    for first in ([], [json.dumps(json.loads(lines[0]) | {"words": None})]):
        mine.write_text("\n".join(first + lines[1:]))
        assert "lacks the text" in refusal(capsys, run, "plausibility", "--explanations", mine)


def test_someone_elses_rewrites_are_scored(run, write_csv, capsys, caplog):
    rows = [(f"Please send {n} before noon.", f"pls send {n} b4 noon") for n in range(10, 18)]
    mine = write_csv("mine.csv", [("Rewrite", "Text"), *reversed(rows)], delimiter=";")
    table = run("injection", "--rewrites", mine, record="injection-mine")["BLEU"]
    assert table["yours"]["own"]["value"] == 100 > table["no edit"]["own"]["value"]
    write_csv("mine.csv", [("rewrite", "text"), *rows, ("", rows[0][1])])
    run("injection", "--rewrites", mine)
    assert "an empty rewrite for 1 of" in caplog.text
    assert "different rewrites for 1 of" in caplog.text
    write_csv("mine.csv", [("rewrite", "text"), *rows[2:]])
    assert "lacks 2 of the texts" in refusal(capsys, run, "injection", "--rewrites", mine)


def test_a_folder_is_not_shared_between_settings(run, tmp_path, capsys):
    run("injection", "--texts", tmp_path / "texts.jsonl")
    assert "differ in seed" in refusal(capsys, run, "injection", "--seed", 1)
    assert "--rewrites is for injection" in refusal(capsys, run, "alpha", "--rewrites", "a.csv")


def test_a_folder_that_names_no_optional_key_opens(tmp_path):
    Lab(read_scale("paper"), tmp_path, 0)
    stored = json.loads((tmp_path / "lab.json").read_text())
    del stored["stylex"]["sweep"], stored["cari"]["window_share"], stored["cari"]["sweep_rows"]
    (tmp_path / "lab.json").write_text(json.dumps(stored))
    assert Lab(read_scale("paper"), tmp_path, 0).scale.cari.window_share == 1
    with pytest.raises(ValueError, match="differ in name"):
        Lab(read_scale("small"), tmp_path, 0)


def test_a_table_is_not_both_trained_and_tested_on(scale_file):
    path = Path(scale_file)
    path.write_text(path.read_text().replace("train.csv", "pairs.csv"))
    with pytest.raises(ValueError, match="would be trained and tested on"):
        read_scale(scale_file)
