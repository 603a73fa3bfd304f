import csv
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tracemalloc
from html.parser import HTMLParser
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote
from xml.etree.ElementTree import TreeBuilder

import pytest

from stylex.cli import report_groups, report_words
from stylex.cli.report import Report
from stylex.files import Row, open_table, process_table

STYLES = [
    {"name": "sentiment", "labels": ["positive", "negative"], "bipolar": True},
    {"name": "anger", "labels": ["anger", "not anger"], "bipolar": False},
]
SENTIMENT = {"lovely": 0.9, "nice": 0.5, "fine": 0.2, "meh": -0.3, "vile": -0.8}
AWKWARD = '</title><img src="/picture"><script>x</script> &amp; {{7*7}} naïve🙂 \x00\x1b[31m \u202eabc \ud83d'
SHOWN = r'</title><img src="/picture"><script>x</script> &amp; {{7*7}} naïve🙂 \x00\x1b[31m \u202eabc \ud83d'


def explain(text, sentiment=0.5, anger=0.0):
    """A word that starts with `grr` is angry."""
    words = []
    for match in re.finditer(r"\S+", text):
        scores = {"sentiment": SENTIMENT.get(match[0].lower(), 0.0), "anger": 0.7 * match[0].startswith("grr")}
        words.append({"text": match[0], "start": match.start(), "end": match.end(), "scores": scores})
    feeling = "positive" if sentiment > 0.6 else "negative" if sentiment < 0.4 else "neutral"
    styles = {
        "sentiment": {"label": feeling, "score": sentiment},
        "anger": {"label": "anger" if anger >= 0.5 else "not anger", "score": anger},
    }
    return {"text": text, "styles": styles, "words": words, "warnings": [], "status": "done"}


def add(report, text, group="a", times=1, **scores):
    for _ in range(times):
        report.add(Row("row 2", {"team": group}), explain(text, **scores))


class Parser(HTMLParser):
    def __init__(self):
        super().__init__()
        self.tree = TreeBuilder()

    def handle_starttag(self, tag, attrs):
        if tag != "meta":
            self.tree.start(tag, dict(attrs))

    def handle_endtag(self, tag):
        assert self.tree.end(tag).tag == tag

    def handle_data(self, data):
        self.tree.data(data)


def words_of(element):
    return " ".join("".join(element.itertext()).split())


def rows(parent, selector):
    return [[words_of(cell) for cell in row if words_of(cell)] for row in parent.findall(f".//table[{selector}]/tr")]


def texts(parent, tag="blockquote"):
    return [words_of(element) for element in parent.iter(tag)]


@pytest.fixture
def report():
    return Report(STYLES, by="team")


@pytest.fixture
def page(tmp_path):
    def written(report):
        report.write(tmp_path / "report.html")
        parser = Parser()
        parser.feed((tmp_path / "report.html").read_text(encoding="utf-8"))
        return parser.tree.close()

    return written


def test_observes_a_run_and_agrees_with_its_output(report, page, tmp_path):
    lines = ["lovely nice fine,a", "vile grr1 grr2 grr3 grr4 grr5 grr6,b", ",a", "x" * 99 + ",c", "plain,a", "lovely,b"]
    (tmp_path / "in.csv").write_text("\n".join(["text,team", *lines]))

    def process(batch):
        return (explain(t, 0.9 if "lovely" in t else 0.1 if "vile" in t else 0.5, 0.8 * ("grr" in t)) for t in batch)

    with open_table(tmp_path / "in.csv") as table:
        options = {"styles": STYLES, "fingerprint": 1, "max_chars": 50, "observer": report.add}
        process_table(table, tmp_path / "out.csv", process, **options)
    output = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    html = page(report)
    assert words_of(html.find(".//*[@id='rows']")) == "6 rows 4 scored 1 blank 1 refused"
    assert rows(html, "@id='shares'") == [
        ["sentiment", "50.0% positive 2 texts", "25.0% neutral 1 text", "25.0% negative 1 text"],
        ["anger", "25.0% anger 1 text"],
    ]
    assert rows(html, "@class='groups'") == [
        ["All texts", "4*", "50%", "25%", "25%"],
        ["a", "2*", "50%", "0%", "0%"],
        ["b", "2*", "50%", "50%", "50%"],
    ]
    positive, negative, anger = ([row[0] for row in rows(pole, "@class='words'")] for pole in html.iter("article"))
    listed = [output[0]["sentiment_words"], output[1]["sentiment_words"], output[1]["anger_words"]]
    assert [", ".join(words) for words in (positive, negative, anger)] == listed
    assert "score 0.100 · line 3 · b" in texts(html, "small")


