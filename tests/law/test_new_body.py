"""A body of law that Pincite has never seen needs only its own folder, and one line to register it."""

import pytest

from harbor_rules.body import HarborRules
from pincite import InputError, Library, Pincite, find_citations, import_files
from pincite.law.bodies import BODIES, authority_id
from pincite.law.draft import Draft
from pincite.law.jurisdictions import plain_law
from pincite.library.lookup import look_up, search
from samples import PROVISIONS, opinion, provision, write_rows

RULES = """HARBOR RULES
7. Mooring
(a) No skipper may tie a barge to a channel buoy overnight.
(b) The harbormaster may tow away any barge that blocks the fairway.

8. Wake
A launch must leave no wake within the breakwater.
"""


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(BODIES, HarborRules.key, HarborRules())


@pytest.fixture
def library(tmp_path):
    folder = tmp_path / "law"
    folder.mkdir()
    (folder / "rules.harbor").write_text(RULES, "utf-8", newline="\n")
    write_rows(folder / "more.jsonl", [provision("HR 9", "Lanterns", "A dinghy shows a lantern."), *PROVISIONS])
    write_rows(folder / "cases.jsonl", [opinion("905 F.3d 1", "Ott v. Port", "The barge was towed. HR 7(b).")])
    assert import_files(folder, tmp_path / "library.sqlite").skipped == []
    with Library(tmp_path / "library.sqlite") as opened:
        yield opened


def test_it_is_imported_from_its_own_format_and_from_json_lines(library, cli):
    assert library.provision("Harbor R. 8").heading == "Wake"
    assert library.provision("Harbor R. 9").heading == "Lanterns"
    assert library.subsection_counts("Harbor R. 7") == {"(b)": 1}
    status = library.status()
    assert (status.bodies["harbor"].provisions, status.convention_articles, status.own_files) == (3, 0, 0)
    assert "3 rules" in cli("library", "status", "--library", library.path).out


def test_it_is_fetched(server, cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PINCITE_HOME", str(tmp_path))
    server.files["/harbor.example/2025.harbor"] = RULES.encode()
    assert cli("library", "fetch", "harbor", "--mirror", server.url).code == 0
    assert Library.default().provision("Harbor R. 7").heading == "Mooring"


def test_it_is_searched_and_looked_up(library):
    [hit] = search(library, "breakwater")
    assert (hit.id, hit.citation) == ("Harbor R. 8", "Port Harbor R. 8")
    [text] = look_up(library, "HR 7(b)")
    assert text.title == "Port Harbor R. 7(b). Mooring"
    assert text.parts == ((1, "(b) The harbormaster may tow away any barge that blocks the fairway."),)
    with pytest.raises(InputError, match=r"does not hold Port Harbor R\. 10"):
        look_up(library, "HR 10")


def test_it_is_cited_beside_the_other_bodies():
    text = "See HR 7(a) and 42 U.S.C. § 1983. Rule 7(b), the Mooring Rule, is not Rule 8."
    assert [(found.provision, found.subsection, found.form) for found in find_citations(text)] == [
        ("Harbor R. 7", "(a)", "full"),
        ("42 U.S.C. § 1983", "", "full"),
        ("Harbor R. 7", "(b)", "short"),
        ("Harbor R. 7", "", "name"),
    ]
    assert " ".join(Draft.read(text).stripped.text.split()) == "See and . , the Mooring Rule, is not Rule 8."
    assert authority_id("Harbor R. 7").bluebook("(a)") == "Port Harbor R. 7(a)"
    assert plain_law("The harbormaster came.", []) == "us"


def test_the_pack_of_its_law_suggests_it_from_the_library(alone, library):
    analysis = Pincite(alone.pack, library).analyze("The harbormaster towed away a barge that blocks the fairway.", 50)
    [suggestion] = [found for found in analysis.suggestions if found.provision.id == "Harbor R. 7"]
    assert (suggestion.bluebook, suggestion.provision.url) == ("Port Harbor R. 7(b)", "https://harbor.example/7")


def test_it_is_checked(alone, library, tmp_path):
    paragraphs = [
        "See HR 7(a); HR 7(c); HR 10; HR 99; 29 C.F.R. § 825.220.",
        'No skipper may "tie a barge to a channel buoy overnight." HR 7(a).',
        'No skipper may "tie a barge to a channel buoy overnight." HR 7(b).',
        'No skipper may "tie a yacht to a channel buoy overnight." HR 7(a).',
    ]
    (tmp_path / "brief.txt").write_text("\n\n".join(paragraphs), "utf-8")
    report = Pincite(alone.pack, library).check(tmp_path / "brief.txt")
    assert [(cited.authority, cited.verdict.status) for cited in report.paragraphs[0].citations] == [
        ("Port Harbor R. 7(a)", "found"),
        ("Port Harbor R. 7(c)", "no such subsection"),
        ("Port Harbor R. 10", "not in the library"),
        ("Port Harbor R. 99", "no such section"),
        ("29 C.F.R. § 825.220", "not checked"),
    ]
    assert [quoted.verdict.status for quoted in report.quotations] == ["matches", "in another subsection", "differs"]


def test_an_id_of_no_known_body_is_not_taken_for_another(alone, tmp_path):
    import_files(write_rows(tmp_path / "a.jsonl", [provision("Canal R. 1", "Locks", "Wait.")]), tmp_path / "a.sqlite")
    library = Library(tmp_path / "a.sqlite")
    found = Pincite(alone.pack, library).provision("Canal R. 1")
    assert (found.name, found.url, library.status().bodies) == ("Canal R. 1", None, {})
