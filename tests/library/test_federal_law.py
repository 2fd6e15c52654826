"""The Constitution, the Federal Rules and regulations in the library."""

import lzma

import pytest

from federal_law import CIVIL_RULES, CONSTITUTION, REGULATIONS, write_federal_law
from pincite import InputError, Library, import_files
from pincite.datasets.records import read_provisions
from pincite.library.lookup import look_up, search
from samples import provision, write_rows


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("federal")
    assert import_files(write_federal_law(folder / "law"), folder / "library.sqlite").skipped == []
    with Library(folder / "library.sqlite") as opened:
        yield opened


def labels(library, provision):
    return [part.label for part in library.subdivisions(provision)]


def test_rules_are_known_by_their_set_and_number(library):
    assert library.in_force(["Fed. R. Civ. P. 1", "Fed. R. Civ. P. 13"]) == {}
    held = ["Fed. R. Civ. P. 84", "Fed. R. Crim. P. 19", "Fed. R. Crim. P. 5.1", "Fed. R. Bankr. P. 7001"]
    assert [library.provision(rule).status for rule in held] == ["repealed", "reserved", "in force", "in force"]
    assert library.provision("Fed. R. Evid. 702").text == "A drone may testify."
    assert labels(library, "Fed. R. Civ. P. 12") == ["(a)", "(b)", "(b)(1)", "(b)(2)"]


def test_the_constitution_loses_its_editors_words_and_keeps_superseded_ones(library):
    assert library.provision("U.S. Const. art. I, § 8").text.splitlines() == [
        "The Hive shall have Power To chuse a Queen for the common Defence, and feed her [in the first Winter];",
        "To gather Nectar from the several Meadows.",
    ]


def test_a_regulations_flat_paragraphs_become_a_tree(library):
    assert labels(library, "7 C.F.R. § 5.1") == [
        "(a)", "(a)(1)", "(a)(1)(i)", "(a)(1)(i)(A)", "(a)(1)(i)(A)(1)", "(a)(2)", "(a)(3)",
    ]  # fmt: skip
    row = library.provision("7 C.F.R. § 5.1")
    assert (row.heading, row.as_of, row.text.endswith("Lids are optional.")) == ("Grading", "2025-03-04", True)


def test_each_is_shown(library):
    [clause] = look_up(library, "U.S. Const. art. I, § 8, cl. 2")
    assert clause.title.startswith("U.S. Const. art. I, § 8, cl. 2. Powers of Congress")
    assert clause.parts == ((1, "To gather Nectar from the several Meadows."),)
    [rule] = look_up(library, "FRCP 12(b)(2)")
    assert (rule.title, len(rule.parts)) == ("Fed. R. Civ. P. 12(b)(2). Objections", 2)
    assert look_up(library, "7 CFR part 5")[0].title == "7 C.F.R. pt. 5. HONEY"
    with pytest.raises(InputError, match="fetch cfr --titles 29"):
        look_up(library, "29 CFR 825.220")


def test_an_amendment_is_shown_with_all_its_sections(tmp_path):
    rows = [provision(f"U.S. Const., Amdt. 15, § {section}", "", "Bees may vote.") for section in (1, 2)]
    import_files(write_rows(tmp_path / "a.jsonl", rows), tmp_path / "a.sqlite")
    first, second = look_up(Library(tmp_path / "a.sqlite"), "the Fifteenth Amendment")
    assert first.title == "U.S. Const. amend. XV, § 1. Right to vote regardless of race"
    assert second.title.startswith("U.S. Const. amend. XV, § 2.")


def test_each_is_searched_and_counted(library, cli):
    assert {hit.id for hit in search(library, "drone")} == {"Fed. R. Evid. 702", "U.S. Const. amend. V"}
    assert {hit.id for hit in search(library, "honey")} == {"7 C.F.R. § 5.1", "U.S. Const. amend. V"}
    shown = " ".join(cli("library", "status", "--library", library.path).out.split())
    assert "Federal Rules 6 rules, as of 2026-01-02" in shown
    assert "Code of Federal Regulations 3 provisions as of 2025-03-04 titles 7" in shown


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CIVIL_RULES[:-200], "damaged"),
        (CONSTITUTION[:-200], "damaged"),
        (REGULATIONS[:-200], "damaged"),
        (REGULATIONS.replace("AMDDATE", "DATE"), "cannot be dated"),
        (REGULATIONS.replace("IDNO", "NO"), "which title"),
    ],
    ids=["rules", "constitution", "regulations", "undated", "untitled"],
)
def test_a_damaged_file_is_refused_whole(tmp_path, text, message):
    (tmp_path / "law.xml").write_text(text, "utf-8")
    with pytest.raises(InputError, match=message):
        import_files(tmp_path / "law.xml", tmp_path / "library.sqlite")
    assert Library(tmp_path / "library.sqlite").status().bodies == {}


def test_the_publishers_real_files(data, tmp_path):
    for folder in ("rules", "ecfr", "constitution"):
        for packed in (data / "samples" / folder).iterdir():
            (tmp_path / packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    import_files(list(tmp_path.glob("*.xml")), tmp_path / "library.sqlite")
    library = Library(tmp_path / "library.sqlite")
    held = library.status().bodies
    assert (held["rules"].provisions, held["constitution"].provisions, set(held["cfr"].titles)) == (302, 73, {1})
    for row in read_provisions(data / "us/constitution.jsonl"):
        stored = library.provision(row.id)
        assert (stored.text, stored.status) == (row.text, row.status)
    assert "(c)(1)(C)" in labels(library, "Fed. R. Crim. P. 11")
    assert {"(d)(6)(ii)", "(i)(1)", "(k)(2)(iii)(B)"} <= set(labels(library, "1 C.F.R. § 304.9"))
