"""Write a check's report as Markdown, self-contained HTML, DOCX or JSON."""

import json
from os import PathLike
from pathlib import Path

from pincite.checking.findings import Report
from pincite.errors import InputError
from pincite.folders import write_file
from pincite.reports.html import html_report
from pincite.reports.markdown import markdown_report
from pincite.reports.outline import outline

__all__ = ["report_format", "write_report"]

_FORMATS = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".html": "html",
    ".htm": "html",
    ".docx": "docx",
    ".json": "json",
}


def report_format(path: str | PathLike[str]) -> str:
    """The format that a file's name asks for. Refuses a place where no report can be written."""
    path = Path(path)
    if path.suffix.lower() not in _FORMATS:
        raise InputError(f"Cannot tell a report's format from {path.name}. End it in .md, .html, .docx or .json.")
    if not path.parent.is_dir() or path.is_dir():
        raise InputError(f"Cannot write {path}: {'it is a folder' if path.is_dir() else 'its folder does not exist'}.")
    return _FORMATS[path.suffix.lower()]


def write_report(report: Report, path: str | PathLike[str]) -> None:
    match report_format(path):
        case "markdown":
            data = markdown_report(outline(report)).encode()
        case "html":
            data = html_report(outline(report)).encode()
        case "docx":
            from pincite.reports.word import docx_report  # python-docx is slow to import

            data = docx_report(outline(report))
        case _:
            data = (json.dumps(report.to_dict(), indent=1) + "\n").encode()
    write_file(Path(path), data)
