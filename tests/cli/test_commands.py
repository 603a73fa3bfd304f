import csv
import io
import json
import subprocess

import pytest

import stylex
from stylex.cli.main import main

NASTY = "[bold]a[/] \x1b[31m b \x9b <b>c</b> 🙂"


@pytest.fixture
def run(capsys, stylex_folder, cari_folder):
    def call(command, *arguments):
        model = {"explain": ["--model", str(stylex_folder)], "rewrite": ["--model", str(cari_folder)]}.get(command, [])
        main([command, *model, *map(str, arguments)])
        return capsys.readouterr()

    return call


def test_json_gives_one_result_a_line(run, stylex_folder):
    lines = run("explain", "a\nb", "--json", NASTY).out.splitlines()
    assert [json.loads(line) for line in lines] == stylex.load(stylex_folder)(["a\nb", NASTY])
    assert "\x9b" not in lines[1]


def test_piped_output_is_plain_and_shows_text_literally(run):
    lines = run("explain", NASTY, "--styles", "Joy,anger").out.splitlines()
    assert lines[0] == "[bold]a[/] \\x1b[31m b \\x9b <b>c</b> 🙂"
    assert [line.split()[0] for line in lines[1:]] == ["joy", "anger"]


def test_a_terminal_gets_a_coloured_diff(run, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    before, after = run("rewrite", "Send it tmrw [red].").out.splitlines()
    assert before == "- Send it \x1b[9;31mtmrw\x1b[0m [red]."
    assert after == "+ Send it \x1b[1;32mtomorrow\x1b[0m [red]."


def test_piped_lines_are_rewritten_and_warnings_go_to_standard_error(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"pls wait\nsend it tmrw\n")))
    output = run("rewrite")
    assert output.out == "Please wait.\nSend it tomorrow.\n"
    assert output.err.count("only the safe rules") == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["explain", "a", "--styles", "envy"], "no style 'envy'. Choose from politeness"),
        (["explain", "abc", "--max-chars", "2"], "raise max_chars"),
        (["explain", "a", "--resume"], "Add --input"),
        (["explain", "--input", "a.csv"], "Add --output"),
        (["explain", "a", "--colour"], "unrecognized arguments: --colour"),
        (["rewrite", "a", "--rules", "missing.csv"], "missing.csv does not exist"),
        (["export", "stylex-base", "."], "not an empty folder"),
    ],
)
def test_a_mistake_exits_2_with_one_line(run, capsys, arguments, message):
    with pytest.raises(SystemExit) as exit_info:
        run(*arguments)
    output = capsys.readouterr()
    assert (exit_info.value.code, output.out, len(output.err.splitlines())) == (2, "", 1)
    assert message in output.err


def test_the_wrong_kind_of_model_names_the_other_command(run, capsys, cari_folder):
    with pytest.raises(SystemExit):
        run("explain", "a", "--model", cari_folder)
    assert "stylex rewrite" in capsys.readouterr().err


def test_a_table_gets_columns_and_a_report(run, write_csv, tmp_path):
    source = write_csv(
        "in.csv", [("id", "team", "text"), ("007", "red", "lovely"), ("008", "blue", " "), ("009", "blue", "NA")]
    )
    output, report = tmp_path / "out.csv", tmp_path / "report.html"
    summary = run(
        "explain", "--input", source, "--output", output, "--styles", "joy", "--report", report, "--by", "Team"
    ).err
    rows = list(csv.DictReader(output.read_text(encoding="utf-8-sig").splitlines()))
    assert list(rows[0]) == ["id", "team", "text", "joy", "joy_label", "joy_words", "status", "warnings"]
    assert [(row["id"], row["status"]) for row in rows] == [("007", "done"), ("008", "blank"), ("009", "done")]
    assert "2 done, 1 blank, 0 refused" in summary
    assert "blue" in report.read_text(encoding="utf-8")


def test_two_ranks_share_a_file_and_keep_its_order(two_ranks, stylex_folder, write_csv, tmp_path):
    texts = [f"text number {index}" for index in range(700)]
    source, output = write_csv("in.csv", [("text",), *zip(texts)]), tmp_path / "out.jsonl"
    launch, environment = two_ranks()
    command = [*launch, "-m", "stylex", "explain", "--model", stylex_folder, "--input", source, "--output", output]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("700 done") == 1
    found = [json.loads(line) for line in output.read_text(encoding="utf-8").splitlines()]
    assert [result["text"] for result in found] == texts
    expected = [result["styles"]["joy"]["score"] for result in stylex.load(stylex_folder)(texts)]
    assert [result["styles"]["joy"]["score"] for result in found] == pytest.approx(expected, abs=1e-4)


def test_export_saves_the_users_rules(run, cari_folder, write_csv, tmp_path):
    run(
        "export",
        cari_folder,
        tmp_path / "out",
        "--rules",
        write_csv("rules.csv", [("informal", "formal"), ("zq", "the queue")]),
    )
    assert stylex.load(tmp_path / "out")("join zq")["rewrite"] == "Join the queue."