def test_words_count_once_a_text_and_towards_its_label(report, page):
    add(report, "Nice nice NICE vile", times=3, sentiment=0.7)
    add(report, "lovely fine", sentiment=0.9)
    add(report, "meh lovely", times=2, sentiment=0.2)
    add(report, "lovely vile grr")
    positive, negative, anger = page(report).iter("article")
    assert rows(positive, "@class='words'") == [["nice", "3", "0.50"], ["lovely", "1", "0.90"]]
    assert rows(negative, "@class='words'") == [["meh", "2", "-0.30"]]
    assert "No text has this label." in words_of(anger)


def test_strongest_texts_of_both_poles(report, page):
    for percent in (70, 99, 5, 80, 65, 30, 90, 50, 75, 1):
        add(report, f"{percent} lovely but meh", times=2, sentiment=percent / 100)
    positive, negative, _ = page(report).iter("article")
    assert texts(positive) == [f"{percent} lovely but meh" for percent in (99, 90, 80, 75, 70)]
    assert texts(negative) == [f"{percent} lovely but meh" for percent in (1, 5, 30)]
    for pole in (positive, negative):
        marks = [(mark.text, mark.get("class"), mark.get("title")) for mark in pole.find(".//blockquote")]
        assert marks == [("lovely", "plus strong", "0.90"), ("meh", "minus", "-0.30")]


@pytest.mark.parametrize(
    ("text", "pattern"),
    [
        ("grr " + "word " * 999, r"grr( word){63} …"),
        ("word " * 999 + "grr", r"… (word ){63}grr"),
        ("word " * 999 + "grr" + " word" * 999, r"… (word ){21}grr( word){42} …"),
        ("x" * 999 + " grr" + "r" * 999, r"… gr{319} …"),
    ],
    ids=["start", "end", "middle", "long words"],
)
def test_a_long_text_is_cut_around_its_strongest_word(report, page, text, pattern):
    add(report, text, anger=0.9)
    html = page(report)
    assert re.fullmatch(pattern, texts(html)[0])
    assert f"excerpt from {len(text):,} characters" in words_of(html)


def test_a_text_without_words(report, page):
    report.add(Row("row 2", {}), explain("!" * 999, anger=0.9) | {"words": []})
    html = page(report)
    assert texts(html) == ["!" * 320 + " …"]
    assert "No word stands out" in words_of(html)


def test_only_clear_gaps_are_marked(report, page):
    for group, angry, calm in (("high", 80, 20), ("low", 20, 80), ("near", 22, 18), ("small", 20, 0), ("z", 8, 32)):
        add(report, "x", group, angry, anger=0.9)
        add(report, "x", group, calm)
    found = [f"{row[1]}: {row[-1]}" for row in rows(page(report), "@class='groups'")]
    assert found == ["300: 50%", "100: ▲ 80%", "100: ▼ 20%", "40: 55%", "20*: 100%", "40: ▼ 20%"]


def test_groups_keep_their_identity_and_natural_order(report, page):
    for group in (None, " ", "week 10", "Week 2", 10, 9.5, "-1", " 10 ", "x" * 60 + "a", "x" * 60 + "b"):
        add(report, "x", group)
    found = [" ".join(row[:2]) for row in rows(page(report), "@class='groups'")[1:]]
    assert found == ["-1 1*", "9.5 1*", "10 2*", "Week 2 1*", "week 10 1*", *["x" * 60 + "… 1*"] * 2, "(empty) 2*"]


def test_many_groups_are_pooled_and_the_page_says_so(report, page):
    for number in range(5010):
        add(report, "x", number)
    add(report, "x", 4000, times=40, anger=0.9)
    html = page(report)
    whole, *groups, rest = rows(html, "@class='groups'")
    assert (whole[1], len(groups), rest[:2]) == ("5,050", 50, ["All others", "4,960"])
    assert groups[-1] == ["4000", "41", "0%", "0%", "▲ 98%"]
    assert "pools 4,950 more groups. It also holds 10 texts" in words_of(html)


def test_frequent_words_survive_many_rare_ones(report, page, monkeypatch):
    monkeypatch.setattr(report_words, "TRACKED_WORDS", 100)
    for number in range(1000):
        add(report, f"grr{number} grrearly {'grrlate' * (number >= 900)}", anger=0.9)
    html = page(report)
    assert rows(html, "@class='words'")[:2] == [["grrearly", "1,000", "0.70"], ["grrlate", "≥100", "0.70"]]
    assert "too low, by up to 10 texts" in words_of(html)


