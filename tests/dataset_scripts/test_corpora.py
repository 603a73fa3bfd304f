import hashlib
import http.server
import threading
import zipfile
from functools import partial

import pytest
from sklearn.model_selection import train_test_split

from stylex import dataset_scripts as corpora
from stylex.dataset_scripts._base import Source


def write(folder, **files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def every_row(builder):
    return [row for split in builder.load().values() for row in split]


def test_hummingbird_flips_labels_keeps_neutral_rows_and_uses_the_papers_split(data_dir):
    splits = corpora.Hummingbird().load()
    number = {name: [int(text.split()[2]) for text in split["text"]] for name, split in splits.items()}
    train, test = train_test_split(range(40), train_size=0.8, random_state=23)
    assert (number["train"] + number["validation"], number["test"]) == (train, test)
    assert list(splits["test"]["anger"]) == [1 - i % 3 / 2 for i in test]
    row = splits["test"][0]
    assert [row["text"][a:b] for a, b in zip(row["word_starts"], row["word_ends"], strict=True)][::4] == [
        "Well",
        "Grim",
    ]
    assert row["offensiveness_scores"] == [0, 0, 0, 0, 0.6667]


def test_hummingbirds_split_for_one_style_drops_neutral_rows_first(data_dir):
    _, test = train_test_split([i for i in range(40) if i % 3 != 1], train_size=0.8, random_state=23)
    assert [int(text.split()[2]) for text in corpora.Hummingbird("politeness").load()["test"]["text"]] == test


def test_sst_detokenises_and_leaves_out_hummingbirds_sentences(data_dir):
    tree = "(1 (2 (2 It) (2 is)) (0 (2 n't) (3 (3 8\xa01\\/2) (2 .))))\n"
    drawn = "(0 (2 well) (0 (2 sentence) (0 (2 7) (0 (2 is) (0 grim)))))\n"
    write(data_dir / "sst", **{"train.txt": tree, "dev.txt": drawn + tree, "test.txt": tree + "(2 (2 a) (2 b))\n"})
    assert every_row(corpora.Sst()) == [{"text": "It isn't 8 1/2.", "sentiment": 0.0}] * 3
    assert list(corpora.Sst("phrases").load()["train"]["text"]) == ["It isn't 8 1/2.", "n't 8 1/2.", "8 1/2."]
    assert {"text": "It is", "sentiment": 0.5} in corpora.Sst("graded").load()["train"].to_list()


def test_davidson(data_dir, write_csv):
    rows = [(i, i % 3, f"tweet {i} &amp;\nmore") for i in range(120)]
    write_csv("data/davidson/labeled_data.csv", [("", "class", "tweet"), *rows, (0, 1, "WELL sentence 3 is grim")])
    found = {row["text"]: row["offensiveness"] for row in every_row(corpora.Davidson())}
    assert found == {f"tweet {i} &\nmore": float(i % 3 != 2) for i in range(120)}


def test_stanford_politeness_cuts_at_zero(data_dir, write_csv):
    for name in ("wikipedia", "stack-exchange"):
        rows = [(f"{name}\n{i}", 0.4 if i % 2 else -2.5) for i in range(120)]
        write_csv(f"data/stanford_politeness/{name}.annotated.csv", [("Request", "Normalized Score"), *rows])
    found = {row["text"]: row["politeness"] for row in every_row(corpora.StanfordPoliteness("stack_exchange"))}
    assert found == {f"stack-exchange\n{i}": i % 2 for i in range(120)}
    assert {row["politeness"] for row in every_row(corpora.StanfordPoliteness("graded"))} == {0.0, 0.7}


def test_semeval_takes_the_official_names(data_dir):
    text = 'ID\tTweet\tanger\tdisgust\tfear\tjoy\tlove\tsadness\r\n1\t"a\\nb &amp; c\t1\t0\t0\t0\t1\t1\r\n'
    write(data_dir / "semeval_ec", **{f"2018-E-c-En-{part}.txt": text for part in ("train", "dev", "test-gold")})
    expected = {"text": '"a\nb & c', "anger": 1, "disgust": 0, "fear": 0, "joy": 0, "sadness": 1}
    assert every_row(corpora.SemevalEc()) == [expected] * 3


def test_goemotions(data_dir):
    write(data_dir / "goemotions", **{f"{part}.tsv": '"a ""b"""\t3,14\tx\n' for part in ("train", "dev", "test")})
    assert every_row(corpora.Goemotions())[0] == {
        "text": 'a "b"',
        "anger": 0,
        "disgust": 0,
        "fear": 1,
        "joy": 0,
        "sadness": 0,
    }
    broad = every_row(corpora.Goemotions("broad"))[0]
    assert (broad["anger"], broad["fear"], broad["sentiment"]) == (0.8, 1, 0)


def test_offenseval_breaks_lines_at_line_feeds_only(data_dir):
    for part in ("train", "val", "test"):
        write(data_dir / "offenseval", **{f"{part}_text.txt": "a\u2028b \nc\n", f"{part}_labels.txt": "1\n0\n"})
    assert every_row(corpora.Offenseval())[:2] == [
        {"text": "a\u2028b", "offensiveness": 1},
        {"text": "c", "offensiveness": 0},
    ]


def test_the_cache_follows_a_changed_file(data_dir):
    for text in ("good", "fine"):
        write(data_dir / "amazon", **{"amazon_cells_labelled.txt": f"{text}\t1\n"})
        assert every_row(corpora.Amazon()) == [{"text": text, "sentiment": 1}]


def test_a_damaged_file_is_named(data_dir):
    write(data_dir / "goemotions", **{f"{part}.tsv": "a\t99\tx\n" for part in ("train", "dev", "test")})
    with pytest.raises(ValueError, match="goemotions are not in that corpus's format"):
        corpora.Goemotions().load()


@pytest.mark.parametrize(("builder", "where"), [(corpora.Enron, "Madaan"), (corpora.Gyafc, "Ask its authors")])
def test_a_corpus_that_the_user_brings_says_where_to_get_it(builder, where, tmp_path):
    for options in ({}, {"data_dir": tmp_path}):
        with pytest.raises(FileNotFoundError, match=where):
            builder(**options)


def test_enron(data_dir, write_csv):
    rows = [("a", 0.95, "test"), ("b", 0.5, "test"), ("c", 0.02, "test"), ("d", 0.99, "train")]
    write_csv("data/enron/politeness.csv", [("txt", "score", "split"), *rows])
    assert every_row(corpora.Enron()) == [{"text": "c", "politeness": 0}, {"text": "a", "politeness": 1}]


@pytest.fixture
def served(tmp_path):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_downloads_are_checked(served, tmp_path, monkeypatch):
    source = Source(f"{served}/reviews.txt", hashlib.sha256(b"good\t1\n").hexdigest())
    monkeypatch.setattr(corpora.Amazon, "_sources", {"amazon_cells_labelled.txt": source})
    with pytest.raises(OSError, match=r"Could not download.*STYLEX_DATA_DIR"):
        corpora.Amazon()
    write(tmp_path, **{"reviews.txt": "tampered\t1\n"})
    with pytest.raises(OSError, match="does not match its checksum"):
        corpora.Amazon()
    write(tmp_path, **{"reviews.txt": "good\t1\n"})
    assert every_row(corpora.Amazon()) == [{"text": "good", "sentiment": 1}]


def test_gyafc_pairs_informal_with_the_four_references(data_dir):
    files = {"train/informal": "u ok", "train/formal": "Are you well?"}
    for part in ("tune", "test"):
        files |= {f"{part}/informal": "hi", f"{part}/formal": "unaligned"}
        files |= {f"{part}/formal.ref{index}": f"Hello {index}." for index in range(4)}
    write(data_dir / "gyafc/GYAFC_Corpus/Family_Relationships", **files)
    splits = corpora.Gyafc("family_relationships").load()
    assert splits["train"][0] == {"informal": "u ok", "formal": ["Are you well?"]}
    assert splits["test"][0] == {"informal": "hi", "formal": [f"Hello {index}." for index in range(4)]}


def test_rocs_mt_keeps_even_documents(data_dir):
    for kind in ("raw", "norm"):
        write(data_dir / "rocs_mt", **{f"RoCS-MT.src.{kind}-manseg+docid.en.tsv": f'1\todd\n2\t"{kind}\n'})
    assert every_row(corpora.RocsMt()) == [{"informal": '"raw', "formal": ['"norm']}]


def test_multilexnorm_drops_tweets_whose_gold_has_a_slur(data_dir):
    text = "@a\t@a\nu\tyou\nshould\tshould\nsee\tsee\nit\tit\n!\t!\n\ntard\tretard\n\n"
    write(data_dir / "multilexnorm", **{f"{part}.norm": text for part in ("train", "dev", "test")})
    assert corpora.Multilexnorm().load()["train"].to_list() == [
        {"informal": "@a u should see it!", "formal": ["@a you should see it!"]}
    ]
    assert corpora.Multilexnorm("prose").load()["train"][0]["formal"] == ["you should see it!"]


def test_pavlick_reads_mixed_encodings_and_detokenises(data_dir):
    tokenised, mixed = "-1.5\t0\tid\tdo n't go !\n", "1\t0\tid\tcafé\n".encode() + "1\t0\tid\tit’s\n".encode("cp1252")
    write(data_dir / "pavlick_formality", answers=tokenised, email=tokenised, blog=mixed, news=mixed)
    assert [row["text"] for row in every_row(corpora.PavlickFormality())][:3] == ["don't go!", "café", "it’s"]


def test_tatoeba_gives_distinct_sentences(data_dir):
    (data_dir / "tatoeba").mkdir()
    for name, member in (("fra", "fra.txt"), ("spa", "spa-eng/spa.txt")):
        with zipfile.ZipFile(data_dir / f"tatoeba/{name}-eng.zip", "w") as archive:
            archive.writestr(member, f"Go.\tx\nGo.\ty\nSay {name}.\tz\n")
    assert [row["text"] for row in every_row(corpora.Tatoeba())] == ["Go.", "Say fra.", "Say spa."]


def test_the_written_pairs_have_their_promised_sizes_and_do_not_overlap():
    splits = corpora.WrittenFormality().load()
    assert len(splits["train"]) >= 3000
    for name in ("validation", "test"):
        ambiguous = [row for row in splits[name] if row["sense"]]
        assert (len(splits[name]), len(ambiguous)) == (250, 100)
        assert all(row["word"] in row["informal"] and row["sense"] in row["formal"][0] for row in ambiguous)
        assert not set(splits[name]["informal"]) & set(splits["train"]["informal"])
