import bz2
import csv
import io
import json
import lzma
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest
from hypothesis import given
from hypothesis import strategies as st

from files import run, write_docx, write_pdf, write_zip
from pincite import InputError, Library, LibraryError, import_files
from pincite.law.subdivisions import subdivisions
from pincite.library.lookup import look_up, search
from pincite.library.readers import Readers, sqlite_uri
from samples import MAJORITY, OPINIONS, PROVISIONS, caselaw_case, provision, uslm, uslm_section, write_rows

NESTED = (
    '<subsection><num value="a">(a)</num><heading> Rule.—</heading><chapeau>A keeper must—</chapeau>'
    '<paragraph><num value="1">(1)</num><content> feed the bees;<ref class="footnoteRef">1</ref>'
    '<note type="footnote">So in original.</note> and</content></paragraph>'
    '<paragraph><num value="2">(2)</num><content> count them,</content></paragraph>'
    "<continuation>every spring.</continuation></subsection>"
    '<subsection><num value="b">(b)</num><paragraph><num value="1">(1)</num><content> Wasps are exempt.</content>'
    "</paragraph></subsection><sourceCredit>(Pub. L. 1)</sourceCredit>"
    f"<notes><note><quotedContent>{uslm_section(9, 777, 'Quoted', '<content>Not law.</content>')}</quotedContent>"
    "</note></notes>"
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "library.sqlite"


def title_file(folder, created, *sections):
    file = folder / f"usc09-{created}.xml"
    file.write_text(uslm(9, created, "".join(sections)), "utf-8")
    return file


def test_importing_twice_adds_nothing_and_xz_reads_the_same(tmp_path, path):
    files = [write_rows(tmp_path / "p.jsonl", PROVISIONS), write_rows(tmp_path / "o.jsonl", OPINIONS)]
    first = import_files(files, path)
    assert (first.provisions, first.opinions) == ({"added": len(PROVISIONS)}, {"added": len(OPINIONS)})
    for file in files:
        file.with_suffix(".jsonl.xz").write_bytes(lzma.compress(b"\xef\xbb\xbf" + file.read_bytes() + b"\r\n"))
    again = import_files([file.with_suffix(".jsonl.xz") for file in files], path)
    assert (again.provisions, again.opinions) == ({"kept": len(PROVISIONS)}, {"kept": len(OPINIONS)})


@pytest.mark.parametrize(
    ("line", "cause"), [(b"{oops", "not valid JSON"), (b'{"id": "x"}', "heading"), (b'"caf\xe9"', "not UTF-8")]
)
def test_a_bad_line_is_named_and_nothing_changes(tmp_path, path, line, cause):
    import_files([write_rows(tmp_path / "first.jsonl", PROVISIONS[:1])], path)
    bad = write_rows(tmp_path / "bad.jsonl", PROVISIONS[1:3])
    bad.write_bytes(bad.read_bytes() + line)
    with pytest.raises(InputError, match=f"line 3: .*{cause}"):
        import_files([bad], path)
    assert Library(path).provision(PROVISIONS[1]["id"]) is None
    assert Library(path).provision(PROVISIONS[0]["id"])


def test_a_killed_import_changes_nothing_and_readers_go_on_meanwhile(tmp_path, path):
    import_files([write_rows(tmp_path / "first.jsonl", PROVISIONS)], path)
    before = Library(path).status()
    rows = [provision(f"16 U.S.C. § {n}", "Parks", f"Park number {n} is open. " * 1500) for n in range(1, 2501)]
    script = (
        "import sys, time, pincite\n"
        "def stall(step, done, total):\n"
        "    if done == total:\n"
        "        print(flush=True); time.sleep(120)\n"
        "pincite.import_files([sys.argv[1]], sys.argv[2], stall)"
    )
    command = [sys.executable, "-c", script, write_rows(tmp_path / "big.jsonl", rows), path]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as importer:
        try:
            importer.stdout.readline()
            assert path.with_name("library.sqlite-journal").exists()  # it has begun to write
            assert Library(path).status() == before
        finally:
            importer.kill()
    assert Library(path).status() == before
    Library(path).verify()
    assert import_files([tmp_path / "first.jsonl"], path).provisions == {"kept": len(PROVISIONS)}


def test_another_programs_file_is_left_alone(tmp_path, path):
    path.write_text("my notes " * 50, "utf-8")
    with pytest.raises(LibraryError):
        import_files([write_rows(tmp_path / "p.jsonl", PROVISIONS)], path)
    assert path.read_text("utf-8") == "my notes " * 50


@pytest.fixture
def connections(monkeypatch):
    made, connect = [], sqlite3.connect

    def recorded(*arguments, **options):
        made.append(connect(*arguments, **options))
        return made[-1]

    monkeypatch.setattr(sqlite3, "connect", recorded)
    return made


def is_closed(connection):
    try:
        connection.execute("SELECT 1")
    except sqlite3.ProgrammingError:
        return True
    return False


def test_a_library_lets_go_of_its_file_when_refused_closed_or_dropped(library_file, path, connections):
    with closing(sqlite3.connect(path)) as foreign:
        foreign.execute("CREATE TABLE notes (text)")
    with pytest.raises(LibraryError, match="not a Pincite library"):
        Library(path)
    with Library(library_file) as library:
        assert library.status() == Library(library_file).status()
    assert connections
    assert all(map(is_closed, connections))


def test_closing_waits_for_a_read_that_is_under_way(library_file):
    readers = Readers(library_file)
    with readers.borrowed() as connection:
        readers.close()
        assert not is_closed(connection)
    assert is_closed(connection)


def test_threads_read_and_close_one_library_at_once(library_file, connections):
    with Library(library_file) as library, ThreadPoolExecutor(6) as pool:

        def found(number):
            if number % 5 == 0:
                library.close()
            return search(library, "debt")

        alone = found(1)
        assert alone
        assert list(pool.map(found, range(60))) == [alone] * 60
    assert all(map(is_closed, connections))


def test_a_path_with_a_uris_own_characters_or_on_a_windows_share(tmp_path):
    path = tmp_path / "Lee & Roe #2 100%" / "bibliothèque.sqlite"
    import_files([write_rows(tmp_path / "p.jsonl", PROVISIONS)], path)
    assert Library(path).provision(PROVISIONS[0]["id"])
    assert sqlite_uri(PureWindowsPath(r"\\firm\law\my library")) == "file:////firm/law/my%20library"
    assert sqlite_uri(PureWindowsPath(r"C:\law\library")) == "file:///C:/law/library"


def test_a_locked_file_does_not_hold_back_its_folder(tmp_path, path, monkeypatch):
    def locked(file, *arguments, **options):
        if file.name == "locked.md":
            raise PermissionError(13, "Permission denied")
        return opener(file, *arguments, **options)

    (tmp_path / "firm").mkdir()
    for name in ("locked.md", "memo.md"):
        (tmp_path / "firm" / name).write_text(MAJORITY, "utf-8")
    opener = Path.open
    monkeypatch.setattr(Path, "open", locked)
    changes = import_files([tmp_path / "firm"], path)
    assert changes.opinions == {"added": 1}
    assert changes.skipped == [f"Cannot read {tmp_path / 'firm' / 'locked.md'}: Permission denied."]


def test_uslm_keeps_the_tree_and_leaves_out_notes(tmp_path, path):
    gone = (
        '<section status="repealed" identifier="/us/usc/t9/s11...13"><heading> Repealed. Pub. L. 2]</heading></section>'
    )
    file = title_file(tmp_path, "2020-01-02", uslm_section(9, "2a–1", "Bees", NESTED), gone)
    import_files([write_zip(tmp_path / "code.zip", {"usc09.xml": file.read_bytes()})], path)
    library = Library(path)
    row = library.provision("9 U.S.C. § 2a-1")
    assert (row.heading, row.as_of, row.edition) == ("Bees", "2020-01-02", "release 119-5")
    assert row.text == (
        "(a) Rule.—A keeper must—\n(1) feed the bees; and\n(2) count them,\nevery spring.\n(b)(1) Wasps are exempt."
    )
    assert [part.label for part in library.subdivisions(row.id)] == ["(a)", "(a)(1)", "(a)(2)", "(a)", "(b)", "(b)(1)"]
    assert library.provision("9 U.S.C. § 12").status == "repealed"
    assert library.provision("9 U.S.C. § 777") is None


def test_a_newer_release_replaces_the_older_in_either_order(tmp_path):
    def section(number, words):
        return uslm_section(9, number, "Bees", f"<content>{words}</content>")

    old = title_file(tmp_path, "2013-01-01", section(1, "Smoke them."), section(2, "Dropped later."))
    new = title_file(tmp_path, "2026-01-01", section(1, "Calm them."))
    for name, order in (("forward", (old, new)), ("backward", (new, old))):
        for file in order:
            import_files([file], tmp_path / name)
        library = Library(tmp_path / name)
        assert library.provision("9 U.S.C. § 1").text == "Calm them."
        assert library.provision("9 U.S.C. § 2") is None
        assert (len(search(library, "calm")), search(library, "smoke")) == (1, [])


LAUGHS = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xml", f'<!DOCTYPE u [<!ENTITY e0 "ha">{LAUGHS}]><uscDoc>&e9;</uscDoc>', "entities"),
        ("a.xml", "<html><body/></html>", "not a title of the U.S. Code"),
        ("a.xml", uslm(9, "2020-01-02", uslm_section(9, 1, "Bees", ""))[:-20], "cut off"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", '{"hello": 1}', "holds no case"),
        ("a.json", '{"casebody": {}}', "field"),
        ("a.csv", "a,b\n1,2\n", "not CourtListener"),
        ("a.zip", "not a zip", "damaged"),
        ("a.jsonl", "\n", "empty"),
        ("a.jsonl.xz", "not xz", "damaged"),
        ("a.xlsx", "x", "not in a format"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_files_are_refused_by_cause(tmp_path, path, name, content, cause):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(InputError, match=cause):
        import_files([tmp_path / name], path)


def test_archives_that_expand_too_far_are_refused(tmp_path, path):
    (tmp_path / "blank.jsonl.bz2").write_bytes(bz2.compress(b"\n" * 5_000_000))
    for file in (write_zip(tmp_path / "a.zip", {"a.xml": b" " * 60_000_000}), tmp_path / "blank.jsonl.bz2"):
        with pytest.raises(InputError, match="expands past the limit"):
            import_files([file], path)


def test_a_caselaw_volume(tmp_path, path):
    case = caselaw_case(
        7, "Lee v. Roe", "901 F.3d 101", ("majority", "One.\nTwo."), ("dissent", "No."), parallel=["5 X.2d 9"]
    )
    members = {"json/0101-01.json": json.dumps(case), "metadata/CasesMetadata.json": "[]", "html/0101-01.html": ""}
    import_files([write_zip(tmp_path / "901.zip", members)], path)
    majority, dissent = Library(path).decision("5 X. 2d 9")
    assert (majority.name, majority.citation, majority.court, majority.year) == (
        "Lee v. Roe",
        "901 F.3d 101",
        "4th Cir.",
        2011,
    )
    assert (majority.text, dissent.kind) == ("One.\n\nTwo.", "dissent")


QUOTED = 'She said "no", twice.\n\nC:\\ is a "drive"'


@pytest.mark.parametrize("dialect", [{}, {"quotechar": "`"}, {"escapechar": "\\", "doublequote": False}])
def test_courtlistener_tables_are_joined_in_any_order_and_dialect(tmp_path, path, dialect):
    tables = {
        "opinions": {"id": 5, "type": "040dissent", "plain_text": QUOTED, "html": "", "cluster_id": 8},
        "citations": {"id": 1, "volume": 901, "reporter": "F.3d", "page": 101, "type": 1, "cluster_id": 8},
        "clusters": {"id": 8, "case_name": "Lee v. Roe", "date_filed": "2011-03-04", "docket_id": 3}
        | {"precedential_status": "Unpublished"},
        "dockets": {"id": 3, "docket_number": "10-1", "court_id": "ca4"},
        "courts": {"id": "ca4", "citation_string": "4th Cir."},
    }
    (tmp_path / "bulk").mkdir()
    for name, row in tables.items():
        buffer = io.StringIO(",".join(row) + "\n")
        buffer.seek(0, 2)
        csv.writer(buffer, quoting=csv.QUOTE_ALL, **dialect).writerow(row.values())
        (tmp_path / f"bulk/{name}.csv.bz2").write_bytes(bz2.compress(buffer.getvalue().encode()))
    import_files([tmp_path / "bulk"], path)
    [found] = Library(path).decision("901 F.3d 101")
    assert (found.name, found.court, found.year, found.kind) == ("Lee v. Roe", "4th Cir.", 2011, "dissent")
    assert (found.unpublished, found.text) == (True, QUOTED)


def test_a_firms_folder_goes_in_as_documents_and_a_scan_is_reported(tmp_path, path, cli):
    folder = tmp_path / "firm"
    (folder / "old").mkdir(parents=True)
    (folder / "memo.txt").write_text(MAJORITY, "utf-8")
    (folder / "old/copy.txt").write_text(MAJORITY, "utf-8")
    (folder / "~$lock.docx").write_text("x", "utf-8")
    write_docx(folder / "old/brief.docx", f"<w:p>{run('Zebras fall under 7 U.S.C. § 99901.')}</w:p>")
    write_pdf(folder / "scan.pdf", [None])
    result = cli("library", "import", folder, "--library", path)
    assert (result.code, "scan.pdf is a scan" in result.err, "lock" in result.err) == (1, True, False)
    assert Library(path).status().own_files == 2
    [hit] = search(Library(path), "zebra")
    assert (hit.citation, "your own file" in hit.title) == ("brief.docx", True)


def test_show_gives_a_subsection_with_the_words_that_lead_to_it(library_file):
    [stored] = look_up(Library(library_file), "15 usc 1692e(2)(A)")
    assert [words[:8] for _, words in stored.parts] == ["A debt c", "(2) Miss", "(A) the "]


def test_show_finds_a_section_whose_letter_is_a_capital(tmp_path, path):
    section = uslm_section(9, "155A", "Terms", "<content>A term may be restored.</content>")
    import_files([title_file(tmp_path, "2020-01-02", section)], path)
    [stored] = look_up(Library(path), "9 U.S.C. § 155A")
    assert stored.title == "9 U.S.C. § 155A. Terms"


def test_library_commands(library_file, cli):
    def library(*arguments):
        return cli("library", *arguments, "--library", library_file)

    assert "as of 2025-06-01" in library("status").out
    assert json.loads(library("status", "--json").out)["decisions"] == 2
    assert "answerable to that person" in library("show", "42 USC 1983").out
    case = library("show", "901 F.3d 101").out
    assert case.index("front door") < case.index("dissent") < case.index("chimney")
    assert "Later history" in case
    assert "does not hold title 29" in library("show", "29 USC 207").err
    found = library("search", '"varroa mites"', "honeycomb").out
    assert all(words in found for words in ("7 U.S.C. § 99901", "[unpublished]", "[sic] and lost [/]"))
    assert library("search", '"mites varroa"').code == 1


@given(st.text(st.sampled_from('hive NOT OR "*():^-\0é'), max_size=20))
def test_a_search_is_never_read_as_syntax(library_file, query):
    library = Library(library_file)
    stored = [row["text"] for row in PROVISIONS + OPINIONS]
    assert all(any(hit.excerpt in text for text in stored) for hit in search(library, f"hive {query}"))


def test_real_uslm_titles(data, path):
    changes = import_files([data / "samples/uslm"], path)
    library = Library(path)
    assert (set(library.status().titles), library.status().code_as_of[:4]) == ({1, 9, 16, 17, 35}, "2013")
    assert changes.provisions["added"] > 340
    assert library.provision("1 U.S.C. § 1").as_of == "2023-06-29"  # USLM 2
    assert "or things;\nwords importing the plural" in library.provision("1 U.S.C. § 1").text
    assert "So in original" not in library.provision("1 U.S.C. § 112a").text
    assert library.provision("35 U.S.C. § 155A").status == "repealed"
    marked = recovered = 0
    numbered = (f"{title} U.S.C. § {number}" for title in (17, 35) for number in range(1, 1400))
    for section in filter(library.provision, numbered):
        paths = {part.path for part in library.subdivisions(section)}
        from_text = {part.path[:n] for part in subdivisions(library.provision(section).text) for n in range(9)}
        marked, recovered = marked + len(paths), recovered + len(paths & from_text)
    assert recovered / marked > 0.98  # the reader of plain text agrees with the publisher's own tree


def test_real_courtlistener_files_and_convention(data, path):
    changes = import_files([data / "samples/courtlistener", data / "samples/convention"], path)
    library = Library(path)
    assert (changes.opinions, changes.skipped) == ({"added": 8}, [])
    [found] = library.decision("611 F.3d 50")
    assert (found.court, found.year, "*52" in found.text) == ("1st Cir.", 2010, True)
    for line in (data / "echr/convention.jsonl").read_text("utf-8").splitlines():
        expected = json.loads(line)
        if expected["id"].isdigit() or expected["id"].startswith("P1-"):  # only the first protocol is fetched
            assert library.provision(expected["id"]).text.split() == expected["text"].split()
