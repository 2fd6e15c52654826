"""The library as a file: its journal, its permissions, and what the first release left."""

import os
import shutil
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from pincite import Library, import_files
from pincite.library.lookup import look_up, search
from samples import MAJORITY, OPINIONS, PROVISIONS, provision, write_rows

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has no such modes")

LINKED = "(a) A debt\xa0[1](#523_1_target) for bees,[2](#523-1a_2_target) or\n[3](#523_3_target) (b) wasps."


@pytest.fixture
def path(tmp_path):
    path = tmp_path / "library.sqlite"
    import_files(write_rows(tmp_path / "first.jsonl", PROVISIONS), path)
    return path


def in_wal_mode(path):
    """An open connection to the library, in the mode that the first release used."""
    db = sqlite3.connect(path, isolation_level=None)
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA wal_autocheckpoint = 0")
    db.execute("SELECT count(*) FROM provisions").fetchall()
    return closing(db)


def has_wal_header(path):
    return path.read_bytes()[18:20] == b"\2\2"


def test_a_library_is_one_file_without_a_write_ahead_log(path):
    with Library(path) as library:
        assert search(library, "debt")
        assert [file.name for file in path.parent.glob("library*")] == ["library.sqlite"]
    assert not has_wal_header(path)


def test_a_library_in_wal_mode_is_read_and_leaves_that_mode_at_the_first_write_alone(path, tmp_path):
    opinions = write_rows(tmp_path / "opinions.jsonl", OPINIONS)
    with in_wal_mode(path), Library(path) as library:
        assert import_files(opinions, path).opinions == {"added": 3}
        assert library.decision("901 F.3d 101")
    assert has_wal_header(path)
    assert import_files(opinions, path).opinions == {"kept": 3}
    assert not has_wal_header(path)
    assert [file.name for file in tmp_path.glob("library*")] == ["library.sqlite"]


@posix_only
@pytest.mark.parametrize("with_log", [True, False])
def test_a_read_only_copy_in_wal_mode_opens_whole(path, tmp_path, with_log):
    share = tmp_path / "share"
    share.mkdir()
    with in_wal_mode(path) as db:
        db.execute("UPDATE provisions SET heading = 'The last change'")
        if with_log:
            shutil.copy(path, share)
            shutil.copy(f"{path}-wal", share)
    if not with_log:
        shutil.copy(path, share)
    before = {file.name: file.read_bytes() for file in share.iterdir()}
    for file in share.iterdir():
        file.chmod(0o444)
    # Permissions do not bind the superuser, but a link that leads nowhere keeps anyone from making the index.
    (share / "library.sqlite-shm").symlink_to(tmp_path / "nowhere" / "index")
    share.chmod(0o555)
    try:
        with Library(share / "library.sqlite") as library, Library(share / "library.sqlite") as second:
            library.verify()
            assert library.provision("42 U.S.C. § 1983").heading == "The last change"
            assert second.status() == library.status() == Library(path).status()
        assert {name: (share / name).read_bytes() for name in before} == before
    finally:
        share.chmod(0o755)


def test_a_reader_undoes_an_import_that_was_killed_after_it_reached_the_file(path, tmp_path):
    before = Library(path).status()
    size = path.stat().st_size
    rows = [provision(f"16 U.S.C. § {n}", "Parks", f"Park number {n} is open. " * 200) for n in range(1, 500)]
    script = (
        "import os, sys, pincite\n"
        "from pincite.library import transactions\n"
        "transactions._CACHE_KIB = transactions._KIB_BEFORE_SPILLING = 100\n"
        "pincite.import_files(sys.argv[1], sys.argv[2], lambda _, done, total: done == total and os._exit(9))"
    )
    subprocess.run([sys.executable, "-c", script, write_rows(tmp_path / "big.jsonl", rows), path], check=False)
    assert path.stat().st_size > size
    assert Library(path).status() == before
    assert path.stat().st_size == size


@posix_only
def test_a_library_is_created_private_and_becomes_so_only_for_a_firms_files(path, tmp_path):
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    path.chmod(0o664)
    import_files(write_rows(tmp_path / "opinions.jsonl", OPINIONS), path)
    assert stat.S_IMODE(path.stat().st_mode) == 0o664
    (tmp_path / "memo.txt").write_text(f"A memo. {MAJORITY}", "utf-8")
    with in_wal_mode(path):
        import_files(tmp_path / "memo.txt", path)
        assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.glob("library*")] == [0o600] * 3


@pytest.mark.parametrize("stored_by_the_first_release", [False, True])
def test_footnote_links_never_show(path, tmp_path, stored_by_the_first_release):
    row = provision("11 U.S.C. § 523", "Debts\xa0[1](#523_1_target)", LINKED)
    import_files(write_rows(tmp_path / "linked.jsonl", [row]), path)
    if stored_by_the_first_release:
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("UPDATE provisions SET heading = ?, text = ? WHERE id = ?", (row["heading"], LINKED, row["id"]))
            db.execute("UPDATE clauses SET stop = ? WHERE provision = ?", (len(LINKED), row["id"]))
    library = Library(path)
    [whole] = look_up(library, "11 USC 523")
    assert whole.title == "11 U.S.C. § 523. Debts"
    assert [words for _, words in whole.parts] == ["(a) A debt for bees, or", "(b) wasps."]
    [hit] = search(library, "wasps")
    assert hit.excerpt in library.provision(row["id"]).text


def test_the_packs_headings_have_no_footnote_link(alone):
    assert not [heading for heading in alone.pack.contents.index.headings if "_target" in heading]
