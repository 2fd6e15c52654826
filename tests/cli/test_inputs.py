import io
import json
import sys

import pytest

from files import run, write_docx, write_pdf
from pincite import InputError, import_files
from pincite_tui.cli.inputs import read_text, require_writable

SENTENCE = "She sues under 42 U.S.C. § 19830."


def brief(folder, kind):
    if kind == "pdf":
        return write_pdf(folder / "a.pdf", [[(72, 500, SENTENCE)]])
    if kind == "docx":
        return write_docx(folder / "a.docx", f"<w:p>{run(SENTENCE)}</w:p>")
    path = folder / f"a.{kind}"
    opening = "<!DOCTYPE html><p>" if kind == "html" else "MIME-Version: 1.0\nContent-Type: text/html\n\n"
    path.write_text(opening + SENTENCE.replace("§", "&sect;"))
    return path


@pytest.mark.parametrize("kind", ["pdf", "docx", "html", "eml"])
def test_standard_input_is_read_as_what_it_is(tmp_path, monkeypatch, kind):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(brief(tmp_path, kind).read_bytes())))
    assert read_text("-") == SENTENCE


def test_check_takes_standard_input(cli, tmp_path, library_file):
    outcome = cli("check", "-", "--json", "--library", library_file, stdin=brief(tmp_path, "docx").read_bytes())
    assert "19830" in json.dumps(json.loads(outcome.out)["paragraphs"])


@pytest.mark.parametrize("kind", ["html", "eml"])
def test_the_library_imports_pages_and_emails(tmp_path, kind):
    changes = import_files([brief(tmp_path, kind)], tmp_path / "library.sqlite")
    assert changes.opinions["added"] == 1


def test_a_report_never_replaces_an_input(tmp_path, monkeypatch):
    source = brief(tmp_path, "html")
    (tmp_path / "hard.html").hardlink_to(source)
    with pytest.raises(InputError, match="being read"):
        require_writable([tmp_path / "hard.html"], [source], overwrite=True)
    with source.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        with pytest.raises(InputError, match="being read"):
            require_writable([source], [], overwrite=True)


def test_a_read_only_report_is_refused_before_the_work(tmp_path):
    (tmp_path / "filed.md").touch(0o444)
    with pytest.raises(InputError, match="read-only"):
        require_writable([tmp_path / "filed.md"], [], overwrite=True)
