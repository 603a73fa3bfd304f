import os
import subprocess
import sys
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import pytest
from table_helpers import STYLES, assert_complete, rewrite, run, save


def test_resume_redoes_only_the_rest_and_shows_the_observer_all(source, out, unfinished):
    sent, seen = [], []
    summary = run(
        source,
        out,
        lambda texts: rewrite(sent.append(text) or text for text in texts),
        resume=True,
        observer=lambda row, result: seen.append((row.text("id"), result["status"])),
    )
    assert (summary.done, summary.blank, summary.resumed, len(sent)) == (980, 20, 512, 468)
    assert seen == [(str(n), "blank" if n % 50 == 7 else "done") for n in range(1000)]
    assert_complete(out)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"resume": False}, "Add --resume"),
        ({"fingerprint": {"model": "b"}}, "the model changed from 'a' to 'b'"),
        ({"max_chars": 5}, "the max_chars changed from 200000 to 5"),
        ({"opening": {"column": "id"}}, "the column changed"),
        ({"opening": {"limit": 5}}, "the limit changed"),
        ({"styles": STYLES}, "the styles changed"),
    ],
)
def test_resume_refuses_another_run(source, out, unfinished, options, cause):
    with pytest.raises(ValueError, match=cause):
        run(source, out, **{"resume": True, **options})
    assert run(source, out, resume=True).resumed == 512


def test_resume_refuses_a_changed_input(source, out, unfinished):
    source.write_bytes(source.read_bytes().replace(b"text 999", b"text 000"))
    with pytest.raises(ValueError, match="the input changed"):
        run(source, out, resume=True)


def test_resume_refuses_a_newer_format(source, out, unfinished):
    (unfinished / "run.json").write_text('{"format_version": 2}')
    with pytest.raises(ValueError, match="format_version 2"):
        run(source, out, resume=True)


def test_a_damaged_part_is_redone(source, out, unfinished):
    (unfinished / "000001.jsonl.gz").write_bytes((unfinished / "000001.jsonl.gz").read_bytes()[:50])
    with pytest.raises(ValueError, match=r"damaged. Run again with --resume"):
        run(source, out, resume=True)
    run(source, out, resume=True)
    assert_complete(out)


def test_an_input_that_changes_during_the_run(source, out):
    def process(texts):
        yield from rewrite(texts)
        source.write_bytes(source.read_bytes().replace(b"999,", b"000,"))

    with pytest.raises(ValueError, match="changed during the run"):
        run(source, out, process)
    assert not out.exists()


CHILD = """
import sys
from stylex.files import open_table, process_table

def process(texts):
    for text in texts:
        if text == sys.argv[3]:
            print("stuck", flush=True)
            sys.stdin.read()
        yield {"text": text, "rewrite": text.upper(), "edits": [], "warnings": []}

if sys.argv[3] == "small disk":
    import resource
    resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))
try:
    with open_table(sys.argv[1]) as table:
        process_table(table, sys.argv[2], process, styles=None, fingerprint={"model": "a"})
except OSError as error:
    print(error)
"""


def test_a_killed_run_resumes(source, out):
    out.write_text("older")
    command = [sys.executable, "-c", CHILD, source, out, "text 700"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        assert child.stdout.readline() == "stuck\n"
        with pytest.raises(ValueError, match="Another run"):
            run(source, out, resume=True)
        child.kill()
    assert out.read_text() == "older"
    assert run(source, out, resume=True).resumed == 512
    assert_complete(out)


@pytest.mark.skipif(os.name != "posix", reason="needs a limit on the size of files")
@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".parquet", ".jsonl"])
def test_a_full_disk_loses_nothing(source, suffix):
    out = source.with_name(f"out{suffix}")
    child = subprocess.run(
        [sys.executable, "-B", "-c", CHILD, source, out, "small disk"], capture_output=True, text=True
    )
    assert child.stdout.endswith("Free some space, and run again with --resume.\n")
    assert "Traceback" not in child.stderr
    assert not out.exists()
    assert run(source, out, resume=True).resumed == 980


@pytest.mark.parametrize("world_size", [2, 5])
@pytest.mark.parametrize("resume", [False, True])
def test_ranks_share_a_file_and_keep_its_order(request, source, out, world_size, resume):
    if resume:
        request.getfixturevalue("unfinished")
    barrier = threading.Barrier(world_size, timeout=120)
    sent = [[] for _ in range(world_size)]

    def work(rank):
        def process(texts):
            return rewrite(sent[rank].append(text) or text for text in texts)

        return run(source, out, process, resume=resume, rank=rank, world_size=world_size, barrier=barrier.wait)

    with ThreadPoolExecutor(world_size) as pool:
        summary, *others = pool.map(work, range(world_size))
    assert (summary.done, others) == (980, [None] * (world_size - 1))
    assert max(map(len, sent)) < sum(map(len, sent)) == (468 if resume else 980)
    assert_complete(out)


def test_memory_is_flat(tmp_path, out):
    peaks = []
    for count in (600, 3000):
        source = save(tmp_path / "in.csv", [["text"], *([f"{n} " + "x" * 2000] for n in range(count))])
        tracemalloc.start()
        run(source, out)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.1 * peaks[0]
