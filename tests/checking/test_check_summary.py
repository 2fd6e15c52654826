"""A report's first line and the exit code say how far the check got."""

import json
import os
import subprocess
import sys

import docx
import pytest
from bs4 import BeautifulSoup

from files import write_pdf

FOUND = "See 42 U.S.C. § 1983."
QUOTING = f"The statute reaches “every person who acts unfairly.” {FOUND}"
WRONG = "See 42 U.S.C. § 19830."
UNHELD = "See 29 C.F.R. § 825.220."


@pytest.fixture
def brief(tmp_path):
    def write(text):
        (tmp_path / "brief.txt").write_text(text, "utf-8")
        return tmp_path / "brief.txt"

    return write


@pytest.mark.parametrize(
    ("text", "first_line", "code"),
    [
        (FOUND, "No faults found. Every citation and quotation was checked.", 0),
        (WRONG, "1 fault found.", 1),
        (f"{FOUND} {UNHELD}", "Not checked: 1 of 2 citations and quotations. Confirmed: 1.", 0),
        (f"{WRONG} {WRONG} {UNHELD}", "Not checked: 1 of 3 citations and quotations. 2 faults found.", 1),
        (UNHELD, "Nothing could be checked. Not checked: 1 of 1 citations and quotations.", 2),
        ("He said “pay or go to jail.”", "Not checked: 1 of 1 citations and quotations.", 0),
        ("The tenant sues.", "No citation or quotation was found to check.", 0),
    ],
)
def test_the_first_line_and_the_exit_code(cli, library_file, brief, text, first_line, code):
    result = cli("check", brief(text), "--library", library_file)
    assert result.out.splitlines()[0] == first_line
    assert result.err.splitlines()[-1] == first_line
    assert result.code == code


@pytest.mark.parametrize(
    ("text", "code"), [(FOUND, 0), (QUOTING, 2), (UNHELD, 2), ("The tenant sues.", 2), ("See 82 U.S.C. § 1.", 1)]
)
def test_no_library_is_said_first(cli, brief, text, code):
    result = cli("check", brief(text), "--no-library")
    assert result.out.startswith("Nothing could be checked against the law's text: there is no library.")
    assert "No faults" not in result.out + result.err
    assert result.code == code


def test_an_unread_page_is_said_first(with_library, tmp_path):
    report = with_library.check(write_pdf(tmp_path / "brief.pdf", [[(72, 500, FOUND)], None]))
    assert report.summary.startswith("Not all of it could be read.")
    assert "page 2" in report.summary


def test_every_format_opens_with_the_summary(cli, library_file, brief, tmp_path):
    outputs = [f"--out={tmp_path}/report.{suffix}" for suffix in ("md", "html", "docx", "json")]
    cli("check", brief(f"{FOUND} {UNHELD}"), "--library", library_file, *outputs)
    page = BeautifulSoup((tmp_path / "report.html").read_text("utf-8"), "lxml")
    first_lines = [
        (tmp_path / "report.md").read_text("utf-8").splitlines()[0],
        page.main.find().get_text(),
        docx.Document(tmp_path / "report.docx").paragraphs[0].text,
        next(iter(json.loads((tmp_path / "report.json").read_text("utf-8")).values())),
    ]
    assert all("Not checked: 1 of 2" in line for line in first_lines)
    assert page.title.get_text() == "Cite check: brief.txt"


@pytest.mark.parametrize(("text", "options", "code"), [(FOUND, [], 0), (UNHELD, ["--json"], 2)])
def test_a_closed_pipe_leaves_the_briefs_own_exit_code(with_library, library_file, brief, text, options, code):
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "pincite_tui", "check", brief(text), "--library", library_file, *options]
    finished = subprocess.run(command, stdout=writing, stderr=writing, check=False)
    os.close(writing)
    assert finished.returncode == code
