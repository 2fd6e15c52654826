"""A report as Markdown."""

import re

from pincite.reports.outline import Block, Line, Run, Table

_PREFIXES = {"title": "# ", "heading": "## ", "subheading": "### ", "quote": "> ", "item": "- "}
# Markup, and what a renderer would turn into a link.
_SYNTAX = re.compile(r"[\\`*_\[\]<>#|~&!$]|(?<=\w):(?=//)|(?<=www)\.|@")
_OPENS_A_LIST = re.compile(r"^(\d*)([-+=]|(?<=\d)[.)])")
# It would make the list a loose one.
_BLANK_LINE_BETWEEN_ITEMS = re.compile(r"^(- .*)\n(?=\n- )", re.MULTILINE)
# Asterisks stop being emphasis beside punctuation, which citations are full of.
_TAGS = {"strong": "b", "fault": "b", "warning": "b", "difference": "mark", "highlight": "mark"}


def markdown_report(blocks: list[Block]) -> str:
    """The Markdown for an outline. The user's own text is escaped, so that it shows as typed."""
    pieces = [_table(block) if isinstance(block, Table) else _line(block) for block in blocks]
    return _BLANK_LINE_BETWEEN_ITEMS.sub(r"\1", "\n\n".join(pieces)) + "\n"


def _table(table: Table) -> str:
    header, *body = (f"| {' | '.join(map(_run, row))} |" for row in table.rows)
    rule = "|" + "---|" * len(table.rows[0])
    return "\n".join([header, rule, *body])


def _line(line: Line) -> str:
    words = "".join(map(_run, line.runs)).strip()
    words = _OPENS_A_LIST.sub(r"\1\\\2", words)
    # A deeper indent would be read as code, so dashes show the further levels.
    indent = "  " if line.depth else ""
    dashes = "– " * (line.depth - 1)
    return indent + _PREFIXES.get(line.style, "") + dashes + words


def _run(run: Run) -> str:
    text = _SYNTAX.sub(r"\\\g<0>", run.text)
    tag = _TAGS.get(run.mark)
    return f"<{tag}>{text}</{tag}>" if tag else text