def test_memory_and_page_stay_bounded(report, tmp_path, monkeypatch):
    monkeypatch.setattr(report_words, "TRACKED_WORDS", 50)
    monkeypatch.setattr(report_groups, "TRACKED_GROUPS", 100)
    tracemalloc.start()
    try:
        for number in range(2000):
            add(report, f"grr{number}{'r' * 5000}", f"{number}{'g' * 5000}", anger=0.5 + number / 5000)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    report.write(tmp_path / "report.html")
    assert held < 200_000
    assert (tmp_path / "report.html").stat().st_size < 60_000


def test_rare_shares_and_other_languages(page):
    report = Report(STYLES)
    add(report, "x", times=2999, sentiment=0.9)
    report.add(Row("row 2", {}), explain("nein", 0.1) | {"warnings": [{"code": "not_english"}]})
    html = page(report)
    assert rows(html, "@id='shares'")[0] == ["sentiment", ">99.9% positive 2,999 texts", "<0.1% negative 1 text"]
    assert "not in English: 1 text (<0.1%)" in words_of(html)
    assert "what people would mark for a style; they are not proof of what the model used" in words_of(html)
    assert html.find(".//*[@id='comparison']") is None


def test_nothing_scored(report, page):
    assert words_of(page(report).find(".//main")).startswith("No text was scored")


def test_users_text_stays_text(page):
    report = Report(STYLES, by="<u>\u2067", title=AWKWARD)
    report.add(Row("row 2", {"<u>\u2067": "<s>\udc00"}), explain(f"grr<s>\x07 {AWKWARD}", anger=0.9))
    html = page(report)
    assert texts(html, "title") == texts(html, "h1") == [SHOWN]
    assert texts(html) == [rf"grr<s>\x07 {SHOWN}"]
    assert rows(html, "@class='words'")[0][0] == r"grr<s>\x07"
    assert rows(html, "@class='groups'")[1][0] == r"<s>\udc00"
    assert r"By <u>\u2067" in texts(html, "h2")
    assert not {element.tag for element in html.iter()} & {"script", "img", "link", "s", "u"}


def test_needs_no_torch_and_no_utf8_locale(tmp_path):
    code = (
        "import sys; from stylex.cli.report import Report; Report([], title='\\u2603').write('report.html');"
        "assert not {'torch', 'transformers'} & set(sys.modules)"
    )
    environment = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=environment, check=True)
    assert list(tmp_path.iterdir()) == [tmp_path / "report.html"]
    assert "☃" in (tmp_path / "report.html").read_text(encoding="utf-8")


# The report runs no script, so a page around it takes the measurements.
PROBE = b"""<!doctype html><link rel="icon" href="data:,"><body onload="
const all = [...document.querySelectorAll('iframe')].map(({contentWindow: view, contentDocument: page}) => ({
  overflow: page.documentElement.scrollWidth > view.innerWidth,
  title: page.querySelector('h1').innerText,
  bars: [...page.querySelector('#shares .track').children].map(bar => bar.offsetWidth / bar.parentNode.offsetWidth),
  lines: ['.plus', '.minus'].map(kind => view.getComputedStyle(page.querySelector(kind)).borderBottomStyle),
}));
document.body.textContent = 'FOUND' + encodeURIComponent(JSON.stringify(all)) + 'FOUND';
"><iframe src="/report" width="1200"></iframe><iframe src="/report" width="380"></iframe>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="chromium is not on PATH")
def test_in_chromium(tmp_path):
    report = Report(STYLES, by="team", title=AWKWARD)
    add(report, f"lovely meh {AWKWARD}", "W" * 999, times=3, sentiment=0.9)
    add(report, "grr" + "W" * 999, AWKWARD, sentiment=0.1, anger=0.9)
    report.write(tmp_path / "report.html")
    requests = set()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            requests.add(self.path)
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            self.wfile.write(PROBE if self.path == "/" else (tmp_path / "report.html").read_bytes())

    command = [shutil.which("chromium"), "--headless", "--disable-gpu", "--disable-quic", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--dump-dom"]
    command += [f"--user-data-dir={tmp_path / 'profile'}"]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        command.append("--no-sandbox")
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            dom = subprocess.check_output([*command, f"http://127.0.0.1:{server.server_port}/"], timeout=120, text=True)
        finally:
            server.shutdown()
    expected = {"overflow": False, "title": SHOWN, "lines": ["solid", "dashed"]}
    expected["bars"] = pytest.approx([0.75, 0, 0.25], abs=0.02)
    assert json.loads(unquote(dom.split("FOUND")[-2])) == [expected, expected]
    assert requests == {"/", "/report"}
