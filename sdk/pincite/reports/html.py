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
        cells = ["th"] + ["td"] * (len(block.rows) - 1)
        rows = (
            "".join(f"<{tag}>{_run(run)}</{tag}>" for run in row) for tag, row in zip(cells, block.rows, strict=True)
        )
        return "<table>\n" + "".join(f"<tr>{row}</tr>\n" for row in rows) + "</table>"
    indent = f' style="margin-left: {1.5 * block.depth + 1.5 * (block.style == "quote")}em"' if block.depth else ""
    return f"<{_TAGS[block.style]}{indent}>{''.join(map(_run, block.runs))}</{_TAGS[block.style]}>"


def _run(run: Run) -> str:
    if run.mark == "strong":
        return f"<strong>{escape(run.text)}</strong>"
    return f'<mark class="{run.mark.replace(" ", "-")}">{escape(run.text)}</mark>' if run.mark else escape(run.text)
