"""Reporters' lists and cited cases are fetched from a loopback server, laid out as the publisher's."""

import json

import pytest

from checks import check_text
from pincite import Library
from samples import caselaw_case

FOLDER = "/static.case.law/f3d"
WORDS = "A gate that stands open invites no one in"
MARSH = "Marsh v. Pine, 650 F.3d 2222, 2224 (4th Cir. 2011)"


@pytest.fixture
def publisher(server, tmp_path, monkeypatch):
    marsh = caselaw_case(1, "Marsh v. Pine", "650 F.3d 2222", ("majority", f"{WORDS}.")) | {"last_page": "2230"}
    lee = caselaw_case(2, "Lee v. Roe", "650 F.3d 2240", ("majority", "We affirm."))
    lee |= {"last_page": "2250", "name": "Ann LEE, Plaintiff, v. Tom ROE and Harbor Transit, Defendants"}
    server.files |= {
        f"{FOLDER}/VolumesMetadata.json": json.dumps([{"volume_number": "650"}, {"volume_number": "651"}]).encode(),
        f"{FOLDER}/650/CasesMetadata.json": json.dumps([marsh, lee]).encode(),
        f"{FOLDER}/650/cases/2222-01.json": json.dumps(marsh).encode(),
    }
    return server


@pytest.fixture
def library(tmp_path):
    return tmp_path / "library.sqlite"


@pytest.fixture
def fetch(cli, publisher, library):
    return lambda *options: cli("library", "fetch", *options, "--mirror", publisher.url, "--library", library)


def statuses(library, *citations):
    with Library(library) as opened:
        return [check_text(f"See {citation}.", opened).citations[0].verdict.status for citation in citations]


def test_a_listed_volume_confirms_and_refutes(fetch, library):
    assert fetch("reporters", "--reporters", "F.3d", "--volumes", "600-650").code == 0
    expected = {
        MARSH: "found",
        "Lee v. Harbor Transit, 650 F.3d 2240 (4th Cir. 2011)": "found",
        "Hollis v. Tenby, 650 F.3d 2222 (4th Cir. 2011)": "name differs",
        "Hollis v. Tenby, 650 F.3d 2225 (4th Cir. 2011)": "inside another case",
        "Hollis v. Tenby, 650 F.3d 2235 (4th Cir. 2011)": "doubtful citation",
        "Marsh v. Pine, 650 F.3d 2222, 2244 (4th Cir. 2011)": "pin outside the case",
        "Marsh v. Pine, 650 F.3d 2222 (9th Cir. 2011)": "court differs",
        "Marsh v. Pine, 650 F.3d 2222 (4th Cir. 2001)": "year differs",
        "Marsh v. Pine, 650 F.3d 2222 (4th Cir. 2010)": "doubtful year",
        "Hollis v. Tenby, 651 F.3d 2225 (4th Cir. 2011)": "not in the library",
    }
    assert statuses(library, *expected) == list(expected.values())


def test_a_fetch_names_what_it_missed_and_goes_on_from_there(fetch, publisher, library):
    result = fetch("reporters", "--reporters", "F.3d")
    assert (result.code, "651 F.3d" in result.err, "1 added" in result.out) == (1, True, True)
    assert Library(library).status().listed_volumes == 1
    publisher.requests.clear()
    fetch("reporters", "--reporters", "F.3d")
    again = [f"{FOLDER}/VolumesMetadata.json", f"{FOLDER}/651/CasesMetadata.json"]
    assert [path for path, _ in publisher.requests] == again


@pytest.mark.parametrize(
    "options", [("code", "--reporters", "F.3d"), ("reporters", "--volumes", "9-1"), ("reporters", "--reporters", "..")]
)
def test_a_bad_choice_asks_for_nothing(fetch, publisher, options):
    assert fetch(*options).code == 2
    assert publisher.requests == []


def test_cited_cases_are_fetched_only_when_asked_for(cli, alone, publisher, library, tmp_path):
    brief = tmp_path / "brief.txt"
    brief.write_text(f"“{WORDS}.” {MARSH}. See Hollis v. Tenby, 650 F.3d 2225 (4th Cir. 2011).", "utf-8")
    assert cli("check", brief, "--mirror", publisher.url).code == 2
    assert cli("check", brief, "--fetch-cited", "--no-library").code == 2
    assert publisher.requests == []

    result = cli("check", brief, "--fetch-cited", "--mirror", publisher.url, "--library", library, "--json")
    assert "which cases the document cites" in result.err.splitlines()[0]
    assert "Could not get Hollis v. Tenby" in result.err
    assert json.loads(result.out)["quotation_totals"]["ok"] == 1
    assert all(path.startswith(f"{FOLDER}/650/") for path, _ in publisher.requests)


def test_the_publishers_real_files(cli, alone, data, fetch, publisher, library, tmp_path):
    sample = data / "samples/cap/alaska-1"
    folder = "/static.case.law/alaska"
    volume = (sample / "metadata/VolumeMetadata.json").read_bytes()
    publisher.files[f"{folder}/VolumesMetadata.json"] = b"[" + volume + b"]"
    publisher.files[f"{folder}/1/CasesMetadata.json"] = (sample / "metadata/CasesMetadata.json").read_bytes()
    publisher.files[f"{folder}/1/html/0001-01.html"] = (sample / "html/0001-01.html").read_bytes()
    assert fetch("reporters", "--reporters", "Alaska").code == 0
    citations = ("In re Oliver, 1 Alaska 1 (1887)", "Marsh v. Pine, 1 Alaska 1 (1887)", "Lee v. Roe, 1 Alaska 3 (1887)")
    assert statuses(library, *citations) == ["found", "name differs", "inside another case"]

    case = json.loads((sample / "json/0001-01.json").read_text("utf-8"))
    last_words = " ".join(case["casebody"]["opinions"][0]["text"].split()[-9:])
    brief = tmp_path / "brief.txt"
    brief.write_text("\n\n".join(f"“{last_words}” In re Oliver, 1 Alaska 1, {pin} (1887)." for pin in (4, 2)), "utf-8")
    result = cli("check", brief, "--fetch-cited", "--mirror", publisher.url, "--library", library, "--json")
    quotations = [paragraph["quotations"][0] for paragraph in json.loads(result.out)["paragraphs"]]
    assert [quotation["verdict"]["status"] for quotation in quotations] == ["matches", "on another page"]
