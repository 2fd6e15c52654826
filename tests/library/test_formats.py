"""Format 2's table of citations, and a library of format 1 as the released Pincite wrote it."""

import lzma
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from files import write_zip
from pincite import InputError, Library, LibraryError, import_files, remove_files
from pincite.library.lookup import look_up, search
from samples import OPINIONS, PROVISIONS, opinion, provision, uslm, uslm_section, write_rows

RELEASED = Path(__file__).parents[1] / "released" / "library1.sqlite.xz"
HARLOW = "900 F.3d 17"


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "share" / "library.sqlite"
    path.parent.mkdir()
    path.write_bytes(lzma.decompress(RELEASED.read_bytes()))
    return path


@pytest.fixture
def nothing_new(tmp_path):
    return write_rows(tmp_path / "same.jsonl", PROVISIONS)


def answers(library):
    """All that a library says, apart from its format."""
    return (
        replace(library.status(), format=0),
        search(library, "deputies"),
        [look_up(library, cited) for cited in ("15 USC 1692e(2)", "9 USC 2", "Article 8 ECHR", "901 F.3d 101")],
        library.citing(HARLOW, own_files=True),
    )


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        tables = ("provisions", "whole_titles", "opinions", "sqlite_master")
        return [db.execute(f"SELECT * FROM {table}").fetchall() for table in tables]


def test_an_import_records_who_cites_whom(tmp_path):
    text = "907 F.3d 5\n\nSee Harlow v. Tenby, 900 F. 3d 17, 19-20, 99 S. Ct. 4 (2003); 900 F.3d at 22; 12 Stat. 40."
    rows = write_rows(tmp_path / "opinions.jsonl", [*OPINIONS, opinion("907 F.3d 5", "Orr v. Day", text)])
    import_files(rows, tmp_path / "library.sqlite")
    library = Library(tmp_path / "library.sqlite")
    first, second = library.citing(HARLOW)
    assert (first.opinion.name, first.pin) == ("Quillfeather v. Marsh County", 21)
    assert (text[second.start : second.end], second.pin) == ("900 F. 3d 17, 19-20", 19)
    assert [place.pin for place in library.citing("99 S. Ct. 4")] == [None]
    assert library.citing("907 F.3d 5") == library.citing("12 Stat. 40") == library.citing("no citation") == []

    import_files(write_rows(rows, [opinion("907 F.3d 5", "Orr v. Day", "Withdrawn.")]), library.path)
    assert library.citing(HARLOW) == [first]


def test_a_firms_citations_are_given_only_on_request_and_go_with_its_file(tmp_path):
    path = tmp_path / "library.sqlite"
    (tmp_path / "memo.txt").write_text("We rely on Secret v. Client, 987 F.3d 654 (4th Cir. 2021).", "utf-8")
    import_files(tmp_path / "memo.txt", path)
    assert Library(path).citing("987 F.3d 654") == []
    assert [place.opinion.name for place in Library(path).citing("987 F.3d 654", own_files=True)] == ["memo.txt"]
    assert b"987 f3d 654" in path.read_bytes()
    remove_files("memo.txt", path)
    assert b"987 f3d 654" not in path.read_bytes()


def test_format_1_is_read_on_a_read_only_share_without_being_changed(old):
    before = old.read_bytes()
    old.chmod(0o444)
    old.parent.chmod(0o555)
    try:
        with Library(old) as library:
            status, hits, texts, citing = answers(library)
            assert library.status().format == 1
    finally:
        old.parent.chmod(0o755)
    assert (set(status.titles), status.convention_articles, status.own_files) == ({7, 9, 15, 42}, 1, 1)
    assert status.titles[9].whole_as_of == "2026-01-02"
    assert hits and all(texts)
    assert [place.pin for place in citing] == [21, None]
    assert old.read_bytes() == before


def test_the_first_write_upgrades_it_and_it_answers_as_before(old, nothing_new):
    with Library(old) as held_open:
        before = answers(held_open)
        assert import_files(nothing_new, old).provisions == {"kept": len(PROVISIONS)}
        assert held_open.status().format == 2
        assert answers(held_open) == before
        held_open.verify()


def test_an_upgraded_library_takes_newer_titles_and_other_bodies(old, tmp_path):
    title = uslm(9, "2027-01-02", uslm_section(9, 3, "Wasps", "<content>None may.</content>"))
    article = write_rows(tmp_path / "article.jsonl", [provision("P1-1", "Hives", "All may keep them.")])
    changes = import_files([write_zip(tmp_path / "code.zip", {"usc09.xml": title}), article], old)
    assert changes.provisions == {"added": 2, "removed": 1}
    status = Library(old).status()
    assert (status.titles[9].whole_as_of, status.convention_articles) == ("2027-01-02", 2)


def test_removing_a_file_upgrades_it_too(old):
    remove_files("memo.txt", old)
    library = Library(old)
    assert (library.status().format, len(library.citing(HARLOW, own_files=True))) == (2, 1)


def test_a_failed_import_leaves_format_1(old, tmp_path):
    before = dump(old)
    (tmp_path / "bad.jsonl").write_text('{"heading": "No id"}', "utf-8")
    with pytest.raises(InputError):
        import_files(tmp_path / "bad.jsonl", old)
    assert (Library(old).status().format, dump(old)) == (1, before)


def test_a_kill_during_the_upgrade_leaves_format_1_whole(old, nothing_new):
    before = dump(old)
    script = (
        "import os, sys, pincite\n"
        "from pincite.library import transactions\n"
        "transactions._CACHE_KIB = transactions._KIB_BEFORE_SPILLING = 1\n"  # so that changes reach the file
        "kill = lambda step, done, total: 'Upgrading' in step and done == total and os._exit(9)\n"
        "pincite.import_files(sys.argv[1], sys.argv[2], kill)"
    )
    assert subprocess.run([sys.executable, "-c", script, nothing_new, old], check=False).returncode == 9
    with Library(old) as library:
        library.verify()
        assert library.status().format == 1
    assert dump(old) == before


def test_a_newer_format_is_refused(old):
    with closing(sqlite3.connect(old)) as db:
        db.execute("PRAGMA user_version = 3")
    with pytest.raises(LibraryError, match="Upgrade Pincite"):
        Library(old)
