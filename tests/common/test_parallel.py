"""Many texts at once: threads, streams, files and JSON Lines."""

import itertools
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from pincite import InputError, Pincite
from samples import BEES, COLLECTION, HEADLINE, RECIPE, write_rows

TEXTS = [HEADLINE, RECIPE, f"{COLLECTION}\n\n{HEADLINE}", BEES, f"{COLLECTION} " * 12]


@pytest.mark.parametrize("engine", ["with_library", "convention"])
@pytest.mark.model
def test_threads_and_streams_give_each_texts_own_result(engine, request):
    pincite = request.getfixturevalue(engine)
    expected = [pincite.analyze(text) for text in TEXTS]
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(pincite.analyze, TEXTS * 3)) == expected * 3
    assert list(pincite.map(pincite.analyze, TEXTS)) == expected


def test_the_number_of_threads_changes_no_result(alone):
    assert Pincite.load(library=False, threads=1).suggest(TEXTS) == alone.suggest(TEXTS)
    with pytest.raises(InputError, match="threads"):
        Pincite.load(threads=0)


def test_a_stream_reads_only_a_little_ahead_and_raises_in_order(alone):
    numbers = itertools.count()
    assert list(itertools.islice(alone.map(str, numbers), 3)) == ["0", "1", "2"]
    assert next(numbers) < 50
    results = alone.map(alone.analyze, [HEADLINE, "", RECIPE])
    assert not next(results).abstained
    with pytest.raises(InputError, match="empty"):
        next(results)


def test_many_files_and_rows_each_get_a_line_and_a_bad_one_stops_nothing(cli, alone, tmp_path):
    (tmp_path / "a.txt").write_text(HEADLINE, "utf-8")
    rows = write_rows(tmp_path / "rows.jsonl", [{"id": 7, "text": COLLECTION}, {"words": RECIPE}, {"text": RECIPE}])
    result = cli("analyze", tmp_path / "a.txt", tmp_path / "missing.jsonl", rows, "--json")
    lines = [json.loads(line) for line in result.out.splitlines()]
    assert [(line["line"], line["id"], "error" in line) for line in lines] == [
        (None, None, False),
        (None, None, True),
        (1, 7, False),
        (2, None, True),
        (3, None, False),
    ]
    assert lines[2] == {"source": str(rows), "line": 1, "id": 7} | alone.analyze(COLLECTION).to_dict()
    assert (result.code, "rows.jsonl, line 2: field 'text'" in result.err, RECIPE[:20] in result.err) == (
        2,
        True,
        False,
    )


def test_many_texts_are_headed_for_reading_and_take_no_report(cli, alone, tmp_path):
    rows = write_rows(tmp_path / "rows.jsonl", [{"id": "[b]\x1b[2J", "text": HEADLINE}, {"text": RECIPE}])
    result = cli("analyze", rows)
    assert (result.code, "line 1 ([b]" in result.out, "line 2" in result.out, "\x1b" in result.out) == (0, 1, 1, 0)
    assert "one text" in cli("analyze", rows, "-o", tmp_path / "report.html").err


def test_a_line_on_standard_input_is_answered_before_the_next_is_sent(alone):
    command = [sys.executable, "-m", "pincite_tui", "analyze", "--jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:
        pool = ThreadPoolExecutor(1)
        try:
            for text, abstained in ((HEADLINE, False), (RECIPE, True)):
                print(json.dumps({"text": text}), file=child.stdin, flush=True)
                assert json.loads(pool.submit(child.stdout.readline).result(120))["abstained"] == abstained
        finally:
            child.stdin.close()
    assert child.returncode == 0
