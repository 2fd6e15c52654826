"""A report as one HTML file that loads nothing and runs nothing."""

from html import escape
from itertools import groupby

from pincite.common.paths import ASSETS
from pincite.reports.outline import Block, Line, Run, Table

_TAGS = {
    "title": "h1",
    "heading": "h2",
    "subheading": "h3",
    "text": "p",
    "quote": "blockquote",
    "item": "li",
    "note": "aside",
}
_INDENT_EMS = 1.5
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
<main>
{body}
</main>
</html>
"""


def html_report(blocks: list[Block]) -> str:
    """The page for an outline, which must have a title."""
    pieces = []
    for is_list, group in groupby(blocks, key=lambda block: isinstance(block, Line) and block.style == "item"):
        elements = "\n".join(map(_element, group))
        pieces.append(f"<ul>\n{elements}\n</ul>" if is_list else elements)
    title = next(block for block in blocks if isinstance(block, Line) and block.style == "title")
    style = (ASSETS / "report.css").read_text("utf-8")
    return _PAGE.format(title=escape(title.runs[0].text), style=style, body="\n".join(pieces))


def _element(block: Block) -> str:
    if isinstance(block, Table):
        header, *body = block.rows
        rows = [_row(header, "th"), *(_row(row, "td") for row in body)]
        return f"<table>\n{''.join(rows)}</table>"
    tag = _TAGS[block.style]
    words = "".join(map(_run, block.runs))
    return f"<{tag}{_indent(block)}>{words}</{tag}>"


def _row(runs: list[Run], tag: str) -> str:
    cells = "".join(f"<{tag}>{_run(run)}</{tag}>" for run in runs)
    return f"<tr>{cells}</tr>\n"


def _indent(line: Line) -> str:
    if not line.depth:
        return ""
    steps = line.depth + 1 if line.style == "quote" else line.depth
    return f' style="margin-left: {_INDENT_EMS * steps}em"'


def _run(run: Run) -> str:
    text = escape(run.text)
    if not run.mark:
        return text
    if run.mark == "strong":
        return f"<strong>{text}</strong>"
    css_class = run.mark.replace(" ", "-")
    return f'<mark class="{css_class}">{text}</mark>'
